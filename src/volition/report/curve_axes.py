"""Draw sampled considerations on matplotlib axes: a curve as a line, and the scores of names as bars."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

from volition.report.curve_samples import CurveSamples

_DASHES = ("-", "--", ":", "-.")
_BARS_WIDTH = 0.76
"""The share of a name's room that its bars fill."""
_MOST_BAR_FIGURES = 8
_LABEL_COLUMNS = 34
"""About how many characters fit under a panel."""


def draw_samples(
    axes: Any,
    line: CurveSamples,
    colour: str,
    *,
    pattern: int = 0,
    place: tuple[int, int] = (0, 1),
    thickness: float = 2.2,
) -> Any:
    """Draw one consideration, and return its handle for a legend.

    `pattern` 0 is solid, and the others are kinds of dashes. `place` is its position among those that share
    the panel, and their number, by which bars stand side by side.
    """
    dashes = _DASHES[pattern % len(_DASHES)]
    if not line.labels:
        if line.dots:
            axes.plot(*zip(*line.dots, strict=True), "o", color=colour, markersize=5, clip_on=False)
        return axes.plot(line.values, line.scores, color=colour, linewidth=thickness, linestyle=dashes)[0]
    index, count = place
    width = _BARS_WIDTH / count
    middles = [value + (index + 0.5) * width - _BARS_WIDTH / 2 for value in line.values]
    fill = colour if dashes == "-" else "white"
    bars = axes.bar(
        middles, line.scores, 0.9 * width, color=fill, edgecolor=colour, linestyle=dashes, zorder=2
    )
    if count * len(middles) <= _MOST_BAR_FIGURES:
        axes.bar_label(bars, [f"{round(score, 3):g}" for score in line.scores], fontsize=8, padding=1)
    return bars


def label_x_axis(axes: Any, panel: Sequence[CurveSamples]) -> None:
    """Set the range, the ticks and the title of the axis that some considerations share."""
    first = panel[0]
    if first.labels:
        is_crowded = len(first.labels) * (1 + max(map(len, first.labels))) > _LABEL_COLUMNS
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        axes.set_xticks(first.values, first.labels, **slant, fontsize=10 if len(first.labels) < 14 else 6)
        axes.set_xlim(-0.5, len(first.labels) - 0.5)
        axes.grid(False, axis="x")
    else:
        axes.set_xlim(first.values[0], first.values[-1])
    drawn = [line for line in panel if line.input is not None]
    if not drawn:
        axes.set(xlabel="(no input)", xticks=[])
    elif len({line.input for line in drawn}) > 1:
        axes.set_xlabel("each curve's own input")
    else:
        meaning = first.meaning if all(line.meaning == first.meaning for line in drawn) else ""
        title = (
            textwrap.fill(str(first.input), _LABEL_COLUMNS, max_lines=2) if first.combines else first.input
        )
        axes.set_xlabel("\n".join([str(title), *textwrap.wrap(meaning, _LABEL_COLUMNS)]))
    if drawn and all(line.dots for line in drawn):
        axes.locator_params(axis="x", integer=True)
