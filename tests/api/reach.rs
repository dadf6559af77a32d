//! Where a knight with a given HP can get. `Grid::check` also compares it with the recurrence.

use crate::grid::{Grid, backends};
use crate::oracle::{Level, NO_WAY};
use crate::properties::{any_level, plain};
use dungeon::*;
use fastrand::Rng;

/// Around the least HP, or anything.
fn any_start(rng: &mut Rng, level: &Level) -> i64 {
    let need = Some(level.table()[0]).filter(|&need| need != NO_WAY).unwrap_or(1000);
    let starts = [need - 1, need, need + 1, need / 2, 2 * need, 1, 1 << 31, 1 << 62];
    rng.choice(starts).unwrap().max(1)
}

#[test]
fn the_example_of_the_header() {
    let grid = Grid::packed(&plain(3, &[-2, -3, 3, -5, -10, 1, 0, 30, -5]));
    assert_eq!(grid.reach(&Default::default(), 7), Ok(vec![5, 2, 5, 0, 0, 6, 0, 0, 1]));
    assert_eq!(grid.reach(&Default::default(), 6), Ok(vec![4, 1, 4, 0, 0, 5, 0, 0, 0]));
}

#[test]
fn small_maps_agree_with_playing_every_route() {
    let (rng, options) = (&mut Rng::with_seed(70), &Default::default());
    let mut survivors = 0;
    for _ in 0..3000 {
        let (rows, cols) = (rng.usize(1..=5), rng.usize(1..=5));
        let (level, grid) = any_level(rng, rows, cols);
        let start_hp = any_start(rng, &level);
        let (mut best, mut viable) = (vec![0; rows * cols], vec![false; rows * cols]);
        for moves in level.all_routes() {
            let played = level.play(&moves, start_hp);
            for &(index, hp) in &played {
                best[index] = hp.max(best[index]);
                viable[index] |= played.len() == rows + cols - 1;
            }
        }
        let (hp, needs) = (grid.reach(options, start_hp).unwrap(), grid.table(options).unwrap());
        assert_eq!(hp, best, "{level:?} from {start_hp}");

        // A cell is on a surviving route if its HP covers the smaller need of the next two.
        let next = |index: usize| {
            let below = needs.get(index + cols).copied().unwrap_or(NO_WAY);
            let beside = if index % cols + 1 < cols { needs[index + 1] } else { NO_WAY };
            if index + 1 == needs.len() { 1 } else { below.min(beside) }
        };
        let by_rule: Vec<_> = (0..rows * cols).map(|index| hp[index] >= next(index)).collect();
        assert_eq!(by_rule, viable, "{level:?} from {start_hp}");
        survivors += usize::from(viable[0]);
    }
    assert!((500..2500).contains(&survivors));
}

#[test]
fn the_exit_is_reached_exactly_with_the_least_hp_or_more() {
    let (rng, backends) = (&mut Rng::with_seed(71), backends());
    for case in 0..400 {
        let (rows, cols) = (rng.usize(1..150), rng.usize(1..[30, 300][case % 2]));
        let (level, grid) = any_level(rng, rows, cols);
        let start_hp = any_start(rng, &level);
        for options in &backends {
            let is_enough = grid.solve(options).is_ok_and(|least| start_hp >= least);
            let hp = grid.reach(options, start_hp).unwrap();
            assert_eq!(hp[rows * cols - 1] > 0, is_enough, "case {case}");
        }
    }
}

