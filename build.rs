//! Generates `dungeon.h` in `OUT_DIR`. `make` copies it to `include/`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");

    // These parts are added here because the Python build reads cbindgen.toml too, and its C
    // parser takes no function-like macros.
    let mut macros = String::from("\n");
    for part in ["MAJOR", "MINOR", "PATCH"] {
        let number = env::var(format!("CARGO_PKG_VERSION_{part}"))?;
        macros += &format!("#define DUNGEON_VERSION_{part} {number}\n");
    }
    macros += "\n";
    macros += fs::read_to_string("src/ffi/macros.h")?.trim_end();

    let mut config = cbindgen::Config::from_file("cbindgen.toml")?;
    config.header = Some(fs::read_to_string("src/ffi/preface.h")?.trim_end().into());
    config.after_includes = Some(macros);
    config.sys_includes = vec!["stddef.h".into(), "stdint.h".into()];
    config.cpp_compat = true;

    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(PathBuf::from(env::var("OUT_DIR")?).join("dungeon.h"));
    Ok(())
}
