//! What the C interface cannot show: vector widths that this CPU would not pick, and how much of a
//! map leaves the fast path.

use super::Job;
use crate::arch::{Backend, emulated::Emulated};
use crate::map::{Layout, Map, Stack};
use crate::rules::{NO_WAY, Rules};
use crate::{batch, route, solve, workspace::fill};
use core::{cell::Cell, mem::MaybeUninit};
use fastrand::Rng;
use std::{vec, vec::Vec};

std::thread_local!(static SCALAR_CELLS: Cell<usize> = const { Cell::new(0) });

pub fn count_scalar_cells(cells: usize) {
    SCALAR_CELLS.set(SCALAR_CELLS.get() + cells);
}

fn simd_backends() -> Vec<Backend> {
    let mut backends = vec![Backend::Emulated(Emulated)];
    backends.extend((2..=4).filter_map(Backend::numbered));
    #[cfg(target_feature = "sse2")]
    if let Some(Backend::Avx2(simd) | Backend::SplitAvx2(simd)) = Backend::numbered(2) {
        backends[1] = Backend::Avx2(simd);
        backends.push(Backend::SplitAvx2(simd));
    }
    backends
}

/// A view of the low `size` bytes of each of `cells`.
fn view<T>(cells: &[T], rows: usize, cols: usize, size: usize) -> Map {
    assert!(cells.len() >= rows * cols && size <= size_of::<T>());
    let col_stride = size_of::<T>() as isize;
    let layout = Layout {
        origin: cells.as_ptr().cast(),
        row_stride: cols as isize * col_stride,
        col_stride,
    };
    // SAFETY: the cells are there, and each test keeps them while it uses the view.
    unsafe { Map::new(layout, rows, cols, size) }
}

fn filled(len: usize, work: impl FnOnce(&mut [MaybeUninit<i64>])) -> Vec<i64> {
    let mut slots = vec![MaybeUninit::uninit(); len];
    fill(&mut slots, 0);
    work(&mut slots);
    // SAFETY: filled above.
    slots.into_iter().map(|slot| unsafe { slot.assume_init() }).collect()
}

/// The results of every call, with the first rows of the map as a batch.
fn results(backend: Backend, rules: Rules, map: &Map) -> impl PartialEq + use<> {
    let (job, rows, cols) = (Job { rules, backend, threads: 1 }, map.rows(), map.cols());
    let mut top = vec![NO_WAY; cols];
    top[cols - 1] = 1;
    solve::band(&job, map, &mut top).unwrap();
    // SAFETY: the maps are parts of `map`, five columns apart.
    let stack = unsafe {
        Stack::new(
            map.part(0..rows.min(21), 0..4 + rows % 7),
            cols / 5 - 2,
            5 * map.layout().col_stride,
        )
    };
    let uncapped = Job { rules: Rules { cap: Rules::PLAIN.cap, ..rules }, ..job };
    (
        top,
        solve::max_gain(&uncapped, map, None),
        filled(rows * cols, |table| solve::table(&job, map, table).unwrap()),
        filled(cols / 5 - 2, |needs| batch::solve(&job, &stack, needs, None).unwrap()),
        route::route(&job, map, &mut vec![MaybeUninit::uninit(); rows + cols - 1], None),
    )
}

#[test]
fn every_vector_width_equals_the_scalar_kernel() {
    let rng = &mut Rng::with_seed(40);
    for case in 0..240 {
        let (rows, cols) = (rng.usize(16..100), rng.usize(128..200));
        let scale = rng.choice([1, 1, 3000, 1 << 21]).unwrap();
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-3, 2)]).unwrap();
        let walls = rng.bool();
        let mut cells: Vec<i32> =
            (0..rows * cols).map(|_| rng.i32(low * scale..=high * scale)).collect();
        for _ in 0..if walls { rows * cols / 30 } else { rng.usize(..3) } {
            cells[rng.usize(..rows * cols)] = i32::MIN;
        }
        let cap = rng.choice([Rules::PLAIN.cap, Rules::PLAIN.cap, 900 * i64::from(scale)]).unwrap();
        let wide: Vec<i64> = cells
            .iter()
            .map(|&c| if walls && c == i32::MIN { i64::MIN } else { c.into() })
            .collect();
        let narrow: Vec<i8> = cells.iter().map(|&c| c.clamp(-128, 127) as i8).collect();
        let map = match case % 6 {
            0 => view(&narrow, rows, cols, 1),
            1 => view(&wide, rows, cols, 8),
            2 => view(&cells, rows, cols, 2),
            _ => view(&cells, rows, cols, 4),
        };
        let rules = Rules { floor: true, cap, walls };
        let exact = results(Backend::Scalar, rules, &map);
        for (index, backend) in simd_backends().into_iter().enumerate() {
            assert!(results(backend, rules, &map) == exact, "case {case}, back end {index}");
        }
    }
}