#[test]
fn bands_cut_anywhere_equal_the_whole_for_any_entrances() {
    let (rng, backends) = (&mut Rng::with_seed(72), backends());
    for case in 0..600 {
        let (rows, cols) = (rng.usize(1..120), rng.usize(1..[200, 200, 1200][case % 3]));
        let (level, grid) = any_level(rng, rows, cols);
        let base =
            rng.choice([1, 500, 1 << 28, 3 << 27, (1 << 31) - 500, 1 << 40, 1 << 61]).unwrap();
        let spread = rng.choice([1, 1000, 1 << 20, 1 << 29, 1 << 33]).unwrap();
        let gaps = rng.choice([0, 5, 9, 10]).unwrap();
        let entrances: Vec<_> = (0..cols)
            .map(|_| if rng.u8(..10) < gaps { 0 } else { base + rng.i64(0..spread) })
            .collect();
        let whole = level.reach_below(&entrances);
        for options in &backends {
            let (mut start, mut edge) = (0, entrances.clone());
            while start < rows {
                let end = rng.usize(start + 1..=rows);
                edge = grid.reach_band(options, start..end, edge).unwrap();
                assert!(whole[..end * cols].ends_with(&edge), "case {case}, rows {start}..{end}");
                start = end;
            }
        }
    }
}

/// Packed `i32` are read in place, where no copy has checked their size.
#[test]
fn no_potion_raises_the_dead() {
    let (rng, backends) = (&mut Rng::with_seed(73), backends());
    for case in 0..500 {
        let (rows, cols) =
            [(rng.usize(5..80), rng.usize(65..140)), (rng.usize(1..28), rng.usize(1..28))]
                [usize::from(case % 5 == 0)];
        let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-9..=3)).collect();
        // From a size on, these overflow a lane at once or along a route.
        let size = (1i64 << rng.u32(16..=31)) - rng.i64(0..2);
        for _ in 0..rng.choice([1, 3, rows * cols / 2]).unwrap() {
            let sign = if case % 3 == 0 { -1 } else { rng.choice([-1, 1]).unwrap() };
            cells[rng.usize(..rows * cols)] = (sign * size).min(i32::MAX.into()) as i32;
        }
        let (level, start_hp) =
            (plain(rows, &cells), rng.choice([30, 200, 1 << 29, 1 << 32]).unwrap());
        let (grid, expected) = (Grid::packed(&level), level.reach_below(&level.entrance(start_hp)));
        for options in &backends {
            assert!(grid.reach(options, start_hp).unwrap() == expected, "case {case}");
            let bottom = grid.reach_band(options, 0..rows, level.entrance(start_hp)).unwrap();
            assert!(expected.ends_with(&bottom), "case {case}");
        }
    }
}

#[test]
fn the_most_hp_stays_exact_and_is_then_too_much_to_pass_on() {
    for (rows, cols) in [(3, 3), (2, 500), (20, 40)] {
        let grid = Grid::packed(&plain(rows, &vec![i32::MAX; rows * cols]));
        for options in &backends() {
            let (hp, steps) = (grid.reach(options, 1 << 62).unwrap(), (rows + cols - 1) as i64);
            assert_eq!(hp[rows * cols - 1], (1 << 62) + steps * i64::from(i32::MAX));
            let refused = grid.reach_band(options, 0..rows, hp[(rows - 1) * cols..].to_vec());
            assert_eq!(refused, Err(DUNGEON_ERR_INVALID_ARGUMENT));
        }
    }
}

/// The header's rule for first edges, at its limit, on the worst cells.
#[test]
fn the_highest_safe_first_edge_can_be_carried_through() {
    let (rows, cols, options) = (6, 5, &Default::default());
    let highest = (1 << 62) - (((rows + cols - 1) as i64) << 31);
    let (traps, potions) = (plain(rows, &[i32::MIN; 30]), plain(rows, &[i32::MAX; 30]));
    let (mut needs, mut hp) =
        (vec![NO_WAY, NO_WAY, NO_WAY, NO_WAY, highest], potions.entrance(highest));
    for row in 0..rows {
        needs = Grid::packed(&traps).band(options, row..row + 1, needs).unwrap();
        hp = Grid::packed(&potions).reach_band(options, row..row + 1, hp).unwrap();
    }
    assert_eq!((needs[0], hp[cols - 1]), (1 << 62, (1 << 62) - 10));
}
