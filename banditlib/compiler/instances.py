"""Teaches Numba an object: the types of its attributes, and how to call its methods."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import imputils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import infer_getattr, lower_cast, models, register_model
from numba.np import numpy_support

from .functions import jit
from .layout import Layout, Place
from .numba_types import Builder, Compiled, Signature, Type, TypingContext, Values
from .refusals import Obstacle
from .survey import function_of

LAYOUTS: dict[str, Layout] = {}  # by name of type, since Numba may pickle a type


class Instance(types.Record):
    """The Numba type of one object. Its value is the address of the object's bytes."""

    def __init__(self, layout: Layout) -> None:
        super().__init__([], layout.size, aligned=True)
        self.name = f"{layout.cls.__name__}_{layout.key}"
        LAYOUTS[self.name] = layout

    @property
    def plan(self) -> Layout:
        return LAYOUTS[self.name]

    def __bool__(self) -> bool:
        return True  # Numba would drop a self that has no fields of Numba's own, as empty

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.name, ()

    def can_convert_to(self, context: TypingContext, other: Type) -> None:
        return None


class FixedList(types.Array):
    """A list, stored as an array. The type lets ``checks`` refuse uses in which the two differ."""

    def __init__(self, array: Type, depth: int, place: Place) -> None:
        self.depth, self.place = depth, place
        name = f"list({array}, {depth}, {'.'.join(place)})"
        super().__init__(array.dtype, array.ndim, array.layout, name=name)

    @property
    def key(self) -> str:
        return str(self.name)

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return "".join(filter(str.isalnum, self.name)), ()

    def copy(self, *args: Values, **changes: Any) -> Type:
        """An item of a list of lists is a list too. Whatever else NumPy derives is an array."""
        array = super().copy(*args, **changes)
        depth = self.depth - (self.ndim - array.ndim)
        return FixedList(array, depth, self.place) if 0 < depth < self.depth else array


class Borrowed(types.Array):
    """An array that something else keeps alive, so that no references to it are counted."""

    def __init__(self, array: Type) -> None:
        super().__init__(array.dtype, array.ndim, "C", name=f"borrowed {array}")


@register_model(Borrowed)
class BorrowedModel(models.ArrayModel):
    def traverse(self, builder: Builder) -> list[Any]:
        return []

    def contains_nrt_meminfo(self) -> bool:
        return False


register_model(Instance)(models.RecordModel)
register_model(FixedList)(models.ArrayModel)
for special in (FixedList, Borrowed):
    lower_cast(special, types.Array)(
        lambda c, b, old, new, v: imputils.impl_ret_borrowed(c, b, new, v)
    )


def stored_type(layout: Layout, name: str) -> Type:
    """The type of an attribute's value, when it is not None."""
    field = layout.fields[name]
    item = Instance(field.child) if field.child else numpy_support.from_dtype(np.dtype(field.dtype))
    if not field.shape:
        return item
    array = types.Array(item, len(field.shape), "C" if field.contiguous else "A", field.readonly)
    if layout.trusted and not field.readonly and field.contiguous:
        return Borrowed(array)
    return FixedList(array, field.depth, (layout.cls.__qualname__, name)) if field.depth else array


def method_of(layout: Layout, name: str) -> object:
    """The method that ``name`` finds. ``name@2`` searches from the third class of the MRO."""
    name, _, start = name.partition("@")
    places = range(int(start or 0), len(layout.cls.__mro__))
    return next(filter(None, (layout.methods.get(f"{name}@{place}") for place in places)), None)


def dispatcher(member: object) -> Type:
    return types.Dispatcher(jit(function_of(member)))


@infer_getattr
class Attributes(AttributeTemplate):
    key = Instance

    def generic_resolve(self, instance: Instance, name: str) -> Type:
        layout = instance.plan
        if name in layout.fields:
            kind = stored_type(layout, name)
            return types.Optional(kind) if layout.fields[name].optional else kind
        member = None if name in layout.unusable else method_of(layout, name)
        if member is None:
            why = layout.unusable.get(name, "is not an ordinary method, and has no first value")
            raise Obstacle(
                f"{layout.cls.__name__}.{name.partition('@')[0]} {why}.",
                "Keep to attributes that hold numbers, or arrays or lists of them, and give each "
                "a value in __init__, start or reset.",
            )
        method = dispatcher(member)
        if isinstance(member, property):
            return method.get_call_type(self.context, (instance,), {}).return_type
        return method if isinstance(member, staticmethod) else bound(method.dispatcher, instance)


@cache
def bound(method: Compiled, owner: Type) -> Type:
    """The type of ``owner.method``."""

    class Call(AbstractTemplate):
        key = method

        def generic(self, args: Sequence[Type], keywords: dict[str, Type]) -> Signature:
            args = (owner, *map(types.unliteral, args))
            return types.Dispatcher(method).get_call_type(self.context, args, keywords).as_method()

    return types.BoundFunction(Call, owner)
