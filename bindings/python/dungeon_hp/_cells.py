"""From whatever the caller has to an array that the library reads, with no value changed."""

import numbers
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

LOWEST, HIGHEST = -(2**31), 2**31 - 1


def shaped(grid: ArrayLike, walls: ArrayLike | None, ndim: int) -> tuple[Array, Array | None]:
    """The grid and its walls as arrays of one shape. No value is looked at."""
    array = grid if type(grid) is np.ndarray else _as_array(grid, "grid")
    if 0 in array.shape[-2:]:
        raise ValueError(f"the grid is empty: its shape is {array.shape}")
    if array.ndim != ndim:
        raise ValueError(f"expected {ndim} dimensions, but the shape is {array.shape}")
    if walls is None:
        return array, None
    mask = _as_array(walls, "walls")
    if mask.dtype != np.bool_:
        raise TypeError(f"walls must be a boolean array, not {mask.dtype}")
    if mask.shape not in (array.shape, array.shape[-2:]):
        raise ValueError(f"walls has the shape {mask.shape}, but the grid has {array.shape}")
    return array, np.broadcast_to(mask, array.shape)


def readable(array: Array, walls: Array | None) -> Array:
    """``array`` itself if the library can read it, else an exact copy with the walls marked."""
    dtype = array.dtype
    if walls is None and dtype.kind == "i" and dtype.isnative and array.flags.aligned:
        strides = array.strides
        if 0 not in strides or all(s or n < 2 for s, n in zip(strides, array.shape, strict=True)):
            return array
    if walls is not None:
        array = np.where(walls, np.zeros((), dtype), array)
    _check_values(array)
    # A wall is its type's lowest value, so that must not be the value of a real cell.
    wide = walls is not None and array.size > 0 and array.min() == LOWEST
    cells = array.astype(np.int64 if wide else np.int32)
    if walls is not None:
        np.putmask(cells, walls, -(2**63) if wide else LOWEST)
    return cells


def _as_array(value: ArrayLike, name: str) -> Array:
    if isinstance(value, np.ma.MaskedArray) and np.ma.getmaskarray(value).any():
        raise ValueError(f"{name} has masked cells: fill them, or pass the mask as walls")
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is ragged: its rows differ in length") from error


def _check_values(array: Array) -> None:
    kind = array.dtype.kind
    if kind not in "biufO":
        raise TypeError(f"cells must be whole numbers, not {array.dtype}")
    if kind == "O":
        for cell in array.flat:
            _check_value(cell)
    elif array.size > 0 and not np.can_cast(array.dtype, np.int32):
        # NaN and infinities come out as the extremes.
        _check_value(array.min())
        _check_value(array.max())
        if kind == "f":
            fractional = array != np.floor(array)
            if fractional.any():
                _check_value(array[fractional][0])


def _check_value(cell: Any) -> None:
    if not isinstance(cell, numbers.Real | Decimal | np.bool_):
        raise TypeError(f"cells must be whole numbers, not {type(cell).__name__}")
    try:
        whole = int(cell)  # type: ignore[arg-type, unused-ignore]
    except ValueError:
        raise ValueError("a cell is NaN") from None
    except OverflowError:
        whole = HIGHEST + 1
    if not LOWEST <= whole <= HIGHEST:
        raise OverflowError(f"the cell {cell} is outside the 32-bit range")
    if whole != cell:
        raise ValueError(f"the cell {cell} is fractional, and cells must be whole numbers")
