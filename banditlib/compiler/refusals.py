"""Says why code cannot be compiled: the reason, the reader's own line, and a remedy."""

import linecache
import random
import re
from collections.abc import Collection
from itertools import pairwise
from traceback import walk_tb
from types import FunctionType

import numpy as np

from ..introspection import instructions, outside_values
from ..packing import GENERATORS

SIMPLIFY = "Write that line with numbers, arrays, math and loops."
REMEDIES = {  # by words in Numba's message
    "yield in a closure": "Put the generator expression in square brackets.",
    "Cannot capture": "Replace the lambda by a loop, or by np.argmax.",
    "array_mean": "Use sum(axis=...), and divide.",
    "multivariate_normal": "Use mean + np.linalg.cholesky(cov) @ rng.standard_normal(d).",
    "re-entrant": "A method cannot call itself. Use a loop, or a function outside the class.",
    "exception_match": "Write except Exception, or test the values first.",
    "unify return type": "Return the same kind of value on every path: an array is no number.",
    "'reversed'": "Count down, as in range(n - 1, -1, -1).",
    "Cannot bind": "If it calls a library agent's start, reset Q, N and t yourself instead.",
}
SOURCES_OF_CHANCE = (random, np.random, np.random.default_rng, *GENERATORS)


class Uncompilable(TypeError):
    """What stops a class from being compiled, and what to change."""


class Obstacle(Exception):
    """A reason and a remedy, from where the line is not known. The pipeline adds it."""


def message(reason: str, remedy: str, function: FunctionType, line: int | None) -> str:
    code = function.__code__
    line = line or code.co_firstlineno
    text = linecache.getline(code.co_filename, line).strip() or f"in {code.co_qualname}"
    return f"{reason}\n  line {line}: {text}\n{remedy}"


def explain(error: Exception, function: FunctionType) -> Uncompilable:
    """Cut Numba's pages, or its bare assertions, down to a reason and a line of ``function``."""
    places = [getattr(error, "loc", None)]
    for frame, _ in walk_tb(error.__traceback__):  # the statement that each pass had come to
        places += [
            getattr(frame.f_locals.get(name), "loc", None) for name in ("constraint", "inst")
        ]
    code = function.__code__
    own = {line for *_, line in code.co_lines()}
    lines = [p.line for p in places if p and p.filename == code.co_filename and p.line in own]
    text = re.sub(r"\x1b\[[0-9;]*m|_[0-9a-f]{24}", "", str(error))
    lines += [int(line) for line in re.findall(r'File ".*", line (\d+)', text) if int(line) in own]
    if isinstance(error, Obstacle):
        reason, remedy = error.args
    else:
        said = [line.strip() for line in text.splitlines() if line.strip()]
        said = [line for line in said if not line.startswith(("Failed in", "- "))]
        detail = " ".join(said[: 2 if said and said[0].endswith(":") else 1])[:200]
        reason = f"Numba cannot handle this{': ' * bool(detail)}{detail}"
        remedy = next((advice for words, advice in REMEDIES.items() if words in detail), SIMPLIFY)
    return Uncompilable(message(reason, remedy, function, lines[0] if lines else None))


def line_of_own_draw(function: FunctionType, held: Collection[str] = ()) -> int | None:
    """The first line that draws from a generator other than ``rng``.

    ``held`` names the attributes that hold one.
    """
    outside = dict(outside_values(function))
    for step, following in pairwise(instructions(function.__code__)):
        value = outside.get(step.argval) if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") else None
        if (
            any(value is source for source in SOURCES_OF_CHANCE)
            or isinstance(getattr(value, "__self__", value), GENERATORS)
            or (value is np and following.argval == "random")
            or (step.opname == "IMPORT_NAME" and step.argval.endswith("random"))
            or (step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in held)
        ):
            return step.positions.lineno if step.positions else function.__code__.co_firstlineno
    return None
