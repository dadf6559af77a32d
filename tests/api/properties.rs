//! The calls on one map.

use crate::grid::{Grid, backends, level, with_workspace};
use crate::oracle::{Level, NO_WAY};
use dungeon::*;
use fastrand::Rng;
use std::slice::from_ref;

pub fn plain(rows: usize, cells: &[i32]) -> Level {
    Level {
        rows,
        cols: cells.len() / rows,
        cells: cells.iter().copied().map(Some).collect(),
        max_hp: 0,
    }
}

pub fn any_level(rng: &mut Rng, rows: usize, cols: usize) -> (Level, Grid) {
    let cell_size = rng.choice([1, 2, 4, 4, 4, 8]).unwrap();
    let level = level(rng, rows, cols, cell_size);
    let grid = Grid::any_layout(rng, from_ref(&level), cell_size);
    (level, grid)
}

#[test]
fn the_example_of_the_header() {
    let (grid, options) =
        (Grid::packed(&plain(3, &[-2, -3, 3, -5, -10, 1, 0, 30, -5])), Default::default());
    assert_eq!(grid.min_hp(), Ok(7));
    assert_eq!(grid.table(&options), Ok(vec![7, 5, 2, 6, 11, 5, 1, 1, 6]));
    assert_eq!(grid.route(&options), Ok((7, "RRDD".into())));
    assert_eq!(grid.gain(&options), Ok(18));
}

#[test]
fn maps_that_break_common_solutions() {
    let cases: [(usize, &[i32], _); 9] = [
        (3, &[1, -3, 3, 0, -2, 0, -3, -3, -3], Ok(3)),
        (1, &[-1000, -1000, 0], Ok(2001)),
        (1, &[-200, -200, -200], Ok(601)),
        (3, &[-1, -2, -3, -4, -5, -6], Ok(14)),
        (3, &[-5, 1, 3, 30, -10, -3, 10, -5, -2], Ok(6)),
        (1, &[i32::MAX, i32::MIN, -5], Ok(7)),
        (1, &[-i32::MAX + 1], Ok(i32::MAX)),
        (1, &[-i32::MAX], Err(DUNGEON_ERR_OVERFLOW)),
        (2, &[i32::MIN; 4], Err(DUNGEON_ERR_OVERFLOW)),
    ];
    for (rows, cells, answer) in cases {
        assert_eq!(Grid::packed(&plain(rows, cells)).min_hp(), answer, "{cells:?}");
    }
}

#[test]
fn small_maps_agree_with_recursion_and_with_playing_every_route() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..3000 {
        let (rows, cols) = (rng.usize(1..=5), rng.usize(1..=5));
        let (level, grid) = any_level(rng, rows, cols);
        let (answer, routes) = (grid.route(&Default::default()), level.all_routes());
        assert_eq!(
            answer.as_ref().ok().map(|(hp, _)| i128::from(*hp)),
            level.recursive(0, 0),
            "{level:?}"
        );
        let too_little = match &answer {
            Ok((hp, moves)) => {
                assert!(level.survives(moves, *hp), "{level:?}");
                hp - 1
            }
            Err(_) if level.max_hp > 0 => level.max_hp,
            Err(_) => 1 << 60,
        };
        assert!(!routes.iter().any(|moves| level.survives(moves, too_little)), "{level:?}");
        grid.check(&level, &backends());
    }
}

#[test]
fn every_tiny_packed_map_with_and_without_options() {
    let rng = &mut Rng::with_seed(77);
    let options = [0, 1].map(|threads| dungeon_options { threads, ..Default::default() });
    let shapes = (1..=33).flat_map(|rows| (1..=9).map(move |cols| (rows, cols)));
    for (rows, cols) in shapes.chain((10..=33).map(|cols| (1, cols))) {
        for cell_size in [1, 2, 4, 8].repeat(12) {
            let level = level(rng, rows, cols, cell_size);
            Grid::new(from_ref(&level), cell_size, [0, cols as isize, 1]).check(&level, &options);
        }
    }
}

