"""Draw a brain's curves with matplotlib."""

from __future__ import annotations

import io
import math
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from volition import limits
from volition.backups import back_up_unless_marked
from volition.errors import MissingExtraError, UsageError
from volition.faults import unknown
from volition.files.syntax.atomic_write import write_atomically
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import named_inputs
from volition.printable import printable_lines
from volition.report.curve_axes import draw_samples, label_x_axis
from volition.report.curve_samples import CurveSamples, sample_curves
from volition.report.palette import colours
from volition.world.definition.scenario import Scenario, brain_of

_CREATOR = "Volition plot"
_FORMATS = {
    "svg": {"Creator": _CREATOR, "Date": None},
    "png": {"Software": _CREATOR},
    "pdf": {"Creator": _CREATOR, "CreationDate": None},
}
"""Each format's metadata, which marks the picture as one that may be replaced."""
_STYLE: Any = {
    "text.parse_math": False,  # A name with dollar signs stays as it was written.
    "svg.fonttype": "none",
    "svg.hashsalt": "volition",
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e4e4e4",
}


def plot(
    definition: Brain | Scenario,
    path: str | os.PathLike[str],
    *,
    overlay: bool = False,
    actions: Iterable[str] = (),
    inputs: Iterable[str] = (),
) -> None:
    """Draw the curves in game units to an SVG, PNG or PDF file. It needs the `plot` extra.

    Each curve gets a panel; with `overlay`, curves over one range share it. Names and bools are drawn as
    bars. `actions` and `inputs` limit what is drawn.
    """
    format_of(path)
    brain = brain_of(definition)
    actions, inputs = _known("action", actions, brain.actions), _known("input", inputs, named_inputs(brain))
    lines = _chosen(definition, actions, inputs)
    panels = _overlaid(lines) if overlay else [[line] for line in lines]
    if len(panels) > limits.PLOT_PANELS:
        raise UsageError(
            f"that is {len(panels)} panels, and a page holds {limits.PLOT_PANELS}. "
            "Name some actions or inputs."
        )

    columns = min(len(panels), 2) if overlay else grid_columns(len(panels))
    rows = math.ceil(len(panels) / columns)
    width, height = (7.6, max(3.8, 0.22 * max(map(len, panels)) + 1)) if overlay else (3.5, 2.6)
    with drawing(path, width * columns, height * rows) as figure:
        palette = colours(dict.fromkeys([*brain.actions, *(line.owner for line in lines)]))
        for place, panel in enumerate(panels, start=1):
            _draw(figure.add_subplot(rows, columns, place), panel, palette, overlay)


def grid_columns(panels: int) -> int:
    return min(panels, 3 if panels < 10 else 4)


def format_of(path: str | os.PathLike[str]) -> str:
    """Return "svg", "png" or "pdf" by the path's suffix. Raise `UsageError` for any other."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise UsageError(f"cannot draw to {os.fspath(path)!r}. End its name in .svg, .png or .pdf.")
    return kind


@contextmanager
def drawing(path: str | os.PathLike[str], width: float, height: float) -> Iterator[Any]:
    """Yield a matplotlib figure of this size in inches, and write it to `path` when the block ends."""
    kind, picture = format_of(path), io.BytesIO()
    try:
        import matplotlib
        from matplotlib.figure import Figure
        from matplotlib.text import Text
    except ImportError as error:
        raise MissingExtraError.of("plot", "matplotlib") from error
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        if kind == "svg":
            warnings.filterwarnings("ignore", "Glyph")  # Its text is drawn by the viewer's fonts.
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        for text in figure.findobj(Text):
            text.set_text(printable_lines(text.get_text()))
        figure.savefig(picture, format=kind, dpi=120, metadata=_FORMATS[kind])
    back_up_unless_marked(path, _CREATOR.encode())
    write_atomically(path, picture.getvalue())


def _known(kind: str, names: Iterable[str], declared: Mapping[str, object]) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names)
    for name in listed:
        if name not in declared:
            raise UsageError(unknown(kind, name, declared))
    return listed


def _chosen(definition: Brain | Scenario, actions: list[str], inputs: list[str]) -> list[CurveSamples]:
    lines = [
        line
        for line in sample_curves(definition)
        if (not actions or line.owner in actions) and (not inputs or {line.input, *line.combines} & {*inputs})
    ]
    if not lines:
        raise UsageError("there are no curves to draw" + (" for those names." if actions or inputs else "."))
    return lines


def _overlaid(lines: list[CurveSamples]) -> list[list[CurveSamples]]:
    """Group the curves by range and the bars by names, one panel each. Curves also get the constants.

    The memory shares no panel with the game's inputs, whose units are others.
    """
    panels: dict[tuple[object, ...], list[CurveSamples]] = {}
    for line in lines:
        if line.input is not None:
            axis = line.labels or (line.values[0], line.values[-1], bool(line.meaning))
            panels.setdefault(axis, []).append(line)
    constants = [line for line in lines if line.input is None]
    if constants and all(panel[0].labels for panel in panels.values()):
        return [*panels.values(), constants]
    return [panel if panel[0].labels else panel + constants for panel in panels.values()]


def _draw(axes: Any, panel: Sequence[CurveSamples], palette: Mapping[str, str], overlay: bool) -> None:
    drawn = []
    for i, line in enumerate(panel):
        # Dashes tell an action's curves apart, and let one show through another that it covers.
        like_it = sum(line.owner == other.owner or line.scores == other.scores for other in panel[:i])
        if line.input is None:
            line = line._replace(values=panel[0].values)
        drawn.append(draw_samples(axes, line, palette[line.owner], pattern=like_it, place=(i, len(panel))))
    axes.set(ylim=(-0.03, 1.1 if panel[0].labels else 1.03), ylabel="score")
    label_x_axis(axes, panel)
    if overlay:
        with_input = len({line.input for line in panel} - {None}) > 1
        labels = [_label(line, with_input=with_input) for line in panel]
        axes.legend(drawn, labels, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    else:
        line = panel[0]
        curve = line.curve if line.use is None else f"{line.use}: {line.curve}"
        title = line.owner if line.owner == curve else f"{line.owner} ({curve})"
        axes.set_title("\n".join(filter(None, (title, line.note))), loc="left")


def _label(line: CurveSamples, *, with_input: bool) -> str:
    label = f" {line.owner}"  # Without the space, matplotlib hides a name that starts with an underscore.
    if with_input and line.input not in (None, line.owner.removesuffix(" urgency")):
        label += f": {line.input}"
    notes = "; ".join(filter(None, (line.use, line.note)))
    return f"{label} ({notes})" if notes else label
