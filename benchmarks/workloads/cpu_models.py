"""Models on the CPU backend, op by op, against ONNX Runtime and PyTorch on one thread; cpu_models/ has the sources.

The models need PyTorch: TORCH_PYTHON, or else the Python in FORESHAPE_TORCH_DIR. The rows against ONNX Runtime also
need the onnx package in that Python, and FORESHAPE_ONNXRUNTIME_DIR. Both folders default to where .ci/run installs.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from suite.bench import ROOT, Bench, BenchError, execute
from suite.processes import Command
from suite.results import Alone, Cost, Fact, Ratio, Result

SOURCES = Path(__file__).with_suffix("")
ONNX_RUNTIME = "ONNX Runtime"
PYTORCH = "PyTorch"
MOST_KILOBYTES = 157


@dataclass(frozen=True)
class Model:
    name: str
    header: str
    work: str
    peer: str
    target: float


MODELS = (
    Model("mlp", "mlp", "an MLP of widths 40, 150, 100 and 6", ONNX_RUNTIME, 0.5),
    Model("gru", "sequence_models", "a GRU step of 24, in small ops", ONNX_RUNTIME, 0.5),
    Model("lstm", "sequence_models", "an LSTM step of 40, in small ops", ONNX_RUNTIME, 0.5),
    Model("keywords", "image_models", "a keyword spotter of 80 channels", ONNX_RUNTIME, 1.5),
    Model("mobilenet", "image_models", "four MobileNetV2 blocks at 112×112", ONNX_RUNTIME, 1.5),
    Model("resnet", "image_models", "a ResNet stage of 128 channels at 14×14", ONNX_RUNTIME, 1.5),
    Model("gpt2", "sequence_models", "a GPT-2 step of width 320 after 100 tokens", ONNX_RUNTIME, 1.5),
    Model("convnext", "image_models", "ConvNeXt-T at 224×224", PYTORCH, 1.0),
    Model("mobilenet_v3", "image_models", "MobileNetV3-S at 224×224", PYTORCH, 1.0),
)


def installed(variable: str, folder: str) -> Path:
    return Path(os.environ.get(variable, ROOT / "build" / folder)).resolve()


def can_import(python: Path, module: str) -> bool:
    try:
        execute([python, "-c", f"import importlib.util as util, sys; sys.exit(not util.find_spec('{module}'))"])
    except BenchError:
        return False
    return True


def build(bench: Bench, source: str | Path, name: str, *flags: str | Path) -> tuple[Path, Cost]:
    program = bench.scratch / f"cpu_{name}"
    level = ["-O0"] if bench.smoke else ["-O3", "-march=native", "-DNDEBUG", "-s"]
    return program, execute(bench.command(*level, SOURCES / source, "-o", program, *flags))[0]


def best_in_turn(bench: Bench, *commands: Command) -> list[Cost]:
    """The least of each time that the commands print."""
    rounds = [[float(time) for command in commands for time in execute(command)[1].split()]
              for _ in range(bench.repeats)]
    return [Cost(min(times)) for times in zip(*rounds)]


def one_token(bench: Bench, program: Path) -> Iterator[Result]:
    for width in (32,) if bench.smoke else (512, 4096):
        plain, *narrow = best_in_turn(bench, [program, str(width), "0" if bench.smoke else "0.05"])
        for dtype, cost in zip(("bf16", "f16"), narrow):
            yield Ratio(f"a `linear` of one token by `{dtype}[{width},{width}]`", "the same in `f32`", cost, plain, 1.0)


def peer_paths() -> tuple[Path, Path]:
    """The Python that has PyTorch, and ONNX Runtime's folder."""
    python = Path(os.environ.get("TORCH_PYTHON", installed("FORESHAPE_TORCH_DIR", "torch") / "bin" / "python"))
    return python, installed("FORESHAPE_ONNXRUNTIME_DIR", "onnxruntime")


def build_onnxruntime(bench: Bench, onnxruntime: Path, name: str) -> Path:
    headers, libraries = onnxruntime / "include" / "onnxruntime", onnxruntime / "lib"
    return build(bench, "with_onnxruntime.cpp", name, "-isystem", headers, "-isystem", headers / "core" / "session",
                 "-L", libraries, f"-Wl,-rpath,{libraries}", "-Wl,--allow-shlib-undefined", "-lonnxruntime")[0]


def available_peers(python: Path, onnxruntime: Path) -> list[str]:
    peers = []
    if can_import(python, "torch"):
        peers.append(PYTORCH)
        if can_import(python, "onnx") and (onnxruntime / "include" / "onnxruntime").is_dir():
            peers.append(ONNX_RUNTIME)
    return peers


def available_models(bench: Bench, python: Path, onnxruntime: Path) -> list[Model]:
    """Writes the files of those whose peer is installed."""
    peers = available_peers(python, onnxruntime)
    for peer in (ONNX_RUNTIME, PYTORCH):
        if peer not in peers:
            print(f"cpu_models: the rows against {peer} are left out; see {Path(__file__).name}", file=sys.stderr)
    models = [model for model in (MODELS[:1] if bench.smoke else MODELS) if model.peer in peers]
    for peer, command in ((ONNX_RUNTIME, "export"), (PYTORCH, "write")):
        if names := [model.name for model in models if model.peer == peer]:
            execute([python, SOURCES / "models.py", command, bench.scratch, *names])
    return models


def run(bench: Bench) -> Iterator[Result | Alone]:
    python, onnxruntime = peer_paths()
    models = available_models(bench, python, onnxruntime)
    built = {model.name: build(bench, "with_foreshape.cpp", model.name, f"-DMODEL={model.name}",
                               f'-DMODEL_HEADER="{model.header}.hpp"')
             for model in models or MODELS[:1]}
    if any(model.peer == ONNX_RUNTIME for model in models):
        runtime = build_onnxruntime(bench, onnxruntime, "onnxruntime")
    if not bench.smoke:
        program, cost = built.get("mlp") or build(bench, "with_foreshape.cpp", "mlp")
        empty = bench.write("cpu_include", "#include <foreshape/backends/cpu.hpp>\n")
        yield Ratio("building an MLP's program at -O3, includes counted", "including `backends/cpu.hpp`", cost,
                    execute(bench.command("-march=native", "-fsyntax-only", empty))[0])
        kilobytes = program.stat().st_size / 1000
        yield Fact(f"an MLP's stripped program is under {MOST_KILOBYTES} KB", f"{kilobytes:.0f} KB",
                   kilobytes < MOST_KILOBYTES)
    linear = build(bench, "one_token.cpp", "one_token")[0]

    yield Alone()
    seconds = "0" if bench.smoke else "0.2"
    for model in models:
        floats = bench.scratch / f"{model.name}.floats"
        peer: Command = [python, SOURCES / "models.py", "time", model.name, seconds]
        if model.peer == ONNX_RUNTIME:
            peer = [runtime, floats, seconds, floats.with_suffix(".onnx")]
        ours, theirs = best_in_turn(bench, [built[model.name][0], floats, seconds], peer)
        yield Ratio(f"{model.work}, op by op", f"{model.peer}, on one thread", ours, theirs, model.target)
    yield from one_token(bench, linear)
