"""The least HP with which a knight can cross a grid.

He moves right or down from the top-left cell to the bottom-right one. Each cell he enters adds its
value to his HP, which must stay at least 1.

>>> import dungeon_hp
>>> dungeon_hp.min_hp([[-2, -3, 3], [-5, -10, 1], [0, 30, -5]])
7

A grid is anything NumPy takes for a 2-D array of whole numbers in the 32-bit range. Signed-integer
arrays of any strides are read where they lie. Everything else is converted exactly, or refused.

The keywords mean the same in every function:

max_hp
    HP never exceeds this, at the start or after a potion.
walls
    A boolean array of the grid's shape. A cell where it is true cannot be entered, and its value
    is ignored. The masked cells of a masked array are walls too. Marking walls takes a copy of the
    grid.
nodata
    Cells that hold this value, which may be NaN, are walls. If it is the lowest value of a signed
    type, such as -32768 in ``int16``, nothing is copied.
threads
    The most threads to use. Small work stays on one.

Every call releases the GIL.
"""

from ._calls import Route, max_gain, min_hp, min_hp_batch, reach, route, table, viable
from ._library import NO_WAY, NoRouteError, backend, version
from ._plot import plot

__version__ = version()
__all__ = [
    "NO_WAY",
    "NoRouteError",
    "Route",
    "backend",
    "max_gain",
    "min_hp",
    "min_hp_batch",
    "plot",
    "reach",
    "route",
    "table",
    "viable",
]
