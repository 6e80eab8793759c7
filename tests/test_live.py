"""The Python behind the editors in the page, and what is fetched for them, without a browser."""

import json
import sys

import catalogue
import numpy as np
import pytest
from sphinx.errors import ExtensionError

import banditlib as bl
from tools.exercises import CHAPTERS, exercises
from tools.live import fetching
from tools.live.inpage.playground import AGENTS, BANDITS, OWN_BANDIT
from tools.live.inpage.requests import answer
from tools.live.inpage.running import MOST_OUTPUT, run_code
from tools.live.starters import BLANK, race_lines, starter

CHECK = 'with bl.self_check("double") as check:\n    check.call(double, 2, gives=4)'


def ask(task, code, **arguments):
    """The verdict, all that was printed, and each drawing."""
    posted = []
    answer(json.dumps({"task": task, "code": code, **arguments}), posted.append)
    *messages, verdict = map(json.loads, posted)
    output = "".join(message["text"] for message in messages if message["kind"] == "output")
    return verdict, output, [message for message in messages if message["kind"] == "curves"]


def judge(code):
    return ask("exercise", code, given="import banditlib as bl", check=CHECK)[:2]


def race(code=BLANK, bandit="the ten-armed testbed", rivals=(), runs=2, steps=20):
    return ask("race", code, bandit=bandit, rivals=rivals, runs=runs, steps=steps)


def test_the_verdict_outlives_a_flood_of_prints():
    verdict, output = judge("def double(x):\n    print('x' * 10**6)\n    return 2 * x")
    assert verdict["state"] == "passed"
    assert output == "x" * MOST_OUTPUT + "\n[Only the first 10,000 characters are shown.]"


def test_a_huge_error_is_capped_too():
    assert len(judge("raise ValueError('x' * 10**6)")[0]["text"]) < MOST_OUTPUT + 100


def test_the_last_expression_is_shown_as_in_a_notebook():
    assert judge("def double(x):\n    return 2 * x\n\ndouble('a')")[1] == "'aa'\n"


def test_a_run_sees_nothing_of_the_last():
    assert judge("double = lambda x: 2 * x")[0]["state"] == "passed"
    assert "NameError" in judge("")[0]["text"]
    assert judge("import numpy as np\nnp.random.seed = bl.self_check = 0")[0]["state"] == "error"
    assert judge("import numpy as np\ncallable(np.random.seed)")[1] == "True\n"


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("import sys\nsys.exit(3)", 2, "SystemExit: 3"),
        ("if True:\nx = 1", 2, "IndentationError"),
        ("x = 1\nreturn x", 2, "'return' outside function"),
        ("def double(x):\n    return bl.UCB(-x)\ndouble(1)", 2, "c must be"),
        ("def double(x):\n\n    return y", 3, "NameError"),
        ("def double(x):\n    return 3 * x", None, "Your answer:  6"),
    ],
)
def test_a_verdict_blames_the_readers_line_and_no_other(code, line, words):
    verdict, _ = judge(code)
    assert verdict["line"] == line
    assert words in verdict["text"]
    assert ".py" not in verdict["text"]


def test_a_crash_under_the_checker_or_in_a_race_blames_its_line():
    code = BLANK.replace("rng.integers(self.k)", "rng.integers(self.arms)")
    line = code[: code.index("self.arms")].count("\n") + 1
    assert ask("check", code)[0]["line"] == race(code)[0]["line"] == line


def test_code_without_an_agent_is_told_what_to_add():
    assert "agent = Mine()" in ask("check", "class Mine:\n    pass")[0]["text"]
    assert "defines no `bandit`" in race(bandit=OWN_BANDIT)[0]["text"]


def test_the_playground_offers_every_agent():
    public = {type(agent).__name__ for agent in catalogue.AGENTS} & set(bl.__all__)
    assert {type(agent).__name__ for agent in AGENTS.values()} == public


@pytest.mark.parametrize("name", AGENTS)
def test_a_starter_is_a_copy_that_plays_as_the_librarys_agent(name):
    names = run_code(starter(AGENTS[name]))
    assert type(names["agent"]).__module__ == "__main__"
    assert repr(names["like"]) == repr(AGENTS[name])
    contextual = hasattr(names["agent"], "observe")
    bandit = bl.CueBandit([[0, 1], [1, 0]]) if contextual else bl.BernoulliBandit([0.3, 0.6])
    pair = {"copy": names["agent"], "library": AGENTS[name]}
    results = bl.simulate(pair, bandit, runs=2, steps=40, rng=0, jit=False)
    np.testing.assert_array_equal(*(results.curve(label, "reward")[0] for label in pair))


def test_an_answer_that_is_an_agent_gets_its_lines_for_the_playground():
    found = [e for path in CHAPTERS.glob("[0-9]*.ipynb") for e in exercises(path) if race_lines(e)]
    assert found
    for exercise in found:
        names = run_code(f"{exercise.answer}\n{race_lines(exercise)}", exercise.given)
        assert type(names["agent"]).__module__ == "__main__", exercise.heading
        assert type(names["like"]).__module__.startswith("banditlib"), exercise.heading


@pytest.fixture
def without_numba(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)


@pytest.mark.usefixtures("without_numba")
@pytest.mark.parametrize("bandit", BANDITS)
def test_every_rival_races_or_is_said_to_sit_out(bandit):
    verdict, output, drawings = race(bandit=bandit, rivals=list(AGENTS))
    assert verdict["state"] == "info", verdict["text"]
    assert "yours" in drawings[-1]["table"]
    for name in AGENTS:
        assert (f"\n{name} sits out" in f"\n{output}") != (f"\n{name}  " in drawings[-1]["table"])


def test_a_race_is_drawn_after_each_batch_and_ends_at_the_runs_asked_for():
    code = f"{BLANK}bandit = bl.BernoulliBandit([0.4, 0.6])"
    _, _, drawings = race(code, OWN_BANDIT, runs=5, steps=5000)
    assert [drawing["table"].split()[0] for drawing in drawings] == ["2", "4", "5"]


@pytest.mark.parametrize("sizes", [{"runs": 0}, {"runs": None}, {"steps": 1.5}, {"steps": 10**9}])
def test_a_race_of_an_impossible_size_is_refused(sizes):
    verdict, _, drawings = race(**sizes)
    assert f"{next(iter(sizes))} must be" in verdict["text"]
    assert not drawings


def test_every_fetched_package_is_pinned():
    modules = fetching.fetched() / "node_modules"
    files = [*modules.glob("*/package.json"), *modules.glob("@*/*/package.json")]
    packages = [json.loads(file.read_bytes()) for file in files]
    found = {p["name"]: p["version"] for p in packages if not p["name"].startswith("@esbuild/")}
    assert found == json.loads((fetching.HERE / "package.json").read_bytes())["dependencies"]


def test_only_the_first_build_fetches_and_a_failed_fetch_leaves_nothing(monkeypatch, tmp_path):
    folder = fetching.fetched()
    monkeypatch.setattr(fetching, "NPM", [sys.executable, "-c", "raise SystemExit('no network')"])
    assert fetching.fetched() == folder
    monkeypatch.setattr(fetching, "CACHE", tmp_path)
    with pytest.raises(ExtensionError, match="with npm:\nno network"):
        fetching.fetched()
    assert list(tmp_path.iterdir()) == []
