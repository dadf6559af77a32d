//! The programs and flags that the caller names, and errors that say what failed.

use std::process::{Command, Stdio};
use std::{collections::HashMap, error::Error, fs, path::Path};

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const LISTS: [&str; 8] =
    ["cargo", "cargo-flags", "rustc", "rustc-flags", "cross", "ld", "objcopy", "ar"];

pub struct Tools<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Tools<'a> {
    /// Each `--LIST` takes the words up to the next, so that make can pass `$(CARGO)` unquoted.
    pub fn new(words: &'a [String]) -> Option<Self> {
        let (mut lists, mut current) = (HashMap::<_, Vec<_>>::new(), None);
        for word in words.iter().filter(|word| !word.is_empty()) {
            match word.strip_prefix("--").filter(|name| LISTS.contains(name)) {
                Some(name) => current = Some(name),
                None => lists.entry(current?).or_default().push(word.as_str()),
            }
        }
        Some(Self(lists))
    }

    pub fn list(&self, name: &str) -> &[&'a str] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// The program that the caller gave for `name`, or else the one of that name.
    pub fn program(&self, name: &str) -> Command {
        let (program, arguments) = self.list(name).split_first().unwrap_or((&name, &[]));
        let mut command = Command::new(program);
        // They would name a job server that make has not passed on.
        command.args(arguments).env_remove("MAKEFLAGS").env_remove("MFLAGS");
        command
    }

    /// The same, but that of the cross toolchain by default.
    pub fn binutil(&self, name: &str) -> Command {
        match (self.list(name), self.list("cross")) {
            ([], [prefix, ..]) => Command::new(format!("{prefix}{name}")),
            _ => self.program(name),
        }
    }

    pub fn ask_rustc(&self, arguments: &[&str]) -> Result<String> {
        run(self.program("rustc").args(arguments))
    }
}

/// Returns what the command prints. Its errors go to the user.
pub fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run {name}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{name} failed ({})", output.status).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().into())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

/// Leaves the file whole at every moment, and its time alone if nothing need be linked again.
pub fn write_if_changed(path: &Path, bytes: impl AsRef<[u8]>) -> Result {
    if fs::read(path).is_ok_and(|old| old == bytes.as_ref()) {
        return Ok(());
    }
    let partial = path.with_extension("partial");
    let written = fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path));
    Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
