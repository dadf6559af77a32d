import doctest
import os
import signal
import sys
import threading
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import dungeon_hp as d
import numpy as np
import pytest
from dungeon_hp import _bands
from reference import EXAMPLE, oracle, plays


def test_the_example():
    way = d.route(EXAMPLE.tolist())
    assert (way.min_hp, way.moves, way.hp.tolist()) == (7, "RRDD", [5, 2, 5, 6, 1])
    assert way.cells.tolist() == [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]]
    assert way.values.tolist() == [-2, -3, 3, 1, -5]
    assert d.max_gain(EXAMPLE) == 18
    assert d.route([[4]]).moves == ""
    assert d.min_hp([[-(2**31)] * 2]) == 2**32 + 1
    assert doctest.testmod(d) == (0, 2)
    assert d.backend() in ("scalar", "avx2", "avx512", "neon")


@pytest.mark.parametrize("seed", range(60))
def test_rules_against_the_oracle(seed, monkeypatch):
    monkeypatch.setattr(_bands, "BAND_CELLS", [50, 1 << 16][seed % 2])
    rng = np.random.default_rng(seed)
    grid = rng.integers(-128, 100, rng.integers(1, 40, 2), np.int8)
    grid = grid.T if seed % 4 > 1 else grid
    walls = rng.random(grid.shape) < 0.1 if seed % 3 else None
    max_hp = int(rng.integers(100, 500)) if seed % 5 > 1 else None
    rules = {"max_hp": max_hp, "walls": walls, "threads": 1 + seed % 7}
    needs = oracle(grid, max_hp, walls)
    assert np.array_equal(d.table(grid, **rules), needs)
    assert d.min_hp_batch([grid] * 3, **rules).tolist() == [needs[0, 0]] * 3
    if needs[0, 0] == d.NO_WAY:
        for call in (d.min_hp, d.route):
            with pytest.raises(d.NoRouteError):
                call(grid, **rules)
        return
    steps = []
    assert d.min_hp(grid, **rules, progress=steps.append) == d.min_hp(grid, **rules) == needs[0, 0]
    assert sum(steps) == grid.size
    way = d.route(grid, **rules)
    hp = way.min_hp
    for cell, reported in zip(way.cells, way.hp, strict=True):
        hp = min(hp + int(grid[tuple(cell)]), max_hp or 2**62)
        assert reported == hp >= 1


@pytest.mark.parametrize("seed", range(60))
def test_reach_and_viable_against_every_route(seed):
    rng = np.random.default_rng(seed)
    grid, max_hp = rng.integers(-9, 6, rng.integers(1, 6, 2)), [None, 14][seed % 2]
    walls, start_hp = rng.random(grid.shape) < 0.1, rng.integers(1, 25)
    best, viable = np.zeros(grid.shape, int), np.zeros(grid.shape, bool)
    for played in plays(np.where(walls, -999, grid), int(start_hp), max_hp):
        for cell, hp in played:
            best[cell] = max(best[cell], hp)
            viable[cell] |= len(played) == sum(grid.shape) - 1
    assert np.array_equal(d.reach(grid, start_hp, max_hp=max_hp, walls=walls), best)
    assert np.array_equal(d.viable(grid, start_hp, max_hp=max_hp, walls=walls), viable)


@pytest.mark.parametrize(
    ("start_hp", "error"),
    [(0, ValueError), (2**62 + 1, ValueError), (2**70, ValueError), (7.0, TypeError)],
)
def test_a_bad_start_hp_is_named(start_hp, error):
    with pytest.raises(error, match="start_hp"):
        d.reach(EXAMPLE, start_hp)


def misaligned(grid):
    raw = np.zeros(grid.size * 4 + 1, np.uint8)[1:].view(np.int32).reshape(grid.shape)
    raw[...] = grid
    return raw


@pytest.mark.parametrize(
    "convert",
    [
        *(lambda g, t=t: g.astype(t) for t in ["i1", "i2", ">i4", ">i8", "f2", "f4", "g", "O"]),
        lambda g: np.abs(g).astype("u1") + np.uint8(200),
        lambda g: np.abs(g).astype("u8"),
        lambda g: g > 0,
        lambda g: g[::-1, ::-2],
        lambda g: g[None, 0],
        lambda g: np.broadcast_to(g[0], g.shape),
        lambda g: np.broadcast_to(g[0, 0], g.shape),
        lambda g: np.ma.masked_array(g),
        lambda g: np.rec.fromarrays([g, g], "i1,i4")["f1"],
        lambda g: np.array([[Fraction(-4, 2), Decimal(-3), 2.0]], object),
        misaligned,
    ],
)
def test_conversions_are_exact(convert):
    grid = convert(np.random.default_rng(1).integers(-50, 20, (30, 25)))
    assert np.array_equal(d.table(grid), oracle(grid))


