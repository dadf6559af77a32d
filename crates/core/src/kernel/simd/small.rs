//! A whole map or a band in strips of whole rows, which lie in order or are copied so.
//!
//! It runs the same strips as `strips.rs`, with no sides or chunks to decide about. At
//! 16 x 16 those decisions would be a third of the work.

use super::edge::{Edge, MARGIN_BYTES};
use super::piece::Piece;
use super::prefetch::{Prefetch, Stream};
use super::record::{Stores, record};
use super::repack::repack;
use super::shift::{to_debts, to_lanes};
use super::side::Side;
use super::source::{PITCH_LIMIT, Source};
use super::stage::{Columns, Intake, stage};
use super::step::{Noting, Open, Plain, Ruled, Step, Unstaged, Watchful};
use super::strip::{Ends, Trace, Turns};
use super::vector::{Lane, Room, Simd};
use super::window::Window;
use super::{lanes::Lanes, shape::Shape};
use crate::area::Area;
use crate::hints::{hidden, inlined, seldom};
use crate::plan::{self, REPACKED_COLS, STAGE_BYTES, STAGED_COLS, TILE_COLS};
use crate::rules::Debt;
use crate::workspace::{Scratch, assume_init, slots_in};
use core::mem::MaybeUninit;

/// The rows of each lane. Shallow strips have short ramps.
pub const DEPTH: usize = 2;
/// Twice the edge of 168 columns. Beside copied cells or a trace, such a one can always keep within a page, and a longer one mostly.
const EDGE_BYTES: usize = 2 * (4 * 168 + 2 * MARGIN_BYTES);
/// For that, a trace and copied cells. Any other edge has all of it, unless it is lent.
const ROOM_BYTES: usize = EDGE_BYTES + 2 * STAGE_BYTES;

/// The values of scratch that hold the edge of so many columns, if it is lent. Each has two lanes.
#[inline(always)]
pub const fn lent_len(cols: usize) -> usize {
    cols.div_ceil(2) + Edge::<i32>::MARGIN
}

/// The bytes for an edge that shares the room with repacked rows, which then start on a cache line. Most short edges can keep within a page.
#[inline(always)]
fn edge_beside_repacked(cols: usize) -> usize {
    4 * cols.clamp(TILE_COLS, REPACKED_COLS).next_multiple_of(16) + 2 * MARGIN_BYTES
}

/// What a route, a broad map or a band adds to a solve.
#[derive(Default)]
pub struct Notes<'a, 's> {
    /// The words of `route.rs`, for as many top strips as it holds.
    pub downs: &'a mut [i16],
    /// Room for an edge that is too long for the stack.
    pub edge: Scratch<'a>,
    /// Only a ruled window heeds this.
    pub ties_go_down: bool,
    /// Whether to stage even cells that could be read in place.
    pub stages: bool,
    /// Whether a watchful step is to take the rows by way of `repack.rs`. No other step then takes them.
    pub repacks: bool,
    /// The debts below a band, for 32-bit lanes. If those succeed, they become the debts of its top row.
    pub band: &'a mut [Debt],
    /// That of a panel, which only a watchful step can take.
    pub side: Option<&'a mut Side<'s>>,
}

