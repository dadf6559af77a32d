//! Shorter checks for calls on tiny maps, where the full ones would take most of the time.
//!
//! They pass only a packed map, with no options beyond rules and threads. Any other call, and any with a fault, is left
//! to `check`. So is every call on firmware, which has no room for a second copy.

use super::check::{HAS_ROOM, Kind, Request, Work, rules, status};
use super::types::*;
use core::{hint::assert_unchecked, slice};
use dungeon_core::{Cell, Map, Options, Solver, apart, seldom, thin_cols};

/// Up to this, the core has one kernel for each call on plain cells, so a copy of the work is short.
const LONGEST_SIDE: usize = 8;

/// Reads one field of a struct that may not be aligned. Reading all at once would take more registers.
macro_rules! field {
    ($pointer:expr, $field:ident) => {
        (&raw const (*$pointer).$field).read_unaligned()
    };
}

#[inline(always)]
fn require(condition: bool) -> Option<()> {
    if !apart(condition) {
        seldom();
        return None;
    }
    Some(())
}

#[inline(always)]
fn is_short(side: usize) -> bool {
    (1..=LONGEST_SIDE).contains(&side)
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
    /// `run`, with a second copy of `work` for tiny maps of `i32` that have no options. The output is one value, or a table.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    pub unsafe fn run_plain_or_any(self, work: impl Work + Copy) -> dungeon_status {
        // SAFETY: as promised by the caller.
        unsafe {
            match self.plain() {
                Some(tiny) => tiny.run(Options::new(), self.kind, work),
                None => self.run_apart::<false>(work),
            }
        }
    }

    /// The same for one value, with more copies for a row and for a column. On those, the frame that other maps need would
    /// take a fifth of the time.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    pub unsafe fn run_line_or_any(self, work: impl Work + Copy) -> dungeon_status {
        // SAFETY: as promised by the caller.
        unsafe {
            match self.plain() {
                Some(tiny) if tiny.rows == 1 => tiny.run(Options::new(), Kind::Need, work),
                Some(tiny) if tiny.cols == 1 => tiny.run(Options::new(), Kind::Need, work),
                Some(tiny) => tiny.run_apart(work),
                None => self.run_apart::<false>(work),
            }
        }
    }

    /// `run` for one value, with work of its own for tiny maps that have `thin_cols`, of any type and with any rules.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    pub unsafe fn run_thin_or_any(
        self,
        if_thin: impl Work + Copy,
        work: impl Work,
    ) -> dungeon_status {
        // SAFETY: as promised by the caller. The shape and the type are the map's.
        unsafe {
            let status = self.shape(true).and_then(
                #[inline(always)]
                |shape| {
                    let size = field!(self.map, cell_size);
                    // As a jump table, this would take ten instructions.
                    match (size > 2, size) {
                        (true, 4) => self.tiny::<i32>(shape)?.run_thin(self.options, if_thin),
                        (true, 8) => self.tiny::<i64>(shape)?.run_thin(self.options, if_thin),
                        (false, 2) => self.tiny::<i16>(shape)?.run_thin(self.options, if_thin),
                        (false, 1) => self.tiny::<i8>(shape)?.run_thin(self.options, if_thin),
                        _ => None,
                    }
                },
            );
            match status {
                Some(status) => status,
                None => self.run_apart::<true>(work),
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

    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn plain(self) -> Option<Tiny<i32>> {
        HAS_ROOM.then_some(())?;
        require(self.options.is_null())?;
        // SAFETY: as promised by the caller. The shape and the type are the map's.
        unsafe {
            let shape = self.shape(false)?;
            require(field!(self.map, cell_size) == 4)?;
            self.tiny(shape)
        }
    }

    /// That of a tiny map, which may have to be thin. The output is then aligned and not null.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn shape(self, is_thin: bool) -> Option<[usize; 2]> {
        HAS_ROOM.then_some(())?;
        require(!self.map.is_null())?;
        // SAFETY: as promised by the caller.
        let [rows, cols] = unsafe { [field!(self.map, rows), field!(self.map, cols)] };
        // Any row is thin. With no jump of its own for that, the test would take six instructions.
        require(!is_thin || apart(rows == 1) || thin_cols(rows, cols).is_some())?;
        require(is_short(cols))?;
        require(is_short(rows))?;
        require(!self.output.is_null())?;
        require(self.output.is_aligned())?;
        Some([rows, cols])
    }

    /// # Safety
    /// As for `run`. The map has this `shape`, and cells of this size.
    #[inline(always)]
    unsafe fn tiny<T: Cell>(self, [rows, cols]: [usize; 2]) -> Option<Tiny<T>> {
        let Self { map, kind, output, room, .. } = self;
        // SAFETY: as promised by the caller.
        let cells = unsafe {
            require(field!(map, col_stride) as usize == size_of::<T>())?;
            require(field!(map, row_stride) as usize == cols * size_of::<T>())?;
            field!(map, cells).cast::<T>()
        };
        require(!cells.is_null())?;
        require(cells.is_aligned())?;
        require(output_len(kind, rows, cols) <= room)?;
        Some(Tiny { cells, rows, cols, output })
    }
}

#[inline(always)]
fn output_len(kind: Kind, rows: usize, cols: usize) -> usize {
    if kind == Kind::Table { rows * cols } else { 1 }
}

/// A tiny, packed map and an output, in which no fault has been found.
#[derive(Clone, Copy)]
struct Tiny<T> {
    cells: *const T,
    rows: usize,
    cols: usize,
    output: *mut i64,
}

impl<T: Cell> Tiny<T> {
    /// # Safety
    /// `Request::tiny` has given it, for a request of this `kind`.
    #[inline(always)]
    unsafe fn run(self, options: Options, kind: Kind, work: impl Work) -> dungeon_status {
        let Self { cells, rows, cols, output } = self;
        // SAFETY: the request vouches for the memory, and the checks for the sides, the alignment and the room.
        let (cells, output) = unsafe {
            assert_unchecked(is_short(rows));
            assert_unchecked(is_short(cols));
            (
                slice::from_raw_parts(cells, rows * cols),
                slice::from_raw_parts_mut(output.cast(), output_len(kind, rows, cols)),
            )
        };
        status(match (Map::new(cells, rows, cols), Solver::new(options)) {
            (Ok(map), Ok(mut solver)) => work(&mut solver, &map, output),
            (Err(fault), _) | (_, Err(fault)) => Err(fault),
        })
    }

    /// `run` for one value and no rules, in a frame of its own. The caller can jump there, and then needs none.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn run_apart(self, work: impl Work) -> dungeon_status {
        #[inline(never)]
        unsafe fn plain<T: Cell>(
            cells: *const T,
            rows: usize,
            output: *mut i64,
            cols: usize,
            work: impl Work,
        ) -> dungeon_status {
            // SAFETY: as promised by the caller.
            unsafe { Tiny { cells, rows, cols, output }.run(Options::new(), Kind::Need, work) }
        }
        // SAFETY: as promised by the caller.
        unsafe { plain(self.cells, self.rows, self.output, self.cols, work) }
    }

    /// The same with the request's `options`, unless those ask for more than rules and threads.
    ///
    /// # Safety
    /// As for `run`. The options are null, or have as many bytes as their first field says.
    #[inline(always)]
    unsafe fn run_thin(
        self,
        options: *const dungeon_options,
        work: impl Work,
    ) -> Option<dungeon_status> {
        #[inline(never)]
        unsafe fn ruled<T: Cell>(
            cells: *const T,
            options: *const dungeon_options,
            output: *mut i64,
            rows: usize,
            cols: usize,
            work: impl Work,
        ) -> dungeon_status {
            let tiny = Tiny { cells, rows, cols, output };
            // SAFETY: as promised by the caller.
            unsafe {
                let (flags, max_hp) = (field!(options, flags), field!(options, max_hp));
                match rules(flags, max_hp) {
                    Ok(_) if apart(flags == 0) && max_hp == 0 => tiny.run_apart(work),
                    Ok(rules) => tiny.run(rules, Kind::Need, work),
                    Err(fault) => status(Err(fault)),
                }
            }
        }
        // SAFETY: as promised by the caller. The options' fields are read only if the struct says that it has them.
        unsafe {
            if options.is_null() {
                return Some(self.run_apart(work));
            }
            require(field!(options, struct_size) as usize == size_of::<dungeon_options>())?;
            require(field!(options, backend) == DUNGEON_BACKEND_AUTO)?;
            require(field!(options, workspace).is_null())?;
            Some(ruled(self.cells, options, self.output, self.rows, self.cols, work))
        }
    }
}
