"""usage: draw_trace.py TRACE FUNCTION STEPS > SVG. The picture in docs/profiling.md.

Draws the last whole steps of a trace from AF_PROFILE, each of which starts with a call of FUNCTION.
"""

import html
import json
import sys
from pathlib import Path
from typing import Any

WIDTH, LEFT, TOP, ROW, PLOT = 760, 90, 14, 28, 70
ROWS = {"call": 0, "copy": 1, "cut": 1, "transfer": 1, "kernel": 2}
COLOURS = ("#d1e5f0", "#f4a582", "#92c5de")


def text(x: float, y: float, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}">{html.escape(words)}</text>'


def draw(events: list[dict[str, Any]], start: float, end: float) -> str:
    def across(time: float) -> float:
        return LEFT + (min(max(time, start), end) - start) / (end - start) * (WIDTH - LEFT - 10)

    floor = TOP + 3 * ROW + 20 + PLOT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{floor + 26}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        *(
            text(6, TOP + i * ROW + 17, name)
            for i, name in enumerate(("Calls", "Costs", "Kernels"))
        ),
        text(6, floor - PLOT / 2, "Live memory"),
        text(LEFT, floor + 18, "0"),
        text(WIDTH - 55, floor + 18, f"{(end - start) / 1000:.1f} ms"),
    ]
    for span in (each for each in events if each.get("cat") in ROWS):
        row, left = ROWS[span["cat"]], across(span["ts"])
        width, top = across(span["ts"] + span["dur"]) - left, TOP + row * ROW
        if width < 1:
            continue
        name, room = span["name"], int((width - 4) / 6.6)
        parts.append(
            f'<rect x="{left:.1f}" y="{top}" width="{width - 1:.1f}" height="{ROW - 3}" '
            f'fill="{COLOURS[row]}"/>'
        )
        if room > 4:
            label = name if len(name) <= room else name[: room - 1] + "…"
            parts.append(text(left + 3, top + 17, label))
    live = {
        across(e["ts"]): e["args"]["live_bytes"] for e in events if e["ph"] == "C" and e["ts"] < end
    }
    peak = max(live.values())
    steps = "".join(f"H{x:.1f}V{floor - PLOT * size / peak:.1f}" for x, size in live.items())
    parts.append(f'<path d="M{LEFT} {floor}{steps}H{across(end):.1f}V{floor}Z" fill="#bbb"/>')
    parts.append(text(LEFT, floor - PLOT - 4, f"peak {peak / 2**20:.1f} MiB"))
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    events = json.loads(Path(sys.argv[1]).read_text())["traceEvents"]
    starts = [each["ts"] for each in events if each["name"] == sys.argv[2]]
    print(draw(events, starts[-1 - int(sys.argv[3])], starts[-1]))


if __name__ == "__main__":
    main()
