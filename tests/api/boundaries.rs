//! Levels whose needs, cells, edges and caps hover where a window of lanes ends or changes its kind.

use crate::grid::{Grid, backends};
use crate::oracle::{Level, NO_WAY};
use fastrand::Rng;
use std::slice::from_ref;

/// Windows and their limits are made of multiples of this.
const UNIT: i64 = 1 << 27;

/// Seeks boundaries for cells of one size.
struct Seeker {
    rng: Rng,
    /// The largest cell. The lowest is its negation, or one less where that is no wall.
    top: i64,
    lowest: i64,
}

impl Seeker {
    fn pick<T, const N: usize>(&mut self, choices: impl FnOnce(&mut Self) -> [T; N]) -> T {
        let choices = choices(self);
        self.rng.choice(choices).unwrap()
    }

    /// A positive number of up to so many bits, with every length as likely.
    fn of_bits(&mut self, bits: u32) -> i64 {
        let most = 1 << self.rng.u32(..=bits);
        self.rng.i64(1..=most)
    }

    fn boundary(&mut self) -> i64 {
        let units = self.pick(|_| [0, 2, 3, 3, 6, 6, 8, 8, 14, 16, 16, 24, 32]);
        units * UNIT
            + self.pick(|s| [s.rng.i64(-2..=2), s.rng.i64(-2..=2), s.of_bits(20), -s.of_bits(20)])
    }

    /// Often about the largest cell that a window with walls takes on a map of this shape.
    fn magnitude(&mut self, steps: usize) -> i64 {
        let limit = (self.pick(|_| [3, 6]) * UNIT) >> (steps.ilog2() + 1);
        let size = self.pick(|s| {
            [
                1,
                1000,
                s.of_bits(31),
                limit + s.rng.i64(-2..=1),
                limit + s.rng.i64(-2..=1),
                2 * limit,
                2 * UNIT,
            ]
        });
        size.clamp(1, self.top)
    }

    fn extreme(&mut self) -> i64 {
        self.pick(|s| [s.lowest, s.lowest + 1, s.top, s.boundary(), -s.boundary()])
    }

    /// Noise of one magnitude, or every cell at that magnitude so that routes drift as far as they can.
    fn noise(&mut self, rows: usize, cols: usize) -> Vec<i64> {
        let size = self.magnitude(rows + cols);
        let range =
            self.pick(|_| [-size..=size, -size..=size / 5, 0..=size, -size..=-size, size..=size]);
        (0..rows * cols).map(|_| self.rng.i64(range.clone())).collect()
    }

    /// Cells chosen from the exit back, each to bring its need near a boundary.
    fn steered(&mut self, rows: usize, cols: usize) -> Vec<i64> {
        let (mut goal, jitter) = (self.boundary(), self.pick(|s| [0, 2, s.of_bits(30)]));
        let (stride, patience) =
            (self.pick(|s| [s.top, s.magnitude(rows + cols)]), 16 * self.of_bits(10));
        let (mut cells, mut needs) = (vec![0; rows * cols], vec![NO_WAY; cols + 1]);
        needs[cols - 1] = 1;
        for index in (0..rows * cols).rev() {
            if self.rng.i64(0..patience) == 0 {
                goal = self.boundary();
            }
            let next = needs[index % cols].min(needs[index % cols + 1]);
            let most = if index + 1 == cells.len() { self.top } else { stride };
            cells[index] = (next - goal + self.rng.i64(-jitter..=jitter)).clamp(-most, most);
            needs[index % cols] = (next - cells[index]).max(1);
        }
        cells
    }

    fn level(&mut self, rows: usize, cols: usize, has_walls: bool) -> Level {
        let len = rows * cols;
        let mut cells =
            if self.rng.u8(..3) == 0 { self.steered(rows, cols) } else { self.noise(rows, cols) };
        for _ in 0..self.pick(|_| [0, 0, 0, 1, 4, len / 50]) {
            cells[self.rng.usize(..len)] = self.extreme();
        }
        if self.rng.u8(..5) == 0 {
            // No route can avoid a whole row.
            let (start, value) = (self.rng.usize(..rows) * cols, self.extreme());
            cells[start..start + cols].fill(value);
        }
        if self.rng.u8(..3) == 0 {
            cells[len - 1] = -self.boundary();
        }
        let mut cells: Vec<_> =
            cells.iter().map(|&cell| Some(cell.clamp(self.lowest, self.top) as i32)).collect();
        for _ in 0..if has_walls { self.pick(|_| [1, len / 100, len / 10]).max(1) } else { 0 } {
            cells[self.rng.usize(..len)] = None;
        }
        let mut level = Level { rows, cols, cells, max_hp: 0 };
        let need = self.rng.choice(level.table()).unwrap().min(1 << 62);
        level.max_hp = self
            .pick(|s| [0, 0, 0, 0, need - 1, need, need + s.boundary(), s.boundary(), i64::MAX])
            .max(0);
        level
    }

