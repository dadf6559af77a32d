"""Shrinks a grid to about as many blocks as a picture has pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_BLOCKS = 300


class Blocks:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.steps = tuple(-(-side // _MOST_BLOCKS) for side in shape)
        self._starts = [np.arange(0, n, step) for n, step in zip(shape, self.steps, strict=True)]

    def sample(self, values: NDArray[Any]) -> NDArray[Any]:
        """The first cell of each block."""
        return values[:: self.steps[0], :: self.steps[1]]

    def any(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        rows = np.logical_or.reduceat(mask, self._starts[1], axis=1)
        return np.logical_or.reduceat(rows, self._starts[0], axis=0)

    def opacity(self, mask: NDArray[np.bool_]) -> NDArray[np.float64]:
        """1 where the mask crosses a block, so that thin lines stay, and faint for a stray cell."""
        share = np.zeros([len(starts) for starts in self._starts])
        for index, top in enumerate(self._starts[0]):
            band = mask[top : top + self.steps[0]]
            down = np.maximum.reduceat(band.mean(axis=0), self._starts[1])
            across = np.add.reduceat(band, self._starts[1], axis=1, dtype=np.int32).max(axis=0)
            share[index] = np.maximum(down, across / np.diff(self._starts[1], append=band.shape[1]))
        return np.where(share > 0, np.maximum(share, 0.3), 0)
