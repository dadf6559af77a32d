//! Reads a map from a file, and shows the least starting HP and the way through.

use clap::{CommandFactory, Parser, error::ErrorKind};
use dungeon_solve::args::Arguments;
use dungeon_solve::fault::{Escaped, Fault};
use dungeon_solve::found::Found;
use dungeon_solve::report::{Report, json, text};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

const NO_ANSWER: u8 = 1;
const USAGE: u8 = 2;
/// A read that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

fn main() -> ExitCode {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let status = match arguments() {
        Ok(arguments) => run(&arguments, &mut out),
        Err(help) if !help.use_stderr() => {
            writeln!(out, "{}", help.to_string().trim_end()).map(|()| 0)
        }
        Err(error) => {
            let message = error.to_string();
            message
                .lines()
                .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
                .filter(|line| !line.is_empty())
                .for_each(say);
            say("Try 'dungeon-solve --help'.");
            Ok(USAGE)
        }
    };
    ExitCode::from(status.and_then(|status| out.flush().map(|()| status)).unwrap_or_else(|error| {
        // Whoever closed the pipe knows.
        if error.kind() != io::ErrorKind::BrokenPipe {
            say(&format!("dungeon-solve: cannot write the result: {error}"));
        }
        NO_ANSWER
    }))
}

/// There is nowhere to report a failure of this.
fn say(message: &str) {
    _ = writeln!(io::stderr(), "{}", Escaped(message));
}

fn arguments() -> Result<Arguments, clap::Error> {
    let wrong = |message: &str| Arguments::command().error(ErrorKind::ValueValidation, message);
    let arguments = Arguments::try_parse()?;
    arguments.reading.legend().map_err(|message| wrong(&message))?;
    if arguments.file.is_none() && !is_piped() {
        return Err(wrong("FILE is missing"));
    }
    Ok(arguments)
}

/// Whether standard input is a pipe or a file, and not a terminal or `/dev/null`.
fn is_piped() -> bool {
    #[cfg(unix)]
    if let Ok(input) = std::fs::metadata("/dev/stdin") {
        return !std::os::unix::fs::FileTypeExt::is_char_device(&input.file_type());
    }
    !io::stdin().is_terminal()
}

/// Returns the exit status.
fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<u8> {
    let name = arguments.file.as_ref().map_or("-".into(), |path| path.to_string_lossy());
    let complain = |kind: &str, Fault { line, message }: &Fault| {
        say(&format!(
            "{name}{}: {kind}{message}",
            line.map_or(String::new(), |line| format!(":{line}"))
        ));
    };
    let found = match read(arguments) {
        Ok(found) => found,
        Err(fault) => {
            complain("", &fault);
            return Ok(NO_ANSWER);
        }
    };
    found.warnings.iter().for_each(|warning| complain("warning: ", warning));

    let (mut status, screen) = (0, screen());
    for index in 0..found.views.len() {
        let complaint = match Report::new(&found, index, &arguments.question) {
            Ok(report) if arguments.question.json => {
                json::print(out, &report).map(|()| report.complaint())?
            }
            Ok(report) => text::print(out, &report, screen).map(|()| report.complaint())?,
            Err(dungeon_core::Error::Overflow) => Some("a cell is outside the 32-bit range".into()),
            Err(error) => Some(error.to_string()),
        };
        if let Some(message) = complaint {
            out.flush()?;
            complain("", &Fault { line: None, message });
            status = NO_ANSWER;
        }
    }
    Ok(status)
}

fn read(arguments: &Arguments) -> Result<Found, Fault> {
    let reading = &arguments.reading;
    match arguments.file.as_deref().filter(|path| path.as_os_str() != "-") {
        None => dungeon_solve::read(Watched::new(io::stdin().lock(), None), None, reading),
        Some(path) => {
            let file = File::open(path)?;
            let len = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
            dungeon_solve::read(Watched::new(&file, len), len.and(Some(&file)), reading)
        }
    }
}

fn screen() -> text::Screen {
    let is_set = |name, unless: &str| std::env::var_os(name).is_some_and(|value| value != unless);
    let width =
        console::Term::stdout().size_checked().map_or(80, |(_, width)| usize::from(width).max(1));
    let has_colour =
        io::stdout().is_terminal() && !is_set("NO_COLOR", "") && is_set("TERM", "dumb");
    text::Screen { width, has_colour }
}

/// Shows on a terminal how far a long read has got, and clears that away at the end.
struct Watched<R> {
    inner: R,
    bar: ProgressBar,
    show_at: Option<Instant>,
}

impl<R> Watched<R> {
    fn new(inner: R, len: Option<u64>) -> Self {
        let template = if len.is_some() {
            "reading {wide_bar} {bytes} of {total_bytes}"
        } else {
            "reading {bytes}"
        };
        let bar = ProgressBar::with_draw_target(len, ProgressDrawTarget::hidden());
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        Self { inner, bar, show_at: Some(Instant::now() + PATIENCE) }
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.inner.read(buffer)?;
        if len > 0 && self.show_at.take_if(|time| Instant::now() >= *time).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(len as u64);
        Ok(len)
    }
}

impl<R> Drop for Watched<R> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
