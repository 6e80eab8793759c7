"""``adapt`` lets a class with other names play, with the results that it would have under ours."""

import numpy as np
import pytest

import banditlib as bl
from tests.catalogue import coins
from tests.zoo.agents import Course, Greedy, Ridge, Stepper


def arms(agent, bandit=None, runs=3):
    results = bl.simulate(agent, bandit or coins(), runs=runs, steps=40, rng=0, history=True)
    return results.history.arm.to_numpy().reshape(runs, -1)


class Renamed:
    def __init__(self, k):
        self.inner = Greedy(0.3)
        self.inner.start(k)

    def choose(self, rng):
        return self.inner.select(rng)

    def observe(self, arm, reward):  # a usual name for update, which is no context here
        self.inner.update(arm, reward)


@pytest.mark.parametrize(
    ("select", "update"),
    [
        ("choose", "observe"),
        (Renamed.choose, Renamed.observe),
        (lambda agent, r: np.array([agent.choose(r)]), lambda agent, a, r: agent.observe(a, r)),
    ],
)
def test_names_and_functions_give_the_same_pulls(select, update):
    adapted = bl.adapt(Renamed, select=select, update=update)
    np.testing.assert_array_equal(arms(adapted), arms(Greedy(0.3)))


def test_one_step_method_gets_the_last_pull():
    calls = []

    class Echo:
        def step(self, last_arm, reward):
            calls.append((last_arm, reward))
            return int(not last_arm)

    agent = bl.adapt(lambda k: Echo(), select="step", update="step")
    bl.simulate(agent, bl.BernoulliBandit([0, 1]), runs=2, steps=3)
    assert calls == [(None, None), (1, 1), (0, 0)] * 2


def test_a_fixed_seed_does_not_give_every_run_the_same_luck():
    agent = bl.adapt(lambda k: Course(k, epsilon=1, seed=0), select="act", update="learn")
    pulled = arms(agent)
    assert len(np.unique(pulled, axis=0)) == len(pulled)
    np.testing.assert_array_equal(pulled, arms(agent))


def test_class_attributes_do_not_leak_between_runs():
    class Counting:
        pulls = 0

        def act(self):
            Counting.pulls += 1
            return int(Counting.pulls > 20)

    agent = bl.adapt(lambda k: Counting(), select="act", update=lambda *pull: None)
    assert arms(agent).sum(1).tolist() == [20, 20, 20]


def test_contexts():
    def make(k, d):
        agent = Ridge()
        agent.start(k, d)
        return agent

    adapted = bl.adapt(make, select="select", update="update", observe="observe")
    bandit = bl.LinearBandit(3, 2)
    np.testing.assert_array_equal(arms(adapted, bandit), arms(Ridge(), bandit))


def test_the_label_is_the_readers_class_and_watch_sees_inside():
    agent = bl.adapt(lambda k: Stepper(k), select="step", update="step")
    assert list(bl.simulate(agent, coins(), runs=1, steps=2).summary().index) == ["Stepper"]
    assert "counts for each arm" in repr(bl.watch(agent, coins(), steps=3, show="counts"))


@pytest.mark.parametrize(
    ("make", "select", "words"),
    [
        (Course(3), "act", r"as lambda k: Course\(k, \.\.\.\) would"),
        (Course, "choose", "select='choose': Course has no method of that name"),
        (Course, None, "select must be a method's name or a function"),
        (lambda k: None, "act", "it returned None"),
    ],
)
def test_a_wrong_argument_is_named(make, select, words):
    with pytest.raises(TypeError, match=words):
        arms(bl.adapt(make, select=select, update="learn"))


def test_a_class_with_other_names_is_pointed_to_adapt():
    with pytest.raises(TypeError, match=r"use bl\.adapt"):
        arms(Course(3))


def test_one_step_method_learns_each_late_reward_once():
    told = []

    class Echo:
        def step(self, last_arm, reward):
            told.append(reward)
            return 1

    agent = bl.adapt(lambda k: Echo(), select="step", update="step")
    bl.simulate(bl.Delayed(agent, batch=3), bl.BernoulliBandit([0, 1]), runs=1, steps=7)
    assert told == [None, None, None, 1, 1, 1, None, None, 1, 1, 1]


def test_whites_interface_compiles_and_adapt_is_refused():
    class Plain:
        def initialize(self, n_arms):
            self.counts = np.zeros(n_arms)

        def select_arm(self):
            return np.argmin(self.counts)

        def update(self, arm, reward):
            self.counts[arm] += 1

    results = bl.simulate(Plain(), coins(), runs=1, steps=4, history=True, jit=True)
    assert results.history.arm.tolist() == [0, 1, 2, 0]
    with pytest.raises(TypeError, match="drop jit=True"):
        bl.simulate(
            bl.adapt(Course, select="act", update="learn"), coins(), runs=1, steps=4, jit=True
        )
