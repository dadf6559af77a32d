//! What rustc knows of the platform that the library is for.

use crate::tools::{Result, Tools};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Elf,
    Coff,
    MachO,
    Wasm,
}

pub struct Target<'a> {
    pub triple: &'a str,
    cfg: String,
}

impl<'a> Target<'a> {
    pub fn new(tools: &Tools, triple: &'a str) -> Result<Self> {
        Ok(Self { triple, cfg: tools.ask_rustc(&["--print", "cfg", "--target", triple])? })
    }

    /// The value of `target_KEY`.
    pub fn get(&self, key: &str) -> &str {
        let start = format!("target_{key}=");
        self.cfg.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or("").trim_matches('"')
    }

    pub fn format(&self) -> Format {
        match (self.get("arch"), self.get("vendor"), self.get("os")) {
            ("wasm32" | "wasm64", ..) => Format::Wasm,
            (_, "apple", _) => Format::MachO,
            (.., "windows" | "uefi" | "cygwin") => Format::Coff,
            _ => Format::Elf,
        }
    }

    /// Whether there is no operating system, and so perhaps no C runtime.
    pub fn is_bare(&self) -> bool {
        matches!(self.get("os"), "none" | "unknown")
    }

    pub fn pointer_size(&self) -> Result<u32> {
        Ok(self.get("pointer_width").parse::<u32>()? / 8)
    }

    pub fn archive_name(&self) -> &'static str {
        if self.get("env") == "msvc" { "dungeon.lib" } else { "libdungeon.a" }
    }

    /// The linker's name for a C function.
    pub fn symbol(&self, function: &str) -> String {
        match (self.format(), self.get("arch")) {
            (Format::MachO, _) | (Format::Coff, "x86") => format!("_{function}"),
            _ => function.into(),
        }
    }
}
