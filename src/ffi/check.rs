//! Turns the caller's pointers into checked values, refusing in the order that the header promises.

use super::types::*;
use crate::error::{Error::*, Result, ensure};
use crate::map::{Layout, Map, Stack};
use crate::rules::{NO_WAY, Rules};
use crate::workspace::{self, Scratch};
use crate::{arch::Backend, tile::Job};
use core::{mem::MaybeUninit, slice};

const MAX_SPAN: usize = isize::MAX as usize;

/// The arguments of any call. The defaults are those of a call on one map with no output array.
pub struct Request {
    pub map: *const dungeon_map,
    pub options: *const dungeon_options,
    /// How many maps there are, and the bytes from one to the next.
    pub stack: (usize, isize),
    /// The 64-bit output, the room the caller says it has, and how much of it a shape fills.
    pub output: *mut i64,
    pub output_len: usize,
    pub needs: Needs,
    /// The route's buffer and its size.
    pub moves: Option<(*mut u8, usize)>,
    /// The debts of scratch that a shape takes, if the call takes any.
    pub scratch_len: Option<fn(usize, usize) -> usize>,
    pub takes_cap: bool,
}

#[derive(PartialEq)]
pub enum Needs {
    OnePerMap,
    Table,
    /// One for each column, which is an input too.
    Edge,
}

pub struct Checked<'a> {
    pub job: Job,
    pub stack: Stack,
    pub output: Scratch<'a>,
    pub moves: &'a mut [MaybeUninit<u8>],
    pub workspace: Option<Scratch<'a>>,
}

impl Request {
    pub fn new(map: *const dungeon_map, options: *const dungeon_options, output: *mut i64) -> Self {
        let scratch_len = Some(crate::solve::scratch_len as fn(usize, usize) -> usize);
        let needs = Needs::OnePerMap;
        Self {
            map,
            options,
            stack: (1, 0),
            output,
            output_len: 1,
            needs,
            moves: None,
            scratch_len,
            takes_cap: true,
        }
    }

    /// # Safety
    /// Each pointer is null or valid for what the header says of it, for as long as `'a`.
    pub unsafe fn check<'a>(&self) -> Result<Checked<'a>> {
        let (count, map_stride) = self.stack;
        let no_moves = self.moves.is_some_and(|(moves, _)| moves.is_null());
        ensure(!self.map.is_null() && !self.output.is_null() && !no_moves, NullPointer)?;
        // SAFETY: it is not null. Some FFIs do not align the structs they build.
        let map = unsafe { self.map.read_unaligned() };
        check_present(&map)?;

        let dimensions =
            [(map.rows, map.row_stride), (map.cols, map.col_stride), (count, map_stride)];
        let dimensions = dimensions.map(|(len, stride)| (len, if len > 1 { stride } else { 0 }));
        ensure(matches!(map.cell_size, 1 | 2 | 4 | 8), InvalidArgument)?;
        ensure(dimensions.iter().all(|&(len, stride)| len == 1 || stride != 0), InvalidArgument)?;
        // SAFETY: it is null or valid.
        let options = unsafe { read_options(self.options) }?;
        ensure(self.takes_cap || options.max_hp == 0, InvalidArgument)?;
        if self.needs == Needs::Edge && sides_fit(&map) && map.cols <= MAX_SPAN / 8 {
            // SAFETY: the edge has `output_len` values. Its alignment is checked later.
            let value = |col| unsafe { self.output.add(col).read_unaligned() };
            let valid = |need| (1..=1 << 62).contains(&need) || need == NO_WAY;
            ensure((0..map.cols.min(self.output_len)).map(value).all(valid), InvalidArgument)?;
        }
        let backend = Backend::numbered(options.backend).ok_or(Unsupported)?;

        let outputs = match self.needs {
            Needs::OnePerMap => count,
            Needs::Table => map.rows.saturating_mul(map.cols),
            Needs::Edge => map.cols,
        };
        let span = dimensions.iter().fold(map.cell_size, |span, &(len, stride)| {
            span.saturating_add((len - 1).saturating_mul(stride.unsigned_abs()))
        });
        ensure(sides_fit(&map) && span <= MAX_SPAN && outputs <= MAX_SPAN / 8, TooLarge)?;

        let low_bits =
            dimensions.iter().fold(map.cells.addr(), |bits, &(_, stride)| bits | stride as usize);
        let alignment = map.cell_size.min(align_of::<i64>());
        ensure(low_bits & (alignment - 1) == 0 && self.output.is_aligned(), Misaligned)?;

        let route_len = map.rows + map.cols - 1;
        ensure(self.output_len >= outputs, BufferTooSmall)?;
        ensure(self.moves.is_none_or(|(_, size)| size >= route_len), BufferTooSmall)?;
        let has_workspace = !options.workspace.is_null();
        let scratch_len =
            self.scratch_len.filter(|_| has_workspace).map(|len| len(map.rows, map.cols));
        let enough = |len| options.workspace_size.min(MAX_SPAN) >= workspace::bytes(len);
        ensure(scratch_len.is_none_or(enough), BufferTooSmall)?;

        let rules = Rules {
            floor: true,
            cap: if options.max_hp == 0 { Rules::PLAIN.cap } else { options.max_hp - 1 },
            walls: options.flags & DUNGEON_FLAG_WALLS != 0,
        };
        let threads = if has_workspace { 1 } else { options.threads.max(1) as usize };
        // A dimension of 1 counts as the wider-spaced, so that kernels read along the other.
        let [row_stride, col_stride, map_stride] =
            dimensions.map(|(len, stride)| if len > 1 { stride } else { isize::MAX });
        let layout = Layout { origin: map.cells.cast(), row_stride, col_stride };
        // SAFETY: the caller vouches for the memory. The checks above have shown that the pointers
        // are aligned and not null, and the lengths within the buffers. `bytes` allows for the
        // workspace's alignment.
        unsafe {
            let aligned =
                options.workspace.wrapping_byte_add(options.workspace.addr().wrapping_neg() % 8);
            Ok(Checked {
                job: Job { rules, backend, threads },
                stack: Stack::new(
                    Map::new(layout, map.rows, map.cols, map.cell_size),
                    count,
                    map_stride,
                ),
                output: slice::from_raw_parts_mut(self.output.cast(), outputs),
                moves: self.moves.map_or(&mut [], |(moves, _)| {
                    slice::from_raw_parts_mut(moves.cast(), route_len)
                }),
                workspace: scratch_len.map(|len| slice::from_raw_parts_mut(aligned.cast(), len)),
            })
        }
    }
}

