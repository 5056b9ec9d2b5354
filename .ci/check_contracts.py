"""Generates the header of each model in a folder, and has compilers prove the outputs of each run in its .expect file.

Usage: check_contracts.py PROGRAM FOLDER COMPILER...
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

INCLUDE_DIR = Path(__file__).resolve().parents[1] / "include"
FLAGS = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
LINE = re.compile(r'^ *(input|output)\("(.*)", "(.*)"\),', re.MULTILINE)


def split_tensor(written: str) -> tuple[str, list[str]]:
    dtype, dims = written.removesuffix("]").split("[")
    return dtype, dims.split(",") if dims else []


def typed(dtype: str, dims: list[str]) -> str:
    return f"tensor<{', '.join([dtype, *dims])}>{{}}"


def assertions(header: str, expect: str) -> Iterator[str]:
    """One for each output of each run. Only a shape that the file marks as depending on data may have a `?`."""
    lines = LINE.findall(header)
    inputs = [split_tensor(described) for kind, _, described in lines if kind == "input"]
    outputs = {name: described for kind, name, described in lines if kind == "output"}
    for run in re.split(r"^run\b\t?", expect, flags=re.MULTILINE)[1:]:
        binding, *rows = run.splitlines()
        sizes = dict(field.split("=") for field in binding.split("\t") if field)
        real = {name: fields for name, *fields in (row.split("\t") for row in rows)}
        call = f"model({', '.join(typed(dtype, [sizes.get(dim, dim) for dim in dims]) for dtype, dims in inputs)})"
        for name, described in outputs.items():
            dtype, dims = split_tensor(real[name][0])
            if "data" in real[name][1:]:
                dims = ["unknown" if stored == "?" else dim for dim, stored in zip(dims, split_tensor(described)[1])]
            result = call if len(outputs) == 1 else f"get<{json.dumps(name)}>({call})"
            yield f"static_assert({result} == {typed(dtype, dims)} && proven({result}));\n"


def main(program: str, folder: str, *compilers: str) -> int:
    models = sorted(Path(folder).glob("*.onnx"))
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        header, unit = Path(scratch) / "model.hpp", Path(scratch) / "check.cpp"
        for model in models:
            subprocess.run([program, "header", model, "--name", "model", "-o", header], check=True)
            checks = list(assertions(header.read_text("utf-8"), model.with_suffix(".expect").read_text("utf-8")))
            unit.write_text('#include "model.hpp"\nusing namespace foreshape;\n' + "".join(checks) +
                            "constexpr auto sides = make_tuple(model.inputs(), model.outputs());\n"
                            "static_assert(len(sides) == int_c<2>);\n", "utf-8")
            for compiler in compilers:
                holds = bool(checks) and subprocess.run([compiler, *FLAGS, "-I", INCLUDE_DIR, unit]).returncode == 0
                verdict = "proved" if holds else "NOT PROVED"
                print(f"{model.stem}, {compiler}: {len(checks)} shapes {verdict}", flush=True)
                failures += not holds
    return 0 if models and compilers and not failures else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
