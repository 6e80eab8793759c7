"""What an experiment came to. pandas loads with the first table, and Matplotlib the first plot."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..display.charts import Chart
from ..display.marks import Axis, Mark, thin
from ..display.palette import MARKERS, colors_for
from ..validation import Array
from .intervals import Possible, Sample, sample_interval, verdicts
from .limits import possible, skew
from .metrics import METRICS, SUMMARIZED, Metric, require_metric
from .tables import Columns, agent_index, means_as_html, means_as_text, printable
from .tally import Series, Tally

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..display.plots import Colors, LineStyles, Markers, Panels

PAGE_DETAIL, FIGURE_DETAIL = 120, 1000  # the stretches to which a long curve is thinned


class Results:
    """The outcome of ``simulate``. Printed, or at the end of a cell, it shows its summary.

    The metrics are ``reward``; ``optimal``, the share of pulls, from 0 to 1, that went to an arm
    with the best mean; ``step_regret``, the best mean minus the pulled arm's mean; and ``regret``,
    the running sum of that. A run's score is its average over the scored steps, or for ``regret``
    its total. Tables of scores leave out ``step_regret``, which would only repeat ``regret``.

    A column that ends in ``_se`` is a standard error over runs. One run gives no standard error
    and no interval, so they are nan. The page on intervals explains the 95% intervals.

    >>> import banditlib as bl
    >>> agents = {"greedy": bl.EpsilonGreedy(0), "explorer": bl.EpsilonGreedy(0.1)}
    >>> results = bl.simulate(agents, bl.Testbed(), runs=500, steps=1000, rng=0)
    >>> results.summary().reward.idxmax()
    'explorer'
    >>> results.compare("explorer", "greedy").verdict.tolist()
    ['better', 'better', 'better']
    """

    def __init__(
        self, agents: Mapping[Hashable, object], tallies: Mapping[Hashable, Tally], scored: int
    ) -> None:
        self.agents, self._tallies, self._scored = dict(agents), dict(tallies), scored
        first = next(iter(tallies.values()))
        self.n_runs, self.n_steps = first.runs, first.history.arms.shape[1]

    # Numbers and arrays, which need NumPy alone

    def curve(self, agent: Hashable, metric: str) -> tuple[Array, Array]:
        """One agent's mean at every step, and its standard error, as arrays."""
        series = self._series(agent, metric)
        return series.mean.copy(), Sample(self.n_runs, series.mean, series.squares).standard_error()

    def band(self, agent: Hashable, metric: str) -> tuple[Array, Array]:
        """The low and high ends of the 95% interval at every step of ``curve``."""
        return self._band(agent, require_metric(metric), np.arange(self.n_steps))

    def score(self, agent: Hashable, metric: str) -> tuple[float, float]:
        """One agent's score, averaged over runs, and its standard error."""
        sample = Sample.of(self._series(agent, metric).scores)
        return float(sample.mean), float(sample.standard_error())

    def interval(self, agent: Hashable, metric: str) -> tuple[float, float]:
        """The low and high ends of the 95% interval for ``score``."""
        scores = self._series(agent, metric).scores
        return self._interval(scores, self._possible_score(agent, require_metric(metric)))

    def _series(self, agent: Hashable, metric: str) -> Series:
        if agent not in self._tallies:
            raise KeyError(f"no agent is labelled {agent!r}; the labels are {list(self._tallies)}")
        return self._tallies[agent].series(require_metric(metric))

    def _band(self, agent: Hashable, metric: Metric, at: NDArray[np.intp]) -> tuple[Array, Array]:
        series = self._series(agent, metric.name)
        if self.n_runs == 1:
            return np.full(len(at), np.nan), np.full(len(at), np.nan)
        squares = series.squares[at]
        lean = skew(series) * np.sqrt(squares / self.n_runs)
        steps = (at + 1).astype(float) if metric.cumulative else 1
        limits = possible(self._tallies[agent], metric, steps)
        return Sample(self.n_runs, series.mean[at], squares, lean).interval(limits)

    def _possible_score(self, agent: Hashable, metric: Metric) -> Possible:
        scale = 1 if metric.cumulative else 1 / self._scored
        return possible(self._tallies[agent], metric, self._scored, scale)

    def _interval(self, values: Array, limits: Possible) -> tuple[float, float]:
        low, high = sample_interval(values, limits) if self.n_runs > 1 else (np.nan, np.nan)
        return float(low), float(high)

    # Tables

    @cached_property
    def curves(self) -> "DataFrame":
        """A row for each agent and ``step`` (from 1), with each metric averaged over runs."""
        parts = []
        for agent in self.agents:
            part: dict[str, NDArray[np.generic]] = {"step": np.arange(1, self.n_steps + 1)}
            for metric in METRICS:
                part[metric], part[f"{metric}_se"] = self.curve(agent, metric)
            parts.append(part)
        return self._stacked(parts)

    @cached_property
    def runs(self) -> "DataFrame":
        """A row for each agent and ``run`` (from 1), with its scores."""
        run = np.arange(1, self.n_runs + 1)
        scores = ({m: self._series(a, m).scores for m in SUMMARIZED} for a in self.agents)
        return self._stacked([{"run": run, **score} for score in scores])

    @cached_property
    def history(self) -> "DataFrame":
        """A row for each pull: ``run``, ``step``, ``arm``, ``reward``, ``cumulative_reward``."""
        parts: list[dict[str, NDArray[np.generic]]] = []
        for tally in self._tallies.values():
            arms, rewards = tally.history
            if not len(arms):
                raise ValueError("no history was kept: call simulate with history=True")
            parts.append(
                {
                    "run": np.repeat(np.arange(1, self.n_runs + 1), self.n_steps),
                    "step": np.tile(np.arange(1, self.n_steps + 1), self.n_runs),
                    "arm": arms.ravel(),
                    "reward": rewards.ravel(),
                    "cumulative_reward": rewards.cumsum(axis=1).ravel(),
                }
            )
        return self._stacked(parts)

    def summary(self) -> "DataFrame":
        """The scores in ``runs``, averaged, with a row for each agent."""
        import pandas as pd

        columns = {}
        for metric, (means, errors) in self._columns().items():
            columns[metric], columns[f"{metric}_se"] = means, errors
        return pd.DataFrame(columns, index=agent_index(self.agents))

    def compare(self, a: Hashable, b: Hashable) -> "DataFrame":
        """Agent ``a`` minus agent ``b``, run by run, with a 95% interval for each metric.

        The ``verdict`` is on ``a``: ``better``, ``worse``, or ``can't tell`` if the interval
        from ``low`` to ``high`` holds zero. Less regret is better.
        """
        import pandas as pd

        rows = []
        for name, metric in SUMMARIZED.items():
            differences = self._series(a, name).scores - self._series(b, name).scores
            limits = self._possible_score(a, metric).minus(self._possible_score(b, metric))
            low, high = self._interval(differences, limits)
            (verdict,) = verdicts(*sorted([metric.better * low, metric.better * high]))
            rows.append((differences.mean(), low, high, verdict))
        index = pd.Index(list(SUMMARIZED), name="metric")
        return pd.DataFrame(rows, index, ["difference", "low", "high", "verdict"])

    def _stacked(self, parts: Sequence[Mapping[str, NDArray[np.generic]]]) -> "DataFrame":
        """One table, from a dict of columns for each agent."""
        import pandas as pd

        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        rows = len(next(iter(parts[0].values())))
        codes = np.repeat(np.arange(len(parts), dtype=np.int32), rows)
        agent = pd.Categorical.from_codes(codes, agent_index(self.agents).rename(None))
        return pd.DataFrame({"agent": agent, **columns}, copy=False)

    # Pictures

    def chart(self, metric: str = "reward", detail: int = PAGE_DETAIL) -> Chart:
        """The curves and their bands as data, thinned to at most three times ``detail`` points.

        It needs NumPy alone. ``chart().spec()`` is what the site's script draws.
        """
        row, marks = require_metric(metric), []
        markers = cycle(MARKERS if len(self.agents) > 1 else [""])
        for (agent, color), marker in zip(colors_for(self.agents).items(), markers, strict=False):
            mean = self._series(agent, metric).mean
            kept = thin(mean, detail)
            low, high = self._band(agent, row, kept) if self.n_runs > 1 else (None, None)
            marks.append(Mark(agent, "line", color, kept + 1, mean[kept], low, high, marker))
        return Chart(marks, Axis("step"), axis_of(row))

    def plot(
        self,
        metrics: str | Sequence[str] | None = None,
        *,
        ax: "Panels | None" = None,
        colors: "Colors" = None,
        linestyles: "LineStyles" = None,
        markers: "Markers" = None,
    ) -> "Panels":
        """Draw each agent's curve with its 95% band, and return the Axes.

        Args:
            metrics: One name or several, each with a panel. By default reward and optimal.
            ax: An Axes, or one for each metric. Its labels and limits are kept. Unless it comes
                from ``figure``, so are its colours, line styles and line widths.
            colors: One colour for all, a list in the agents' order, or a dict by label.
            linestyles: Likewise, such as ``["-", "--"]``. They take the place of the markers.
            markers: Likewise. By default each curve has its own shape, and ``""`` is none.
        """
        from ..display.plots import plot

        if metrics is None:
            metrics = list(METRICS)[: 2 if ax is None else np.array(ax, object).size]
        names = [metrics] if isinstance(metrics, str) else metrics
        charts = [self.chart(name, FIGURE_DETAIL) for name in names]
        return plot(charts, ax, colors, linestyles, markers)

    # Printing, which needs NumPy alone

    def _columns(self) -> Columns:
        scores = {m: np.array([self.score(a, m) for a in self.agents]) for m in SUMMARIZED}
        return {metric: (pairs[:, 0], pairs[:, 1]) for metric, pairs in scores.items()}

    def _caption(self) -> list[str]:
        size = f"{self.n_runs:,} run{'s' * (self.n_runs > 1)} of {self.n_steps:,} steps"
        scored = [f"scored on the last {self._scored:,}"] * (self._scored < self.n_steps)
        return [size, *scored, *["mean ± standard error"] * (self.n_runs > 1)]

    def _text(self, labels: Sequence[Sequence[str]]) -> str:
        return "\n".join([*self._caption(), means_as_text(labels, self._columns())])

    def _html(self, labels: Sequence[Sequence[str]]) -> str:
        return f"<p>{', '.join(self._caption())}</p>\n{means_as_html(labels, self._columns())}"

    def __repr__(self) -> str:
        return self._text([[printable(str(agent))] for agent in self.agents])

    def _repr_html_(self) -> str:
        return self._html([[str(agent)] for agent in self.agents])


def axis_of(metric: Metric) -> Axis:
    return Axis(metric.label, "share" if metric.unit == "share" else "plain")


def pooled(batches: Sequence[Results]) -> Results:
    """The runs of several experiments as one. They must differ in their seeds and runs alone."""
    shapes = {(tuple(b.agents), b.n_steps, b._scored) for b in batches}
    if len(shapes) != 1:
        raise ValueError("pooled takes one or more Results with the same labels and steps")
    first, runs = batches[0], sum(batch.n_runs for batch in batches)
    tallies = {}
    for agent in first.agents:
        parts = [batch._tallies[agent] for batch in batches]
        kept = {len(part.history.arms) > 0 for part in parts}
        if len(kept) > 1:
            raise ValueError("pooled takes Results that all have a history, or all have none")
        tallies[agent] = Tally.empty(runs, first.n_steps, history=kept.pop())
        for part in parts:
            tallies[agent].add(part)
    return Results(first.agents, tallies, first._scored)
