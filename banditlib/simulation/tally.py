"""What some runs came to: the arrays that the loop fills, and how blocks of runs are pooled."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..validation import Array
from .metrics import METRICS, Metric


class Moments(NamedTuple):
    """A row for each step, and a column for each metric."""

    mean: Array  # over runs
    squares: Array  # the summed squared deviations from that mean


class Outcomes(NamedTuple):
    """A row for each run, and a column for each metric."""

    scores: Array
    lowest: Array  # the least value at any step
    highest: Array


class Series(NamedTuple):
    """One metric's column of the moments and of the outcomes."""

    mean: Array
    squares: Array
    scores: Array
    lowest: Array
    highest: Array
    cumulative: bool


class History(NamedTuple):
    """Every pull, with a row for each run. There are no rows if no history was asked for."""

    arms: NDArray[np.int64]
    rewards: Array


class Endings(NamedTuple):
    """How each run ended, for an agent that names the best arm."""

    pulls: NDArray[np.int64]
    finished: NDArray[np.bool_]  # whether the agent said so, or ran out of steps
    gap: Array  # the best mean, minus that of the arm that it recommends


@dataclass
class Tally:
    """One agent's results on the first ``runs`` runs that it has room for.

    Without a history, its memory grows with runs + steps, and not with their product.
    """

    moments: Moments
    outcomes: Outcomes
    history: History
    endings: Endings | None
    runs: int = 0

    @classmethod
    def empty(cls, runs: int, steps: int, history: bool, identifying: bool = False) -> "Tally":
        moments = Moments(*np.zeros((2, steps, len(METRICS))))
        outcomes = Outcomes(*np.zeros((3, runs, len(METRICS))))
        shape = (runs if history else 0, steps)
        tally = cls(moments, outcomes, History(np.zeros(shape, np.int64), np.zeros(shape)), None)
        if identifying:
            tally.endings = Endings(np.zeros(runs, np.int64), np.zeros(runs, bool), np.zeros(runs))
        return tally

    def series(self, metric: Metric) -> Series:
        mean, squares, scores, lowest, highest = (
            table[:, metric.column] for table in (*self.moments, *self.outcomes)
        )
        return Series(mean, squares, scores, lowest, highest, metric.cumulative)

    def by_run(self) -> list[np.ndarray]:
        """Every array that has a row for each run."""
        return [*self.outcomes, *self.history, *(self.endings or ())]

    def add(self, other: "Tally") -> None:
        """Append the next runs, pooling means and squared deviations as Chan et al. do."""
        rows = slice(self.runs, self.runs + other.runs)
        share, (mean, squares) = other.runs / rows.stop, self.moments
        shift = other.moments.mean - mean
        shift *= share  # in place, since long runs make these arrays large
        mean += shift
        shift *= shift
        shift *= self.runs / share
        squares += shift
        squares += other.moments.squares
        for whole, part in zip(self.by_run(), other.by_run(), strict=True):
            whole[rows] = part
        self.runs = rows.stop
