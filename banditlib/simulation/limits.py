"""What values a metric could have taken, as far as an agent's runs show. Intervals need this."""

import math

import numpy as np

from ..validation import Array
from .intervals import Possible, Sample
from .metrics import GAP, REWARD, Metric
from .tally import Series, Tally

MANY_REWARDS = 100  # if so many are never negative, or stay from 0 to 1, their mean does too


def possible(tally: Tally, metric: Metric, steps: int | Array = 1, scale: float = 1) -> Possible:
    """What is possible for ``scale`` times the sum of a metric's values over ``steps`` steps."""
    step, total = at_one_step(tally, metric), steps * scale
    return Possible(step.low * total, step.high * total, step.jump * scale, step.stuck * total)


def at_one_step(tally: Tally, metric: Metric) -> Possible:
    """What is possible for the value, or the growth, of a metric at one step."""
    if metric.unit == "share":
        return Possible(0, 1, jump=1, stuck=1)
    gaps = tally.series(GAP)
    low, high, jump = reward_range(tally.series(REWARD))
    stuck = float(gaps.mean.max())  # a run that never learns goes on as badly as the worst step
    if metric.unit == "gap":
        return Possible(0, high - low, float(gaps.highest.max()), stuck)
    return Possible(low, high, jump, stuck)


def reward_range(rewards: Series) -> tuple[float, float, float]:
    """The least and the greatest possible reward, and the size of a rare one.

    A bandit does not declare these. But continuous noise never gives the same number twice, so an
    extreme that several runs share marks rewards that come in lumps, such as clicks or sales.
    """
    lowest, highest = float(rewards.lowest.min()), float(rewards.highest.max())
    if {lowest, highest} <= {0, 1}:
        return 0, 1, 1
    runs = len(rewards.lowest)
    at_lowest, at_highest = np.sum(rewards.lowest == lowest), np.sum(rewards.highest == highest)
    lumpy = lowest < highest and max(at_lowest, at_highest) > 1
    low, high = -math.inf, math.inf
    if lumpy or runs * len(rewards.mean) >= MANY_REWARDS:
        low = 0 if lowest >= 0 else low
        high = 0 if highest <= 0 else 1 if lowest >= 0 and highest <= 1 else high
    if lumpy:
        low = lowest if at_lowest == runs else low
        high = highest if at_highest == runs else high
    return low, high, highest - lowest if lumpy else 0


def skew(series: Series) -> float:
    """How much farther values reach above the mean than below it, in standard deviations.

    Extremes are not kept for each step, so this is one figure for the whole curve.
    """
    if series.cumulative:  # a run's highest value is its last
        lean = Sample.of(series.highest).skew
    else:
        above = series.highest.max() - series.mean.max()
        lean = above - (series.mean.min() - series.lowest.min())
    deviation = math.sqrt(series.squares.max() / len(series.scores))
    return float(lean / deviation) if deviation else 0.0
