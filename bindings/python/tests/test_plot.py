from itertools import pairwise

import dungeon_hp as d
import matplotlib
import numpy as np
import pytest
from reference import EXAMPLE, oracle, peak_bytes

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    matplotlib.pyplot.close("all")


def panel(figure, title):
    return next(axes for axes in figure.axes if axes.get_title().startswith(title))


def test_the_maps_and_the_route():
    figure = d.plot(EXAMPLE)
    cells, needs = figure.axes[:2]
    assert np.array_equal(cells.images[0].get_array(), EXAMPLE)
    assert np.array_equal(needs.images[0].get_array(), oracle(EXAMPLE))
    route = needs.lines[0].get_xydata().tolist()
    assert route == [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2]]
    assert panel(figure, "HP along").lines[0].get_ydata().tolist() == [5, 2, 5, 6, 1]


def test_no_route():
    blocked = d.plot(EXAMPLE, walls=EXAMPLE < 0, start_hp=5)
    blocked.canvas.draw()
    assert not blocked.axes[0].lines


def test_where_he_gets_and_where_he_dies():
    grid = np.array([[-2, -3, 3], [-4, -10, 1], [-9, 30, -5]])
    axes = panel(d.plot(grid, start_hp=7), "Most HP")
    fates, deaths, _ = (image.get_array() for image in axes.images)
    is_green = fates[..., 1] > fates[..., 0]
    assert np.array_equal(is_green, d.viable(grid, 7)) and is_green.sum() == 5
    assert np.array_equal(fates[..., 3] > 0, d.reach(grid, 7) > 0) and fates[1, 0, 3] > 0
    assert np.argwhere(deaths[..., 3]).tolist() == [[1, 1], [2, 0]]


def test_one_extreme_cell_leaves_the_colours_to_the_rest():
    grid = np.random.default_rng(1).integers(-30, 10, (20, 20))
    grid[5, 5] = -(10**9)
    assert d.plot(grid).axes[0].images[0].get_clim() == (-30, 30)


def test_a_huge_map_keeps_its_walls_in_little_memory():
    grid = np.full((3000, 3000), -1, np.int16)
    grid[1501, :2900] = grid[5, 7] = -32768
    figures = []
    peak = peak_bytes(
        lambda: (figures.append(d.plot(grid, nodata=-32768)), figures[0].canvas.draw())
    )
    assert peak < 16 * grid.size
    opacity = figures[0].axes[0].images[1].get_array()[..., 3]
    assert (opacity[150, :290] == 1).all() and opacity[0, 0] > 0 and (opacity > 0).sum() == 291
    labels = [label.get_window_extent() for label in figures[0].axes[0].get_xticklabels()]
    assert not any(left.overlaps(right) for left, right in pairwise(labels))
