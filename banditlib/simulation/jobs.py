"""A job is one agent's part in an experiment. It plays any block of runs, plain or compiled."""

from collections.abc import Generator, Hashable, Iterator, MutableSequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from ..compiler import Uncompilable
from ..copying import Original
from ..packing import left_out_of_copies
from ..primitives import Prefetched
from ..protocols import Agent, Bandit
from ..seeding import seeded_globals
from ..validation import PullError, Rng
from .loop import RUN, STEP, WIDTH, Block, Players, Streams, play
from .tally import Endings, Moments, Tally

if TYPE_CHECKING:
    from ..compiler import Kernel

GLOBAL_STREAM = len(Streams._fields)  # seeds ``random`` and ``np.random``
Clock = MutableSequence[int] | np.ndarray


@dataclass
class Request:
    """What all the agents of an experiment are asked to do."""

    runs: int
    steps: int
    scored: int  # the final steps that count toward a run's score
    k: int
    d: int | None  # the features of a context, if the bandit has one
    history: bool
    identifying: bool
    jit: bool | None
    entropy: list[int]
    prefetching: bool  # whether the bandit's numbers may be drawn ahead


@dataclass
class Job:
    """One agent's part in an experiment. ``agent`` and ``bandit`` are only ever copied."""

    label: Hashable
    agent: Agent
    bandit: Bandit
    request: Request
    ours: bool  # whether the agent and the bandit are both the library's, unpatched
    kernel: "Kernel | None" = field(default=None, repr=False)

    @property
    def sizes(self) -> tuple[int, ...]:
        """What ``start`` is told: the number of arms, and of features if the agent sees them."""
        k, d = self.request.k, self.request.d
        return (k, d) if d is not None and hasattr(self.agent, "observe") else (k,)

    def players(self) -> Generator[Players, None, None]:
        """A fresh agent and bandit for each run. They are copied as one, to keep their links."""
        original = Original((self.agent, self.bandit))
        while True:
            with original.fresh_start() as (agent, bandit):
                with left_out_of_copies(bandit):  # PerContext copies its agent, perhaps an oracle
                    agent.start(*self.sizes)
                yield Players(agent, bandit)

    def shortened(self, steps: int) -> "Job":
        """The same job for a trial of a few steps, which keeps every pull."""
        return replace(self, request=replace(self.request, steps=steps, scored=steps, history=True))

    def seed(self, runs: range, stream: int = GLOBAL_STREAM) -> np.random.SeedSequence:
        return np.random.SeedSequence(
            np.array([*self.request.entropy, runs.start, stream], np.uint32)
        )

    def tally(self, runs: int) -> Tally:
        return Tally.empty(runs, self.request.steps, self.request.history, self.request.identifying)

    def arguments(
        self, runs: range, tally: Tally, clock: Clock
    ) -> tuple[Streams, Block, bool | None, bool | None, Endings | None]:
        """What the loop takes after the players."""
        steps, pull = self.request.steps, self.bandit.pull
        agent, problem, noise = (np.random.SFC64(self.seed(runs, i)) for i in range(GLOBAL_STREAM))
        kind = Prefetched if self.request.prefetching else Rng
        rngs = Streams(Rng(agent), kind(problem), kind(noise))
        block = Block(
            runs=len(runs),
            steps=steps,
            k=self.request.k,
            first_scored=steps - self.request.scored,
            trail=np.empty(WIDTH * steps),
            moments=Moments(*(table.ravel() for table in tally.moments)),
            outcomes=tally.outcomes,
            keep_history=int(self.request.history),
            history=tally.history,
            clock=clock,
        )
        # functools.wraps copies the mark to a pull that has not earned it
        moving = not hasattr(pull, "stationary") or hasattr(pull, "__wrapped__")
        return rngs, block, len(self.sizes) > 1 or None, moving or None, tally.endings

    def run(self, runs: range, clock: Clock, given: Iterator[Players] | None = None) -> Tally:
        """Play one block, on fresh players unless some are given.

        An error gains the agent, run and step where it arose.
        """
        tally = self.tally(len(runs))
        rngs, block, contextual, moving, endings = self.arguments(runs, tally, clock)
        try:
            if self.kernel:
                self.kernel.run(rngs, block, contextual, moving, endings)
            else:
                block = block._replace(trail=block.trail.data)  # a memoryview is set quickest
                with seeded_globals(self.seed(runs)), closing(self.players()) as fresh:
                    players = given or fresh
                    play(
                        players, rngs, block, contextual=contextual, moving=moving, endings=endings
                    )
        except Exception as error:
            where = f"agent {self.label!r}, run {runs[clock[RUN]] + 1}, step {clock[STEP] + 1}"
            if isinstance(error, PullError):
                raise ValueError(f"{error} ({where})") from None
            if isinstance(error, Uncompilable):
                raise self.refusal(f"for {where}, {error}") from None
            error.add_note(f"This happened to {where}.")
            raise
        tally.runs = len(runs)
        return tally

    def refusal(self, reason: object) -> Uncompilable:
        names = f"{type(self.agent).__name__} on {type(self.bandit).__name__}"
        return Uncompilable(f"Cannot compile {names}: {reason} (Or drop jit=True.)")
