//! Strips whose lanes are held in their ramps, and the cuts between panels that allow it.

use super::*;

/// Each has two panels, which meet near the middle. Between them they have each lag, and each length of the first turn.
const WIDTHS: [usize; 6] = [5119, 5120, 5121, 5122, 5124, 5125];

fn check(cells: &[i32], cols: usize, case: usize) {
    let map = &Map::new(cells, cells.len() / cols, cols).unwrap();
    check_panels(map, 1, 64, exact_debt(map), &format!("case {case}"));
}

/// The potion takes a debt through the floor for one cell only, as traps follow it. If that is missed, the three lower the answer.
#[test]
fn the_floor_is_noticed_in_any_lane_of_a_ramp() {
    let rng = &mut Rng::with_seed(91);
    for case in 0..400 {
        let (rows, cols) = (rng.choice([16, 29, 32, 48]).unwrap(), rng.choice(WIDTHS).unwrap());
        let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-125..=25)).collect();
        let reach = rng.choice([8, 150]).unwrap();
        let col = rng.choice([1, cols / 2 - reach, cols / 2, cols - reach]).unwrap();
        let (at, trap) =
            (rng.usize(1..rows) * cols + col + rng.usize(..reach), (1 << 16) - (1 << 28));
        (cells[at], cells[at - 1], cells[at - cols]) = (1 << 28, trap, trap);
        cells[rows * cols - 1] -= 1 << 20;
        check(&cells, cols, case);
    }
}

/// A potion ends the floorless step in the last ramp. Lanes that have left the panel by then have read the potions beyond it.
#[test]
fn a_masked_ramp_goes_on_from_a_held_one_with_no_false_alarm() {
    let rows = 48;
    for (cols, col) in
        WIDTHS.into_iter().flat_map(|cols| (0..140).step_by(9).map(move |col| (cols, col)))
    {
        let mut cells = vec![-1; rows * cols];
        let cut = (cols - cols.div_ceil(2).next_multiple_of(4)).next_multiple_of(4);
        cells[16 * cols + cut + col] = 1 << 20;
        (24..32).for_each(|row| cells[row * cols + cut - 140..][..140].fill(1 << 20));
        check(&cells, cols, col);
    }
}

/// Only one row crosses from panel to panel cheaply, so the answer depends on its debt at the cut.
#[test]
fn each_row_hands_its_debt_to_the_next_panel() {
    let (rng, rows) = (&mut Rng::with_seed(92), 45);
    for (case, row) in (0..rows).chain(0..rows).enumerate() {
        let cols = rng.choice(WIDTHS).unwrap();
        let cell = |at| rng.i32(-125..=-1) * if at / cols == row { 1 } else { 2 };
        check(&(0..rows * cols).map(cell).collect::<Vec<_>>(), cols, case);
    }
}

#[test]
fn panels_cover_the_map_fit_their_rooms_and_begin_at_whole_turns() {
    let rng = &mut Rng::with_seed(93);
    for _ in 0..2000 {
        let (cols, crew) = (3000 + (rng.usize(..1 << 22) >> rng.u32(..14)), rng.usize(1..4));
        let stack = rng.choice([plan::PANEL_COLS, plan::LOW_PANEL_COLS]).unwrap();
        let rooms = [stack, rng.usize(..9000)];
        let (height, mut end) = (plan::Tiling::of_panels(cols, crew, rooms, false).height, cols);
        for right in (1..=cols).rev().step_by(height) {
            let own = plan::pass_cols(right.saturating_sub(height)..right, cols);
            let left = plan::left_part_cols(own.len(), rooms);
            assert!(own.end == end && own.start.is_multiple_of(4));
            assert!(left.is_multiple_of(4) || left == own.len());
            for (width, room) in [left, own.len() - left].into_iter().zip(rooms) {
                assert!(width == 0 || (4..=room).contains(&width), "{cols} {crew} {rooms:?}");
            }
            assert!([0, own.len()].contains(&left) || own.len() - left > 1000);
            end = own.start;
        }
        assert_eq!(end, 0);
    }
}
