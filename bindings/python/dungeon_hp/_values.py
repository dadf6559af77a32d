"""Refuses any cell that a conversion to 32-bit integers would change."""

import numbers
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

LOWEST, HIGHEST = -(2**31), 2**31 - 1


def check_values(array: NDArray[Any]) -> None:
    if array.dtype.kind == "O":
        for cell in array.flat:
            _check_value(cell)
    elif array.size > 0 and not np.can_cast(array.dtype, np.int32):
        # NaN and infinities come out as the extremes.
        _check_value(array.min())
        _check_value(array.max())
        if array.dtype.kind == "f":
            fractional = array != np.floor(array)
            if fractional.any():
                _check_value(array[fractional][0])


def _check_value(cell: Any) -> None:
    if not isinstance(cell, numbers.Real | Decimal | np.bool_):
        raise TypeError(f"cells must be whole numbers, not {type(cell).__name__}")
    try:
        whole = int(cell)  # type: ignore[arg-type, unused-ignore]
    except ValueError:
        raise ValueError("a cell is NaN: if that means no data, pass nodata=np.nan") from None
    except OverflowError:
        whole = HIGHEST + 1
    if not LOWEST <= whole <= HIGHEST:
        raise OverflowError(f"the cell {cell} is outside the 32-bit range")
    if whole != cell:
        raise ValueError(
            f"the cell {cell} is fractional, and cells must be whole numbers. Use a smaller unit "
            "and round down, as in np.floor(grid * 1000): the answer is then always enough. "
            "astype(int) and round() make costs smaller, and can give too little."
        )
