"""The C library: its structs from arrays and keywords, and its statuses as exceptions."""

import operator
from typing import Any, Final, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native  # type: ignore[attr-defined, unused-ignore]  # written by the build

ffi: Any = _native.ffi
lib: Any = _native.lib

NO_WAY: Final = 2**63 - 1
"""In a table or a batch, the need of a cell from which the exit cannot be reached.

It is the largest ``int64``, so it wraps in a sum or a mean. Leave it out first, as in
``needs[needs != NO_WAY]``.
"""

# The statuses that have exceptions of their own. The C interface never renumbers them.
OVERFLOW, OUT_OF_MEMORY, NO_ROUTE = 4, 5, 9
_ANY_BACKEND = 0
_OPTIONS_SIZE: int = ffi.sizeof("dungeon_options")


class NoRouteError(ValueError):
    """The walls or ``max_hp`` leave no route to the exit."""

    __module__ = "dungeon_hp"


def version() -> str:
    return str(ffi.string(lib.dungeon_version()), "ascii")


def backend() -> str:
    """The instruction set in use: "scalar", "avx2", "avx512" or "neon"."""
    return str(ffi.string(lib.dungeon_backend_name()), "ascii")


def check(status: int) -> None:
    if status == 0:
        return
    if status == OVERFLOW:
        raise OverflowError("a cell is outside the 32-bit range")
    kinds = {NO_ROUTE: NoRouteError, OUT_OF_MEMORY: MemoryError}
    message = str(ffi.string(lib.dungeon_status_message(status)), "ascii")
    raise kinds.get(status, ValueError)(message)


def c_map(cells: NDArray[Any]) -> Any:
    """A view of the last two axes. The caller keeps ``cells`` alive while it is in use."""
    if cells.flags.c_contiguous:
        address = ffi.from_buffer(cells)  # much quicker than asking NumPy
    else:
        address = ffi.cast("void *", cells.ctypes.data)
    shape, strides = cells.shape, cells.strides
    fields = (address, shape[-2], shape[-1], strides[-2], strides[-1], cells.itemsize)
    return ffi.new("dungeon_map *", fields)


def c_needs(needs: NDArray[np.int64]) -> Any:
    return ffi.from_buffer("int64_t[]", needs)


class Settings(NamedTuple):
    max_hp: int
    """0 for no cap."""
    threads: int

    def c_options(self, has_walls: bool) -> Any:
        if self is _DEFAULTS and not has_walls:
            return ffi.NULL
        flags = lib.DUNGEON_FLAG_WALLS if has_walls else 0
        fields = (_OPTIONS_SIZE, flags, self.threads, _ANY_BACKEND, self.max_hp)
        return ffi.new("dungeon_options *", fields)


_DEFAULTS = Settings(0, 1)


def as_settings(max_hp: SupportsIndex | None, threads: SupportsIndex) -> Settings:
    if max_hp is None and threads == 1:
        return _DEFAULTS
    # Larger values mean the same as these limits.
    cap = 0 if max_hp is None else min(positive("max_hp", max_hp), 2**63 - 1)
    return Settings(cap, min(positive("threads", threads), 2**32 - 1))


def positive(name: str, value: SupportsIndex) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if number < 1:
        raise ValueError(f"{name} must be at least 1, not {number}")
    return number
