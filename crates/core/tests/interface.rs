//! What only the Rust interface has: slices, their views, and its errors. The results themselves are
//! held against oracles through the C interface, which calls the same functions.

use dungeon_core::{Backend, Batch, Error, Map, NO_WAY, Options, Solver, min_hp};
use dungeon_core::{route_workspace_len, workspace_len};
use fastrand::Rng;
use std::mem::MaybeUninit;

const CELLS: [i32; 9] = [-2, -3, 3, -5, -10, 1, 0, 30, -5];

/// The need of the first cell, by the textbook's rolling row.
fn textbook(rows: usize, cols: usize, cell: impl Fn(usize, usize) -> i64) -> i64 {
    let mut needs = vec![i64::MAX; cols + 1];
    needs[cols - 1] = 1;
    for row in (0..rows).rev() {
        for col in (0..cols).rev() {
            needs[col] = (needs[col].min(needs[col + 1]) - cell(row, col)).max(1);
        }
    }
    needs[0]
}

#[test]
fn the_short_form_takes_every_type_and_gives_answers_beyond_32_bits() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let (rows, cols) = (rng.usize(1..70), rng.usize(1..70));
        let cells: Vec<i8> = (0..rows * cols).map(|_| rng.i8(..50)).collect();
        let expected = Ok(textbook(rows, cols, |row, col| cells[row * cols + col].into()));
        fn wider<T: From<i8>>(cells: &[i8]) -> Vec<T> {
            cells.iter().map(|&cell| cell.into()).collect()
        }
        assert_eq!(min_hp(&cells, rows, cols), expected);
        assert_eq!(min_hp(&wider::<i16>(&cells), rows, cols), expected);
        assert_eq!(min_hp(&wider::<i32>(&cells), rows, cols), expected);
        assert_eq!(min_hp(&wider::<i64>(&cells), rows, cols), expected);
    }
    assert_eq!(min_hp(&[i32::MIN; 4], 2, 2), Ok((3 << 31) + 1));
    assert_eq!(min_hp(&[1i64 << 31], 1, 1), Err(Error::Overflow));
}

#[test]
fn a_shape_must_fit_its_slice_exactly() {
    let huge = 1 << (usize::BITS - 1);
    for (rows, cols) in [(2, 4), (4, 3), (1, 8), (9, 9), (20, 20), (huge + 3, 3), (3, usize::MAX)] {
        assert_eq!(min_hp(&CELLS, rows, cols), Err(Error::WrongShape));
        assert_eq!(Batch::new(&CELLS, rows, cols).err(), Some(Error::WrongShape));
    }
    for (rows, cols) in [(0, 0), (0, 3), (3, 0), (0, usize::MAX), (usize::MAX, 0)] {
        assert_eq!(min_hp(&[0i32; 0], rows, cols), Err(Error::Empty));
        assert_eq!(Batch::new(&CELLS, rows, cols).err(), Some(Error::Empty));
    }
    assert_eq!(Batch::new(&[0i8; 0], 2, 2).err(), Some(Error::Empty));
}

#[test]
fn a_view_is_accepted_exactly_when_all_its_cells_are_in_the_slice() {
    let rng = &mut Rng::with_seed(2);
    let cells: Vec<i16> = (0..2000).map(|_| rng.i16(-99..30)).collect();
    let mut accepted = 0;
    for _ in 0..3000 {
        let (first, shape) = (rng.usize(..2100), [rng.usize(1..40), rng.usize(1..40)]);
        let strides = [rng.isize(-60..60), rng.isize(-3..4)];
        let index =
            |row, col| first as isize + row as isize * strides[0] + col as isize * strides[1];
        let corners = [0, shape[0] - 1].map(|row| [0, shape[1] - 1].map(|col| index(row, col)));
        let expected = if !corners.as_flattened().iter().all(|at| (0..2000).contains(at)) {
            Err(Error::WrongShape)
        } else if (0..2).any(|axis| shape[axis] > 1 && strides[axis] == 0) {
            Err(Error::InvalidArgument)
        } else {
            accepted += 1;
            Ok(textbook(shape[0], shape[1], |row, col| cells[index(row, col) as usize].into()))
        };
        let map = Map::strided(&cells, first, shape, strides);
        assert_eq!(map.and_then(|map| Solver::default().min_hp(&map)), expected);
    }
    assert!(accepted > 1000);
    for stride in [isize::MAX, isize::MIN, isize::MIN / 2] {
        assert_eq!(Map::strided(&cells, 5, [3, 1], [stride, 1]).err(), Some(Error::WrongShape));
        let row = Map::strided(&CELLS, 0, [1, 3], [stride, 1]).unwrap();
        for map in [row, row.transposed(), row.reversed().reversed()] {
            assert_eq!(Solver::default().route(&map, &mut [0; 2]), Ok(6));
            assert_eq!(Solver::default().band(&map, &mut [1; 3]), Ok(()));
        }
    }
}

