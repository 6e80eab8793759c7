"""Turns the commonest statements into a few of LLVM's instructions, where Numba writes dozens.

LLVM would clear the others away, but the time to compile grows with all that is written.
Whatever is unusual in any way is left to Numba.
"""

from functools import cache

from llvmlite import ir as llvm
from numba import types
from numba.core import callconv, cgutils, datamodel, dispatcher, imputils, ir, lowering
from numba.np import arrayobj

from .numba_types import (
    Builder,
    Compiled,
    Context,
    Expression,
    Signature,
    Statement,
    Type,
    Value,
    Values,
    ValueType,
    Variable,
)

NUMBER = types.Number | types.Boolean
RANGE, COUNTER = types.range_state64_type, types.range_iter64_type


@cache
def is_counted(kind: Type) -> bool:
    """Whether such a value holds an array or a list, whose references must be counted."""
    return bool(datamodel.default_manager[kind].contains_nrt_meminfo())


def index_of(access: Statement | Expression) -> Variable:
    """The variable in the brackets. Numba keeps a constant's under another name, or has None."""
    return access.index if isinstance(access.index, ir.Var) else access.index_var


def assembled(builder: Builder, kind: ValueType, parts: Values) -> Value:
    """A struct or a row of LLVM's. Parts that are constants cost no instruction."""
    whole = kind([part if isinstance(part, llvm.Constant) else part.type(None) for part in parts])
    for place, part in enumerate(parts):
        if not isinstance(part, llvm.Constant):
            whole = builder.insert_value(whole, part, place)
    return whole


def call(
    context: Context, builder: Builder, callee: Compiled, call_type: Signature, args: Values
) -> Value:
    """Call a compiled function. An error in it ends the caller too."""
    result, returned = callee.overloads[call_type.args], call_type.return_type
    context.add_linking_libs([result.library])
    if hasattr(builder, "_in_try_block") or isinstance(returned, types.Optional):
        return imputils.user_function(result.fndesc, ())(context, builder, call_type, args)
    function = context.declare_function(builder.module, result.fndesc)
    with builder.goto_entry_block():
        answer = builder.alloca(function.args[0].type.pointee)
    words = context.get_arg_packer(call_type.args).as_arguments(builder, args)
    code = builder.call(function, [answer, builder.function.args[1], *words])
    fine = (callconv.RETCODE_OK, callconv.RETCODE_NONE)
    failed = builder.and_(*(builder.icmp_signed("!=", code, other) for other in fine))
    with cgutils.if_unlikely(builder, failed):
        builder.ret(code)
    if returned == types.none:
        return context.get_dummy_value()
    return context.get_returned_value(builder, returned, builder.load(answer))