#[test]
fn a_side_of_one_cell_may_have_any_stride() {
    let rng = &mut Rng::with_seed(95);
    for len in (1..=40).chain([1000]) {
        for stride in [0, 1, -7, 4 * len as isize, isize::MIN] {
            for rows in [1, len] {
                let cell = |_| rng.choice([i32::MIN, i32::MAX, -9, 0, 1, 5]).unwrap();
                let level = plain(rows, &(0..len).map(cell).collect::<Vec<_>>());
                let mut grid = Grid::packed(&level);
                grid.map.row_stride = if rows == 1 { stride } else { 4 };
                grid.map.col_stride = if rows == len { stride } else { 4 };
                grid.check(&level, &[Default::default()]);
            }
        }
    }
}

#[test]
fn a_short_line_may_have_gaps_or_run_backwards() {
    let rng = &mut Rng::with_seed(96);
    for len in 1..=4 {
        for stride in [2, -1, -3] {
            let cells: Vec<_> = (0..len).map(|_| rng.i32(-100..50)).collect();
            for (rows, strides) in [(1, [0, 1, stride]), (len, [0, stride, 1])] {
                let level = plain(rows, &cells);
                Grid::new(from_ref(&level), 4, strides).check(&level, &[Default::default()]);
            }
        }
    }
}

#[test]
fn no_extreme_cell_leads_through_a_wall() {
    let ends = [i32::MAX, i32::MIN + 1, i32::MIN];
    for (cols, cell_size) in (1..=8).flat_map(|cols| [(cols, 4), (cols, 8)]) {
        for max_hp in [0, 1, 1 << 62, i64::MAX - 1, i64::MAX] {
            // In four bytes, the lowest value is the wall.
            for &cell in &ends[..2 + cell_size / 8] {
                let mut level = Level { max_hp, ..plain(6, &vec![cell; 6 * cols]) };
                for wall_row in [1, 3] {
                    level.cells.fill(Some(cell));
                    level.cells[wall_row * cols..][..cols].fill(None);
                    let grid = Grid::new(from_ref(&level), cell_size, [0, cols as isize, 1]);
                    assert_eq!(grid.solve(&Default::default()), Err(DUNGEON_ERR_NO_ROUTE));
                    assert_eq!(grid.gain(&Default::default()), Err(DUNGEON_ERR_NO_ROUTE));
                }
            }
        }
    }
}

#[test]
fn every_shape_around_the_vector_and_strip_sizes() {
    let (rng, backends) = (&mut Rng::with_seed(2), backends());
    let sides = || (1..=21).chain(31..=36).chain([47, 48, 63, 64, 65, 68, 127, 128, 129, 132]);
    for rows in sides() {
        for cols in sides() {
            let (level, grid) = any_level(rng, rows, cols);
            grid.check(&level, &backends);
        }
    }
}

#[test]
fn shapes_around_the_tile_sizes() {
    let (rng, backends) = (&mut Rng::with_seed(3), backends());
    for (rows, cols) in [
        (255, 257),
        (256, 256),
        (513, 300),
        (40, 1023),
        (33, 1024),
        (70, 1025),
        (300, 1100),
        (1, 3000),
        (5, 2100),
    ] {
        for (rows, cols) in [(rows, cols), (cols, rows)].repeat(4) {
            let (level, grid) = any_level(rng, rows, cols);
            grid.check(&level, &backends);
        }
    }
}

#[test]
fn rows_a_power_of_two_apart() {
    let rng = &mut Rng::with_seed(4);
    for stride in [512, 1023, 1024, 2048] {
        let level = level(rng, 90, 200, 4);
        Grid::new(from_ref(&level), 4, [0, stride, 1]).check(&level, &backends());
    }
    // Packed rows of this length take a longer lag.
    for (rows, cols) in [(16, 1024), (37, 1023), (70, 1026), (53, 2048)].repeat(6) {
        let level = level(rng, rows, cols, 4);
        Grid::packed(&level).check(&level, &backends());
    }
}

