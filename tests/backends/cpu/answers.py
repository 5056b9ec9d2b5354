"""Prints PyTorch's answers to the calls in the CPU backend's tests. agreement.hpp makes the same tensors in C++.

Usage: answers.py > answers.txt

In a test, `NAME = t.uniform<...>(...)` and `NAME = t.listed<...>({...})` make a tensor, `NAME = ...;  // PYTHON`
derives one, and `t.equals("PYTHON", ...)`, `t.rounds`, `t.sums` and `t.refuses` are calls. A line of the output has the
dtype and that Python, and then each seed's answer, with tabs between them.
"""

import importlib
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import models
import peers
from models import noise

torch: Any = importlib.import_module("torch")  # by name, so that mypy passes where it is not installed

SEED_COUNT = 3
SAMPLE_COUNT = 12
LISTED_SAMPLE_COUNT = 48
DTYPES = {"bool": torch.bool, "f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64,
          "c64": torch.complex64, "c128": torch.complex128, "f8e8m0": torch.float8_e8m0fnu,
          **{f"f8{name}": getattr(torch, f"float8_{name}") for name in ("e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz")},
          **{f"{kind[0]}{n}": getattr(torch, f"{kind}{n}") for kind in ("int", "uint") for n in (8, 16, 32, 64)}}
TRIAL = re.compile(r"for_(each|one)_seed<(.*?)>(.*?)\n  }\);", re.DOTALL)
STEP = re.compile(r"auto (?P<made>\w+) =\s+t\.(?P<maker>uniform|listed)<(?P<type>[^>]*)>\((?P<arguments>[^;]*)\);"
                  r"|auto (?P<derived>\w+) = .*; +// (?P<python>.*)"
                  r'|t\.(?P<check>equals|rounds|sums|refuses)\(\s*"(?P<call>.*?)",')


def sizes_of(seed: int) -> dict[str, int]:
    draws = noise(100 * seed, 6).tolist()
    ranges = {"E": (1, 3), "B": (1, 3), "T": (2, 6), "H": (5, 6), "W": (5, 16), "N": (8, 28)}
    sizes = {name: int(least + draw * count) for draw, (name, (least, count)) in zip(draws, ranges.items())}
    return sizes | {"N": 2 * sizes["N"] + 1} | {0: {"E": 0}, 1: {"T": 1}}.get(seed, {})


def converted(numbers: Any, dtype: Any) -> Any:
    """Small floats are rounded from a float, as in C++."""
    return (numbers.float() if dtype.is_floating_point and dtype.itemsize < 4 else numbers).to(dtype)


def uniform(stream: int, dtype: Any, shape: list[int], least: float = -1, limit: float = 1) -> Any:
    numbers = least + (limit - least) * noise(stream, math.prod(shape) * (2 if dtype.is_complex else 1))
    if dtype.is_complex:
        numbers = torch.complex(numbers[::2], numbers[1::2])
    elif not dtype.is_floating_point:
        numbers = numbers.floor()
    return converted(numbers, dtype).reshape(shape)


def widened(tensor: Any) -> Any:
    return tensor.cdouble() if tensor.is_complex() else tensor.double() if tensor.is_floating_point() else tensor


def numbers_in(tensor: Any) -> Any:
    return (torch.view_as_real(tensor) if tensor.is_complex() else tensor).double().flatten()


def hash_of(result: Any) -> str:
    numbers = numbers_in(result) + 0
    exact = numbers.masked_fill(numbers.isnan(), math.nan).view(torch.int64)
    total = 0
    for element in (exact if result.is_floating_point() or result.is_complex() else result.flatten()).tolist():
        bits = int(element) % 2**64
        total = ((total ^ bits ^ bits >> 32) + 1) * 0x9E3779B97F4A7C15 % 2**64
    return f"{total >> 32:x}"


