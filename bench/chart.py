"""Draws the benchmark's ratios as SVG: a strip for each group, and a dot for each workload."""

import math
import statistics
from dataclasses import dataclass

WIDTH, LEFT, RIGHT, TOP, STRIP = 760, 90, 70, 54, 40
LEAST, MOST = 0.25, 32.0
WIN, LOSS = "#2166ac", "#d6604d"


@dataclass
class Strip:
    name: str
    ratios: list[float]
    target: float


def across(ratio: float) -> float:
    share = math.log(min(max(ratio, LEAST), MOST) / LEAST, MOST / LEAST)
    return round(LEFT + share * (WIDTH - LEFT - RIGHT), 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def upright(ratio: float, top: float, length: float, style: str) -> str:
    return f'<path d="M{across(ratio)} {top}v{length}" {style}/>'


def draw(strips: list[Strip]) -> str:
    bottom = TOP + STRIP * len(strips)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 30}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 20, "How many times faster libaf is than the fastest peer"),
        text(LEFT, 40, "Dot: a workload. Solid bar: the geometric mean. Dashed bar: its target."),
    ]
    for power in range(round(math.log2(LEAST)), round(math.log2(MOST)) + 1):
        ratio = 2.0**power
        parts.append(upright(ratio, TOP, bottom - TOP, f'stroke="{"#ddd" if power else "#555"}"'))
        parts.append(
            text(across(ratio), bottom + 18, f"{ratio:g}{'+' * (ratio == MOST)}", "middle")
        )
    for row, strip in enumerate(strips):
        middle, mean = TOP + STRIP * (row + 0.5), statistics.geometric_mean(strip.ratios)
        parts.append(text(LEFT - 12, middle + 4, strip.name, "end"))
        parts += [
            f'<circle cx="{across(ratio)}" cy="{middle + 5 * (rank % 5 - 2)}" r="3.5" '
            f'fill="{WIN if ratio >= 1 else LOSS}" opacity="0.7"/>'
            for rank, ratio in enumerate(sorted(strip.ratios))
        ]
        parts.append(upright(strip.target, middle - 16, 32, 'stroke="#000" stroke-dasharray="3 3"'))
        parts.append(upright(mean, middle - 16, 32, 'stroke="#000" stroke-width="3"'))
        parts.append(text(WIDTH - 12, middle + 4, f"{mean:.2f}×", "end"))
    return "\n".join([*parts, "</svg>\n"])
