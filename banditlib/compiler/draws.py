"""The methods of ``rng`` where Numba's fall short of NumPy's. They use the same random numbers.

Numba takes no arrays as parameters, does not check parameters, and lacks ``integers(k)`` and
``choice``. The commonest draws are compiled into the loop, and ``distributions`` has the rest.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, overload
from numba.np.random import distributions

from ..primitives import AHEAD
from ..validation import Rng
from .distributions import BOUNDED, REAL, WHOLE, numpys
from .functions import OPTIONS, by_type, compiled
from .instances import bound
from .numba_types import Body, Compiled, Type
from .refusals import Obstacle
from .replacements import absent
from .shortcuts import variant
from .streams import (
    DRAWS,
    TAKEN,
    WORDS,
    PrefetchedStream,
    Stream,
    Words,
    floats,
    ints,
    next_double,
    next_uint64,
    numbas,
    scratch_state,
    words,
)

Size = int | tuple[int, ...] | None

not_inlined = numba.njit(**OPTIONS | {"forceinline": False})
# Numba would compare these limits as floats, since they are unsigned and the draw is not.
LIMITS = distributions.ki_double.astype(np.int64)
METHODS: dict[str, Compiled] = {}


def ours(distribution: Compiled, **names: object) -> Compiled:
    """One of Numba's distributions, for our pipeline, which takes half as long over it."""
    bits = {"next_uint64": next_uint64, "next_double": next_double}
    return compiled(variant(distribution, **bits, **names))


one_normal = ours(distributions.random_standard_normal, ki_double=LIMITS)
one_gamma = ours(
    distributions.random_standard_gamma,
    random_standard_normal=one_normal,
    random_standard_exponential=ours(distributions.random_standard_exponential),
)
numpys_beta, numpys_integer = numpys("beta"), numpys(BOUNDED)
beta_allows = compiled(REAL["beta"])


def hand_to_numpy(name: str, condition: Callable[..., bool]) -> None:
    """Make Numba's function for a distribution call NumPy's, for our type of state alone."""
    allowed, draw = compiled(condition), numpys(name)
    complaint = f"a parameter of {name} is nan, or outside the range that NumPy allows"

    def checked(state: Words, *parameters: float) -> Any:
        if not allowed(*parameters):
            raise ValueError(complaint)
        return draw(state, parameters)

    register = overload(getattr(distributions, f"random_{name}"), strict=False, target="cpu")
    register(lambda state, *parameters: checked if state == WORDS else None)


for law in (REAL | WHOLE).items():
    hand_to_numpy(*law)


@infer_getattr
class Methods(AttributeTemplate):
    key = Stream

    def generic_resolve(self, rng: Stream, name: str) -> Type:
        return bound(METHODS[name], rng) if name in METHODS else None


def method(choose: Callable[..., Any]) -> None:
    """Add a method whose body ``choose`` picks, by the types of the arguments."""
    METHODS[choose.__name__] = by_type(choose)


def fixed_method(body: Callable[..., Any]) -> None:
    """Add a method that has this body whatever the types."""
    METHODS[body.__name__] = compiled(body)


def broadcasting(draw: Callable[[Any, Any, Any], Any]) -> Any:
    """Extend ``draw(state, a, b)`` to arrays of parameters, and to a size, as NumPy does."""
    one = compiled(draw)

    def many(rng: Rng, a: Any, b: Any, shape: int | tuple[int, ...]) -> Any:
        first, second = np.broadcast_to(a, shape).flatten(), np.broadcast_to(b, shape).flatten()
        draws = [one(words(rng), first[i], second[i]) for i in range(len(first))]
        return np.array(draws).reshape(shape)

    def choose(rng: Type, a: Type, b: Type, size: Type) -> Body:
        if not absent(size):
            return lambda rng, a, b, size: each(rng, a, b, size)
        if isinstance(a, types.Array) or isinstance(b, types.Array):
            return lambda rng, a, b, size: each(rng, a, b, (np.asarray(a) + np.asarray(b)).shape)
        return lambda rng, a, b, size: one(words(rng), a, b)

    each = compiled(many)
    return by_type(choose)


@broadcasting
def betas(state: Words, a: float, b: float) -> Any:
    if not beta_allows(a, b):
        raise ValueError("a parameter of beta is nan, or not above 0")
    if a <= 1 and b <= 1:
        return numpys_beta(state, (a, b))
    wins = one_gamma(state, float(a))
    return wins / (wins + one_gamma(state, float(b)))


@broadcasting
def normals(state: Words, loc: float, scale: float) -> Any:
    if scale < 0:
        raise ValueError("the scale of normal cannot be negative")
    return loc + scale * one_normal(state)


