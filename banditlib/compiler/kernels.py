"""Finds the compiled loop for an agent and a bandit: in memory, on disk, or by compiling it."""

import ctypes
import gc
import importlib.util
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import _nrt_python

from . import disk
from .arguments import kind_of, passed, type_of
from .checks import TooNarrow
from .distributions import name_functions
from .functions import entry_point, original_of
from .images import Image
from .layout import Planner, Widened
from .reach import Reach, digest
from .refusals import SIMPLIFY, Obstacle, Uncompilable, explain
from .survey import require_plain_start

SOURCES = sorted(Path(__file__).parent.glob("*.py"))
COMPILER = digest((np.__version__, *(path.read_bytes() for path in SOURCES)))
BUILT: dict[str, Callable[..., None] | Widened] = {}  # loops, or the widenings they asked for
release = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(_nrt_python.c_helpers["MemInfo_release"])
name_functions()


@dataclass
class Kernel:
    """A compiled loop, with the state from which each of its runs begins."""

    entry: Callable[..., None]
    image: Image

    def run(self, *arguments: object) -> None:
        """Call the loop. Its arrays must be contiguous. Threads may do this at the same time."""
        memory, kept = self.image.memory(), list[np.ndarray]()
        try:
            self.entry(*[passed(value, kept) for value in (memory, *arguments)])
        finally:
            for owner in filter(None, memory.work[memory.owners].tolist()):
                release(owner)


def compile_loop(
    loop: Callable[..., None],
    first: object,
    later: object,
    arguments: tuple[object, ...],
    library_only: bool,
) -> Kernel | None:
    """See ``kernel_for``."""
    reach, widened = Reach(), Widened()
    trace = reach.trace(loop)
    while True:
        planner = Planner(first, reach, widened)
        if not planner.all_library:
            if library_only:
                return None
            require_plain_start(vars(first)["agent"])
        image = Image(*planner.lay_out_holder(first, later))
        key = digest((COMPILER, trace, image.layout.key, kind_of(arguments)))
        with global_compiler_lock:
            if key not in BUILT:
                BUILT[key] = disk.load(key) or build(loop, key, (image.memory(), *arguments))
        built = BUILT[key]
        if callable(built):
            return Kernel(built, image)
        if built.items() <= widened.items():
            raise Uncompilable(f"an attribute holds values of different kinds. {SIMPLIFY}")
        widened |= built


@contextmanager
def uncollected() -> Iterator[None]:
    """Numba makes so many objects that looking for garbage among them takes a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def load_array_functions() -> None:
    """Numba would import all of ``scipy.linalg`` meanwhile, only to learn that it is there."""
    from numba.np import linalg

    ensure_blas = linalg.ensure_blas
    try:
        if importlib.util.find_spec("scipy"):
            linalg.ensure_blas = lambda: None
        importlib.import_module("numba.np.arraymath")
    finally:
        linalg.ensure_blas = ensure_blas


def build(
    loop: Callable[..., None], key: str, arguments: tuple[object, ...]
) -> Callable[..., None] | Widened:
    from . import draws  # noqa: F401 (importing it is what registers the draws)

    load_array_functions()
    dispatcher = entry_point(loop, key)
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning), uncollected():
            function: Callable[..., None] = dispatcher.compile(tuple(map(type_of, arguments)))
    except TooNarrow as request:
        return request.widened
    except Obstacle as obstacle:
        raise Uncompilable(" ".join(obstacle.args)) from None
    except Uncompilable:
        raise
    except Exception as error:  # no line of the reader's is to blame
        raise explain(error, original_of(loop)) from error
    (result,) = dispatcher.overloads.values()
    for environment in result._find_referenced_environments():  # print needs its function's
        result.codegen.set_env(environment.env_name, environment)
    disk.save(key, result)
    return function
