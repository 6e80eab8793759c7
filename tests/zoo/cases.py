"""Each agent with the library agent that it means to be, and the causes that it should be told."""

import inspect
from functools import cache
from typing import Any, NamedTuple

import banditlib as bl

from . import agents as a

source_of = cache(inspect.getsource)


def edited(agent, *edits):
    """The agent, with each (old, new) replaced in the source of its class."""
    cls = agent.make if hasattr(agent, "make") else type(agent)
    source, names = source_of(cls), dict(vars(a), __name__="homework")
    for old, new in edits:
        assert source.count(old) == 1, f"{old!r} must occur once in {cls.__name__}"
        source = source.replace(old, new)
    exec(source, names)
    if hasattr(agent, "make"):
        return bl.adapt(names[cls.__name__], **agent.methods)
    changed = object.__new__(names[cls.__name__])
    vars(changed).update(vars(agent))
    return changed


class Case(NamedTuple):
    agent: Any
    like: Any
    causes: frozenset = frozenset()


RIGHT = {
    "greedy": Case(a.Greedy(0), bl.EpsilonGreedy(0)),
    "rare": Case(a.Greedy(0.01), bl.EpsilonGreedy(0.01)),
    "epsilon": Case(a.Greedy(0.1), bl.EpsilonGreedy(0.1)),
    "constant": Case(a.Greedy(0.1, 0.1), bl.EpsilonGreedy(0.1, step_size=0.1)),
    "optimist": Case(a.Greedy(0, 0.1, 5), bl.EpsilonGreedy(0, step_size=0.1, initial=5)),
    "debiased": Case(
        a.Debiased(0.1, 0.1, 5), bl.EpsilonGreedy(0.1, step_size=0.1, initial=5, debias=True)
    ),
    "dicts": Case(a.GreedyDicts(), bl.EpsilonGreedy(0.1)),
    "float32": Case(a.GreedyPolicy(), bl.EpsilonGreedy(0.2)),
    "jitter": Case(a.GreedyJitter(0.1), bl.EpsilonGreedy(0.1)),
    "white": Case(a.White(), bl.EpsilonGreedy(0.1)),
    "ucb": Case(a.Bounds(2), bl.UCB(2)),
    "timid ucb": Case(a.Bounds(0.1), bl.UCB(0.1)),
    "ucb1": Case(a.BoundsArrays(), bl.UCB(2**0.5)),
    "gradient": Case(a.Ascent(0.1), bl.Gradient(0.1)),
    "bold gradient": Case(a.Ascent(4), bl.Gradient(4)),
    "bare gradient": Case(a.Ascent(0.1, False), bl.Gradient(0.1, baseline=False)),
    "float32 gradient": Case(a.AscentSingle(1, False), bl.Gradient(1, baseline=False)),
    "gumbel": Case(a.AscentGumbel(), bl.Gradient(0.4)),
    "softmax": Case(a.Boltzmann(0.2), bl.Softmax(0.2)),
    "hot softmax": Case(a.Boltzmann(5), bl.Softmax(5)),
    "annealing": Case(a.Boltzmann(), bl.AnnealingSoftmax()),
    "annealing by pulls": Case(
        edited(a.Boltzmann(), ("sum(self.N) + 1", "max(sum(self.N), 1)")), bl.AnnealingSoftmax()
    ),
    "shares": Case(a.Shares(0), bl.Proportional()),
    "hopeful shares": Case(a.Shares(0, 0.1, 1), bl.Proportional(step_size=0.1, initial=1)),
    "cued": Case(a.Cued(), bl.PerContext(bl.EpsilonGreedy(0.1))),
    "ridge": Case(a.Ridge(), bl.LinUCB(2)),
    "course": Case(bl.adapt(a.Course, select="act", update="learn"), bl.EpsilonGreedy(0.1)),
    "stepper": Case(bl.adapt(a.Stepper, select="step", update="step"), bl.EpsilonGreedy(0.1)),
    "unguarded": Case(a.Guarded(), bl.UCB(2)),
    "thompson": Case(a.Posterior(), bl.ThompsonBernoulli()),
    "normal": Case(a.Normal(2), bl.ThompsonGaussian(2)),
    "conjugate": Case(a.Normal(1, 1), bl.ThompsonGaussian()),
    "klucb": Case(a.Divergence(), bl.KLUCB()),
    "careful klucb": Case(a.Divergence(3), bl.KLUCB(3)),
    "prior": Case(a.Posterior(2, 8), bl.ThompsonBernoulli(prior=(2, 8))),
    "nightly": Case(a.Nightly(), bl.Delayed(bl.ThompsonBernoulli(), delay=2, batch=3)),
    "exp3": Case(a.Hedge(), bl.Exp3(0.1)),
    "commit": Case(a.Trial(), bl.ExploreThenCommit(5)),
    "tuned": Case(a.Steady(), bl.UCB1Tuned()),
    "discounted": Case(a.Forgetful(), bl.DiscountedUCB(2, 0.95)),
}

