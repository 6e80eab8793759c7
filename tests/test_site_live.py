"""Exercises and the Playground, with real Python in a real browser.

Python takes seconds to start, so the tests that can share a page do.
"""

import re
from copy import copy
from functools import cache

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from playwright.sync_api import expect
from site_fixtures import CHAPTERS, PHONE, ROOT, Reader

from tools.exercises import exercises
from tools.live.inpage.running import MOST_OUTPUT
from tools.live.markup import answer_name
from tools.pages import remove

pytest_plugins = ["site_fixtures"]

PATIENCE = 120_000  # milliseconds, for a machine that is busy with other tests
CODED = {
    f"{page.removeprefix('chapters/')}: {answer_name(exercise)}": exercise
    for page in CHAPTERS
    for exercise in exercises(ROOT / f"{page}.ipynb")
    if exercise.stub
}
PAGE, FIRST = "chapters/03_nonstationary", "03_nonstationary: weights_for"
UCB = """\
import numpy as np
import banditlib as bl

class Mine:
    def start(self, k):
        self.Q, self.N = np.zeros(k), np.zeros(k)

    def select(self, rng):
        if not self.N.all():
            return bl.argmax(-self.N, rng)
        t = self.N.sum() + 1
        return bl.argmax(self.Q + 2 * np.sqrt(np.log(t) / self.N), rng)

    def update(self, arm, reward):
        self.N[arm] += 1
        self.Q[arm] += (reward - self.Q[arm]) / self.N[arm]

agent, like = Mine(), bl.UCB(2)  # ε ≥ 0 survives a link
"""


class Bench:
    """One editor on a page, used as a reader would use it."""

    def __init__(self, page, name="playground"):
        self.page, self.root = page, page.locator(f'.bl-live[data-name="{name}"]')
        self.text = self.root.get_by_role("textbox", name=re.compile("^Your"))
        self.verdict, self.output = self.part("verdict"), self.part("output")

    def part(self, name):
        return self.root.locator(f".bl-{name}")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def write(self, code):
        self.part("code").click()
        self.text.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def run(self, code=None, button="Run"):
        """Press the button, wait for the end, and return the verdict's state."""
        if code is not None:
            self.write(code)
        self.button(button).click()
        expect(self.verdict).not_to_be_empty(timeout=PATIENCE)
        expect(self.button("Stop")).to_be_disabled()
        return self.verdict.get_attribute("data-state")

    def download(self):
        with self.page.expect_download() as download:
            self.button("Download").click()
        return download.value.suggested_filename, download.value.path().read_text("utf-8")


def requests_of(page):
    """A list that gathers the names of the editors' files, as the page or its worker asks."""
    names = []

    def note(request):
        if "/live/" in request.url:
            names.append(request.url.split("/live/")[1].split("?")[0])

    page.context.on("request", note)
    return names


@cache
def editors_of(site, name):
    only = SoupStrainer(id="exercises")
    page = BeautifulSoup((site / f"{name}.html").read_text("utf-8"), "html.parser", parse_only=only)
    return page.select(".bl-live")


@pytest.fixture(scope="module")
def shared(chromium, address, site):
    """One page with the editors of every chapter, as they were built, and so one Python."""
    page = BeautifulSoup((site / f"{PAGE}.html").read_text("utf-8"), "html.parser")
    remove(page.article, "p, details, .cell, .math, .bl-live")  # they would slow each search
    for name in CHAPTERS:
        page.article.extend(map(copy, editors_of(site, name)))
    reader = Reader(chromium, address)
    reader.page.route(f"**/{PAGE}.html", lambda route: route.fulfill(body=str(page)))
    yield reader.open(PAGE)
    reader.page.close()
    assert reader.faults == []


@pytest.fixture
def bench(shared):
    return Bench(shared, FIRST)


@pytest.fixture
def idle_worker(reader):
    """Spares a test that runs no code the start of Python, which an edit would set off."""
    empty = {"content_type": "text/javascript"}
    reader.page.context.route("**/worker.js", lambda route: route.fulfill(**empty))