def errors_and_samples(result: Any, precise: Any, sample_count: int) -> str:
    own, wanted = numbers_in(result), numbers_in(precise)
    # What is too large for the dtype must be infinite.
    rounded = numbers_in(precise.to(result.dtype))
    wanted = torch.where(rounded.isinf(), rounded, wanted)
    errors = (own - wanted).abs().nan_to_num(0, 0)
    largest = [max(each.tolist(), default=0) for each in (errors, (errors / wanted.abs()).nan_to_num(0, 0),
                                                          wanted.abs().nan_to_num(0, 0))]
    positions = torch.linspace(0, len(wanted) - 1, min(len(wanted), sample_count)).round().long().tolist()
    weighted = math.fsum(((noise(1, len(wanted)) - 0.5) * wanted.nan_to_num(7, 11, -11)).tolist())
    # Where PyTorch overflows on the way, it sets no standard.
    positions = [i for i in positions if own[i].isfinite() or not wanted[i].isfinite()]
    digits = {2: 6, 4: 9, 8: 17}[result.real.dtype.itemsize]
    return " ".join([*(f"{x:.3g}" for x in largest), repr(weighted) if len(wanted) > sample_count else "nan",
                     *(f"{i} {wanted[i].item():.{digits}g}" for i in positions)])


def evaluate(python: str, names: dict[str, Any], default: Any) -> Any:
    torch.set_default_dtype(default)
    return eval(python, names)


def answer(check: str, call: str, own: dict[str, Any], precise: dict[str, Any], sample_count: int) -> str:
    try:
        result = evaluate(call, own, torch.float32)
    except (RuntimeError, IndexError) as error:
        if check == "refuses":
            return "throws"
        raise SystemExit(f"{call}: {error}") from error
    dtype = next(name for name, known in DTYPES.items() if known == result.dtype)
    described = f"{dtype}[{','.join(map(str, result.shape))}]"
    if check in ("equals", "refuses"):
        return f"{described} {hash_of(result)}"
    return f"{described} {errors_and_samples(result, evaluate(call, precise, torch.float64), sample_count)}"


def answers_in(test: str, dtype: str, seed: int, sample_count: int) -> Iterator[tuple[str, str]]:
    stream = 100 * seed
    own: dict[str, Any] = {**vars(peers), "models": models, "inf": math.inf, "nan": math.nan, **sizes_of(seed)}
    precise = dict(own)
    for step in STEP.finditer(test):
        if step["made"]:
            written, _, dims = step["type"].partition(",")
            element = DTYPES[dtype if written == "D" else written]
            arguments = eval(f"[{step['arguments'].replace('{', '').replace('}', '')}]", own)
            if step["maker"] == "uniform":
                stream += 1
                made = uniform(stream, element, eval(f"[{dims}]", own), *arguments)
            else:
                shape = eval(f"[{re.sub('[A-Z]', '-1', dims)}]")
                made = converted(torch.tensor(arguments, dtype=torch.float64), element).reshape(shape)
            own[step["made"]], precise[step["made"]] = made, widened(made)
        elif step["derived"]:
            own[step["derived"]] = evaluate(step["python"], own, torch.float32)
            precise[step["derived"]] = evaluate(step["python"], precise, torch.float64)
        else:
            yield f"{dtype} {step['call']}", answer(step["check"], step["call"], own, precise, sample_count)


def main() -> None:
    seen: set[str] = set()
    for path in sorted(Path(__file__).parent.glob("*_test.cpp")):
        for how_many, dtypes, test in TRIAL.findall(path.read_text("utf-8")):
            seeds, samples = (SEED_COUNT, SAMPLE_COUNT) if how_many == "each" else (1, LISTED_SAMPLE_COUNT)
            for dtype in re.findall(r"\w+", dtypes):
                for row in zip(*(answers_in(test, dtype, seed, samples) for seed in range(seeds))):
                    key = row[0][0]
                    if key in seen:
                        raise SystemExit(f"two calls are written alike: {key}")
                    seen.add(key)
                    print(key, *(found for _, found in row), sep="\t")


if __name__ == "__main__":
    main()
