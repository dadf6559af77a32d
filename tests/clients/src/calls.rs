use dungeon_core::{Map, Solver, route_workspace_len};

/// 0 if some calls give the right results, on a map small enough for any target.
pub fn failures() -> i32 {
    const SIDE: usize = 24;
    static CELLS: [i8; SIDE * SIDE] = [-1; SIDE * SIDE];
    let (mut workspace, mut moves) = ([0; route_workspace_len(SIDE, SIDE)], [0; 2 * SIDE - 2]);
    let mut solver = Solver::default().with_workspace(&mut workspace);
    let route = Map::new(&CELLS, SIDE, SIDE).and_then(|map| solver.route(&map, &mut moves));
    let results = [
        dungeon_core::min_hp(&[-2, -3, 3, -5, -10, 1, 0, 30, -5], 3, 3) == Ok(7),
        dungeon_core::min_hp(&CELLS, SIDE, SIDE) == Ok(48),
        route == Ok(48) && moves[SIDE - 2..][..2] == *b"RD",
    ];
    results.iter().map(|&is_right| i32::from(!is_right)).sum()
}
