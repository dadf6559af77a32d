//! What no public call can show: the kernels that this machine would not pick, and how much of a map
//! leaves the lanes. This file has the helpers, and holds each kernel to the scalar one on every call.

mod band_strips;
mod bands;
mod batches;
mod broad;
mod drift;
mod flat;
mod floor;
mod holding;
mod in_place;
mod joins;
mod opening;
mod packed;
mod relay;
mod routes;
mod shares;
mod shift;
mod sides;
mod staged;
mod stretches;
mod tables;

use super::{lean, scalar, tile::Job};
use crate::rules::{Debt, Goal, Rules};
use crate::{Backend, Batch, Cell, Map, NO_WAY, Options, Solver};
use crate::{
    arch::{Width, as_each_cpu},
    area::Area,
    calls::route::bits,
    plan,
    sweep::panels,
    workspace::writable,
};
use core::mem::MaybeUninit;
use fastrand::Rng;
use std::{format, vec, vec::Vec};

/// Cells solved one at a time, those of tiles that 32-bit and 64-bit lanes have tried, floorless stretches that were taken back, and
/// bytes that a `Stream` has asked for.
#[derive(Clone, Copy, Default)]
struct Counts {
    scalar: usize,
    narrow: usize,
    wide: usize,
    taken_back: usize,
    streamed: usize,
}

std::thread_local!(static COUNTS: core::cell::Cell<Counts> = Default::default());

pub fn count_scalar_cells(cells: usize) {
    COUNTS.set(Counts { scalar: COUNTS.get().scalar + cells, ..COUNTS.get() });
}

pub fn count_lane_cells(cells: usize, bits: u32) {
    let mut counts = COUNTS.get();
    *(if bits == 32 { &mut counts.narrow } else { &mut counts.wide }) += cells;
    COUNTS.set(counts);
}

pub fn count_streamed(bytes: usize) {
    COUNTS.set(Counts { streamed: COUNTS.get().streamed + bytes, ..COUNTS.get() });
}

pub fn count_taken_back() {
    COUNTS.set(Counts { taken_back: COUNTS.get().taken_back + 1, ..COUNTS.get() });
}

fn real_simd_backends() -> impl Iterator<Item = Backend> {
    Backend::ALL.iter().copied().filter(|&b| b != Backend::Scalar && b.is_available())
}

fn simd_backends() -> impl Iterator<Item = Backend> {
    real_simd_backends().chain([Backend::Emulated])
}

/// Calls `work` for each real back end under the plan of each CPU. The emulated one is slow, and gets only this CPU's.
fn on_each_plan(mut work: impl FnMut(Backend)) {
    as_each_cpu(|| real_simd_backends().for_each(&mut work));
    work(Backend::Emulated);
}

fn solver(options: Options, backend: Backend) -> Solver<'static> {
    Solver::new(options.backend(backend)).unwrap()
}

fn narrowed<T: Cell + TryFrom<i64>>(cells: &[i64]) -> Vec<T> {
    let top = !T::WALL.into();
    let narrow = |&cell: &i64| {
        if cell == i64::WALL { Ok(T::WALL) } else { T::try_from(cell.clamp(-top, top)) }
    };
    cells.iter().map(narrow).map(|cell| cell.ok().unwrap()).collect()
}

/// Calls `check` with `cells` in each type: as a map of `cols` columns, and as a batch of 16 small maps.
fn in_every_type(cells: &[i64], cols: usize, mut check: impl FnMut(&Map, &Batch)) {
    fn views<T: Cell>(cells: &[T], cols: usize, check: &mut impl FnMut(&Map, &Batch)) {
        let rows = cells.len() / cols;
        let batch =
            Batch::strided(cells, 0, [16, rows.min(42) / 2, 1 + rows % 11], [1, cols as isize, 1]);
        check(&Map::new(cells, rows, cols).unwrap(), &batch.unwrap());
    }
    views(&narrowed::<i8>(cells), cols, &mut check);
    views(&narrowed::<i16>(cells), cols, &mut check);
    views(&narrowed::<i32>(cells), cols, &mut check);
    views(cells, cols, &mut check);
}

