"""Settings for every test, and for the kernels that nbval starts."""

import os
import runpy
import sys
from pathlib import Path

import pytest

os.environ["BANDITLIB_PROGRESS"] = "0"  # a bar would make outputs depend on the machine's speed
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already fill every core
os.environ["PYTHONSTARTUP"] = str(Path(__file__).parent / "tests" / "startup.py")  # for kernels
runpy.run_path(os.environ["PYTHONSTARTUP"])


def pytest_xdist_auto_num_workers():
    """One more than the cores, since each often waits for a kernel or a browser."""
    from banditlib.simulation.parallel import count_workers  # NumPy must load after the settings

    return count_workers(None) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    """Left to itself, nbval passes a cell that was saved without being run."""
    if hasattr(item, "cell") and item.cell.execution_count is None:
        pytest.fail("this cell was saved unexecuted: run `make notebooks`", pytrace=False)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
