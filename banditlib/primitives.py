"""Small helpers of the loop and the agents, in the form that is quickest in plain Python.

``compiler.replacements`` has the form of each that is quickest compiled.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, repeat
from operator import index
from typing import Any, TypeVar

import numpy as np

from .validation import USUAL_INTS, Array, Rng, as_list, require_arm

T = TypeVar("T")
AHEAD = 256  # numbers; a power of two


class Prefetched(Rng):
    """Draws ahead. Code that makes only one kind of single draw gets the usual numbers."""

    @cached_property
    def standard_normal(self) -> Callable[[], float]:  # type: ignore[override]
        return singly(Rng(self.bit_generator).standard_normal)

    @cached_property
    def random(self) -> Callable[[], float]:  # type: ignore[override]
        return singly(Rng(self.bit_generator).random)


def singly(draw: Callable[[int], Array]) -> Callable[[], float]:
    return chain.from_iterable(draw(size).tolist() for size in repeat(AHEAD)).__next__


def largest(values: Array) -> float:
    """The largest value."""
    return max(as_list(values))


def occurrences(values: Array, value: float) -> int:
    """How many of the values equal ``value``."""
    return as_list(values).count(value)


def position(values: Array, value: float, skip: int) -> int:
    """Where ``value`` stands, after its first ``skip`` occurrences are passed over."""
    numbers, place = as_list(values), -1
    for _ in range(skip + 1):
        place = numbers.index(value, place + 1)
    return place


def dot(u: Array, v: Array) -> Any:
    """u·v, or u times a matrix v. Unlike ``@``, it rounds alike on every processor."""
    if v.ndim == 2:
        return np.add.reduce(u[:, np.newaxis] * v)  # it adds row to row, in order
    return np.add.accumulate(u * v)[-1]


def subtract_outer(matrix: Array, z: Array, divisor: float) -> None:
    """Take z zᵀ / divisor from the matrix, in place."""
    matrix -= np.outer(z, z) / divisor


def next_run(players: Iterator[T]) -> T:
    """Fresh copies of the agent and the bandit. The agent has been started."""
    return next(players)


def as_arm(choice: int, k: int) -> int:
    """An agent's choice as an int, if it is one of the k arms."""
    if type(choice) in USUAL_INTS and 0 <= (arm := index(choice)) < k:
        return arm
    require_arm(choice, k)
    return index(choice)


def snapshot(context: Array, agent: object) -> Array:
    """A context that ``agent`` may keep, although the bandit overwrites its own."""
    return np.array(context)


def each_place(values: Array) -> Iterable[Any]:
    """The places in ``values``. NumPy takes them all at once, as one slice."""
    return [slice(None)]


def by_column(rows: Array, width: int, first: int) -> tuple[Array, Array, Array]:
    """For rows laid end to end: each column's least, its greatest, and its sum from row ``first``.

    The sum is taken in order, so that compiled code can match it to the last bit.
    """
    columns = np.reshape(rows, (-1, width)).T.copy()
    return columns.min(1), columns.max(1), columns[:, first:].cumsum(1)[:, -1]
