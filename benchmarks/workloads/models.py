"""The model examples as they stand, includes counted, against merely including a peer."""

from collections.abc import Iterator

from suite.bench import ROOT, Bench
from suite.preludes import EIGEN_HEADER, HANA_HEADER
from suite.results import Ratio, Result

# File, title, and the target against Eigen.
MODELS = (("mlp", "MLP", None), ("resnet50", "ResNet-50", 1), ("unet", "U-Net", None), ("gpt2", "GPT-2", 1),
          ("llama", "Llama", 1))


def run(bench: Bench) -> Iterator[Result]:
    for name, title, eigen_target in MODELS[:1] if bench.smoke else MODELS:
        work = f"{title}, includes counted"
        cost = bench.file_cost(ROOT / "examples" / "models" / f"{name}.cpp")
        yield Ratio(work, "including boost/hana.hpp", cost, bench.include_cost(HANA_HEADER), target=8)
        yield Ratio(work, "including Eigen/Core", cost, bench.include_cost(EIGEN_HEADER), eigen_target)
