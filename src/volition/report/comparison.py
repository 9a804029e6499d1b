"""Draw the curves and weights that differ between two versions of a definition."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from volition.errors import UsageError
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import default_number
from volition.report.curve_axes import draw_samples, label_x_axis
from volition.report.curve_samples import CurveSamples, sample_curves
from volition.report.palette import colours
from volition.report.plot import drawing, grid_columns
from volition.world.definition.scenario import Scenario, brain_of

_MOST_PANELS = 48


class CurvePair(NamedTuple):
    before: CurveSamples
    after: CurveSamples
    measure: str

    @property
    def top(self) -> float:
        return max(1.0, *self.before.scores, *self.after.scores)

    @property
    def gap(self) -> float:
        return max(abs(a - b) for a, b in zip(self.before.scores, self.after.scores, strict=True)) / self.top


def differences(before: Brain | Scenario, after: Brain | Scenario) -> list[CurvePair]:
    """Return a pair for each curve that changed. An action's only curve is multiplied by its weight."""
    return [pair for pair in _pairs(before, after) if pair.gap > 1e-9]


def plot_changes(before: Brain | Scenario, after: Brain | Scenario, path: str | os.PathLike[str]) -> None:
    """Draw the largest changes between two definitions with the same actions.

    Raise `UsageError` if nothing changed.
    """
    pairs = differences(before, after)
    if not pairs:
        raise UsageError("no curve or weight has changed, so there is nothing to draw.")
    least = sorted((pair.gap for pair in pairs), reverse=True)[:_MOST_PANELS][-1]
    drawn = [pair for pair in pairs if pair.gap >= least][:_MOST_PANELS]
    columns = 2 if len(drawn) == 4 else grid_columns(len(drawn))
    rows = math.ceil(len(drawn) / columns)
    palette = colours(dict.fromkeys([*brain_of(after).actions, *(pair.after.owner for pair in drawn)]))
    with drawing(path, 3.5 * columns, 2.5 * rows + 0.4) as figure:
        for place, pair in enumerate(drawn, start=1):
            top = max(other.top for other in drawn if other.measure == pair.measure)
            _draw(figure.add_subplot(rows, columns, place), pair, palette[pair.after.owner], top)
        part = f" (the {len(drawn)} largest of {len(pairs)} changes)" if len(drawn) < len(pairs) else ""
        figure.suptitle(f"Before (dashed) and after{part}", x=0.01, ha="left", fontweight="bold")


def _pairs(before: Brain | Scenario, after: Brain | Scenario) -> Iterator[CurvePair]:
    brains = (brain_of(before), brain_of(after))
    by_owner: dict[str, list[tuple[CurveSamples, CurveSamples]]] = {name: [] for name in brains[1].actions}
    olds, news = _by_place(before), _by_place(after)
    for place in {**olds, **news}:
        old = olds.get(place) or _absent(news[place])
        new = news.get(place) or _absent(old)._replace(note="removed")
        by_owner.setdefault(new.owner, []).append((old, new if place in olds else new._replace(note="added")))
    for owner, curves in by_owner.items():
        if owner not in brains[1].actions:
            yield from (CurvePair(old, new, "urgency") for old, new in curves)
            continue
        weights = [default_number(brain, brain.actions[owner].weight) for brain in brains]
        if len(curves) == len(brains[1].actions[owner].consider) == 1:
            old, new = map(_weighted, curves[0], weights)
            yield CurvePair(old, new, "score, with weight")
            continue
        old, new = (CurveSamples(owner, None, "", [0.0, 1.0], [weight] * 2, "") for weight in weights)
        yield CurvePair(old, new, "weight")
        yield from (CurvePair(old, new, "score") for old, new in curves)


def _by_place(definition: Brain | Scenario) -> dict[tuple[str, str | None, int], CurveSamples]:
    """Return the curves by their owner, their input, and how many with both come before."""
    found, counts = {}, Counter[tuple[str, str | None]]()
    for samples in sample_curves(definition):
        subject = samples.owner, samples.input
        found[*subject, counts[subject]] = samples
        counts[subject] += 1
    return found


def _absent(samples: CurveSamples) -> CurveSamples:
    """Return what stands for this consideration in a version that lacks it: a factor of 1."""
    return samples._replace(scores=[1.0] * len(samples.scores), dots=())


def _weighted(line: CurveSamples, weight: float) -> CurveSamples:
    dots = tuple((value, weight * score) for value, score in line.dots)
    return line._replace(scores=[weight * score for score in line.scores], dots=dots)


def _draw(axes: Any, pair: CurvePair, colour: str, top: float) -> None:
    old, new = pair.before, pair.after
    draw_samples(axes, old, "#7b838a", pattern=1, place=(0, 2), thickness=1.6)
    draw_samples(axes, new, colour, place=(1, 2), thickness=2.4)
    axes.set(ylim=(-0.03 * top, (1.12 if new.labels else 1.05) * top), ylabel=pair.measure)
    title = new.owner if new.use is None else f"{new.owner} ({new.use})"
    axes.set_title("\n".join(filter(None, (title, new.note))), loc="left")
    label_x_axis(axes, [new])
    if new.input is None:
        axes.set_xlabel(f"{old.scores[0]:.3g} \u2192 {new.scores[0]:.3g}")
