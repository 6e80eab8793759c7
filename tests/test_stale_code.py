"""Compiled code is never stale: what runs is what is written now, whatever the cache holds."""

import functools
import os
import shutil
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest
from catalogue import assert_same, coins

import banditlib as bl
from banditlib.agents import action_values
from banditlib.compiler.reach import Reach
from banditlib.simulation import compiling

SIZE = {"runs": 3, "steps": 30, "rng": 0}
SOURCE = """
class Mine:
    def start(self, k): pass
    def select(self, rng): return helpers.arm() + {}
    def update(self, arm, reward): pass
"""


def always(arm):
    return lambda *_: arm


@pytest.fixture(autouse=True)
def compile_even_small_jobs(monkeypatch):
    monkeypatch.setattr(compiling, "PLAIN_WORK", 0)


def pulls_only_the_best(agent, **how):
    return bl.simulate(agent, coins(), **SIZE, **how).summary().optimal.item() == 1


@pytest.mark.parametrize("what", ["subclass", "instance", "class", "wraps", "helper", "start"])
def test_a_patch_runs_as_written(what, monkeypatch):
    def start(self, k):
        original(self, k)
        self.Q[1], self.N[1] = 1e9, 1e9
        starts.append(k)

    agent, original, starts = bl.EpsilonGreedy(0), bl.ActionValues.start, []
    assert not pulls_only_the_best(agent)
    if what == "subclass":
        agent = type("EpsilonGreedy", (bl.EpsilonGreedy,), {"select": always(1)})(0)
    elif what == "instance":
        agent.select = always(1)
    elif what == "class":
        monkeypatch.setattr(bl.EpsilonGreedy, "select", always(1))
    elif what == "wraps":
        wrapper = functools.wraps(bl.EpsilonGreedy.select)(always(1))
        monkeypatch.setattr(bl.EpsilonGreedy, "select", wrapper)
    elif what == "helper":
        monkeypatch.setattr(action_values, "argmax", always(1))
    else:
        monkeypatch.setattr(bl.ActionValues, "start", start)
    assert pulls_only_the_best(agent)
    assert len(starts) == (SIZE["runs"] if what == "start" else 0)


def test_a_class_or_its_helper_redefined_without_a_file_runs_as_now_written():
    helpers, regrets = types.ModuleType("helpers"), []
    for helper, shift in [(0, 0), (0, 1), (1, 1)]:
        scope = {"helpers": helpers}
        exec(f"def arm(): return {helper}", vars(helpers))
        exec(SOURCE.format(shift), scope)
        regrets.append(bl.simulate(scope["Mine"](), coins(), **SIZE, jit=True).runs.regret[0])
    assert regrets == pytest.approx([18, 0, 9])


SUBCLASS = """
class Mine(bl.UCB):
    def update(self, arm, reward): super().update(arm, reward)
    def select(self, rng): return {}
"""


def test_a_method_that_calls_super_survives_an_edit_elsewhere_in_its_class():
    for arm in (0, 1):
        scope = {"bl": bl}
        exec(SUBCLASS.format(arm), scope)
        assert pulls_only_the_best(scope["Mine"](1), jit=True) == (arm == 1)


@pytest.mark.parametrize(
    ("source", "first", "second"),
    [
        ("def f(): return {}", "1", "1.0"),
        ("def f(): return {}", "0.0", "-0.0"),
        ("X = {}\ndef f(): return X", "1", "True"),
        ("X = (1, {})\ndef f(): return X", "1", "1.0"),
        ("X = np.zeros(5000); X[2500] = {}\ndef f(): return X", "0", "1e-20"),
        ("def f(x={}): return x", "1", "2"),
        ("def f(*, x={}): return x", "1", "2"),
        ("f = (lambda x: lambda: x)({})", "1", "2"),
        ("def g(): return {}\ndef f(): return [g() for _ in range(2)]", "1", "2"),
        ("X = (lambda: {},)\ndef f(): return X[0]()", "1", "2"),
        ("class C: x = {}\ndef f(): return C.x", "1", "2"),
        ("class B:\n def g(): return {}\nclass C(B): pass\ndef f(): return C.g()", "1", "2"),
        ("from numpy import {} as g\ndef f(): return g(1)", "argmax", "argmin"),
        ("import {} as m\ndef f(): return m.log(0)", "math", "numpy"),
    ],
)
def test_the_fingerprint_changes_with_the_behaviour_and_only_then(source, first, second):
    def fingerprint(value):
        scope = {"np": np}
        exec(source.format(value), scope)
        return Reach().trace(scope["f"])

    assert fingerprint(first) == fingerprint(first) != fingerprint(second)


