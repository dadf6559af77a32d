//! The tables of needs and of HP, at the sizes and values where their kernels change course.

use crate::grid::{Grid, backends, level};
use crate::oracle::{Level, NO_WAY};
use crate::properties::plain;
use dungeon::*;
use fastrand::Rng;
use std::{ptr::null, slice::from_ref};

/// Checks both tables on every back end.
fn check_tables(grid: &Grid, level: &Level, start_hp: i64) {
    let (needs, hp) = (level.table(), level.reach_below(&level.entrance(start_hp)));
    for options in &backends() {
        let case = format!("{:?}, cap {}, back end {}", grid.map, level.max_hp, options.backend);
        assert!(grid.table(options).unwrap() == needs, "table: {case}");
        assert!(grid.reach(options, start_hp).unwrap() == hp, "reach from {start_hp}: {case}");
    }
}

/// Walls that leave the border open, so that most cells stay alive however long the map is.
fn add_inner_walls(rng: &mut Rng, level: &mut Level) {
    for row in 1..level.rows - 1 {
        for col in (1..level.cols - 1).filter(|_| rng.u8(..25) == 0) {
            level.cells[row * level.cols + col] = None;
        }
    }
}

/// The short checks treat a buffer of just the right length apart from a longer one.
#[test]
fn a_tiny_table_fills_only_its_own_part_of_any_buffer() {
    let rng = &mut Rng::with_seed(62);
    for (rows, cols) in (1..=33).flat_map(|long| (1..=9).flat_map(move |n| [(long, n), (n, long)]))
    {
        let len = rows * cols;
        let level = plain(rows, &(0..len).map(|_| rng.i32(-99..=30)).collect::<Vec<_>>());
        let (grid, untouched) = (Grid::packed(&level), vec![-7; len + 9]);
        let filled = [&level.table(), &untouched[len..]].concat();
        for room in [0, len - 1, len, len + 1, len + 9, usize::MAX] {
            let mut buffer = untouched.clone();
            let status = unsafe { dungeon_table(&grid.map, null(), buffer.as_mut_ptr(), room) };
            let wanted = match room < len {
                true => (DUNGEON_ERR_BUFFER_TOO_SMALL, &untouched),
                false => (DUNGEON_OK, &filled),
            };
            assert_eq!((status, &buffer), wanted, "{rows} x {cols} with room for {room}");
        }
    }
}

/// Under rules, the scalar kernel takes pieces of 2048 cells, or of four rows that are at most 4096 long.
#[test]
fn tables_around_the_scalar_kernels_pieces() {
    let rng = &mut Rng::with_seed(59);
    let long = [(1, 4097), (2, 1025), (3, 8193), (4, 4096), (5, 4099), (9, 4101), (7, 600)];
    for (short, long) in long.into_iter().chain([(32, 64), (33, 63), (47, 90), (257, 258)]) {
        for (cell_size, top) in [(1, 127), (2, 32767), (4, i32::MAX), (8, i32::MAX)] {
            for rows in [short, long] {
                let cells: Vec<_> = (0..short * long).map(|_| rng.i32(-top..=top / 3)).collect();
                let mut level = plain(rows, &cells);
                add_inner_walls(rng, &mut level);
                let need = level.table()[0];
                level.max_hp = rng.choice([0, need, need - need / 8]).unwrap();
                let (rows, cols) = (rows as isize, level.cols as isize);
                let strides = [[0, cols, 1], [0, 1, rows], [0, -cols, -1], [0, 2 * cols + 1, 2]];
                for strides in rng.choose_multiple(strides, 2) {
                    check_tables(&Grid::new(from_ref(&level), cell_size, strides), &level, need);
                }
            }
        }
    }
}

/// The scalar kernel has a wall take a vast amount. The most HP must not outlast it, no potion may bring
/// back the dead, and the highest cap must not hide either.
#[test]
fn walls_stop_the_most_hp_and_the_best_potions() {
    let rng = &mut Rng::with_seed(60);
    for case in 0..600 {
        let (rows, cols) = (rng.usize(1..11), rng.usize(1..11));
        let values = [None, Some(i32::MAX), Some(i32::MAX), Some(i32::MIN), Some(0), Some(-1)];
        let cells = (0..rows * cols).map(|_| rng.choice(values).unwrap()).collect();
        let caps = [0, 1, 1 << 31, 1 << 62, NO_WAY - (1 << 31), NO_WAY - 1, NO_WAY];
        let level = Level { rows, cols, cells, max_hp: caps[case % caps.len()] };
        let start_hp = rng.choice([1, 1 << 31, (1 << 31) + 1, 1 << 62]).unwrap();
        check_tables(&Grid::any_layout(rng, from_ref(&level), 8), &level, start_hp);
    }
}