#[test]
fn min_hp_is_exact_or_reports_overflow() {
    let rng = &mut Rng::with_seed(5);
    for case in 0..1500 {
        let most = [10, 40, 150][case % 3];
        let (rows, cols) = (rng.usize(1..most), rng.usize(1..most));
        let cells: Vec<_> =
            level(rng, rows, cols, 4).cells.iter().map(|cell| cell.unwrap_or(i32::MIN)).collect();
        let level = plain(rows, &cells);
        let expected = i32::try_from(level.table()[0]).or(Err(DUNGEON_ERR_OVERFLOW));
        assert_eq!(Grid::packed(&level).min_hp(), expected, "case {case}");
    }
}

/// Packed `i32` have several kernels of their own for such shapes.
#[test]
fn min_hp_on_every_low_or_narrow_shape() {
    let rng = &mut Rng::with_seed(50);
    for (short, long) in (1..=18)
        .flat_map(|short| (short..=44).chain([511, 1024, 3000]).map(move |long| (short, long)))
    {
        for (rows, cols) in [(short, long), (long, short)].repeat(3) {
            let cells: Vec<_> =
                level(rng, rows, cols, 4).cells.iter().map(|cell| cell.unwrap_or(-7)).collect();
            let level = plain(rows, &cells);
            let expected = i32::try_from(level.table()[0]).or(Err(DUNGEON_ERR_OVERFLOW));
            assert_eq!(Grid::packed(&level).min_hp(), expected, "{rows} x {cols}");
        }
    }
}

/// Checks the least HP and the gain of a random map, with each of these `columns` so harsh that debts outgrow 32 bits there.
fn check_with_deadly(rng: &mut Rng, rows: usize, cols: usize, columns: &[Option<usize>]) {
    let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-1000..200)).collect();
    for &deadly in columns {
        let mut cells = cells.clone();
        if let Some(col) = deadly {
            cells.iter_mut().skip(col).step_by(cols).for_each(|cell| *cell = i32::MIN);
        }
        let level = plain(rows, &cells);
        let (grid, hp, gain) = (Grid::packed(&level), level.table()[0], level.gain());
        assert_eq!(grid.min_hp(), i32::try_from(hp).or(Err(DUNGEON_ERR_OVERFLOW)));
        for threads in [1, 2] {
            let options = dungeon_options { threads, ..Default::default() };
            let case = format!("{rows} x {cols}, {deadly:?}, {threads} threads");
            assert_eq!((grid.solve(&options), grid.gain(&options).ok()), (Ok(hp), gain), "{case}");
        }
    }
}

/// Such maps are first tried in panels. A deadly column ends that attempt in the first panel, in a later one, or at its
/// very end.
#[test]
fn maps_wider_than_a_tile() {
    let rng = &mut Rng::with_seed(52);
    for (rows, cols) in [(9, 3073), (40, 7000), (300, 7100)] {
        check_with_deadly(rng, rows, cols, &[None, Some(cols - 9), Some(cols / 2), Some(0)]);
    }
}

/// On some CPUs, the lanes, the kernel or the way of prefetching changes where a map outgrows a cache.
#[test]
fn maps_around_the_sizes_of_the_caches() {
    let rng = &mut Rng::with_seed(61);
    let around_l2 = [(31, 501), (32, 501), (292, 896), (293, 896), (293, 897), (33, 7943)];
    for (rows, cols) in around_l2.into_iter().chain([(900, 4369), (900, 4370), (20_401, 257)]) {
        check_with_deadly(rng, rows, cols, &[None, Some(cols / 2)]);
    }
}

/// In 64-bit lanes, a cap far above every debt is left out of the step. That must not start too low.
#[test]
fn caps_about_the_top_of_a_wide_window() {
    let (rng, backends) = (&mut Rng::with_seed(53), backends());
    for max_hp in (3 << 60) - 2..(3 << 60) + 4 {
        let cells: Vec<_> = (0..40 * 90).map(|_| rng.i32(-900_000_000..700_000_000)).collect();
        let mut level = plain(40, &cells);
        level.max_hp = max_hp;
        let (grid, edge) = (Grid::packed(&level), vec![max_hp - 300_000_000; 90]);
        let mut spread = edge.clone();
        spread[0] = 1;
        for (edge, options) in [edge, spread]
            .iter()
            .flat_map(|edge| backends.iter().map(move |options| (edge, options)))
        {
            let top = grid.band(options, 0..40, edge.clone()).unwrap();
            assert!(top == level.table_above(edge)[..90], "{max_hp}");
        }
    }
}

