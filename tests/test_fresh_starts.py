"""Every run starts from the objects as they were passed, however those keep their state."""

import functools
import random
import threading
from pathlib import Path

import numpy as np
import pytest
from catalogue import assert_same, coins

import banditlib as bl
from banditlib import introspection
from banditlib.copying import fresh_copy

SIZE = {"runs": 4, "steps": 30, "rng": 0}


class Counting:
    """Pulls the best arm for its first ten steps, which ``tick`` counts. start resets nothing."""

    def start(self, k):
        pass

    def select(self, rng):
        return int(self.tick() <= 10)

    def update(self, arm, reward):
        pass


class InAnAttribute(Counting):
    t = 0

    def tick(self):
        self.t += 1
        return self.t


class InItsClass(Counting):
    def tick(self):
        InItsClass.t = getattr(InItsClass, "t", 0) + 1
        return InItsClass.t


class InAListOfItsClass(Counting):
    seen = []  # noqa: RUF012

    def tick(self):
        self.seen.append(1)
        return len(self.seen)


class InAClosure(Counting):
    def __init__(self):
        t = 0

        def advance():
            nonlocal t
            t += 1

        self.advance, self.read = advance, lambda: t

    def tick(self):
        self.advance()
        return self.read()


class ThroughALambda(InAnAttribute):
    def __init__(self):
        self.rules = {"deep": [lambda: self.t], "partial": functools.partial(lambda: self.t)}

    def tick(self):
        super().tick()
        return min(self.rules["deep"][0](), self.rules["partial"]()) or 99


class ThroughADefault(InAnAttribute):
    def __init__(self):
        self.tick = lambda me=self: InAnAttribute.tick(me)


class InAMutableDefault(Counting):
    def tick(self, seen=[]):  # noqa: B006
        seen.append(1)
        return len(seen)


class ThroughABuiltinMethod(Counting):
    def __init__(self):
        self.seen = []
        self.note = self.seen.append

    def tick(self):
        self.note(1)
        return len(self.seen) or 99


class ThroughAView(Counting):
    def __init__(self):
        self.table = np.zeros((2, 3))
        self.row = self.table[1]

    def tick(self):
        self.row[2] += 1
        return self.table[1, 2] or 99


KINDS = [
    *(InAnAttribute, InItsClass, InAListOfItsClass, InAClosure, ThroughALambda),
    *(InAMutableDefault, ThroughADefault, ThroughABuiltinMethod, ThroughAView),
]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("wrap", [lambda agent: agent, bl.PerContext, bl.Delayed])
def test_no_state_reaches_another_run_or_a_later_call(kind, wrap):
    agent = wrap(kind())
    for _ in range(2):
        assert (bl.simulate(agent, coins(), **SIZE).runs.optimal * 30).tolist() == [10] * 4


def test_classes_are_left_as_they_were():
    bl.simulate([InItsClass(), InAListOfItsClass()], coins(), **SIZE)
    assert not hasattr(InItsClass, "t")
    assert InAListOfItsClass.seen == []


class Decaying(bl.EpsilonGreedy):
    def update(self, arm, reward):
        super().update(arm, reward)
        self.epsilon *= 0.99


class Wearing(bl.GaussianBandit):
    def pull(self, arm, rng):
        self.means[arm] -= 0.1
        return self.means[arm]


@pytest.mark.parametrize("jit", [False, True])
def test_a_decaying_parameter_and_a_bandit_that_wears_out_begin_afresh(jit):
    results = bl.simulate(Decaying(1), Wearing([0.0, 0.0]), runs=200, steps=2, rng=0, jit=jit)
    assert results.curves.reward[0] == pytest.approx(-0.1)
    assert results.curves.optimal[1] == pytest.approx(0.5, abs=0.11)  # it still explores


class Oracle(Counting):
    def __init__(self, means):
        self.means = means

    def select(self, rng):
        return int(np.argmax(self.means()))


BANDIT = bl.Testbed()


class OracleOfAGlobal(Counting):
    def select(self, rng):
        return int(np.argmax(BANDIT.means))


class OracleOfAnArray(Oracle):
    def select(self, rng):
        return int(np.argmax(self.means))


def test_an_agent_that_refers_to_the_bandit_refers_to_the_one_in_play():
    bandit = BANDIT
    oracles = [
        *(Oracle(lambda: bandit.means), Oracle(lambda: BANDIT.means)),
        *(OracleOfAGlobal(), OracleOfAnArray(bandit.means)),
    ]
    for wrap in (lambda agent: agent, bl.PerContext):
        results = bl.simulate([*map(wrap, oracles)], bandit, **SIZE)
        assert results.summary().optimal.tolist() == [1] * 4
    assert bl.simulate(oracles[-1], bandit, **SIZE, jit=True).summary().optimal.item() == 1
    assert bandit is BANDIT
    assert not bandit.means.any()


GENERATOR = np.random.default_rng()


class DrawsFromAGlobal(Counting):
    def select(self, rng):
        return int(GENERATOR.integers(3))


def test_a_global_generator_is_seeded_and_left_as_it_was():
    before = GENERATOR.bit_generator.state
    first, second = (bl.simulate(DrawsFromAGlobal(), coins(), **SIZE) for _ in range(2))
    assert_same(first, second)
    assert first.runs.regret.nunique() > 1
    assert GENERATOR.bit_generator.state == before


