"""Checks that the last release's examples compile, unchanged, against today's headers."""

from __future__ import annotations

import argparse
import io
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "f040553"
SKIPPED_STATUS = 77

# The headers that the examples' build generated, and their models.
GENERATED = {"encoder": "contracts/encoder.onnx", "head": "contracts/head.onnx", "demo": "models/demo.onnx"}


def extract_examples(folder: Path) -> bool:
    """False if the release is not in the history, as in a shallow clone or a source archive."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, "examples"], capture_output=True)
    if archive.returncode:
        return False
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    return True


def is_as_today(source: Path, folder: Path) -> bool:
    """Whether the file, and the files beside it that it includes, are the ones that the tests build anyway."""
    today = ROOT / source.relative_to(folder)
    if not today.is_file() or today.read_bytes() != source.read_bytes():
        return False
    included = (source.parent / name for name in re.findall(r'#include "(.*)"', source.read_text("utf-8")))
    return all(is_as_today(header, folder) for header in included if header.is_file())


def failures(folder: Path, arguments: argparse.Namespace) -> Iterator[str]:
    for name, model in GENERATED.items():
        subprocess.run([arguments.program, "header", folder / "examples" / model, "--name", name,
                        "-o", folder / f"{name}.hpp"], check=True)
    flags = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", f"-I{folder}",
             "-isystem/usr/include/eigen3", *(f"-isystem{path}" for path in arguments.include)]
    for source in sorted((folder / "examples").rglob("*.cpp")):
        name, text = source.relative_to(folder).as_posix(), source.read_text("utf-8")
        if is_as_today(source, folder):
            print(f"{name}: unchanged, and built with the tests")
        elif "detail::" in text:
            print(f"{name}: left out, since it uses private names")
        elif "<onnxruntime_cxx_api.h>" in text and not any(Path(path).is_dir() for path in arguments.include):
            print(f"{name}: left out, since ONNX Runtime is not installed")
        else:
            print(f"{name}: compiling", flush=True)
            for compiler in arguments.compilers:
                if subprocess.run([compiler, *flags, source]).returncode:
                    yield f"{name} of release {RELEASE} no longer compiles with {compiler}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the foreshape program")
    parser.add_argument("compilers", nargs="+")
    parser.add_argument("--include", action="append", default=[], help="a folder of ONNX Runtime's headers")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not extract_examples(Path(folder)):
            print(f"Skipped: the commit {RELEASE} is not in this copy's history")
            return SKIPPED_STATUS
        found = list(failures(Path(folder), arguments))
    for failure in found:
        print(failure)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