@pytest.mark.parametrize("name", CODED)
def test_an_exercise_fails_with_its_stub_and_passes_with_its_solution(shared, name):
    bench = Bench(shared, name)
    assert bench.run() in ("unwritten", "failed"), bench.verdict.text_content()
    assert bench.run(CODED[name].answer) == "passed", bench.verdict.text_content()
    expect(bench.verdict).to_contain_text("PASSED")
    expect(bench.output).not_to_contain_text("PASSED")


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("x = 1\ny = 1 / 0\nz = 3", "ZeroDivisionError"),
        ("x = 1\ndef weights_for(steps)\n    pass", "SyntaxError"),
        ("def weights_for(steps):\n    return np.zeros(3)[7]\n", "IndexError"),
        ("def again():\n    return again()\nagain()", "RecursionError"),
        ("x = 1\nimport pandas", "no pandas in the browser"),
        ("x = 1\ninput()", "EOFError"),
    ],
)
def test_an_error_shows_the_readers_line(bench, code, error):
    assert bench.run(code) in ("error", "failed")
    expect(bench.verdict).to_contain_text(error)
    expect(bench.verdict).to_contain_text("Line 2")
    expect(bench.verdict).not_to_contain_text("site-packages")
    expect(bench.part("blamed")).to_have_text(code.split("\n")[1])


def test_what_is_printed_or_raised_stays_text(bench):
    markup = r"<img src=x onerror=alert(1)> \(x\) $y$"
    bench.run(f"print({markup!r})\nraise ValueError({markup!r})")
    expect(bench.output).to_have_text(markup)
    expect(bench.verdict).to_contain_text(f"ValueError: {markup}")
    expect(bench.root.locator("img, mjx-container")).to_have_count(0)


def test_the_keyboard_can_indent_run_and_leave(bench):
    bench.write("if True:")
    keys = bench.page.keyboard
    keys.type("\nx = 6 / 2\nprint(x)")  # Enter indents, and / does not open the search
    keys.press("Shift+Tab")
    keys.press("Tab")
    assert bench.text.inner_text() == "if True:\n    x = 6 / 2\n    print(x)"
    keys.press("Shift+Enter")
    expect(bench.output).to_have_text("3.0", timeout=PATIENCE)
    keys.press("Escape")
    keys.press("Tab")
    expect(bench.button("Run")).to_be_focused()


def test_stop_ends_endless_output_and_keeps_the_code(bench):
    bench.write("while True: print('again')")
    bench.button("Run").click()
    expect(bench.output).to_contain_text("Only the first", timeout=PATIENCE)
    assert len(bench.output.text_content()) < MOST_OUTPUT + 100
    bench.button("Stop").click()
    expect(bench.part("status")).to_contain_text("Stopped")
    expect(bench.text).to_have_text("while True: print('again')")
    assert bench.run(CODED[FIRST].answer) == "passed"


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_editor_comes_between_its_question_and_its_solution(site, name):
    editors = editors_of(site, name)
    assert len(editors) == sum(bool(e.stub) for e in exercises(ROOT / f"{name}.ipynb"))
    for editor in editors:
        assert editor.find_parent("section").h3.text.startswith("Exercise")
        assert not editor.find_parent("details")
        assert "Solution" in editor.find_next("summary").text


def test_from_a_file_code_is_kept_reset_and_downloaded_but_not_run(chromium, site):
    reader = Reader(chromium, f"{site.as_uri()}/")
    bench = Bench(reader.open(PAGE), FIRST)
    expect(bench.root.get_by_text("make serve")).to_be_visible()
    bench.write("mine = 'ε'")
    bench.button("Run").click()
    expect(bench.part("offline")).to_be_focused()
    reader.page.reload()
    expect(bench.text).to_have_text("mine = 'ε'")

    name, program = bench.download()
    names = {}
    exec(program, names)
    assert (name, names["mine"], names["np"].__name__) == ("weights_for.py", "ε", "numpy")

    bench.button("Reset").click()
    expect(bench.text).to_contain_text("NotImplementedError")
    bench.button("Undo reset").click()
    expect(bench.text).to_have_text("mine = 'ε'")
    bench.button("Reset").click()
    reader.page.reload()
    expect(bench.button("Write your answer")).to_be_visible()
    reader.page.close()
    assert reader.faults == []


