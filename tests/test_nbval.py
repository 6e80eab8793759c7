"""nbval, as this project sets it up, notices a changed number, figure or explorer."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest

from tools.notebooks import refresh

ROOT = Path(__file__).parent.parent
CELLS = [
    "import banditlib as bl",
    "print(round(2 / 3, 2))",
    "fig, ax = bl.figure()\nlines = ax.plot([0, 1, 2], [0, 0.5, 1])",
    "bl.explore(lambda x: {'y': [0, 0.5 * x, 9]}, [1, 2])",
]
FALSIFIABLE = {"claim": "bl.claim('Two is even.')", "self_check": "bl.self_check('two')"}


def nbval(*paths, **options):
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "-rf", "-q", *paths]
    command += ["-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)


def store(path, sources):
    nbformat.write(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)]), path)
    refresh(path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A stored notebook, and others that were spoilt after they were stored."""
    folder = tmp_path_factory.mktemp("notebooks")
    store(folder / "stored.ipynb", CELLS)
    changed, unexecuted = (nbformat.read(folder / "stored.ipynb", as_version=4) for _ in range(2))
    for cell in changed.cells:
        cell.source = cell.source.replace("2 / 3", "2.1 / 3").replace("0.5", "0.52")
    unexecuted.cells[1].update(outputs=[], execution_count=None)
    nbformat.write(changed, folder / "changed.ipynb")
    nbformat.write(unexecuted, folder / "unexecuted.ipynb")
    for name, block in FALSIFIABLE.items():
        path = folder / f"{name}.ipynb"
        store(
            path, ["import banditlib as bl", f"with {block}:\n    assert 2 % 2 == 0, 'it is odd'"]
        )
        path.write_text(path.read_text("utf-8").replace("2 % 2", "3 % 2"), "utf-8")
    return folder


@pytest.fixture(scope="module")
def failures(folder):
    """For each notebook and each of its cells, what nbval has against it. One call does all."""
    nbval("-p", "conftest", "--rootdir", folder, "--junitxml", folder / "report.xml", folder)
    found = {}
    for cell in ElementTree.parse(folder / "report.xml").iter("testcase"):
        found.setdefault(Path(cell.get("classname")).stem, []).append("".join(cell.itertext()))
    return found


def test_storing_outputs_again_changes_nothing(folder):
    before = (folder / "stored.ipynb").read_bytes()
    refresh(folder / "stored.ipynb")
    assert (folder / "stored.ipynb").read_bytes() == before


def test_an_unchanged_notebook_passes(failures):
    assert failures["stored"] == [""] * 4


def test_a_changed_number_figure_or_explorer_fails(failures):
    first, *changed = failures["changed"]
    assert not first
    assert ["Cell outputs differ" in failure for failure in changed] == [True] * 3


@pytest.mark.parametrize("name", FALSIFIABLE)
def test_a_false_claim_or_a_failed_self_check_is_neither_stored_nor_passed(name, folder, failures):
    assert [*map(bool, failures[name])] == [False, True]
    path = folder / f"{name}.ipynb"
    falsified = path.read_bytes()
    with pytest.raises(SystemExit, match=r"Two is even|it is odd"):
        refresh(path)
    assert path.read_bytes() == falsified


def test_an_unexecuted_cell_fails(failures):
    assert [*map(bool, failures["unexecuted"])] == [False, True, False, False]


@pytest.mark.portable
def test_the_chapters_pass_on_one_core_without_numpys_vector_paths():
    wide = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    environment = {**os.environ, "NPY_DISABLE_CPU_FEATURES": " ".join(wide)}

    def one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    pin = one_core if hasattr(os, "sched_setaffinity") else None
    outcome = nbval("chapters", env=environment, preexec_fn=pin)
    assert outcome.returncode == 0, outcome.stdout[-5000:]
