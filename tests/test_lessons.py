"""Every chapter welcomes edits, quotes itself truly, and has self-checks that work.

For one chapter: python -m pytest tests/test_lessons.py -k 05_
"""

import ast
import json
import re
import subprocess
import sys
import unicodedata
from dataclasses import asdict

import nbformat
import pytest
from edits import called, edited
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

from banditlib.lessons.claims import NOTE
from tools.exercises import CHAPTERS, exercises, tagged
from tools.notebooks import complaints

ASKS_FOR_CODE = re.compile(
    r"(^|[.?:] )(Write|Implement|Race|Simulate|Plot|Run|Test)\b|\b(write|as) `\w+\(|test your",
    flags=re.MULTILINE,
)
WITH_NUMPY_ALONE = """
import json, sys
sys.modules.update(dict.fromkeys(["pandas", "matplotlib", "numba", "scipy", "seaborn", "PIL"]))
verdicts = []
for exercise in json.load(sys.stdin):
    empty = exercise["stub"].replace("raise NotImplementedError", "pass")
    for attempt in (exercise["answer"], exercise["stub"], empty):
        names = {"__name__": "__main__"}
        for source in (exercise["given"], attempt, exercise["check"]):
            exec(source, names)
        verdicts.append(names["check"].message)
print(json.dumps(verdicts))
"""


@pytest.fixture(params=sorted(CHAPTERS.glob("[!.]*.ipynb")), ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def notebook(path):
    return nbformat.read(path, as_version=4)


@pytest.fixture
def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def opens(node, name):
    return isinstance(node, ast.With) and called(node.items[0].context_expr) == name


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def plain(text):
    """Text without Markdown, TeX or spaces, so that a quotation can be found in it."""
    text = re.sub(r"\]\([^)]*\)|\\[,;! ]|\\(text|mathrm)\b", "", text)
    text = re.sub(r"\\(?:var)?([A-Za-z]+)", symbol, text)
    return re.sub(r"[\s$*`{}\[\]>]", "", text).replace("−", "-").lower()


def symbol(command):
    """The character for a TeX command, or else its name, as for ``\\ln``."""
    name = command[1]
    try:
        return unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('ambda', 'amda')}")
    except KeyError:
        return {"times": "×", "le": "≤", "ge": "≥", "sqrt": "√", "approx": "≈"}.get(name, name)


def test_only_claims_and_self_checks_assert(code):
    for cell in code:
        body = ast.parse(cell.source).body
        if tagged(cell, "claim"):
            assert tagged(cell, "hide-cell"), cell.source
            for block in body:
                assert opens(block, "bl.claim"), f"outside a claim: {ast.unparse(block)}"
                assert nodes(block, ast.Assert), f"checks nothing: {ast.unparse(block)}"
            continue
        assert "bl.claim(" not in cell.source, f"lacks the tag `claim`: {cell.source}"
        for node in body:
            if not (tagged(cell, "self-check") and opens(node, "bl.self_check")):
                assert not nodes(node, ast.Assert), f"a bare assert: {ast.unparse(node)}"


def test_claims_quote_the_chapter(notebook, code):
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    texts += [cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "") for cell in code]
    calls = [call for cell in code for call in nodes(ast.parse(cell.source), ast.Call)]
    texts += [ast.unparse(word.value) for c in calls for word in c.keywords if word.arg == "alt"]
    texts = [plain(text) for text in texts]
    quotes = [ast.literal_eval(call.args[0]) for call in calls if called(call) == "bl.claim"]
    assert quotes

    def is_found(quote):
        pattern = ".*".join(re.escape(plain(part)) for part in quote.split("..."))
        return any(re.search(pattern, text) for text in texts)

    assert [quote for quote in quotes if not is_found(quote)] == []


def test_the_stored_outputs_hold_no_false_claim_or_failed_self_check(notebook):
    assert complaints(notebook) == []


