"""Classes as readers write them: under jit=True, the same results or a short message."""

import inspect
import math
import random
import re
from copy import deepcopy

import numba
import numpy as np
import pandas as pd
import pytest
from algorithms.epsilon_greedy.standard import EpsilonGreedy as WhitesEpsilonGreedy
from algorithms.softmax.annealing import AnnealingSoftmax as WhitesAnnealingSoftmax
from algorithms.ucb.ucb1 import UCB1 as WhitesUCB1
from catalogue import assert_same, coins

import banditlib as bl

SIZE = {"runs": 5, "steps": 300, "rng": 0}


class Averages:
    epsilon = 0.1

    def start(self, k):
        self.k, self.Q, self.N = k, np.zeros(k), np.zeros(k, dtype=int)

    def select(self, rng):
        if rng.random() < self.epsilon:
            return rng.integers(self.k)
        return rng.choice(np.flatnonzero(self.Q.max() == self.Q))

    def update(self, arm, reward):
        self.N[arm] += 1
        self.Q[arm] += (reward - self.Q[arm]) / self.N[arm]


class ArrayExpressions(Averages):
    def select(self, rng):
        return np.argmax(self.Q + 2 * np.sqrt(np.log(self.N.sum() + 1) / (self.N + 1e-9)))


class Preferences:
    def start(self, k):
        self.H, self.pi, self.baseline = np.zeros(k), np.zeros(k), None

    def select(self, rng):
        weights = np.exp(self.H)
        self.pi = weights / weights.sum()
        return int(rng.choice(len(self.H), p=self.pi))

    def update(self, arm, reward):
        if self.baseline is None:
            self.baseline = reward
        self.H -= 0.1 * (reward - self.baseline) * self.pi
        self.H[arm] += 0.1 * (reward - self.baseline)


class HugeInts:
    """As floats, its values would all tie."""

    def start(self, k):
        self.N = np.zeros(k, np.int64)

    def select(self, rng):
        return bl.argmax(2**60 - self.N, rng)

    def update(self, arm, reward):
        self.N[arm] += 1


class IntsAtFirst:
    """Every attribute starts narrower than what it comes to hold."""

    def start(self, k):
        self.Q, self.total, self.wins = [5] * k, 0, False

    def select(self, rng):
        return bl.argmax(self.Q, rng) if self.total < 0.3 * self.wins + 20 else 2

    def update(self, arm, reward):
        self.Q[arm] += IntsAtFirst.rate(2) * (reward - self.Q[arm])
        self.total += 0.5 * reward
        self.wins += 1

    @staticmethod
    def rate(scale):
        return 0.1 * scale


class Subclass(bl.ActionValues):
    def select(self, rng):
        return bl.categorical(bl.softmax(self.Q, self.beta() + self.beta(power=0.2)), rng)

    def beta(self, power=0.5):
        return math.pow(self.t, power)


class Wrapper:
    def __init__(self, inner):
        self.inner = inner

    def start(self, k):
        self.inner.start(k)

    def select(self, rng):
        return self.inner.select(rng)

    def update(self, arm, reward):
        self.inner.update(arm, self.shaped(reward))

    def shaped(self, reward):
        return reward - self.inner.epsilon * self.inner.initial


class Flipping(bl.Testbed):
    def pull(self, arm, rng):
        reward = bl.Testbed.pull(self, arm, rng)
        if rng.random() < 0.05:
            self.means[:] = -2 * self.means / 3
        return reward


class Parent(bl.UCB):
    def select(self, rng):
        return super().select(rng)


class Grandchild(Parent):
    def update(self, arm, reward):
        super(Grandchild, self).update(arm, self.halved(reward))  # noqa: UP008

    def select(self, rng):
        return super().select(rng) if self.t % self.period else self.arms - 1

    @property
    def arms(self):
        return len(self.Q)

    @staticmethod
    def halved(reward):
        return reward / 2

    period = 7


class OneLineThompson:
    def start(self, k):
        self.a, self.b = np.ones((2, k))

    def select(self, rng):
        return np.argmax(rng.beta(self.a, self.b))

    def update(self, arm, reward):
        self.a[arm] += reward
        self.b[arm] += 1 - reward


class StayIfItPaid:
    """Attributes that are None at first, or do not exist until play begins."""

    def start(self, k):
        self.last, self.wins = None, [0] * k

    def select(self, rng):
        if self.last is None or not self.paid:
            self.pi = np.full(len(self.wins), 1 / len(self.wins))
            return rng.choice(len(self.pi), p=self.pi)
        return self.last if self.wins[self.last] < 9 else self.wins.index(max(self.wins))

    def update(self, arm, reward):
        self.last, self.paid = arm, reward > 0
        self.wins[arm] += 1


