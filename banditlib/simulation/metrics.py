"""What the loop measures. To add a metric, give it a row here and a line in the loop."""

from typing import Literal, NamedTuple


class Metric(NamedTuple):
    """A number that every step of every run has.

    Attributes:
        column: Its place among the metrics, in the loop's arrays.
        name: What tables and callers call it.
        label: What an axis calls it.
        unit: What one step contributes, which limits its values: a reward, a gap between two
            arms' means, or a share from 0 to 1.
        better: 1 if more is better, -1 if less is.
        cumulative: Whether it is a running total. A run's score is then its growth over the
            scored steps, and otherwise its average over them.
        summarized: Whether tables of scores have a column for it.
    """

    column: int
    name: str
    label: str
    unit: Literal["reward", "gap", "share"]
    better: int
    cumulative: bool = False
    summarized: bool = True


REWARD = Metric(0, "reward", "average reward", "reward", better=1)
OPTIMAL = Metric(1, "optimal", "optimal action", "share", better=1)
REGRET = Metric(2, "regret", "cumulative regret", "gap", better=-1, cumulative=True)
GAP = Metric(3, "step_regret", "regret per step", "gap", better=-1, summarized=False)
METRICS = {metric.name: metric for metric in (REWARD, OPTIMAL, REGRET, GAP)}
SUMMARIZED = {name: metric for name, metric in METRICS.items() if metric.summarized}


def require_metric(name: str) -> Metric:
    """The metric of that name."""
    if name not in METRICS:
        raise ValueError(f"metric must be one of {tuple(METRICS)}, not {name!r}")
    return METRICS[name]
