"""The benchmark's results as Markdown tables and as a chart."""

import math
from html import escape


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def chart(names, panels):
    """Draws bars of NVRTC's time over ours, on a logarithmic scale. Each panel is a title, the
    ratios (None for no bar), and the ticks of its axis."""
    left, width, gap, top, pitch = 130, 300, 50, 52, 14
    bottom = top + pitch * len(names)
    size = f'width="{left + len(panels) * (width + gap)}" height="{bottom + 10}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">',
        f'<rect {size} fill="white"/>',
    ]

    def text(x, y, words, anchor="middle", more=""):
        parts.append(
            f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}"{more}>{escape(words)}</text>'
        )

    for row, name in enumerate(names):
        text(left - 10, top + pitch * row + 10, name, "end")
    for number, (title, ratios, ticks) in enumerate(panels):
        start = left + number * (width + gap)

        def place(ratio, start=start, low=ticks[0], high=ticks[-1]):
            return start + width * math.log(min(max(ratio, low), high) / low) / math.log(high / low)

        text(start + width / 2, 18, title, more=' font-size="13" font-weight="bold"')
        for tick in ticks:
            colour = "#444" if tick == 1 else "#ddd"
            parts.append(f'<path d="M{place(tick):.0f} {top - 4}V{bottom}" stroke="{colour}"/>')
            text(place(tick), top - 9, f"{tick:g}×")
        for row, ratio in enumerate(ratios):
            if ratio is None:
                continue
            y, (low, high) = top + pitch * row, sorted((place(1), place(ratio)))
            colour = "#2a7ab0" if ratio >= 1 else "#d9822b"
            parts.append(
                f'<rect x="{low:.1f}" y="{y + 2}" width="{high - low:.1f}" height="10" fill="{colour}"/>'
            )
            text(high + 4, y + 11, f"{ratio:.2f}", "start")
    return "\n".join([*parts, "</svg>\n"])