class Listing:
    """NumPy's functions on lists, and its other ordinary spellings."""

    def start(self, k):
        self.Q = [0.0] * k

    def select(self, rng):
        counts = np.zeros(len(self.Q), dtype=int)
        counts[np.array(self.Q).argmax()] = 1
        return np.argmax([self.Q[a] + counts[a] * rng.random() for a in range(len(self.Q))])

    def update(self, arm, reward):
        self.Q[arm] += 0.1 * (np.clip(reward - 0.6, -0.5, 0.3) - self.Q[arm])


class Regression:
    def start(self, k, d):
        self.A, self.b = [np.eye(d) for _ in range(k)], np.zeros((k, d))

    def observe(self, context):
        self.x = context

    def select(self, rng):
        means = [np.linalg.solve(self.A[a], self.b[a]) @ self.x for a in range(len(self.b))]
        return np.argmax(np.array(means) + rng.normal(size=len(means)))

    def update(self, arm, reward):
        self.A[arm] += np.outer(self.x, self.x)
        self.b[arm] += reward * self.x


class Rows:
    """Contexts are views of a table, which is stored column by column."""

    def __init__(self):
        self.X, self.means = np.asfortranarray(np.arange(12.0).reshape(6, 2) / 9), None

    def reset(self, rng):
        self.order, self.t = rng.permutation(len(self.X)), 0
        self.context, self.means = self.X[0], np.array([0.7, 0.3])

    def pull(self, arm, rng):
        self.t += 1
        self.context = self.X[self.order[self.t % 6]]
        if self.t % 50 == 0:
            self.means = self.means[::-1]
        return float(rng.random() < self.means[arm])


class ListOfInts:
    def __init__(self):
        self.means = [0, 1, 0]

    def reset(self, rng):
        pass

    def pull(self, arm, rng):
        return rng.random() < 0.9 * self.means[arm]


@pytest.mark.parametrize(
    ("agent", "bandit"),
    [
        (Averages(), ListOfInts()),
        (ArrayExpressions(), coins()),
        (Preferences(), coins()),
        (IntsAtFirst(), coins()),
        (HugeInts(), coins()),
        (Subclass(), Flipping(3)),
        (Grandchild(1), coins()),
        (OneLineThompson(), coins()),
        (StayIfItPaid(), coins()),
        (Listing(), coins()),
        (Regression(), Rows()),
        (Wrapper(bl.EpsilonGreedy(0.1, initial=2)), coins()),
    ],
    ids=lambda thing: type(thing).__name__,
)
def test_compiled_results_equal_plain(agent, bandit):
    plain = bl.simulate(agent, bandit, **SIZE)
    assert_same(bl.simulate(agent, bandit, **SIZE, jit=True), plain)


class Seasons:
    """From step 1,200, which is after the rehearsal, arrays are swapped and shared."""

    def __init__(self):
        self.table = np.array([[1.0, 0.0], [0.0, 1.0]])
        self.means, self.other, self.t = self.table[0], self.table[1], 0

    def reset(self, rng):
        pass

    def pull(self, arm, rng):
        reward = self.means[arm] + rng.standard_normal()
        self.t += 1
        if self.t % 1200 == 0:
            self.means, self.other = self.other, self.means
        if self.t == 1500:
            self.table[1, 0] = 3.0
        if self.t == 2500:
            before = self.means
            self.means = self.means + 1
            self.other = before
            self.means += self.means[::-1]
        return reward


def test_swaps_and_views_mean_what_they_do_in_python_however_late_they_come():
    agent, size = bl.EpsilonGreedy(0.1), {"runs": 3, "steps": 4000, "rng": 0}
    assert_same(*(bl.simulate(agent, Seasons(), **size, jit=jit) for jit in (True, False)))


def variant(select, **attributes):
    """An agent that pulls ``select(self, rng)`` from step 1,100, which is after the rehearsal."""

    def start(self, k):
        vars(self).update(deepcopy(attributes), Q=np.zeros(k), t=0)

    def late(self, rng):
        self.t += 1
        return select(self, rng) if self.t >= 1100 else 0

    methods = {"start": start, "select": late, "update": lambda self, arm, reward: None}
    return type("Mine", (), methods)()


def truncates(self, rng):
    self.table[0][0] += 0.5
    return 0


