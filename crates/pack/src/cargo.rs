//! Compiling the library.

use crate::Goal;
use crate::target::{Format, Target};
use crate::tools::{Result, Tools, run};
use std::{env, path::PathBuf, process::Command};

pub struct Built {
    /// Rust's own static library, with all of its compiler support.
    pub archive: PathBuf,
    pub header: PathBuf,
}

/// How code for x86 is tuned.
const TUNING: [&str; 3] = [
    // Intel's cores from Skylake to Comet Lake cannot cache a decoded jump that meets a 32-byte boundary.
    // Padding such jumps makes the library about a tenth faster there, and 2% larger.
    "-Cllvm-args=-x86-branches-within-32B-boundaries",
    // GCC aligns a loop to 16 bytes under this limit too. It makes the library 1% smaller.
    "-Cllvm-args=-max-bytes-for-alignment=10",
    // Else some conditional moves become branches on the cells, which only a map that is repeated lets the CPU predict.
    "-Cllvm-args=-x86-cmov-converter=false",
];

pub fn build(tools: &Tools, target: &Target, goal: Goal) -> Result<Built> {
    let folder = PathBuf::from(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    let mut cargo = tools.program("cargo");
    // `cargo build` would also build the Rust library type, and that turns link-time optimisation off.
    // Sealing relies on it: it leaves one object, with no global symbols but the exports.
    cargo
        .args(["rustc", "--release", "--lib", "--target", target.triple, "--crate-type"])
        .arg(if goal == Goal::Both { "staticlib,cdylib" } else { "staticlib" })
        .args((goal == Goal::Object).then_some("--no-default-features"))
        .args(["--message-format", "json-render-diagnostics"])
        .args(tools.list("cargo-flags"))
        .args(["--", "--cfg", "sealed"])
        .args(TUNING.into_iter().filter(|switch| tunes_by(tools, target, switch)))
        .args(tools.list("rustc-flags"))
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_PROFILE_RELEASE_LTO", "fat");
    if let [rustc] = tools.list("rustc") {
        cargo.env("RUSTC", rustc);
    }
    const LEVEL: &str = "CARGO_PROFILE_RELEASE_OPT_LEVEL";
    if target.get("os") == "none" && env::var_os(LEVEL).is_none() {
        cargo.env(LEVEL, "s");
    }
    // By default musl is linked statically, which allows no shared library.
    if target.get("env") == "musl" {
        add_rustflag(&mut cargo, target, "-Ctarget-feature=-crt-static");
    }
    if target.format() == Format::Elf && !target.is_bare() && omits_unwind_tables(tools)? {
        add_rustflag(&mut cargo, target, "-Cforce-unwind-tables");
    }

    let messages = run(&mut cargo)?;
    let header = match goal {
        Goal::Object => "include".into(),
        _ => out_dir(&messages).ok_or("cargo did not say where the header is")?,
    };
    Ok(Built {
        archive: folder.join(target.triple).join("release").join(target.archive_name()),
        header: header.join("dungeon.h"),
    })
}

/// The `switch` is LLVM's, and no release of Rust promises it, so this asks first.
fn tunes_by(tools: &Tools, target: &Target, switch: &str) -> bool {
    let mut probe = tools.program("rustc");
    probe.args([switch, "--print", "cfg", "--target", target.triple]);
    matches!(target.get("arch"), "x86" | "x86_64")
        && !target.is_bare()
        && probe.output().is_ok_and(|output| output.status.success())
}

/// Before 1.92, code that aborts on a panic gets none, and debuggers need them.
fn omits_unwind_tables(tools: &Tools) -> Result<bool> {
    let version = tools.ask_rustc(&["-V"])?;
    Ok(version
        .split('.')
        .nth(1)
        .and_then(|minor| minor.parse().ok())
        .is_some_and(|minor: u32| minor < 92))
}

/// Gives every crate the flag. Cargo reads only the first of these variables that is set.
fn add_rustflag(cargo: &mut Command, target: &Target, flag: &str) {
    let own =
        format!("CARGO_TARGET_{}_RUSTFLAGS", target.triple.to_uppercase().replace(['-', '.'], "_"));
    let (name, separator) = [("CARGO_ENCODED_RUSTFLAGS", "\x1f"), ("RUSTFLAGS", " ")]
        .into_iter()
        .find(|(name, _)| env::var_os(name).is_some())
        .unwrap_or((&own, " "));
    let ours = cargo.get_envs().find_map(|(key, value)| value.filter(|_| key == name));
    let mut flags = ours.map(Into::into).or(env::var_os(name)).unwrap_or_default();
    if !flags.is_empty() {
        flags.push(separator);
    }
    flags.push(flag);
    cargo.env(name, flags);
}

/// Where `build.rs` has put its files, by cargo's messages in JSON.
fn out_dir(messages: &str) -> Option<PathBuf> {
    messages.lines().find_map(|line| {
        let path = line.split_once(r#""out_dir":""#)?.1.strip_suffix(r#""}"#)?;
        let path = PathBuf::from(path.replace(r#"\""#, "\"").replace(r"\\", r"\"));
        path.join("dungeon.h").exists().then_some(path)
    })
}
