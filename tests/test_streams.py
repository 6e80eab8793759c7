"""Compiled code draws the very numbers that NumPy does."""

from itertools import product

import numpy as np
import pytest

import banditlib as bl
from banditlib.compiler.distributions import REAL, WHOLE

OPTIONS, ODDS = np.array([5, 7, 9]), np.array([0.2, 0.0, 0.8])
LAST_BITS = 1e-13  # a processor with a fused multiply-add, such as Apple's, rounds once less


class Mixture(bl.GaussianBandit):
    """Pays draws of every kind in turn. An odd number are of 32 bits, so a half-word is left."""

    t = 0

    def pull(self, arm, rng):
        row = np.zeros(24)
        row[0], row[1], row[2] = rng.integers(10), rng.random(), rng.integers(-3, 4)
        row[3], row[4], row[5] = rng.integers(1), rng.integers(2**40), rng.choice(OPTIONS)
        row[6], row[7], row[8] = rng.choice(3, p=ODDS), rng.normal(9.0, 2.0), rng.uniform(2.0, 3.0)
        row[9], row[10], row[11] = rng.beta(0.5, 0.5), rng.beta(1, 30), rng.exponential(2.0)
        row[12:14], row[14:16] = rng.standard_normal(2), rng.random(2)
        row[16], row[17], row[18] = rng.binomial(1, 0.3), rng.binomial(900, 0.6), rng.gamma(0.4)
        row[19:22], row[22], row[23] = rng.gamma(ODDS + 1, 2.0), rng.poisson(3), rng.poisson(40)
        self.t += 1
        return row[self.t % len(row)]


def both_ways(bandit, steps):
    how = {"runs": 1, "steps": steps, "rng": 0, "history": True}
    agent = bl.EpsilonGreedy(0)
    return (bl.simulate(agent, bandit, **how, jit=jit).history.reward for jit in (True, False))


def test_normals_are_numpys_even_in_the_tail():
    compiled, plain = both_ways(bl.GaussianBandit([0]), 100_000)
    assert (abs(plain) > 3.6542).sum() > 10  # where the method for the tail takes over
    np.testing.assert_allclose(compiled, plain, rtol=LAST_BITS)


def test_other_draws_are_numpys():
    compiled, plain = both_ways(Mixture([0]), 6000)
    np.testing.assert_allclose(compiled, plain, rtol=LAST_BITS)
    assert plain[5::24].mean() == pytest.approx(1.6, abs=0.15)  # the choice by ODDS


def drawing(calls):
    """A bandit that pays call number ``which``, with the parameters ``a``, ``b`` and ``c``."""
    branches = "".join(f"\n    if self.which == {i}: x = {call}" for i, call in enumerate(calls))
    source = f"""def pull(self, arm, rng):
    a, b, c, x = self.a, self.b, self.c, 0.0{branches}
    return x if abs(x) < 1e100 else -1.0"""
    names = {"__name__": "homework"}
    exec(source, names)
    return type("Drawing", (bl.GaussianBandit,), {"pull": names["pull"]})([0])


def paid(bandit, jit):
    """The rewards, or none if the parameters are refused."""
    how = {"runs": 1, "steps": 40, "rng": 0, "history": True, "jit": jit}
    try:
        return bl.simulate(bl.EpsilonGreedy(0), bandit, **how).history.reward.tolist()
    except ValueError:
        return []


def test_every_distribution_is_numpys_at_the_edges_of_its_parameters_and_beyond():
    counts = {name: allowed.__code__.co_argcount for name, allowed in (REAL | WHOLE).items()}
    calls = [f"rng.{name}({', '.join('abc'[:count])})" for name, count in counts.items()]
    calls[calls.index("rng.binomial(a, b)")] = "rng.binomial(int(a), b)"
    bandit, refused = drawing(calls), 0
    settings = [(1e-110, 1e-110), (1e-3, 1e-3), (0.5, 1), (0, 0.5), (1, 0), (900, 1e-8), (2, -1)]
    for (which, call), (a, b) in product(enumerate(calls), settings):
        vars(bandit).update(which=which, a=float(a), b=float(b), c=3.0)
        compiled, plain = paid(bandit, True), paid(bandit, False)
        assert compiled == pytest.approx(plain, rel=LAST_BITS, abs=0), (call, a, b)
        refused += not plain
    assert 0 < refused < len(calls) * len(settings) / 2


def test_ints_are_numpys_from_a_range_of_any_size():
    calls = ["rng.integers(a, b)", "rng.integers(a, b, 3, endpoint=True)[1]"]
    bandit = drawing([*calls, "rng.integers(a, b) - rng.permutation(3)[0]"])  # they share a word
    ranges = [(0, 0), (3, 4), (0, 3 * 2**30), (0, 2**32), (-1, 2**62), (-(2**62), 2**62 + 9)]
    for which, (a, b) in product(range(3), ranges):
        vars(bandit).update(which=which, a=a, b=b, c=0)
        assert paid(bandit, True) == paid(bandit, False), (which, a, b)


@pytest.mark.parametrize("prior", [1e-3, 1e-20])
def test_thompson_sampling_takes_a_tiny_prior(prior):
    agent, how = bl.ThompsonBernoulli((prior, prior)), {"runs": 3, "steps": 200, "rng": 0}
    compiled, plain = (
        bl.simulate(agent, bl.BernoulliBandit([0.2, 0.5, 0.8]), **how, history=True, jit=jit)
        for jit in (True, False)
    )
    assert compiled.history.equals(plain.history)