/// The debt of the first cell of an area that `plan::is_small` or `plan::routes_in_lanes`, is `plan::Broad` or is
/// `plan::band_strips`, with the debt `exit` after its last. It fills the area's table, or else any `Notes`.
#[inline(always)]
pub fn solve<S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    area: &mut Area,
    exit: Debt,
    Notes { downs, edge: lent, ties_go_down, stages, repacks, band, side }: Notes,
) -> Option<Debt> {
    run!(simd, {
        let has_all = plan::has_all_copies(S::LANES, S::Lane::BITS);
        let (mut end, cols, height) = (area.map().rows(), area.map().cols(), DEPTH * S::LANES);
        let is_band = S::Lane::BITS == 32 && !band.is_empty();
        // Only a full strip leaves its top row in the edge by itself.
        let is_traced = area.has_table() || is_band && end % height != 0;
        (has_all || window.ruled && !is_traced && downs.is_empty()).then_some(())?;
        let repacks = repacks && plan::watches(S::LANES, S::Lane::BITS);
        let (is_traced, is_plain) = (has_all && is_traced, has_all && !window.ruled);
        let (size, is_packed) = (area.map().cell_size(), area.map().is_packed());
        // Long rows need not be packed, if a ramp that runs off them finds other cells.
        let is_among_cells = plan::watches(S::LANES, S::Lane::BITS)
            && cols > STAGED_COLS
            && area.map().has_adjacent_cells()
            && area.map().has_rows_in_order();
        let only_reads = (is_packed || repacks || is_among_cells) && !is_traced && downs.is_empty();
        let has_copies = only_reads && plan::watches(S::LANES, S::Lane::BITS);
        let (watches, converts) =
            (has_copies && window.can_watch(area.map()), has_copies && is_plain && size != 4);
        (watches || !repacks).then_some(())?;
        // What is left of a route's map after a pass is no longer packed, but its rows are still in order.
        let has_rows = inlined!(|| match has_all && !downs.is_empty() {
            true => !stages && plan::can_route_in_place(area.map()),
            false => is_packed && size == 4,
        });
        let is_staged = !(watches || converts || window.reads_in_place() && has_rows());
        let is_cut = has_all && is_staged && cols > STAGED_COLS;
        let edge_bytes = match repacks {
            true if lent.is_empty() => edge_beside_repacked(cols),
            true => 0,
            false if !is_staged && !is_traced => ROOM_BYTES,
            false => EDGE_BYTES,
        };
        // A strip may stop where the edge below is dead, which that of a band need not be.
        let (is_copied, may_stop) = (is_cut || repacks, watches && cols > STAGED_COLS && !is_band);
        (may_stop || side.is_none()).then_some(())?;
        let mut piece = MaybeUninit::uninit();
        let mut piece = (is_copied || may_stop).then(inlined!(|| {
            let repacked = ((ROOM_BYTES - edge_bytes) / height) >> (size / 2);
            let most = if is_cut { STAGED_COLS } else { repacked * usize::from(repacks) };
            piece.write(Piece::first([height, cols], most, may_stop, side))
        }));
        let width = piece.as_ref().map_or(cols, |piece| piece.width);
        let pitch = match (has_all || is_among_cells) && !is_packed && !is_staged && !repacks {
            true => area.map().layout().row_stride as usize >> size.trailing_zeros(),
            false => width,
        };
        // Lanes of 64 bits have their edge on the stack, which bounds their rows.
        (S::Lane::BITS == 64 || pitch < PITCH_LIMIT).then_some(())?;
        (cols >= 4 && (width <= plan::staged_cols(S::LANES) || !is_staged)).then_some(())?;
        // Of the steps on staged cells, only those that take notes can pause. So a strip that has no words of its own takes the last ones.
        let last_word = match is_cut {
            true => downs.len().checked_sub(cols + height).filter(|_| !is_traced)?,
            false => usize::MAX,
        };

        // A trace and copied cells share what the edge leaves, or one has it all.
        let mut room = Room::<ROOM_BYTES>::new();
        let (room, lanes_in) = (room.slots(), |bytes: usize| bytes / size_of::<S::Lane>());
        let (edge, room) = room.split_at_mut(lanes_in(edge_bytes));
        let (trace, staged) =
            room.split_at_mut(if is_traced { room.len() >> u32::from(is_staged) } else { 0 });
        let edge = if S::Lane::BITS == 32 && !lent.is_empty() { slots_in(lent) } else { edge };
        let (mut edge, staged) = (Edge::dead(simd, window, cols, height, edge)?, slots_in(staged));
        if is_band {
            // SAFETY: only lanes are written.
            to_lanes(simd.few(), window, band, unsafe { edge.slots() });
        }
        // The staged rows that are yet to be solved.
        let mut cells: &[i32] = &[];
        let mut beside = window.lane(exit);
        let is_large = !is_copied && plan::prefetches_narrow(area);
        let far_table = area
            .table()
            .filter(|table| is_large && table.col_stride == 8 && plan::asks_in_turns(area.map()));
        let (mut source, mut shape) =
            (Source::nowhere(), Shape { rows: 0, cols, depth: DEPTH, lag: DEPTH });
        let [mut prefetch, mut along] = [Prefetch::NOTHING; 2];
        if is_large {
            prefetch.aim_at_whole(area.map(), height, (cols + height) / 4 - 1);
        }
        loop {
            // If the compiler knew that the first strip comes here, it would give that one a copy of its own.
            if hidden(shape.rows) != end.min(height) {
                shape.rows = end.min(height);
                source.pitched(simd, shape, pitch);
            }
            let rows = end - shape.rows..end;
            let (mut cells_ahead, mut start) = (&mut prefetch, 0);
            if let Some(piece) = &mut piece {
                seldom();
                if piece.begin(area.map(), rows.clone(), &mut along)? {
                    cells_ahead = &mut along;
                }
                start = piece.start;
            }
            if is_staged && cells.is_empty() {
                // As many strips as fit `STAGE_BYTES`, unless only one has been prefetched.
                let strips =
                    if is_large { 0 } else { (STAGE_BYTES / 4 / height) as u32 / cols as u32 };
                let most = height * strips.max(1) as usize;
                let map = area.map().first_rows(end).last_rows(most.min(end));
                let columns = Columns::straight(start, width);
                let ticked = if is_cut { &mut *cells_ahead } else { &mut { Prefetch::NOTHING } };
                cells = stage(simd, &Intake::of(window), &map, &columns, staged, ticked)?;
            }
            if is_staged {
                let strip;
                (cells, strip) = cells.split_at(cells.len() - shape.rows * width);
                source.end_at(strip.as_ptr_range().end.wrapping_sub(start), width);
            } else if repacks {
                // Nothing is staged, and this lets the room be borrowed.
                cells = &[];
                let (few, columns) = (simd.narrow().few(), [start, width]);
                source.end_at(repack(few, area.map(), rows.clone(), columns, staged), 0);
            } else {
                source.move_to(area.map(), end);
            }
            let columns = shape.all_columns();
            let trace = if is_traced { trace.get_mut(..height * columns.width)? } else { &mut [] };
            let first_word = last_word.min((end - 1) / height * (cols + height));
            let words = downs.get_mut(first_word..first_word + cols + height).filter(|_| has_all);
            let (mut turns, mut lanes) =
                ([shape.end(), shape.last()], Lanes::idle(simd, window, beside));
            if let Some(piece) = &piece {
                seldom();
                if piece.resumes_at > 0 {
                    (turns[0], lanes) =
                        (piece.resumes_at as isize - 4, Lanes::resumed(&piece.kept));
                }
                turns[1] = if start > 0 { start as isize } else { turns[1] };
            }
            let strip = Strip {
                simd,
                window,
                shape,
                source: &source,
                turns,
                lanes,
                ties_go_down,
                ends: edge.ends(shape),
                trace: Trace::new(trace, &columns),
                cells_ahead: *cells_ahead,
                table_ahead: far_table
                    .map(|table| Stream::new(table.at(rows.end, 0), plan::FAR_BYTES)),
            };
            // SAFETY: the source serves every turn of the piece with cells of the step's size. If the strip has several pieces, the
            // step pauses, as it is watchful or has words, and there is no trace. The trace and the words have room for its turns.
            let lanes = unsafe {
                match (is_plain, words) {
                    (true, _) if is_traced => strip.take::<Plain, true>(&mut []),
                    (false, _) if is_traced => strip.take::<Ruled, true>(&mut []),
                    (true, Some(words)) => strip.take::<Noting<Plain>, false>(words),
                    (false, Some(words)) => strip.take::<Noting<Ruled>, false>(words),
                    (true, None) if converts => match size {
                        1 => strip.take::<Unstaged<i8, false, 0>, false>(&mut []),
                        2 => strip.take::<Unstaged<i16, false, 0>, false>(&mut []),
                        _ => strip.take::<Unstaged<i64, false, 0>, false>(&mut []),
                    },
                    (true, None) => strip.take::<Plain, false>(&mut []),
                    (false, None) if watches => match size {
                        1 => strip.take::<Watchful<i8>, false>(&mut []),
                        2 => strip.take::<Watchful<i16>, false>(&mut []),
                        _ => strip.take::<Watchful<i32>, false>(&mut []),
                    },
                    (false, None) if window.is_open() => strip.take::<Open, false>(&mut []),
                    (false, None) => strip.take::<Ruled, false>(&mut []),
                }
            };
            if let Some(piece) = &mut piece {
                seldom();
                lanes.keep(&mut piece.kept);
                if !piece.advance(lanes.are_dead(simd, shape)) {
                    continue;
                }
            }
            // A cell beyond 32 bits can raise the alarm in any lane.
            let alarmed =
                if converts && size == 8 { Shape { rows: height, ..shape } } else { shape };
            if is_plain && lanes.is_alarm(simd, window, alarmed)
                || watches && lanes.has_misfit(simd, window)
            {
                return None;
            }
            let first = lanes.first(shape);
            if is_traced {
                // SAFETY: the turns have filled these rows.
                let trace = unsafe { assume_init(&trace[..shape.rows * columns.width]) };
                edge.take_top(shape, trace, &columns);
                let stores = if is_large && far_table.is_none() {
                    Stores::Prefetched
                } else {
                    Stores::Plain
                };
                record(simd, window, area, rows.clone(), trace, &columns, stores);
            }
            if rows.start == 0
                || piece.as_ref().is_none_or(|piece| piece.is_alone)
                    && edge.closes(area, window, first)
            {
                if is_band {
                    to_debts(simd.few(), window, edge.lanes(), band);
                }
                return Some(window.debt(first));
            }
            (end, beside) = (rows.start, window.dead());
            prefetch.raise(area.map(), height);
        }
    })
}

