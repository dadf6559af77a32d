"""A caller's grid and its walls, and the array that the library reads for them."""

import math
import numbers
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._values import check_values

Array = NDArray[Any]
Index = tuple[slice, ...]

# Conversions go a piece at a time, which keeps their temporaries small and lets Ctrl-C in.
_PIECE_CELLS = 1 << 20


class Cells(NamedTuple):
    """Signed integers that the library reads in place."""

    array: Array
    has_walls: bool
    """Whether the type's lowest value is a wall."""


class Grid(NamedTuple):
    """A cell is a wall if any of the masks says so, or if it holds ``nodata``."""

    array: Array
    masks: tuple[Array, ...]
    nodata: Any

    def part(self, *index: slice) -> "Grid":
        return Grid(self.array[index], tuple(mask[index] for mask in self.masks), self.nodata)

    def transposed(self) -> "Grid":
        return Grid(self.array.T, tuple(mask.T for mask in self.masks), self.nodata)

    def walls(self) -> NDArray[np.bool_]:
        walls = np.zeros(self.array.shape, np.bool_)
        for mask in self.masks:
            walls |= mask
        if self.nodata is not None:
            is_nan = self.nodata != self.nodata
            walls |= self.array != self.array if is_nan else self.array == self.nodata
        return walls

    def is_read_in_place(self) -> bool:
        array, dtype = self.array, self.array.dtype
        if dtype.kind != "i" or not dtype.isnative or not array.flags.aligned:
            return False
        if 0 in array.strides and any(
            not stride and side > 1 for stride, side in zip(array.strides, array.shape, strict=True)
        ):
            return False
        return not self.masks and (self.nodata is None or self.nodata == np.iinfo(dtype).min)

    def cells(self) -> Cells:
        """The array itself if the library can read it, else an exact copy with the walls marked."""
        if self.is_read_in_place():
            return Cells(self.array, self.nodata is not None)
        dtype = self.array.dtype
        size = 4 if dtype.kind in "fO" else min(4, dtype.itemsize * (1 + (dtype.kind == "u")))
        # A wall is its type's lowest value, so if a real cell has that, the next type is needed.
        copy = self._copy(size)
        if copy is None:
            copy = self._copy(2 * size)
        assert copy is not None
        return Cells(copy, self._may_have_walls())

    def _may_have_walls(self) -> bool:
        return bool(self.masks) or self.nodata is not None

    def _copy(self, size: int) -> Array | None:
        strides = self.array.strides
        is_by_columns = 0 < abs(strides[0]) < abs(strides[-1])
        copy = np.empty(self.array.shape, f"i{size}", "F" if is_by_columns else "C")
        for index in _pieces(tuple(slice(0, side) for side in self.array.shape), is_by_columns):
            part, piece = self.part(*index), copy[index]
            if not self._may_have_walls():
                check_values(part.array)
                piece[...] = part.array
                continue
            walls, wall = part.walls(), np.iinfo(copy.dtype).min
            values = np.where(walls, np.zeros((), part.array.dtype), part.array)
            check_values(values)
            piece[...] = values
            if piece.size and piece.min() == wall:
                return None
            np.copyto(piece, wall, where=walls)
        return copy


def as_grid(
    grid: ArrayLike, walls: ArrayLike | None, nodata: SupportsFloat | None, ndim: int
) -> Grid:
    """Checks the shapes and the types. No cell of an array is looked at."""
    array, masked = (grid, None) if type(grid) is np.ndarray else _arrays(grid, "grid")
    if 0 in array.shape[-2:]:
        raise ValueError(f"the grid is empty: its shape is {array.shape}")
    if array.ndim != ndim:
        raise ValueError(f"expected {ndim} dimensions, but the shape is {array.shape}")
    if array.dtype.kind not in "biufO":
        raise TypeError(f"cells must be whole numbers, not {array.dtype}")
    if nodata is not None and not isinstance(nodata, numbers.Real):
        raise TypeError(f"nodata must be a number, not {nodata!r}")
    masks = () if masked is None else (masked,)
    # That is the mask of a masked array that has no masked cell.
    if walls is not None and walls is not np.ma.nomask:
        mask, unknown = _arrays(walls, "walls")
        if mask.dtype != np.bool_:
            raise TypeError(f"walls must be a boolean array, not {mask.dtype}")
        if mask.shape not in (array.shape, array.shape[-2:]):
            raise ValueError(f"walls has the shape {mask.shape}, but the grid has {array.shape}")
        given = [np.broadcast_to(each, array.shape) for each in (mask, unknown) if each is not None]
        return Grid(array, (*masks, *given), nodata)
    return Grid(array, masks, nodata)


def _arrays(value: ArrayLike, name: str) -> tuple[Array, Array | None]:
    """The data, and the mask if there is one."""
    try:
        data, mask = _unmasked(value)
        return np.asarray(data), None if mask is None else np.asarray(mask)
    except ValueError as error:
        raise ValueError(f"{name} is ragged: its rows differ in length") from error


def _unmasked(value: Any) -> tuple[Any, Any]:
    """NumPy drops the masks of the arrays in a list, so this takes them out at any depth."""
    if hasattr(value, "__array__"):
        array = np.asanyarray(value)
        mask = np.ma.getmask(array)
        return np.ma.getdata(array), None if mask is np.ma.nomask else mask
    is_list = isinstance(value, Sequence) and not isinstance(value, str | bytes | memoryview)
    if not is_list or set(map(type, value)) <= {int, float, bool}:
        return value, None
    data, masks = zip(*map(_unmasked, value), strict=True)
    if all(mask is None for mask in masks):
        return data, None
    pairs = zip(data, masks, strict=True)
    return data, [np.zeros(np.shape(item), np.bool_) if m is None else m for item, m in pairs]


def _pieces(index: Index, is_by_columns: bool) -> Iterator[Index]:
    """Halves a block until its pieces are small, across the axis that is outermost in memory."""
    sides = [axis.stop - axis.start for axis in index]
    if math.prod(sides) <= _PIECE_CELLS:
        yield index
        return
    axis = [axis for axis, side in enumerate(sides) if side > 1][-1 if is_by_columns else 0]
    start, middle, stop = index[axis].start, index[axis].stop - sides[axis] // 2, index[axis].stop
    for half in (slice(start, middle), slice(middle, stop)):
        yield from _pieces((*index[:axis], half, *index[axis + 1 :]), is_by_columns)
