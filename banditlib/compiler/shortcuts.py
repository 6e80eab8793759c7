"""Quicker ways to run the library's own code, which ``rewrites`` puts in its place."""

from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .. import choice, primitives, validation
from ..validation import Array, Rng
from . import exponential, vectors
from .fields import make_array
from .functions import ANY_ORDER, REPLACED, by_type, compiled, jit, tuned
from .instances import Instance
from .lanes import LANES, put_exponents
from .layout import SPARE_LENGTH, WORD
from .numba_types import (
    Body,
    Builder,
    Compiled,
    Context,
    Intrinsic,
    Signature,
    Type,
    TypingContext,
    Value,
    Values,
)
from .streams import LAST_WINNER, words


def variant(function: Any, **names: object) -> FunctionType:
    """The same code, with other meanings for some of the names that it uses."""
    return FunctionType(
        function.__code__, function.__globals__ | names, None, function.__defaults__
    )


def hinted(argmax: FunctionType) -> Compiled:
    """``argmax``, for which the last winner usually wins alone again. That is quick to confirm."""
    full_argmax = jit(argmax)

    def confirm(values: Array, rng: Rng) -> Any:
        state = words(rng)
        last: Any = np.int64(state[LAST_WINNER])
        if not (last < len(values) and vectors.stands_alone(values, last)):
            state[LAST_WINNER] = last = full_argmax(values, rng)
        return last

    return jit(confirm)


@intrinsic
def room(typing_context: TypingContext, owner: Type, size: Type) -> Intrinsic:
    """An empty vector of that size. Allocating a short one would cost more than using it,
    so that lies in the room that a trusted ``owner`` keeps at its start.
    """
    vector, has_room = types.float64[::1], isinstance(owner, Instance)

    def lower(context: Context, builder: Builder, _: Signature, args: Values) -> Value:
        length = args[1]
        data = cgutils.alloca_once_value(builder, builder.bitcast(args[0], cgutils.voidptr_t))
        holder = cgutils.alloca_once_value(builder, cgutils.voidptr_t(None))
        limit = length.type(SPARE_LENGTH if has_room else -1)
        with builder.if_then(builder.icmp_signed(">", length, limit)):
            memory = context.nrt.meminfo_alloc(builder, builder.mul(length, length.type(WORD)))
            builder.store(memory, holder)
            builder.store(context.nrt.meminfo_data(builder, memory), data)
        start, owned = builder.load(data), builder.load(holder)
        return make_array(context, builder, vector, start, [length], owner=owned)

    return vector(owner, types.int64), lower


@compiled
def empty(size: int) -> Any:
    """``np.empty``, which Numba takes a tenth of a second to compile."""
    return room(None, size)


# A policy's last bits matter only to a draw that falls within them, less than once in 10¹² steps.
# That is not so for values that argmax compares, where they would decide between equal records.
quick = ModuleType("quick")  # stands for both math and np
vars(quick).update(exp=exponential.power_of_two, empty=empty)
unshifted = variant(choice.softmax, math=quick, np=quick, largest=lambda values: 0.0)
softmax_of_exponents = jit(tuned(ANY_ORDER)(unshifted))
policy_draw = tuned({"nsz"})(variant(choice.categorical, require_probabilities=validation.as_list))


@tuned()
def policy_softmax(values: Array, beta: float = 1.0, owner: object = None) -> Any:
    """Calls ``softmax`` on exponents of 2 that fill whole groups of lanes, which is quickest."""
    scale = beta * exponential.LOG2_E
    padded, risky = room(owner, (len(values) + LANES - 1) // LANES * LANES), False
    for group in range(len(padded) // LANES):  # usually nothing need be subtracted
        risky |= put_exponents(values, LANES * group, scale, None, padded)
    if risky:
        top = primitives.largest(values)
        for group in range(len(padded) // LANES):
            put_exponents(values, LANES * group, scale, top, padded)
    softmax_of_exponents(padded, 1.0, padded)
    for place in range(len(values), len(padded)):  # or LLVM goes on working these out
        padded[place] = 0.0
    return padded[: len(values)]


@by_type
def dot(u: Type, v: Type, owner: Type = None) -> Body:
    """``primitives.dot``. With a matrix, the sums of all its columns are kept going at once."""

    def with_vector(u: Array, v: Array, owner: object = None) -> Any:
        result = 0.0
        for i in range(min(len(u), len(v))):
            result += u[i] * v[i]
        return result

    def with_matrix(u: Array, v: Array, owner: object = None) -> Any:
        result = room(owner, v.shape[1])
        for j in range(len(result)):
            result[j] = 0.0
        for i in range(min(len(u), len(v))):
            weight, row = u[i], v[i]
            for j in range(len(result)):
                result[j] += weight * row[j]
        return result

    return with_vector if v.ndim == 1 else with_matrix


REPLACED[primitives.dot] = dot