SCRIPT = """
import sys, banditlib as bl
from numba.core import event
assert bl.__file__.startswith(sys.argv[1])
with event.install_recorder("numba:compile") as compilations:
    compiled, plain = (
        bl.simulate({0: bl.EpsilonGreedy(0.1)}, bl.Testbed(3), runs=3, steps=50, rng=0, jit=jit)
        .curve(0, "regret")[0][-1] for jit in (True, False)
    )
assert compiled == plain
print(compiled, len(compilations.buffer))
"""


class Installation:
    """A copy of the package with a cache of its own, run in new processes."""

    def __init__(self, folder):
        self.folder, self.package = folder, folder / "banditlib"

    def run(self, **variables):
        """The result, and whether it had to be compiled."""
        inherited = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
        command = [sys.executable, "-B", "-W", "error", "-c", SCRIPT, str(self.folder)]
        out = subprocess.check_output(command, cwd=self.folder, env=inherited | variables).split()
        return float(out[0]), out[1] != b"0"


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    copy = Installation(tmp_path_factory.mktemp("warm"))
    skip = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(bl.__file__).parent, copy.package, ignore=skip)
    copy.result, compiled = copy.run()
    assert compiled
    return copy


@pytest.fixture
def copy(warm, tmp_path):
    shutil.copytree(warm.package, tmp_path / "banditlib")
    return Installation(tmp_path)


def test_a_new_process_loads_from_the_cache(copy, warm):
    assert copy.run() == (warm.result, False)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("agents/action_values.py", "return 1 / float", "return 0.01 / float"),
        ("choice.py", "int(rng.random() * k)", "int((1 - rng.random()) * k)"),
        ("simulation/loop.py", "regret += gap", "regret += 2 * gap"),
    ],
)
def test_an_edit_to_the_library_takes_effect(copy, warm, file, old, new):
    path = copy.package / file
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    result, compiled = copy.run()
    assert compiled
    assert result != warm.result


def test_a_damaged_cache_costs_only_time(copy, warm):
    (path,) = copy.package.rglob("loop_*.bin")
    data = path.read_bytes()
    start = len(data) // 20  # within the machine code, where unpickling would notice nothing
    path.write_bytes(data[:start] + bytes(4000) + data[start + 4000 :])
    assert copy.run() == (warm.result, True)
    assert copy.run() == (warm.result, False)


def test_a_cache_shared_with_another_processor_is_never_loaded(copy, warm):
    other = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert copy.run(**other) == (warm.result, True)
    assert len(list(copy.package.rglob("loop_*.bin"))) == 2  # neither can replace the other's


def test_nowhere_to_write_a_cache_costs_only_time(copy, warm):
    blocked = copy.package / "compiler" / "__pycache__"
    shutil.rmtree(blocked)
    blocked.touch()  # a file in the folder's place stops even root, whom permissions do not
    assert copy.run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (warm.result, True)


def test_parameters_are_data_and_not_part_of_the_compiled_code():
    for epsilon in (0, 1):
        agent = bl.EpsilonGreedy(epsilon)
        assert_same(*(bl.simulate(agent, coins(), **SIZE, jit=jit) for jit in (True, False)))
