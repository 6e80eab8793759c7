"""``simulate``: from the user's request to its results."""

from collections.abc import Hashable, Mapping
from contextlib import ExitStack

import numpy as np

from ..bandits import BernoulliBandit, GaussianBandit, LinearBandit, RandomWalkBandit, Testbed
from ..base import require_parameters
from ..copying import Original
from ..introspection import is_library
from ..protocols import Agent, Agents, Bandit
from ..seeding import seeded_globals
from ..validation import Seed, count, flag, generator, require_methods, table
from .adapters import labelled
from .blocks import split
from .independence import leaving_no_notes, require_independent_runs
from .jobs import Job, Request
from .memory import require_memory
from .parallel import Schedule, Workers, count_workers
from .results import Results
from .tally import Tally

ONE_KIND_OF_DRAW = (BernoulliBandit, GaussianBandit, LinearBandit, RandomWalkBandit, Testbed)


def simulate(
    agents: Agents,
    bandit: Bandit,
    *,
    runs: int,
    steps: int,
    rng: Seed = None,
    score_last: int | None = None,
    history: bool = False,
    jit: bool | None = None,
    workers: Workers = None,
) -> Results:
    """Play each agent on ``bandit`` for ``runs`` independent runs of ``steps`` steps.

    Every agent meets the same problems and the same noise. Every run starts from the objects
    as they were passed, and those are not changed.

    Args:
        agents: One agent, a list of them, or a dict of them by label.
        bandit: The problem, such as ``Testbed()``.
        runs: How many times to start afresh.
        steps: The pulls in each run.
        rng: A seed or a NumPy ``Generator``. None gives new numbers every time.
        score_last: Score each run on only this many final steps. The curves stay whole.
        history: Keep every pull, in ``results.history``.
        jit: None compiles the library's classes and runs others as plain Python. True compiles
            yours too, or says what stopped it. False compiles nothing. The numbers are the same.
        workers: The number of threads (all cores by default), or a Dask ``Client``. The numbers
            are the same.

    >>> import banditlib as bl
    >>> agent = bl.EpsilonGreedy(0.1)
    >>> results = bl.simulate(agent, bl.Testbed(), runs=2000, steps=1000, rng=0)
    >>> round(results.summary().reward.item(), 1)
    1.3
    """
    players, steps = labelled(agents), count("steps", steps)
    scored = steps if score_last is None else count("score_last", score_last, steps)
    tallies = tallies_of(
        players,
        bandit,
        runs=runs,
        steps=steps,
        scored=scored,
        rng=rng,
        history=history,
        jit=jit,
        workers=workers,
    )
    return Results(players, tallies, scored)


def tallies_of(
    players: Mapping[Hashable, Agent],
    bandit: Bandit,
    *,
    runs: int,
    steps: int,
    scored: int = 1,
    rng: Seed = None,
    history: bool = False,
    identifying: bool = False,
    jit: bool | None = None,
    workers: Workers = None,
) -> dict[Hashable, Tally]:
    """Check the request, and play it. With ``identifying``, the tallies hold ``endings``."""
    require_methods(bandit, "a bandit", "reset(rng)", "pull(arm, rng)")
    runs, steps = count("runs", runs), count("steps", steps)
    history, jit = flag("history", history), None if jit is None else flag("jit", jit)

    entropy = generator(rng).integers(2**32, size=4).tolist()
    for thing in (*players.values(), bandit):
        require_parameters(thing)
    ours = is_library(bandit)
    with ExitStack() as sampling:
        if not ours:  # finding the sizes is no run, so it must leave no trace
            sampling.enter_context(seeded_globals(np.random.SeedSequence(entropy)))
            sampling.enter_context(leaving_no_notes(bandit))
        k, d = sizes_of(bandit, entropy, any(hasattr(a, "observe") for a in players.values()))
    prefetching = ours and type(bandit) in ONE_KIND_OF_DRAW
    request = Request(runs, steps, scored, k, d, history, identifying, jit, entropy, prefetching)
    jobs = [Job(label, a, bandit, request, ours and is_library(a)) for label, a in players.items()]
    require_memory(jobs, runs, count_workers(workers))
    for job in jobs:
        require_independent_runs(job)
    return dict(zip(players, Schedule(jobs, split(runs, steps, k), workers).run(), strict=True))


def sizes_of(bandit: Bandit, entropy: list[int], observed: bool) -> tuple[int, int | None]:
    """The numbers of arms and of observed features, from a copy that has been reset."""
    with Original(bandit).fresh_start() as sample:
        sample.reset(np.random.default_rng(entropy))
        if not hasattr(sample, "means"):
            raise TypeError(f"{type(bandit).__name__} is not a bandit: it lacks means")
        k = len(table("the bandit's means", sample.means))
        context = getattr(sample, "context", None) if observed else None
    if context is not None and np.ndim(context) != 1:
        raise ValueError(
            f"a context must be one row of features, but {type(bandit).__name__}'s has the shape "
            f"{np.shape(context)}. Flatten it, as with np.ravel."
        )
    return k, None if context is None else len(context)
