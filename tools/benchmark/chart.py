"""Draws the ratios as an SVG: a bar for each result, and a tick for its target."""

import math
from collections.abc import Sequence
from html import escape

from .targets import Target

WIDTH, LABELS, BARS, ROW = 860, 370, 370, 24
MET, MISSED, INK = "#2a6fb0", "#c8551b", "#1f2328"
PANELS = (
    ("at least", "Times as fast: longer is better"),
    ("at most", "Times the cost: shorter is better"),
)


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def length(target: Target) -> float:
    return 0 if math.isnan(target.value) else target.value


def bar(target: Target, y: int, scale: float) -> list[str]:
    width, tick = length(target) * scale, LABELS + target.limit * scale
    colour, label = (MET, target.figure) if target.is_met else (MISSED, f"{target.figure}, miss")
    return [
        text(LABELS - 10, y, target.name, 'text-anchor="end"'),
        f'<rect x="{LABELS}" y="{y - 12}" width="{width:.1f}" height="15" fill="{colour}"/>',
        f'<rect x="{tick - 1:.1f}" y="{y - 15}" width="2" height="21"/>',
        text(max(LABELS + width, tick) + 8, y, label),
    ]


def chart(targets: Sequence[Target]) -> str:
    shapes, y = [], 0
    for bound, heading in PANELS:
        shown = [target for target in targets if target.bound == bound and target.unit == "×"]
        y += ROW + 10
        shapes.append(text(LABELS, y, heading, 'font-weight="bold"'))
        longest = max((max(length(target), target.limit) for target in shown), default=1)
        for target in shown:
            y += ROW
            shapes += bar(target, y, BARS / longest)
    shapes.append(text(LABELS, y + ROW + 6, "A black tick marks each target."))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 2 * ROW}" role="img"',
            f'     font-family="sans-serif" font-size="13" fill="{INK}">',
            "<title>The speed of atrx against its targets</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
