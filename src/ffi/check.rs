//! Turns the caller's pointers into the core's values, refusing in the order that the header promises.

use super::types::*;
use core::{mem::MaybeUninit, slice};
use dungeon_core::{
    Backend, Error, Error::*, Map, Options, Result, Solver, apart, is_edge_value, is_hp_value,
};

/// Whether there is room for copies of the checks, which firmware lacks.
pub const HAS_ROOM: bool = cfg!(not(target_os = "none"));

/// The most `i64` that an array can have.
const MAX_LEN: usize = isize::MAX as usize / 8;

/// Of several faults, the first in this list is reported. A null map or output comes before all.
const ORDER: [Error; 6] = [Empty, NullPointer, InvalidArgument, Unsupported, TooLarge, Misaligned];

#[inline(always)]
pub fn ensure(condition: bool, otherwise: Error) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

#[inline(always)]
pub fn status(result: Result) -> dungeon_status {
    result.map_or_else(|error| error as dungeon_status, |()| DUNGEON_OK)
}

/// The bytes that hold `len` values at any alignment, or `usize::MAX`.
pub fn workspace_bytes(len: usize) -> usize {
    len.saturating_mul(8).saturating_add(7)
}

/// What a call's 64-bit output is.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Need,
    /// A need for each map.
    Batch,
    /// It allows no `max_hp`.
    Gain,
    Table,
    /// A table, from a starting HP that is valid or not.
    Reach {
        has_valid_start: bool,
    },
    /// It is an input too, of needs or of HP.
    Edge {
        of_hp: bool,
    },
}

impl Kind {
    /// Whether a call can take so little time that the checks are worth copies of their own.
    #[inline(always)]
    fn can_be_brief(self) -> bool {
        HAS_ROOM && matches!(self, Self::Need | Self::Gain | Self::Table)
    }
}

/// What a call does with its checked arguments.
pub trait Work: FnOnce(&mut Solver, &Map, &mut [MaybeUninit<i64>]) -> Result {}
impl<F: FnOnce(&mut Solver, &Map, &mut [MaybeUninit<i64>]) -> Result> Work for F {}

/// The arguments that all calls but `dungeon_min_hp` share.
#[derive(Clone, Copy)]
pub struct Request {
    pub map: *const dungeon_map,
    pub options: *const dungeon_options,
    pub kind: Kind,
    pub output: *mut i64,
    /// The length that the caller says the output has.
    pub room: usize,
}

impl Request {
    /// Checks the arguments and hands them to `work`. The core checks the output's length.
    ///
    /// # Safety
    /// Each pointer is null or valid for what the header says of it.
    #[inline(always)]
    pub unsafe fn run(self, work: impl Work) -> dungeon_status {
        // SAFETY: as promised by the caller.
        unsafe {
            let view = core::convert::identity(
                #[inline(always)]
                |map: &dungeon_map| {
                    let strides = [map.row_stride, map.col_stride];
                    Map::from_raw_parts(
                        map.cells.cast(),
                        map.cell_size,
                        [map.rows, map.cols],
                        strides,
                    )
                },
            );
            self.run_on(view, work)
        }
    }

    /// As `run`, with any `view` of the cells.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    pub unsafe fn run_on<V>(
        self,
        view: impl Fn(&dungeon_map) -> Result<V>,
        work: impl FnOnce(&mut Solver, &V, &mut [MaybeUninit<i64>]) -> Result,
    ) -> dungeon_status {
        let Self { kind, output, room, .. } = self;
        if !apart(!self.map.is_null()) || output.is_null() {
            return DUNGEON_ERR_NULL_POINTER;
        }
        // SAFETY: the caller vouches for the memory, and the output is aligned and not too long.
        // Some FFIs do not align the structs they build.
        unsafe {
            let map = self.map.read_unaligned();
            let cells = match view(&map) {
                Ok(cells) => cells,
                Err(fault) => {
                    return first_fault(self.map, self.options, kind, output, room, Some(fault));
                }
            };
            if let Ok(len) = self.output_len(&map)
                && let Ok(mut solver) = match kind.can_be_brief() {
                    true => solver(self.options, kind),
                    false if HAS_ROOM && self.options.is_null() => Ok(Solver::default()),
                    false => shared_solver(self.options, kind),
                }
            {
                let output = slice::from_raw_parts_mut(output.cast(), len.min(room));
                return status(work(&mut solver, &cells, output));
            }
            first_fault(self.map, self.options, kind, output, room, None)
        }
    }

    /// How many values the call fills, if that can be done.
    #[inline(always)]
    fn output_len(self, map: &dungeon_map) -> Result<usize> {
        let len = match self.kind {
            Kind::Table | Kind::Reach { .. } => map.rows.saturating_mul(map.cols),
            Kind::Edge { .. } => map.cols,
            Kind::Need | Kind::Batch | Kind::Gain => self.room,
        };
        ensure(len <= MAX_LEN, TooLarge)?;
        ensure(self.output.is_aligned(), Misaligned).map(|()| len)
    }
}