/// Cells are checked as they are copied into the table, in vectors or one by one, and piece by piece.
#[test]
fn a_64_bit_cell_out_of_range_is_an_overflow_in_any_piece() {
    let rng = &mut Rng::with_seed(61);
    for (rows, cols) in [(1, 9000), (700, 3), (600, 7), (6, 4100)].repeat(10) {
        let mut level = plain(rows, &vec![-1; rows * cols]);
        level.max_hp = 1 << 20;
        let mut grid = Grid::new(from_ref(&level), 8, [0, cols as isize, 1]);
        let wide = rng.choice([1 << 31, -(1 << 31) - 1, i64::MAX, i64::MIN, i64::MIN + (1 << 31)]);
        grid.memory()[rng.usize(..rows * cols)] = wide.unwrap() as u64;
        for options in &backends() {
            let errors = [grid.table(options).err(), grid.reach(options, 1).err()];
            assert_eq!(errors, [Some(DUNGEON_ERR_OVERFLOW); 2], "{:?}", grid.map);
        }
    }
}

/// A trace has whole rows up to 240 cells long, or up to 112 beside staged cells.
#[test]
fn tables_around_the_room_for_whole_rows() {
    let (rng, backends) = (&mut Rng::with_seed(54), backends());
    for long in [111, 112, 113, 239, 240, 241] {
        for (short, cell_size) in [(16, 4), (17, 2), (18, 8), (35, 4), (70, 1), (259, 4)] {
            let by_rows = level(rng, short, long, cell_size);
            Grid::new(from_ref(&by_rows), cell_size, [0, long as isize, 1])
                .check(&by_rows, &backends);
            let by_cols = level(rng, long, short, cell_size);
            Grid::new(from_ref(&by_cols), cell_size, [0, 1, long as isize])
                .check(&by_cols, &backends);
        }
    }
}

/// Such a table is written in blocks of four columns, and pairs of rows. These shapes leave over every number of both, in whole
/// rows and in chunks, and the last ones are large enough to be prefetched. A flipped map has its first ramp in a chunk of its own,
/// where the top rows have less than a block.
#[test]
fn column_major_tables_with_any_remnant_of_a_block() {
    let (rng, backends) = (&mut Rng::with_seed(58), backends());
    let longs = (30..34).chain(241..245).chain(260..264).chain(288..292);
    let shapes = longs.flat_map(|long| [16, 17, 18, 19, 31].map(|short| (long, short)));
    for (index, (long, short)) in shapes.chain([(3001, 33), (103, 1024)]).enumerate() {
        let cell_size = [4, 2, 4, 8][index % 4];
        let level = level(rng, long, short, cell_size);
        for stride in [long as isize, -(long as isize)] {
            Grid::new(from_ref(&level), cell_size, [0, 1, stride]).check(&level, &backends);
        }
    }
}

/// Among zeros, a cell of `-cost` needs `cost + 1`, and so do the cells that cannot avoid it.
#[test]
fn tables_with_one_cell_at_the_limits_of_32_bits() {
    let backends = backends();
    for (rows, cols) in [(17, 24), (19, 25), (14, 31)] {
        for at in 0..rows * cols {
            for cell in [i32::MIN, -i32::MAX, 1 - i32::MAX, i32::MAX - 1, i32::MAX] {
                let mut cells = vec![0; rows * cols];
                cells[at] = cell;
                let level = plain(rows, &cells);
                let (grid, table) = (Grid::packed(&level), level.table());
                assert_eq!(table[at], (1 - i64::from(cell)).max(1));
                for options in &backends {
                    assert!(grid.table(options).unwrap() == table, "{cell} at {at} of {cols}");
                }
            }
        }
    }
}

/// Where lanes are lacking or outgrown, the scalar kernel turns a map by whether a side is over 64 cells.
#[test]
fn plain_tables_either_way_round() {
    let (rng, backends) = (&mut Rng::with_seed(55), backends());
    for (rows, cols) in
        (3..=13).chain([64, 65, 70]).flat_map(|rows| [64, 65, 67, 300].map(|cols| (rows, cols)))
    {
        for (cell_size, top) in [(1, 127), (2, 32767), (4, i32::MAX), (8, i32::MAX)] {
            let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-top..=top / 3)).collect();
            let level = plain(rows, &cells);
            for grid in [
                Grid::new(from_ref(&level), cell_size, [0, cols as isize, 1]),
                Grid::any_layout(rng, from_ref(&level), cell_size),
            ] {
                for options in &backends {
                    assert!(grid.table(options).unwrap() == level.table(), "{:?}", grid.map);
                }
            }
        }
    }
}
