"""Checks that the last release's examples compile against today's headers, after the changelog's upgrade steps.

An example that is broken on purpose has a patch in upgrades/. The text above the patch quotes the step from the
changelog, and the patch does what that says and no more.
"""

from __future__ import annotations

import argparse
import io
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RELEASE = "f040553"
SKIPPED_STATUS = 77

# The headers that the examples' build generated, and their sources.
GENERATED = {"encoder": "contracts/encoder.onnx", "head": "contracts/head.onnx", "demo": "models/demo.onnx",
             "checkpoint": "models/tiny-gpt2/model.safetensors"}

# The errors of the first compiler that refuses a file, or None.
Compile = Callable[[Path], "str | None"]


def extract_examples(folder: Path) -> bool:
    """False if the release is not in the history, as in a shallow clone or a source archive."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, "examples"], capture_output=True)
    if archive.returncode:
        return False
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    return True


def with_local_headers(source: Path) -> set[Path]:
    included = (source.parent / name for name in re.findall(r'#include "(.*)"', source.read_text("utf-8")))
    return {source.resolve()}.union(*(with_local_headers(header) for header in included if header.is_file()))


def is_user_program(text: str) -> bool:
    """Whether it keeps to the names and the headers that the release promised."""
    promised = (HERE / "released_headers.txt").read_text("utf-8").split()
    return "detail::" not in text and set(re.findall(r'#include [<"](foreshape/.*)[>"]', text)) <= set(promised)


def is_as_today(file: Path, folder: Path) -> bool:
    today = ROOT / file.relative_to(folder)
    return today.is_file() and today.read_bytes() == file.read_bytes()


def upgrade(folder: Path, patch: Path, changelog: str, errors_of: Compile) -> Iterator[str]:
    """Applies the patch, and gives what is wrong with it."""
    text = patch.read_text("utf-8")
    step = " ".join(re.split(r"^(?:diff|---) ", text, flags=re.MULTILINE)[0].split())
    if not step or step not in " ".join(changelog.split()):
        yield f"{patch.name} must begin with the words of its step in docs/changelog.md"
    for name in re.findall(r"^--- a/(\S+)", text, re.MULTILINE):
        users = (source for source in sorted(folder.rglob("*.cpp")) if folder / name in with_local_headers(source))
        if not any(map(errors_of, users)):
            yield f"{patch.name} changes {name}, which compiles as it is"
    if subprocess.run(["git", "apply", patch], cwd=folder).returncode:
        yield f"{patch.name} does not apply to the examples of {RELEASE}"


def failures(folder: Path, errors_of: Compile) -> Iterator[str]:
    for patch in sorted((HERE / "upgrades").glob("*.patch")):
        yield from upgrade(folder, patch, (ROOT / "docs" / "changelog.md").read_text("utf-8"), errors_of)
    checked = 0
    for source in sorted(folder.rglob("*.cpp")):
        name, files = source.relative_to(folder).as_posix(), with_local_headers(source)
        if not all(is_user_program(file.read_text("utf-8")) for file in files):
            print(f"{name}: no user's program, since it uses private names or headers")
            continue
        checked += 1
        if all(is_as_today(file, folder) for file in files):
            print(f"{name}: as today's, which is built with the tests")
        elif errors := errors_of(source):
            yield f"{name} of release {RELEASE} no longer compiles with {errors}"
        else:
            print(f"{name}: compiles", flush=True)
    if not checked:
        yield f"release {RELEASE} has no example to check"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the foreshape program")
    parser.add_argument("compilers", nargs="+")
    parser.add_argument("--include", nargs="+", default=[], help="the folders of ONNX Runtime's and libtorch's headers")
    arguments = parser.parse_args()

    def errors_of(source: Path) -> str | None:
        flags = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", f"-I{folder}",
                 "-isystem/usr/include/eigen3", *(f"-idirafter{path}" for path in arguments.include)]
        for compiler in arguments.compilers:
            done = subprocess.run([compiler, *flags, source], capture_output=True, text=True)
            if done.returncode:
                return f"{compiler}:\n{done.stderr}"
        return None

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        if not extract_examples(folder):
            print(f"Skipped: the commit {RELEASE} is not in this copy's history")
            return SKIPPED_STATUS
        for name, model in GENERATED.items():
            subprocess.run([arguments.program, "header", folder / "examples" / model, "--name", name,
                            "-o", folder / f"{name}.hpp"], check=True)
        found = list(failures(folder, errors_of))
    for failure in found:
        print(failure)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
