"""Growth plots as SVG: a row for each compiler, with time and memory side by side on log-log axes."""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from suite.results import Growth

PANEL_WIDTH, PANEL_HEIGHT, HEADER_HEIGHT = 420, 280, 56
LEFT, RIGHT, TOP, BOTTOM = 56, 24, 30, 44
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")

Curves = dict[str, dict[int, float]]


@dataclass(frozen=True)
class LogAxis:
    low: float
    high: float
    start: float
    end: float

    def position(self, value: float) -> float:
        share = math.log(value / self.low) / math.log(self.high / self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)


def add(parent: Element, tag: str, content: str | None = None, **attributes: object) -> Element:
    element = SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    element.text = content
    return element


def draw_panel(panel: Element, title: str, unit: str, curves: Curves) -> None:
    sizes = sorted({size for curve in curves.values() for size in curve})
    values = [value for curve in curves.values() for value in curve.values()]
    if not values:
        return
    decades = [10.0 ** power for power in range(math.floor(math.log10(min(values))),
                                                math.ceil(math.log10(max(values))) + 1)]
    x = LogAxis(sizes[0], sizes[-1], LEFT, PANEL_WIDTH - RIGHT)
    y = LogAxis(decades[0], decades[-1], PANEL_HEIGHT - BOTTOM, TOP)

    add(panel, "text", title, x=LEFT, y=TOP - 10, font_weight="bold")
    add(panel, "text", unit, x=(x.start + x.end) / 2, y=PANEL_HEIGHT - 10, text_anchor="middle")
    for decade in decades:
        add(panel, "path", d=f"M{x.start} {y.position(decade)}H{x.end}", stroke="#ddd")
        add(panel, "text", f"{decade:g}", x=LEFT - 8, y=y.position(decade) + 4, text_anchor="end")
    for size in sizes:
        add(panel, "text", f"{size:,}", x=x.position(size), y=y.start + 18, text_anchor="middle")
    for colour, curve in zip(COLOURS, curves.values()):
        points = [(x.position(size), y.position(value)) for size, value in sorted(curve.items())]
        add(panel, "polyline", points=" ".join(f"{px},{py}" for px, py in points), fill="none", stroke=colour,
            stroke_width=2)
        for px, py in points:
            add(panel, "circle", cx=px, cy=py, r=3, fill=colour)


def growth_plot(by_compiler: dict[str, Growth]) -> str:
    first = next(iter(by_compiler.values()))
    width, height = 2 * PANEL_WIDTH, HEADER_HEIGHT + len(by_compiler) * PANEL_HEIGHT
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}",
                          "width": str(width), "font-family": "sans-serif", "font-size": "12"})
    add(svg, "rect", width=width, height=height, fill="white")
    add(svg, "text", first.work, x=LEFT, y=24, font_size=16, font_weight="bold")
    for column, (colour, library) in enumerate(zip(COLOURS, first.series)):
        add(svg, "circle", cx=LEFT + 5 + 250 * column, cy=42, r=5, fill=colour)
        add(svg, "text", library, x=LEFT + 16 + 250 * column, y=46)

    for row, (compiler, growth) in enumerate(by_compiler.items()):
        seconds = {name: {size: cost.seconds for size, cost in costs.items()} for name, costs in growth.series.items()}
        memory = {name: {size: cost.megabytes for size, cost in costs.items() if cost.megabytes}
                  for name, costs in growth.series.items()}
        for column, (quantity, curves) in enumerate((("CPU seconds", seconds), ("peak memory, MB", memory))):
            panel = add(svg, "g", transform=f"translate({column * PANEL_WIDTH} {HEADER_HEIGHT + row * PANEL_HEIGHT})")
            draw_panel(panel, f"{compiler}: {quantity}", growth.unit, curves)
    indent(svg)
    return tostring(svg, "unicode") + "\n"
