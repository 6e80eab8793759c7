"""Loops over one vector, in the forms that a processor is quick at."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..validation import Array
from .functions import by_type, jit, tuned
from .lanes import LANES, has_rival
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

FEW = 16  # values, up to which loading one at a time is quickest


@intrinsic
def larger(typing_context: TypingContext, a: Type, b: Type) -> Intrinsic:
    """The maximum, in a form that LLVM may regroup. nan is refused elsewhere."""
    if a == b == types.int64:  # as floats, large ones would tie
        return a(a, b), lambda _, builder, __, args: builder.select(
            builder.icmp_signed(">", *args), *args
        )

    def lower(context: Context, builder: Builder, _: Signature, args: Values) -> Value:
        kind = ir.FunctionType(args[0].type, [args[0].type] * 2)
        maximum = cgutils.get_or_insert_function(builder.module, kind, "llvm.maxnum.f64")
        return builder.call(maximum, args, fastmath=("nnan", "nsz"))

    return types.float64(types.float64, types.float64), lower


@tuned()
def largest(values: Array) -> float:
    if len(values) == 0:
        raise ValueError("there are no values to choose among")
    top: float = values[0] + 0  # a bool becomes an int
    for i in range(len(values)):
        top = larger(top, values[i])
    return top


@tuned()
def alone_by_count(values: Array, place: int) -> bool:
    top, below = values[place], 0
    for i in range(len(values)):
        below += values[i] < top
    return bool(below == len(values) - 1 and top == top)


count_alone = jit(alone_by_count)


@by_type
def stands_alone(values: Type, place: Type) -> Body:
    """Whether every other value is below the one at ``place``. nan is below nothing."""

    def by_groups(values: Array, place: int) -> Any:
        if not 1 < len(values) <= FEW:
            return count_alone(values, place)
        top, rivalled = values[place], False
        for group in range((len(values) + LANES - 1) // LANES):
            rivalled |= has_rival(values, LANES * group, top, place)
        return not rivalled

    if isinstance(values, types.Array) and values.dtype == types.float64:
        return by_groups
    return lambda values, place: count_alone(values, place)


@tuned()
def occurrences(values: Array, value: float) -> int:
    count = 0
    for i in range(len(values)):
        count += values[i] == value
    return count


@tuned()
def position(values: Array, value: float, skip: int) -> int:
    place = 0
    while values[place] != value or skip > 0:
        skip -= values[place] == value
        place += 1
    return place


def subtract_outer(matrix: Array, z: Array, divisor: float) -> None:
    for i in range(len(z)):
        for j in range(len(z)):
            matrix[i, j] -= z[i] * z[j] / divisor


def each_place(values: Array) -> range:
    return range(len(values))
