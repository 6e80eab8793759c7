"""The compiler's own exponential, against Python's."""

import math

import numba
import numpy as np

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