/// What every copy of the kernel is given.
struct Strip<'a, S: Simd> {
    simd: S,
    window: &'a Window<S::Lane>,
    shape: Shape,
    source: &'a Source<S>,
    /// For a step that `PAUSES`, its first turn and its last, and the lanes that it starts with.
    turns: [isize; 2],
    lanes: Lanes<S>,
    ties_go_down: bool,
    ends: Ends<S::Lane>,
    trace: Trace<S::Lane>,
    cells_ahead: Prefetch,
    table_ahead: Option<Stream>,
}

impl<S: Simd> Strip<'_, S> {
    /// # Safety
    /// As for `Turns::take_all`. If the step takes notes, these are the strip's `words`. If it `PAUSES`, the source need serve only the piece.
    #[inline(always)]
    unsafe fn take<K: Step, const TRACED: bool>(self, words: &mut [i16]) -> Lanes<S> {
        let Self {
            simd,
            window,
            shape,
            source,
            turns,
            lanes,
            ties_go_down,
            ends,
            trace,
            mut cells_ahead,
            mut table_ahead,
        } = self;
        // The step has been chosen by this. Known to the compiler, it spares each copy a test.
        let window = &mut { *window };
        window.ruled = K::RULED;
        let [first, last] = if K::PAUSES { turns } else { [shape.end(), shape.last()] };
        let height = DEPTH * S::LANES;
        let mut turns = Turns::<S, K, TRACED, DEPTH, DEPTH>::new(simd, *window, shape, lanes, ends);
        (turns.trace, turns.downs) = (trace, words.as_mut_ptr().wrapping_add(height).cast());
        turns.tie = simd.constant(ties_go_down.into());
        let before = inlined!(|_| {
            cells_ahead.tick(simd);
            if TRACED && let Some(stream) = &mut table_ahead {
                stream.tick(simd, height * size_of::<[i64; 4]>());
            }
        });
        // SAFETY: as promised by the caller.
        unsafe { turns.take_some::<false>(source, first, last, before) };
        turns.lanes
    }
}
