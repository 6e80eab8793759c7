"""Running the chapters and building the site. Nothing in the checkout's chapters is rewritten."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient

from .release import both_versions
from .timing import Rows, duration, once, times

ROOT = Path(__file__).parents[1]
START_TIMER = """
from numba.core import event
event.register("numba:compile", compiler_timer := event.TimingListener())
with event.trigger_event("numba:compile"):  # so that it has a duration
    pass
"""


def execute(version: Path, name: str) -> float:
    """Run a version's chapter on that version's library. Return the seconds spent compiling."""
    notebook = nbformat.read(version / "chapters" / name, as_version=4)
    first, last = map(nbformat.v4.new_code_cell, (START_TIMER, "print(compiler_timer.duration)"))
    notebook.cells = [first, *notebook.cells, last]
    NotebookClient(notebook).execute(
        cwd=version / "chapters", env=os.environ | {"PYTHONPATH": str(version)}
    )
    return float(last.outputs[0].text)


@contextmanager
def nothing_compiled() -> Iterator[None]:
    with TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        yield


def chapters() -> Rows:
    """Chapters.

    Each notebook from top to bottom in a new kernel: first with nothing compiled, then again. The
    first run's time in the compiler is by Numba's own timer, beside that of 0.1.0's chapter.
    """
    with both_versions() as (release, checkout):
        for path in sorted((checkout / "chapters").glob("*.ipynb")):
            with nothing_compiled():
                began = time.perf_counter()
                now = execute(checkout, path.name)
                first, again = (
                    time.perf_counter() - began,
                    once(partial(execute, checkout, path.name)),
                )
            row = {"chapter": path.stem, "first": duration(first), "again": duration(again)}
            row |= {"compiling": duration(now), "in 0.1.0": "", "speed-up": ""}
            if (release / "chapters" / path.name).exists():
                with nothing_compiled():
                    then = execute(release, path.name)
                row |= {"in 0.1.0": duration(then), "speed-up": times(then / now)}
            yield row


def site() -> Rows:
    """The site.

    A whole build into an empty folder.
    """
    with TemporaryDirectory() as folder:
        command = [str(Path(sys.executable).with_name("jupyter-book")), "build", str(ROOT)]
        build = partial(subprocess.check_output, [*command, "--path-output", folder])
        yield {"task": "`jupyter-book build`", "time": duration(once(build))}