/// # Safety
/// The options are null, or have as many bytes as their first field says. The workspace is null,
/// or has as many as its size says, which nothing else uses for `'a`.
#[inline(always)]
pub unsafe fn solver<'a>(options: *const dungeon_options, kind: Kind) -> Result<Solver<'a>> {
    if options.is_null() {
        return Ok(Solver::default());
    }
    let known = size_of::<dungeon_options>();
    // SAFETY: nothing is read beyond the size that the struct states.
    let given = unsafe {
        let size = options.cast::<u32>().read_unaligned() as usize;
        let is_zero = |index| options.cast::<u8>().add(index).read() == 0;
        ensure(size == known || size > known && (known..size).all(is_zero), InvalidArgument)?;
        options.read_unaligned()
    };
    ensure(given.max_hp == 0 || kind != Kind::Gain, InvalidArgument)?;
    let options = rules(given.flags, given.max_hp)?
        .threads(given.threads as usize)
        .backend(Backend::from_code(given.backend).ok_or(InvalidArgument)?);
    let solver = Solver::new(options)?;
    if given.workspace.is_null() {
        return Ok(solver);
    }
    // Seven bytes are set aside at any alignment, so that a size is never enough by luck.
    let len = given.workspace_size.min(isize::MAX as usize).saturating_sub(7) / 8;
    let start = given.workspace.wrapping_byte_add(given.workspace.addr().wrapping_neg() % 8);
    // SAFETY: these values are aligned, and lie inside the workspace.
    Ok(solver.with_workspace(unsafe {
        slice::from_raw_parts_mut(start.cast::<MaybeUninit<i64>>(), len)
    }))
}

/// Options with only these rules.
#[inline(always)]
pub fn rules(flags: u32, max_hp: i64) -> Result<Options> {
    ensure(flags & !DUNGEON_FLAG_WALLS == 0, InvalidArgument)?;
    Ok(Options::new()
        .walls(flags & DUNGEON_FLAG_WALLS != 0)
        .max_hp((max_hp != 0).then_some(max_hp)))
}

/// `solver`, in one copy for all the calls that can spare the time.
///
/// # Safety
/// As for `solver`.
#[cfg_attr(not(target_os = "none"), inline(never))]
#[cfg_attr(target_os = "none", inline(always))]
unsafe fn shared_solver<'a>(options: *const dungeon_options, kind: Kind) -> Result<Solver<'a>> {
    // SAFETY: as promised by the caller.
    unsafe { solver(options, kind) }
}

/// The status of a `Request` that has a fault, perhaps the one `in_cells`. It takes the fields one by
/// one so that good calls need not store them.
///
/// # Safety
/// As for `Request::run`, and neither the map nor the output is null.
#[cold]
#[inline(never)]
unsafe fn first_fault(
    map: *const dungeon_map,
    options: *const dungeon_options,
    kind: Kind,
    output: *mut i64,
    room: usize,
    in_cells: Option<Error>,
) -> dungeon_status {
    let request = Request { map, options, kind, output, room };
    // SAFETY: as promised by the caller. An edge has the values that its length says.
    let faults = unsafe {
        let map = map.read_unaligned();
        let is_valid =
            if kind == (Kind::Edge { of_hp: true }) { is_hp_value } else { is_edge_value };
        let is_bad_edge = matches!(kind, Kind::Edge { .. })
            && sides_fit(map.rows, map.cols)
            && map.cols <= MAX_LEN
            && !(0..room.min(map.cols)).all(|col| is_valid(output.add(col).read_unaligned()));
        [
            in_cells,
            shared_solver(options, kind).err(),
            request.output_len(&map).err(),
            (is_bad_edge || kind == Kind::Reach { has_valid_start: false })
                .then_some(InvalidArgument),
        ]
    };
    status(ORDER.into_iter().try_for_each(|fault| ensure(!faults.contains(&Some(fault)), fault)))
}

/// The checks of `dungeon_min_hp`.
///
/// # Safety
/// `cells` is null or points to `rows * cols` cells that last for `'a`.
#[inline(always)]
pub unsafe fn packed<'a>(
    cells: *const i32,
    rows: usize,
    cols: usize,
    out: *mut i32,
) -> Result<&'a [i32]> {
    ensure(!out.is_null(), NullPointer)?;
    ensure(rows > 0 && cols > 0, Empty)?;
    ensure(!cells.is_null(), NullPointer)?;
    let len = rows
        .checked_mul(cols)
        .filter(|&len| sides_fit(rows, cols) && len <= isize::MAX as usize / 4);
    let len = len.ok_or(TooLarge)?;
    ensure(cells.is_aligned() && out.is_aligned(), Misaligned)?;
    // SAFETY: the cells are aligned and not too many, and the caller vouches for them.
    Ok(unsafe { slice::from_raw_parts(cells, len) })
}

#[inline(always)]
fn sides_fit(rows: usize, cols: usize) -> bool {
    rows.saturating_add(cols) <= dungeon_core::MAX_SIDES
}
