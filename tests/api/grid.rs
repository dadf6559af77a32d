//! Random levels, their many layouts in memory, and the C calls on them.

use crate::oracle::{Level, NO_WAY};
use dungeon::*;
use dungeon_core::Backend;
use fastrand::Rng;
use std::{ffi::CStr, ops::Range, ptr::null_mut};

/// Options for every back end that this machine has. The others are reported as skipped.
pub fn backends() -> Vec<dungeon_options> {
    static REPORT: std::sync::Once = std::sync::Once::new();
    let probe = Level { rows: 1, cols: 1, cells: vec![Some(0)], max_hp: 0 };
    let with = |backend: Backend| dungeon_options { backend: backend as u32, ..Default::default() };
    let (present, absent): (Vec<Backend>, Vec<Backend>) = Backend::ALL
        .iter()
        .partition(|&&b| Grid::packed(&probe).solve(&with(b)) != Err(DUNGEON_ERR_UNSUPPORTED));
    REPORT.call_once(|| {
        for backend in absent {
            skipped(&format!("back end {}", backend.name().to_str().unwrap()));
        }
    });
    present.into_iter().rev().map(with).collect()
}

/// Prints past the test runner's capture.
fn skipped(what: &str) {
    std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {what}\n").as_bytes())
        .unwrap();
}

/// A level of one of many characters, whose cells fit `cell_size` bytes.
pub fn level(rng: &mut Rng, rows: usize, cols: usize, cell_size: usize) -> Level {
    let top = i32::MAX >> (32 - 8 * cell_size.min(4));
    let walls = rng.choice([0, 0, 0, 3, 12, 200]).unwrap();
    let lowest = if walls > 0 { -top } else { -top - 1 };
    let ranges = [
        (-1000, 200),
        (-200, 1000),
        (-9, 5),
        (-1, 1),
        (-3_000_000, 500_000),
        (-1 << 25, 1 << 23),
        (lowest, top),
    ];
    let (low, high) = rng.choice(ranges).unwrap();
    let mut cells: Vec<_> = (0..rows * cols)
        .map(|_| {
            (walls == 0 || rng.usize(..walls) > 0).then(|| rng.i32(low.max(lowest)..=high.min(top)))
        })
        .collect();
    for _ in 0..rng.choice([0, 0, 1, 4]).unwrap() {
        let anywhere = rng.usize(..cells.len());
        let index = rng.choice([anywhere, anywhere, 0, cells.len() - 1]).unwrap();
        cells[index] = rng.choice([lowest, -top, -top / 2, top]);
    }
    let mut level = Level { rows, cols, cells, max_hp: 0 };
    if rng.u8(..3) == 0 {
        // Caps near a need that occurs are the ones that bind.
        let need = rng.choice(level.table()).filter(|&need| need != NO_WAY).unwrap_or(5);
        level.max_hp = rng
            .choice([need, need, need + 1, 2 * need, 1 << 31, (1 << 31) + 1, 1 << 40, i64::MAX])
            .unwrap();
    }
    level
}

/// Levels of one shape and one set of rules, laid out in memory.
pub struct Grid {
    pub map: dungeon_map,
    pub map_stride: isize,
    count: usize,
    flags: u32,
    max_hp: i64,
    memory: Vec<u64>,
}

impl Grid {
    pub fn packed(level: &Level) -> Self {
        Self::new(std::slice::from_ref(level), 4, [0, level.cols as isize, 1])
    }

    /// Packed, transposed, padded, spread out or reversed, at random.
    pub fn any_layout(rng: &mut Rng, levels: &[Level], cell_size: usize) -> Self {
        let lens = [levels.len(), levels[0].rows, levels[0].cols];
        let order = rng.choice([[2, 1, 0], [2, 1, 0], [1, 2, 0], [0, 2, 1]]).unwrap();
        let (mut strides, mut stride) = ([0; 3], rng.choice([1, 1, 1, 3]).unwrap());
        for axis in order {
            strides[axis] = if rng.u8(..6) == 0 { -stride } else { stride };
            stride = stride * lens[axis] as isize + rng.choice([0, 0, 5]).unwrap();
        }
        Self::new(levels, cell_size, strides)
    }

