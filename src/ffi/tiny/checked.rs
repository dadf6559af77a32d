//! A tiny map that has passed the shorter checks, and the small frames in which it is solved.

use super::{TALLEST, require};
use crate::ffi::check::{Work, rules, status};
use crate::ffi::types::*;
use core::{hint::assert_unchecked, slice};
use dungeon_core::{Cell, FEW_COLS, Map, Options, Solver, THIN_COLS, apart};

/// A tiny, packed map and an output, in which no fault has been found. The length of a table is still to be checked.
#[derive(Clone, Copy)]
pub struct Tiny<T> {
    pub cells: *const T,
    pub rows: usize,
    pub cols: usize,
    pub output: *mut i64,
}

impl<T: Cell> Tiny<T> {
    /// # Safety
    /// `Request::tiny` has given it, for a request of one value.
    #[inline(always)]
    pub unsafe fn run(self, options: Options, work: impl Work) -> dungeon_status {
        let Self { cells, rows, cols, output } = self;
        // SAFETY: the request vouches for the memory, and the checks for the sides and the alignment.
        let (cells, output) = unsafe {
            assert_unchecked((1..=TALLEST).contains(&rows));
            assert_unchecked((1..=TALLEST).contains(&cols));
            (slice::from_raw_parts(cells, rows * cols), slice::from_raw_parts_mut(output.cast(), 1))
        };
        status(match (Map::new(cells, rows, cols), Solver::new(options)) {
            (Ok(map), Ok(mut solver)) => work(&mut solver, &map, output),
            (Err(fault), _) | (_, Err(fault)) => Err(fault),
        })
    }

    /// `run` with no rules, in a frame of its own. The caller can jump there, and then needs none.
    ///
    /// # Safety
    /// As for `run`, and the columns are within `FEWEST..=MOST`.
    #[inline(always)]
    pub unsafe fn run_apart<const FEWEST: usize, const MOST: usize>(
        self,
        work: impl Work,
    ) -> dungeon_status {
        /// The work's own arguments come third, where the C function of the route has them.
        #[inline(never)]
        unsafe fn plain<T: Cell, const FEWEST: usize, const MOST: usize>(
            cells: *const T,
            rows: usize,
            work: impl Work,
            output: *mut i64,
            cols: usize,
        ) -> dungeon_status {
            // SAFETY: as promised by the caller.
            unsafe {
                assert_unchecked((FEWEST..=MOST).contains(&cols));
                Tiny { cells, rows, cols, output }.run(Options::new(), work)
            }
        }
        // SAFETY: as promised by the caller.
        unsafe { plain::<T, FEWEST, MOST>(self.cells, self.rows, work, self.output, self.cols) }
    }

    /// The same with the request's `options`, unless those ask for more than rules and threads.
    ///
    /// # Safety
    /// As for `run`, with at most `THIN_COLS` columns. The options are null, or have as many bytes as their first field says.
    #[inline(always)]
    pub unsafe fn run_thin(
        self,
        options: *const dungeon_options,
        work: impl Work,
    ) -> Option<dungeon_status> {
        #[inline(never)]
        unsafe fn ruled<T: Cell, const FEWEST: usize, const MOST: usize>(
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
                assert_unchecked((FEWEST..=MOST).contains(&cols));
                let (flags, max_hp) = (field!(options, flags), field!(options, max_hp));
                match rules(flags, max_hp) {
                    Ok(_) if apart(flags == 0) && max_hp == 0 => {
                        tiny.run_apart::<FEWEST, MOST>(work)
                    }
                    Ok(rules) => tiny.run(rules, work),
                    Err(fault) => status(Err(fault)),
                }
            }
        }
        // The wider maps have functions of their own, so that the others need not save registers.
        const MORE_COLS: usize = FEW_COLS + 1;
        let Self { cells, rows, cols, output } = self;
        // SAFETY: as promised by the caller. The options' fields are read only if the struct says that it has them.
        unsafe {
            if options.is_null() {
                return Some(match cols {
                    MORE_COLS.. => self.run_apart::<MORE_COLS, THIN_COLS>(work),
                    _ => self.run_apart::<1, FEW_COLS>(work),
                });
            }
            require(field!(options, struct_size) as usize == size_of::<dungeon_options>())?;
            require(field!(options, backend) == DUNGEON_BACKEND_AUTO)?;
            require(field!(options, workspace).is_null())?;
            Some(match cols {
                MORE_COLS.. => {
                    ruled::<T, MORE_COLS, THIN_COLS>(cells, options, output, rows, cols, work)
                }
                _ => ruled::<T, 1, FEW_COLS>(cells, options, output, rows, cols, work),
            })
        }
    }
}
