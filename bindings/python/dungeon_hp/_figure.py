"""Heat maps of a grid, its needs and a knight's reach, and a chart of his HP along the route."""

from typing import Any, SupportsIndex

import numpy as np
from matplotlib import colormaps, colors, patches, patheffects, pyplot, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ._blocks import Blocks
from ._calls import Route, on_surviving_routes, reach, route, table
from ._grid import Array, Grid
from ._library import NO_WAY

Mask = NDArray[np.bool_]

_MOST_LABELLED = 12
_WALL, _UNUSED, _DEATH, _ROUTE = "0.2", "0.88", "#d7191c", "#5e2bbf"
_HALO = [patheffects.withStroke(linewidth=2.5, foreground="white")]


def draw(
    grid: Grid,
    start_hp: SupportsIndex | None,
    max_hp: SupportsIndex | None,
    threads: SupportsIndex,
) -> Figure:
    cells, has_walls = grid.cells()
    wall = np.iinfo(cells.dtype).min if has_walls else None
    rules: dict[str, Any] = {"max_hp": max_hp, "nodata": wall, "threads": threads}
    walls, needs = Grid(cells, (), wall).walls(), table(cells, **rules)
    hp = None if start_hp is None else reach(cells, start_hp, **rules)
    way = None if needs[0, 0] == NO_WAY else route(cells, **rules)

    count = 2 if hp is None else 3
    height = 4.4 if way is None else 6
    figure = pyplot.figure(figsize=(5.3 * count, height), layout="constrained")
    figure.suptitle("No route" if way is None else f"Minimum HP: {way.min_hp}")
    layout = figure.add_gridspec(1 + bool(way), count, height_ratios=[4, 1][: 1 + bool(way)])
    panels = [_Panel(figure.add_subplot(layout[0, index]), cells.shape) for index in range(count)]

    panels[0].heat("Cells", cells, walls, "RdBu", is_centred=True)
    panels[1].heat("HP needed on entering", needs, needs == NO_WAY, "YlOrBr", is_centred=False)
    if hp is not None:
        panels[2].fates(f"Most HP after each cell, starting with {start_hp}", hp, needs, walls)
    for panel in panels:
        panel.shade(walls, _WALL)
    if way is not None:
        for panel in panels[:2]:
            panel.trace(way)
        _chart(figure.add_subplot(layout[1, :]), way)
    return figure


