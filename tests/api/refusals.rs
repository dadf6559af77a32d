//! Every refusal, in the promised order, and that it writes nothing.

use crate::grid::or_null;
use dungeon::*;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

static CELLS: [i64; 8] = [0; 8];
const UNTOUCHED: [i64; 16] = [5; 16];

/// Good arguments for a 2 x 3 map, to be spoilt.
#[derive(Clone, Copy)]
struct Args {
    map: Option<dungeon_map>,
    options: dungeon_options,
    /// The output's offset in its buffer, in bytes, or `None` for a null pointer.
    out: Option<usize>,
    /// The rows and columns for which the buffers are made.
    room: [usize; 2],
    /// How much too small every buffer is.
    short: usize,
}

type Spoil = fn(&mut Args);

fn map(args: &mut Args) -> &mut dungeon_map {
    args.map.as_mut().unwrap()
}

/// The status of solve, max_gain, solve_batch, route, table, solve_band, reach and reach_band.
fn statuses(spoil: impl Fn(&mut Args)) -> [i32; 8] {
    let good = dungeon_map {
        cells: CELLS.as_ptr().cast(),
        rows: 2,
        cols: 3,
        row_stride: 12,
        col_stride: 4,
        cell_size: 4,
    };
    let mut args =
        Args { map: Some(good), options: Default::default(), out: Some(0), room: [2, 3], short: 0 };
    spoil(&mut args);
    let statuses = statuses_with(&args, &args.options);
    assert_eq!(
        statuses_with(&args, or_null(&args.options)),
        statuses,
        "with NULL for the defaults"
    );
    statuses
}

fn statuses_with(args: &Args, options: *const dungeon_options) -> [i32; 8] {
    let (map, short) = (args.map.as_ref().map_or(null(), |map| map), args.short);
    let [rows, cols] = args.room;
    let [moves_size, table_len, edge_len] =
        [rows + cols - 1, rows * cols, cols].map(|len| len - short);
    std::array::from_fn(|call| {
        // Read at any offset, these bytes are valid edge values.
        let (mut buffer, mut moves) = ([0x0505_0505_0505_0505i64; 16], UNTOUCHED);
        let before = buffer;
        let out =
            args.out.map_or(null_mut(), |offset| buffer.as_mut_ptr().wrapping_byte_add(offset));
        let status = unsafe {
            match call {
                0 => dungeon_solve(map, options, out),
                1 => dungeon_max_gain(map, options, out),
                2 => dungeon_solve_batch(map, 2, 24, options, out),
                3 => dungeon_route(map, options, moves.as_mut_ptr().cast(), moves_size, out),
                4 => dungeon_table(map, options, out, table_len),
                5 => dungeon_solve_band(map, options, out, edge_len),
                6 => dungeon_reach(map, options, 1, out, table_len),
                _ => dungeon_reach_band(map, options, out, edge_len),
            }
        };
        assert!(status == DUNGEON_OK || (buffer, moves) == (before, UNTOUCHED));
        status
    })
}

/// In the order in which they are checked.
const FAULTS: &[(i32, Spoil)] = &[
    (DUNGEON_ERR_NULL_POINTER, |a| a.map = None),
    (DUNGEON_ERR_NULL_POINTER, |a| a.out = None),
    (DUNGEON_ERR_EMPTY, |a| map(a).rows = 0),
    (DUNGEON_ERR_EMPTY, |a| map(a).cols = 0),
    (DUNGEON_ERR_NULL_POINTER, |a| map(a).cells = null()),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| map(a).cell_size = 0),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| map(a).cell_size = 3),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| map(a).cell_size = 16),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| map(a).row_stride = 0),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| map(a).col_stride = 0),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| a.options.flags = 2),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| a.options.backend = 5),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| a.options.max_hp = -1),
    (DUNGEON_ERR_INVALID_ARGUMENT, |a| a.options.struct_size -= 1),
    (DUNGEON_ERR_UNSUPPORTED, |a| {
        a.options.backend = if cfg!(target_arch = "aarch64") { 2 } else { 4 }
    }),
    (DUNGEON_ERR_TOO_LARGE, |a| map(a).rows = (1 << 31) - 2),
    (DUNGEON_ERR_TOO_LARGE, |a| map(a).cols = usize::MAX),
    (DUNGEON_ERR_TOO_LARGE, |a| map(a).row_stride = isize::MIN),
    (DUNGEON_ERR_TOO_LARGE, |a| map(a).row_stride = isize::MAX - 11),
    (DUNGEON_ERR_TOO_LARGE, |a| map(a).col_stride = isize::MAX - 3),
    (DUNGEON_ERR_MISALIGNED, |a| map(a).cells = CELLS.as_ptr().wrapping_byte_add(2).cast()),
    (DUNGEON_ERR_MISALIGNED, |a| map(a).row_stride = 13),
    (DUNGEON_ERR_MISALIGNED, |a| map(a).col_stride = 6),
    (DUNGEON_ERR_MISALIGNED, |a| a.out = Some(2)),
];

