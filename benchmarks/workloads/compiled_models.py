"""Compiled models, against loops by hand and ONNX Runtime on one thread; compiled_models/ has the sources.

They need what cpu_models.py does, whose PyTorch models give the weights and the results to check.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from suite.bench import Bench, execute
from suite.processes import Command
from suite.results import Alone, Cost, Ratio, Result
from workloads import cpu_models
from workloads.cpu_models import ONNX_RUNTIME, PYTORCH, best_in_turn

SOURCES = Path(__file__).with_suffix("")
LOOPS = "loops by hand"


@dataclass(frozen=True)
class Model:
    """`name` is that in cpu_models/models.py, and `type` that in C++."""

    name: str
    type: str
    inputs: int
    work: str
    peer: str
    target: float


MODELS = (
    *(Model(f"{cell}{width}", f"{cell}<1,{width}>", 1, f"one {cell.upper()} step of {width}", LOOPS, 1.15)
      for cell in ("gru", "lstm") for width in (16, 64)),
    Model("gru", "gru<2,24>", 2, "one GRU step of 24, with 2 inputs", LOOPS, 1.15),
    Model("mlp", "mlp", 40, "an MLP of widths 40, 150, 100 and 6", LOOPS, 1.15),
    Model("keywords", "keywords", 49 * 13, "a keyword spotter of 80 channels", ONNX_RUNTIME, 0.9),
    Model("mobilenet", "mobilenet", 3 * 112 * 112, "four MobileNetV2 blocks at 112×112", ONNX_RUNTIME, 0.9),
    Model("resnet", "resnet", 128 * 14 * 14, "a ResNet stage of 128 channels at 14×14", ONNX_RUNTIME, 1.1),
    *(Model(f"wavenet{count}", "wavenet", count, f"a WaveNet of 8 layers and 8 channels, in blocks of {count}",
            ONNX_RUNTIME, 0.5) for count in (1, 16, 64)),
)


def build(bench: Bench, source: str, model_type: str = "") -> tuple[Path, Cost]:
    name = "".join(filter(str.isalnum, f"{Path(source).stem}{model_type}"))
    return cpu_models.build(bench, SOURCES / source, name, f"-DMODEL={model_type}")


def run(bench: Bench) -> Iterator[Result | Alone]:
    python, onnxruntime = cpu_models.peer_paths()
    peers = cpu_models.available_peers(python, onnxruntime)
    if PYTORCH not in peers:
        print(f"compiled_models: left out; see {Path(cpu_models.__file__).name}", file=sys.stderr)
        return
    has_runtime = ONNX_RUNTIME in peers and not bench.smoke
    models = [model for model in (MODELS[:1] if bench.smoke else MODELS) if model.peer == LOOPS or has_runtime]
    # The other family may be writing files of the same names.
    folder = bench.scratch / SOURCES.name
    folder.mkdir(exist_ok=True)
    execute([python, cpu_models.SOURCES / "models.py", "export" if has_runtime else "write", folder, "gpt2",
             *(model.name for model in models)])

    plans = {model_type: build(bench, "with_plan.cpp", model_type) for model_type in {model.type for model in models}}
    loops = {model.type: build(bench, "by_hand.cpp", model.type) for model in models if model.peer == LOOPS}
    decoder = None if bench.smoke else build(bench, "decoder.cpp")[0]
    runtime = cpu_models.build_onnxruntime(bench, onnxruntime, "runtime_for_plans") if has_runtime else None
    for model in models:
        if model.peer == LOOPS and not bench.smoke:
            yield Ratio(f"building {model.work} at -O3, compiled", LOOPS, plans[model.type][1], loops[model.type][1], 8)

    yield Alone()
    seconds = "0" if bench.smoke else "0.1"
    for model in models:
        floats = folder / f"{model.name}.floats"
        if runtime and model.peer == ONNX_RUNTIME:
            peer: Command = [runtime, floats, seconds, floats.with_suffix(".onnx")]
        else:
            peer = [loops[model.type][0], floats, seconds, str(model.inputs)]
        ours, theirs = best_in_turn(bench, [plans[model.type][0], floats, seconds, str(model.inputs)], peer)
        yield Ratio(f"{model.work}, compiled", model.peer, ours, theirs, model.target)
    if decoder:
        floats = folder / "gpt2.floats"
        others: list[Command] = [[runtime, floats, seconds, floats.with_suffix(".onnx")]] if runtime else []
        step, appending, reading, *of_runtime = best_in_turn(bench, [decoder, floats, seconds], *others)
        for theirs in of_runtime:
            yield Ratio("a GPT-2 step of width 320 after 100 tokens, compiled", ONNX_RUNTIME, step, theirs, 0.8)
        yield Ratio("a token at a context of 4,096, compiled", "the same without appending", appending, reading, 1.05)