/// On some CPUs, each of these has its own way of asking for memory ahead.
#[test]
fn tall_maps_too_large_for_the_cache() {
    let (rng, options) = (&mut Rng::with_seed(55), [Default::default()]);
    for (rows, cols) in [(70_001, 20), (7001, 200), (2101, 700)] {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-1000..200)).collect();
        let level = plain(rows, &cells);
        Grid::packed(&level).check(&level, &options);
    }
}

/// Their strips are prefetched, as one stream or as several, and from 10 MiB on even if they are very narrow.
#[test]
fn tall_maps_in_each_way_of_prefetching() {
    let (rng, options) = (&mut Rng::with_seed(57), [Default::default()]);
    for (rows, cols) in [(100_003, 14), (7001, 20), (1001, 150)] {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-1000..200)).collect();
        let (level, pitch) = (plain(rows, &cells), cols as isize);
        for strides in [[0, pitch, 1], [0, -pitch, -1], [0, pitch + 3, 1]] {
            Grid::new(from_ref(&level), 8, strides).check(&level, &options);
        }
    }
}

/// A route's walk reads such a map ahead, whether it is stored by rows or is the transpose of one.
#[test]
fn low_maps_too_large_for_the_cache() {
    let (rng, options) = (&mut Rng::with_seed(58), [Default::default()]);
    let cells: Vec<_> = (0..41 * 66_001).map(|_| rng.i32(-1000..200)).collect();
    for (rows, strides) in [(41, [0, 66_001, 1]), (66_001, [0, 1, 66_001])] {
        let level = plain(rows, &cells);
        Grid::new(from_ref(&level), 4, strides).check(&level, &options);
    }
}

/// Such a map is first tried in one panel, and its tables go past the caches.
#[test]
fn maps_too_large_for_the_cache() {
    let (rng, options) = (&mut Rng::with_seed(51), [Default::default()]);
    let (rows, cols) = (2001, 2103);
    let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-1000..200)).collect();
    let level = plain(rows, &cells);
    Grid::packed(&level).check(&level, &options);
    let narrow = Grid::new(from_ref(&level), 2, [0, cols as isize, 1]);
    assert!(narrow.table(&options[0]).unwrap() == level.table());

    // A debt beyond 32 bits near the top ends that attempt late.
    cells[3 * cols..4 * cols].fill(-i32::MAX);
    let mut level = plain(rows, &cells);
    assert_eq!(Grid::packed(&level).solve(&options[0]), Ok(level.table()[0]));

    level.rows = 1001;
    level.cells.truncate(level.rows * cols);
    (0..9000).for_each(|_| level.cells[rng.usize(1..1000 * cols)] = None);
    Grid::packed(&level).check(&level, &options);
}

/// Where all needs are far above 1, the kernel leaves the floor out, and must notice a potion that
/// reaches it after all.
#[test]
fn a_full_heal_among_traps() {
    let (rng, backends) = (&mut Rng::with_seed(11), backends());
    for case in 0..600 {
        let (rows, cols) = (rng.usize(17..110), rng.usize(4..[60, 300][case % 2]));
        let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-99..0)).collect();
        for _ in 0..rng.usize(1..4) {
            cells[rng.usize(..rows * cols)] = rng.i32(..30_000).max(500);
        }
        let level = plain(rows, &cells);
        let (table, packed) = (level.table(), Grid::packed(&level));
        assert_eq!(packed.min_hp().map(i64::from), Ok(table[0]), "case {case}");
        for options in &backends {
            let top = packed.band(options, 0..rows, level.exit()).unwrap();
            assert!(top == table[..cols], "case {case}");
        }
    }
}

/// Each position is watched for overflow by a different instruction.
#[test]
fn an_extreme_cell_in_every_position() {
    let (rows, cols, backends) = (16, 36, backends());
    for index in 0..rows * cols {
        for extreme in [i32::MIN, i32::MAX] {
            let mut cells = vec![-3; rows * cols];
            cells[index] = extreme;
            let level = plain(rows, &cells);
            Grid::packed(&level).check(&level, &backends);
        }
    }
}

