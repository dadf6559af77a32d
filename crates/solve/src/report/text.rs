//! A report for people. Rows and columns count from 1.

pub use super::draw::Screen;
use super::draw::{Emphasis, Picture, draw};
use super::{Fate, Report, Way};
use crate::fault::{Escaped, counted};
use std::io::{Result, Write};

/// Of a longer route, only so many steps are listed.
const MOST_STEPS: usize = 60;

pub fn print(out: &mut impl Write, report: &Report, screen: Screen) -> Result<()> {
    let (question, way) = (report.question, report.way.as_ref().ok());
    // Alone, a map with no route leaves the output empty unless more was asked.
    if way.is_none()
        && report.found.views.len() == 1
        && !question.table
        && question.start_hp.is_none()
    {
        return Ok(());
    }
    if report.index > 0 {
        writeln!(out)?;
    }
    match way {
        Some(way) => writeln!(out, "minimum HP: {}\nroute: {}", way.min_hp, way.moves)?,
        None => writeln!(out, "minimum HP: none\nroute: none")?,
    }
    if let Some(gain) = report.gain {
        writeln!(out, "largest gain: {gain}")?;
    }
    if let Some(way) = way {
        print_hp(out, way)?;
    }
    writeln!(out, "read: {}", Escaped(&report.description()))?;
    if let Some(way) = way {
        draw_route(out, report, way, screen)?;
    }
    if let Some(start_hp) = question.start_hp {
        print_reach(out, report, start_hp, screen)?;
    }
    if question.table {
        print_table(out, report)?;
    }
    Ok(())
}

fn print_hp(out: &mut impl Write, way: &Way) -> Result<()> {
    let every = way.steps.len().div_ceil(MOST_STEPS);
    write!(
        out,
        "HP along the route{}:",
        if every > 1 { format!(", every {every} cells") } else { String::new() }
    )?;
    way.steps.iter().step_by(every).try_for_each(|(_, hp)| write!(out, " {hp}"))?;
    writeln!(out)
}

fn draw_route(out: &mut impl Write, report: &Report, way: &Way, screen: Screen) -> Result<()> {
    let ((low_row, low_col), low_hp) = way.lowest();
    let picture = |(row, col): (usize, usize)| {
        let cell = report.cell((row, col));
        let (character, emphasis) = match cell.map(i64::signum) {
            _ if (row, col) == (low_row, low_col) => ('!', Emphasis::Bad),
            _ if way.steps[row + col].0 == (row, col) => ('o', Emphasis::Good),
            Some(-1) => ('-', Emphasis::None),
            Some(1) => ('+', Emphasis::None),
            Some(_) => ('.', Emphasis::None),
            None => ('#', Emphasis::None),
        };
        Picture { text: cell.map_or("#".into(), |cell| cell.to_string()), character, emphasis }
    };
    let lowest = format!("lowest HP: {low_hp}, at row {}, column {}", low_row + 1, low_col + 1);
    let keys = [
        format!("[ ] the route    < > {lowest}"),
        format!("o the route   + gain   - loss   # wall   ! {lowest}"),
    ];
    draw(out, screen, (report.view.rows, report.view.cols), picture, [&keys[0], &keys[1]])
}

fn print_reach(out: &mut impl Write, report: &Report, start_hp: i64, screen: Screen) -> Result<()> {
    let alive = || report.places().filter(|&place| report.hp(place) > 0);
    let outcome = match alive().max_by_key(|&(row, col)| (row + col, report.hp((row, col)))) {
        Some(place) if place == report.exit() => {
            format!("he gets through, with up to {} HP left", report.hp(place))
        }
        Some((row, col)) => format!(
            "he does not get through, and gets no further than row {}, column {}",
            row + 1,
            col + 1
        ),
        None => "he does not get past the entrance".into(),
    };
    let deaths = report.places().filter(|&place| report.fate(place) == Fate::Dies).count();
    writeln!(out, "\nStarting with {start_hp} HP, {outcome}.")?;
    writeln!(out, "He can stand in {}, and dies in {deaths}.", counted(alive().count(), "cell"))?;
    let picture = |place| {
        let (hp, character, emphasis) = match report.fate(place) {
            Fate::CanFinish(hp) => (Some(hp), 'o', Emphasis::Good),
            Fate::Doomed(hp) => (Some(hp), '-', Emphasis::None),
            Fate::Dies => (None, 'x', Emphasis::Bad),
            Fate::Unreached => (None, '.', Emphasis::None),
            Fate::Wall => (None, '#', Emphasis::None),
        };
        Picture { text: hp.map_or(character.into(), |hp| hp.to_string()), character, emphasis }
    };
    let keys = [
        "numbers: his most HP    [ ] he can still finish    <x> he dies    . out of reach",
        "o he can still finish   - he is doomed   x he dies   . out of reach   # wall",
    ];
    draw(out, screen, (report.view.rows, report.view.cols), picture, keys)
}

fn print_table(out: &mut impl Write, report: &Report) -> Result<()> {
    let width = report
        .places()
        .filter_map(|place| report.need(place))
        .max()
        .map_or(1, |need| need.to_string().len());
    writeln!(out, "\nHP needed on entering each cell:")?;
    for (row, col) in report.places() {
        let end = if col + 1 == report.view.cols { '\n' } else { ' ' };
        match report.need((row, col)) {
            Some(need) => write!(out, "{need:>width$}{end}")?,
            None => write!(out, "{:>width$}{end}", "-")?,
        }
    }
    Ok(())
}
