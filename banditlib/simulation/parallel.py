"""Hands blocks to threads or to a cluster, and pools them in a fixed order."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol, runtime_checkable

from ..introspection import is_library
from ..validation import count
from .compiling import prepared
from .jobs import Clock, Job
from .loop import RUN, STEP, STOP, new_clock
from .progress import progress_bar
from .tally import Tally

JIT_HINT = "Your classes are running as plain Python. simulate(..., jit=True) can compile them."
HINTS_GIVEN: set[str] = set()


@runtime_checkable
class Cluster(Protocol):
    """What is used of a Dask ``Client``."""

    def get_executor(self, *, pure: bool) -> Executor: ...

    def nthreads(self) -> dict[str, int]: ...


Workers = int | Cluster | None


def count_workers(workers: Workers) -> int:
    """The number of threads that ``workers`` stands for."""
    if workers is None:
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
    if isinstance(workers, Cluster):
        return max(1, sum(workers.nthreads().values()))
    return count("workers", workers, 1024)


def run_elsewhere(job: Job, block: range) -> Tally:
    """Play a block on a cluster's worker, which compiles for itself."""
    if is_library(job.agent) and is_library(job.bandit) and not job.ours:
        raise ValueError("a patch to a library class does not reach a cluster: use a subclass")
    return prepared(job).run(block, new_clock())


class Schedule:
    """Plays every block of every job. Few are under way at once, which bounds the memory."""

    def __init__(self, jobs: list[Job], blocks: list[range], workers: Workers) -> None:
        self.jobs, self.blocks, self.threads = jobs, blocks, count_workers(workers)
        self.cluster = workers if workers and isinstance(workers, Cluster) else None
        self.pending: deque[tuple[Tally, Callable[[], Tally], Clock]] = deque()
        self.runs, self.steps, self.pooled = blocks[-1].stop, jobs[0].request.steps, 0

    def fraction_done(self) -> float:
        under_way = sum(clock[RUN] + clock[STEP] / self.steps for *_, clock in self.pending.copy())
        return float(self.pooled + under_way) / (self.runs * len(self.jobs))

    def hint(self) -> str:
        """Advice for a job that has turned out long. It is given once in a process."""
        plain = any(job.request.jit is None and not job.ours for job in self.jobs)
        if not plain or JIT_HINT in HINTS_GIVEN:
            return ""
        HINTS_GIVEN.add(JIT_HINT)
        return JIT_HINT

    def run(self) -> list[Tally]:
        jobs = self.jobs if self.cluster else [prepared(job) for job in self.jobs]
        tallies = [job.tally(self.runs) for job in jobs]
        pool = (
            self.cluster.get_executor(pure=False)
            if self.cluster
            else ThreadPoolExecutor(self.threads)
        )
        try:
            with progress_bar(self.fraction_done, self.hint):
                for job, tally in zip(jobs, tallies, strict=True):
                    for block in self.blocks:
                        self.pending.append((tally, *self.begin(pool, job, block)))
                        self.pool_down_to(2 * self.threads)
                self.pool_down_to(0)
        finally:
            for *_, clock in self.pending:
                clock[STOP] = 1
            pool.shutdown(wait=not self.cluster)  # without waiting, Dask cancels what is left
        return tallies

    def begin(self, pool: Executor, job: Job, block: range) -> tuple[Callable[[], Tally], Clock]:
        """A function that gives the block's tally, and the block's clock."""
        if not (self.cluster or job.kernel):  # plain Python gains nothing from threads
            plain_clock = [0, 0, 0]
            return lambda: job.run(block, plain_clock), plain_clock
        clock = new_clock()
        task = (run_elsewhere, job, block) if self.cluster else (job.run, block, clock)
        future = pool.submit(*task)
        return lambda: result_of(future), clock

    def pool_down_to(self, most: int) -> None:
        while len(self.pending) > most:
            tally, finish, _ = self.pending[0]
            part = finish()
            tally.add(part)
            self.pending.popleft()
            self.pooled += part.runs


def result_of(future: Future[Tally]) -> Tally:
    while not future.done():
        with suppress(TimeoutError):  # on Windows, Ctrl-C cannot end an endless wait
            future.exception(timeout=0.2)
    return future.result()