@broadcasting
def gammas(state: Words, shape: float, scale: float) -> Any:
    if not (shape >= 0 and scale >= 0):
        raise ValueError("a parameter of gamma or exponential is nan or negative")
    return float(scale) * one_gamma(state, float(shape))


@broadcasting
def uniforms(state: Words, low: float, high: float) -> Any:
    if not 0 <= high - low < np.inf:
        raise ValueError("the ends of uniform must be finite, and in rising order")
    return low + (high - low) * next_double(state)


@broadcasting
def binomials(state: Words, n: int, p: float) -> Any:
    return distributions.random_binomial(state, int(n), float(p))


@fixed_method
def beta(rng: Rng, a: float, b: float, size: Size = None) -> Any:
    return betas(rng, a, b, size)


@fixed_method
def normal(rng: Rng, loc: float = 0.0, scale: float = 1.0, size: Size = None) -> Any:
    return normals(rng, loc, scale, size)


@fixed_method
def gamma(rng: Rng, shape: float, scale: float = 1.0, size: Size = None) -> Any:
    return gammas(rng, shape, scale, size)


@fixed_method
def exponential(rng: Rng, scale: float = 1.0, size: Size = None) -> Any:
    return gammas(rng, 1.0, scale, size)


@fixed_method
def uniform(rng: Rng, low: float = 0.0, high: float = 1.0, size: Size = None) -> Any:
    return uniforms(rng, low, high, size)


@fixed_method
def binomial(rng: Rng, n: int, p: float, size: Size = None) -> Any:
    return binomials(rng, n, p, size)


@not_inlined
def draw_ahead(rng: Rng) -> None:
    kept, state = words(rng), scratch_state()
    state[0], state[1], state[2], state[3] = kept[0], kept[1], kept[2], kept[3]
    for place in range(DRAWS, DRAWS + AHEAD):
        floats(rng)[place] = one_normal(state)
    kept[0], kept[1], kept[2], kept[3] = state[0], state[1], state[2], state[3]


def next_normal(rng: Rng, size: Size = None) -> Any:
    """A ``Prefetched``'s normal draw. Its other kind, ``random``, is quicker drawn on the spot."""
    taken = ints(rng)[TAKEN]
    if taken == 0:
        draw_ahead(rng)
    ints(rng)[TAKEN] = (taken + 1) & (AHEAD - 1)  # wrapped here, it is loaded as it was stored
    return floats(rng)[DRAWS + taken]


@method
def random(rng: Type, size: Type = None) -> Body:
    if absent(size):
        return lambda rng, size=None: next_double(words(rng))
    return lambda rng, size=None: numbas(rng).random(size)


@method
def standard_normal(rng: Type, size: Type = None) -> Body:
    if isinstance(rng, PrefetchedStream):
        return next_normal
    if absent(size):
        return lambda rng, size=None: one_normal(words(rng))
    return lambda rng, size=None: numbas(rng).standard_normal(size)


@broadcasting
def between(state: Words, least: int, greatest: int) -> Any:
    if not least <= greatest:
        raise ValueError("there is nothing to draw from: the range or the list is empty")
    return numpys_integer(state, (least, greatest - least, 0, 0))


@method
def integers(
    rng: Type, low: Type, high: Type = None, size: Type = None, endpoint: Type = False
) -> Body:
    ends = [low] if absent(high) else [low, high]
    items = (getattr(end, "dtype", getattr(end, "type", end)) for end in ends)
    if not all(isinstance(item, types.Integer) for item in items):
        raise Obstacle("compiled code takes only ints as the ends of a range.", "Use int().")
    if absent(high):
        return lambda rng, low, high=None, size=None, endpoint=False: between(
            rng, 0, low - 1 + endpoint, size
        )
    return lambda rng, low, high=None, size=None, endpoint=False: between(
        rng, low, high - 1 + endpoint, size
    )


@method
def choice(rng: Type, a: Type, size: Type = None, replace: Type = True, p: Type = None) -> Body:
    if not absent(size):
        raise Obstacle("compiled code chooses one option at a time.", "Leave out the size.")
    counted = isinstance(a, types.Integer)
    count = compiled((lambda a: a) if counted else (lambda a: len(a)))
    item = compiled((lambda a, i: i) if counted else (lambda a, i: a[i]))

    def one(rng: Rng, a: Any, size: Size = None, replace: bool = True, p: Any = None) -> Any:
        if not replace:
            raise ValueError("compiled code cannot choose without replacement")
        if p is None:
            return item(a, rng.integers(0, count(a)))
        edges = np.cumsum(np.asarray(p))
        if len(edges) != count(a) or not abs(edges[-1] - 1) < 1e-8 or min(p) < 0:
            raise ValueError("p must hold one probability for each option, adding up to 1")
        return item(a, np.searchsorted(edges / edges[-1], rng.random(), side="right"))

    return one