fn results(options: Options, backend: Backend, map: &Map, batch: &Batch) -> impl PartialEq + use<> {
    let (mut capped, rows, cols) = (solver(options, backend), map.rows(), map.cols());
    let (mut table, mut needs) = (vec![0; rows * cols], [0; 16]);
    let top = top_edge(&mut capped, map).unwrap();
    capped.table(map, &mut table).unwrap();
    capped.batch(batch, &mut needs).unwrap();
    let (mut moves, mut reach) = (vec![0; rows + cols - 2], vec![0; rows * cols]);
    let mut bottom = vec![0; cols];
    bottom[0] = table[0].min(1 << 40);
    capped.reach(map, bottom[0], &mut reach).unwrap();
    capped.reach_band(map, &mut bottom).unwrap();
    let scalars =
        (capped.min_hp(map), capped.min_hp_without_shortcut(map), capped.route(map, &mut moves));
    (
        top,
        table,
        needs,
        moves,
        scalars,
        reach,
        bottom,
        solver(options.max_hp(None), backend).max_gain(map),
    )
}

#[test]
fn every_vector_width_equals_the_scalar_kernel() {
    let rng = &mut Rng::with_seed(40);
    for case in 0..100 {
        let (rows, cols) =
            (rng.usize(8..100), if case % 2 == 0 { rng.usize(27..70) } else { rng.usize(70..200) });
        let scale = rng.choice([1, 1, 3000, 1 << 21]).unwrap();
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-3, 2)]).unwrap();
        let walls = rng.bool();
        let mut cells: Vec<_> =
            (0..rows * cols).map(|_| rng.i64(low * scale..=high * scale)).collect();
        for _ in 0..if walls { rows * cols / 30 } else { rng.usize(..3) } {
            cells[rng.usize(..rows * cols)] = if walls { i64::WALL } else { i32::MIN.into() };
        }
        let options = Options::new().walls(walls).max_hp((case % 3 == 0).then_some(900 * scale));
        in_every_type(&cells, cols, |map, batch| {
            let map = &rng.choice([*map, *map, map.transposed(), map.reversed()]).unwrap();
            let exact = results(options, Backend::Scalar, map, batch);
            for backend in simd_backends() {
                assert!(
                    results(options, backend, map, batch) == exact,
                    "case {case} on {backend:?}"
                );
            }
        });
    }
}

#[test]
fn the_kernel_for_bare_metal_equals_the_scalar_kernel() {
    let rng = &mut Rng::with_seed(41);
    for case in 0..400 {
        let (rows, cols) = (rng.usize(1..70), rng.usize(1..40));
        let scale = rng.choice([1, 1, 3000, 1 << 24]).unwrap();
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-1, 1)]).unwrap();
        let mut cells: Vec<_> =
            (0..rows * cols).map(|_| rng.i64(low * scale..=high * scale)).collect();

        let walls = rng.bool();
        for _ in 0..if walls { rows * cols / 30 } else { rng.usize(..3) } {
            cells[rng.usize(..rows * cols)] = if walls { i64::WALL } else { i32::MIN.into() };
        }
        let max_hp = rng.choice([None, None, Some(900 * scale), Some(i64::MAX)]).unwrap();
        let rules = Rules::new(walls, max_hp).unwrap();
        let mut exact = solver(Options::new().walls(walls).max_hp(max_hp), Backend::Scalar);
        let mut check = |map: Map| {
            let map = rng.choice([map, map.transposed(), map.reversed()]).unwrap();
            let (rows, cols) = (map.rows(), map.cols());
            let swept = |rules: Rules, exit| {
                let (mut edge, mut table) = (vec![Debt::DEAD; cols], vec![0; rows * cols]);
                edge[cols - 1] = rules.debt(exit);
                // SAFETY: only values are written.
                let mut area = Area::with_table(map, unsafe { writable(&mut table) });
                area.reverse_if(rules.is_reach);
                lean::sweep(&rules, &mut area, &mut edge).map(|()| table)
            };
            let (mut table, start_hp) = (vec![0; rows * cols], 1 << rng.u32(..=62));
            exact.table(&map, &mut table).unwrap();
            assert_eq!(swept(rules, 1).as_ref(), Ok(&table), "case {case}");
            exact.reach(&map, start_hp, &mut table).unwrap();
            assert_eq!(swept(rules.for_reach(), start_hp), Ok(table), "case {case}");

            // The least scratch holds the bits of only a few rows.
            let mut scratch = vec![MaybeUninit::uninit(); rows.min(cols) * rng.usize(2..5)];
            let [mut moves, mut expected] = [(); 2].map(|()| vec![0u8; rows + cols - 2]);
            // SAFETY: only letters are written.
            let need = bits::route(rules, &map, unsafe { writable(&mut moves) }, &mut scratch);
            assert_eq!((need, moves), (exact.route(&map, &mut expected), expected), "case {case}");
        };
        check(Map::new(&narrowed::<i8>(&cells), rows, cols).unwrap());
        check(Map::new(&narrowed::<i16>(&cells), rows, cols).unwrap());
        check(Map::new(&narrowed::<i32>(&cells), rows, cols).unwrap());
        check(Map::new(&cells, rows, cols).unwrap());
    }
}

