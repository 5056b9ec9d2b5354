"""Runs one compiler, and the programs it builds, under measurement."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suite.results import Cost

ROOT = Path(__file__).resolve().parents[2]

# Noise matters little to a run that takes seconds, so repeats stop once they have used this much CPU time.
REPEAT_BUDGET_SECONDS = 6


class BenchError(Exception):
    """A command failed; the text holds the command and what it printed."""


@dataclass(frozen=True)
class Library:
    """One library's way to do a piece of work: `prelude`, then `body(size)`, which asserts its own result."""

    name: str
    prelude: str
    body: Callable[[int], str]
    largest_size: int | None = None


def execute(command: Sequence[str | Path]) -> tuple[Cost, str]:
    """The cost of a command with its child processes, and its standard output."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+", errors="replace") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
        try:
            process = subprocess.Popen(words, stdout=out, stderr=err)
        except OSError as failure:
            raise BenchError(f"Cannot run {words[0]}: {failure.strerror}") from failure
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise BenchError(f"Status {process.returncode} from: {shlex.join(words)}\n{err.read(4000)}")
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), out.read()


def fastest(costs: Sequence[Cost]) -> Cost:
    return min(costs, key=lambda cost: cost.seconds)


@dataclass
class Bench:
    compiler: str
    scratch: Path
    smoke: bool
    sweep: bool
    repeats: int
    _costs: dict[str, Cost] = field(default_factory=dict, init=False)

    def compiler_name(self) -> str:
        family = "clang" if "clang" in execute([self.compiler, "--version"])[1] else "g++"
        return f"{family} {execute([self.compiler, '-dumpfullversion', '-dumpversion'])[1].strip()}"

    def command(self, *arguments: str | Path) -> list[str | Path]:
        """A compiler command. CXXFLAGS can add the include paths of peers installed in unusual places."""
        return [self.compiler, "-std=c++20", "-I", ROOT / "include", *shlex.split(os.environ.get("CXXFLAGS", "")),
                *arguments]

    def write(self, name: str, source: str) -> Path:
        path = self.scratch / ("".join(c if c.isalnum() else "_" for c in name) + ".cpp")
        path.write_text(source, "utf-8")
        return path

    def best_of(self, command: Sequence[str | Path]) -> Cost:
        costs: list[Cost] = []
        while len(costs) < self.repeats and sum(cost.seconds for cost in costs) < REPEAT_BUDGET_SECONDS:
            costs.append(execute(command)[0])
        return fastest(costs)

    def file_cost(self, path: Path) -> Cost:
        return self.best_of(self.command("-fsyntax-only", path))

    def source_cost(self, name: str, source: str) -> Cost:
        """The cost of compiling the text, includes counted. The same text is measured once in a run."""
        if source not in self._costs:
            self._costs[source] = self.file_cost(self.write(name, source))
        return self._costs[source]

    def include_cost(self, header: str) -> Cost:
        return self.source_cost(header, f"#include <{header}>\n")

    def include_costs_in_turn(self, *headers: str) -> list[Cost]:
        """Alternates the headers, so that a machine whose speed drifts treats them alike."""
        commands = [self.command("-fsyntax-only", self.write(header, f"#include <{header}>\n")) for header in headers]
        rounds = [[execute(command)[0] for command in commands] for _ in range(2 * self.repeats)]
        return [fastest(costs) for costs in zip(*rounds)]

    def net_cost(self, name: str, library: Library, size: int) -> Cost:
        """The cost of the work alone, net of the library's prelude."""
        whole = self.source_cost(f"{name}_{library.name}_{size}", library.prelude + library.body(size))
        return whole.net_of(self.source_cost(f"{name}_{library.name}_prelude", library.prelude))

    def table_size(self, sizes: Sequence[int], wanted: int) -> int:
        return min(sizes) if self.smoke else wanted

    def for_show(self, peer: Library) -> list[Library]:
        """A slow peer that no target depends on. A run without a sweep leaves it out."""
        return [peer] if self.sweep else []

    def series(self, name: str, libraries: Sequence[Library], sizes: Sequence[int],
               table_size: int) -> dict[str, dict[int, Cost]]:
        """Net cost by library and size: at every size in a sweep, and otherwise at the table's size alone."""
        chosen = sizes if self.sweep and not self.smoke else [table_size]
        return {library.name: {size: self.net_cost(name, library, size) for size in chosen
                               if size <= (library.largest_size or size)}
                for library in libraries}

    def build(self, source: Path, *flags: str) -> Path:
        """Builds a program at -O2."""
        program = self.scratch / source.stem
        execute(self.command("-O2", source, "-o", program, *flags))
        return program
