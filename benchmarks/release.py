"""This checkout beside the last release, which is taken from git. Each runs in new processes."""

import io
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .processes import python
from .timing import Rows, duration, once, times

ROOT = Path(__file__).parents[1]
RELEASE = "57ee4a2"  # version 0.1.0
FOLDERS = ("banditlib", "chapters")
ROUNDS = 3
COINS = "bl.BernoulliBandit([i / 11 for i in range(1, 11)])"
RACES = {  # the agent, the bandit and the runs of 1,000 steps
    "ε-greedy": ("EpsilonGreedy(0.1)", "bl.Testbed()", 2000),
    "UCB": ("UCB(2)", "bl.Testbed()", 2000),
    "gradient": ("Gradient(0.1)", "bl.Testbed()", 2000),
    "softmax": ("Softmax(0.2)", "bl.Testbed()", 2000),
    "Exp3": ("Exp3(0.1)", COINS, 2000),
    "KL-UCB": ("KLUCB()", COINS, 250),
}
TIMED = """
import timeit, banditlib as bl
call = lambda: bl.simulate(bl.{}, {}, runs={}, steps=1000, rng=0).curves
print(min(timeit.repeat(call, number=1, repeat=10)))
"""
FIRST = "import banditlib as bl\nbl.simulate(bl.UCB(2), bl.Testbed(), rng=0, {})"


@contextmanager
def both_versions() -> Iterator[tuple[Path, Path]]:
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, *FOLDERS], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder), ROOT


def using(version: Path, code: str, **variables: str) -> str:
    return python(f"import sys; sys.path.insert(0, {str(version)!r})\n{code}", **variables)


def cold(version: Path, code: str) -> float:
    with TemporaryDirectory() as cache:
        return once(lambda: using(version, code, NUMBA_CACHE_DIR=cache))


def row(name: str, rounds: list[list[float]]) -> dict[str, str]:
    old, new = map(min, zip(*rounds, strict=True))
    return {
        "task": name,
        "0.1.0": duration(old),
        "now": duration(new),
        "speed-up": times(old / new),
    }


def against_release() -> Rows:
    """Against version 0.1.0.

    Runs of 1,000 steps on 10 arms, warm: 2,000 on the testbed, or for Exp3 and KL-UCB 2,000 and 250
    on Bernoulli arms. The last two rows time a whole new process with an empty cache.
    """
    with both_versions() as versions:
        for name, race in RACES.items():
            code = TIMED.format(*race)
            yield row(name, [[float(using(v, code)) for v in versions] for _ in range(ROUNDS)])
        for size in ("runs=10, steps=100", "runs=2000, steps=1000"):
            rounds = [[cold(v, FIRST.format(size)) for v in versions] for _ in range(ROUNDS)]
            yield row(f"first call, {size}", rounds)
