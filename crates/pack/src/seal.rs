//! Turns Rust's static library into one object that defines only `dungeon_*` symbols.
//!
//! Rust's archive is megabytes of compiler support with global names. Those would replace the host's
//! own `memcpy` or `ceilf`, and clash with other Rust libraries.

use crate::archive;
use crate::target::{Format, Target};
use crate::tools::{Result, Tools, read, run};
use std::{env, fs, path::Path, process::Command};

pub fn object(
    tools: &Tools,
    target: &Target,
    library: &Path,
    exports: &[&str],
    work: &Path,
) -> Result<Vec<u8>> {
    let linked = work.join("linked.o");
    let partial_link =
        |linker: &mut Command| run(linker.arg("-r").arg(library).arg("-o").arg(&linked));
    match target.format() {
        // Link in the support that the exports need, and make it local.
        Format::Elf => {
            let rusts = |name| bundled(tools, name).filter(|_| tools.list("cross").is_empty());
            let (mut linker, mut objcopy) = match rusts("rust-lld").zip(rusts("rust-objcopy")) {
                Some((lld, objcopy)) => (with_flavor(lld, "gnu"), objcopy),
                None => (tools.binutil("ld"), tools.binutil("objcopy")),
            };
            if target.get("arch") == "riscv32" {
                linker.arg("-melf32lriscv");
            }
            // LLD would collect the unwind tables too, which only bare metal is without.
            linker.args(target.is_bare().then_some("--gc-sections"));
            linker.args(exports.iter().map(|name| format!("--undefined={name}")));
            partial_link(linker.arg("--force-group-allocation"))?;

            objcopy.args([
                "--wildcard",
                "--keep-global-symbol=dungeon_*",
                "-R.llvmbc",
                "-R.llvmcmd",
            ]);
            // Profilers want the names of local functions. The note makes GNU ld warn of each object
            // that lacks one, as those of newlib do.
            match target.is_bare() {
                true => objcopy.args(["--strip-unneeded", "-R.note.GNU-stack"]),
                false => objcopy.arg("--strip-debug"),
            };
            run(objcopy.arg(&linked))?;
            read(&linked)
        }
        // Nothing can make a symbol local here, but the support is weak, and left out of the index.
        Format::Wasm if target.is_bare() => {
            let lld = bundled(tools, "rust-lld").map(|lld| with_flavor(lld, "wasm"));
            let own = work.join("own.o");
            fs::write(&own, own_object(library)?)?;
            partial_link(lld.unwrap_or(Command::new("wasm-ld")).arg("--strip-debug").arg(own))?;
            read(&linked)
        }
        // These platforms have a C runtime, which has the little support that our own object needs.
        _ => own_object(library),
    }
}

/// The result of link-time optimisation, which has all of the library but the support.
fn own_object(library: &Path) -> Result<Vec<u8>> {
    match archive::members(&read(library)?, "dungeon").as_deref() {
        Some([object]) => Ok(object.to_vec()),
        _ => Err(format!("{} does not hold exactly one object of ours", library.display()).into()),
    }
}

/// A program that comes with Rust, and serves every target. A distribution's Rust may lack them.
fn bundled(tools: &Tools, name: &str) -> Option<Command> {
    let libraries = tools.ask_rustc(&["--print", "target-libdir"]).ok()?;
    let program = Path::new(&libraries).with_file_name("bin").join(name);
    let program = program.with_extension(env::consts::EXE_EXTENSION);
    let mut command = program.exists().then(|| Command::new(program))?;
    // It needs Rust's own LLVM.
    let variable = if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
    let llvm = Path::new(&tools.ask_rustc(&["--print", "sysroot"]).ok()?).join("lib");
    let others = env::var_os(variable);
    let paths = [llvm].into_iter().chain(others.iter().flat_map(env::split_paths));
    command.env(variable, env::join_paths(paths).ok()?);
    Some(command)
}

fn with_flavor(mut lld: Command, flavor: &str) -> Command {
    lld.args(["-flavor", flavor]);
    lld
}
