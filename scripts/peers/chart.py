"""Ratios as an SVG chart: bars that grow to either side of 1, on a logarithmic axis."""

import math
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 210, 670, 44, 20
FASTER, SLOWER, RULE = "#2a6fb0", "#c8552b", "#d5d5d5"


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar_chart(title: str, ratios: dict[str, float]) -> str:
    powers = [math.log2(ratio) for ratio in ratios.values()]
    low, high = math.floor(min([-1, *powers])), math.ceil(max([1, *powers]))
    bottom = TOP + ROW * len(ratios)

    def place(power: float) -> float:
        return LEFT + (RIGHT - LEFT) * (power - low) / (high - low)

    size = f'width="{WIDTH}" height="{bottom + 30}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<g font-size="15">{text(WIDTH / 2, 24, "middle", title)}</g>',
    ]
    for tick in range(low, high + 1):
        colour = "black" if tick == 0 else RULE
        parts.append(f'<path d="M{place(tick):.0f} {TOP}V{bottom}" stroke="{colour}"/>')
        parts.append(text(place(tick), bottom + 18, "middle", f"{2.0**tick:g}×"))
    for index, (name, power) in enumerate(zip(ratios, powers, strict=True)):
        y = TOP + ROW * index
        start, end = sorted([place(0), place(power)])
        box = f'x="{start:.1f}" y="{y + 3}" width="{end - start:.1f}" height="{ROW - 6}"'
        parts.append(f'<rect {box} fill="{FASTER if power >= 0 else SLOWER}"/>')
        parts.append(text(LEFT - 16, y + 14, "end", name))
        parts.append(text(end + 5, y + 14, "start", f"{ratios[name]:.2f}"))
    return "\n".join([*parts, "</svg>\n"])
