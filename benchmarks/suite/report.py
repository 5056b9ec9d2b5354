"""The results as Markdown, with the compilers side by side."""

import os
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path

from suite.results import Cost, Fact, Growth, Ratio, Result


def figure(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}"


def cost_text(cost: Cost) -> str:
    scale, unit = next(((scale, unit) for scale, unit in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
                        if cost.seconds >= scale), (1e-9, "ns"))
    time = f"{figure(cost.seconds / scale)} {unit}"
    return time if cost.megabytes is None else f"{time}, {figure(cost.megabytes)} MB"


def ratio_cell(row: Ratio) -> str:
    ratio = row.ours.seconds / row.theirs.seconds
    verdict = " (missed)" if row.target is not None and ratio > row.target else ""
    return f"**{figure(ratio)}**{verdict}<br>{cost_text(row.ours)} against {cost_text(row.theirs)}"


def growth_row(growth: Growth) -> tuple[tuple[str, ...], str]:
    ours = next(iter(growth.series.values()))
    largest = max(ours)
    small, large = ours[growth.reference_size], ours[largest]
    cell = f"time × {figure(large.seconds / small.seconds)}"
    if small.megabytes and large.megabytes:
        cell += f", memory × {figure(large.megabytes / small.megabytes)}"
    span = f"{growth.reference_size:,} to {largest:,} {growth.unit} (× {figure(largest / growth.reference_size)})"
    return (f"[{growth.work}]({growth.name}.svg)", span), cell


def table(title: str, heads: Sequence[str], compilers: Sequence[str],
          cells: Iterable[tuple[str, tuple[str, ...], str]]) -> list[str]:
    """A section from (compiler, leading columns, cell) triples; nothing when there are none."""
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for compiler, leading, cell in cells:
        rows.setdefault(leading, {})[compiler] = cell
    if not rows:
        return []
    lines = [[*heads, *compilers], ["---"] * (len(heads) + len(compilers))]
    lines += [[*leading, *(row.get(compiler, "") for compiler in compilers)] for leading, row in rows.items()]
    return [f"## {title}", "", *(f"| {' | '.join(line)} |" for line in lines), ""]


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")),
                 platform.machine())
    return f"{model}, {os.cpu_count()} cores"


def markdown(results: dict[str, list[Result]]) -> str:
    compilers = list(results)
    found = [(compiler, result) for compiler in compilers for result in results[compiler]]
    lines = ["# Benchmark results", "",
             f"Written by `benchmarks/run` on {hardware()}. Times are CPU time, and memory is the peak resident size.",
             "Both are net of the includes, unless the row says otherwise. A net compile time shown as 1 ms was lost",
             "in the noise of the includes.", ""]
    lines += table("Time as a ratio to a peer", ["Work", "Peer", "Target"], compilers,
                   ((compiler, (row.work, row.peer, "" if row.target is None else figure(row.target)), ratio_cell(row))
                    for compiler, row in found if isinstance(row, Ratio)))
    lines += table("Growth", ["Work", "Size"], compilers,
                   ((compiler, *growth_row(row)) for compiler, row in found if isinstance(row, Growth)))
    lines += table("Checks", ["Claim"], compilers,
                   ((compiler, (row.claim,), f"{'holds' if row.holds else 'fails'}: {row.measured}")
                    for compiler, row in found if isinstance(row, Fact)))
    return "\n".join(lines)