#[test]
fn parts_of_a_map_are_checked_and_solved() {
    let rng = &mut Rng::with_seed(3);
    let cells: Vec<i32> = (0..90 * 150).map(|_| rng.i32(-99..30)).collect();
    let map = Map::new(&cells, 90, 150).unwrap();
    for _ in 0..300 {
        let (top, left) = (rng.usize(..90), rng.usize(..150));
        let (rows, cols) = (rng.usize(1..=90 - top), rng.usize(1..=150 - left));
        let cell = |row: usize, col: usize| i64::from(cells[(top + row) * 150 + left + col]);
        let part = map.part(top..top + rows, left..left + cols).unwrap();
        assert_eq!(Solver::default().min_hp(&part), Ok(textbook(rows, cols, cell)));
        let back = textbook(rows, cols, |row, col| cell(rows - 1 - row, cols - 1 - col));
        assert_eq!(Solver::default().min_hp(&part.reversed()), Ok(back));
    }
    assert_eq!(map.part(3..3, 0..5).err(), Some(Error::Empty));
    assert_eq!(map.part(0..91, 0..5).err(), Some(Error::WrongShape));
    assert_eq!(map.part(0..1, 149..151).err(), Some(Error::WrongShape));
}

#[test]
fn outputs_may_be_longer_or_uninitialised_but_not_shorter() {
    let (map, mut solver) = (Map::new(&CELLS, 3, 3).unwrap(), Solver::default());
    let batch = Batch::new(&CELLS, 1, 3).unwrap();
    let (mut needs, mut moves) = ([-1; 10], [b'?'; 5]);
    assert_eq!(solver.table(&map, &mut needs[..8]), Err(Error::BufferTooSmall));
    assert_eq!(solver.batch(&batch, &mut needs[..2]), Err(Error::BufferTooSmall));
    assert_eq!(solver.route(&map, &mut moves[..3]), Err(Error::BufferTooSmall));
    assert_eq!(solver.band(&map, &mut [1; 2]), Err(Error::BufferTooSmall));
    assert_eq!(solver.band(&map, &mut [1, 0, NO_WAY]), Err(Error::InvalidArgument));
    assert_eq!((needs, moves), ([-1; 10], [b'?'; 5]));

    assert_eq!((solver.table(&map, &mut needs), solver.route(&map, &mut moves)), (Ok(()), Ok(7)));
    assert_eq!((needs, &moves), ([7, 5, 2, 6, 11, 5, 1, 1, 6, -1], b"RRDD?"));
    let mut fresh = [MaybeUninit::uninit(); 3];
    solver.batch(&batch, &mut fresh).unwrap();
    // SAFETY: the call has written them.
    assert_eq!(fresh.map(|need| unsafe { need.assume_init() }), [6, 16, 1]);
    assert_eq!((batch.count(), batch.get(3).is_none()), (3, true));
    assert_eq!(solver.min_hp(&batch.get(1).unwrap()), Ok(16));
}

#[test]
fn a_workspace_of_the_stated_length_serves_any_route() {
    let rng = &mut Rng::with_seed(4);
    let cells: Vec<i8> = (0..400_000).map(|_| rng.i8(-3..3)).collect();
    for case in 0..150 {
        let short = 1 + rng.usize(..[5, 40, 300][case % 3]);
        let long = rng.usize(1..=cells.len() / short / [1, 30][case % 2]);
        let map = Map::new(&cells[..short * long], long, short).unwrap();
        let map =
            if rng.bool() { map } else { Map::new(&cells[..short * long], short, long).unwrap() };
        let (mut ours, mut lent) = (vec![0; short + long], vec![0; short + long]);
        let mut workspace = vec![0; route_workspace_len(short, long)];
        let hp = Solver::default().route(&map, &mut ours);
        assert_eq!(Solver::default().with_workspace(&mut workspace).route(&map, &mut lent), hp);
        assert!(hp.is_ok() && ours == lent);

        let mut solver = Solver::default().with_workspace(&mut workspace[1..]);
        assert_eq!(solver.route(&map, &mut lent), Err(Error::BufferTooSmall));
        let mut solver =
            Solver::default().with_workspace(&mut workspace[1..workspace_len(short, long)]);
        assert_eq!(solver.min_hp(&map), Err(Error::BufferTooSmall));
    }
}

#[test]
fn options_that_mean_nothing_are_refused() {
    for max_hp in [0, -1, i64::MIN] {
        assert_eq!(
            Solver::new(Options::new().max_hp(Some(max_hp))).err(),
            Some(Error::InvalidArgument)
        );
    }
    for max_hp in [1, 1000, i64::MAX] {
        let mut capped = Solver::new(Options::new().max_hp(Some(max_hp))).unwrap();
        assert_eq!(capped.max_gain(&Map::new(&CELLS, 3, 3).unwrap()), Err(Error::InvalidArgument));
    }
    let absent = if cfg!(target_arch = "aarch64") { Backend::Avx2 } else { Backend::Neon };
    assert_eq!(Solver::new(Options::new().backend(absent)).err(), Some(Error::Unsupported));
}

#[test]
fn an_error_is_a_standard_one() {
    let error: Box<dyn std::error::Error + Send + Sync> = min_hp(&CELLS, 0, 9).unwrap_err().into();
    assert_eq!(error.to_string(), "the map has no rows or no columns");
}
