"""What the include alone costs."""

from collections.abc import Iterator

from suite.bench import Bench
from suite.preludes import HANA_HEADER
from suite.results import Ratio, Result


def run(bench: Bench) -> Iterator[Result]:
    ours, theirs = bench.include_costs_in_turn("foreshape/foreshape.hpp", HANA_HEADER)
    yield Ratio("including foreshape.hpp", "including boost/hana.hpp", ours, theirs, target=2)