UNTRIED = "Untried arms do not come first"
FIRST, OTHER = "Ties go to the first arm", "Another difference"
TIE = "rng.choice(np.flatnonzero(self.Q.max() == self.Q))"
ARGMAX = (TIE, "np.argmax(self.Q)", FIRST)
NO_LAST = ("integers(k)", "integers(k - 1)", "Exploration leaves out the last arm")
NO_GREEDY = (
    "rng.integers(k)",
    f"({TIE} + rng.integers(1, k)) % k",
    "Exploration leaves out the greedy arm",
)
BY_T = ("1 / self.N[arm]", "1 / self.N.sum()", "Divides by t")
BY_N = ("self.alpha or 1 /", "self.alpha /", "A step of α/n")
BACKWARDS = ("< self.epsilon", "> self.epsilon", "Explores and exploits the wrong way round")
GLOBAL = ("rng.random()", "np.random.random()", None)
KEPT_N = (
    "self.N = np.zeros(k)",
    "self.N = getattr(self, 'N', np.zeros(10))",
    "State survives start",
)
INTEGERS = ("float(self.initial)", "int(self.initial)", "Whole-number estimates")
SWAPPED = ("math.log(t) / n", "math.log(n) / t", "t and N are swapped")
UCB_FIRST = ("best[rng.integers(len(best))]", "best[0]", None)
SIGN = ("self.H[others] -=", "self.H[others] +=", "The wrong sign for unchosen arms")
H_OVERFLOW = ("self.H - self.H.max()", "self.H", "Overflow")
Q_OVERFLOW = ("(q - top)", "q", "Overflow")
MEAN = "self.mean += (reward - self.mean) / self.n"
LIST_BY_T = ("/ self.N[arm]", "/ sum(self.N)", "Divides by t")

