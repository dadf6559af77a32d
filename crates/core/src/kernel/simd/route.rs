//! A pass for a route: the lanes note the better way on from each cell in a bit, and a walk follows the bits.
//! If the scratch is too short for all strips, the top ones have it.
//!
//! Each strip has a 16-bit word for each diagonal, as every move leads to the next one. If `row` counts from
//! the strip's bottom, a cell's word is `col - row + height`. Its bit is that of its lane, in the first byte
//! for an odd `row` and in the second for an even one.

use super::small::{self, DEPTH, Notes};
use super::vector::{Lane, Simd};
use super::window::{Spread, Window};
use crate::rules::{Debt, Rules};
use crate::workspace::{Scratch, slots_in, zeros};
use crate::{arch::Task, area::Area, map::Map, plan};
use core::{hint::select_unpredictable, mem::MaybeUninit};

/// The map and the rules that the lanes take. They read along memory, so a map that is stored by columns is transposed, into
/// `turned`. Its ties must then go down. Only the ruled step can choose that, as it would cost the plain one a twentieth. So it gets a
/// cap that is too low for a plain window, but above any ruled one that starts from the exit.
#[inline(always)]
pub fn as_read<'a, 'm>(
    map: &'a Map<'m>,
    rules: Rules,
    turned: &'a mut Option<Map<'m>>,
) -> (&'a Map<'m>, Rules) {
    let (map, cap) = match plan::is_column_major(map) {
        true => (&*turned.insert(map.transposed()), Debt::of(1 << 30)),
        false => (map, Debt::DEAD),
    };
    (map, rules.within(cap))
}

/// The values of scratch for such a map in strips of this `height`.
#[inline(always)]
pub fn scratch_len(map: &Map, rules: Rules, height: usize) -> usize {
    words(map.rows(), map.cols(), height).div_ceil(4) + edge_len(map, rules)
}

/// Those of them for an edge that the stack cannot hold, alone or beside staged cells.
#[inline(always)]
fn edge_len(map: &Map, rules: Rules) -> usize {
    #[inline(never)]
    fn of_wide(map: &Map, rules: Rules) -> usize {
        let is_in_place = plan::can_route_in_place(map) && !plan::stages_route(map);
        let fits = map.cols() <= plan::UNSTAGED_COLS && rules.is_plain() && is_in_place;
        if fits { 0 } else { small::lent_len(map.cols()) }
    }
    if map.cols() > plan::STAGED_COLS { of_wide(map, rules) } else { 0 }
}

#[inline(always)]
fn words(rows: usize, cols: usize, height: usize) -> usize {
    rows.div_ceil(height).saturating_mul(cols + height)
}

/// It gives the debt of the first cell. Unless that is dead, it writes moves, and gives the row and the column that they
/// reach. That is the exit if the `scratch` is as long as `scratch_len`, and else lies below the top strips, for which it has words.
/// It refuses if those are none, or too few. It also gives up, with the moves spoilt, if its walk leaves the map.
pub struct Route<'a> {
    pub rules: &'a Rules,
    /// As `plan::routes_in_lanes` allows, or a part of such a map.
    pub map: &'a Map<'a>,
    pub moves: &'a mut [MaybeUninit<u8>],
    pub scratch: Scratch<'a>,
}

impl Task for Route<'_> {
    type Output = (Debt, [usize; 2]);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Self::Output> {
        plan::has_all_copies(S::LANES, S::Lane::BITS).then_some(())?;
        let Self { rules, map, moves, scratch } = self;
        let (is_turned, turned) = (plan::is_column_major(map), &mut None);
        let (map, rules) = as_read(map, *rules, turned);
        let (rows, cols, height) = (map.rows(), map.cols(), DEPTH * S::LANES);
        let window = &Window::new(rules, Spread::of_exit(Debt::ZERO), rows + cols)?;
        let (edge, scratch) = scratch.split_at_mut_checked(edge_len(map, rules))?;
        let (room, wanted) = (slots_in(scratch), words(rows, cols, height));
        let len =
            if wanted <= room.len() { wanted } else { room.len() - room.len() % (cols + height) };
        (len > 0 && plan::repays_passes(wanted, len)).then_some(())?;
        let downs = zeros(&mut room[..len]);
        let notes = Notes {
            downs,
            edge,
            ties_go_down: is_turned,
            stages: plan::stages_route(map),
            ..Notes::default()
        };
        let debt = small::solve(simd, window, &mut Area::new(*map), Debt::ZERO, notes)?;
        if !debt.is_alive() {
            return Some((debt, [0; 2]));
        }
        let [row, col] =
            follow(downs, map, height, if is_turned { *b"DR" } else { *b"RD" }, moves)?;
        Some((debt, if is_turned { [col, row] } else { [row, col] }))
    }
}

/// Walks from the first cell through the strips of this `height` that have words, and gives where it ends. In a plain
/// window, the dead cell right of the last column can tie with a live one. The walk may then leave the map, and gives nothing.
#[inline(always)]
fn follow(
    mut downs: &[i16],
    map: &Map,
    height: usize,
    [right, down]: [u8; 2],
    moves: &mut [MaybeUninit<u8>],
) -> Option<[usize; 2]> {
    // A row's bit is half that of the row two above it, which is quicker than this. Below the strip, that gives 0.
    let bit = |row: usize| 1u32 << ((row + 1) % 2 * 8 + row / 2);
    let (mut row, mut col, mut taken) = ((map.rows() - 1) % height, 0, 0);
    while let Some(strip) = downs.split_off(..map.cols() + height) {
        let (mut here, mut below, mut steps) = (bit(row), bit(row + 1) >> 1, 0);
        let (words, letters) = (strip.get(col + height - row..)?, moves.get_mut(taken..)?);
        while steps < words.len().min(letters.len()) && here != 0 {
            let is_down = u32::from(u16::from_le(words[steps] as u16)) & here != 0;
            letters[steps].write(select_unpredictable(is_down, down, right));
            (here, below) = (
                select_unpredictable(is_down, below, here),
                select_unpredictable(is_down, here >> 1, below),
            );
            steps += 1;
        }
        // Only the exit ends a walk within a strip, and that is in the bottom row.
        (here & !bit(0) == 0).then_some(())?;
        let moves_down = row + usize::from(here == 0);
        (row, col, taken) = (height - 1, col + steps - moves_down, taken + steps);
    }
    (col < map.cols()).then_some([taken - col, col])
}
