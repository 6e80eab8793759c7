"""The machine code that reads and assigns an object's attributes, where ``layout`` put them."""

from functools import reduce

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing.templates import signature
from numba.np import arrayobj

from .instances import Instance, dispatcher, method_of, stored_type
from .layout import WORD, Field, Layout, State
from .numba_types import Builder, Context, Type, Value, Values, ValueType
from .refusals import Uncompilable
from .statements import assembled, call

WORD_TYPE = ir.IntType(64)


def address(builder: Builder, pointer: Value, offset: int, kind: ValueType = WORD_TYPE) -> Value:
    """The address of a value of LLVM type ``kind``, ``offset`` bytes into an object."""
    start = builder.bitcast(pointer, cgutils.voidptr_t)
    return builder.bitcast(
        builder.gep(start, [WORD_TYPE(offset)], inbounds=True), kind.as_pointer()
    )


def size_of(context: Context, kind: Type) -> int:
    """In bytes. Asking LLVM takes longer than all the rest of ``make_array``."""
    return (
        WORD if kind == types.float64 else int(context.get_abi_sizeof(context.get_data_type(kind)))
    )


def make_array(
    context: Context,
    builder: Builder,
    kind: Type,
    data: Value,
    shape: Values,
    strides: Values = (),
    owner: Value = None,
) -> Value:
    """An array over memory that lies elsewhere. Without ``strides`` it is contiguous."""
    item = context.get_data_type(kind.dtype)
    size = WORD_TYPE(size_of(context, kind.dtype))
    if not strides:
        strides = [size]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
    data, count = builder.bitcast(data, item.as_pointer()), reduce(builder.mul, shape)
    array, nothing = context.get_value_type(kind), cgutils.voidptr_t(None)
    axes = (assembled(builder, array.elements[-1], sizes) for sizes in (shape, strides))
    return assembled(builder, array, [owner or nothing, nothing, count, size, data, *axes])


def unchanging(builder: Builder, word: Value) -> Value:
    """Tell LLVM that a word that has been loaded never changes."""
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def word_of(
    builder: Builder, pointer: Value, field: Field, i: int, kind: ValueType = WORD_TYPE
) -> Value:
    """The ith word of a field."""
    word = builder.load(address(builder, pointer, field.offset + WORD * i, kind))
    return word if field.assigned else unchanging(builder, word)


def is_in(builder: Builder, pointer: Value, field: Field, state: State) -> Value:
    return builder.icmp_signed("==", word_of(builder, pointer, field, 0), WORD_TYPE(int(state)))


def load(context: Context, builder: Builder, pointer: Value, field: Field, kind: Type) -> Value:
    """The value of a field, whatever its state. An array's owner is not told."""
    if field.storage in ("inline", "objects"):
        start = address(builder, pointer, field.offset)
        if not field.shape:
            return builder.bitcast(start, context.get_value_type(kind))
        return make_array(context, builder, kind, start, [WORD_TYPE(n) for n in field.shape])
    if field.storage == "number":
        value = word_of(builder, pointer, field, 1, context.get_data_type(kind))
        return context.data_model_manager[kind].from_data(builder, value)
    words = [cgutils.voidptr_t] * 2 + [WORD_TYPE] * 2 * kind.ndim
    owner, data, *sizes = (word_of(builder, pointer, field, i, w) for i, w in enumerate(words, 1))
    shape, strides = sizes[: kind.ndim], () if field.contiguous else sizes[kind.ndim :]
    return make_array(
        context, builder, kind, data, shape, strides, owner if field.rebound else None
    )


@imputils.lower_getattr_generic(Instance)
def get(context: Context, builder: Builder, instance: Instance, pointer: Value, name: str) -> Value:
    layout = instance.plan
    if name not in layout.fields:
        member = method_of(layout, name)
        if isinstance(member, staticmethod):
            return context.get_dummy_value()
        getter = dispatcher(member)
        call_type = getter.get_call_type(context.typing_context, (instance,), {})
        return call(context, builder, getter.dispatcher, call_type, [pointer])
    field, kind = layout.fields[name], stored_type(layout, name)
    if field.unset:
        with cgutils.if_unlikely(builder, is_in(builder, pointer, field, State.UNSET)):
            why = (
                f"{layout.cls.__name__}.{name} is read before it has a value of the kind that it "
                "has later. Give it one in __init__, start or reset."
            )
            context.call_conv.return_user_exc(builder, Uncompilable, (why,))
    value = load(context, builder, pointer, field, kind)
    if field.optional:
        optional = context.make_helper(builder, types.Optional(kind))
        optional.data, optional.valid = value, is_in(builder, pointer, field, State.SET)
        kind, value = types.Optional(kind), optional._getvalue()
    return imputils.impl_ret_borrowed(context, builder, kind, value)


def put(
    context: Context,
    builder: Builder,
    layout: Layout,
    pointer: Value,
    name: str,
    given: Type,
    value: Value,
) -> None:
    """Assign to an attribute. ``checks`` has seen to it that the value fits."""
    field, kind = layout.fields[name], stored_type(layout, name)
    state = address(builder, pointer, field.offset)
    if isinstance(given, types.NoneType | types.Optional):
        builder.store(WORD_TYPE(int(State.NONE)), state)
        if isinstance(given, types.Optional):
            optional = context.make_helper(builder, given, value)
            with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
                put(context, builder, layout, pointer, name, given.type, optional.data)
        return
    if field.optional or field.unset:
        builder.store(WORD_TYPE(int(State.SET)), state)
    if field.storage == "number":
        place = address(builder, pointer, field.offset + WORD, context.get_data_type(kind))
        context.pack_value(builder, kind, context.cast(builder, value, given, kind), place)
        return
    old = load(context, builder, pointer, field, kind)
    if isinstance(given, types.List):
        dtype = kind.dtype
        conversion = signature(types.Array(dtype, 1, "C"), given)
        value = context.compile_internal(builder, lambda x: np.array(x, dtype), conversion, [value])
        given = conversion.return_type
    elif field.rebound:
        context.nrt.incref(builder, given, value)
    source = arrayobj.make_array(given)(context, builder, value)
    if not field.rebound:
        copy_in(context, builder, name, kind, old, given, source)
        return
    data = builder.bitcast(source.data, cgutils.voidptr_t)
    sizes = [
        *cgutils.unpack_tuple(builder, source.shape),
        *cgutils.unpack_tuple(builder, source.strides),
    ]
    for i, word in enumerate([source.meminfo, data, *sizes], start=1):
        builder.store(word, address(builder, pointer, field.offset + WORD * i, word.type))
    context.nrt.decref(builder, kind, old)


def copy_in(
    context: Context,
    builder: Builder,
    name: str,
    kind: Type,
    old: Value,
    given: Type,
    source: Value,
) -> None:
    target = arrayobj.make_array(kind)(context, builder, old)
    shape = cgutils.unpack_tuple(builder, target.shape)
    for found, wanted in zip(cgutils.unpack_tuple(builder, source.shape), shape, strict=True):
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", found, wanted)):
            context.call_conv.return_user_exc(builder, ValueError, (f"{name} changed size",))
    with cgutils.loop_nest(builder, shape, WORD_TYPE) as index:
        item = builder.load(cgutils.get_item_pointer(context, builder, given, source, index))
        builder.store(item, cgutils.get_item_pointer(context, builder, kind, target, index))