def becomes_an_array(self, rng):
    self.last = self.Q
    return 0


def replaces_a_row(self, rng):
    self.A[0], self.A[1] = self.A[1], self.A[0]
    return 0


def has_a_set(self, rng):
    return len({1, self.t})


def tidies_up(self, rng):
    try:
        return int(self.Q[self.t])
    finally:
        self.Q[0] = 0


def catches(self, rng):
    try:
        return int(self.Q[self.t])
    except IndexError:
        return 0


def returns_an_array(self, rng):
    if self.t < 1100:
        return 0
    return np.flatnonzero(self.Q)


SHARED = [0, 1]


@pytest.mark.parametrize(
    ("select", "attributes", "advice"),
    [
        (lambda self, rng: random.randrange(3), {}, "Draw from the rng argument"),
        (lambda self, rng: int(np.random.rand() < 0), {}, "Draw from the rng"),  # noqa: NPY002
        (lambda self, rng: self.d[0], {"d": {0: 0}}, "Mine.d is a dict"),
        (lambda self, rng: len(self.seen), {"seen": []}, "Mine.seen starts empty"),
        (lambda self, rng: self.x[0][0], {"x": [[0], []]}, "lists of different lengths"),
        (lambda self, rng: self.x[0] + self.y[0], {"x": SHARED, "y": SHARED}, "another name"),
        (lambda self, rng: self.typo, {}, "Mine.typo .* has no first value"),
        (lambda self, rng: len(self.x * 2), {"x": [0]}, "one thing for lists"),
        (lambda self, rng: len(self.x[:]), {"x": [0]}, "slice of a list"),
        (lambda self, rng: self.x.pop(), {"x": [0]}, "list has no pop"),
        (lambda self, rng: int(self.x[0] * 0.1), {"x": np.zeros(1, "f4")}, "float32"),
        (lambda self, rng: int(hasattr(self, "later")), {}, "once, while compiling"),
        (lambda self, rng: np.argsort(self.Q)[0], {}, "ties in another order"),
        (lambda self, rng: (self.Q[0] > -1) + (self.Q[1] > -1), {}, "Wrap each in int"),
        (lambda self, rng: int(np.lexsort(self.Q)), {}, "Numba cannot handle this"),
        (truncates, {"table": np.zeros((1, 1), int)}, "dtype=float"),
        (becomes_an_array, {"last": None}, "Start it as the kind of value"),
        (replaces_a_row, {"A": [np.zeros(2), np.ones(2)]}, "replaces a row"),
        (tidies_up, {}, "(?s)step 1100.*arose within try"),
        (catches, {}, "except Exception"),
        (lambda self, rng: next(reversed(range(3))), {}, "Count down"),
        (lambda self, rng: rng.integers(2.0), {}, "only ints as the ends"),
        (lambda self, rng: int(round(2.675 * (self.t > 1099), 2)), {}, "(?s)step 1100.*np.round"),
        (returns_an_array, {}, "same kind of value on every path"),
        (has_a_set, {}, "set in another order"),
        (lambda self, rng: self.t * self.big % 3, {"big": 2**60}, "(?s)step 1100.*64 bits"),
        (lambda self, rng: int(2**-self.t), {}, "negative power"),
        (lambda self, rng: int(1 / (self.t - 1100) < 0), {}, "divides by zero"),
        (lambda self, rng: int(math.log(self.Q[0]) < 0), {}, "Python raises an error"),
    ],
)
def test_what_would_differ_is_refused_with_the_line_and_a_remedy(select, attributes, advice):
    with pytest.raises(TypeError, match=advice) as caught:
        bl.simulate(variant(select, **attributes), coins(), runs=1, steps=1200, jit=True)
    text = str(caught.value)
    (line,) = re.findall(r"\n  line \d+: (.*)\n", text)
    assert line in inspect.getsource(select)
    assert len(text) < 600
    assert text.count("drop jit=True") == 1


@pytest.mark.parametrize(
    ("select", "error", "words"),
    [
        (lambda self, rng: 0 if self.t < 1100 else self.Q[0], TypeError, "not its value"),
        (lambda self, rng: 0 if self.t < 1100 else None, ValueError, "not None .*step 1100"),
        (lambda self, rng: int(max(self.Q[: 1100 - self.t])), ValueError, "empty sequence"),
    ],
)
def test_a_late_fault_in_a_choice_is_named(select, error, words):
    with pytest.raises(error, match=words):
        bl.simulate(variant(select), coins(), runs=1, steps=1200, jit=True)


