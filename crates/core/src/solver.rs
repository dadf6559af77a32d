//! The calls of the public interface, and the checks of their arguments.

use crate::calls::{band, batch, route, solve, table};
use crate::error::{Error, Result, ensure};
use crate::rules::{Debt, Goal, MAX_EDGE, NO_WAY, Rules, is_valid_on_edge};
use crate::workspace::{Scratch, Slot, first, writable};
use crate::{arch::Backend, batch::Batch, cell::Cell, hints::seldom};
use crate::{kernel::scalar, kernel::tile::Job, map::Map, options::Options};

/// The least starting HP for exactly `rows * cols` cells, row after row.
///
/// ```
/// let cells = [-2, -3, 3, -5, -10, 1, 0, 30, -5];
/// assert_eq!(dungeon_core::min_hp(&cells, 3, 3), Ok(7));
/// ```
#[inline(always)]
pub fn min_hp<T: Cell>(cells: &[T], rows: usize, cols: usize) -> Result<i64> {
    solve::plain_debt(cells, rows, cols).map(Debt::live_need)
}

/// The length of a workspace for [`Solver::min_hp`], [`Solver::max_gain`] and [`Solver::batch`]. It
/// never grows between releases.
#[inline]
pub const fn workspace_len(rows: usize, cols: usize) -> usize {
    if rows < cols { rows } else { cols }
}

/// The length of a workspace for [`Solver::route`], or `usize::MAX`. It never grows between
/// releases. On a long, thin map, a longer workspace is faster.
#[inline]
pub const fn route_workspace_len(rows: usize, cols: usize) -> usize {
    route::scratch_len(workspace_len(rows, cols), if rows < cols { cols } else { rows })
}

/// Whether [`Solver::band`] takes `need` on its edge.
#[inline]
pub const fn is_edge_value(need: i64) -> bool {
    is_valid_on_edge(need, NO_WAY, MAX_EDGE)
}

/// Whether [`Solver::reach_band`] takes `hp` on its edge: from 0 to 2^62. [`Solver::reach`] can start
/// with any of those but 0.
#[inline]
pub const fn is_hp_value(hp: i64) -> bool {
    is_valid_on_edge(hp, 0, MAX_EDGE)
}

/// Solves maps under one set of [`Options`].
///
/// Besides the errors that it names, any call can fail with [`Error::Overflow`] for an `i64` cell
/// beyond 32 bits, and one that takes scratch with [`Error::OutOfMemory`]. An output array is then
/// unspecified. After any other error it is as it was.
///
/// ```
/// use dungeon_core::{Cell, Error, Map, Options, Solver};
///
/// let level: [i8; 9] = [-2, -3, i8::WALL, -5, -10, 1, 0, 30, -5];
/// let map = Map::new(&level, 3, 3)?;
/// let walled = Options::new().walls(true);
/// assert_eq!(Solver::new(walled)?.min_hp(&map), Ok(8));
/// assert_eq!(Solver::new(walled.max_hp(Some(7)))?.min_hp(&map), Err(Error::NoRoute));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Solver<'w> {
    job: Job,
    workspace: Option<Scratch<'w>>,
}

impl Default for Solver<'_> {
    #[inline]
    fn default() -> Self {
        Self { job: Job::PLAIN, workspace: None }
    }
}

impl<'w> Solver<'w> {
    /// Fails with [`Error::InvalidArgument`] for a `max_hp` below 1, and with
    /// [`Error::Unsupported`] for a back end that is not available.
    #[inline(always)]
    pub fn new(options: Options) -> Result<Self> {
        let rules = Rules::new(options.walls, options.max_hp).ok_or(Error::InvalidArgument)?;
        if options.backend != Backend::Auto {
            seldom();
            ensure(options.backend.is_available(), Error::Unsupported)?;
        }
        let job = Job { rules, backend: options.backend, threads: options.threads.max(1) };
        Ok(Self { job, workspace: None })
    }

