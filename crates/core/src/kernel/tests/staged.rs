//! Cells that are staged one by one, as their rows are short or have gaps.

use super::*;
use crate::kernel::simd::tile::Alone;

/// `cells` with a `gap` of walls after each, and `spare` more after each row.
fn spread<T: Cell>(cells: &[T], cols: usize, gap: usize, spare: usize) -> Vec<T> {
    let (mut all, stranger) = (Vec::new(), T::WALL);
    for row in cells.chunks(cols) {
        row.iter().for_each(|&cell| all.extend([cell].into_iter().chain(vec![stranger; gap])));
        all.extend(vec![stranger; spare]);
    }
    all
}

/// Walls lie anywhere in a vector, and so in the overlap of the last two.
#[test]
fn lanes_take_cells_with_gaps_and_short_padded_rows() {
    fn check<T: Cell>(cells: &[T], [rows, cols, gap]: [usize; 3], rules: &Rules) {
        let (all, pitch) = (spread(cells, cols, gap, 3), cols * (gap + 1) + 3);
        let map = Map::strided(&all, 0, [rows, cols], [pitch as isize, gap as isize + 1]).unwrap();
        for (map, backend) in simd_backends().flat_map(|b| [(map, b), (map.reversed(), b)]) {
            let exact = scalar::whole(*rules, &map, Debt::ZERO).ok().map(Debt::amount);
            // Sixteen lanes have no copy for a narrow, plain map.
            let many = (!rules.is_plain()).then_some(Width::Many);
            for width in [Width::Few, Width::Wide].into_iter().chain(many) {
                let task = Alone { rules, area: &mut Area::new(map), exit: Debt::ZERO };
                let debt = backend.run(width, task).map(Debt::amount);
                assert_eq!(debt, exact, "{map:?} {rules:?} on {backend:?} with {width:?}");
            }
        }
    }
    let rng = &mut Rng::with_seed(63);
    for _ in 0..300 {
        let shape @ [rows, cols, _] = [rng.usize(1..40), rng.usize(4..20), rng.usize(..3)];
        let (walls, max_hp) = (rng.bool(), rng.bool().then_some(2000));
        let cell = |_| if walls && rng.u8(..20) == 0 { i64::WALL } else { rng.i64(-120..=90) };
        let cells: Vec<_> = (0..rows * cols).map(cell).collect();
        let rules = &Rules::new(walls, max_hp).unwrap();
        check(&narrowed::<i8>(&cells), shape, rules);
        check(&narrowed::<i16>(&cells), shape, rules);
        check(&narrowed::<i32>(&cells), shape, rules);
        check(&cells, shape, rules);
    }
}

#[test]
fn each_cell_with_a_gap_is_held_to_the_limit() {
    let (rows, cols, rules) = (5, 7, &Rules::new(true, None).unwrap());
    for (at, misfit) in (0..rows * cols).flat_map(|at| [(at, 1 << 30), (at, i32::MIN + 1)]) {
        let mut cells = vec![-1; 2 * rows * cols];
        cells[2 * at] = misfit;
        let map = Map::strided(&cells, 0, [rows, cols], [2 * cols as isize, 2]).unwrap();
        for backend in simd_backends() {
            let task = Alone { rules, area: &mut Area::new(map), exit: Debt::ZERO };
            assert_eq!(backend.run(Width::Few, task), None, "{misfit} at {at} on {backend:?}");
        }
    }
}
