"""Refuses, once a function's types are known, whatever Numba would do differently from Python."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types
from numba.core import ir
from numba.np import numpy_support

from .functions import is_ours, original_of
from .instances import FixedList, Instance, stored_type
from .layout import Widened
from .numba_types import Compilation, Expression, Statement, Type, Variable
from .refusals import Uncompilable, message
from .statements import index_of

Refusal = tuple[str, str]  # a reason and a remedy
FULL_WIDTH = (types.float64, types.int64, types.boolean)
BOOL_ARITHMETIC = (operator.add, operator.sub, operator.iadd, operator.isub, operator.invert)
AS_ARRAY = "Make it an array with np.array, or use one item at a time."
FRACTIONS = (
    "it stores fractions among ints.",
    "Make the array with dtype=float, or the list of 0.0.",
)


class TooNarrow(Exception):
    """An attribute is given a wider kind of value than it began with, so it is laid out anew."""

    def __init__(self, widened: Widened) -> None:
        self.widened = widened


def check_types(state: Compilation) -> None:
    function = original_of(state.func_id.func)
    checker = Checker(state, readers=not is_ours(function))
    for block in state.func_ir.blocks.values():
        for statement in block.body:
            for refusal in checker.refusals(statement):
                raise Uncompilable(message(*refusal, function, statement.loc.line))


class Checker:
    def __init__(self, state: Compilation, readers: bool) -> None:
        self.function, self.types, self.readers = state.func_ir, state.typemap, readers

    def type_of(self, variable: Variable) -> Type:
        """A variable's type, if it is not None."""
        kind = types.unliteral(self.types[variable.name])
        return kind.type if isinstance(kind, types.Optional) else kind

    def refusals(self, statement: Statement) -> Iterator[Refusal]:
        if isinstance(statement, ir.SetAttr):
            yield from self.assignment(statement)
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            yield from self.item_assignment(statement)
        elif isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
            yield from self.expression(statement.value)
            if self.readers:
                yield from self.result(self.type_of(statement.target))

    def result(self, kind: Type) -> Iterator[Refusal]:
        item = kind.dtype if isinstance(kind, types.Array) else kind
        from_bool = kind == types.int8  # as Numba types abs(True)
        if isinstance(item, types.Number) and item not in FULL_WIDTH and not from_bool:
            yield f"Numba and NumPy treat {item} differently.", "Use float64 and int64 alone."
        if isinstance(kind, types.Set):
            yield "Numba keeps a set in another order.", "Use an array of flags."

    def expression(self, value: Expression) -> Iterator[Refusal]:
        if value.op in ("binop", "inplace_binop", "unary"):
            operands = [self.type_of(variable) for variable in value.list_vars()]
            if value.fn not in (operator.contains, operator.is_, operator.is_not):
                if any(isinstance(kind, FixedList) for kind in operands):
                    yield "this operator means one thing for lists, another for arrays.", AS_ARRAY
                if self.readers and value.fn in BOOL_ARITHMETIC and {*operands} == {types.boolean}:
                    yield "Python and NumPy do this to bools differently.", "Wrap each in int()."
        elif value.op in ("getitem", "static_getitem"):
            yield from self.indexing(self.type_of(value.value), index_of(value))
        elif self.readers and value.op == "getattr":
            is_list = isinstance(self.type_of(value.value), FixedList)
            if is_list and value.attr != "index":
                yield f"a compiled list has no {value.attr}.", AS_ARRAY

    def indexing(self, container: Type, index: Variable) -> Iterator[Refusal]:
        whole = index is None or isinstance(self.type_of(index), types.Integer)
        if isinstance(container, FixedList) and not whole:
            yield "a slice of a list is a copy, but it would be compiled as a view.", AS_ARRAY

    def item_assignment(self, store: Statement) -> Iterator[Refusal]:
        container, given = self.type_of(store.target), self.type_of(store.value)
        if isinstance(container, FixedList):
            yield from self.indexing(container, index_of(store))
            sources = self.function._definitions[store.value.name]
            if container.ndim > 1 and any(getattr(s, "op", "") != "inplace_binop" for s in sources):
                yield "it replaces a row of a list, which would be compiled as a copy.", AS_ARRAY
            if loses(given, container):
                raise TooNarrow({container.place: dtype_of(given)})
        elif isinstance(container, types.Array | types.List) and loses(given, container):
            yield FRACTIONS

    def assignment(self, store: Statement) -> Iterator[Refusal]:
        owner, given = self.type_of(store.target), self.type_of(store.value)
        if not isinstance(owner, Instance):
            return
        layout, name = owner.plan, f"{owner.plan.cls.__name__}.{store.attr}"
        field, place = layout.fields.get(store.attr), (layout.cls.__qualname__, store.attr)
        if field is None or field.child:
            yield f"{name} cannot be assigned to.", "Assign only numbers, arrays and lists."
            return
        held = stored_type(layout, store.attr)
        if isinstance(self.types[store.value.name], types.NoneType | types.Optional):
            if not field.optional:
                raise TooNarrow({(*place, "None"): None})
            if isinstance(given, types.NoneType):
                return
        fresh_list = isinstance(given, types.List) and store.value.is_temp and field.depth == 1
        if field.storage == "number":
            fits = isinstance(given, types.Integer | types.Float | types.Boolean)
        elif fresh_list:
            fits = held.ndim == 1 and dtype_of(given) is not None
        else:
            fits = isinstance(given, types.Array) and shape_of(given) == shape_of(held)
        if not fits:
            remedy = "Start it as the kind of value that it will hold, such as np.zeros(k)."
            yield f"{name} holds {held}, and is given {given}.", remedy
        elif loses(given, held):
            raise TooNarrow({place: dtype_of(given)})
        elif field.rebound and not (fresh_list or given.mutable or field.readonly):
            raise TooNarrow({(*place, "read-only"): None})


def shape_of(array: Type) -> tuple[object, ...]:
    return array.dtype, array.ndim, getattr(array, "depth", 0)


def dtype_of(kind: Type) -> np.dtype[Any] | None:
    """The dtype of a number, or of the items of an array or list."""
    kind = getattr(kind, "dtype", kind)
    return numpy_support.as_dtype(kind) if isinstance(kind, types.Number | types.Boolean) else None


def loses(given: Type, held: Type) -> bool:
    """Whether storing would drop a fraction, or turn a count into a flag."""
    new, old = dtype_of(given), dtype_of(held)
    return new is not None and old is not None and not np.can_cast(new, old, "same_kind")
