"""The smallest battery with which a rover crosses an elevation raster, moving east or south.

Energy is fractional and belongs to moves, and some cells have no data. Run it for a made-up hill.
"""

from typing import Any

import dungeon_hp
import numpy as np
from numpy.typing import NDArray

NO_DATA = -32768
# Watt-hours for a move on the flat, for each metre climbed, and won back for each metre descended.
FLAT, CLIMB, REGAIN = 0.35, 0.11, 0.04
# Whole milliwatt-hours lose less than 1 for each move. One move must stay within 2**31 of them.
SCALE = 1000


def energy(rise: NDArray[np.float64]) -> NDArray[np.float64]:
    """What a move adds to the battery, in watt-hours."""
    return -FLAT - np.where(rise > 0, CLIMB, REGAIN) * rise


def move_grid(elevation: NDArray[Any]) -> NDArray[np.float64]:
    """A grid of (2 rows - 1) x (2 columns - 1) that has a cell for each place and for each move.

    Places are at even rows and even columns, and cost nothing. Between two of them lies the move.
    The cells that remain are NaN, like those with no data, so no route can cut a corner.
    """
    metres = np.where(elevation == NO_DATA, np.nan, elevation)
    grid = np.full((2 * metres.shape[0] - 1, 2 * metres.shape[1] - 1), np.nan)
    grid[::2, ::2] = 0 * metres
    grid[::2, 1::2] = energy(np.diff(metres, axis=1))
    grid[1::2, ::2] = energy(np.diff(metres, axis=0))
    # Rounding down makes every cost a little more and every gain a little less, so the answer is
    # always enough. astype(int) would round costs down.
    np.floor(grid * SCALE, out=grid)
    return grid


def plan(elevation: NDArray[Any]) -> tuple[float, str]:
    """The watt-hours to start with, and an "R" or a "D" for each move."""
    way = dungeon_hp.route(move_grid(elevation), nodata=np.nan)
    # A knight must keep 1 HP, but a battery may run down to 0.
    return (way.min_hp - 1) / SCALE, way.moves[::2]


if __name__ == "__main__":
    south, east = np.mgrid[-1:1:40j, -1:1:60j]
    hill = (2000 + 300 * np.exp(-4 * (south**2 + east**2)) - 50 * east).astype(np.int16)
    hill[:12, 35:] = NO_DATA
    charge, moves = plan(hill)
    print(f"battery: {charge} Wh\nroute: {moves}")