    fn edge(&mut self, level: &Level) -> Vec<i64> {
        let cap = level.max_hp.min(1 << 62);
        let base = self.pick(|s| {
            [1, s.boundary(), s.of_bits(62), (1 << 62) - s.boundary(), cap - s.boundary()]
        });
        let (spread, closed) =
            (self.pick(|s| [1, 1000, s.of_bits(31)]), self.pick(|_| [0, 0, 1, 50, 97]));
        let odd = self.pick(|_| [3, level.cols, 1 << 30]);
        let value = |_| match (self.rng.u8(..100) < closed, self.rng.usize(..odd) == 0) {
            (true, _) => NO_WAY,
            (_, true) => self
                .pick(|s| [1, 1 << 62, base + s.boundary(), base - s.boundary(), base + (3 << 59)])
                .clamp(1, 1 << 62),
            _ => (base + self.rng.i64(0..spread)).clamp(1, 1 << 62),
        };
        (0..level.cols).map(value).collect()
    }
}

/// A seeker, a cell size, and whether there are walls.
fn seeker(seed: u64) -> (Seeker, usize, bool) {
    let mut rng = Rng::with_seed(seed);
    let (cell_size, has_walls) = (rng.choice([2, 4, 4, 4, 4, 8, 8]).unwrap(), rng.u8(..5) < 2);
    let top = i64::from(i32::MAX >> (32 - 8 * cell_size.min(4)));
    (
        Seeker { rng, top, lowest: -top - i64::from(!has_walls || cell_size == 8) },
        cell_size,
        has_walls,
    )
}

#[test]
fn single_maps_at_the_ends_of_windows() {
    let backends = backends();
    for seed in 0..2500 {
        let (mut seeker, cell_size, has_walls) = seeker(seed);
        let (rows, cols) = seeker.pick(|s| {
            let (low, high, wide) = (s.rng.usize(5..18), s.rng.usize(15..70), s.rng.usize(60..140));
            [(low, high), (high, low), (high, high), (low, wide), (high, wide)]
        });
        let level = seeker.level(rows, cols, has_walls);
        let grid = match seed % 2 {
            0 => Grid::new(from_ref(&level), cell_size, [0, cols as isize, 1]),
            _ => Grid::any_layout(&mut seeker.rng, from_ref(&level), cell_size),
        };
        grid.check(&level, &backends);
        let edge = seeker.edge(&level);
        let top = &level.table_above(&edge)[..cols];
        for options in &backends {
            assert!(grid.band(options, 0..rows, edge.clone()).unwrap() == top, "seed {seed}");
        }
    }
}

#[test]
fn batches_at_the_ends_of_windows() {
    let backends = backends();
    for seed in 0..500 {
        let (mut seeker, cell_size, has_walls) = seeker(seed);
        let (rows, cols) = seeker.pick(|s| {
            [(s.rng.usize(1..9), s.rng.usize(1..9)), (s.rng.usize(1..20), s.rng.usize(1..80))]
        });
        // One odd map sends its whole group to other lanes, so most maps are like the one before.
        let mut levels = vec![seeker.level(rows, cols, has_walls)];
        for _ in 0..seeker.rng.usize(3..40) {
            let mut level = levels[levels.len() - 1].clone();
            level.cells.swap(seeker.rng.usize(..rows * cols), seeker.rng.usize(..rows * cols));
            if seeker.rng.u8(..20) == 0 {
                level.cells = seeker.level(rows, cols, has_walls).cells;
            }
            levels.push(level);
        }
        let grid = Grid::any_layout(&mut seeker.rng, &levels, cell_size);
        for options in &backends {
            assert_eq!(grid.batch(options), Ok(crate::batches::answers(&levels)), "seed {seed}");
        }
    }
}