class _Panel:
    """One map."""

    def __init__(self, axes: Axes, shape: tuple[int, ...]) -> None:
        self.axes, self.shape, self.blocks = axes, shape, Blocks(shape)
        self.is_labelled = max(shape) <= _MOST_LABELLED
        axes.set_facecolor(_UNUSED)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(ticker.MaxNLocator(5, integer=True, min_n_ticks=1))
            axis.set_major_formatter(_short)

    def _show(self, picture: Array, **style: Any) -> Any:
        (rows, cols), (down, across) = self.shape, self.blocks.steps
        extent = (-0.5, picture.shape[1] * across - 0.5, picture.shape[0] * down - 0.5, -0.5)
        aspect: Any = "equal" if max(rows, cols) <= 4 * min(rows, cols) else "auto"
        image = self.axes.imshow(
            picture, extent=extent, aspect=aspect, interpolation="nearest", **style
        )
        self.axes.set(xlim=(-0.5, cols - 0.5), ylim=(rows - 0.5, -0.5))
        return image

    def heat(self, title: str, values: Array, hidden: Mask, palette: str, is_centred: bool) -> None:
        shown = np.ma.masked_array(self.blocks.sample(values), self.blocks.sample(hidden))
        low, high = _limits(shown.compressed())
        if is_centred:
            low, high = -max(-low, high), max(-low, high)
        image = self._show(shown, cmap=palette, vmin=low, vmax=high)
        if shown.count():
            beyond = (shown.min() < low) + 2 * (shown.max() > high)
            extend = ["neither", "min", "max", "both"][beyond]
            ticks = ticker.MaxNLocator(6, integer=True)
            style = {"extend": extend, "ticks": ticks, "format": ticker.FuncFormatter(_short)}
            self.axes.figure.colorbar(image, ax=self.axes, shrink=0.8, **style)
        self._label(title, values, hidden)

    def fates(self, title: str, hp: Array, needs: Array, walls: Mask) -> None:
        is_alive = hp > 0
        # He dies where he can step in and cannot stand.
        deaths = np.zeros(hp.shape, np.bool_)
        deaths[0, 0], deaths[1:] = True, is_alive[:-1]
        deaths[:, 1:] |= is_alive[:, :-1]
        deaths &= ~(is_alive | walls)

        shown = self.blocks.sample(hp)
        scale = colors.Normalize(0, _limits(shown[shown > 0])[1], clip=True)
        depth = 0.25 + 0.55 * np.asarray(scale(shown))
        green, amber = colormaps["Greens"], colormaps["Wistia"]
        is_viable = self.blocks.any(on_surviving_routes(hp, needs))
        picture = np.where(is_viable[..., None], green(depth), amber(0.6 * depth))
        picture[(shown == 0) & ~is_viable] = 0
        self._show(picture)
        self.shade(deaths, _DEATH)
        self._label(title, hp, ~is_alive)
        keys: dict[str, Any] = {"can finish": green(0.55), "doomed": amber(0.35), "dies": _DEATH}
        handles = [patches.Patch(color=colour, label=label) for label, colour in keys.items()]
        place: Any = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "frameon": False}
        self.axes.legend(handles=handles, handlelength=1, **place)

    def shade(self, mask: Mask, colour: str) -> None:
        opacity = self.blocks.opacity(mask)
        picture = np.empty((*opacity.shape, 4))
        picture[..., :3], picture[..., 3] = colors.to_rgb(colour), opacity
        self._show(picture)

    def trace(self, way: Route) -> None:
        rows, cols = way.cells[_every(len(way.cells))].T
        # Labels would hide a line, so among them it fades, and each cell gets a frame.
        style: Any = {"alpha": 0.25} if self.is_labelled else {"path_effects": _HALO}
        self.axes.plot(cols, rows, color=_ROUTE, linewidth=2, **style)
        for row, col in way.cells if self.is_labelled else []:
            frame = patches.Rectangle((col - 0.48, row - 0.48), 0.96, 0.96, fill=False)
            frame.set(color=_ROUTE, linewidth=2, path_effects=_HALO)
            self.axes.add_patch(frame)

    def _label(self, title: str, values: Array, hidden: Mask) -> None:
        self.axes.set_title(title)
        if not self.is_labelled:
            return
        style: Any = {"ha": "center", "va": "center", "path_effects": _HALO}
        size = 9 if max(self.shape) <= 7 else 6.5
        for row, col in np.argwhere(~hidden):
            self.axes.text(col, row, _short(values[row, col]), size=size, **style)


def _chart(axes: Axes, way: Route) -> None:
    steps, lowest = _every(len(way.hp)), int(way.hp.argmin())
    steps = np.union1d(steps, [lowest])
    axes.plot(steps, way.hp[steps], color=_ROUTE)
    label = (
        f"lowest: {way.hp[lowest]}, at row {way.cells[lowest, 0]}, column {way.cells[lowest, 1]}"
    )
    axes.plot(lowest, way.hp[lowest], "o", color=_DEATH, clip_on=False, label=label)
    axes.set(title="HP along the route", xlabel="step", ylim=(0, None))
    axes.legend(frameon=False)
    for axis, most in ((axes.xaxis, 10), (axes.yaxis, 3)):
        axis.set_major_locator(ticker.MaxNLocator(most, integer=True, min_n_ticks=1))
        axis.set_major_formatter(_short)


def _every(count: int) -> NDArray[np.intp]:
    """As many of so many points as a line can show, the ends included."""
    return np.linspace(0, count - 1, min(count, 4000)).round().astype(np.intp)


def _limits(values: Array) -> tuple[float, float]:
    """The range of the values, without any that lie far outside the bulk of them."""
    if not values.size:
        return 0, 1
    low, high = (
        np.percentile(values, 10, method="higher"),
        np.percentile(values, 90, method="lower"),
    )
    reach = 3.0 * (float(high) - float(low))
    if reach > 0:
        values = values[(values >= float(low) - reach) & (values <= float(high) + reach)]
    return float(values.min()), max(float(values.max()), float(values.min()) + 1)


def _short(value: float, _position: object = None) -> str:
    """At most five characters and a sign: 9999, 12.3k, 4M."""
    for unit in ("", *"kMGTPE"):
        if abs(value) < (999.5 if unit else 10_000):
            break
        value = value / 1000
    return f"{value:.3g}{unit}" if unit else f"{value:.0f}"
