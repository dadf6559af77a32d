"""The entry to the plots, which imports matplotlib only when it is called."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, SupportsFloat, SupportsIndex

from numpy.typing import ArrayLike

from ._grid import as_grid

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    grid: ArrayLike,
    *,
    start_hp: SupportsIndex | None = None,
    max_hp: SupportsIndex | None = None,
    walls: ArrayLike | None = None,
    nodata: SupportsFloat | None = None,
    threads: SupportsIndex = 1,
) -> "Figure":
    """Draws the grid, the HP needed in each cell and the HP along the route, in a new figure.

    With ``start_hp``, a third map shows the most HP that he can have in each cell: green where he
    can still finish, amber where he is alive but doomed, and red where he dies.

    Walls are dark grey, and cells that are of no use light grey. The colours leave out extreme values.
    A grid of more than 300 cells a side is sampled, but keeps all its walls. This needs matplotlib:
    ``pip install 'dungeon-hp[plot]'``.
    """
    if find_spec("matplotlib") is None:
        raise ImportError("plot needs matplotlib: pip install 'dungeon-hp[plot]'")
    from ._figure import draw

    return draw(as_grid(grid, walls, nodata, 2), start_hp, max_hp, threads)
