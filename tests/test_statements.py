"""Indices, ranges and calls, for which the compiler writes its own instructions."""

import subprocess
import sys

import numpy as np
import pytest
from catalogue import assert_same, coins

import banditlib as bl
from banditlib.compiler import Uncompilable

LATE = 1200  # steps, which is after the rehearsal


def checked(x, *, limit=5):
    if x > limit:
        raise ValueError("too large")
    return x


def even_or_none(n):
    return None if n % 2 else n


class Sums:
    """A bandit whose rewards are digests of what its statements gave."""

    def __init__(self):
        self.means, self.t = np.zeros(2), 0
        self.cube = np.arange(24.0).reshape(2, 3, 4)
        self.turned, self.strided = self.cube[1].T, self.cube[0, ::-1, ::2]
        self.flags, self.counts = np.zeros(3, bool), np.zeros(3, int)

    def reset(self, rng):
        pass

    def pull(self, arm, rng):
        self.t += 1
        return self.items(self.t % 6 - 3) + self.ranges(self.t % 7 - 3) + self.calls(self.t % 9)

    def items(self, i):
        self.cube[-1, i, i + 1] += 0.5
        self.strided[i, -2] -= 0.25
        self.flags[i], self.counts[-1] = not self.flags[i], self.counts[i] + self.flags[0]
        place = (1, i, -4)
        viewed = self.turned[i, -1] + 3 * self.strided[i, 0] + self.cube[0].T[1, i]
        return viewed + 5 * self.cube[place] + self.counts[2] + len(self.turned)

    def ranges(self, n):
        total, kept = 0, range(n, 3)
        for bounds in (range(n), range(-2, n), kept, kept, range(n, -3, -2), range(n, 9, 3)):
            for i in bounds:
                total = (3 * total + i) % 101
        for i in range(n):
            for j in range(i - 2, n):
                total += i * j
        for i in range(3, n, -1):
            total += i
        return total + len(kept)

    def calls(self, n):
        even = even_or_none(n)
        total = checked(n, limit=9) + (7 if even is None else even)
        try:
            total += checked(n)
            total += self.counts[n]
        except Exception:
            total += 1000
        return total


def test_items_ranges_and_calls_give_what_python_gives():
    plain, compiled = (
        bl.simulate(bl.EpsilonGreedy(0.1), Sums(), runs=2, steps=130, rng=0, jit=jit)
        for jit in (False, True)
    )
    assert_same(compiled, plain)


class Strays(bl.EpsilonGreedy):
    def __init__(self, row, column):
        super().__init__(0.1)
        self.row, self.column, self.table = row, column, np.zeros((2, 3))

    def update(self, arm, reward):
        super().update(arm, reward)
        if self.t > LATE:
            self.table[self.row, self.column] = reward


@pytest.mark.parametrize("place", [(2, 0), (-3, 0), (0, 3), (1, -4), (0, -(2**63))])
def test_an_index_beyond_either_end_of_either_axis_is_an_error(place):
    with pytest.raises(IndexError) as error:
        bl.simulate(Strays(*place), coins(), runs=1, steps=2 * LATE, jit=True)
    assert f"step {LATE}" in error.value.__notes__[0]


class Misfits(bl.EpsilonGreedy):
    """From ``LATE`` on, one of its arrays or indices is longer or shorter by ``change``."""

    def __init__(self, which, change):
        super().__init__(0.1)
        self.changes = change * np.eye(5, dtype=int)[which]
        self.table, self.flags, self.row = np.ones((2, 3)), np.zeros(4, bool), np.ones(4)

    def update(self, arm, reward):
        super().update(arm, reward)
        rows, columns, added, written, place = self.changes * (self.t > LATE)
        self.table[self.flags[: 2 + rows]] = reward
        self.table[..., self.flags[: 3 + columns]] = reward
        self.table += self.row[: 3 + added]
        self.table += self.row[:1]
        np.negative(self.row[: 3 + written], self.table[0])
        self.table.flat[5 + place] = reward


@pytest.mark.parametrize("jit", [False, True])
@pytest.mark.parametrize(
    ("which", "change", "kind"),
    [(mask, change, IndexError) for mask in (0, 1) for change in (-1, 1)]
    + [(output, change, ValueError) for output in (2, 3) for change in (-1, 1)]
    + [(4, 1, IndexError)],
)
def test_a_shape_that_does_not_fit_is_an_error(which, change, kind, jit):
    with pytest.raises(kind) as error:
        bl.simulate(Misfits(which, change), coins(), runs=1, steps=2 * LATE, jit=jit)
    assert f"step {LATE}" in error.value.__notes__[0]


def test_a_sample_of_several_is_refused_with_its_line():
    class Samples(bl.EpsilonGreedy):
        def select(self, rng):
            return rng.choice(2, size=2)[0]

    with pytest.raises(Uncompilable, match=r"(?s)one option at a time.*rng.choice\(2, size=2\)"):
        bl.simulate(Samples(0.1), coins(), runs=1, steps=5, jit=True)


def test_compiling_loads_no_linear_algebra_and_leaves_numba_able_to(tmp_path, monkeypatch):
    program = """
import sys, banditlib as bl
bl.simulate(bl.EpsilonGreedy(0.1), bl.BernoulliBandit([0.5]), runs=1, steps=1, jit=True)
assert "scipy.linalg" not in sys.modules
from numba.np import linalg
linalg.ensure_blas()
assert "scipy.linalg" in sys.modules
"""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    subprocess.run([sys.executable, "-c", program], check=True)
