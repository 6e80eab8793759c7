"""The one loop. It runs as it stands, as plain Python or compiled."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..primitives import as_arm, by_column, each_place, largest, next_run, snapshot
from ..validation import Array, PullError, Rng, as_reward, require_pull
from .metrics import METRICS
from .tally import Endings, History, Moments, Outcomes

RUN, STEP, STOP = range(3)  # the clock: where the loop is, and whether it should give up
WIDTH = len(METRICS)
CUMULATIVE = tuple(metric.cumulative for metric in METRICS.values())


def new_clock() -> NDArray[np.int64]:
    """It has room after it, so that the clocks of two threads never share a cache line."""
    return np.zeros(32, np.int64)


class Players:
    """The agent and the bandit of one run."""

    def __init__(self, agent: Any, bandit: Any) -> None:
        self.agent, self.bandit = agent, bandit


class Streams(NamedTuple):
    """Separate random numbers, so that an agent's draws cannot change the luck that it meets."""

    agent: Rng
    problem: Rng
    noise: Rng


class Block(NamedTuple):
    """Some runs to play, and where to note what happens."""

    runs: int
    steps: int
    k: int
    first_scored: int
    trail: Any  # the run under way: a row of WIDTH metrics for each step, laid end to end
    moments: Moments  # laid out likewise
    outcomes: Outcomes
    keep_history: int
    history: History
    clock: Any  # three ints that another thread reads and sets


def play(
    players: Iterator[Players],
    rngs: Streams,
    block: Block,
    *,
    contextual: bool | None,
    moving: bool | None,
    endings: Endings | None,
) -> None:
    """Play each run of ``block`` with a fresh agent and bandit from ``players``.

    ``contextual`` shows the agent each context. ``moving`` looks up the best mean at every step.
    ``endings`` lets the agent end a run and name an arm. Each is None, not False, when it is
    unwanted: that is what lets the compiler leave out its branch.
    """
    k, clock = block.k, block.clock
    for run in range(block.runs):
        clock[RUN], clock[STEP] = run, 0
        fresh = next_run(players)
        agent, bandit = fresh.agent, fresh.bandit
        bandit.reset(rngs.problem)
        best, regret, step = best_mean(bandit.means, k), 0.0, 0
        while step < block.steps:
            clock[STEP] = step
            if clock[STOP]:
                return
            if endings is not None and agent.finished():
                break
            if contextual is not None:
                agent.observe(snapshot(bandit.context, agent))
            arm = as_arm(agent.select(rngs.agent), k)
            if moving is not None:
                best = best_mean(bandit.means, k)
            gap = best - mean_of(bandit.means, arm)
            reward = as_reward(bandit.pull(arm, rngs.noise))
            regret += gap
            note(block, run, step, arm, reward, gap, regret)
            agent.update(arm, reward)
            step += 1

        last_best = best_mean(bandit.means, k)
        if moving is None and last_best != best:
            raise PullError("the bandit's pull is marked @stationary, but its means moved")
        if endings is None:
            gather(block, run)
        else:
            choice = as_arm(agent.recommend(), k)
            endings.pulls[run], endings.finished[run] = step, agent.finished()
            endings.gap[run] = last_best - mean_of(bandit.means, choice)


def note(
    block: Block, run: int, step: int, arm: int, reward: float, gap: float, regret: float
) -> None:
    """Check one pull, and write down its metrics, in the order of their columns."""
    if not math.isfinite(reward + gap):
        require_pull(arm, reward, block.k)
        raise PullError("the bandit's means must be finite")
    trail, row = block.trail, WIDTH * step
    trail[row], trail[row + 1] = reward, 1.0 if gap == 0 else 0.0
    trail[row + 2], trail[row + 3] = regret, gap
    if block.keep_history:
        block.history.arms[run, step], block.history.rewards[run, step] = arm, reward


def best_mean(means: Array, k: int) -> float:
    if len(means) != k:
        raise PullError("the number of arms changed from {} to {}", k, len(means))
    return float(largest(means))


def mean_of(means: Array, arm: int) -> float:
    return float(means[arm])


def gather(block: Block, run: int) -> None:
    """Add the run to the mean of each step by Welford's method, and score it in each metric."""
    trail, weight = block.trail, 1 / (run + 1)
    mean, squares = block.moments.mean, block.moments.squares
    for place in each_place(trail):
        error = trail[place] - mean[place]
        mean[place] += weight * error
        squares[place] += (1 - weight) * error * error

    first, outcomes = block.first_scored, block.outcomes
    lowest, highest, totals = by_column(trail, WIDTH, first)
    for metric in range(WIDTH):
        outcomes.lowest[run, metric] = lowest[metric]
        outcomes.highest[run, metric] = highest[metric]
        if CUMULATIVE[metric]:
            before = trail[WIDTH * (first - 1) + metric] if first else 0.0
            outcomes.scores[run, metric] = trail[metric - WIDTH] - before
        else:
            outcomes.scores[run, metric] = totals[metric] / (block.steps - first)
