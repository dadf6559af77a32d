//! The command line.

use crate::legend::{Entries, Legend};
use clap::{Args, Parser, ValueEnum, value_parser};
use std::path::PathBuf;

/// The most cells that a file may have.
pub const MAX_CELLS: usize = 1_000_000_000;
/// Each takes a hundred bytes, however small it is.
pub const MAX_MAPS: usize = 250_000;

/// Prints the least HP with which a knight crosses the map in FILE from top left to bottom right, and
/// his route.
#[derive(Parser)]
#[command(
    name = "dungeon-solve",
    version,
    args_override_self = true,
    help_template = "usage: {usage}\n\n{about}\n\n{all-args}\n\n\
        Formats: plain rows, CSV, Markdown, arrays in source code, JSON, judge input, pandas and R\n\
        tables, NumPy .npy, ESRI grids, PGM, Tiled and LDtk.\n\
        Exit status: 0 for an answer, 1 for a bad map or no route, 2 for wrong usage.\n"
)]
pub struct Arguments {
    /// The map, or - for standard input. A pipe is read without it
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub question: Question,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Question {
    /// Also print the HP needed on entering each cell
    #[arg(long)]
    pub table: bool,
    /// Also print the largest sum of cells on any route
    #[arg(long)]
    pub gain: bool,
    /// Also show where he can get with N HP, and where he dies
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(1..=1 << 62))]
    pub start_hp: Option<i64>,
    /// HP never exceeds N
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(1..))]
    pub max_hp: Option<i64>,
    /// Use up to N threads
    #[arg(long, value_name = "N")]
    pub threads: Option<u32>,
    /// Print one JSON object for each map
    #[arg(long)]
    pub json: bool,
}

#[derive(Args, Clone)]
pub struct Reading {
    /// Cells that hold VALUE cannot be entered
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    wall: Vec<i32>,
    /// Turn tiles into cells, as in 1=wall,2=-5. Other numbers stay
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    legend: Vec<Entries>,
    /// Each character is a cell: use with --legend '.=0,#=wall,M=-5'
    #[arg(long)]
    pub chars: bool,
    /// Read this layer, or the list of this name
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// Which labels a table has: none, rows, columns or both
    #[arg(long, value_name = "WHICH", hide_possible_values = true)]
    pub labels: Option<Labels>,
    /// The first line of numbers is a size, a count, a row or a title
    #[arg(long, value_name = "KIND", hide_possible_values = true)]
    pub first_line: Option<FirstLine>,
    /// At a blank line, skip on or split off a new map
    #[arg(long, value_name = "skip|split", hide_possible_values = true)]
    pub blank_line: Option<BlankLine>,
    /// Cut the cells into this shape, wherever their lines end
    #[arg(long, value_name = "ROWSxCOLS", value_parser = shape)]
    pub shape: Option<(usize, usize)>,
    #[arg(skip = MAX_CELLS)]
    pub max_cells: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Labels {
    None,
    #[value(aliases = ["row", "index"])]
    Rows,
    #[value(aliases = ["column", "cols", "header"])]
    Columns,
    Both,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FirstLine {
    Size,
    Count,
    Row,
    Title,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BlankLine {
    Skip,
    Split,
}

impl Reading {
    /// What `--wall` and `--legend` say together, or why they cannot be obeyed.
    pub fn legend(&self) -> Result<Legend, String> {
        if self.wall.len() > 1 {
            return Err(
                "--wall can be given only once: for more, use --legend 1=wall,2=wall".into()
            );
        }
        let wall = self.wall.iter().map(|&value| Entries::wall(value));
        Legend::new(wall.chain(self.legend.iter().cloned()), self.chars)
    }
}

fn shape(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', ',']).and_then(|(a, b)| side(a).zip(side(b)));
    sides.ok_or("expected rows and columns, such as 3x4")
}