#[test]
fn each_fault_is_refused_ahead_of_all_later_ones() {
    assert_eq!(statuses(|_| {}), [DUNGEON_OK; 8]);
    for (first, &(status, spoil)) in FAULTS.iter().enumerate() {
        assert_eq!(statuses(spoil), [status; 8], "fault {first}");
        for (second, (_, also)) in FAULTS.iter().enumerate().skip(first + 1) {
            let both = |args: &mut Args| {
                also(args);
                spoil(args);
                args.short = 1;
            };
            assert_eq!(statuses(both), [status; 8], "faults {first} and {second}");
        }
    }
}

/// Short rows and columns have checks of their own.
#[test]
fn a_line_is_refused_as_other_maps_are() {
    let (ok, small) = (DUNGEON_OK, DUNGEON_ERR_BUFFER_TOO_SMALL);
    for room @ [rows, cols] in [[1, 1], [1, 3], [1, 9], [3, 1]] {
        let with = |spoil: Spoil| {
            statuses(|a| {
                *map(a) = dungeon_map { rows, cols, row_stride: 4 * cols as isize, ..*map(a) };
                a.room = room;
                spoil(a);
            })
        };
        assert_eq!(with(|_| {}), [ok; 8]);
        assert_eq!(with(|a| a.short = 1), [ok, ok, ok, small, small, small, small, small]);
        let faults: [(i32, Spoil); 5] = [
            (DUNGEON_ERR_NULL_POINTER, |a| a.out = None),
            (DUNGEON_ERR_NULL_POINTER, |a| map(a).cells = null()),
            (DUNGEON_ERR_INVALID_ARGUMENT, |a| map(a).cell_size = 3),
            (DUNGEON_ERR_MISALIGNED, |a| map(a).cells = CELLS.as_ptr().wrapping_byte_add(2).cast()),
            (DUNGEON_ERR_MISALIGNED, |a| a.out = Some(2)),
        ];
        for (fault, (status, spoil)) in faults.into_iter().enumerate() {
            assert_eq!(with(spoil), [status; 8], "fault {fault} on {rows} x {cols}");
        }
    }
}

#[test]
fn packed_cells_of_any_size_must_be_there_and_aligned() {
    for size in [1, 2, 4, 8] {
        let with = |cells: *const i64| {
            statuses(|a| {
                let (row_stride, col_stride) = (3 * size as isize, size as isize);
                let cells = cells.cast();
                *map(a) = dungeon_map {
                    cells,
                    rows: 1,
                    row_stride,
                    col_stride,
                    cell_size: size,
                    ..*map(a)
                };
            })
        };
        let odd = if size == 1 { DUNGEON_OK } else { DUNGEON_ERR_MISALIGNED };
        assert_eq!(with(CELLS.as_ptr()), [DUNGEON_OK; 8]);
        assert_eq!(with(CELLS.as_ptr().wrapping_byte_add(1)), [odd; 8]);
        assert_eq!(with(null()), [DUNGEON_ERR_NULL_POINTER; 8]);
    }
}

