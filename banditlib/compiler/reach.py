"""Follows a function to all the code that it can reach, and fingerprints it.

The fingerprint is taken from live bytecode, never from files, so it changes exactly when the
behaviour can: an edited helper, a patched method, a redefined class or a changed constant.
"""

import hashlib
from collections.abc import Hashable
from functools import cache, lru_cache
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

import numpy as np

from ..introspection import home, instructions, outside_values

KNOWN_TO_NUMBA = {"builtins", "math", "cmath", "operator", "numpy", "numba"}
NAMESPACES = (ModuleType, type)
DEEPEST_NAMESPACE = 4  # as in a.b.c.d; modules that import each other would never end


class Reading(NamedTuple):
    """What one function's bytecode says."""

    digest: str
    names: frozenset[str]  # every global and attribute that it mentions
    stored: frozenset[str]  # the attributes that it assigns to
    optional: frozenset[str]  # the attributes that it compares with None


@cache
def read(code: CodeType) -> Reading:
    names = set(code.co_names)
    parts: list[object] = [code.co_code, code.co_names, code.co_varnames, code.co_exceptiontable]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= read(constant).names
            constant = read(constant).digest
        parts.append(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)
    steps = list(instructions(code))
    stored = {step.argval for step in steps if step.opname == "STORE_ATTR"}
    tested = {
        a.argval for a, b in pairwise(steps) if a.opname == "LOAD_ATTR" and "NONE" in b.opname
    }
    return Reading(digest(repr(parts)), frozenset(names), frozenset(stored), frozenset(tested))


@lru_cache(4096)
def digest(value: Hashable) -> str:
    """A short name for nested tuples of text. Other values that are equal would share one."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


@lru_cache(1024)
def fixed_name(value: ModuleType | type) -> str | None:
    """The name of a module or class that Numba takes as it is, without a look inside."""
    if home(value) in KNOWN_TO_NUMBA or (isinstance(value, type) and issubclass(value, Exception)):
        return value.__name__ if isinstance(value, ModuleType) else repr(value)
    return None


def members(value: object, names: frozenset[str]) -> dict[str, object] | None:
    """Those of ``names`` that a module or class holds, if it is one that Numba does not know."""
    if not isinstance(value, NAMESPACES) or fixed_name(value):
        return None
    return {name: getattr(value, name) for name in sorted(names) if hasattr(value, name)}


class Reach:
    """Everything that the functions traced so far can reach."""

    def __init__(self) -> None:
        self.seen: dict[FunctionType, str] = {}
        self.names: set[str] = set()
        self.stored: set[str] = set()
        self.optional: set[str] = set()
        self.arrays: list[np.ndarray] = []  # those in globals, which become constants
        self.all_library = True

    def copy(self) -> "Reach":
        other = Reach()
        vars(other).update(
            {n: v.copy() if hasattr(v, "copy") else v for n, v in vars(self).items()}
        )
        return other

    def trace(self, value: object, names: frozenset[str] = frozenset(), depth: int = 0) -> Hashable:
        """Visit ``value``, and return a description that differs whenever its behaviour can."""
        if isinstance(value, NAMESPACES) and (name := fixed_name(value)):
            return name
        value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType):
            return self.seen.get(value) or self.trace_function(value)
        if depth < DEEPEST_NAMESPACE and (held := members(value, names)) is not None:
            return tuple((name, self.trace(item, names, depth + 1)) for name, item in held.items())
        if isinstance(value, dict):  # compiled code cannot use one, and it may be as long as any
            return "dict"
        if isinstance(value, np.ndarray):
            self.arrays.append(value)
            return repr((value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()))
        if isinstance(value, tuple):
            return (*getattr(value, "_fields", ()), *(self.trace(item) for item in value))
        if callable(value) and hasattr(value, "__wrapped__"):  # its repr may hold an address
            return type(value).__name__, self.trace(value.__wrapped__)
        return type(value).__name__ if type(value).__repr__ is object.__repr__ else repr(value)

    def trace_function(self, function: FunctionType) -> str:
        package, code = home(function), function.__code__
        if package in KNOWN_TO_NUMBA:
            return f"{function.__module__}.{function.__qualname__}"
        self.seen[function] = "recursion"
        reading = read(code)
        self.names |= reading.names
        self.stored |= reading.stored
        self.optional |= reading.optional
        parts: list[Hashable] = [reading.digest]
        if package != "banditlib":
            self.all_library = False
            parts += [str(code.co_firstlineno), code.co_linetable]  # messages quote line numbers
        for name, used in outside_values(function):
            parts += [(name, self.trace(used, reading.names))] if name != "__class__" else []
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        self.seen[function] = digest((*parts, *map(self.trace, defaults)))
        return self.seen[function]
