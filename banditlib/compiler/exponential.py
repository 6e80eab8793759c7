"""An exponential without calls or branches, so that a processor can take several at once.

It differs from Python's in the last few bits: ``shortcuts`` says where that cannot matter.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .functions import tuned
from .numba_types import Intrinsic, Type, TypingContext

# The polynomial that meets 2^f at 11 Chebyshev points from -1/2 to 1/2. It is within 3e-16 of it.
POWER_OF_TWO = (
    1.0, 0.69314718055995, 0.24022650695910097, 0.05550410866444772,
    0.009618129107606888, 0.0013333558230164974, 0.0001540353044173605, 1.5252657260200837e-05,
    1.321544258792169e-06, 1.0208690299958306e-07, 7.072585949269224e-09,
)  # fmt: skip
LOG2_E = 1 / math.log(2)
ROUNDER = 1.5 * 2**52  # adding this leaves a float's nearest whole number in its low bits
SAFE_EXPONENT = 72.0  # 2^x is far from overflow within this, and keeps 14 digits
LEAST_EXPONENT = -860.0  # 2^x is as good as 0 here, and far from the tiny floats that are slow
FRACTION_BITS = 52


@intrinsic
def choose(typing_context: TypingContext, condition: Type, a: Type, b: Type) -> Intrinsic:
    """``a if condition else b``, without a branch."""
    kind = types.float64
    return kind(types.boolean, kind, kind), lambda _, builder, __, args: builder.select(*args)


@intrinsic
def same_bits(typing_context: TypingContext, x: Type) -> Intrinsic:
    """A float's 64 bits as an int, or an int's as a float."""
    kind = types.int64 if x == types.float64 else types.float64
    return kind(x), lambda c, builder, _, args: builder.bitcast(args[0], c.get_value_type(kind))


@intrinsic
def nearest(typing_context: TypingContext, x: Type) -> Intrinsic:
    """The nearest whole number, as a float."""
    kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()])
    return types.float64(types.float64), lambda _, builder, __, args: builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.rint.f64"), args
    )


@tuned({"contract"})
def power_of_two(x: float) -> Any:
    """2^x as 2^n 2^f, where n is whole and f is at most a half. x must be within ±1,000."""
    f = x - nearest(x)
    c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10 = POWER_OF_TWO
    f2 = f * f
    f4 = f2 * f2
    low, middle = c0 + c1 * f + (c2 + c3 * f) * f2, c4 + c5 * f + (c6 + c7 * f) * f2
    power = low + (middle + (c8 + c9 * f + c10 * f2) * f4) * f4
    return same_bits(same_bits(power) + (same_bits(x + ROUNDER) << FRACTION_BITS))
