"""Compiles a copy of a plain function, and of every function that it calls."""

import inspect
from collections.abc import Callable, Collection
from itertools import takewhile
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar

import numba

from ..introspection import home, outside_values
from .numba_types import Compiled
from .reach import KNOWN_TO_NUMBA, Reach, members, read

F = TypeVar("F")
ANY_ORDER = {"reassoc", "contract", "nsz"}  # lets a sum be regrouped
COMPILED: dict[object, Any] = {}
REPLACED: dict[object, Any] = {}  # what compiled code calls in place of a function
TUNED: dict[object, dict[str, Any]] = {}  # options for functions that can be trusted further
BY_NAME: dict[str, dict[str, Any]] = {  # the same, for functions of the layers above
    "play": {"boundscheck": False},  # the loop made its own arrays, and checks each arm
    "note": {"boundscheck": False},
    "gather": {"boundscheck": False, "forceinline": False},
    "policy": {"fastmath": {"contract"}},  # see ``shortcuts`` for why its last bits are free
}


def pipeline(*arguments: Any) -> Any:
    from .pipeline import Pipeline  # its steps compile further functions, so it imports this file

    return Pipeline(*arguments)


OPTIONS: dict[str, Any] = {
    "pipeline_class": pipeline,
    "error_model": "numpy",
    "fastmath": False,  # or it would be inherited from the first caller
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
compiled = numba.njit(**OPTIONS)  # for the compiler's own functions, which need no copy


def tuned(fastmath: Collection[str] = ()) -> Callable[[F], F]:
    """Compile a function with unchecked indices, and these liberties of LLVM's."""

    def register(function: F) -> F:
        TUNED[function] = {"boundscheck": False, "fastmath": set(fastmath)}
        return function

    return register


def jit(function: Any) -> Compiled:
    """A compiled version of ``function`` as it is now, for other compiled code to call."""
    if function in REPLACED:
        return REPLACED[function]
    trace = Reach().trace(function)
    key = trace, dict(outside_values(function)).get("__class__")  # the class that super() means
    if key not in COMPILED:
        COMPILED[key] = dispatcher_of(function, str(trace))
        link(COMPILED[key].py_func, function)  # afterwards, since it may call itself
    return COMPILED[key]


def entry_point(function: Any, key: str) -> Compiled:
    """A compiled version of ``function`` for Python to call, which lets other threads run."""
    dispatcher = dispatcher_of(function, key, nogil=True, no_cpython_wrapper=False)
    link(dispatcher.py_func, function)
    return dispatcher


def dispatcher_of(function: FunctionType, key: str, **options: bool) -> Compiled:
    own = BY_NAME.get(function.__name__, {}) if home(function) == "banditlib" else {}
    usual = OPTIONS | {"boundscheck": True} | own | TUNED.get(function, {})
    return numba.njit(copy_of(function, key), **usual | options)


def by_type(choose: Callable[..., Any]) -> Compiled:
    """A function for compiled code. ``choose`` takes its arguments' types and returns its body.

    Numba's ``overload`` would compile that body again for each caller that has other options.
    """
    REPLACED[choose] = dispatcher = compiled(choose)
    dispatcher._compiler._get_implementation = lambda kinds, _: choose(*kinds)
    return dispatcher


def original_of(function: object) -> Any:
    """The function that this is a compiled copy of, or else itself."""
    function = getattr(function, "py_func", function)
    return getattr(function, "original", function) if callable(function) else function


def is_ours(function: object) -> bool:
    """Whether a function, or its compiled copy, is the library's or Numba's, and not a reader's."""
    return home(original_of(function)) in ("banditlib", "numba")


def copy_of(function: FunctionType, key: str) -> FunctionType:
    """The same code with globals of its own. The key keeps its symbols apart."""
    cells = tuple(CellType(None) for _ in function.__closure__ or ())
    scope = {"__name__": __name__}
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
    copy.__kwdefaults__ = function.__kwdefaults__
    allow_by_position(copy)
    copy.__qualname__ = f"{function.__name__}_{key}"
    vars(copy)["original"] = function
    return copy


def allow_by_position(copy: FunctionType) -> None:
    """Make keyword-only parameters ordinary ones, since Numba cannot pass them."""
    code = copy.__code__
    if code.co_kwonlyargcount and not code.co_flags & inspect.CO_VARARGS:
        defaults = [p.default for p in inspect.signature(copy).parameters.values()]
        last = takewhile(lambda value: value is not inspect.Parameter.empty, reversed(defaults))
        copy.__defaults__, copy.__kwdefaults__ = tuple(last)[::-1], None
        count = code.co_argcount + code.co_kwonlyargcount
        copy.__code__ = code.replace(co_argcount=count, co_kwonlyargcount=0)


def link(copy: FunctionType, function: FunctionType) -> None:
    """Make the copy call compiled versions of whatever the original calls."""
    cells = dict(zip(copy.__code__.co_freevars, copy.__closure__ or (), strict=True))
    for name, value in outside_values(function):
        value = None if name == "__class__" else rebuilt(value, read(function.__code__).names)
        if name in cells:
            cells[name].cell_contents = value
        else:
            copy.__globals__[name] = value


def rebuilt(value: Any, names: frozenset[str]) -> Any:
    """``value`` as compiled code should see it. A module or class becomes a module of copies."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType) and home(value) not in KNOWN_TO_NUMBA:
        return jit(value)
    if (held := members(value, names)) is None:
        return value
    stand_in = ModuleType(value.__name__)
    for name, member in held.items():
        vars(stand_in)[name] = rebuilt(member, names - {name})
    return stand_in