    /// Takes all scratch from `workspace`, so that no call allocates or starts a thread. A call for
    /// which it is shorter than [`workspace_len`] or [`route_workspace_len`] fails with
    /// [`Error::BufferTooSmall`].
    ///
    /// ```
    /// use dungeon_core::{Map, Solver, workspace_len};
    ///
    /// let mut workspace = [0; workspace_len(300, 400)];
    /// let mut solver = Solver::default().with_workspace(&mut workspace);
    /// assert_eq!(solver.min_hp(&Map::new(&[-1i8; 300 * 400], 300, 400)?)?, 700);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn with_workspace(self, workspace: &'w mut [impl Slot<i64>]) -> Self {
        // SAFETY: scratch is only ever given debts and flags.
        let workspace = Some(unsafe { writable(workspace) });
        Self { job: Job { threads: 1, ..self.job }, workspace }
    }

    /// The least starting HP, or [`Error::NoRoute`].
    ///
    /// Its time depends on the cells: where good routes gain HP, it can often prove the answer from
    /// a few of them.
    #[inline(always)]
    pub fn min_hp(&mut self, map: &Map) -> Result<i64> {
        let (job, workspace) = self.with_room(|| workspace_len(map.rows(), map.cols()))?;
        solve::first(job, map, Goal::Need, workspace)?.least_hp()
    }

    /// `min_hp` in fewer instructions, for the C library. It is [`Error::Unsupported`] unless the map is packed, and has
    /// at most `THIN_COLS` columns.
    #[doc(hidden)]
    #[inline(always)]
    pub fn thin_min_hp(&self, map: &Map) -> Result<i64> {
        scalar::thin(self.job.rules, map)?.least_hp()
    }

    /// The largest sum of cells over all routes, with no rule about dying, or [`Error::NoRoute`].
    /// Walls are respected, and a `max_hp` is an [`Error::InvalidArgument`].
    ///
    /// ```
    /// # use dungeon_core::{Map, Solver};
    /// let map = Map::new(&[-2, -3, 3, -5, -10, 1, 0, 30, -5], 3, 3)?;
    /// assert_eq!(Solver::default().max_gain(&map)?, 18);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[inline(always)]
    pub fn max_gain(&mut self, map: &Map) -> Result<i64> {
        ensure(!self.job.rules.has_cap(), Error::InvalidArgument)?;
        let (job, workspace) = self.with_room(|| workspace_len(map.rows(), map.cols()))?;
        solve::gain(job, map, workspace)
    }

    /// Writes the need of every cell, row after row, to the first `rows * cols` of `needs`. A cell
    /// with no way to the exit gets [`NO_WAY`]. It takes no scratch.
    ///
    /// ```
    /// # use dungeon_core::{Map, Solver};
    /// let mut needs = [0; 9];
    /// Solver::default().table(&Map::new(&[-2, -3, 3, -5, -10, 1, 0, 30, -5], 3, 3)?, &mut needs)?;
    /// assert_eq!(needs, [7, 5, 2, 6, 11, 5, 1, 1, 6]);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[inline(always)]
    pub fn table(&mut self, map: &Map, needs: &mut [impl Slot<i64>]) -> Result {
        // SAFETY: only needs and debts are written.
        table::fill(&self.job, map, Debt::ZERO, first(unsafe { writable(needs) }, map.len())?)
    }

    /// Returns the least starting HP, or [`Error::NoRoute`], and writes a route that achieves it to
    /// the first `rows + cols - 2` of `moves`, as `b'R'` and `b'D'`. Each step goes to the
    /// neighbour with the smaller need, and right on a tie.
    ///
    /// ```
    /// # use dungeon_core::{Map, Solver};
    /// let map = Map::new(&[-2, -3, 3, -5, -10, 1, 0, 30, -5], 3, 3)?;
    /// let mut moves = [0; 3 + 3 - 2];
    /// assert_eq!(Solver::default().route(&map, &mut moves)?, 7);
    /// assert_eq!(&moves, b"RRDD");
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[inline(always)]
    pub fn route(&mut self, map: &Map, moves: &mut [impl Slot<u8>]) -> Result<i64> {
        // SAFETY: only letters are written.
        let moves = first(unsafe { writable(moves) }, map.rows() + map.cols() - 2)?;
        let (job, workspace) = self.with_room(|| route_workspace_len(map.rows(), map.cols()))?;
        route::route(job, map, moves, workspace)
    }

    /// Solves a map a band of rows at a time, bottom band first. It takes no scratch.
    ///
    /// On entry `edge[j]` is the need of the cell below column `j`, and on return that of the
    /// band's top row. For the bottom band that is [`NO_WAY`] with a 1 under each exit. Each value
    /// must pass [`is_edge_value`], and one above `max_hp` counts as `NO_WAY`. A first edge of needs up to
    /// 2^31 stays valid through any map.
    ///
    /// ```
    /// use dungeon_core::{Map, NO_WAY, Solver};
    ///
    /// let mut edge = [NO_WAY, NO_WAY, 1];
    /// for row in [[-2, -3, 3], [-5, -10, 1], [0, 30, -5]].iter().rev() {
    ///     Solver::default().band(&Map::new(row, 1, 3)?, &mut edge)?;
    /// }
    /// assert_eq!(edge, [7, 5, 2]);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    pub fn band(&mut self, band: &Map, edge: &mut [i64]) -> Result {
        self.any_band(false, band, edge)
    }

    /// `reach_band` if it is `of_hp`, and else `band`. The C library has one copy for both.
    #[doc(hidden)]
    #[inline(always)]
    pub fn any_band(&self, of_hp: bool, band: &Map, edge: &mut [i64]) -> Result {
        let rules = if of_hp { self.job.rules.for_reach() } else { self.job.rules };
        band::solve(&Job { rules, ..self.job }, band, edge)
    }

    /// Writes the most HP that he can have after each cell, row after row, to the first `rows * cols` of
    /// `hp`. A cell where he cannot stand alive gets 0. It takes no scratch.
    ///
    /// `start_hp` must be from 1 to 2^62, and counts as `max_hp` if it is more.
    ///
    /// ```
    /// # use dungeon_core::{Map, Solver};
    /// let map = Map::new(&[-2, -3, 3, -5, -10, 1, 0, 30, -5], 3, 3)?;
    /// let mut hp = [0; 9];
    /// Solver::default().reach(&map, 7, &mut hp)?;
    /// assert_eq!(hp, [5, 2, 5, 0, 0, 6, 0, 0, 1]);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[inline(always)]
    pub fn reach(&mut self, map: &Map, start_hp: i64, hp: &mut [impl Slot<i64>]) -> Result {
        ensure(start_hp > 0 && is_hp_value(start_hp), Error::InvalidArgument)?;
        let job = Job { rules: self.job.rules.for_reach(), ..self.job };
        // SAFETY: only HP and debts are written.
        table::fill(&job, map, job.rules.debt(start_hp), first(unsafe { writable(hp) }, map.len())?)
    }

    /// Follows him down a map a band of rows at a time, top band first. It takes no scratch.
    ///
    /// On entry `edge[j]` is the HP with which he can step down into column `j`, or 0, and on return
    /// what [`Solver::reach`] gives for the band's bottom row. For the top band that is the starting HP
    /// over each entrance. Each value must pass [`is_hp_value`], and one above `max_hp` counts as
    /// `max_hp`. A first edge of up to 2^31 HP stays valid through any map.
    ///
    /// ```
    /// use dungeon_core::{Map, Solver};
    ///
    /// let mut edge = [7, 0, 0];
    /// for row in [[-2, -3, 3], [-5, -10, 1], [0, 30, -5]] {
    ///     Solver::default().reach_band(&Map::new(&row, 1, 3)?, &mut edge)?;
    /// }
    /// assert_eq!(edge, [0, 0, 1]);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    pub fn reach_band(&mut self, band: &Map, edge: &mut [i64]) -> Result {
        self.any_band(true, band, edge)
    }

    /// Writes the least starting HP of each map, or [`NO_WAY`], to the first of `needs`.
    ///
    /// ```
    /// use dungeon_core::{Batch, Solver};
    ///
    /// let levels: [i16; 8] = [-1, -2, -3, -4, 5, -9, -7, 0];
    /// let mut needs = [0; 2];
    /// Solver::default().batch(&Batch::new(&levels, 2, 2)?, &mut needs)?;
    /// assert_eq!(needs, [8, 3]);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[inline]
    pub fn batch(&mut self, maps: &Batch, needs: &mut [impl Slot<i64>]) -> Result {
        // SAFETY: only needs are written.
        let needs = first(unsafe { writable(needs) }, maps.count())?;
        let (job, workspace) =
            self.with_room(|| workspace_len(maps.first().rows(), maps.first().cols()))?;
        batch::solve(job, maps, needs, workspace)
    }

    /// The kernels' own tests need maps that are read whole.
    #[cfg(test)]
    pub(crate) fn min_hp_without_shortcut(&self, map: &Map) -> Result<i64> {
        let debt = solve::debt(&self.job, &mut crate::area::Area::new(*map), Debt::ZERO, None)?;
        debt.least_hp()
    }

    /// A workspace that is too short is refused even where the call could do without it.
    #[inline(always)]
    fn with_room(&mut self, len: impl FnOnce() -> usize) -> Result<(&Job, Option<Scratch<'_>>)> {
        let workspace = self.workspace.as_deref_mut();
        ensure(
            workspace.as_ref().is_none_or(|workspace| workspace.len() >= len()),
            Error::BufferTooSmall,
        )?;
        Ok((&self.job, workspace))
    }
}
