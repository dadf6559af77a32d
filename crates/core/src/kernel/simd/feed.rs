//! How the cells of a tile reach the lanes: what the kernel's copies can do, and what the plan makes of that.

use super::copies::Strip;
use super::edge::Edge;
use super::record::Stores;
use super::shape::Shape;
use super::source::PITCH_LIMIT;
use super::step::Plain;
use super::vector::Simd;
use super::window::Window;
use crate::{area::Area, kernel::tile::Next, map::Map, plan};

/// Which cells are read in place. The others are staged.
#[derive(Clone, Copy, PartialEq)]
pub enum InPlace {
    None,
    /// Between the ramps of full strips, by an `Unstaged` step.
    OtherCells,
    BetweenRamps,
    All,
    /// All, by the mirrored step.
    Mirrored,
}

#[derive(Clone, Copy)]
pub struct Feed {
    pub in_place: InPlace,
    /// Whether the loads of a ramp stay among the map's cells.
    pub has_ramps: bool,
    /// That of all strips but the top ones.
    pub depth: usize,
    pub lags_far: bool,
    pub tries_floorless: bool,
    /// The columns by which a strip asks ahead for its own rows, or 0.
    pub lead: isize,
    /// Whether each strip asks for the next one, or for its own next stretch.
    pub prefetches: bool,
    pub stores: Stores,
}

/// What some lanes can do in their window.
struct Abilities {
    lanes: usize,
    mirrored: bool,
    in_place: bool,
    unstaged: bool,
    /// On staged cells, and in place.
    deep: [bool; 2],
    /// In shallow strips, and in deep ones.
    far: [bool; 2],
    /// Whether they can ask for their own rows, and whether sixteen can then be flat in all strips.
    asks: bool,
    flat: bool,
}

impl Feed {
    #[inline(always)]
    pub fn new<S: Simd>(
        window: &Window<S::Lane>,
        edge: &Edge<S::Lane>,
        area: &Area,
        next: Option<Next>,
    ) -> Self {
        let abilities = Abilities {
            lanes: S::LANES,
            mirrored: window.only_caps(),
            in_place: window.reads_in_place(),
            unstaged: Strip::<S>::can_be_unstaged(window),
            deep: [Strip::<S>::can_be_deep(window, false), Strip::<S>::can_be_deep(window, true)],
            far: [
                Shape::can_lag_far::<S, Plain>(2),
                Shape::can_lag_far::<S, Plain>(4) && !window.ruled && edge.has_long_margins(),
            ],
            asks: Strip::<S>::ASKS && !window.ruled,
            flat: Strip::<S>::LEADS && edge.has_long_margins(),
        };
        Self::with(&abilities, area, next)
    }

    /// One copy serves all lanes.
    #[inline(never)]
    fn with(can: &Abilities, area: &Area, next: Option<Next>) -> Self {
        let (map, has_table) = (area.map(), area.has_table());
        let (is_i32, is_backwards) = (map.cell_size() == 4, map.layout().col_stride < 0);
        let forwards = &if is_backwards { map.reversed() } else { *map };
        let has_ramps = forwards.has_rows_in_order();
        let in_place = match (is_i32, is_backwards) {
            _ if !has_rows(forwards) => InPlace::None,
            (true, true) if can.mirrored && has_ramps => InPlace::Mirrored,
            (true, false) if can.in_place && has_ramps => InPlace::All,
            (true, false) if can.in_place => InPlace::BetweenRamps,
            (true, true) | (false, false)
                if can.unstaged && !has_table && plan::repays_unstaged(map) =>
            {
                InPlace::OtherCells
            }
            _ => InPlace::None,
        };
        let reads_i32 = !matches!(in_place, InPlace::None | InPlace::OtherCells);
        // Where only the ramps are staged, longer ones would cost as much as the lag gains on `i32`.
        let lags_far =
            !matches!(in_place, InPlace::None | InPlace::BetweenRamps) && plan::lags_far(map);
        let only_reads = in_place != InPlace::None && !has_table;
        let asks = can.asks && in_place == InPlace::All && only_reads;
        let cells = next.map_or(map.len(), |next| next.cells);
        let is_flat = asks && can.flat && plan::prefers_flat(map, cells);
        let lead =
            next.filter(|_| asks).map_or(0, |next| plan::lead(map, can.lanes, next, is_flat));
        // Lines that come so far ahead, and only as far as the L2 cache, leave the strips as free as in a cached map.
        let unfed = next.filter(|_| lead < plan::FAR_LEAD);
        let is_deep = !has_table
            && can.deep[usize::from(reads_i32)]
            && plan::is_deep(map, can.lanes, reads_i32, lags_far && can.far[1], unfed);

        let is_fed = |next| lead > 0 || only_reads && plan::streams(map, can.lanes, next);
        let ahead = next.filter(|next| !is_fed(*next));
        // Eight flat lanes prefetch in no way.
        let is_quiet = can.asks && reads_i32 && only_reads && lead == 0 && ahead.is_none();
        let is_flat = is_flat || can.lanes == 8 && is_quiet && plan::flattens_eight(map, cells);
        Self {
            in_place,
            has_ramps,
            depth: if is_flat { 1 } else { 2 << u32::from(is_deep) },
            lags_far: lags_far && can.far[usize::from(is_deep)] && !is_flat,
            // The floorless copies of a strip that leads can prefetch in no other way. Without jumps, this is shorter.
            tries_floorless: plan::tries_floorless(map, next.filter(|_| lead == 0))
                & !(can.lanes == 16 && ahead.is_some())
                & (lead != plan::PACED_LEAD),
            lead,
            prefetches: ahead.is_some(),
            stores: match ahead {
                Some(next) if plan::streams_table(map, next) => Stores::Streamed,
                Some(_) => Stores::Prefetched,
                None => Stores::Plain,
            },
        }
    }
}

/// Whether a `Source` can read this map in place.
#[inline(always)]
fn has_rows(map: &Map) -> bool {
    map.has_adjacent_cells() && map.layout().row_stride.unsigned_abs() < 4 * PITCH_LIMIT
}