#[test]
fn a_route_survives_with_the_answer_and_dies_with_one_less() {
    let rng = &mut Rng::with_seed(6);
    let mut played = 0;
    for _ in 0..200 {
        let (rows, cols) = (rng.usize(1..200), rng.usize(1..200));
        let (level, grid) = any_level(rng, rows, cols);
        if let Ok((hp, moves)) = grid.route(&Default::default()) {
            assert!(level.survives(&moves, hp) && !level.survives(&moves, hp - 1));
            played += 1;
        }
    }
    assert!(played > 50);
}

/// Both are packed row after row, so no transposed view makes one into the other.
#[test]
fn a_transposed_copy_has_the_transposed_table() {
    let (rng, options) = (&mut Rng::with_seed(7), Default::default());
    fn transposed<T: Copy>(values: &[T], rows: usize, cols: usize) -> Vec<T> {
        (0..rows * cols).map(|index| values[index % rows * cols + index / rows]).collect()
    }
    for _ in 0..200 {
        let (rows, cols) = (rng.usize(1..150), rng.usize(1..150));
        let level = level(rng, rows, cols, 4);
        let copy =
            Level { rows: cols, cols: rows, cells: transposed(&level.cells, rows, cols), ..level };
        let (grid, copy) = (Grid::packed(&level), Grid::packed(&copy));
        assert_eq!(
            (grid.solve(&options), grid.gain(&options)),
            (copy.solve(&options), copy.gain(&options))
        );
        assert!(
            transposed(&grid.table(&options).unwrap(), rows, cols) == copy.table(&options).unwrap()
        );
    }
}

#[test]
fn bands_cut_anywhere_equal_the_whole_for_any_exits() {
    let (rng, backends) = (&mut Rng::with_seed(8), backends());
    for case in 0..400 {
        let (rows, cols) = (rng.usize(1..120), rng.usize(1..200));
        let (level, grid) = any_level(rng, rows, cols);
        let base = rng.choice([1, 1, 1 << 30, (1 << 31) - 500, 1 << 40, 1 << 61]).unwrap();
        let (spread, gaps) =
            (rng.choice([1, 1000, 1 << 33]).unwrap(), rng.choice([0, 5, 9, 10]).unwrap());
        let exits: Vec<_> = (0..cols)
            .map(|_| if rng.u8(..10) < gaps { NO_WAY } else { base + rng.i64(0..spread) })
            .collect();
        let table = level.table_above(&exits);
        for options in &backends {
            let (mut end, mut edge) = (rows, exits.clone());
            while end > 0 {
                let start = rng.usize(..end);
                edge = grid.band(options, start..end, edge).unwrap();
                assert!(edge == table[start * cols..][..cols], "case {case}, rows {start}..{end}");
                end = start;
            }
        }
    }
}

#[test]
fn the_largest_edge_value_stays_exact() {
    let level = plain(20, &[i32::MIN; 20 * 40]);
    for options in backends() {
        let top = Grid::packed(&level).band(&options, 0..20, vec![1 << 62; 40]);
        assert_eq!(top, Ok(vec![(1 << 62) + (20 << 31); 40]));
    }
}

#[test]
fn a_64_bit_cell_out_of_range_is_an_overflow_wherever_it_is() {
    let rng = &mut Rng::with_seed(9);
    for [most_rows, most_cols] in [[[69, 139]; 300], [[4, 4]; 300], [[33, 8]; 300]].concat() {
        let (rows, cols) = (rng.usize(1..=most_rows), rng.usize(1..=most_cols));
        let level = level(rng, rows, cols, 8);
        let mut grid = Grid::new(from_ref(&level), 8, [0, cols as isize, 1]);
        let not_a_wall = if level.cells.contains(&None) { i64::MIN + 1 } else { i64::MIN };
        let wide = [1 << 31, -(1 << 31) - 1, 1 << 32, -1 << 32, i64::MAX, not_a_wall];
        grid.memory()[rng.usize(..rows * cols)] = rng.choice(wide).unwrap() as u64;
        for options in backends().iter().chain([&Default::default()]) {
            let errors = [
                grid.solve(options).err(),
                grid.gain(options).err(),
                grid.route(options).err(),
                grid.table(options).err(),
                grid.batch(options).err(),
                grid.band(options, 0..rows, vec![NO_WAY; cols]).err(),
                grid.reach(options, 1).err(),
                grid.reach_band(options, 0..rows, vec![0; cols]).err(),
            ];
            assert_eq!(errors, [Some(DUNGEON_ERR_OVERFLOW); 8], "{:?}", grid.map);
        }
    }
}