class BriefLower(lowering.Lower):
    def init(self) -> None:
        for block in self.blocks.values():
            block.body = [s for s in block.body if not self.frees_nothing(s)]
        super().init()

    def frees_nothing(self, statement: Statement) -> bool:
        return isinstance(statement, ir.Del) and not is_counted(self.typeof(statement.value))

    def incref(self, kind: Type, value: Value) -> None:
        if is_counted(kind):
            super().incref(kind, value)

    def decref(self, kind: Type, value: Value) -> None:
        if is_counted(kind):
            super().decref(kind, value)

    def alloca_lltype(self, name: str, kind: ValueType, **_: object) -> Value:
        return cgutils.alloca_once(self.builder, kind, name=name)

    def lower_inst(self, inst: Statement) -> Value:
        if isinstance(inst, ir.Assign):
            value = self.lower_assign(self.typeof(inst.target.name), inst)
            return self.storevar(value, inst.target.name)
        if isinstance(inst, ir.SetItem | ir.StaticSetItem):
            index = index_of(inst)
            if self.is_item(inst.target, index) and isinstance(self.kind(inst.value), NUMBER):
                array, place = self.kind(inst.target), self.item(inst.target, index)
                value = self._cast_var(inst.value, array.dtype)
                return arrayobj.store_item(self.context, self.builder, array, value, place)
        return super().lower_inst(inst)

    def lower_expr(self, resty: Type, expr: Expression) -> Value:
        if expr.op in ("getitem", "static_getitem"):
            index = index_of(expr)
            if self.is_item(expr.value, index):
                array, place = self.kind(expr.value), self.item(expr.value, index)
                value = arrayobj.load_item(self.context, self.builder, array, place)
                return self.context.cast(self.builder, value, array.dtype, resty)
        elif expr.op in ("pair_first", "pair_second") and not is_counted(resty):
            place = int(expr.op == "pair_second")
            return self.builder.extract_value(self.loadvar(expr.value.name), place)
        elif expr.op == "getiter" and self.is_upward_range(expr.value):
            return self.counter(self.loadvar(expr.value.name))
        elif expr.op == "iternext" and self.kind(expr.value) == COUNTER:
            return self.next_number(self.loadvar(expr.value.name), resty)
        return super().lower_expr(resty, expr)

    def _lower_call_normal(self, callee: Type, expr: Expression, call_type: Signature) -> Value:
        function = getattr(callee, "dispatcher", None) or getattr(callee, "typing_key", None)
        is_length = function is len and isinstance(call_type.args[0], types.Array)
        is_range = function is range and call_type.return_type == RANGE
        if not (is_length or is_range or isinstance(function, dispatcher.Dispatcher)):
            return super()._lower_call_normal(callee, expr, call_type)
        args = [*self.fold_call_args(callee, call_type, expr.args, expr.vararg, expr.kws)]
        if is_length:
            return self.part(call_type.args[0], args[0], "shape", 0)
        if is_range:
            zero, one = cgutils.intp_t(0), cgutils.intp_t(1)
            bounds = [zero, *args, one] if len(args) == 1 else [*args, one][:3]
            return assembled(self.builder, self.context.get_value_type(RANGE), bounds)
        owner = [self.loadvar(expr.func.name)] if call_type.recvr else []
        return call(self.context, self.builder, function, call_type.as_function(), owner + args)

    def kind(self, variable: Variable) -> Type:
        return self.typeof(variable.name)

    def part(self, kind: Type, value: Value, name: str, *within: int) -> Value:
        place = self.context.data_model_manager[kind].get_field_position(name)
        return self.builder.extract_value(value, [place, *within])

    def is_item(self, container: Variable, index: Variable) -> bool:
        """Whether this is an array of numbers, with one int for each of its axes."""
        array = self.kind(container)
        if not (index and isinstance(array, types.Array) and isinstance(array.dtype, NUMBER)):
            return False
        kind = self.kind(index)
        kinds = kind if isinstance(kind, types.BaseTuple) else [kind]
        return array.ndim > 0 and [*map(types.unliteral, kinds)] == [types.int64] * array.ndim

    def item(self, container: Variable, index: Variable) -> Value:
        """The address of an item. A negative index counts from the end."""
        builder, kind, array = self.builder, self.kind(container), self.loadvar(container.name)
        given, axes = self.loadvar(index.name), range(kind.ndim)
        several = isinstance(self.kind(index), types.BaseTuple)
        places = cgutils.unpack_tuple(builder, given, kind.ndim) if several else [given]
        shape = [self.part(kind, array, "shape", axis) for axis in axes]
        for axis, (place, length) in enumerate(zip(places, shape, strict=True)):
            negative = builder.icmp_signed("<", place, place.type(0))
            places[axis] = builder.select(negative, builder.add(length, place), place)
            if self.context.enable_boundscheck:
                with cgutils.if_unlikely(
                    builder, builder.icmp_unsigned(">=", places[axis], length)
                ):
                    self.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        strides = [self.part(kind, array, "strides", axis) for axis in axes if kind.layout == "A"]
        data = self.part(kind, array, "data")
        return cgutils.get_item_pointer2(
            self.context, builder, data, shape, strides, kind.layout, places
        )

    def is_upward_range(self, variable: Variable) -> bool:
        """Whether this is a range that has just been made, with no step given."""
        value = self._blk_local_varmap.get(variable.name)
        while isinstance(value, llvm.InsertValue) and value.indices != [2]:
            value = value.aggregate
        known = self.kind(variable) == RANGE and isinstance(value, llvm.Constant)
        return known and value.constant[2].constant == 1

    def counter(self, bounds: Value) -> Value:
        """What goes through a range: its next number, its stop, its step, and how many remain."""
        builder = self.builder
        start, stop, step = cgutils.unpack_tuple(builder, bounds, 3)
        remaining = builder.sub(stop, start)
        number, count = (cgutils.alloca_once_value(builder, word) for word in (start, remaining))
        return assembled(builder, self.context.get_value_type(COUNTER), [number, stop, step, count])

    def next_number(self, counter: Value, pair: Type) -> Value:
        """The next number of a range, and whether there is one."""
        builder = self.builder
        place, step, count = (self.part(COUNTER, counter, n) for n in ("iter", "step", "count"))
        number, remaining = builder.load(place), builder.load(count)
        exists = builder.icmp_signed(">", remaining, remaining.type(0))
        with builder.if_then(exists):
            builder.store(builder.sub(remaining, remaining.type(1), flags=["nsw"]), count)
            builder.store(builder.add(number, step), place)
        return assembled(builder, self.context.get_value_type(pair), [number, exists])
