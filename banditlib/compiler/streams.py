"""NumPy's SFC64 generator as compiled code sees it: the same numbers, without a call for each.

Numba's own Generator type goes through a function pointer and a reference count at every draw,
which is a third of the cost of a step. Its methods are reused here on a bare state.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, overload_attribute, register_model
from numba.np.random import generator_core
from numpy.typing import NDArray

from ..primitives import AHEAD, Prefetched
from ..validation import Rng
from .functions import OPTIONS, compiled
from .images import apart
from .numba_types import Body, Compiled, Intrinsic, Type, TypingContext

u64 = np.uint64
LAST_WINNER = 5  # a word after the state, in which argmax keeps a hint
TAKEN, DRAWS = 6, 8  # after that, for a Prefetched: how many of its draws are taken, and the draws


class Words(types.CPointer):
    """The state, as NumPy lays it out: four words, then whether a half-word is spare, and that."""


class NumbaStream(types.NumPyRandomGeneratorType):
    """A generator with Numba's methods. Its value is the address of its state."""

    def __init__(self) -> None:
        super().__init__("")
        self.name = type(self).__name__  # Numba would give every kind of generator one name


class Stream(NumbaStream):
    """The same, with the methods that ``draws`` adds or replaces."""


class PrefetchedStream(Stream):
    """A ``Prefetched``. A step that finds its noise ready lets the processor begin the next."""


WORDS, NUMBA_STREAM, STREAM = Words(types.uint64), NumbaStream(), Stream()
register_model(Words)(models.PointerModel)
register_model(NumbaStream)(models.OpaqueModel)
register_model(Stream)(models.OpaqueModel)
register_model(PrefetchedStream)(models.OpaqueModel)


def stream_type(rng: Rng) -> Type:
    return PrefetchedStream() if isinstance(rng, Prefetched) else STREAM


def state_of(rng: Rng) -> NDArray[np.int64]:
    state = apart(DRAWS + AHEAD)
    state[:4] = rng.bit_generator.state["state"]["state"].view(np.int64)
    return state


def viewed_as(kind: Type) -> Compiled:
    @intrinsic
    def view(typing_context: TypingContext, rng: Type) -> Intrinsic:
        return kind(rng), lambda c, b, _, args: b.bitcast(args[0], c.get_value_type(kind))

    return view


words, numbas = viewed_as(WORDS), viewed_as(NUMBA_STREAM)
ints, floats = viewed_as(types.CPointer(types.int64)), viewed_as(types.CPointer(types.float64))


@intrinsic
def scratch_state(typing_context: TypingContext) -> Intrinsic:
    """Room for a state that nothing else can reach, which LLVM therefore keeps in registers."""
    return WORDS(), lambda _, builder, *__: cgutils.alloca_once(builder, cgutils.intp_t, size=TAKEN)


@overload_attribute(NumbaStream, "bit_generator", jit_options=OPTIONS, strict=False)
def bit_generator(rng: Type) -> Body:
    return lambda rng: words(rng)


@compiled
def next_uint64(s: NDArray[np.uint64]) -> Any:
    word = s[0] + s[1] + s[3]
    s[0], s[1] = s[1] ^ (s[1] >> u64(11)), s[2] + (s[2] << u64(3))
    s[2], s[3] = ((s[2] << u64(24)) | (s[2] >> u64(40))) + word, s[3] + u64(1)
    return word


@compiled
def next_uint32(s: NDArray[np.uint64]) -> Any:
    spare, s[4] = s[4], u64(0)
    if spare & u64(1):
        return np.uint32(spare >> u64(32))
    word = next_uint64(s)
    s[4] = word >> u64(32) << u64(32) | u64(1)
    return np.uint32(word)


@compiled
def next_double(s: NDArray[np.uint64]) -> Any:
    return np.int64(next_uint64(s) >> u64(11)) * 2.0**-53


def register(draw: Compiled) -> None:
    """Give one of Numba's sources of bits a meaning for our type of state, and for that alone."""
    source = getattr(generator_core, draw.__name__)
    overload(source, OPTIONS, strict=False)(lambda s: draw.py_func if s == WORDS else None)


for draw in (next_uint64, next_uint32, next_double):
    register(draw)
