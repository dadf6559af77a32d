//! Works out what was asked about a map, before anything of it is printed.

mod draw;
pub mod json;
pub mod text;

use crate::args::Question;
use crate::fault::counted;
use crate::found::{Found, View};
use dungeon_core::{Error, NO_WAY, Options, Solver};

pub struct Report<'a> {
    found: &'a Found,
    view: &'a View,
    /// Which of the file's maps it is, from 0.
    index: usize,
    question: &'a Question,
    walls: usize,
    way: Result<Way, Blocked>,
    gain: Option<i64>,
    /// Empty unless the table or the reach was asked for.
    needs: Vec<i64>,
    reach: Vec<i64>,
}

struct Way {
    min_hp: i64,
    moves: String,
    /// Each cell of the route, as a row and a column, and the HP after it.
    steps: Vec<((usize, usize), i64)>,
}

impl Way {
    /// The first step after which HP is lowest.
    fn lowest(&self) -> ((usize, usize), i64) {
        self.steps.iter().copied().min_by_key(|&(_, hp)| hp).unwrap_or_default()
    }
}

enum Blocked {
    ByWalls,
    ByCap { min_hp_without: i64 },
}

/// What becomes in a cell of a knight with the given HP.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Wall,
    Unreached,
    Dies,
    /// He can stand there with this HP, but not get to the exit.
    Doomed(i64),
    CanFinish(i64),
}

fn zeroed<T: Clone + Default>(len: usize) -> dungeon_core::Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).or(Err(Error::OutOfMemory))?;
    values.resize(len, T::default());
    Ok(values)
}

impl<'a> Report<'a> {
    pub fn new(
        found: &'a Found,
        index: usize,
        question: &'a Question,
    ) -> dungeon_core::Result<Self> {
        let view = &found.views[index];
        let map = &found.map(view)?;
        let options =
            Options::new().walls(found.has_walls).threads(question.threads.unwrap_or(1) as usize);
        let (mut solver, mut uncapped) =
            (Solver::new(options.max_hp(question.max_hp))?, Solver::new(options)?);
        let if_open = |result| match result {
            Err(Error::NoRoute) => Ok(None),
            result => result.map(Some),
        };

        let mut moves = zeroed::<u8>(view.rows + view.cols - 2)?;
        let way = match if_open(solver.route(map, &mut moves))? {
            Some(min_hp) => Ok(walk(found, view, min_hp, &moves, question.max_hp)),
            None => Err(if_open(uncapped.min_hp(map))?
                .map_or(Blocked::ByWalls, |min_hp_without| Blocked::ByCap { min_hp_without })),
        };
        let gain = if question.gain { if_open(uncapped.max_gain(map))? } else { None };
        let (mut needs, mut reach) = (Vec::new(), Vec::new());
        if question.table || question.start_hp.is_some() {
            needs = zeroed(view.len())?;
            solver.table(map, &mut needs)?;
        }
        if let Some(start_hp) = question.start_hp {
            reach = zeroed(view.len())?;
            solver.reach(map, start_hp, &mut reach)?;
        }
        Ok(Self { found, view, index, question, walls: found.walls(view), way, gain, needs, reach })
    }

    /// Why there is no route, if there is none.
    pub fn complaint(&self) -> Option<String> {
        let is_wall = |row, col| self.cell((row, col)).is_none();
        let cause = match self.way.as_ref().err()? {
            Blocked::ByCap { min_hp_without } => {
                let cap = self.question.max_hp.unwrap_or_default();
                format!(
                    "the cap of {cap} HP is too low, and without it he would need {min_hp_without} HP"
                )
            }
            Blocked::ByWalls if is_wall(0, 0) => "the entrance is a wall".into(),
            Blocked::ByWalls if is_wall(self.view.rows - 1, self.view.cols - 1) => {
                "the exit is a wall".into()
            }
            Blocked::ByWalls => "walls block every way".into(),
        };
        Some(format!("no route: {cause} (read: {})", self.description()))
    }

    /// What was read. It may quote the file.
    fn description(&self) -> String {
        let View { rows, cols, layer, level, .. } = self.view;
        let (number, count) = (self.index + 1, self.found.views.len());
        let parts = [
            Some(self.found.format.into()),
            (count > 1).then(|| format!("map {number} of {count}")),
            level.as_ref().map(|level| format!("level \"{level}\"")),
            layer.as_ref().filter(|layer| !layer.is_empty()).map(|layer| format!("\"{layer}\"")),
            Some(format!("{rows} x {cols}")),
            Some(if self.walls == 0 { "no walls".into() } else { counted(self.walls, "wall") }),
        ];
        parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
    }

    /// Every row and column, in reading order.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let cols = self.view.cols;
        (0..self.view.rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
    }

    fn cell(&self, (row, col): (usize, usize)) -> Option<i64> {
        self.found.cell(self.view, row, col)
    }

    fn need(&self, (row, col): (usize, usize)) -> Option<i64> {
        let is_inside = row < self.view.rows && col < self.view.cols;
        is_inside.then(|| self.needs[row * self.view.cols + col]).filter(|&need| need != NO_WAY)
    }

    fn hp(&self, (row, col): (usize, usize)) -> i64 {
        self.reach[row * self.view.cols + col]
    }

    fn exit(&self) -> (usize, usize) {
        (self.view.rows - 1, self.view.cols - 1)
    }

    fn fate(&self, (row, col): (usize, usize)) -> Fate {
        let hp = self.hp((row, col));
        let covers = |next| self.need(next).is_some_and(|need| hp >= need);
        let can_enter = row + col == 0
            || row > 0 && self.hp((row - 1, col)) > 0
            || col > 0 && self.hp((row, col - 1)) > 0;
        match hp {
            0 if self.cell((row, col)).is_none() => Fate::Wall,
            0 if can_enter => Fate::Dies,
            0 => Fate::Unreached,
            _ if (row, col) == self.exit() || covers((row + 1, col)) || covers((row, col + 1)) => {
                Fate::CanFinish(hp)
            }
            _ => Fate::Doomed(hp),
        }
    }
}

fn walk(found: &Found, view: &View, min_hp: i64, moves: &[u8], max_hp: Option<i64>) -> Way {
    let (mut row, mut col, mut hp) = (0, 0, min_hp);
    let step = |&step: &u8| {
        (row, col) = (row + usize::from(step == b'D'), col + usize::from(step == b'R'));
        hp = (hp + found.cell(view, row, col).unwrap_or(0)).min(max_hp.unwrap_or(i64::MAX));
        ((row, col), hp)
    };
    let steps = b" ".iter().chain(moves).map(step).collect();
    Way { min_hp, moves: String::from_utf8_lossy(moves).into(), steps }
}
