"""The compiled forms of the library's primitives, and of the few builtins that Numba lacks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, imputils
from numba.extending import intrinsic, overload_method

from .. import primitives, validation
from ..validation import Array, PullError
from . import lanes, vectors
from .arguments import member
from .functions import OPTIONS, REPLACED, by_type, jit
from .instances import FixedList
from .layout import WORD
from .numba_types import (
    Body,
    Builder,
    Context,
    Intrinsic,
    Signature,
    Type,
    TypingContext,
    Value,
    Values,
)
from .refusals import Obstacle


def replaces(function: object) -> Callable[[Any], Any]:
    def register(replacement: Any) -> Any:
        REPLACED[function] = replacement
        return replacement

    return register


def absent(kind: Type) -> bool:
    """Whether an argument was left out, or is None."""
    return kind is None or isinstance(kind, types.Omitted | types.NoneType)


def same(typing_context: TypingContext, value: Type) -> Intrinsic:
    """The value itself. It costs less to compile than a function that returns it."""
    return value(value), lambda c, b, _, args: imputils.impl_ret_borrowed(c, b, value, args[0])


REPLACED[validation.as_list] = intrinsic(same)


@intrinsic
def present(typing_context: TypingContext, value: Type) -> Intrinsic:
    """The value, or an error if it is None."""
    kind = value.type if isinstance(value, types.Optional) else value
    return same(typing_context, kind)


@intrinsic
def unshared(typing_context: TypingContext, value: Type) -> Intrinsic:
    """A copy of an array, as NumPy makes when ``a += b`` has both sides in the same memory."""
    if type(value) is not types.Array:
        return same(typing_context, value)
    call_type = types.Array(value.dtype, value.ndim, "C")(value)
    return call_type, lambda c, b, _, args: c.compile_internal(
        b, lambda x: x.copy(), call_type, args
    )


@intrinsic
def as_float(typing_context: TypingContext, value: Type) -> Intrinsic:
    number = value.type if isinstance(value, types.Optional) else value
    if not isinstance(number, types.Integer | types.Float | types.Boolean):
        raise Obstacle(f"{value} is not one number.", "Give a number here.")
    return types.float64(value), lambda c, b, _, args: c.cast(b, args[0], value, types.float64)


REPLACED[validation.as_reward] = as_float


@intrinsic
def as_int(typing_context: TypingContext, value: Type) -> Intrinsic:
    """``int``, for the library's own code. Numba's takes a compilation of its own."""
    return types.int64(value), lambda c, b, _, args: c.cast(b, args[0], value, types.int64)


@by_type
def array_copy(values: Type, dtype: Type = None) -> Body:
    """``np.array``, which Numba cannot apply to an array, and so not to our lists."""
    is_array = isinstance(values, types.Array)
    if absent(dtype):
        return (
            (lambda values, dtype=None: values.copy())
            if is_array
            else lambda values, dtype=None: np.array(values)
        )
    return (
        (lambda values, dtype=None: values.astype(dtype))
        if is_array
        else lambda values, dtype=None: np.array(values, dtype)
    )


@by_type
def as_array(value: Type) -> Body:
    """NumPy's functions take lists, and most of Numba's do not."""
    numbers = isinstance(value, types.List) and isinstance(
        value.dtype, types.Number | types.Boolean
    )
    return (lambda value: np.array(value)) if numbers else lambda value: value


@by_type
def clip(value: Type, low: Type, high: Type) -> Body:
    """``np.clip``, which Numba cannot apply to one number, and in which it ignores a nan limit."""
    if absent(low):
        return lambda value, low, high: np.minimum(value, high)
    if absent(high):
        return lambda value, low, high: np.maximum(value, low)
    return lambda value, low, high: np.minimum(np.maximum(value, low), high)


@by_type
def not_empty(values: Type) -> Body:
    """The argument of ``max`` or ``min``. For an empty array Numba raises a bare StopIteration."""

    def checked(values: Array) -> Any:
        if len(values) == 0:
            raise ValueError("max or min was given an empty sequence")
        return values

    return checked if isinstance(values, types.Array) else lambda values: values


@overload_method(FixedList, "index", jit_options=OPTIONS, strict=False)
def index(values: Type, value: Type) -> Body:
    def find(values: Array, value: float) -> Any:
        for place in range(len(values)):
            if values[place] == value:
                return place
        raise ValueError("the value is not in the list")

    return find


@replaces(validation.is_whole)
@intrinsic
def is_whole(typing_context: TypingContext, value: Type) -> Intrinsic:
    answer = isinstance(getattr(value, "type", value), types.Integer)
    return types.boolean(value), lambda c, *_: c.get_constant(types.boolean, answer)


@replaces(primitives.as_arm)
@by_type
def as_arm(choice: Type, k: Type) -> Body:
    if not isinstance(getattr(choice, "type", choice), types.Integer):
        raise Obstacle(
            f"select must return an int every time, but it can return {choice}.",
            "Return the arm's number, as bl.argmax does, and not its value or an array.",
        )

    def checked(choice: Any, k: int) -> Any:
        if choice is None:
            raise PullError("arm must be a whole number from 0 to {}, not None", k - 1)
        arm = present(choice)
        if not 0 <= arm < k:
            raise PullError("arm must be a whole number from 0 to {}, not {!r}", k - 1, arm)
        return arm

    return checked


@replaces(primitives.snapshot)
@by_type
def snapshot(context: Type, agent: Type) -> Body:
    """The library's agents copy what they keep."""
    if agent.plan.trusted:
        return lambda context, agent: present(context)
    return lambda context, agent: present(context).copy()


@replaces(primitives.next_run)
@intrinsic
def next_run(typing_context: TypingContext, players: Type) -> Intrinsic:
    """Free the arrays that the last run made, and copy the first state over it: see ``Memory``."""
    kinds = players.members

    def restore(context: Context, builder: Builder, _: Signature, args: Values) -> Value:
        work, first, owners = (
            context.make_helper(builder, kinds[n], member(context, builder, players, args[0], n))
            for n in ("work", "first", "owners")
        )
        with cgutils.for_range(builder, owners.nitems) as loop:
            word = builder.gep(work.data, [builder.load(builder.gep(owners.data, [loop.index]))])
            owner = builder.inttoptr(builder.load(word), cgutils.voidptr_t)
            context.nrt.decref(builder, types.MemInfoPointer(types.voidptr), owner)
        cgutils.raw_memcpy(builder, work.data, first.data, first.nitems, WORD)
        return builder.bitcast(work.data, context.get_value_type(kinds["layout"]))

    return kinds["layout"](players), restore


REPLACED[primitives.by_column] = lanes.by_column
for name in ("largest", "occurrences", "position", "each_place", "subtract_outer"):
    REPLACED[getattr(primitives, name)] = jit(getattr(vectors, name))
