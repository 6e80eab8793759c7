"""Calls NumPy's own C functions for a draw, on a state that ``streams`` holds.

Numba has translations of them, but those lag behind NumPy's mends and check no parameters: its
``beta`` never returns when both parameters are tiny.
"""

import ctypes
import math
from collections.abc import Callable

import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .numba_types import (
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

LARGEST_RATE = 2.0**63 - 10 * math.sqrt(2.0**63)  # of a Poisson draw that must fit in an int
REAL: dict[str, Callable[..., bool]] = {  # each distribution, and the parameters that NumPy allows
    "beta": lambda a, b: a > 0 and b > 0,
    "chisquare": lambda df: df > 0,
    "f": lambda dfnum, dfden: dfnum > 0 and dfden > 0,
    "laplace": lambda loc, scale: scale >= 0,
    "logistic": lambda loc, scale: scale >= 0,
    "lognormal": lambda mean, sigma: sigma >= 0,
    "noncentral_chisquare": lambda df, nonc: df > 0 and nonc >= 0,
    "noncentral_f": lambda dfnum, dfden, nonc: dfnum > 0 and dfden > 0 and nonc >= 0,
    "pareto": lambda a: a > 0,
    "power": lambda a: a > 0,
    "rayleigh": lambda scale: scale >= 0,
    "standard_gamma": lambda shape: shape >= 0,
    "standard_t": lambda df: df > 0,
    "triangular": lambda left, mode, right: left <= mode <= right and left < right,
    "wald": lambda mean, scale: mean > 0 and scale > 0,
    "weibull": lambda a: a >= 0,
}
WHOLE: dict[str, Callable[..., bool]] = {
    "binomial": lambda n, p: n >= 0 and 0 <= p <= 1,
    "geometric": lambda p: 0 < p <= 1,
    "logseries": lambda p: 0 <= p < 1,
    "negative_binomial": lambda n, p: (
        n > 0 and 0 < p <= 1 and (1 - p) / p * (n + 10 * math.sqrt(n)) <= LARGEST_RATE
    ),
    "poisson": lambda lam: 0 <= lam <= LARGEST_RATE,
    "zipf": lambda a: a > 1,
}
BOUNDED = "bounded_uint64"  # it takes the least int, how many lie above that, and two zeros
SOURCES = ("next_uint64", "next_uint32", "next_double")  # in NumPy's bitgen_t, after the state
BINOMIAL_WORDS = 32  # more than binomial_t has, in which NumPy keeps its working


def name_functions() -> None:
    """Tell LLVM where they are in this process. A loop on disk holds only their names."""
    library, bits = ctypes.CDLL(np.random._generator.__file__), np.random.SFC64(0).ctypes
    functions = {name: getattr(library, f"random_{name}") for name in (*REAL, *WHOLE, BOUNDED)}
    for name, function in (functions | {name: getattr(bits, name) for name in SOURCES}).items():
        llvm.add_symbol(f"banditlib_{name}", ctypes.cast(function, ctypes.c_void_p).value)


def declared(builder: Builder, name: str, kind: ir.FunctionType) -> Value:
    return cgutils.get_or_insert_function(builder.module, kind, f"banditlib_{name}")


def bit_generator(builder: Builder, state: Value) -> Value:
    """The address of a ``bitgen_t``. No distribution uses its last function, ``next_raw``."""
    sources = [declared(builder, name, ir.FunctionType(ir.VoidType(), [])) for name in SOURCES]
    pointers = [builder.bitcast(part, cgutils.voidptr_t) for part in (state, *sources)]
    return cgutils.alloca_once_value(builder, cgutils.pack_array(builder, pointers))


def numpys(name: str) -> Compiled:
    """A function of a state and a tuple of parameters, which it does not check."""
    result = types.float64 if name in REAL else types.int64
    taken = types.int64 if name == BOUNDED else types.float64

    def lower(context: Context, builder: Builder, call_type: Signature, args: Values) -> Value:
        given = list(zip(cgutils.unpack_tuple(builder, args[1]), call_type.args[1], strict=True))
        parameters = [context.cast(builder, value, kind, taken) for value, kind in given]
        if name == "binomial":  # it takes p first, and n as an int
            zeros = ir.ArrayType(cgutils.intp_t, BINOMIAL_WORDS)(None)
            n = context.cast(builder, *given[0], types.int64)
            parameters = [parameters[1], n, cgutils.alloca_once_value(builder, zeros)]
        parameters.insert(0, bit_generator(builder, args[0]))
        kind = ir.FunctionType(context.get_value_type(result), [p.type for p in parameters])
        return builder.call(declared(builder, name, kind), parameters)

    @intrinsic
    def draw(typing_context: TypingContext, state: Type, parameters: Type) -> Intrinsic:
        return result(state, parameters), lower

    return draw
