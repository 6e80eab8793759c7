"""Refuses, before anything large is allocated, a job that would not fit in memory."""

import os
import pickle
from contextlib import suppress
from pathlib import Path

from ..agents.delayed import Delayed
from ..copying import fresh_copy
from ..introspection import is_library
from .jobs import Job
from .metrics import METRICS

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
ASSUMED_MEMORY = 16e9  # bytes, where the system does not tell
SURELY_FITS = 5e6  # bytes, for which the system is not even asked
SMALL_AGENT = 1000  # arms times features, below which an agent's size cannot matter
STEP_BYTES, RUN_BYTES, PULL_BYTES = 56 * len(METRICS), 50 * len(METRICS), 80  # with their tables
BLOCK_STEP_BYTES = 28 * len(METRICS)


def memory_limit() -> float:
    """Half of the memory in bytes: the machine's, or the container's if that is less."""
    sizes = [ASSUMED_MEMORY]
    if "SC_PHYS_PAGES" in getattr(os, "sysconf_names", ()):
        sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or "max" for one without a limit
            sizes.append(int(Path(path).read_bytes()))
    return min(sizes) / 2


def state_bytes(job: Job) -> int:
    """The size of a started library agent, judged from its sizes with one arm and with two."""
    k, *features = job.sizes
    small = k * max(features, default=1) < SMALL_AGENT and not isinstance(job.agent, Delayed)
    if small or not is_library(job.agent):
        return 0
    sizes = []
    for arms in (1, 2):
        agent = fresh_copy(job.agent)
        agent.start(arms, *features)
        buffers: list[pickle.PickleBuffer] = []  # a way to find every array that it holds
        pickle.dumps(agent, protocol=5, buffer_callback=buffers.append)
        sizes.append(sum(buffer.raw().nbytes for buffer in buffers))
    return sizes[0] + (k - 1) * (sizes[1] - sizes[0])


def require_memory(jobs: list[Job], runs: int, threads: int) -> None:
    """Count the arrays of the results, the tables made from them, and the blocks under way."""
    steps, history = jobs[0].request.steps, jobs[0].request.history
    under_way = min(2 * threads + 1, len(jobs) * runs)
    each = STEP_BYTES * steps + RUN_BYTES * runs + PULL_BYTES * runs * steps * history
    results = len(jobs) * each + BLOCK_STEP_BYTES * steps * under_way
    states = [state_bytes(job) for job in jobs]
    agents = sum(states) + max(states) * (3 + 2 * min(threads, under_way))
    if results + agents > SURELY_FITS and results + agents > memory_limit():
        advice = f"runs or steps{', or history=False' if history else ''}"
        raise MemoryError(
            f"{len(jobs)} agent(s) with {runs:,} runs of {steps:,} steps on {jobs[0].sizes[0]:,} "
            f"arms need about {(results + agents) / 1e9:,.1f} GB, over the limit of "
            f"{memory_limit() / 1e9:.1f} GB. "
            f"Use fewer {advice if results > agents else 'arms, features or workers'}."
        )
