//! Draws a map with its numbers if they fit, and else with one character for each cell.

use std::io::{Result, Write};

const MOST_ROWS_WITH_NUMBERS: usize = 60;
/// With one character for each cell.
const MOST_ROWS: usize = 200;
const MOST_COLS: usize = 500;

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: usize,
    pub has_colour: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    None,
    Good,
    Bad,
}

pub struct Picture {
    pub text: String,
    pub character: char,
    pub emphasis: Emphasis,
}

/// Draws the cells, and then the first of `keys` if it has used numbers, or else the second.
pub fn draw(
    out: &mut impl Write,
    screen: Screen,
    (rows, cols): (usize, usize),
    cell: impl Fn((usize, usize)) -> Picture,
    keys: [&str; 2],
) -> Result<()> {
    if rows > MOST_ROWS || cols > MOST_COLS {
        return Ok(());
    }
    let pictures: Vec<Vec<_>> =
        (0..rows).map(|row| (0..cols).map(|col| cell((row, col))).collect()).collect();
    let widest = pictures.iter().flatten().map(|picture| picture.text.len()).max().unwrap_or(0);
    let has_numbers = rows <= MOST_ROWS_WITH_NUMBERS && cols * (widest + 2) <= screen.width;
    // What is still too wide comes in several parts, one below the other.
    for start in (0..cols).step_by(screen.width) {
        let end = cols.min(start + screen.width);
        writeln!(out)?;
        if cols > screen.width {
            writeln!(out, "columns {} to {end}:", start + 1)?;
        }
        for row in &pictures {
            let shown = row[start..end].iter().map(|Picture { text, character, emphasis }| {
                let (colour, open, close) = match emphasis {
                    Emphasis::None => (None, ' ', ' '),
                    Emphasis::Good => (Some(32), '[', ']'),
                    Emphasis::Bad => (Some(31), '<', '>'),
                };
                let text = if has_numbers {
                    format!("{open}{text:>widest$}{close}")
                } else {
                    character.to_string()
                };
                match colour.filter(|_| screen.has_colour) {
                    Some(colour) => format!("\x1B[1;{colour}m{text}\x1B[0m"),
                    None => text,
                }
            });
            writeln!(out, "{}", shown.collect::<String>().trim_end())?;
        }
    }
    writeln!(out, "\n{}", keys[usize::from(!has_numbers)])
}