def test_a_failed_download_is_reported_and_run_tries_again(reader):
    reader.page.context.route("**/worker.js", lambda route: route.fulfill(status=404))
    bench = Bench(reader.open("chapters/playground"))
    asked = requests_of(reader.page)
    for _ in range(2):
        assert bench.run() == "error"
        expect(bench.verdict).to_contain_text("did not load")
    assert asked.count("worker.js") == 2
    reader.faults.clear()


def test_a_student_on_a_phone_writes_ucb_mends_it_and_races_it(reader):
    bench = Bench(reader.open("chapters/playground", PHONE))
    assert bench.run(UCB.replace("np.log(t)", "np.log10(t)")) == "failed"
    expect(bench.verdict).to_contain_text("logarithm")
    assert bench.run(UCB) == "passed"

    bench.root.get_by_label("Runs").fill("40")
    bench.root.get_by_label("Steps").fill("200")
    reader.page.evaluate("""() => {
        const table = document.querySelector(".bl-table");
        window.seen = [];
        new MutationObserver(() => seen.push(table.textContent)).observe(table, {childList: true});
    }""")
    assert bench.run(button="Race") == "info"
    assert [table.split()[0] for table in reader.page.evaluate("seen")] == ["20", "40"]
    chart = bench.part("chart")
    expect(chart.locator("svg[role=img] polygon[opacity]")).to_have_count(3)  # the bands
    expect(chart).to_contain_text("yours")
    expect(chart).to_contain_text("cumulative regret")
    bench.root.get_by_label("Show").select_option("reward")
    expect(chart).to_contain_text("average reward")

    bench.root.get_by_label("Runs").fill("10000")
    bench.button("Race").click()
    expect(bench.part("table")).to_contain_text(re.compile(r"^\d{3} runs"), timeout=PATIENCE)
    bench.button("Stop the race").click()
    expect(bench.button("Race")).to_be_focused()
    expect(chart).to_be_visible()
    for control in bench.root.locator(":is(button, select, input, pre, svg):visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= PHONE["width"]


@pytest.mark.usefixtures("idle_worker")
def test_a_link_carries_the_code_runs_nothing_and_spares_the_readers_draft(reader):
    bench = Bench(reader.open("chapters/playground"))
    bench.write(UCB)
    bench.root.get_by_role("combobox", name="Bandit").select_option("ten drifting arms")
    bench.button("Copy link").click()
    link = bench.part("address").input_value()
    bench.write("draft = 1")
    bench.root.get_by_role("combobox", name="Bandit").select_option("the ten-armed testbed")

    reader.page.goto("about:blank")
    asked = requests_of(reader.page)
    reader.page.goto(link)
    expect(bench.root.get_by_text("This code came in a link")).to_be_visible()
    expect(bench.root.get_by_role("combobox", name="Bandit")).to_have_value("ten drifting arms")
    assert bench.download() == ("my_agent.py", UCB)
    assert "worker.js" not in asked
    bench.root.get_by_label("Start from").select_option("UCB")
    expect(bench.text).to_contain_text("class MyUCB")
    bench.root.get_by_label("Start from").select_option("a blank agent")
    expect(bench.text).to_have_text("draft = 1")

    reader.page.goto(link[:-20])
    expect(bench.root.get_by_text("cut short")).to_be_visible()


@pytest.mark.usefixtures("idle_worker")
def test_nothing_loads_until_asked_and_an_answer_goes_to_the_playground(reader):
    name, asked = "10_your_own_agent: MyUCB", requests_of(reader.page)
    bench = Bench(reader.open("chapters/10_your_own_agent"), name)
    assert sorted(asked) == ["live.css", "loader.js"]
    bench.button("Write your answer").press("Enter")
    expect(bench.text).to_be_focused()
    assert asked[2:] == ["live.js"]
    assert reader.page.evaluate("String(getSelection())") == "raise NotImplementedError"

    bench.write(CODED[name].answer)
    bench.button("Race it").click()
    playground = Bench(reader.page)
    expect(playground.part("linked")).to_be_visible(timeout=PATIENCE)
    names = {}
    exec(playground.download()[1], names)
    assert names["bl"].check(names["agent"], like=names["like"]).passed