#[test]
fn small_buffers_are_refused() {
    let (ok, small) = (DUNGEON_OK, DUNGEON_ERR_BUFFER_TOO_SMALL);
    assert_eq!(statuses(|args| args.short = 1), [ok, ok, ok, small, small, small, small, small]);
    let mut room = [0u8; 200];
    let workspace = room.as_mut_ptr().cast();
    let with = |workspace_size| {
        statuses(|a| a.options = dungeon_options { workspace, workspace_size, ..a.options })
    };
    assert_eq!(
        with(dungeon_workspace_size(2, 3) - 1),
        [small, small, small, small, ok, ok, ok, ok]
    );
    assert_eq!(with(dungeon_route_workspace_size(2, 3) - 1), [ok, ok, ok, small, ok, ok, ok, ok]);
    assert_eq!(with(dungeon_route_workspace_size(2, 3)), [ok; 8]);
}

#[test]
fn the_stride_of_a_dimension_of_one_is_ignored() {
    for stride in [0, 1, isize::MIN] {
        assert_eq!(statuses(|a| (map(a).rows, map(a).row_stride) = (1, stride)), [DUNGEON_OK; 8]);
        assert_eq!(statuses(|a| (map(a).cols, map(a).col_stride) = (1, stride)), [DUNGEON_OK; 8]);
    }
}

#[test]
fn refusals_of_single_calls() {
    assert_eq!(
        statuses(|args| args.options.max_hp = 9),
        [0, DUNGEON_ERR_INVALID_ARGUMENT, 0, 0, 0, 0, 0, 0]
    );
    let map = dungeon_map {
        cells: CELLS.as_ptr().cast(),
        rows: 1,
        cols: 2,
        row_stride: 0,
        col_stride: 4,
        cell_size: 4,
    };
    let mut buffer = UNTOUCHED;
    let out = buffer.as_mut_ptr();
    unsafe {
        assert_eq!(dungeon_route(&map, null(), null_mut(), 9, out), DUNGEON_ERR_NULL_POINTER);
        assert_eq!(dungeon_solve_batch(&map, 2, 0, null(), out), DUNGEON_ERR_INVALID_ARGUMENT);
        assert_eq!(dungeon_solve_batch(&map, 2, 9, null(), out), DUNGEON_ERR_MISALIGNED);
        assert_eq!(
            dungeon_solve_batch(&map, 3, isize::MAX - 3, null(), out),
            DUNGEON_ERR_TOO_LARGE
        );
        assert_eq!(
            dungeon_solve_batch(&map, isize::MAX as usize / 8 + 1, 4, null(), out),
            DUNGEON_ERR_TOO_LARGE
        );
        assert_eq!(dungeon_solve_batch(null(), 0, 0, null(), out), DUNGEON_ERR_NULL_POINTER);
        assert_eq!(
            dungeon_solve_batch(&dungeon_map { cells: null(), ..map }, 0, 0, null(), null_mut()),
            DUNGEON_OK
        );
        let overlapping = dungeon_map {
            rows: 1 << 30,
            cols: 1 << 30,
            row_stride: 1,
            col_stride: 1,
            cell_size: 1,
            ..map
        };
        assert_eq!(dungeon_table(&overlapping, null(), out, usize::MAX), DUNGEON_ERR_TOO_LARGE);
        for bad in [0, -1, i64::MIN, (1 << 62) + 1, i64::MAX - 1] {
            let mut edge = [1, bad];
            assert_eq!(
                dungeon_solve_band(&map, null(), edge.as_mut_ptr(), 2),
                DUNGEON_ERR_INVALID_ARGUMENT
            );
            assert_eq!(edge, [1, bad]);
        }
        // These come before the faults that are later in the order.
        let odd = dungeon_map { col_stride: 6, ..map };
        for (bad, map) in [-1, i64::MIN, (1 << 62) + 1, i64::MAX]
            .into_iter()
            .flat_map(|bad| [(bad, &map), (bad, &odd)])
        {
            let mut edge = [0, bad];
            let statuses = [
                dungeon_reach_band(map, null(), edge.as_mut_ptr(), 2),
                dungeon_reach(map, null(), bad, out, 2),
                dungeon_reach(map, null(), 0, out, 1),
            ];
            assert_eq!((statuses, edge), ([DUNGEON_ERR_INVALID_ARGUMENT; 3], [0, bad]));
        }
    }
    assert_eq!(buffer, UNTOUCHED);
}

