"""Times dungeon_hp beside a pure-Python loop and a Numba rolling row, in one run."""

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import dungeon_hp
import numba
import numpy as np


def rolling_row(grid: Any, row: Any) -> int:
    rows, cols = len(grid), len(grid[0])
    for j in range(cols + 1):
        row[j] = 2**31 - 1
    row[cols - 1] = 1
    for i in range(rows - 1, -1, -1):
        cells, need = grid[i], row[cols]
        for j in range(cols - 1, -1, -1):
            need = max(1, min(need, row[j]) - cells[j])
            row[j] = need
    return int(row[0])


def seconds(call: Callable[[], int]) -> float:
    timer = timeit.Timer(call)
    number = timer.autorange()[0]
    return min(timer.repeat(5, number)) / number


def main() -> None:
    compiled = numba.njit(rolling_row)
    print(f"back end {dungeon_hp.backend()}")
    print(f"{'int32 grid':12} {'dungeon_hp':>12} {'x Numba':>8} {'x Python':>9}")
    for side in (3, 200, 1000):
        grid = np.random.default_rng(1).integers(-1000, 201, (side, side), np.int32)
        calls: list[Callable[[], int]] = [
            partial(dungeon_hp.min_hp, grid),
            partial(compiled, grid, np.empty(side + 1, np.int32)),
            partial(rolling_row, grid.tolist(), [0] * (side + 1)),
        ]
        if len({call() for call in calls}) != 1:
            raise SystemExit("the answers differ")
        ours, jit, pure = map(seconds, calls)
        print(f"{f'{side} x {side}':12} {ours * 1e6:9.1f} us {jit / ours:8.1f} {pure / ours:9.1f}")


if __name__ == "__main__":
    main()
