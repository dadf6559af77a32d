//! Generates the constants that mirror the core's lists, and `dungeon.h`, in `OUT_DIR`. `make` copies
//! the header to `include/`.

use std::{env, error::Error, fs, path::PathBuf};

macro_rules! constant {
    ($type:ident, $name:ident = $value:literal, $($doc:literal)*) => {
        concat!($("///", $doc, "\n",)* "pub const ", stringify!($name: $type), " = ", $value, ";\n")
    };
}

macro_rules! statuses {
    ($($(#[doc = $doc:literal])* $variant:ident, $name:ident = $code:literal, $message:literal;)*) => {
        const STATUSES: &[&str] =
            &[constant!(i32, DUNGEON_OK = 0, " Success."), $(constant!(i32, $name = $code, $($doc)*)),*];
    };
}

macro_rules! backends {
    ($($(#[doc = $doc:literal])* $variant:ident, $name:ident = $code:literal, $text:literal, $built:meta => $proof:path;)*) => {
        const BACKENDS: &[&str] = &[
            constant!(u32, DUNGEON_BACKEND_AUTO = 0, " The fastest back end that this CPU has."),
            $(constant!(u32, $name = $code, $($doc)*)),*
        ];
    };
}

include!("crates/core/src/lists/statuses.rs");
include!("crates/core/src/lists/backends.rs");

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("constants.rs"), STATUSES.concat() + &BACKENDS.concat())?;
    #[cfg(feature = "header")]
    fs::write(out.join("dungeon.h"), header(&out.join("constants.rs"))?)?;
    Ok(())
}

#[cfg(feature = "header")]
fn header(constants: &std::path::Path) -> Result<String, Box<dyn Error>> {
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

    let mut text = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(constants)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write(&mut text);
    let mut text = with_calling_convention(&String::from_utf8(text)?);
    // This goes last, within the guard, as no reader needs it.
    let end = text.rfind("#endif").ok_or("the header has no guard")?;
    text.insert_str(end, &(fs::read_to_string("src/ffi/cell_types.h")? + "\n"));
    Ok(text)
}

/// MSVC wants it between a function's type and its name, where cbindgen can put nothing.
#[cfg(feature = "header")]
fn with_calling_convention(header: &str) -> String {
    const CALL: &str = "DUNGEON_CALL ";
    let (mut text, mut is_open) = (String::new(), false);
    for line in header.lines() {
        let name = line
            .split_once('(')
            .filter(|_| line.starts_with(|first: char| first.is_ascii_lowercase()))
            .and_then(|(start, _)| start.rfind("dungeon_"));
        text += &match name {
            Some(name) => format!("{}{CALL}{}\n", &line[..name], &line[name..]),
            None => format!("{}{line}\n", " ".repeat(if is_open { CALL.len() } else { 0 })),
        };
        is_open = (is_open || name.is_some()) && !line.ends_with(';');
    }
    text
}