# The right agent to start from, then each edit: old text, new text, and any cause to be named.
EDITS = [
    ("epsilon", ARGMAX),
    ("greedy", ARGMAX),
    ("optimist", ARGMAX),
    ("epsilon", (TIE, "k - 1 - np.argmax(self.Q[::-1])", "Ties go to the last arm")),
    ("epsilon", ("self.Q.max()", "self.Q.min()", "Picks the worst arm")),
    ("epsilon", NO_LAST),
    ("rare", NO_LAST),
    ("epsilon", ("integers(k)", "integers(1, k)", "Exploration leaves out the first arm")),
    ("epsilon", NO_GREEDY),
    ("epsilon", BACKWARDS),
    ("epsilon", ("< self.epsilon", "< 2 * self.epsilon", "Explores too often")),
    ("epsilon", ("< self.epsilon", "< self.epsilon / 2", "Explores too seldom")),
    ("rare", ("< self.epsilon", "< 0", "Never explores")),
    ("epsilon", BY_T),
    ("epsilon", ("1 / self.N[arm]", "1 / (self.N[arm] + 1)", "The count is off by one")),
    ("epsilon", ("self.N[arm] += 1", "self.N[arm] = 1", "Keeps only the last reward")),
    ("epsilon", ("step * (reward - self.Q[arm])", "reward", "Adds up rewards")),
    ("epsilon", ("self.Q[arm] += step", "self.Q[arm] + step", "Never learns")),
    ("epsilon", ("reward - self.Q[arm]", "self.Q[arm] - reward", "The error has the wrong sign")),
    ("epsilon", INTEGERS),
    ("optimist", INTEGERS),
    ("constant", BY_N),
    ("optimist", BY_N),
    ("constant", ("self.alpha or 1 /", "1 /", "Sample averages")),
    ("constant", ("self.alpha or", "1 - self.alpha or", "α and 1 - α are swapped")),
    ("optimist", ("float(self.initial)", "0.0", "Ignores the initial value")),
    ("debiased", ("self.alpha / trace", "self.alpha", "Keeps the initial bias")),
    ("epsilon", GLOBAL),
    ("epsilon", ("rng.random()", "random.random()", None)),
    ("epsilon", ("rng.random()", "np.random.default_rng().random()", None)),
    (
        "jitter",
        ("self.own = None", "self.own = np.random.default_rng(1)", None),
    ),
    ("epsilon", KEPT_N),
    ("epsilon", ("integers(k)", "integers(k + 1)", "Not an arm")),
    ("epsilon", (TIE, "self.Q.max()", "Not an arm")),
    ("epsilon", ("self.N[arm] += 1", "self.n[arm] += 1", "Raises an error")),
    ("white", ("random.choice(best)", "best[0]", FIRST)),
    ("ucb", SWAPPED),
    ("ucb", UCB_FIRST),
    ("ucb", LIST_BY_T),
    ("ucb", ("math.log(t) / n", "t / n", "The bonus lacks its logarithm")),
    ("ucb", ("math.sqrt(math.log(t) / n)", "math.log(t) / n", "The bonus lacks its square root")),
    ("ucb", ("math.log(t)", "math.log10(t)", "The bonus has the wrong size")),
    ("ucb", ("self.c * math.sqrt(", "math.sqrt(self.c * ", "The bonus has the wrong size")),
    ("ucb", ("q + self.c", "q - self.c", "The bonus is subtracted")),
    ("ucb", ("self.t += 1", "self.t = 1", "No bonus")),
    ("ucb", ("self.t = 0", "self.t = getattr(self, 't', 0)", "State survives start")),
    ("ucb", ("if 0 in self.N:", "if False:", UNTRIED)),
    (
        "ucb",
        ("if 0 in self.N:", "if False:", UNTRIED),
        ("/ n)", "/ (n + 1))", None),
    ),
    (
        "ucb",
        ("self.t = 0", "self.t, self.U = 0, [0] * k", "Stale bounds"),
        ("[self.bound(q, n, self.t) for q, n in zip(self.Q, self.N, strict=True)]", "self.U", None),
        (
            "/ self.N[arm]\n",
            "/ self.N[arm]\n        self.U[arm] = self.bound(self.Q[arm], self.N[arm], self.t)",
            None,
        ),
    ),
    ("gradient", SIGN),
    ("bare gradient", SIGN),
    ("gradient", ("step * self.pi[others]", "0", "Unchosen arms are not updated")),
    ("gradient", ("step = self.alpha", "step = -self.alpha", "Descends the gradient")),
    ("gradient", ("self.baseline * self.mean", "0", "No baseline")),
    ("bare gradient", ("self.baseline * self.mean", "self.mean", "Uses a baseline")),
    ("gradient", ("self.mean) / self.n", "self.mean) * self.alpha", "The baseline uses α")),
    ("gradient", (MEAN, f"old = self.mean; {MEAN}", None), ("* self.mean)", "* old)", None)),
    (
        "gradient",
        (MEAN, f"old = self.mean if self.n > 1 else reward; {MEAN}", None),
        ("* self.mean)", "* old)", None),
    ),
    ("gradient", H_OVERFLOW),
    ("gradient", ("self.mean, self.n = 0.0, 0", "self.n = 0", "Raises an error")),
    ("softmax", Q_OVERFLOW),
    ("annealing", Q_OVERFLOW),
    ("softmax", ("math.exp((q - top) / tau)", "np.exp(q / tau)", "Overflow")),
    ("softmax", ("/ tau)", "* tau)", "Multiplies by the temperature")),
    ("softmax", (" / tau)", ")", "The wrong temperature")),
    ("softmax", LIST_BY_T),
    ("annealing", ("/ tau)", "* tau)", "Heats up instead of cooling")),
    ("annealing", ("math.log(sum", "(sum", "Cools too fast")),
    ("annealing", ("+ 1 + 1e-7", "+ 2", None)),
    ("cued", ("np.argmax(context)", "0", "Ignores the context")),
    ("cued", ("Greedy(0.1)", "Greedy(0)", "Never explores")),
    ("ridge", ("np.sqrt(", "(", "The bonus lacks its square root")),
    ("ridge", ("rng.choice(np.flatnonzero(U.max() == U))", "U.argmax()", None)),
    ("epsilon", ("< self.epsilon", "< self.epsilon / k", "Explores too seldom")),
    ("epsilon", ("rng.integers(k)", "np.argmin(self.N)", "Exploration is not uniform")),
    ("epsilon", ("(reward - self.Q[arm])", "reward", "Leaves Q out of the error")),
    (
        "epsilon",
        (
            "self.N[arm] += 1",
            "if not reward: return\n        self.N[arm] += 1",
            "Ignores rewards of 0",
        ),
    ),
    ("epsilon", ("float(self.initial)", "1.0", "The wrong initial value")),
    ("constant", ("self.alpha or", "0.2 or", "The step has the wrong size")),
    ("debiased", ("** self.N[arm]", "** self.N.sum()", "One trace for all arms")),
    ("ucb", ("reward - self.Q[arm]", "reward + self.Q[arm]", "The error has the wrong sign")),
    ("ucb", ("math.log(t) / n", "math.log(t / n)", "Misplaced brackets in the bonus")),
    ("ucb", ("math.log(t) / n)", "math.log(t)) / n", "Misplaced brackets in the bonus")),
    ("gradient", ("self.pi[others]", "self.pi[arm]", "The wrong factor for unchosen arms")),
    ("gradient", ("step * (1 - self.pi[arm])", "step", "The wrong factor for the chosen arm")),
    ("gradient", ("step = self.alpha", "step = self.alpha / self.n", "The step shrinks over time")),
    ("softmax", ("math.exp((q - top) / tau)", "2 ** ((q - top) / tau)", "The wrong temperature")),
    (
        "softmax",
        ("(q - top) / tau", "(q - top) / (top - min(self.Q) or 1) / tau", "Rescales the estimates"),
    ),
    ("epsilon", ("< self.epsilon", "< 0.13", "Explores too often")),
    ("ucb", ("math.log(t)", "math.log(t + 1)", None)),
    ("epsilon", ("rng.integers(k)", "rng.integers(k, size=1)", None)),
    ("epsilon", GLOBAL, ("self.N = np.zeros(k)", "self.N = np.zeros(k); np.random.seed(0)", None)),
    ("epsilon", GLOBAL, ("k = len", "np.random.seed(0); k = len", "Seeds at every step")),
    (
        "epsilon",
        (
            "k = len(self.Q)",
            "k = len(self.Q)\n        if not self.N.all(): return self.N.argmin()",
            None,
        ),
    ),
    ("epsilon", ("rng.random()", "rng.normal()", "Tests ε against a normal draw")),
    (
        "epsilon",
        ("self.N[arm] += 1", "self.N[arm] += 1; self.epsilon *= 0.99", "ε shrinks over time"),
        ("self.N = np.zeros(k)", "self.N, self.epsilon = np.zeros(k), 0.1", None),
    ),
    ("epsilon", ("1 / self.N[arm]", "1 / (self.N[arm] - 1)", "Divides by a count of 0")),
    ("epsilon", ("self.N[arm] += 1", "arm -= 1; self.N[arm] += 1", "Credits the wrong arm")),
    ("epsilon", ("(reward - self", "((reward == 1) - self", "Rounds or clips the reward")),
    ("course", ("top, ties = value, []", "top = value", "Keeps beaten arms as ties")),
    ("course", ("choice(ties)", "choice(len(ties))", "Returns a position among the ties")),
    (
        "course",
        ("-math.inf, []", "0, [0]", "The search for the best begins at 0"),
        ("if value == top:", "if value == top and arm not in ties:", None),
    ),
    (
        "stepper",
        ("self.learn(last_arm, reward)\n", "\n", "Chooses before it learns"),
        ("return arm\n", "self.learn(last_arm, reward); return arm\n", None),
    ),
    ("stepper", ("if arm is not None", "if arm", "Never learns from arm 0")),
    ("unguarded", ("/ self.N)", "/ (self.N + 1e-5))", UNTRIED)),
    ("unguarded", ("/ self.N)", "/ np.maximum(self.N, 1))", UNTRIED)),
    ("unguarded", ("np.argmax(U)", "np.argmin(U)", "Picks the worst arm")),
    ("ucb", ("math.log(t) / n", "math.log(n) / n", "The arm's count in place of t")),
    ("ucb", ("self.N[arm] += 1", "assert 0 <= reward <= 1; self.N[arm] += 1", None)),
    (
        "gradient",
        (
            "self.H[others] -= step * self.pi[others]",
            "w = np.exp(self.H - self.H.max()); self.H[others] -= step * (w / w.sum())[others]",
            "π is recomputed between arms",
        ),
    ),
    (
        "gradient",
        (
            "self.H[others] -= step * self.pi[others]",
            "self.H -= step * self.pi",
            "The chosen arm is updated twice",
        ),
    ),
    (
        "gradient",
        (
            "rng.choice(len(self.H), p=self.pi)",
            "self.pi.argmax()",
            "Always takes the likeliest arm",
        ),
    ),
    (
        "softmax",
        ("dart -= weight", "pass", "The draw does not add up the probabilities"),
        ("dart < 0", "dart < weight", None),
    ),
    ("thompson", ("beta(a, b)", "beta(b, a)", "Successes and failures are swapped")),
    (
        "thompson",
        ("self.a + self.wins, self.b + self.losses", "self.wins, self.losses", "A missing prior"),
    ),
    (
        "thompson",
        (
            "self.a + self.wins, self.b + self.losses",
            "self.wins + 1e-6, self.losses + 1e-6",
            "A missing prior",
        ),
    ),
    (
        "thompson",
        (
            "self.a + self.wins, self.b + self.losses",
            "np.maximum([self.wins, self.losses], 1)",
            "A missing prior",
        ),
    ),
    ("thompson", ("rng.beta(a, b)", "a / (a + b)", "The mean in place of a draw")),
    ("thompson", ("self.losses[arm] += 1", "pass", "Failures are not counted")),
    (
        "thompson",
        (
            "self.b + self.losses",
            "self.b + self.losses + self.wins",
            "Every pull counts as a failure",
        ),
    ),
    (
        "thompson",
        (
            "self.a + self.wins, self.b + self.losses",
            "2 + self.wins, 2 + self.losses",
            "The wrong prior",
        ),
    ),
    ("normal", ("np.sqrt(variance)", "variance", "A variance for a standard deviation")),
    ("conjugate", ("np.sqrt(variance)", "variance", "A variance for a standard deviation")),
    ("normal", ("rng.normal(mean, np.sqrt(variance))", "mean", "The mean in place of a draw")),
    ("normal", ("np.sqrt(variance)", "self.sigma", "The spread does not shrink")),
    ("normal", ("mean = variance * self.S / self.sigma**2", "mean = self.S", "Adds up rewards")),
    ("klucb", ("self.kl(p, q) <=", "self.kl(q, p) <=", "The arguments of kl are swapped")),
    ("klucb", ("n * self.kl", "self.kl", "The level is not divided by N")),
    ("klucb", ("<= level", "> level", "The search keeps the wrong half")),
    ("klucb", (" + (1 - p) * math.log((1 - p) / (1 - q))", " + 0", "kl lacks a term")),
    ("klucb", ("math.log(t) +", "t +", "The level lacks its logarithm")),
    ("exp3", ("reward / self.p[arm]", "reward", "The reward is not divided by its probability")),
    ("exp3", ("exp(0.1 / len(self.w)", "exp(0.1", "The exponent is not divided by k")),
    (
        "exp3",
        (
            "0.9 * self.w / self.w.sum() + 0.1 / len(self.w)",
            "self.w / self.w.sum()",
            "No uniform exploration",
        ),
    ),
    ("commit", ("self.t % k", "self.t // 5", None)),
    ("commit", ("self.best is None", "True", "Never commits")),
    ("commit", ("self.t < 5 * k", "self.t < 5", "Commits too early")),
    ("commit", ("self.t % k", "rng.integers(k)", "Explores at random")),
    ("tuned", ("np.minimum", "np.maximum", "max in place of min")),
    ("tuned", (" - mean**2", " - 0", "The variance is wrong")),
    ("tuned", (" + np.sqrt(2 * x)", " + 1e-12", "The variance has no margin")),
    ("discounted", ("self.N *= 0.95", "pass", "The counts do not fade")),
    (
        "discounted",
        ("self.S *=", "self.S[arm] *=", "Only the pulled arm fades"),
        ("self.N *=", "self.N[arm] *=", None),
    ),
    ("ridge", ("np.outer(self.x, self.x)", "self.x @ self.x.T", "No outer product")),
    ("ridge", ("+= reward * self.x", "+= self.x", "b leaves out the reward")),
    ("careful klucb", ("self.c * math", "0 * math", "The wrong weight on log(log(t))")),
    ("prior", ("self.a + self.wins, self.b +", "1 + self.wins, 1 +", "Ignores the prior")),
    ("nightly", ("self.steps % 3 == 0 and len(self.inbox) > 2", "self.inbox", "Does not wait")),
    ("ucb", ("math.log(t)", "math.log(1000)", "t does not grow")),
    ("annealing", ("sum(self.N) + 1", "len(self.N) + 1", "Never cools")),
    (
        "normal",
        (
            "rng.normal(mean, np.sqrt(variance))",
            "mean + np.sqrt(variance) * rng.normal()",
            "One draw for all arms",
        ),
    ),
    ("commit", ("self.t < 5 * k", "self.t <= 5 * k", "Explores too long")),
    (
        "epsilon",
        (
            "if rng.random() < self.epsilon:",
            "self.lost = rng.random() < self.epsilon\n        if self.lost:",
            "Does not learn when it explores",
        ),
        ("self.N[arm] += 1", "if self.lost: return\n        self.N[arm] += 1", None),
    ),
    (
        "epsilon",
        (
            "if rng.random() < self.epsilon:",
            "self.kept = rng.random() < self.epsilon\n        if self.kept:",
            OTHER,
        ),
        ("self.N[arm] += 1", "if not self.kept: return\n        self.N[arm] += 1", None),
    ),
    # Two or three mistakes at once.
    ("epsilon", ARGMAX, BY_T),
    ("epsilon", ARGMAX, NO_LAST),
    ("epsilon", BY_T, NO_LAST),
    ("epsilon", BY_T, NO_GREEDY),
    ("epsilon", BACKWARDS, ARGMAX),
    ("epsilon", GLOBAL, BY_T),
    ("epsilon", KEPT_N, ARGMAX),
    ("epsilon", INTEGERS, NO_LAST),
    ("epsilon", ARGMAX, BY_T, NO_LAST),
    ("constant", BY_N, ARGMAX),
    ("ucb", SWAPPED, UCB_FIRST),
    ("ucb", SWAPPED, LIST_BY_T),
    ("gradient", SIGN, H_OVERFLOW),
    ("gradient", SIGN, ("self.baseline * self.mean", "0", "No baseline")),
    ("softmax", Q_OVERFLOW, LIST_BY_T),
    # Mistakes that the checker has no name for.
    ("epsilon", ("< self.epsilon", "< self.epsilon * (self.N.sum() < 500)", "ε shrinks over time")),
    ("epsilon", ("rng.random() < self.epsilon", "self.N.sum() % 10 == 9", OTHER)),
    ("epsilon", ("rng.integers(k)", "round(rng.random() * (k - 1))", OTHER)),
    ("epsilon", ("rng.integers(k)", "rng.integers(min(k, 5))", OTHER)),
    ("epsilon", ("(reward - self.Q[arm])", "(max(reward, 0) - self.Q[arm])", OTHER)),
    ("epsilon", ("self.N[arm] += 1", "self.N[arm] = min(self.N[arm] + 1, 10)", OTHER)),
    ("epsilon", ARGMAX, ("(reward - self.Q[arm])", "(abs(reward) - self.Q[arm])", OTHER)),
    ("ucb", ("/ n)", "/ (n + 1))", OTHER)),
    ("shares", ("if total else None", "if total else np.eye(len(self.Q))[0]", OTHER)),
    ("hopeful shares", ("self.Q / total", "self.Q**2 / (self.Q**2).sum()", OTHER)),
    ("ridge", ("np.outer(self.x, self.x)", "self.x @ self.x * np.eye(len(self.x))", OTHER)),
    ("ridge", ("self.b[arm] +=", "self.b[arm] =", OTHER)),
]
EDITED = {
    f"{name}: {'; '.join(edit[1].strip().partition(chr(10))[0] for edit in edits)}": Case(
        edited(RIGHT[name].agent, *(edit[:2] for edit in edits)),
        RIGHT[name].like,
        frozenset(edit[2] for edit in edits if edit[2]),
    )
    for name, *edits in EDITS
}
WRONG = {name: case for name, case in EDITED.items() if case.causes}
RIGHT |= {name: case for name, case in EDITED.items() if not case.causes}
