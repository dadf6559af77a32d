//! The one description of how the C library is built and sealed. Make and CMake both run it, in the
//! root of the source. It is Rust because Windows has no shell, and every builder has `rustc`.

#![forbid(unsafe_code)]

mod archive;
mod cargo;
mod seal;
mod target;
mod tools;

use std::{env, fs, path::Path, process::ExitCode};
use target::{Format, Target};
use tools::{Result, Tools, read, write_if_changed};

const USAGE: &str = "\
usage: dungeon-pack GOAL TRIPLE FOLDER [--LIST WORD...]...

object  dungeon.o or .obj, and dungeon.def, for another build system to link. It runs no cbindgen.
static  the static library, dungeon.h and pointer-size
both    the same, and cargo links the shared library from the same compilation

The lists are --cargo, --cargo-flags, --rustc, --rustc-flags, --cross, --ld, --objcopy and --ar.";

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Object,
    Static,
    Both,
}

fn main() -> ExitCode {
    match pack(&env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("dungeon-pack: {error}");
            ExitCode::FAILURE
        }
    }
}

fn pack(arguments: &[String]) -> Result {
    let [goal, triple, folder, lists @ ..] = arguments else { return Err(USAGE.into()) };
    let goal = match goal.as_str() {
        "object" => Goal::Object,
        "static" => Goal::Static,
        "both" => Goal::Both,
        _ => return Err(USAGE.into()),
    };
    let (tools, folder) = (Tools::new(lists).ok_or(USAGE)?, Path::new(folder));
    let target = Target::new(&tools, triple)?;
    let built = cargo::build(&tools, &target, goal)?;
    let header = String::from_utf8(read(&built.header)?)?;
    let exports = functions(&header);

    let work = folder.join("sealing");
    fs::create_dir_all(&work)?;
    let object = seal::object(&tools, &target, &built.archive, &exports, &work)?;
    if goal == Goal::Object {
        let name = if target.format() == Format::Coff { "dungeon.obj" } else { "dungeon.o" };
        write_if_changed(&folder.join(name), object)?;
        write_if_changed(
            &folder.join("dungeon.def"),
            format!("EXPORTS\n{}\n", exports.join("\n")),
        )?;
    } else {
        let library = match target.format() {
            Format::MachO => archive::with_ar(&tools, &object, &work)?,
            _ => archive::new(&object, exports.iter().map(|name| target.symbol(name)))?,
        };
        write_if_changed(&folder.join("dungeon.h"), &header)?;
        write_if_changed(&folder.join("pointer-size"), target.pointer_size()?.to_string())?;
        write_if_changed(&folder.join(target.archive_name()), library)?;
    }
    Ok(fs::remove_dir_all(work)?)
}

/// The functions that a header declares. Only their declarations start with a lower-case letter and
/// have such a name before a bracket.
fn functions(header: &str) -> Vec<&str> {
    header
        .lines()
        .filter(|line| line.starts_with(|first: char| first.is_ascii_lowercase()))
        .filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next())
        .filter(|name| name.starts_with("dungeon_"))
        .collect()
}