#[test]
fn min_hp_refuses_in_the_same_order() {
    let (cells, mut buffer) = (CELLS.as_ptr().cast::<i32>(), [5; 2]);
    let (odd, out) = (cells.wrapping_byte_add(1), buffer.as_mut_ptr());
    for side in [2, 50] {
        let cases = [
            (null(), 0, side, null_mut(), DUNGEON_ERR_NULL_POINTER),
            (cells, side, side, null_mut(), DUNGEON_ERR_NULL_POINTER),
            (null(), 0, side, out, DUNGEON_ERR_EMPTY),
            (null(), side, 0, out, DUNGEON_ERR_EMPTY),
            (null(), side, side, out, DUNGEON_ERR_NULL_POINTER),
            (null(), usize::MAX, side, out, DUNGEON_ERR_NULL_POINTER),
            (odd, usize::MAX, side, out, DUNGEON_ERR_TOO_LARGE),
            (odd, 1, 1 << 31, out, DUNGEON_ERR_TOO_LARGE),
            (
                odd,
                1 << 30,
                1 << 30,
                out,
                if cfg!(target_pointer_width = "64") {
                    DUNGEON_ERR_MISALIGNED
                } else {
                    DUNGEON_ERR_TOO_LARGE
                },
            ),
            (odd, side, side, out, DUNGEON_ERR_MISALIGNED),
            (cells, side, side, out.wrapping_byte_add(2), DUNGEON_ERR_MISALIGNED),
        ];
        for (index, (cells, rows, cols, out, status)) in cases.into_iter().enumerate() {
            assert_eq!(unsafe { dungeon_min_hp(cells, rows, cols, out) }, status, "case {index}");
        }
    }
    assert_eq!(buffer, [5; 2]);
}

#[test]
fn a_longer_options_struct_works_if_its_extra_bytes_are_zero() {
    #[repr(C)]
    struct Future(dungeon_options, [u8; 8]);
    let map = dungeon_map {
        cells: CELLS.as_ptr().cast(),
        rows: 1,
        cols: 1,
        row_stride: 8,
        col_stride: 8,
        cell_size: 8,
    };
    let known = dungeon_options { struct_size: size_of::<Future>() as u32, ..Default::default() };
    for (extra, status) in [
        (0u64, DUNGEON_OK),
        (1, DUNGEON_ERR_INVALID_ARGUMENT),
        (1 << 56, DUNGEON_ERR_INVALID_ARGUMENT),
    ] {
        let future = Future(known, extra.to_le_bytes());
        assert_eq!(unsafe { dungeon_solve(&map, (&raw const future).cast(), &mut 0) }, status);
    }
}

#[test]
fn every_status_has_its_own_message() {
    let text = |status| unsafe { CStr::from_ptr(dungeon_status_message(status)) }.to_str().unwrap();
    let messages: std::collections::BTreeSet<_> = (0..=11).map(text).collect();
    assert_eq!(messages.len(), 12);
    assert_eq!([text(-1), text(i32::MAX), text(i32::MIN)], [text(11); 3]);
}

/// Asks the CPU itself, as under an emulator the operating system may describe the host's.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fn is_zen_3_or_4() -> bool {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::__cpuid;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::__cpuid;
    #[allow(unused_unsafe)]
    let (maker, signature) = unsafe { (__cpuid(0).ebx, __cpuid(1).eax) };
    maker.to_le_bytes() == *b"Auth" && signature & 0xFF0_0F00 == 0xA0_0F00
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
fn is_zen_3_or_4() -> bool {
    false
}

#[test]
fn auto_names_the_best_back_end_present() {
    let widest = crate::grid::backends().last().unwrap().backend as usize;
    // On Zen 4, AVX2 is the faster.
    let best = if is_zen_3_or_4() { widest.min(2) } else { widest };
    assert_eq!(
        unsafe { CStr::from_ptr(dungeon_backend_name()) },
        [c"scalar", c"avx2", c"avx512", c"neon"][best - 1]
    );
    assert_eq!(
        unsafe { CStr::from_ptr(dungeon_version()) }.to_str(),
        Ok(env!("CARGO_PKG_VERSION"))
    );
}
