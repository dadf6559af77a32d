"""Slow, obvious solutions."""

import itertools
import tracemalloc

import dungeon_hp as d
import numpy as np

EXAMPLE = np.array([[-2, -3, 3], [-5, -10, 1], [0, 30, -5]])


def oracle(grid, max_hp=None, walls=None):
    rows, cols = np.shape(grid)
    need = np.full((rows + 1, cols + 1), d.NO_WAY, object)
    need[rows, cols - 1] = 1
    for i, j in itertools.product(reversed(range(rows)), reversed(range(cols))):
        after = min(need[i + 1, j], need[i, j + 1])
        if after != d.NO_WAY and (walls is None or not walls[i, j]):
            hp = max(1, after - int(grid[i, j]))
            need[i, j] = hp if max_hp is None or hp <= max_hp else d.NO_WAY
    return need[:rows, :cols].astype(np.int64)


def plays(grid, start_hp, max_hp=None):
    """For each route, the cells that he gets through, with his HP after each."""
    rows, cols = np.shape(grid)
    for downs in itertools.combinations(range(rows + cols - 2), rows - 1):
        row, col, hp, played = 0, 0, min(start_hp, max_hp or start_hp), []
        for step in range(rows + cols - 1):
            hp = min(hp + int(grid[row, col]), max_hp or 2**62)
            if hp < 1:
                break
            played.append(((row, col), hp))
            row, col = (row + 1, col) if step in downs else (row, col + 1)
        yield played


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