def test_the_lesson_uses_no_name_from_a_claim_or_a_solution(code):
    """A claim may stop halfway, and a workbook has no solutions."""
    writer = {}
    for cell in code:
        tree = ast.parse(cell.source)
        names = nodes(tree, ast.Name)
        written = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        written |= {node.name for node in nodes(tree, ast.FunctionDef | ast.ClassDef)}
        read = {name.id for name in names} - written - {arg.arg for arg in nodes(tree, ast.arg)}
        for name in read & writer.keys():
            if tagged(writer[name], "claim"):
                assert tagged(cell, "claim"), f"{name} was last set in a claim: {cell.source}"
            if tagged(writer[name], "solution") and not tagged(cell, "solution"):
                assert tagged(cell, "self-check"), f"{name} is a solution's: {cell.source}"
        writer |= dict.fromkeys(written, cell)


def test_folds_say_what_they_are_and_hide_no_note_verdict_or_figure(code):
    for cell in code:
        folds = cell.metadata.get("jupyter", {})
        if folds.get("source_hidden"):
            assert cell.source.startswith("# "), "run `make notebooks`"
        if tagged(cell, "claim") or tagged(cell, "self-check"):
            assert not folds.get("outputs_hidden"), "run `make notebooks`"
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert not tagged(cell, "hide-cell"), f"use `hide-input` for a figure: {cell.source}"


def test_an_exercise_that_asks_for_code_has_a_stub_and_a_self_check(path, code):
    found = exercises(path)
    for exercise in found:
        if ASKS_FOR_CODE.search(exercise.question) or exercise.stub or exercise.check:
            assert exercise.stub, exercise.heading
            assert "with bl.self_check(" in exercise.check, exercise.heading
    stubs = sum("stub" in cell.metadata for cell in code)
    checks = sum(tagged(cell, "self-check") for cell in code)
    assert 0 < stubs == checks == sum(bool(exercise.stub) for exercise in found)


def test_self_checks_pass_answers_and_report_stubs_with_numpy_alone(path, tmp_path):
    coded = [exercise for exercise in exercises(path) if exercise.stub]
    outcome = subprocess.run(
        [sys.executable, "-c", WITH_NUMPY_ALONE],
        input=json.dumps([asdict(exercise) for exercise in coded]),
        cwd=tmp_path,  # where there is no data folder
        capture_output=True,
        text=True,
    )
    assert outcome.returncode == 0, outcome.stderr
    verdicts = iter(json.loads(outcome.stdout.splitlines()[-1]))
    for exercise in coded:
        to_mend = "NotImplementedError" not in exercise.stub
        for status in ("PASSED", "NOT YET" if to_mend else "NOT STARTED", "NOT YET"):
            verdict = next(verdicts)
            assert verdict.startswith(status), f"{exercise.heading}\n{verdict}"


def has_picture(cell):
    return any("image/png" in output.get("data", {}) for output in cell.outputs)


@pytest.fixture(scope="module")
def kernel():
    """One kernel serves every chapter, since starting one takes longer than most chapters do."""
    manager = AsyncKernelManager()
    options = ["--HistoryManager.enabled=False", "--InlineBackend.print_figure_kwargs={'dpi': 40}"]
    run_sync(manager.start_kernel)(cwd=CHAPTERS, extra_arguments=options)
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


def test_an_edited_chapter_runs_to_the_end_with_notes(notebook, code, kernel):
    drawing = [cell.id for cell in code if has_picture(cell)]
    for cell in code:
        if not (tagged(cell, "self-check") or tagged(cell, "given") or "stub" in cell.metadata):
            cell.source = edited(cell.source)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset_selective -f ."))
    client = NotebookClient(notebook, km=kernel, allow_errors=True)
    client.execute()
    client.kc.stop_channels()
    errors = [
        f"{output.ename}: {output.evalue}\nin the edited cell {cell.id}:\n{cell.source}"
        for cell in code
        for output in cell.outputs
        if output.output_type == "error"
    ]
    if errors:
        pytest.fail("\n\n".join(errors), pytrace=False)
    assert any(NOTE in complaint for complaint in complaints(notebook))
    # With `make test-floors`, these two catch what old releases of pandas and Matplotlib do.
    assert [cell.id for cell in code if has_picture(cell)] == drawing
    printed = "".join(output.get("text", "") for cell in code for output in cell.outputs)
    assert not re.findall(r".*(?:Future|Deprecation)Warning: .*", printed)
