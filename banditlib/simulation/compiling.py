"""Decides whether a job runs compiled, and tries a reader's classes both ways before it does."""

import pickle
import random
import warnings
from collections import Counter
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..compiler import Uncompilable, kernel_for
from ..seeding import seeded_globals
from .blocks import work
from .jobs import Job
from .loop import Players, new_clock, play

if TYPE_CHECKING:
    from ..compiler import Kernel

PLAIN_WORK = 250_000  # about 10,000 pulls on 10 arms: a tenth of the time that compiling takes
REHEARSAL_STEPS = 1000
WORK_DONE = Counter[tuple[object, ...]]()  # by the classes and sizes that one kernel would serve


def prepared(job: Job) -> Job:
    """The job with its compiled loop, if it is to have one. The numbers are the same either way."""
    jit = job.request.jit
    if jit is False or (jit is None and (not job.ours or is_small(job))):
        return job
    try:
        ready = compiled(job)
    except Uncompilable as reason:
        if jit:
            raise job.refusal(reason) from None
        warnings.warn(f"{job.label} runs as plain Python: {reason}", stacklevel=2)
        return job
    if not job.ours:
        require_agreement(rehearsal(job), rehearsal(ready))
    return ready


def is_small(job: Job) -> bool:
    """Whether this job, with all those like it so far, is over sooner than the compiler is."""
    request, kind = job.request, (type(job.agent), type(job.bandit), job.sizes)
    features = job.sizes[1] if job.sizes[1:] else 1
    WORK_DONE[kind] += request.runs * work(request.steps, request.k * features + features**2)
    return WORK_DONE[kind] <= PLAIN_WORK


def rehearsal(job: Job) -> Job:
    return job.shortened(min(job.request.steps, REHEARSAL_STEPS))


def compiled(job: Job) -> Job:
    if job.ours:  # the library's classes make all their attributes in start and reset
        with closing(job.players()) as players:
            first, later = next(players), next(players)
        later.bandit.reset(np.random.default_rng(0))
        return replace(job, kernel=kernel_of(job.shortened(1), first, later))
    short = rehearsal(job)
    later = after_play(short)
    with seeded_globals(job.seed(range(1))), closing(job.players()) as players:
        kernel = kernel_of(short, next(players), later)
    require_no_draws_in_start(job)
    return replace(job, kernel=kernel)


def kernel_of(job: Job, first: Players, later: Players) -> "Kernel | None":
    arguments = job.arguments(range(1), job.tally(1), new_clock())
    return kernel_for(play, first, later, arguments, library_only=not job.request.jit)


def after_play(job: Job) -> Players:
    """The players after a plain run, which shows what their attributes come to hold."""
    with seeded_globals(job.seed(range(1))), closing(job.players()) as players:
        later = next(players)
        job.run(range(1), new_clock(), iter([later]))
    return later


def require_no_draws_in_start(job: Job) -> None:
    """Catch the draws that reading the code cannot find, such as those that SciPy makes."""

    def state() -> bytes:
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    with seeded_globals(job.seed(range(1))), closing(job.players()) as players:
        agent = next(players).agent
        before = state()
        agent.start(*job.sizes)
        if state() != before:
            raise Uncompilable("start draws random numbers. Draw them from rng, in select.")


def require_agreement(plain: Job, compiled: Job) -> None:
    """A last defence against a difference that the compiler does not know of."""
    ours, theirs = (job.run(range(2), new_clock()).history for job in (plain, compiled))
    same = (ours.arms == theirs.arms) & np.isclose(ours.rewards, theirs.rewards, 1e-9, 1e-12)
    if not same.all():
        run, step = np.argwhere(~same)[0] + 1
        raise compiled.refusal(
            f"it acts differently once compiled, from run {run}, step {step}. "
            "Have it depend on nothing but its attributes and rng."
        )
