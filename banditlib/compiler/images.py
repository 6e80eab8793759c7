"""The memory that one block of runs plays on."""

import ctypes
from typing import NamedTuple

import numpy as np
from numba.mviewbuf import memoryview_get_buffer
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from .layout import WORD, Contents, Layout, root_of

CACHE_LINES = 128  # bytes. Threads that write to one cache line can halve each other's speed.


class Memory(NamedTuple):
    """What compiled code takes as ``players``. Each run begins by copying ``first`` to ``work``."""

    layout: Layout
    work: NDArray[np.int64]
    first: NDArray[np.int64]
    owners: NDArray[np.int64]  # the words of ``work`` that may own an array made during a run


class Image:
    """The objects' bytes, followed by those of the writable arrays that they refer to."""

    def __init__(self, layout: Layout, contents: Contents) -> None:
        data, starts = bytearray(contents.data), dict[int, int]()
        addresses, self.internal, self.kept = {}, [], []
        for offset, array in contents.references:
            addresses[offset // WORD] = array.ctypes.data
            if not array.flags.writeable:
                self.kept.append(array)  # it is used where it lies
                continue
            root = root_of(array)
            low, high = byte_bounds(root)
            if id(root) not in starts:
                starts[id(root)] = len(data)
                data += ctypes.string_at(low, high - low) + bytes((low - high) % WORD)
            addresses[offset // WORD] += starts[id(root)] - low
            self.internal.append(offset // WORD)
        self.layout, self.words = layout, np.frombuffer(data, np.int64)
        self.words[list(addresses)] = list(addresses.values())
        self.owners = np.array(contents.rebound, np.int64) // WORD

    def memory(self) -> Memory:
        work, first = apart(len(self.words)), self.words.copy()
        first[self.internal] += address_of(work)
        work[:] = first  # LLVM may read a constant before the first run has begun
        return Memory(self.layout, work, first, self.owners)


def address_of(array: np.ndarray) -> int:
    """``array.ctypes.data``, ten times as quickly, for an array that is writable."""
    return int(memoryview_get_buffer(array))


def apart(words: int) -> NDArray[np.int64]:
    """Zeros that share no cache line with anything else."""
    margin = CACHE_LINES // WORD
    room = np.zeros(words + 3 * margin, np.int64)
    start = margin + -address_of(room) % CACHE_LINES // WORD
    return room[start : start + words]
