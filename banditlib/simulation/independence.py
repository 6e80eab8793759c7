"""Refuses classes whose runs would learn from each other through a global or enclosed variable.

Such variables are not reset, since they are how notes are carried out of a run. But notes change
nothing that is played. So a few runs are tried on copies of the variables, once carrying them over
and once starting each run afresh. The variables themselves are not touched.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any

from ..copying import MUTABLE, Original, Variable, readers_functions
from ..introspection import assigned_names, home, instructions, is_readers, outside_values
from ..packing import IMMUTABLE
from ..seeding import seeded_globals
from ..validation import NUMBERS
from .jobs import Job

TRIAL_RUNS, TRIAL_STEPS = 10, 500
# Code that may write anywhere else is not tried, since a trial would add to what it writes.
QUIET_PACKAGES = (
    *("banditlib", "builtins", "collections", "functools", "heapq", "itertools", "math"),
    *("numpy", "operator", "pandas", "random", "scipy", "statistics"),
)
WRITING = (  # how such names begin
    *("open", "print", "input", "write", "save", "dump", "to_", "tofile", "execute", "put"),
    *("send", "debug", "info", "warn", "error", "plot", "__import__"),
)


def require_independent_runs(job: Job) -> None:
    if job.request.runs == 1 or job.request.jit or job.ours:  # compiled code cannot change them
        return
    names: set[str] = set()
    with suppress(Exception), seeded_globals(job.seed(range(1))):  # the job will raise its own
        names = carried_over(job, shared_variables(Original((job.agent, job.bandit))))
    if names:
        raise ValueError(
            f"The runs of agent {job.label!r} are not independent: each would act on what the "
            f"earlier ones left outside the objects, in {' and '.join(sorted(names))}. "
            "Keep that in an attribute, and set it in the agent's start or the bandit's reset."
        )


def shared_variables(players: Original[Any]) -> list[Variable]:
    """The variables that a run could change and that are not reset, if a trial is safe."""
    functions = readers_functions([*players.functions, *players.shared])
    if not all(map(is_quiet, functions)):
        return []
    assigned = {name for function in functions for name in assigned_names(function.__code__)}
    reset = {(variable.function, variable.name) for variable in players.variables}
    return [
        Variable(function, name, value)
        for function in functions
        for name, value in [*outside_values(function), ("__dict__", vars(function) or None)]
        if (name in assigned or can_change(value)) and (function, name) not in reset
    ]


def can_change(value: object) -> bool:
    return not (value is None or callable(value) or isinstance(value, (*IMMUTABLE, *NUMBERS)))


def is_quiet(function: FunctionType) -> bool:
    """Whether a trial of this would leave no trace. A ``__deepcopy__`` may make no copy at all."""
    if function.__name__ == "__deepcopy__":
        return False
    for step in instructions(function.__code__):
        named = step.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")
        if step.opname == "IMPORT_NAME" or (named and step.argval.startswith(WRITING)):
            return False
    return all(is_harmless(value) for _, value in outside_values(function))


def is_harmless(value: object) -> bool:
    """Whether using this can change nothing but a copy of it."""
    if isinstance(getattr(value, "__self__", None), MUTABLE):  # as after add = notes.append
        return False
    source = value if isinstance(value, ModuleType | type | FunctionType) else type(value)
    mine = not isinstance(source, ModuleType) and is_readers(source)
    return mine or (home(source) in QUIET_PACKAGES and not isinstance(value, MethodType))


def carried_over(job: Job, variables: list[Variable]) -> set[str]:
    """The names of the variables that a run changes, if that changes what later runs play."""
    values = Original([variable.value for variable in variables])
    if not (variables and all(map(is_quiet, values.functions))):
        return set()
    short = job.shortened(min(job.request.steps, TRIAL_STEPS))
    runs = range(min(job.request.runs, TRIAL_RUNS))

    def pulls(run: int) -> list[bytes]:
        return [row.tobytes() for row in short.run(range(run, run + 1), [0, 0, 0]).history]

    def both_ways() -> tuple[list[object], list[object]]:
        with standing_in(variables, values):
            carrying: list[object] = [pulls(run) for run in runs]
        afresh: list[object] = []
        for run in runs:
            with standing_in(variables, values):
                afresh.append(pulls(run))
        return carrying, afresh

    with standing_in(variables, values):
        pulls(0)
        pairs = zip(variables, values.copy(), strict=True)
        changed = {str(v) for v, old in pairs if not Original(old).is_like(Original(v.get()))}
    if not changed:
        return changed
    carrying, afresh = both_ways()
    if carrying != afresh and both_ways() == (carrying, afresh):  # twice, so it was not luck
        return changed
    return set()


@contextmanager
def leaving_no_notes(thing: object) -> Iterator[None]:
    """What the methods of ``thing`` put in outside variables meanwhile goes into copies."""
    with ExitStack() as stack:
        with suppress(TypeError):  # something cannot be copied
            variables = shared_variables(Original(thing))
            stack.enter_context(standing_in(variables, Original([v.value for v in variables])))
        yield


@contextmanager
def standing_in(variables: list[Variable], values: Original[list[object]]) -> Iterator[None]:
    """The variables have copies of their values while the body runs."""
    with ExitStack() as undo:
        for variable, value in zip(variables, values.copy(), strict=True):
            undo.callback(variable.set, variable.value)
            variable.set(value)
        yield