def test_signed_arrays_are_not_copied(tmp_path):
    np.full((1000, 1000), -1, np.int16).tofile(tmp_path / "map")
    mapped = np.memmap(tmp_path / "map", np.int16, "r", shape=(1000, 1000))
    tracemalloc.start()
    for grid in (mapped, mapped.T, mapped[::-1, ::2], mapped[5:900, 7:800]):
        assert d.min_hp(grid) == d.min_hp_batch(grid[None])[0] == sum(grid.shape)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize(
    ("grid", "error", "cause"),
    [
        ([[1, 2], [3]], ValueError, "ragged"),
        ([], ValueError, "empty"),
        ([[]], ValueError, "empty"),
        ([1, 2], ValueError, "2 dimensions"),
        (5, ValueError, "2 dimensions"),
        ([[0, 1.5, 2]], ValueError, "1.5 is fractional"),
        ([[Fraction(1, 2)]], ValueError, "fractional"),
        ([[1, np.nan]], ValueError, "NaN"),
        ([[-np.inf]], OverflowError, "32-bit"),
        ([[2**31]], OverflowError, "32-bit"),
        ([[-(2**63)]], OverflowError, "32-bit"),
        ([[2**64 + 1]], OverflowError, "32-bit"),
        (np.float32([[2**31]]), OverflowError, "32-bit"),
        (np.uint32([[2**32 - 1]]), OverflowError, "32-bit"),
        (np.array([[2**32]], ">i8"), OverflowError, "32-bit"),
        ([["1"]], TypeError, "whole numbers"),
        ([[None]], TypeError, "whole numbers"),
        ([[1j]], TypeError, "whole numbers"),
        ([[0.5]], ValueError, "np.floor"),
    ],
)
@pytest.mark.parametrize("call", [d.min_hp, d.route, d.table, d.max_gain])
def test_bad_grids_name_the_cause(call, grid, error, cause):
    with pytest.raises(error, match=cause):
        call(grid)


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"max_hp": 0}, ValueError),
        ({"max_hp": 7.5}, TypeError),
        ({"threads": 0}, ValueError),
        ({"nodata": "x"}, TypeError),
        ({"walls": EXAMPLE}, TypeError),
        ({"walls": [[True, False, False]]}, ValueError),
    ],
)
def test_bad_keywords_are_named(keywords, error):
    with pytest.raises(error, match=next(iter(keywords))):
        d.min_hp(EXAMPLE, **keywords)


def test_only_walls_are_walls():
    grid = np.array([[0, np.nan], [-(2**31), 0]])
    walls = np.isnan(grid)
    assert d.min_hp(grid, walls=walls, max_hp=2**70) == 2**31 + 1
    assert d.max_gain(grid, walls=walls) == -(2**31)
    with pytest.raises(OverflowError):
        d.min_hp([[0, 0], [-(2**63), 0]], walls=walls)


def test_batches():
    assert d.min_hp_batch(np.zeros((0, 3, 3), int)).shape == (0,)
    assert d.min_hp_batch(np.zeros((0, 3, 3))).shape == (0,)
    stack = np.random.default_rng(2).integers(-9, 5, (6, 7, 50)).transpose(2, 0, 1)[::-1]
    assert d.min_hp_batch(stack).tolist() == [oracle(grid)[0, 0] for grid in stack]


def endless(side):
    line = np.full(2 * side, -1, np.int8)
    return np.lib.stride_tricks.as_strided(line, (side, side), (1, 1))


def test_ctrl_c_stops_a_huge_map():
    # A process that starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        d.min_hp(endless(1 << 21))


def test_the_gil_is_released():
    # With no forced switches, the other thread runs only if the call lets go.
    interval, ready, ran = sys.getswitchinterval(), threading.Event(), []
    other = threading.Thread(target=lambda: (ready.wait(), ran.append(True)))
    grid = endless(30_000)
    sys.setswitchinterval(1000)
    try:
        other.start()
        ready.set()
        assert not ran
        assert d.max_gain(grid) == -59_999 and ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_progress_suits_tqdm():
    from tqdm import tqdm

    grid = endless(9000)
    with open(os.devnull, "w") as sink, tqdm(total=grid.size, file=sink) as bar:
        assert d.min_hp(grid, progress=bar.update) == 18_000
        assert bar.n == bar.total
