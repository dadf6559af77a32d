//! A hosted program that aborts on a panic. Unoptimised, it must still fit a thread's usual stack.

mod calls;

fn main() {
    assert_eq!(calls::failures(), 0);
    let large = std::thread::spawn(|| {
        let (cells, mut table) = (vec![-1i64; 300 * 300], vec![0; 300 * 300]);
        let map = dungeon_core::Map::new(&cells, 300, 300)?;
        dungeon_core::Solver::default().table(&map, &mut table).map(|()| table[0])
    });
    assert_eq!(large.join().unwrap(), Ok(600));
    #[cfg(feature = "c-interface")]
    assert_eq!(dungeon::dungeon_workspace_size(2, 3), 23);
    println!("the Rust client passed");
}
