"""Carries a loop's arguments into compiled code as rows of words: numbers and addresses.

Numba would unpack and count references to each array, which is slow to compile and slows the loop.
"""

from collections.abc import Hashable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, models, register_model, unbox

from ..validation import Rng
from .fields import address, make_array, unchanging
from .images import address_of
from .instances import Borrowed, Instance
from .layout import WORD, Layout
from .numba_types import Builder, Context, Type, Value
from .reach import digest
from .streams import state_of, stream_type


class Row(types.Type):
    """A named tuple. Its value is the address of its words, which are read as they are needed."""

    def __init__(self, members: dict[str, Type]) -> None:
        self.members = members
        super().__init__(f"Row_{digest(tuple((n, kind.name) for n, kind in members.items()))}")

    @property
    def key(self) -> Hashable:
        return tuple(self.members.items())


register_model(Row)(models.OpaqueModel)
unbox(Row)(lambda _, number, c: NativeValue(c.pyapi.long_as_voidptr(number)))


@infer_getattr
class Members(AttributeTemplate):
    key = Row

    def generic_resolve(self, row: Row, name: str) -> Type:
        return row.members.get(name)


@imputils.lower_getattr_generic(Row)
def member(context: Context, builder: Builder, row: Row, start: Value, name: str) -> Value:
    kind, lengths = row.members[name], [1 + getattr(m, "ndim", 0) for m in row.members.values()]
    place = list(row.members).index(name)
    word, *shape = (
        unchanging(builder, builder.load(address(builder, start, WORD * i)))
        for i in range(sum(lengths[:place]), sum(lengths[: place + 1]))
    )
    if isinstance(kind, types.Array):
        return make_array(context, builder, kind, builder.inttoptr(word, cgutils.voidptr_t), shape)
    return word if kind == types.int64 else builder.inttoptr(word, context.get_value_type(kind))


def kind_of(value: object) -> Hashable:
    """All that ``type_of`` depends on, which is much quicker to find."""
    if isinstance(value, tuple):
        return getattr(value, "_fields", ""), *map(kind_of, value)
    if isinstance(value, np.ndarray):
        return value.dtype.str, str(value.ndim)
    return value.key if isinstance(value, Layout) else type(value).__name__


def type_of(value: Any) -> Type:
    if hasattr(value, "_asdict"):
        return Row({name: type_of(item) for name, item in value._asdict().items()})
    if isinstance(value, Layout):
        return Instance(value)
    if isinstance(value, np.ndarray):
        return Borrowed(numba.typeof(value))
    return stream_type(value) if isinstance(value, Rng) else numba.typeof(value)


def passed(value: object, kept: list[np.ndarray]) -> object:
    """What compiled code is given for a value. ``kept`` gets what must stay alive meanwhile."""
    if isinstance(value, tuple):
        words: list[object] = []
        for item in value:
            is_array = isinstance(item, np.ndarray)
            words += (address_of(item), *item.shape) if is_array else (passed(item, kept),)
        kept.append(np.array(words, np.int64))
    elif isinstance(value, Rng):
        kept.append(state_of(value))
    else:
        return 0 if isinstance(value, Layout) else value
    return address_of(kept[-1])
