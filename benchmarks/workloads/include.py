"""What the include alone costs."""

from collections.abc import Iterator

from suite.bench import Bench
from suite.preludes import HANA_HEADER
from suite.results import Ratio, Result


def run(bench: Bench) -> Iterator[Result]:
    yield Ratio("including foreshape.hpp", "including boost/hana.hpp", bench.include_cost("foreshape/foreshape.hpp"),
                bench.include_cost(HANA_HEADER), target=2)
