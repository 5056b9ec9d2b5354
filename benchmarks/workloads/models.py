"""The model examples as they stand, includes counted, against merely including a peer."""

from collections.abc import Iterator

from suite.bench import ROOT, Bench
from suite.preludes import EIGEN_HEADER, HANA_HEADER
from suite.results import Ratio, Result

FOLDER = ROOT / "examples" / "models"
TITLES = {"gpt2": "GPT-2", "llama": "Llama", "mlp": "MLP", "moe": "Mixture of experts", "qwen3": "Qwen3",
          "resnet50": "ResNet-50", "swin": "Swin-T", "unet": "U-Net", "whisper": "Whisper"}
# These should compile in less time than Eigen takes to include.
WITHIN_EIGEN = ("resnet50", "gpt2", "llama")


def run(bench: Bench) -> Iterator[Result]:
    # A model is a header, and a program of the same name that proves it.
    names = sorted(header.stem for header in FOLDER.glob("*.hpp") if header.with_suffix(".cpp").exists())
    for name in ["mlp"] if bench.smoke else names:
        work = f"{TITLES.get(name, name)}, includes counted"
        cost = bench.file_cost(FOLDER / f"{name}.cpp")
        yield Ratio(work, "including boost/hana.hpp", cost, bench.include_cost(HANA_HEADER), target=8)
        if name in WITHIN_EIGEN:
            yield Ratio(work, "including Eigen/Core", cost, bench.include_cost(EIGEN_HEADER), target=1)
