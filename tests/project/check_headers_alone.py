"""Checks with clang that each header compiles alone. Usage: check_headers_alone.py INCLUDE_DIR CLANG [FLAG...]

A few widely included headers are precompiled, and each other header starts from the largest of those that it includes.
So it sees nothing that it does not include itself, and most of what it does include is not read again.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from check_includes import includes_of

# These need libraries that are optional, and are compiled with their own tests.
OPTIONAL = re.compile(r"foreshape/backends/(torch|onnxruntime)[./]")
# About how many of this library's headers take as long to read as a standard header, and as another library's.
STANDARD_WEIGHT = 4
LIBRARY_WEIGHT = 40


def bases_of(sources: dict[str, str]) -> dict[str, str | None]:
    """The precompiled header that each one starts from. One that is precompiled starts from nothing."""
    @cache
    def reached_from(header: str) -> set[str]:
        return {header}.union(*map(reached_from, includes_of(header, sources) if header in sources else ()))

    @cache
    def weight(header: str | None) -> int:
        return sum(1 if name in sources else LIBRARY_WEIGHT if "/" in name else STANDARD_WEIGHT
                   for name in (reached_from(header) if header else ()))

    headers = sorted(name for name in sources if name.endswith(".hpp") and not OPTIONAL.match(name))
    users = {header: [user for user in headers if header in reached_from(user)] for header in headers}
    bases: dict[str, str | None] = dict.fromkeys(headers)

    def saving(base: str) -> int:
        return sum(max(0, weight(base) - weight(bases[user])) for user in users[base]) - 2 * weight(base)

    while headers and saving(best := max(headers, key=saving)) > 0:
        bases.update({user: best for user in users[best] if weight(bases[user]) < weight(best)})
    return {header: None if base == header else base for header, base in bases.items()}


def problems(include_dir: Path, compiler: list[str]) -> Iterator[str]:
    bases = bases_of({path.relative_to(include_dir).as_posix(): path.read_text("utf-8")
                      for path in [*include_dir.rglob("*.hpp"), *include_dir.rglob("*.inc")]})
    if not bases:
        yield f"there is no header in {include_dir}"
    broken = set()
    with tempfile.TemporaryDirectory() as scratch:
        for header, base in sorted(bases.items(), key=lambda item: item[1] is not None):
            if base in broken:
                continue
            unit = Path(scratch, header)
            unit.parent.mkdir(parents=True, exist_ok=True)
            unit.write_text(f"#include <{header}>\n", "utf-8")
            if header in bases.values():
                action = ["-xc++-header", "-fpch-instantiate-templates", "-o", f"{unit}.pch"]
            else:
                action = ["-xc++", "-fsyntax-only", *(["-include-pch", f"{scratch}/{base}.pch"] if base else [])]
            done = subprocess.run([*compiler, f"-I{include_dir}", *action, unit], capture_output=True, text=True)
            if done.returncode:
                broken.add(header)
                yield f"{header} does not compile alone:\n{done.stderr}"


def main(include_dir: str, *compiler: str) -> int:
    found = list(problems(Path(include_dir).resolve(), list(compiler)))
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
