"""The least HP of a huge grid, in calls that are short enough for Ctrl-C to get between."""

import os
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ._grid import Cells, Grid
from ._library import NO_WAY, Settings, c_map, c_needs, check, lib

# About 10 ms of work for a thread.
BAND_CELLS = 1 << 25

# The library's own shortcut needs the whole grid in one call, so this module has a coarser one. On a
# narrower grid, its calls would take more than a tenth of the time that they might save.
_SHORTCUT_SIDE = 2048
_CORNER, _MARGIN = 128, 16


def least_hp(grid: Grid, settings: Settings, progress: Callable[[int], object]) -> int:
    """The need of the first cell, or `NO_WAY`."""
    # Bands are slices across the long side, unless the short one is long enough and lies better.
    rows, cols = grid.array.shape
    is_by_columns = abs(grid.array.strides[0]) < abs(grid.array.strides[1])
    if cols > rows if max(rows, cols) > BAND_CELLS // 256 else is_by_columns:
        grid, rows, cols = grid.transposed(), cols, rows

    # In any other type, a cell that is never read could be one to refuse.
    if min(rows, cols) >= _SHORTCUT_SIDE and np.can_cast(grid.array.dtype, np.int32):
        need = _proved(grid, settings)
        if need is not None:
            progress(rows * cols)
            return need

    # A band that is read in place takes no memory, so it can give each thread its share.
    shares = min(settings.threads, os.cpu_count() or 1) if grid.is_read_in_place() else 1
    height, edge = max(1, BAND_CELLS * shares // cols), _exit_edge(cols)
    for end in range(rows, 0, -height):
        band = grid.part(slice(max(0, end - height), end))
        _solve_band(band.cells(), settings, edge)
        progress(band.array.size)
    return int(edge[0])


def _proved(grid: Grid, settings: Settings) -> int | None:
    """The need over a corridor along the diagonal, if a corner shows that no route needs less."""
    rows, cols = grid.array.shape
    tiles = min(rows, cols) // _CORNER
    edge, end = _exit_edge(cols), cols
    for tile in reversed(range(tiles)):
        top, bottom = tile * rows // tiles, (tile + 1) * rows // tiles
        line = tile * cols // tiles
        span = slice(max(0, line - _MARGIN), end)
        _solve_band(grid.part(slice(top, bottom), span).cells(), settings, edge[span])
        # Where routes gain HP, some cell of every row needs none to spare.
        if tile > 0 and edge[span].min() > 1:
            return None
        end = line + _MARGIN

    # A column of zeros gives the corner a need of 1 on its right, as the edge does below it.
    corner = grid.part(slice(_CORNER), slice(_CORNER)).cells()
    padded = Cells(np.pad(corner.array, ((0, 0), (0, 1))), corner.has_walls)
    lower = np.ones(_CORNER + 1, np.int64)
    _solve_band(padded, settings, lower)
    return int(edge[0]) if lower[0] == edge[0] else None


def _exit_edge(cols: int) -> NDArray[np.int64]:
    edge = np.full(cols, NO_WAY, np.int64)
    edge[-1] = 1
    return edge


def _solve_band(cells: Cells, settings: Settings, edge: NDArray[np.int64]) -> None:
    options = settings.c_options(cells.has_walls)
    check(lib.dungeon_solve_band(c_map(cells.array), options, c_needs(edge), edge.size))
