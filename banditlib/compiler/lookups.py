"""Quicker answers to the questions that Numba asks about types, while it compiles our copies."""

from functools import cache
from typing import Any

from numba import types
from numba.np import arrayobj

from .functions import is_ours, jit
from .instances import Borrowed
from .numba_types import Signature, Type, TypingContext


def refuse_shapes(given: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    raise ValueError("could not broadcast the input array into the shape of the slice")


def general(kind: Type) -> Type:
    """One compilation of a helper serves 0 and any other int, and arrays however they are held."""
    return kind.copy() if isinstance(kind, Borrowed) else types.unliteral(kind)


@cache  # Numba keeps what it has compiled by context, so there must be few of them
class Lookups:
    """Stands in for a typing context. ``liberties`` are those that overloads would inherit."""

    def __init__(self, context: TypingContext, liberties: str) -> None:
        self.context, self.signatures = context, dict[object, Signature]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.context, name)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Signature:
        """Numba tries dozens of templates for every ``+``, each time that it meets one."""
        if isinstance(function, types.Dispatcher) and is_ours(function.dispatcher):
            args = tuple(map(general, args))
        builtin = isinstance(function, types.Function) or not isinstance(function, types.Type)
        if keywords or not builtin:
            return self.context.resolve_function_type(function, args, keywords)
        key = function, tuple(args)
        if self.signatures.get(key) is None:
            self.signatures[key] = self.context.resolve_function_type(function, args, keywords)
        return self.signatures[key]

    def resolve_value_type(self, value: object) -> Type:
        """Numba's message for ``a[:] = b`` formats the shapes, which takes seconds to compile."""
        is_slow = value is arrayobj.raise_with_shape_context
        return self.context.resolve_value_type(jit(refuse_shapes) if is_slow else value)