def test_rounding_and_clipping_are_numpys_at_a_half_and_at_nan():
    def select(self, rng):
        if self.t < 1100:
            return 0
        rounded = round(self.x[0], 2) == np.round(2.675, 2) == 2.68
        one_sided = np.isnan(np.clip(self.x, np.nan, None)[0]) and np.clip(3.0, None, 2.0) == 2
        return int(rounded and one_sided and np.isnan(np.clip(self.x, np.nan, 9.0)[0]))

    agent = variant(select, x=np.array([2.675]))
    for jit in (False, True):
        history = bl.simulate(agent, coins(), runs=1, steps=1200, history=True, jit=jit).history
        assert history.arm.sum() == 101


@pytest.mark.filterwarnings("ignore:divide by zero")
def test_numpys_own_division_by_zero_gives_infinity_as_it_does_in_python():
    agent = variant(lambda self, rng: int(1 / self.Q[0] > 1e300))
    summary = bl.simulate(agent, coins(), runs=1, steps=1200, score_last=99, jit=True).summary()
    assert summary.optimal.item() == 1


class Coin(Averages):
    def __init__(self, draw):
        self.draw = draw

    def start(self, k):
        super().start(k)
        self.epsilon = 1e-9 * self.draw()


class GlobalCoin(Averages):
    def start(self, k):
        super().start(k)
        self.epsilon = float(random.random() < 1e-9)


@pytest.mark.parametrize("agent", [GlobalCoin(), Coin(random.Random().random)])
def test_a_draw_in_start_is_refused_however_seldom_it_matters(agent):
    with pytest.raises(TypeError, match=r"start draws random numbers.*\n  line \d+: self.epsilon"):
        bl.simulate(agent, coins(), **SIZE, jit=True)


def test_a_draw_in_start_is_noticed_behind_another_package():
    with pytest.raises(TypeError, match="start draws random numbers"):
        bl.simulate(Coin(lambda: pd.Series([0, 0]).sample().item()), coins(), **SIZE, jit=True)


def finds_no_best(self, rng):
    for arm in range(3):
        if self.Q[arm] > 0:
            best = arm
    return best


@pytest.mark.parametrize(
    ("select", "error"),
    [
        (finds_no_best, UnboundLocalError),
        (lambda self, rng: len(self.Q[self.Q[1:] == 0]), IndexError),
        (lambda self, rng: rng.choice(np.flatnonzero(self.Q)), ValueError),
        (lambda self, rng: rng.poisson(self.Q[0] - 1), ValueError),
    ],
)
def test_a_late_error_of_pythons_is_an_error_when_compiled(select, error):
    for jit in (False, True):
        with pytest.raises(error) as caught:
            bl.simulate(variant(select), coins(), runs=1, steps=1200, jit=jit)
        assert "step 1100" in caught.value.__notes__[0]


def writes_past_the_end(self, rng):
    self.Q[self.t // 400] = 1.0
    return 0


def test_an_index_out_of_range_is_an_error_even_after_the_rehearsal():
    with pytest.raises(IndexError) as caught:
        bl.simulate(variant(writes_past_the_end), coins(), runs=1, steps=2000, jit=True)
    assert "run 1, step 1200" in caught.value.__notes__[0]


def test_a_library_agent_that_holds_a_readers_runs_plain_without_a_warning():
    bandit = bl.CueBandit([[0, 1, 2], [2, 1, 0]])
    theirs, ours = (bl.simulate(bl.PerContext(a), bandit, **SIZE) for a in (Parent(1), bl.UCB(1)))
    assert_same(theirs, ours)


def test_other_code_that_uses_numba_is_not_changed():
    bl.simulate(Averages(), ListOfInts(), **SIZE, jit=True)
    for draw in (lambda rng: rng.choice(3), lambda rng: rng.integers(3)):
        with pytest.raises((numba.TypingError, TypeError)):
            numba.njit(draw)(np.random.default_rng(0))


@pytest.mark.parametrize(
    "agent",
    [WhitesEpsilonGreedy(0.1, [], []), WhitesAnnealingSoftmax([], []), WhitesUCB1([], [])],
    ids=lambda agent: type(agent).__name__,
)
def test_whites_classes_run_unchanged(agent):
    first, second = (bl.simulate(agent, coins(), runs=20, steps=300, rng=0) for _ in "ab")
    assert_same(first, second)
    assert first.summary().optimal[type(agent).__name__] > 0.6
    assert agent.counts == []
