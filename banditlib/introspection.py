"""Questions about live code: whose it is, and which outside names it uses."""

import builtins
import dis
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType, ModuleType

INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """The bytecode of a function, and of the lambdas and comprehensions within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


@cache
def global_names(code: CodeType) -> list[str]:
    return sorted({step.argval for step in instructions(code) if step.opname == "LOAD_GLOBAL"})


@cache
def assigned_names(code: CodeType) -> frozenset[str]:
    """The globals and enclosed variables that the code assigns to."""
    stores = ("STORE_GLOBAL", "STORE_DEREF")
    return frozenset(step.argval for step in instructions(code) if step.opname in stores)


def outside_values(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The globals and enclosed variables that the function uses, by name."""
    for name in global_names(function.__code__):
        yield name, function.__globals__.get(name, getattr(builtins, name, None))
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # a variable that has no value yet
            yield name, cell.cell_contents


def module_of(value: ModuleType | type | FunctionType) -> str:
    """The name of the module that defines a class or function, or of the module itself."""
    if isinstance(value, FunctionType):  # functools.wraps forges __module__
        name = value.__globals__.get("__name__")
    else:
        name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    made_by_exec = name == "builtins" and value is not getattr(builtins, value.__name__, builtins)
    return "" if made_by_exec else str(name)


def home(value: ModuleType | type | FunctionType) -> str:
    """The top-level package that defines a module, class or function."""
    return module_of(value).partition(".")[0]


def is_readers(value: type | FunctionType) -> bool:
    """Whether the reader wrote this, as against Python, this library or an installed package.

    An agent or a bandit counts as the reader's wherever it is installed, and so does its module.
    """
    if home(value) == "banditlib" or home(value) in sys.stdlib_module_names:
        return False
    module = sys.modules.get(module_of(value))
    if home(value) == "__main__" or not (getattr(module, "__file__", "") or "").startswith(
        INSTALLED
    ):
        return True
    return has_players(module)


@cache
def has_players(module: ModuleType) -> bool:
    """Whether a module defines an agent or a bandit."""
    classes = [v for v in vars(module).values() if isinstance(v, type)]
    return any(
        cls.__module__ == module.__name__ and all(hasattr(cls, method) for method in methods)
        for cls in classes
        for methods in (("start", "select", "update"), ("reset", "pull"))
    )


def is_library(thing: object) -> bool:
    """Whether this, and every agent that it holds, is an unpatched object of the library's."""
    if home(type(thing)) != "banditlib":
        return False
    for cls in type(thing).__mro__:
        members = [getattr(member, "__func__", member) for member in vars(cls).values()]
        homes = {home(m) if type(m) is FunctionType else "" for m in members if callable(m)}
        if home(cls) not in sys.stdlib_module_names and homes - {"banditlib", "reprlib"}:
            return False
    return not any(
        callable(item) or (hasattr(item, "select") and not is_library(item))
        for value in getattr(thing, "__dict__", {}).values()
        for item in (value[:1] if isinstance(value, list | tuple) else [value])
    )
