//! The scalar kernel for bands, and what checks and converts their edges.

use super::*;
use crate::kernel::{convert, in_edge};
use crate::{Error, is_edge_value, is_hp_value, plan, rules::MAX_EDGE};

fn backends() -> impl Iterator<Item = Backend> {
    simd_backends().chain([Backend::Scalar])
}

/// Caps at each end of their range and of the edge's.
fn rules_for_needs(rng: &mut Rng) -> Rules {
    let caps = [1, 2, 300, 1 << 40, MAX_EDGE - 1, MAX_EDGE, MAX_EDGE + 1, i64::MAX - 1, i64::MAX];
    let max_hp = rng.bool().then(|| rng.choice(caps).unwrap());
    Rules::new(rng.u8(..3) == 0, max_hp).unwrap()
}

fn any_rules(rng: &mut Rng) -> Rules {
    let rules = rules_for_needs(rng);
    if rng.bool() { rules.for_reach() } else { rules }
}

fn any_edge(rng: &mut Rng, rules: Rules, len: usize) -> Vec<i64> {
    let usual = rng.choice([40, 300, 1 << 40, MAX_EDGE]).unwrap();
    let value = |_| match rng.u8(..8) {
        0 | 1 => rules.scale().dead,
        2 => rng.choice([1, 2, 300, 301, (1 << 40) + 1, MAX_EDGE - 1, MAX_EDGE]).unwrap(),
        _ => usual - rng.i64(0..40),
    };
    (0..len).map(value).collect()
}

/// In the order of a sweep.
fn debts_of(rules: Rules, edge: &[i64]) -> Vec<Debt> {
    let debts = edge.iter().map(|&value| rules.debt(value));
    if rules.is_reach { debts.rev().collect() } else { debts.collect() }
}

fn values_of(rules: Rules, debts: &[Debt]) -> Vec<i64> {
    let values = debts.iter().map(|&debt| rules.scale().of(debt));
    if rules.is_reach { values.rev().collect() } else { values.collect() }
}

/// Such an edge as `in_edge` takes, with no value above the cap.
fn within_cap(rules: Rules, edge: &[i64]) -> Vec<i64> {
    values_of(rules, &debts_of(rules, edge))
}

/// Compares the kernels on these cells as each type, in some direction, from an edge that `edge_of` gives for a length.
fn check_band(
    rng: &mut Rng,
    rules: Rules,
    cells: &[i64],
    rows: usize,
    edge_of: impl Fn(&mut Rng, usize) -> Vec<i64>,
) {
    let cols = cells.len() / rows;
    let mut check = |map: Map| {
        let map = rng.choice([map, map.transposed(), map.reversed()]).unwrap();
        let given = within_cap(rules, &edge_of(rng, map.cols()));
        let (mut debts, mut edge, area) =
            (debts_of(rules, &given), given.clone(), &mut Area::new(map));
        area.reverse_if(rules.is_reach);
        let exact = lean::sweep(&rules, area, &mut debts).map(|()| values_of(rules, &debts));
        let found = in_edge::solve(rules, &map, &mut edge).map(|()| edge);
        assert_eq!(found, exact, "{map:?} {rules:?} {cells:?} {given:?}");
    };
    check(Map::new(&narrowed::<i8>(cells), rows, cols).unwrap());
    check(Map::new(&narrowed::<i16>(cells), rows, cols).unwrap());
    check(Map::new(&narrowed::<i32>(cells), rows, cols).unwrap());
    check(Map::new(cells, rows, cols).unwrap());
}

/// One in `rarity` is a wall or at an end of the range.
fn any_cells(rng: &mut Rng, len: usize, rarity: u8) -> Vec<i64> {
    let cell = |_| match rng.u8(..rarity) {
        0 => rng.choice([i64::WALL, i32::MIN.into(), i32::MAX.into()]).unwrap(),
        _ => rng.i64(-30..=30),
    };
    (0..len).map(cell).collect()
}

#[test]
fn the_kernel_for_bands_equals_that_for_bare_metal() {
    let rng = &mut Rng::with_seed(60);
    for _ in 0..3000 {
        let (rows, cols, rules) = (rng.usize(1..10), rng.usize(1..12), any_rules(rng));
        let cells = any_cells(rng, rows * cols, 12);
        check_band(rng, rules, &cells, rows, |rng, len| any_edge(rng, rules, len));
    }
}

