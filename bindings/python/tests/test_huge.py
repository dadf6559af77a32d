"""Grids that min_hp takes in bands, or settles without reading."""

import dungeon_hp as d
import numpy as np
import pytest
from dungeon_hp import _bands
from reference import peak_bytes


def test_a_generous_grid_is_settled_without_a_pass_over_it():
    # A pass would take these 4 * 10^10 cells in over a thousand bands.
    line = np.random.default_rng(3).integers(-1000, 1001, 1 << 22, np.int16)
    grid = np.lib.stride_tricks.as_strided(line, (150_000, 270_000), (2 * 17, 2))
    steps = []
    assert d.min_hp(grid, progress=steps.append) == d.table(grid[:300, :300])[0, 0]
    assert steps == [grid.size]


@pytest.mark.parametrize("seed", range(48))
def test_the_shortcut_is_not_fooled(seed, monkeypatch):
    monkeypatch.setattr(_bands, "BAND_CELLS", 1 << 16)
    monkeypatch.setattr(_bands, "_SHORTCUT_SIDE", 256)
    rng = np.random.default_rng(seed)
    grid = rng.integers(-1000, 1001, rng.integers(300, 900, 2), np.int32)
    row, col = np.indices(grid.shape)
    rules = {"max_hp": 2500 if seed % 5 == 0 else None, "walls": rng.random(grid.shape) < 0.05}
    rules["walls"][:3, :3] = rules["walls"][-3:, -3:] = False
    if seed % 4 == 1:
        line = rng.integers(sum(grid.shape) - 1)
        grid[(row + col == line) & (row != rng.integers(len(grid)))] = -(10**6)
    if seed % 4 == 2:
        grid[-1, -1] = -rng.integers(10**6)
    if seed % 4 == 3:
        grid[:200, :200] -= 700
        grid[0] = 0
    need, steps = d.table(grid, **rules)[0, 0], []
    try:
        assert d.min_hp(grid, **rules, progress=steps.append) == need
    except d.NoRouteError:
        assert need == d.NO_WAY
    assert sum(steps) == grid.size
    assert len(steps) == 1 or seed % 4 > 0


@pytest.mark.parametrize(("dtype", "bad"), [("i8", 2**31), ("u4", 2**31), ("f4", np.inf)])
def test_a_bad_cell_far_from_every_good_route_is_found(dtype, bad, monkeypatch):
    monkeypatch.setattr(_bands, "BAND_CELLS", 1 << 20)
    grid = np.ones((2100, 2100), dtype)
    grid[5, 2000] = bad
    with pytest.raises(OverflowError):
        d.min_hp(grid)


@pytest.mark.parametrize("how", ["walls", "nodata", "masked"])
def test_one_band_is_alive_at_a_time_whatever_the_threads(how, monkeypatch):
    monkeypatch.setattr(_bands, "BAND_CELLS", 1 << 23)
    grid = np.full((6000, 6000), -1, np.int16)
    grid[100, 100] = -9999
    mask = grid == -9999
    rules = {"walls": {"walls": mask}, "nodata": {"nodata": -9999}, "masked": {}}[how]
    grid = np.ma.masked_array(grid, mask) if how == "masked" else grid
    answers = []
    peak = peak_bytes(lambda: answers.append(d.min_hp(grid, threads=16, **rules)))
    assert answers == [12_000] and peak < 1.5 * 2 * (1 << 23)


@pytest.mark.parametrize("call", [d.route, d.table, d.max_gain])
def test_a_broadcast_too_large_to_copy_fails_before_it_is_read(call):
    # Reading it would take days, or find the cell that is out of range.
    with pytest.raises(MemoryError):
        call(np.broadcast_to(np.int64(2**40), (10**7, 10**8)))
