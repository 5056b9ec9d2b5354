"""What a workload reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    """CPU time, and peak resident memory where it was measured."""

    seconds: float
    megabytes: float | None = None

    def net_of(self, baseline: "Cost") -> "Cost":
        """What is left after the baseline. Noise can make the difference negative, so it stops at a small floor."""
        seconds = max(self.seconds - baseline.seconds, 0.001)
        if self.megabytes is None or baseline.megabytes is None:
            return Cost(seconds)
        return Cost(seconds, max(self.megabytes - baseline.megabytes, 0.1))

    def per(self, count: int) -> "Cost":
        return Cost(self.seconds / count)


@dataclass(frozen=True)
class Ratio:
    """foreshape's time against a peer's. A missed target is shown, and never fails the run."""

    work: str
    peer: str
    ours: Cost
    theirs: Cost
    target: float | None = None


@dataclass(frozen=True)
class Growth:
    """Cost by size for each library, foreshape first. It becomes the plot `name`.svg."""

    name: str
    work: str
    unit: str
    reference_size: int
    series: dict[str, dict[int, Cost]]


@dataclass(frozen=True)
class Fact:
    """A claim that does not depend on timing. One that does not hold fails the run."""

    claim: str
    measured: str
    holds: bool


Result = Ratio | Growth | Fact