/// With few ways down, routes go a long way to the right, and cross the cut.
#[test]
fn a_row_in_halves_is_mended_as_far_as_routes_cross_the_cut() {
    let rng = &mut Rng::with_seed(63);
    for _ in 0..4000 {
        let (cols, rules) = (plan::HALVED_COLS + rng.usize(..32), rules_for_needs(rng));
        let (cells, sparseness) = (any_cells(rng, cols, 100), rng.choice([1, 4, 30, 255]).unwrap());
        check_band(rng, rules, &cells, 1, |rng, len| {
            let mut edge = any_edge(rng, rules, len);
            edge[..len - 1]
                .iter_mut()
                .filter(|_| rng.u8(..sparseness) > 0)
                .for_each(|need| *need = NO_WAY);
            edge
        });
    }
}

#[test]
fn the_kernel_for_bands_refuses_a_cell_beyond_32_bits_in_any_place() {
    let rng = &mut Rng::with_seed(61);
    for (rows, cols) in [(1, 2), (3, 2), (5, 2), (1, plan::HALVED_COLS), (1, plan::HALVED_COLS + 1)]
    {
        for at in (0..rows * cols).cycle().take(40 * rows * cols) {
            let (rules, mut cells) = (any_rules(rng), std::vec![0; rows * cols]);
            cells[at] =
                rng.choice([1 << 31, -1 - (1 << 31), 1 << 32, i64::MIN + 1, i64::MAX]).unwrap();
            let edge = &mut within_cap(rules, &any_edge(rng, rules, cols));
            let found = in_edge::solve(rules, &Map::new(&cells, rows, cols).unwrap(), edge);
            assert_eq!(found, Err(Error::Overflow), "{cells:?} {rules:?}");
        }
    }
}

#[test]
fn an_edge_of_any_length_is_converted_both_ways() {
    let rng = &mut Rng::with_seed(62);
    for case in 0..2000 {
        let rules = any_rules(rng);
        let edge = any_edge(rng, rules, case % 40);
        let exact = debts_of(rules, &edge);
        for backend in backends() {
            let mut edge = edge.clone();
            convert::to_debts(backend, rules, Debt::slice(&mut edge));
            assert_eq!(Debt::slice(&mut edge), exact, "case {case} on {backend:?}");
            convert::to_values(backend, rules, Debt::slice(&mut edge));
            assert_eq!(edge, values_of(rules, &exact), "case {case} on {backend:?}");
        }
    }
}

#[test]
fn each_value_of_an_edge_is_checked() {
    let values = [i64::MIN, -1, 0, 1, MAX_EDGE, MAX_EDGE + 1, NO_WAY - 1, NO_WAY];
    for (dead, is_valid) in [(NO_WAY, is_edge_value as fn(i64) -> bool), (0, is_hp_value)] {
        for (len, at) in (1..40).flat_map(|len| (0..len).map(move |at| (len, at))) {
            for (value, backend) in values.iter().flat_map(|&v| backends().map(move |b| (v, b))) {
                let mut edge: Vec<_> = (0..len).map(|i| [dead, 7, MAX_EDGE][i % 3]).collect();
                edge[at] = value;
                let verdict = convert::are_valid(backend, dead, MAX_EDGE, &edge);
                assert_eq!(verdict, is_valid(value), "{edge:?} on {backend:?}");
                assert_eq!(
                    verdict,
                    [dead, 1, MAX_EDGE].contains(&value),
                    "{edge:?} on {backend:?}"
                );
            }
        }
    }
}

#[test]
fn the_check_of_an_edge_finds_a_value_above_the_cap() {
    for (dead, highest) in
        [NO_WAY, 0].into_iter().flat_map(|d| [1, 300, MAX_EDGE - 1].map(|h| (d, h)))
    {
        for (len, at) in (1..40).flat_map(|len| (0..len).map(move |at| (len, at))) {
            let mut edge: Vec<_> = (0..len).map(|i| [dead, 1, highest][i % 3]).collect();
            assert!(backends().all(|backend| convert::are_valid(backend, dead, highest, &edge)));
            edge[at] = highest + 1;
            assert!(!backends().any(|backend| convert::are_valid(backend, dead, highest, &edge)));
        }
    }
}
