"""Compiles ordinary classes with Numba, behind ``kernel_for``. Nothing else knows of Numba.

From objects to memory:
    ``reach`` fingerprints code, ``survey`` finds what it uses, ``layout`` places each attribute,
    and ``images`` holds the bytes.
From a function to machine code:
    ``functions`` makes the copy to compile. ``pipeline`` takes it through ``inheritance`` and
    ``rewrites`` (for what Numba lacks), ``checks``, ``guards``, ``shapes`` and ``unassigned``
    (for what it would get wrong) and ``branches``. ``refusals`` words what cannot be compiled.
    ``lookups`` and ``statements`` shorten Numba's part, and ``libraries`` LLVM's.
    ``numba_types`` names the objects that they handle.
What compiled code is given:
    ``instances`` and ``fields`` (objects), ``streams``, ``draws`` and ``distributions`` (random
    numbers), ``replacements`` (the primitives), and for speed ``shortcuts``, ``vectors``,
    ``lanes`` and ``exponential``.
The whole loop:
    ``kernels`` finds or builds it, ``arguments`` carries values in, and ``disk`` keeps it.
"""

import importlib.util
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from .refusals import Uncompilable

if TYPE_CHECKING:
    from .kernels import Kernel

__all__ = ["Kernel", "Uncompilable", "kernel_for"]


def kernel_for(
    loop: Callable[..., None],
    first: object,
    later: object,
    arguments: tuple[object, ...],
    *,
    library_only: bool,
) -> "Kernel | None":
    """``loop(players, *arguments)`` compiled, where ``next_run(players)`` is a copy of ``first``.

    Args:
        loop: The function to compile, with all that it calls.
        first: Holds the agent and the bandit, as each run finds them.
        later: The same after some play, to show the attributes that only play creates.
        arguments: Examples, which lend their types.
        library_only: Return None if Numba is missing, or if any of the code is a reader's.

    Raises:
        Uncompilable: With the line that is in the way, and a remedy.
    """
    if not (sys.modules.get("numba") or importlib.util.find_spec("numba")):
        if library_only:
            return None
        raise Uncompilable("Numba is missing: pip install numba (on an Intel Mac, use Python 3.13)")
    from .kernels import compile_loop

    return compile_loop(loop, first, later, arguments, library_only)