    /// `strides` are in cells: between maps, rows and columns.
    pub fn new(levels: &[Level], cell_size: usize, strides: [isize; 3]) -> Self {
        let Level { rows, cols, max_hp, .. } = levels[0];
        let reach = [levels.len(), rows, cols]
            .into_iter()
            .zip(strides)
            .map(|(len, s)| (len as isize - 1) * s);
        let first = -reach.clone().filter(|&r| r < 0).sum::<isize>();
        let len = reach.map(isize::unsigned_abs).sum::<usize>() + 1;
        let mut memory = vec![0x8182_8384_8586_8788u64; (len * cell_size).div_ceil(8)];
        let base = memory.as_mut_ptr().cast::<u8>();
        for (m, level) in levels.iter().enumerate() {
            for (i, cell) in level.cells.iter().enumerate() {
                let value = cell.map_or(-1i64 << (8 * cell_size - 1), i64::from);
                let at = first
                    + m as isize * strides[0]
                    + (i / cols) as isize * strides[1]
                    + (i % cols) as isize * strides[2];
                unsafe {
                    base.add(at as usize * cell_size)
                        .copy_from(value.to_le_bytes().as_ptr(), cell_size)
                };
            }
        }
        let [map_stride, row_stride, col_stride] =
            strides.map(|stride| stride * cell_size as isize);
        let cells = base.wrapping_add(first as usize * cell_size).cast();
        let walls = levels.iter().any(|level| level.cells.contains(&None));
        let map = dungeon_map { cells, rows, cols, row_stride, col_stride, cell_size };
        Self { map, map_stride, count: levels.len(), flags: walls.into(), max_hp, memory }
    }

    pub fn memory(&mut self) -> &mut [u64] {
        &mut self.memory
    }

    fn ruled(&self, options: &dungeon_options) -> dungeon_options {
        dungeon_options { flags: self.flags, max_hp: self.max_hp, ..*options }
    }

    pub fn min_hp(&self) -> Result<i32, i32> {
        scalar(|out| unsafe {
            dungeon_min_hp(self.map.cells.cast(), self.map.rows, self.map.cols, out)
        })
    }

    pub fn solve(&self, options: &dungeon_options) -> Result<i64, i32> {
        scalar(|out| unsafe { dungeon_solve(&self.map, or_null(&self.ruled(options)), out) })
    }

    pub fn gain(&self, options: &dungeon_options) -> Result<i64, i32> {
        let options = dungeon_options { max_hp: 0, ..self.ruled(options) };
        scalar(|out| unsafe { dungeon_max_gain(&self.map, or_null(&options), out) })
    }

    pub fn route(&self, options: &dungeon_options) -> Result<(i64, String), i32> {
        let mut moves = vec![b'?'; self.map.rows + self.map.cols - 1];
        let hp = scalar(|out| unsafe {
            dungeon_route(
                &self.map,
                or_null(&self.ruled(options)),
                moves.as_mut_ptr().cast(),
                moves.len(),
                out,
            )
        });
        assert!(hp.is_ok() || moves.iter().all(|&byte| byte == b'?'));
        Ok((hp?, CStr::from_bytes_with_nul(&moves).unwrap().to_str().unwrap().into()))
    }

    pub fn table(&self, options: &dungeon_options) -> Result<Vec<i64>, i32> {
        let len = self.map.rows * self.map.cols;
        array(vec![0; len], |out| unsafe {
            dungeon_table(&self.map, or_null(&self.ruled(options)), out, len)
        })
    }

    pub fn reach(&self, options: &dungeon_options, start_hp: i64) -> Result<Vec<i64>, i32> {
        let len = self.map.rows * self.map.cols;
        array(vec![-1; len], |out| unsafe {
            dungeon_reach(&self.map, &self.ruled(options), start_hp, out, len)
        })
    }