/// The checks that apply to a packed `i32` map. Tiny maps cannot afford the general ones.
///
/// # Safety
/// `cells` is null or points to `rows * cols` cells that outlast the result.
#[inline(always)]
pub unsafe fn packed(cells: *const i32, rows: usize, cols: usize, out: *mut i32) -> Result<Map> {
    let map =
        dungeon_map { cells: cells.cast(), rows, cols, row_stride: 0, col_stride: 4, cell_size: 4 };
    ensure(!out.is_null(), NullPointer)?;
    check_present(&map)?;
    ensure(
        sides_fit(&map) && rows.checked_mul(cols).is_some_and(|len| len <= MAX_SPAN / 4),
        TooLarge,
    )?;
    ensure(cells.is_aligned() && out.is_aligned(), Misaligned)?;
    let layout = Layout { origin: cells.cast(), row_stride: 4 * cols as isize, col_stride: 4 };
    // SAFETY: the cells are aligned, and the caller vouches for them.
    Ok(unsafe { Map::new(layout, rows, cols, 4) })
}

fn check_present(map: &dungeon_map) -> Result {
    ensure(map.rows > 0 && map.cols > 0, Empty)?;
    ensure(!map.cells.is_null(), NullPointer)
}

fn sides_fit(map: &dungeon_map) -> bool {
    map.rows.saturating_add(map.cols) <= 1 << 31
}

/// # Safety
/// `options` is null, or points to at least as many bytes as its first field says.
unsafe fn read_options(options: *const dungeon_options) -> Result<dungeon_options> {
    if options.is_null() {
        return Ok(dungeon_options::default());
    }
    let known = size_of::<dungeon_options>();
    // SAFETY: nothing is read beyond the size that the struct states.
    let options = unsafe {
        let size = options.cast::<u32>().read_unaligned() as usize;
        ensure(size >= known, InvalidArgument)?;
        ensure((known..size).all(|i| options.cast::<u8>().add(i).read() == 0), InvalidArgument)?;
        options.read_unaligned()
    };
    let valid = options.flags & !DUNGEON_FLAG_WALLS == 0
        && options.backend <= DUNGEON_BACKEND_NEON
        && options.max_hp >= 0;
    ensure(valid, InvalidArgument)?;
    Ok(options)
}
