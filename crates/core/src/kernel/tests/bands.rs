//! The scalar kernel for bands, and what checks and converts their edges.

use super::*;
use crate::kernel::{convert, in_edge};
use crate::{Error, is_edge_value, is_hp_value, rules::MAX_EDGE};

fn backends() -> impl Iterator<Item = Backend> {
    simd_backends().chain([Backend::Scalar])
}

/// Caps at each end of their range and of the edge's, for needs and for reach.
fn any_rules(rng: &mut Rng) -> Rules {
    let caps = [1, 2, 300, 1 << 40, MAX_EDGE - 1, MAX_EDGE, MAX_EDGE + 1, i64::MAX - 1, i64::MAX];
    let max_hp = rng.bool().then(|| rng.choice(caps).unwrap());
    let rules = Rules::new(rng.u8(..3) == 0, max_hp).unwrap();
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

#[test]
fn the_kernel_for_bands_equals_that_for_bare_metal() {
    let rng = &mut Rng::with_seed(60);
    for case in 0..3000 {
        let (rows, cols, rules) = (rng.usize(1..8), rng.usize(1..12), any_rules(rng));
        let extremes = [i64::WALL, i32::MIN.into(), i32::MAX.into()];
        let cell = |_| match rng.u8(..12) {
            0 => rng.choice(extremes).unwrap(),
            _ => rng.i64(-30..=30),
        };
        let cells: Vec<_> = (0..rows * cols).map(cell).collect();
        let mut check = |map: Map| {
            let map = rng.choice([map, map.transposed(), map.reversed()]).unwrap();
            let mut edge = any_edge(rng, rules, map.cols());
            let (mut debts, area) = (debts_of(rules, &edge), &mut Area::new(map));
            area.reverse_if(rules.is_reach);
            let exact = lean::sweep(&rules, area, &mut debts).map(|()| values_of(rules, &debts));
            let found = in_edge::solve(rules, &map, &mut edge).map(|()| edge);
            assert_eq!(found, exact, "case {case}: {map:?} {rules:?}");
        };
        check(Map::new(&narrowed::<i8>(&cells), rows, cols).unwrap());
        check(Map::new(&narrowed::<i16>(&cells), rows, cols).unwrap());
        check(Map::new(&narrowed::<i32>(&cells), rows, cols).unwrap());
        check(Map::new(&cells, rows, cols).unwrap());
    }
}

#[test]
fn the_kernel_for_bands_refuses_a_cell_beyond_32_bits_in_any_row_of_a_pass() {
    let rng = &mut Rng::with_seed(61);
    for _ in 0..500 {
        let (rules, mut cells) = (any_rules(rng), [0; 6]);
        cells[rng.usize(..6)] =
            rng.choice([1 << 31, -1 - (1 << 31), 1 << 32, i64::MIN + 1, i64::MAX]).unwrap();
        let (map, edge) = (&Map::new(&cells, 3, 2).unwrap(), &mut any_edge(rng, rules, 2));
        assert_eq!(in_edge::solve(rules, map, edge), Err(Error::Overflow), "{cells:?} {rules:?}");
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
                let verdict = convert::are_valid(backend, dead, &edge);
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