fn exact_debt(map: &Map) -> Option<Debt> {
    Some(Debt::of(
        solver(Options::new(), Backend::Scalar).min_hp_without_shortcut(map).unwrap() - 1,
    ))
}

/// On every back end, panels with so many threads and values of scratch must give the `expected` debt.
fn check_panels(map: &Map, threads: usize, scratch: usize, expected: Option<Debt>, case: &str) {
    let scratch = &mut vec![MaybeUninit::uninit(); scratch];
    on_each_plan(|backend| {
        let debt = panels::debt(&Job { backend, ..Job::PLAIN }, threads, map, Debt::ZERO, scratch);
        assert_eq!(debt, expected, "{case} on {backend:?}");
    });
}

/// A cell that no good route enters.
const FENCE: i32 = -1 << 24;

/// Puts a potion that breaks the floorless step `at` this cell, with a `fence` on both ways into it, and makes the exit dear.
fn plant_potion(cells: &mut [i32], cols: usize, at: usize, fence: i32) {
    (cells[at], cells[at - 1], cells[at - cols]) = (1 << 23, fence, fence);
    cells[cells.len() - 1] = -1 << 22;
}

/// The top edge of a band with an exit under its last cell.
fn top_edge(solver: &mut Solver, map: &Map) -> crate::Result<Vec<i64>> {
    let mut edge = vec![NO_WAY; map.cols()];
    edge[map.cols() - 1] = 1;
    solver.band(map, &mut edge).map(|()| edge)
}

/// Makes a `band` call on `map`. It does not count the top rows that fill no strip, if the plan leaves just those to the scalar kernel.
fn but_for_its_top<R>(map: &Map, band: impl FnOnce() -> R) -> R {
    let most = plan::SCALAR_BAND_CELLS.min(map.rows() % 16 * map.cols());
    let (before, result) = (COUNTS.get().scalar, band());
    if COUNTS.get().scalar - before <= most {
        COUNTS.set(Counts { scalar: before, ..COUNTS.get() });
    }
    result
}

/// The percentages of `map`'s cells that `work` leaves to each slower kernel, on the worst back end.
fn shares(options: Options, map: &Map, work: impl Fn(&mut Solver)) -> (usize, usize) {
    let percent = |cells: usize| (100 * cells).div_ceil(map.len());
    simd_backends().fold((0, 0), |(scalar, wide), backend| {
        COUNTS.take();
        work(&mut solver(options, backend));
        (scalar.max(percent(COUNTS.get().scalar)), wide.max(percent(COUNTS.get().wide)))
    })
}

#[test]
fn the_back_end_that_every_such_cpu_has_is_tested() {
    assert_eq!(simd_backends().any(|b| b == Backend::Neon), cfg!(target_arch = "aarch64"));
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    assert_eq!(simd_backends().any(|b| b == Backend::Avx2), std::is_x86_feature_detected!("avx2"));
}
