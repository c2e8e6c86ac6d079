"""A benchmark, its goals, and what running it gives."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .timing import Cost, Missing

# pcgkit's cost for a scale, which is 1 or 10, and a number of threads.
Ours = Callable[[int, int], Cost]
# A cost, or why there is none.
Measured = Cost | str


@dataclass(frozen=True)
class Peer:
    name: str
    # For a scale.
    cost: Callable[[int], Cost]
    # Whether it can be run at ten times the size.
    scales: bool = False


@dataclass(frozen=True)
class Goal:
    """Bounds for two threads at one scale."""

    ratio: float | None = None
    seconds: float | None = None
    megabytes: float | None = None
    # The most that the time may be of that at scale 1.
    growth: float | None = None
    scale: int = 1


@dataclass(frozen=True)
class Job:
    name: str
    # What is done. What grows tenfold is in bold.
    work: str
    ours: Ours
    peer: Peer | None = None
    goals: tuple[Goal, ...] = ()

    def run(self) -> "Result":
        ours, theirs = {1: attempt(self.ours, 1, 2)}, {}
        one_thread, ours[10] = attempt(self.ours, 1, 1), attempt(self.ours, 10, 2)
        if self.peer:
            theirs = {scale: attempt(self.peer.cost, scale) for scale in ours if scale == 1 or self.peer.scales}
        if not all(agree(ours[scale], theirs[scale]) for scale in theirs):
            raise SystemExit(f"{self.name}: pcgkit and its peer disagree")
        return Result(self, ours, theirs, one_thread)


@dataclass(frozen=True)
class Result:
    job: Job
    # By scale.
    ours: dict[int, Measured]
    theirs: dict[int, Measured]
    one_thread: Measured

    def meets(self, goal: Goal) -> bool | None:
        """None if something was missing, and the rest of the goal is met."""
        ours, theirs = self.ours[goal.scale], self.theirs.get(goal.scale)
        if isinstance(ours, str):
            return None
        lead, growth = ratio(theirs, ours), ratio(ours, self.ours[1])
        bounds = [
            (lead and 1 / lead, goal.ratio and 1 / goal.ratio),
            (ours.seconds, goal.seconds),
            (ours.megabytes, goal.megabytes),
            (growth, goal.growth),
        ]
        verdicts = [None if value is None else value <= most for value, most in bounds if most is not None]
        return False if False in verdicts else None if None in verdicts else True

    def is_missed(self) -> bool:
        return any(self.meets(goal) is False for goal in self.job.goals)


def ratio(slow: Measured | None, fast: Measured) -> float | None:
    return slow.seconds / fast.seconds if isinstance(slow, Cost) and isinstance(fast, Cost) else None


def attempt(measure: Callable[..., Cost], *arguments: int) -> Measured:
    try:
        return measure(*arguments)
    except Missing as missing:
        return str(missing)


def agree(ours: Measured, theirs: Measured) -> bool:
    if isinstance(ours, str) or isinstance(theirs, str) or theirs.answer is None:
        return True
    found, expected = ours.answer or {}, theirs.answer
    return found.keys() == expected.keys() and all(
        # Heights have single precision.
        math.isclose(found[key], expected[key], rel_tol=1e-6 if key == "slope" else 1e-9)
        for key in expected
    )
