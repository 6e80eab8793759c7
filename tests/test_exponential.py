"""The compiler's own exponential, against Python's."""

import math

import numba
import numpy as np
import pytest
from catalogue import assert_same

import banditlib as bl
from banditlib.compiler import exponential


def compiled(function):
    return np.vectorize(numba.njit(function, fastmath={"contract"}))


def test_the_power_is_right_over_the_whole_range_that_it_is_given():
    power = compiled(exponential.power_of_two)
    x = np.random.default_rng(0).uniform(
        exponential.LEAST_EXPONENT, exponential.SAFE_EXPONENT, 5000
    )
    np.testing.assert_allclose(power(x), np.exp2(x), rtol=1e-15)
    with np.errstate(all="ignore"):
        ends = power([0.0, 0.5, 1.5, -2.5, -860, math.nan])
    np.testing.assert_allclose(ends, [1, 2**0.5, 2**1.5, 2**-2.5, 2.0**-860, math.nan], rtol=1e-15)


@pytest.mark.parametrize("means", [(-900, -2, -40, -3, -1), (900, 2, 899.99, 3, 1)])
def test_a_policy_is_right_where_its_exponents_are_far_beyond_that_range(means):
    job = bl.Softmax(0.01, initial=max(means)), bl.GaussianBandit(means, noise=0.01)
    assert_same(*(bl.simulate(*job, runs=3, steps=100, rng=0, jit=jit) for jit in (True, False)))
