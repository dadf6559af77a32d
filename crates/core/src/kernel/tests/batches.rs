//! Maps side by side: every way to cut them into groups and pieces, and the way round lanes that give up.

use super::*;
use crate::kernel::simd::batch::SideBySide;

/// The needs of packed maps with no rules, by the textbook's recurrence.
fn expected(cells: &[i32], rows: usize, cols: usize) -> Vec<i64> {
    let need = |map: &[i32]| {
        let mut edge = vec![i64::MAX; cols + 1];
        edge[cols - 1] = 1;
        for (at, &cell) in map.iter().enumerate().rev() {
            let col = at % cols;
            edge[col] = (edge[col].min(edge[col + 1]) - i64::from(cell)).max(1);
        }
        edge[0]
    };
    cells.chunks(rows * cols).map(need).collect()
}

/// The needs that lanes of this `width` find, before they give up.
fn side_by_side(
    backend: Backend,
    width: Width,
    cells: &[i32],
    [rows, cols]: [usize; 2],
) -> Vec<i64> {
    let maps = Batch::new(cells, rows, cols).unwrap();
    let mut found = vec![0; maps.count()];
    // SAFETY: only needs are written.
    let needs = unsafe { writable(&mut found) };
    let done = backend.run(width, &mut SideBySide { backend, rules: Rules::PLAIN, maps, needs });
    found.truncate(done.unwrap());
    found
}

#[test]
fn every_count_and_cut_stays_in_the_lanes() {
    let rng = &mut Rng::with_seed(90);
    let tiny = (1..=66).flat_map(|rows| (1..=66 / rows).map(move |cols| [rows, cols]));
    let cut = [[33, 4], [67, 2], [35, 7], [9, 33], [7, 64], [1, 259], [3, 130], [16, 65], [11, 97]];
    let counts = (4..=52).chain([225, 227, 228, 450]).map(|count| ([3, 3], count));
    let shapes: Vec<_> = tiny.chain(cut).map(|shape| (shape, rng.usize(4..70))).collect();
    for (shape @ [rows, cols], count) in shapes.into_iter().chain(counts) {
        for (width, most) in [(Width::Many, 1 << 20), (Width::Wide, i32::MAX)] {
            let cells: Vec<_> =
                (0..count * rows * cols).map(|_| rng.i32(!most..most / 2)).collect();
            for backend in simd_backends() {
                assert_eq!(
                    side_by_side(backend, width, &cells, shape),
                    expected(&cells, rows, cols),
                    "{count} of {shape:?} in {width:?} lanes of {backend:?}"
                );
            }
        }
    }
}

/// The rows above such a cell turn its wrapped debt back into one that looks right.
#[test]
fn a_debt_beyond_32_bits_stops_the_lanes_wherever_it_is() {
    let rng = &mut Rng::with_seed(91);
    for shape @ [rows, cols] in [[4, 3], [7, 2], [8, 1], [39, 4], [5, 67]] {
        for at in 0..rows * cols {
            let (mut cells, victim) = (vec![-1; 38 * rows * cols], rng.usize(..38));
            cells[victim * rows * cols + at] = i32::MIN;
            let needs = expected(&cells, rows, cols);
            for backend in simd_backends() {
                let found = side_by_side(backend, Width::Many, &cells, shape);
                let wanted = victim.saturating_sub(15)..=victim;
                assert!(wanted.contains(&found.len()), "cell {at} of {shape:?} on {backend:?}");
                assert_eq!(found, needs[..found.len()]);
            }
        }
    }
}

#[test]
fn large_cells_cost_few_attempts_and_a_lone_one_a_short_detour() {
    for (side, count) in [(3, 30_000), (12, 3000)] {
        let area = side * side;
        for backend in real_simd_backends() {
            // The hundredths of all cells that each kind of lane has tried.
            let tried = |cells: &[i32]| {
                let mut needs = vec![0; count];
                COUNTS.take();
                let maps = &Batch::new(cells, side, side).unwrap();
                solver(Options::new(), backend).batch(maps, &mut needs).unwrap();
                assert!(needs == expected(cells, side, side));
                let Counts { narrow, wide, .. } = COUNTS.get();
                [narrow, wide].map(|tried| (100 * tried).div_ceil(cells.len()))
            };
            let [narrow, wide] = tried(&vec![i32::MIN; count * area]);
            assert!(narrow <= 8 && wide == 100, "{narrow} {wide} on {backend:?}");

            let mut cells = vec![-1; count * area];
            cells[..count * area / 20].fill(i32::MIN);
            for fifth in 1..5 {
                cells[fifth * count / 5 * area] = i32::MIN;
            }
            let [narrow, wide] = tried(&cells);
            assert!(narrow >= 85 && (5..=15).contains(&wide), "{narrow} {wide} on {backend:?}");
        }
    }
}