#[test]
fn the_lowest_32_bit_value_is_no_wall_in_a_64_bit_map() {
    let mut level = plain(24, &[-1; 24 * 40]);
    level.cells[5] = None;
    for row in 0..24 {
        level.cells[row * 40 + 20] = Some(i32::MIN);
    }
    Grid::new(from_ref(&level), 8, [0, 40, 1]).check(&level, &backends());
}

/// An exit short of the corner makes the kernel track dead ends.
#[test]
fn the_lowest_value_is_no_wall_without_the_flag() {
    let mut level = plain(32, &[-1; 32 * 128]);
    for row in 0..32 {
        level.cells[row * 128 + 20] = Some(i32::MIN);
    }
    let mut exits = vec![NO_WAY; 128];
    exits[100] = 1;
    for options in backends() {
        let top = Grid::packed(&level).band(&options, 0..32, exits.clone()).unwrap();
        assert_eq!(top[0], (1 << 31) + 132);
    }
}

#[test]
fn a_workspace_of_the_stated_size_works_at_any_alignment() {
    let (rng, mut buffer) = (&mut Rng::with_seed(10), vec![]);
    for case in 0..240 {
        let (rows, cols) = if case % 3 == 0 {
            (rng.usize(1..4), rng.usize(1..3000))
        } else {
            (rng.usize(1..300), rng.usize(1..300))
        };
        let (_, grid) = any_level(rng, rows, cols);
        let options = with_workspace(&mut buffer, dungeon_workspace_size(rows, cols), case % 8);
        assert_eq!(grid.solve(&options), grid.solve(&Default::default()));
        assert_eq!(grid.gain(&options), grid.gain(&Default::default()));
        assert_eq!(grid.batch(&options), grid.batch(&Default::default()));
        let options =
            with_workspace(&mut buffer, dungeon_route_workspace_size(rows, cols), case % 8);
        assert_eq!(grid.route(&options), grid.route(&Default::default()));
    }
}

/// Such a route keeps its edge and its notes in scratch. The least workspace holds those of 16 rows, but not those of 40.
/// With the larger cells, needs outgrow 32 bits on the way.
#[test]
fn the_route_of_a_low_wide_map_is_right_with_any_workspace() {
    let (rng, mut buffer) = (&mut Rng::with_seed(11), vec![]);
    let shapes = [(5, 4097), (16, 8192), (17, 6001), (40, 4099), (208, 4200), (209, 4200)];
    for (case, (rows, cols)) in shapes.repeat(3).into_iter().enumerate() {
        let range = [-2..=1, -50..=60, -1_500_000..=0][case / shapes.len()].clone();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(range.clone())).collect();
        let level = plain(rows, &cells);
        let (grid, table) = (Grid::packed(&level), level.table());
        let expected = Ok((table[0], level.route(&table)));
        let least = dungeon_route_workspace_size(rows, cols);
        for options in backends().iter().chain([&with_workspace(&mut buffer, least, case % 8)]) {
            assert!(grid.route(options) == expected, "case {case}, back end {}", options.backend);
        }
    }
}

/// Callers have sized static buffers by these, so they may never grow.
#[test]
fn workspace_sizes_are_pinned() {
    assert_eq!(dungeon_workspace_size(100, 1_000_000), 807);
    assert_eq!(dungeon_route_workspace_size(10_000, 10_000), 320_007);
    assert_eq!(dungeon_route_workspace_size(2, 1_000_000), 1031);
    assert_eq!(dungeon_workspace_size(usize::MAX / 4, usize::MAX), usize::MAX);
    assert_eq!(dungeon_route_workspace_size(usize::MAX / 16, usize::MAX / 16), usize::MAX);
}
