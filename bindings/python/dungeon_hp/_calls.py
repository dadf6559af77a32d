"""The calls of the C interface, on arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._cells import Array, readable, shaped
from ._library import NO_ROUTE, c_map, c_needs, c_options, check, ffi, lib

NO_WAY: Final = 2**63 - 1
"""In a table or a batch, the need of a cell from which the exit cannot be reached."""

# About 10 ms of work for each thread. Python sees signals between bands.
_BAND_CELLS = 1 << 25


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
    max_hp: int | None = None,
    walls: ArrayLike | None = None,
    threads: int = 1,
    progress: Callable[[int], object] | None = None,
) -> int:
    """The least HP with which the knight can start. Raises `NoRouteError` if no HP is enough.

    A huge grid is solved in bands: Ctrl-C stops it, and any conversion copies one band at a time.
    After each band, ``progress`` is called with the number of cells in it, so
    ``tqdm(total=grid.size).update`` suits it.
    """
    array, mask = shaped(grid, walls, 2)
    options = c_options(max_hp, mask is not None, threads)
    if progress is None and array.size <= _BAND_CELLS:
        return _scalar(lib.dungeon_solve, readable(array, mask), options)

    # Bands are slices across the long side, unless the short one is long enough and lies better.
    rows, cols = array.shape
    column_major = abs(array.strides[0]) < abs(array.strides[1])
    if cols > rows if max(rows, cols) > _BAND_CELLS // 256 else column_major:
        array, mask = array.T, None if mask is None else mask.T
        rows, cols = cols, rows
    height = max(1, _BAND_CELLS * min(threads, 16) // cols)
    edge = np.full(cols, NO_WAY, np.int64)
    edge[-1] = 1
    for end in range(rows, 0, -height):
        band = slice(max(0, end - height), end)
        cells = readable(array[band], None if mask is None else mask[band])
        check(lib.dungeon_solve_band(c_map(cells), options, c_needs(edge), cols))
        if progress is not None:
            progress(cells.size)
    if edge[0] == NO_WAY:
        check(NO_ROUTE)
    return int(edge[0])


def route(
    grid: ArrayLike, *, max_hp: int | None = None, walls: ArrayLike | None = None, threads: int = 1
) -> Route:
    """The least starting HP and a route that achieves it. Raises `NoRouteError` if there is none.

    Each step goes to the neighbour that needs less HP, and right on a tie.
    """
    cells, options = _prepare(grid, 2, max_hp, walls, threads)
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
    grid: ArrayLike, *, max_hp: int | None = None, walls: ArrayLike | None = None, threads: int = 1
) -> NDArray[np.int64]:
    """The HP needed on entering each cell, or `NO_WAY` where the exit is out of reach."""
    cells, options = _prepare(grid, 2, max_hp, walls, threads)
    needs = np.empty(cells.shape, np.int64)
    check(lib.dungeon_table(c_map(cells), options, c_needs(needs), needs.size))
    return needs


def max_gain(grid: ArrayLike, *, walls: ArrayLike | None = None, threads: int = 1) -> int:
    """The largest sum of cells on any route, with no rule about dying.

    Raises `NoRouteError` if the walls leave no route.
    """
    return _scalar(lib.dungeon_max_gain, *_prepare(grid, 2, None, walls, threads))


def min_hp_batch(
    stack: ArrayLike, *, max_hp: int | None = None, walls: ArrayLike | None = None, threads: int = 1
) -> NDArray[np.int64]:
    """`min_hp` of each grid in a stack of shape (count, rows, columns), or `NO_WAY`.

    ``walls`` has the shape of the stack, or of one grid if all share their walls.
    """
    cells, options = _prepare(stack, 3, max_hp, walls, threads)
    needs = np.empty(len(cells), np.int64)
    stride = cells.strides[0]
    check(lib.dungeon_solve_batch(c_map(cells), len(cells), stride, options, c_needs(needs)))
    return needs


def _prepare(
    grid: ArrayLike, ndim: int, max_hp: int | None, walls: ArrayLike | None, threads: int
) -> tuple[Array, Any]:
    options = c_options(max_hp, walls is not None, threads)
    return readable(*shaped(grid, walls, ndim)), options


def _scalar(function: Any, cells: Array, options: Any) -> int:
    out = ffi.new("int64_t *")
    check(function(c_map(cells), options, out))
    result: int = out[0]
    return result
