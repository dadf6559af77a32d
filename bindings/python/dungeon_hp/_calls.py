"""The calls of the C interface, on arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _bands
from ._grid import Array, as_grid
from ._library import NO_ROUTE, NO_WAY, as_settings, c_map, c_needs, check, ffi, lib, positive


@dataclass(frozen=True, eq=False)
class Route:
    """A way through the grid that takes the least starting HP."""

    min_hp: int
    """The HP to start with."""
    moves: str
    """An "R" or a "D" for each step."""
    cells: NDArray[np.intp]
    """The (row, column) of each cell entered, in an array of shape (len(moves) + 1, 2)."""
    values: NDArray[np.int64]
    """What each of those cells holds."""
    hp: NDArray[np.int64]
    """The HP after each of those cells."""


def min_hp(
    grid: ArrayLike,
    *,
    max_hp: SupportsIndex | None = None,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
    progress: Callable[[int], object] | None = None,
) -> int:
    """The least HP with which the knight can start. Raises `NoRouteError` if no HP is enough.

    A huge grid is solved in bands: Ctrl-C stops it, and any conversion copies one band at a time.
    ``progress`` is called with each number of cells that has been solved, or proved not to matter,
    so ``tqdm(total=grid.size).update`` suits it.
    """
    whole, settings = as_grid(grid, walls, nodata, 2), as_settings(max_hp, threads)
    if whole.array.size > _bands.BAND_CELLS:
        need = _bands.least_hp(whole, settings, (lambda _: None) if progress is None else progress)
    else:
        (cells, has_walls), out = whole.cells(), ffi.new("int64_t *", NO_WAY)
        status = lib.dungeon_solve(c_map(cells), settings.c_options(has_walls), out)
        if status != NO_ROUTE:
            check(status)
        if progress is not None:
            progress(cells.size)
        need = out[0]
    if need == NO_WAY:
        check(NO_ROUTE)
    return need


def route(
    grid: ArrayLike,
    *,
    max_hp: SupportsIndex | None = None,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
) -> Route:
    """The least starting HP and a route that achieves it. Raises `NoRouteError` if there is none.

    Each step goes to the neighbour that needs less HP, and right on a tie.
    """
    cells, options = _prepare(grid, 2, max_hp, walls, nodata, threads)
    buffer = np.empty(sum(cells.shape) - 1, np.uint8)
    out = ffi.new("int64_t *")
    check(lib.dungeon_route(c_map(cells), options, ffi.from_buffer(buffer), buffer.size, out))
    moves = buffer[:-1]

    path = np.zeros((buffer.size, 2), np.intp)
    path[1:, 0] = np.cumsum(moves == ord("D"))
    path[1:, 1] = np.cumsum(moves == ord("R"))
    values = cells[path[:, 0], path[:, 1]].astype(np.int64)
    hp = out[0] + np.cumsum(values)
    if max_hp is not None:
        # What has been lost to the cap so far is the largest excess so far.
        hp -= np.maximum.accumulate(np.maximum(hp, options.max_hp) - options.max_hp)
    return Route(out[0], moves.tobytes().decode("ascii"), path, values, hp)


def table(
    grid: ArrayLike,
    *,
    max_hp: SupportsIndex | None = None,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
) -> NDArray[np.int64]:
    """The HP needed on entering each cell, or `NO_WAY` where the exit is out of reach.

    `NO_WAY` is the largest ``int64``, so leave it out of any sum or mean, where it would wrap.
    """
    cells, options = _prepare(grid, 2, max_hp, walls, nodata, threads)
    needs = np.empty(cells.shape, np.int64)
    check(lib.dungeon_table(c_map(cells), options, c_needs(needs), needs.size))
    return needs


def reach(
    grid: ArrayLike,
    start_hp: SupportsIndex,
    *,
    max_hp: SupportsIndex | None = None,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
) -> NDArray[np.int64]:
    """The most HP that he can have after each cell if he starts with ``start_hp``.

    It is 0 where he cannot stand alive, so he gets through if the last value is not 0.
    """
    start = positive("start_hp", start_hp)
    if start > 2**62:
        raise ValueError(f"start_hp must be at most 2**62, not {start}")
    cells, options = _prepare(grid, 2, max_hp, walls, nodata, threads)
    hp = np.empty(cells.shape, np.int64)
    check(lib.dungeon_reach(c_map(cells), options, start, c_needs(hp), hp.size))
    return hp


def viable(
    grid: ArrayLike,
    start_hp: SupportsIndex,
    *,
    max_hp: SupportsIndex | None = None,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
) -> NDArray[np.bool_]:
    """Which cells lie on a route that he survives if he starts with ``start_hp``."""
    rules: dict[str, Any] = {"max_hp": max_hp, "walls": walls, "nodata": nodata, "threads": threads}
    return on_surviving_routes(reach(grid, start_hp, **rules), table(grid, **rules))


def on_surviving_routes(hp: NDArray[np.int64], needs: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Those are the cells after which he has what one of the next two needs."""
    mask = np.zeros(hp.shape, np.bool_)
    mask[:-1] = hp[:-1] >= needs[1:]
    mask[:, :-1] |= hp[:, :-1] >= needs[:, 1:]
    mask[-1, -1] = hp[-1, -1] > 0
    return mask


def max_gain(
    grid: ArrayLike,
    *,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
) -> int:
    """The largest sum of cells on any route, with no rule about dying.

    Raises `NoRouteError` if the walls leave no route.
    """
    cells, options = _prepare(grid, 2, None, walls, nodata, threads)
    out = ffi.new("int64_t *")
    check(lib.dungeon_max_gain(c_map(cells), options, out))
    return int(out[0])


def min_hp_batch(
    stack: ArrayLike,
    *,
    max_hp: SupportsIndex | None = None,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
) -> NDArray[np.int64]:
    """`min_hp` of each grid in a stack of shape (count, rows, columns), or `NO_WAY`.

    ``walls`` has the shape of the stack, or of one grid if all share their walls. `NO_WAY` is the
    largest ``int64``, so leave it out of any sum or mean, where it would wrap.
    """
    cells, options = _prepare(stack, 3, max_hp, walls, nodata, threads)
    needs = np.empty(len(cells), np.int64)
    stride = cells.strides[0]
    check(lib.dungeon_solve_batch(c_map(cells), len(cells), stride, options, c_needs(needs)))
    return needs


def _prepare(
    grid: ArrayLike,
    ndim: int,
    max_hp: SupportsIndex | None,
    walls: ArrayLike | None,
    nodata: SupportsFloat | None,
    threads: SupportsIndex,
) -> tuple[Array, Any]:
    settings = as_settings(max_hp, threads)
    cells, has_walls = as_grid(grid, walls, nodata, ndim).cells()
    return cells, settings.c_options(has_walls)
