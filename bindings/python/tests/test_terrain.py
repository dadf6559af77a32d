"""Masked arrays, no-data values, and the example that uses them."""

import runpy
from collections import deque
from pathlib import Path

import dungeon_hp as d
import numpy as np
import pytest
from dungeon_hp import _grid
from reference import EXAMPLE, oracle, peak_bytes

WALLS = EXAMPLE == 3
MASKED = np.ma.masked_array(EXAMPLE, WALLS)


class Variable:
    """As netCDF4 has them."""

    def __array__(self, dtype=None, copy=None):
        return MASKED


def results(grid, **rules):
    return (
        d.min_hp(grid, **rules),
        d.route(grid, **rules).moves,
        d.max_gain(grid, **rules),
        d.table(grid, **rules).tolist(),
        d.reach(grid, 9, **rules).tolist(),
        d.viable(grid, 9, **rules).tolist(),
        d.min_hp_batch([grid, grid], **rules).tolist(),
    )


@pytest.mark.parametrize(
    ("grid", "rules"),
    [
        (MASKED, {}),
        (MASKED, {"walls": MASKED.mask}),
        (MASKED, {"walls": MASKED > 99}),
        (EXAMPLE, {"walls": MASKED > 99}),
        (list(MASKED), {}),
        (deque([MASKED[0], EXAMPLE[1], (0, 30, -5)]), {}),
        ([list(row) for row in MASKED], {}),
        (Variable(), {}),
        (np.ma.masked_invalid(np.where(WALLS, np.nan, EXAMPLE)), {}),
        (EXAMPLE, {"nodata": 3}),
        (EXAMPLE.tolist(), {"nodata": 3.0}),
        (np.where(WALLS, np.nan, EXAMPLE), {"nodata": np.nan}),
        (np.where(WALLS, np.nan, EXAMPLE).astype(object), {"nodata": float("nan")}),
        (np.where(WALLS, -3.4028235e38, EXAMPLE).astype("f4"), {"nodata": -3.4028235e38}),
        (np.where(WALLS, -np.inf, EXAMPLE), {"nodata": -np.inf}),
        (np.where(WALLS, -32768, EXAMPLE).astype("i2"), {"nodata": -32768}),
        (np.where(WALLS, -32768, EXAMPLE).astype(">i2"), {"nodata": np.int16(-32768)}),
        (np.where(WALLS, -32768, EXAMPLE), {"nodata": -32768.0}),
        (np.where(WALLS, 2**40, EXAMPLE), {"nodata": 2**40}),
    ],
)
def test_every_way_of_marking_a_cell_makes_it_a_wall(grid, rules):
    assert results(grid, **rules) == results(EXAMPLE, walls=WALLS)
    assert d.min_hp(grid, **rules) == 8


@pytest.mark.parametrize("nodata", [np.nan, 99, -(2**70), 0.5])
def test_a_value_that_no_cell_has_makes_no_wall(nodata):
    grid = np.array([[0, -128], [-128, 0]], np.int8)
    assert d.min_hp(grid, nodata=nodata) == 129
    unmasked = np.ma.masked_array(grid)
    assert d.min_hp(unmasked, walls=unmasked.mask) == 129


@pytest.mark.parametrize("order", "CF")
def test_walls_of_three_kinds_in_many_pieces(order, monkeypatch):
    monkeypatch.setattr(_grid, "_PIECE_CELLS", 7)
    rng = np.random.default_rng(4)
    grid = np.asarray(rng.integers(-128, -90, (20, 30), np.int8), order=order)
    masked, walls = rng.random((2, *grid.shape)) < 0.03
    masked[-3:, -3:] = walls[-3:, -3:] = grid[-3:, -3:] = 0
    needs = d.table(np.ma.masked_array(grid, masked), walls=walls, nodata=-100)
    assert np.array_equal(needs, oracle(grid, walls=masked | walls | (grid == -100)))
    assert 0.05 < (needs == d.NO_WAY).mean() < 0.9


def test_the_lowest_value_as_nodata_copies_nothing(tmp_path):
    raster = np.memmap(tmp_path / "map", np.int16, "w+", shape=(4000, 4000))
    raster[...] = -1
    raster[0, 1] = -32768
    ways = []
    assert peak_bytes(lambda: ways.append(d.route(raster, nodata=-32768))) < 1 << 20
    assert (ways[0].min_hp, ways[0].moves[:2]) == (8000, "DR")
    # Other walls take one copy of the same type.
    assert peak_bytes(lambda: d.route(raster, nodata=-9999, walls=None)) < 2.5 * raster.nbytes
    raster[0, 1] = -9999
    assert peak_bytes(lambda: d.route(raster, nodata=-9999)) < 1.3 * raster.nbytes


@pytest.mark.parametrize("seed", range(10))
def test_the_rover_gets_a_battery_that_is_just_enough(seed):
    rover = runpy.run_path(str(Path(__file__).parent.parent / "examples/rover.py"))
    rng = np.random.default_rng(seed)
    elevation = rng.integers(0, 60, (9, 12), np.int16)
    elevation[rng.integers(2, 7, 8), rng.integers(2, 10, 8)] = rover["NO_DATA"]

    # The same recurrence on moves, in floating point.
    need = np.full((10, 13), np.inf)
    for row, col in reversed(list(np.ndindex(9, 12))):
        if elevation[row, col] != rover["NO_DATA"]:
            ways = [
                need[to] - rover["energy"](float(elevation[to]) - elevation[row, col])
                for to in ((row + 1, col), (row, col + 1))
                if need[to] < np.inf
            ]
            need[row, col] = max(0, min(ways, default=0 if (row, col) == (8, 11) else np.inf))
    charge, moves = rover["plan"](elevation)
    assert need[0, 0] - 1e-9 <= charge <= need[0, 0] + 19 / rover["SCALE"]
    assert (moves.count("D"), moves.count("R")) == (8, 11)
