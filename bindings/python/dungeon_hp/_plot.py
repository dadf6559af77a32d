"""Heat maps of a grid and its needs."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ._calls import NO_WAY, route, table
from ._cells import readable, shaped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LABELLED = 12


def plot(
    grid: ArrayLike, *, max_hp: int | None = None, walls: ArrayLike | None = None, threads: int = 1
) -> "Figure":
    """Draws the grid and the HP needed in each cell, with the route on both, in a new figure.

    Walls, and cells with no way to the exit, are dark grey. A grid with no route is drawn without
    one. This needs matplotlib: ``pip install 'dungeon-hp[plot]'``.
    """
    try:
        from matplotlib import colormaps, colors, patheffects, pyplot, ticker
    except ImportError as error:
        raise ImportError("plot needs matplotlib: pip install 'dungeon-hp[plot]'") from error

    array, mask = shaped(grid, walls, 2)
    needs = table(array, max_hp=max_hp, walls=mask, threads=threads)
    way = (
        None if needs[0, 0] == NO_WAY else route(array, max_hp=max_hp, walls=mask, threads=threads)
    )
    cells = np.ma.masked_array(
        readable(array, mask).astype(np.int64), False if mask is None else mask
    )
    panels = [
        ("Cells", cells, "RdBu", colors.CenteredNorm()),
        ("HP needed on entering", np.ma.masked_equal(needs, NO_WAY), "YlOrBr", None),
    ]
    label = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0}
    outline = [patheffects.withStroke(linewidth=3.5, foreground="white")]

    figure, both = pyplot.subplots(1, 2, figsize=(11, 4.4), layout="constrained")
    figure.suptitle("No route" if way is None else f"Minimum HP: {way.min_hp}")
    for axes, (title, values, palette, norm) in zip(both, panels, strict=True):
        colours = colormaps[palette].with_extremes(bad="0.25")
        aspect = "equal" if max(values.shape) <= 4 * min(values.shape) else "auto"
        image = axes.imshow(values, cmap=colours, norm=norm, aspect=aspect, interpolation="nearest")
        figure.colorbar(image, ax=axes, shrink=0.8)
        axes.set_title(title)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
        if way is not None:
            axes.plot(way.cells[:, 1], way.cells[:, 0], "k", linewidth=1.8, path_effects=outline)
        if max(values.shape) <= _MOST_LABELLED:
            for row, col in np.argwhere(~np.ma.getmaskarray(values)):
                text = str(values[row, col])
                axes.text(col, row, text, ha="center", va="center", size=8, bbox=label)
    return figure
