"""Refuses classes whose runs learn from each other through a global or enclosed variable.

Such variables are not reset, since they are how notes are carried out of a run. Notes change
nothing that is played, so a few runs are played again, on copies of the variables as they were
and as they became.
"""

from contextlib import ExitStack

from ..copying import Original, Variable
from ..seeding import seeded_globals
from .jobs import Clock, Job
from .tally import Tally

TRIAL_RUNS, TRIAL_STEPS = 10, 500


def run_independently(job: Job, runs: range, clock: Clock) -> Tally:
    """``job.run``, with the check if this is the job's first block."""
    if job.kernel or job.ours or runs.start > 0:  # compiled code cannot change such a variable
        return job.run(runs, clock)
    variables = Original((job.agent, job.bandit)).left_alone
    before = values_of(variables)
    tally = job.run(runs, clock)
    after = values_of(variables)
    if before is None or after is None or before.is_like(after):
        return tally
    first = trial(job, variables, before)
    if first != trial(job, variables, after) and first == trial(job, variables, before):
        with seeded_globals(job.seed(runs)):
            pairs = zip(variables, before.copy(), after.copy(), strict=True)
        names = {v.name for v, old, new in pairs if not Original(old).is_like(Original(new))}
        raise ValueError(
            f"The runs of agent {job.label!r} are not independent: each acts on what the earlier "
            f"ones left outside the objects, in {' and '.join(sorted(names))}. "
            "Keep that in an attribute, and set it in the agent's start or the bandit's reset."
        )
    return tally


def values_of(variables: list[Variable]) -> Original[list[object]] | None:
    """None if one cannot be copied, as a file cannot: a trial would write to it."""
    try:
        return Original([variable.get() for variable in variables])
    except TypeError:
        return None


def trial(job: Job, variables: list[Variable], values: Original[list[object]]) -> list[bytes]:
    """The pulls of a few runs, each of which finds copies of these values in the variables."""
    short, pulls = job.shortened(min(job.request.steps, TRIAL_STEPS)), []
    for run in range(min(job.request.runs, TRIAL_RUNS)):
        with seeded_globals(job.seed(range(1))), ExitStack() as undo:
            for variable, value in zip(variables, values.copy(), strict=True):
                undo.callback(variable.set, variable.get())
                variable.set(value)
            pulls += [row.tobytes() for row in short.run(range(run, run + 1), [0, 0, 0]).history]
    return pulls
