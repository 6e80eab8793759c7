"""Steps that take several numbers at once, where LLVM would not find the quickest way itself."""

import math
from itertools import pairwise

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .exponential import LEAST_EXPONENT, SAFE_EXPONENT
from .layout import WORD
from .numba_types import Builder, Context, Intrinsic, Signature, Type, TypingContext, Value, Values

LANES = 4  # floats that a processor takes at once
FLOATS, FLAGS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(cgutils.bool_t, LANES)


def group_of(
    context: Context, builder: Builder, kind: Type, values: Value, first: Value
) -> tuple[Value, Value]:
    """``LANES`` values from the place ``first``, and whether each lies before the end.

    They are loaded one by one: a wide load would wait for the store of one estimate to end.
    """
    array = context.make_array(kind)(context, builder, values)
    group, inside = FLOATS(None), FLAGS(None)
    for lane in map(first.type, range(LANES)):
        exists = builder.icmp_unsigned("<", builder.add(first, lane), array.nitems)
        place = builder.select(exists, builder.add(first, lane), first)
        pointer = cgutils.get_item_pointer(context, builder, kind, array, [place])
        value = builder.load_atomic(pointer, "unordered", WORD)  # LLVM never merges these
        group = builder.insert_element(group, builder.select(exists, value, value.type(0)), lane)
        inside = builder.insert_element(inside, exists, lane)
    return group, inside


def in_every_lane(builder: Builder, value: Value) -> Value:
    empty = ir.VectorType(value.type, LANES)(None)
    lanes = builder.insert_element(empty, value, cgutils.int32_t(0))
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(cgutils.int32_t, LANES)(None))


def any_of(builder: Builder, flags: Value) -> Value:
    return cgutils.is_not_null(builder, builder.bitcast(flags, ir.IntType(LANES)))


@intrinsic
def has_rival(
    typing_context: TypingContext, values: Type, first: Type, top: Type, place: Type
) -> Intrinsic:
    """Whether a value of the group, but for the one at ``place``, is not below ``top``."""

    def lower(context: Context, builder: Builder, _: Signature, args: Values) -> Value:
        group, inside = group_of(context, builder, values, args[0], args[1])
        high = builder.fcmp_unordered(">=", group, in_every_lane(builder, args[2]))
        own = in_every_lane(builder, args[3])
        places = builder.add(in_every_lane(builder, args[1]), own.type(list(range(LANES))))
        others = builder.and_(inside, builder.icmp_signed("!=", places, own))
        return any_of(builder, builder.and_(others, high))

    return types.boolean(values, types.int64, types.float64, types.int64), lower


@intrinsic
def put_exponents(
    typing_context: TypingContext, values: Type, first: Type, beta: Type, top: Type, out: Type
) -> Intrinsic:
    """Store ``beta * value`` for a group, and return whether any is beyond ``SAFE_EXPONENT``.

    Unless ``top`` is None, it is first taken from each value, and no less than ``LEAST_EXPONENT``
    is stored. That is also what the lanes past the end get.
    """
    shifted = top != types.none

    def lower(context: Context, builder: Builder, _: Signature, args: Values) -> Value:
        group, inside = group_of(context, builder, values, args[0], args[1])
        if shifted:
            group = builder.fsub(group, in_every_lane(builder, args[3]))
        x = builder.fmul(in_every_lane(builder, args[2]), group)
        least = FLOATS([LEAST_EXPONENT] * LANES)
        padded = builder.select(inside, x, least)
        if shifted:
            padded = builder.select(builder.fcmp_ordered("<", padded, least), least, padded)
        start = builder.gep(context.make_array(out)(context, builder, args[4]).data, [args[1]])
        start = builder.bitcast(start, FLOATS.as_pointer())
        builder.store(padded, start, align=WORD)
        limit = FLOATS([SAFE_EXPONENT**2] * LANES)
        return any_of(builder, builder.fcmp_ordered(">", builder.fmul(x, x), limit))

    return types.boolean(values, types.int64, types.float64, top, out), lower


@intrinsic(prefer_literal=True)
def by_column(typing_context: TypingContext, rows: Type, width: Type, first: Type) -> Intrinsic:
    """``primitives.by_column``, in one pass that takes a whole row at a time."""
    size = width.literal_value
    row_type, result = ir.VectorType(ir.DoubleType(), size), types.UniTuple(types.float64, size)

    def lower(context: Context, builder: Builder, call_type: Signature, args: Values) -> Value:
        array = context.make_array(rows)(context, builder, args[0])
        start = builder.bitcast(array.data, row_type.as_pointer())
        low, high, total = (
            cgutils.alloca_once_value(builder, row_type([value] * size))
            for value in (math.inf, -math.inf, 0.0)
        )
        bounds = [args[2].type(0), args[2], builder.udiv(array.nitems, args[1])]
        for begin, end in pairwise(bounds):  # the sum begins again at the first row that counts
            builder.store(row_type(None), total)
            with cgutils.for_range(builder, end, start=begin) as loop:
                row = builder.load(builder.gep(start, [loop.index]), align=WORD)
                for record, beats in (low, "<"), (high, ">"):
                    old = builder.load(record)
                    stands = builder.fcmp_ordered(beats, old, row)
                    builder.store(builder.select(stands, old, row), record)
                builder.store(builder.fadd(builder.load(total), row), total)
        as_tuple = context.get_value_type(result).as_pointer()
        found = [builder.load(builder.bitcast(row, as_tuple)) for row in (low, high, total)]
        return context.make_tuple(builder, call_type.return_type, found)

    return types.UniTuple(result, 3)(rows, width, first), lower