class Interrupted(Counting):
    """Draws from ``random``, and between its draws so does another thread, as Dask's do."""

    def __init__(self, noisy):
        self.noisy = noisy

    def select(self, rng):
        thread = threading.Thread(target=lambda: self.noisy and random.random())
        thread.start()
        thread.join()
        return random.randrange(3)


def test_other_threads_cannot_disturb_the_random_module():
    assert_same(*(bl.simulate(Interrupted(noisy), coins(), **SIZE) for noisy in (True, False)))


OUTSIDE = """
import itertools, numpy as np, banditlib as bl
Q, t, notes, memo, clock = np.zeros(3), 0, [], {{}}, itertools.count()
def helper():
    return len(notes)
class Mine:
    def start(self, k):
        global t
        {}
    def select(self, rng):
        return {}
    def update(self, arm, reward):
        global t
        Q[arm] += 0.1 * (reward - Q[arm])
        t += 1
        notes.append(arm)
"""


def with_globals(start, choice):
    scope = {}
    exec(OUTSIDE.format(start, choice), scope)
    return scope


@pytest.mark.parametrize("wrap", [lambda agent: agent, bl.Delayed, bl.PerContext])
@pytest.mark.parametrize(
    "choice", ["bl.argmax(Q, rng)", "int(t < 10)", "int(helper() < 10)", "int(next(clock) < 10)"]
)
def test_runs_that_learn_from_each_other_through_a_global_are_refused(choice, wrap):
    scope = with_globals("pass", choice)
    with pytest.raises(ValueError, match=r"not independent.* in Q and .*notes and t\."):
        bl.simulate(wrap(scope["Mine"]()), coins(), runs=10, steps=30, rng=0)
    assert (scope["notes"], scope["t"]) == ([], 0)  # so a second try is refused too


def test_a_bandit_that_counts_its_runs_counts_only_the_real_ones():
    seen, run = np.zeros(SIZE["runs"]), -1

    class Counted(bl.Testbed):
        def reset(self, rng):
            nonlocal run
            run += 1
            seen[run] += 1

    bl.simulate(bl.UCB(1), Counted(), **SIZE)
    assert seen.tolist() == [1] * SIZE["runs"]


def test_a_functions_attribute_is_such_a_variable():
    def tick():
        tick.t += 1
        return tick.t

    tick.t = 0
    with pytest.raises(ValueError, match=r"not independent.* in tick\.__dict__"):
        bl.simulate(type("Mine", (Counting,), {"tick": lambda _: tick()})(), coins(), **SIZE)


@pytest.mark.parametrize("way", ["array", "file", "bound method", "print"])
def test_looking_for_such_variables_adds_nothing_to_any_notes(way, tmp_path, capsys):
    path, array, listed, t = tmp_path / "notes.txt", np.zeros(120), [], 0
    add = listed.append

    def in_array():
        array[t] = 1

    def in_file():
        with open(path, "a") as file:
            file.write("1")

    note, count = {
        "array": (in_array, array.sum),
        "file": (in_file, lambda: len(path.read_text())),
        "bound method": (lambda: add(1), listed.__len__),
        "print": (lambda: print(), lambda: len(capsys.readouterr().out)),
    }[way]

    class Noting(InAnAttribute):
        def update(self, arm, reward):
            nonlocal t
            note()
            t += 1

    bl.simulate(Noting(), coins(), **SIZE)
    assert count() == t == 120


@pytest.mark.parametrize(
    ("start", "choice"),
    [
        ("pass", "1"),
        ("Q[:], t = 0, 0", "bl.argmax(Q, rng) if t > 5 else 2"),
        ("pass", "memo.setdefault('best', 1)"),
        ("pass", "int(np.random.default_rng().integers(3))"),  # it differs, but not for the notes
    ],
)
def test_notes_in_globals_come_out_whole_and_only_once(start, choice):
    scope = with_globals(start, choice)
    results = bl.simulate(scope["Mine"](), coins(), **SIZE, history=True)
    assert scope["notes"] == results.history.arm.tolist()


def test_an_object_that_is_its_own_copy_is_shared_on_purpose():
    class Shared:
        t = 0

        def __deepcopy__(self, memo):
            return self

    class Remembers(Counting):
        def __init__(self):
            self.shared = Shared()

        def tick(self):
            self.shared.t += 1
            return self.shared.t

    assert (bl.simulate(Remembers(), coins(), **SIZE).runs.optimal * 30).tolist() == [10, 0, 0, 0]


def test_an_installed_agent_begins_afresh_too(monkeypatch):
    monkeypatch.setattr(introspection, "INSTALLED", (str(Path(__file__).parent),))
    assert (bl.simulate(InAListOfItsClass(), coins(), **SIZE).runs.optimal * 30).tolist() == [
        10
    ] * 4


def test_a_read_only_table_is_shared_and_any_other_is_copied():
    fixed, free = np.zeros(3), np.zeros(3)
    fixed.setflags(write=False)
    copies = fresh_copy([fixed, free])
    assert copies[0] is fixed
    assert not np.shares_memory(copies[1], free)
