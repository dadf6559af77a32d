//! Shorter checks for calls on tiny maps, where the full ones would take most of the time.
//!
//! They pass only a packed map, with no options beyond rules and threads. Any other call, and any with a fault, is left
//! to `check`. So is every call on firmware, which has no room for a second copy.

use super::check::{HAS_ROOM, Kind, Request, Work};
use super::types::*;
use checked::Tiny;
use dungeon_core::{Cell, THIN_COLS, apart, seldom};

/// The rows and columns of the largest tiny map. Up to that width, the core has few kernels for each call on plain cells, so a
/// copy of the work is short. On taller maps the full checks matter little, and lanes can be faster. One row may be as long as
/// a column.
const TALLEST: usize = 32;
const WIDEST: usize = 8;

/// Reads one field of a struct that may not be aligned. Reading all at once would take more registers.
macro_rules! field {
    ($pointer:expr, $field:ident) => {
        (&raw const (*$pointer).$field).read_unaligned()
    };
}

mod checked;
mod plain;
mod table;

/// Gives `condition` a jump of its own, to code that lies out of the way.
#[inline(always)]
pub fn require(condition: bool) -> Option<()> {
    if !apart(condition) {
        seldom();
        return None;
    }
    Some(())
}

/// That the shape is tiny, with at most `widest` columns.
#[inline(always)]
fn check_shape([rows, cols]: [usize; 2], widest: usize) -> Option<()> {
    require((1..=widest.min(WIDEST)).contains(&cols))?;
    require((1..=TALLEST).contains(&rows))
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
    /// `run` for the least HP, with work of its own for tiny maps of at most `THIN_COLS` columns, of any type and with any
    /// rules. That work gets a row as a column.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    pub unsafe fn run_thin_or_any(
        self,
        if_thin: impl Work + Copy,
        work: impl Work,
    ) -> dungeon_status {
        // SAFETY: as promised by the caller.
        unsafe {
            match self.run_thin(if_thin) {
                Some(status) => status,
                None => self.run_apart::<true>(work),
            }
        }
    }

    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn run_thin(self, work: impl Work + Copy) -> Option<dungeon_status> {
        HAS_ROOM.then_some(())?;
        require(!self.map.is_null())?;
        // SAFETY: as promised by the caller. The width and the type are the map's, and the shape has as many cells.
        unsafe {
            let (rows, width) = (field!(self.map, rows), field!(self.map, cols));
            let shape = if apart(rows == 1) { [width, 1] } else { [rows, width] };
            check_shape(shape, THIN_COLS)?;
            self.check_output()?;
            let (size, width) = (field!(self.map, cell_size), Some(width));
            // As a jump table, this would take ten instructions.
            match (size > 2, size) {
                (true, 4) => self.tiny::<i32>(shape, width)?.run_thin(self.options, work),
                (true, 8) => self.tiny::<i64>(shape, width)?.run_thin(self.options, work),
                (false, 2) => self.tiny::<i16>(shape, width)?.run_thin(self.options, work),
                (false, 1) => self.tiny::<i8>(shape, width)?.run_thin(self.options, work),
                _ => None,
            }
        }
    }

    /// `run`, in a frame of its own, as a tiny map needs next to none. That takes the fields one by one, so that they stay
    /// in registers.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn run_apart<const KNOWS_DEFAULTS: bool>(self, work: impl Work) -> dungeon_status {
        #[cfg_attr(not(target_os = "none"), inline(never))]
        #[cfg_attr(target_os = "none", inline(always))]
        unsafe fn in_full<const KNOWS_DEFAULTS: bool>(
            map: *const dungeon_map,
            options: *const dungeon_options,
            work: impl Work,
            output: *mut i64,
            room: usize,
            kind: Kind,
        ) -> dungeon_status {
            let request = Request { map, options, kind, output, room };
            // SAFETY: as promised by the caller.
            unsafe {
                // Tiny maps that are not thin come here, and save a twentieth in a copy that knows the default options.
                match HAS_ROOM && KNOWS_DEFAULTS && options.is_null() {
                    true => Request { options: core::ptr::null(), ..request }.run(work),
                    false => request.run(work),
                }
            }
        }
        // SAFETY: as promised by the caller.
        unsafe {
            in_full::<KNOWS_DEFAULTS>(
                self.map,
                self.options,
                work,
                self.output,
                self.room,
                self.kind,
            )
        }
    }

    #[inline(always)]
    fn check_output(self) -> Option<()> {
        require(!self.output.is_null())?;
        require(self.output.is_aligned())
    }

    /// # Safety
    /// As for `run`. The map has this `width`, or else one row. It has cells of this size, and as many as the `shape`,
    /// which has passed `check_shape`, perhaps transposed. The request has passed `check_output`.
    #[inline(always)]
    unsafe fn tiny<T: Cell>(
        self,
        [rows, cols]: [usize; 2],
        width: Option<usize>,
    ) -> Option<Tiny<T>> {
        let Self { map, output, .. } = self;
        // SAFETY: as promised by the caller.
        let cells = unsafe {
            let is_one_cell = width.is_none() && cols == 1;
            require(is_one_cell || field!(map, col_stride) as usize == size_of::<T>())?;
            if let Some(width) = width {
                require(field!(map, row_stride) as usize == width * size_of::<T>())?;
            }
            field!(map, cells).cast::<T>()
        };
        require(!cells.is_null())?;
        require(cells.is_aligned())?;
        Some(Tiny { cells, rows, cols, output })
    }
}
