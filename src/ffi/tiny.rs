//! Shorter checks for calls on tiny maps, where the full ones would take most of the time.
//!
//! They pass only a packed map, with no options beyond rules and threads. Any other call, and any with a fault, is left
//! to `check`. So is every call on firmware, which has no room for a second copy.

use super::check::{HAS_ROOM, Kind, Request, Work, solver, status};
use super::types::*;
use core::slice;
use dungeon_core::{Cell, Map, Solver, apart, thin_cols};

/// Up to this, the core has one kernel for each call on plain cells, so a copy of the work is short.
const LONGEST_SIDE: usize = 8;

/// Reads one field of a struct that may not be aligned. Reading all at once would take more registers.
macro_rules! field {
    ($pointer:expr, $field:ident) => {
        (&raw const (*$pointer).$field).read_unaligned()
    };
}

/// The tiny maps that a function has a copy of its work for.
#[derive(Clone, Copy, PartialEq)]
pub enum Tiny {
    /// Those of `i32`, with no options.
    Plain,
    /// Those with one row or few columns, of any type and with any rules.
    Thin,
}

#[inline(always)]
fn require(condition: bool) -> Option<()> {
    apart(condition).then_some(())
}

/// Whether `check::packed` would find no fault, as both sides are short and the pointers are good.
#[inline(always)]
pub fn is_short_and_good(cells: *const i32, rows: usize, cols: usize, out: *mut i32) -> bool {
    HAS_ROOM
        && (rows.wrapping_sub(1) | cols.wrapping_sub(1)) < 1 << 12
        && !cells.is_null()
        && !out.is_null()
        && (cells.addr() | out.addr()).is_multiple_of(align_of::<i32>())
}

impl Request {
    /// `run`, with a second copy of `work` for `Tiny::Plain`.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    pub unsafe fn run_plain_or_any(self, work: impl Work + Copy) -> dungeon_status {
        // SAFETY: as promised by the caller.
        unsafe { self.run_either(Tiny::Plain, work, work) }
    }

    /// `run`, with work of its own for a map that is `tiny`. The output is one value, or a table.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    pub unsafe fn run_either(
        self,
        tiny: Tiny,
        if_tiny: impl Work + Copy,
        work: impl Work,
    ) -> dungeon_status {
        /// Its frame is apart, as a tiny map needs next to none. It takes the fields one by one, so that they stay in
        /// registers.
        #[cfg_attr(not(target_os = "none"), inline(never))]
        #[cfg_attr(target_os = "none", inline(always))]
        unsafe fn in_full(
            map: *const dungeon_map,
            options: *const dungeon_options,
            output: *mut i64,
            room: usize,
            work: impl Work,
            kind: Kind,
            tiny: Tiny,
        ) -> dungeon_status {
            let request = Request { map, options, kind, output, room };
            // SAFETY: as promised by the caller.
            unsafe {
                // Tiny maps that are not thin come here, and save a twentieth in a copy that knows the default options.
                match HAS_ROOM && tiny == Tiny::Thin && options.is_null() {
                    true => Request { options: core::ptr::null(), ..request }.run(work),
                    false => request.run(work),
                }
            }
        }
        let Self { map, options, kind, output, room } = self;
        // SAFETY: as promised by the caller.
        unsafe {
            match self.run_if(tiny, if_tiny) {
                Some(status) => status,
                None => in_full(map, options, output, room, work, kind, tiny),
            }
        }
    }

    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn run_if(self, tiny: Tiny, work: impl Work + Copy) -> Option<dungeon_status> {
        let (Self { map, options, output, .. }, is_plain) = (self, tiny == Tiny::Plain);
        require(HAS_ROOM && (!is_plain || options.is_null()))?;
        require(!map.is_null())?;
        // SAFETY: as promised by the caller. The options' fields are read only if the struct says that it has them.
        unsafe {
            let shape @ [rows, cols] = [field!(map, rows), field!(map, cols)];
            require(is_plain || thin_cols(rows, cols).is_some())?;
            require((1..=LONGEST_SIDE).contains(&cols))?;
            require((1..=LONGEST_SIDE).contains(&rows))?;
            require(!output.is_null())?;
            require(output.is_aligned())?;
            if !options.is_null() {
                require(field!(options, struct_size) as usize == size_of::<dungeon_options>())?;
                require(field!(options, backend) == DUNGEON_BACKEND_AUTO)?;
                require(field!(options, workspace).is_null())?;
            }
            let (solver, size) = (&mut solver(options, self.kind).ok()?, field!(map, cell_size));
            // As a jump table, this would take ten instructions.
            match (size > 2, size) {
                (true, 4) => self.run_as::<i32>(shape, solver, work),
                _ if is_plain => None,
                (true, 8) => self.run_as::<i64>(shape, solver, work),
                (false, 2) => self.run_as::<i16>(shape, solver, work),
                (false, 1) => self.run_as::<i8>(shape, solver, work),
                _ => None,
            }
        }
    }

    /// # Safety
    /// As for `run`. The output is aligned and not null, and the map has this tiny shape and cells of this size.
    #[inline(always)]
    unsafe fn run_as<T: Cell>(
        self,
        [rows, cols]: [usize; 2],
        solver: &mut Solver,
        work: impl Work,
    ) -> Option<dungeon_status> {
        let Self { map, kind, output, room, .. } = self;
        // SAFETY: the caller vouches for the memory. The cells are packed and aligned.
        unsafe {
            require(field!(map, col_stride) as usize == size_of::<T>())?;
            require(field!(map, row_stride) as usize == cols * size_of::<T>())?;
            let cells = field!(map, cells).cast::<T>();
            require(!cells.is_null())?;
            require(cells.is_aligned())?;
            let map = Map::new(slice::from_raw_parts(cells, rows * cols), rows, cols).ok()?;
            let len = if kind == Kind::Table { rows * cols } else { 1 };
            require(len <= room)?;
            Some(status(work(solver, &map, slice::from_raw_parts_mut(output.cast(), len))))
        }
    }
}