    fn rows(&self, rows: Range<usize>) -> dungeon_map {
        let cells = self.map.cells.wrapping_byte_offset(rows.start as isize * self.map.row_stride);
        dungeon_map { cells, rows: rows.len(), ..self.map }
    }

    pub fn band(
        &self,
        options: &dungeon_options,
        rows: Range<usize>,
        edge: Vec<i64>,
    ) -> Result<Vec<i64>, i32> {
        let (band, len) = (self.rows(rows), edge.len());
        array(edge, |edge| unsafe { dungeon_solve_band(&band, &self.ruled(options), edge, len) })
    }

    pub fn reach_band(
        &self,
        options: &dungeon_options,
        rows: Range<usize>,
        edge: Vec<i64>,
    ) -> Result<Vec<i64>, i32> {
        let (band, len) = (self.rows(rows), edge.len());
        array(edge, |edge| unsafe { dungeon_reach_band(&band, &self.ruled(options), edge, len) })
    }

    pub fn batch(&self, options: &dungeon_options) -> Result<Vec<i64>, i32> {
        array(vec![0; self.count], |out| unsafe {
            dungeon_solve_batch(&self.map, self.count, self.map_stride, &self.ruled(options), out)
        })
    }

    /// Checks every call on one map against the oracles.
    pub fn check(&self, level: &Level, all_options: &[dungeon_options]) {
        let table = level.table();
        let hp = if table[0] == NO_WAY { Err(DUNGEON_ERR_NO_ROUTE) } else { Ok(table[0]) };
        let route = hp.map(|hp| (hp, level.route(&table)));
        let gain = level.gain().ok_or(DUNGEON_ERR_NO_ROUTE);
        // With about the least HP, he dies in many places and lives in many.
        let start_hp = hp.unwrap_or(1 << 35).min(1 << 62);
        let reach = level.reach_below(&level.entrance(start_hp));
        for options in all_options {
            let case = format!("{:?} {:?}", self.map, self.ruled(options));
            assert_eq!(self.solve(options), hp, "solve: {case}");
            assert_eq!(self.gain(options), gain, "gain: {case}");
            assert_eq!(self.route(options), route, "route: {case}");
            assert!(self.table(options).unwrap() == table, "table: {case}");
            let top = self.band(options, 0..level.rows, level.exit()).unwrap();
            assert!(top == table[..level.cols], "band: {case}");
            assert!(self.reach(options, start_hp).unwrap() == reach, "reach: {case}");
            let bottom = self.reach_band(options, 0..level.rows, level.entrance(start_hp)).unwrap();
            assert!(reach.ends_with(&bottom), "reach_band: {case}");
        }
    }
}

/// Options with a workspace of exactly `size` bytes, `skew` bytes into `buffer`.
pub fn with_workspace(buffer: &mut Vec<u8>, size: usize, skew: usize) -> dungeon_options {
    *buffer = vec![0xAA; skew + size];
    let workspace = buffer.get_mut(skew).map_or(null_mut(), |byte| std::ptr::from_mut(byte).cast());
    dungeon_options { workspace, workspace_size: size, ..Default::default() }
}

/// The default options become NULL, which has shorter paths.
pub fn or_null(options: &dungeon_options) -> *const dungeon_options {
    let is_default = matches!(
        *options,
        dungeon_options { flags: 0, threads: 0, backend: 0, max_hp: 0, workspace, struct_size, .. }
            if workspace.is_null() && struct_size as usize == size_of::<dungeon_options>()
    );
    if is_default { std::ptr::null() } else { options }
}

fn scalar<T: From<i8> + PartialEq>(call: impl FnOnce(*mut T) -> i32) -> Result<T, i32> {
    let mut out = T::from(-77);
    match call(&mut out) {
        DUNGEON_OK => Ok(out),
        status if out == T::from(-77) => Err(status),
        status => panic!("status {status} came with an output"),
    }
}

fn array(mut out: Vec<i64>, call: impl FnOnce(*mut i64) -> i32) -> Result<Vec<i64>, i32> {
    match call(out.as_mut_ptr()) {
        DUNGEON_OK => Ok(out),
        status => Err(status),
    }
}