/// The percentage of `work`'s cells that the scalar kernel takes, on the worst back end.
fn scalar_share(rules: Rules, map: &Map, work: impl Fn(&Job)) -> usize {
    let share = |backend| {
        SCALAR_CELLS.set(0);
        work(&Job { rules, backend, threads: 1 });
        (100 * SCALAR_CELLS.get()).div_ceil(map.rows() * map.cols())
    };
    simd_backends().into_iter().map(share).max().unwrap()
}

#[test]
fn ordinary_maps_never_leave_the_lanes() {
    let rng = &mut Rng::with_seed(41);
    for (low, high) in [(-100, 20), (-20, 100)] {
        let cells: Vec<i64> = (0..320 * 256).map(|_| rng.i64(low..=high)).collect();
        let packed: Vec<i32> = cells.iter().map(|&cell| cell as i32).collect();
        let maps = [1, 2, 4, 8].map(|size| view(&cells, 320, 256, size));
        for map in maps
            .into_iter()
            .chain([view(&packed, 320, 256, 4), view(&packed, 320, 256, 4).transposed()])
        {
            for (walls, cap) in [
                (false, Rules::PLAIN.cap),
                (true, Rules::PLAIN.cap),
                (false, 5000),
                (true, 1 << 40),
            ] {
                let every_call = |job: &Job| {
                    solve::debt(job, &map, None).unwrap();
                    solve::band(job, &map, &mut vec![1 << 35; map.cols()]).unwrap();
                    // SAFETY: the maps are parts of `map`.
                    let stack =
                        unsafe { Stack::new(map.part(0..9, 0..9), 200, map.layout().row_stride) };
                    filled(200, |needs| batch::solve(job, &stack, needs, None).unwrap());
                    if cap == Rules::PLAIN.cap {
                        solve::max_gain(job, &map, None).unwrap();
                    }
                };
                assert_eq!(scalar_share(Rules { floor: true, cap, walls }, &map, every_call), 0);
            }
        }
    }
}

#[test]
fn uneven_shapes_leave_only_their_fringes() {
    let cells = vec![-3i32; 300 * 1100];
    for (rows, cols) in [(207, 203), (299, 1099), (1099, 299), (256, 131)] {
        let map = view(&cells, rows, cols, 4);
        let solve = |job: &Job| assert!(solve::debt(job, &map, None).is_ok());
        assert!(scalar_share(Rules::PLAIN, &map, solve) <= 9, "{rows} x {cols}");
    }
}

#[test]
fn walls_of_every_cell_size_stay_in_the_lanes() {
    for size in [1, 2, 4, 8] {
        let wall = -1 << (8 * size - 1);
        let cells: Vec<i64> = (0..64 * 128).map(|i| if i % 37 == 5 { wall } else { -3 }).collect();
        let map = view(&cells, 64, 128, size);
        let solve = |job: &Job| assert_eq!(solve::debt(job, &map, None), Ok(3 * 191));
        assert_eq!(scalar_share(Rules { walls: true, ..Rules::PLAIN }, &map, solve), 0);
    }
}

#[test]
fn one_extreme_cell_slows_few_others() {
    let (side, rng) = (1024, &mut Rng::with_seed(42));
    let mut cells: Vec<i32> = (0..side * side).map(|_| rng.i32(-1000..=200)).collect();
    for (row, col) in [(500, 500), (side - 1, side - 1), (side - 1, 700), (700, side - 1), (0, 0)] {
        for (extreme, walls) in
            [(i32::MIN, false), (i32::MAX, false), (-i32::MAX, true), (i32::MAX, true)]
        {
            let before = core::mem::replace(&mut cells[row * side + col], extreme);
            let map = view(&cells, side, side, 4);
            let share = scalar_share(Rules { walls, ..Rules::PLAIN }, &map, |job| {
                solve::debt(job, &map, None).unwrap();
            });
            assert!(share <= 15, "{extreme} at {row}, {col} sends {share}% to the scalar kernel");
            cells[row * side + col] = before;
        }
    }
}
