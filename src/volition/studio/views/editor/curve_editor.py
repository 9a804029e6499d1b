"""A curve on axes in game units, with its handles, and others drawn over it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.formulas.builtin_curves import Keyframes, Linear
from volition.formulas.curve import Curve, is_built_in
from volition.model.brain_definition import param_limits
from volition.model.considerations import Consider, Group
from volition.model.inputs import Input, is_derived
from volition.studio.state.data_paths import get, put
from volition.studio.state.draft import Version
from volition.studio.state.editing.consideration_edits import OpenConsideration
from volition.studio.state.editing.edits import names_in
from volition.studio.state.editing.handles import (
    CurveNumbers,
    Handle,
    clamp,
    handles_of,
    line_over_range,
    with_keyframe,
)
from volition.studio.state.sampling import Axis, ConsiderationRef, considerations_of, sample_scores
from volition.studio.state.session import Session
from volition.studio.state.trying.try_inputs import input_refs
from volition.studio.views.panels.input_sliders import input_slider
from volition.studio.views.widgets.charts import chart, drawing, legend, line, position_style, ticks
from volition.studio.views.widgets.colours import need_colours
from volition.studio.views.widgets.form_controls import checkbox, select
from volition.studio.views.widgets.forms import number_path
from volition.studio.views.widgets.markup import Element, card, h, hint, on, refusal_area
from volition.world.definition.scenario import adverts_by_action

_MOST_OVERLAID = 10
_NAMED_COLOUR = "#44505c"
_SCORES = ticks(0, 1, 5)
_OVERLAYS = {"input": "Overlay: same input", "owner": "Overlay: same action", "none": "Overlay: pinned only"}
_KEYFRAME_HELP = "Double-click to add a point. Delete removes the one in focus."


def colour_of(session: Session, ref: ConsiderationRef) -> str:
    if ref.table == "considerations":
        return _NAMED_COLOUR
    return need_colours(session)[ref.owner] if ref.table == "needs" else session.draft.colour(ref.owner)


class CurveEditor:
    """Draws one consideration's curve, and handles the drags on it."""

    def __init__(self, session: Session, ref: ConsiderationRef) -> None:
        self._session = session
        self._ref = ref
        self._opened = OpenConsideration(session, ref)
        self._curve = ref.consider.curve
        self._axis = Axis.of(session.brain, ref.consider)

    def draw(self, siblings: list[ConsiderationRef]) -> Element:
        session, ref, axis = self._session, self._ref, self._axis
        others = self._overlaid(siblings)
        own_line = line(
            sample_scores(session.brain, ref.consider, session.context), colour_of(session, ref), ".own"
        )
        sliders = (each for each in input_refs(session.brain, session.context) if each.input == ref.input)
        slider = next(sliders, None)
        values = [get(session.context, slider.path)] if slider else self._derived_values()
        shares = ((each - axis.low) / (axis.high - axis.low) for each in values if each is not None)
        marker = (h(".cursor", style=f"left:{clamp(share):.2%}") for share in shares)
        across = ref.input or ("combined score" if isinstance(ref.part, Group) else "")
        picture = chart(
            ticks(axis.low, axis.high) if across else (),
            _SCORES,
            (across, "score"),
            drawing(_lines(session, others, axis, ref.input, ".other"), own_line),
            h(".layer", marker),
            h(
                "label-layer.layer.handles",
                map(self._handle, handles_of(self._curve, _params(session.version))),
            ),
            on=on("double", (*ref.path, "add point"), self._add_keyframe),
        )
        try_slider = slider and input_slider(session, slider, "Try")
        names = legend((self._label(each), colour_of(session, each)) for each in others)
        note = isinstance(self._curve, Keyframes) and hint(_KEYFRAME_HELP)
        return refusal_area(".picture", picture, try_slider, self._overlay_tools(), names, note)

    def _derived_values(self) -> list[float | None]:
        """Return the present value of a count, an aggregate or a formula. Of several, it is the first."""
        if not is_derived(self._session.brain.inputs.get(self._ref.input or "", Input())):
            return []
        return [value for _, value in self._session.derived_values()[self._ref.input or ""][:1]]

    def _overlay_tools(self) -> Element:
        view, path = self._session.view, self._ref.path

        def pin(pinned: bool) -> None:
            view.pinned = view.pinned | {path} if pinned else view.pinned - {path}

        menu = select("Overlay", "overlay", view.overlay, _OVERLAYS, partial(setattr, view, "overlay"))
        title = "Keeps it in view from other curves."
        return h(".row", menu, checkbox("Pin this curve", "pin", path in view.pinned, pin, title=title))

    def _overlaid(self, siblings: list[ConsiderationRef]) -> list[ConsiderationRef]:
        view = self._session.view
        ref = self._ref
        curves = _all_curves(self._session)
        found = [each for each in curves if each.path in view.pinned]
        if view.overlay == "input":
            found += [each for each in curves if each.input == ref.input and "pieces" not in each.path]
        elif view.overlay == "owner":
            found += [each for each in siblings if _is_drawn(each)]
        return list({each.path: each for each in found if each.path != ref.path}.values())[:_MOST_OVERLAID]

    def _label(self, other: ConsiderationRef) -> str:
        owner = f"{other.owner} urgency" if other.path[0] == "needs" else other.owner
        if other.input == self._ref.input:
            return owner
        axis = Axis.of(self._session.brain, other.consider)
        return f"{owner}: {other.input} {axis.low:g} to {axis.high:g}"

    def _handle(self, handle: Handle) -> Element:
        position = position_style(self._axis.share_of(handle.x), handle.y)
        return h(
            "button.handle",
            h("span.caption", handle.name),
            type="button",
            style=f"{position};border-color:{colour_of(self._session, self._ref)}",
            aria_label=f"{handle.name} handle",
            title="Drag it, or use the arrow keys.",
            on=on("handle", (*self._ref.path, "handle", handle.name), partial(self._drag, handle.name)),
        )

    def _drag(self, name: str, event: dict[str, Any]) -> None:
        """Move a handle of the curve as it was when the drag began, so that rounding does not add up."""
        session, path = self._session, self._ref.path
        start = session.draft.version_before(session.gesture)
        refs = considerations_of(start, self._ref.table, self._ref.owner)
        part = next(each.consider for each in refs if each.path == path)
        curve, axis = part.curve, Axis.of(start.brain, part)
        handles = handles_of(curve, _params(start))
        index, handle = next((i, each) for i, each in enumerate(handles) if each.name == name)
        if "remove" in event:
            if isinstance(curve, Keyframes):
                self._opened.set((*self._opened.path, "points", index), None)
            return
        if "dx" in event:
            event = {"x": axis.share_of(handle.x) + event["dx"], "y": clamp(handle.y) + event["dy"]}
        if isinstance(curve, Linear) and "range" in self._opened.whole:
            other = next(each for each in handles if each is not handle)
            self._set(line_over_range(axis, (clamp(event["x"]), clamp(event["y"])), handle, other))
        else:
            self._set(handle.drag(axis.x_at(event["x"]), clamp(event["y"])))

    def _add_keyframe(self, event: dict[str, float]) -> None:
        if isinstance(self._curve, Keyframes):
            params = _params(self._session.version)
            self._set(with_keyframe(self._curve, params, self._axis.x_at(event["x"]), event["y"]))

    def _set(self, numbers: CurveNumbers) -> None:
        """Edit the curve's numbers. Where a param stands for one, set the param, within its range."""
        session, opened, data = self._session, self._opened, self._opened.data
        for key, value in numbers.items():
            under_with = not is_built_in(type(self._curve)) and key[0] not in Curve.parameters()
            path = (*opened.path, "with", *key) if under_with else (*opened.path, *key)
            source = number_path(opened.data, path)
            if source != path:
                value = clamp(value, *param_limits(session.brain)[str(source[-2])])
            data = put(data, source, value)
        opened.edit(data)


def curves_reading(session: Session, input: str) -> Iterator[Element]:
    """Yield a card with every action's curve over one input, if there are any."""
    curves = [each for each in _all_curves(session) if each.path[0] != "needs" and each.input == input]
    if curves := curves[: 2 * _MOST_OVERLAID]:
        axis = Axis.of(session.brain, Consider(input))
        lines = drawing(_lines(session, curves, axis, input, ".own"))
        picture = chart(ticks(axis.low, axis.high), _SCORES, (input, "score"), lines)
        names = legend((each.owner, colour_of(session, each)) for each in curves)
        yield card("Curves that read it", picture, names)


def _is_drawn(ref: ConsiderationRef) -> bool:
    """Return whether it is a curve over an input, and so can be laid over another."""
    return ref.input is not None and ref.consider.scores is None


def _all_curves(session: Session) -> list[ConsiderationRef]:
    version = session.version

    def find() -> list[ConsiderationRef]:
        has_offers = version.scenario and adverts_by_action(version.scenario)
        tables = ("actions", "needs") if has_offers else ("actions",)
        owners = [(table, name) for table in tables for name in names_in(version, table)]
        return [each for owner in owners for each in considerations_of(version, *owner) if _is_drawn(each)]

    return session.memo("curves", version, find)


def _lines(
    session: Session, curves: list[ConsiderationRef], axis: Axis, input: str | None, classes: str
) -> Iterator[Element]:
    """Yield a line for each curve: over `axis` if it reads `input`, and else over its own range."""
    for each in curves:
        own_axis = axis if each.input == input else None
        ys = sample_scores(session.brain, each.consider, session.context, 101, own_axis)
        yield line(ys, colour_of(session, each), classes)


def _params(version: Version) -> dict[str, float]:
    return {name: each.value for name, each in version.brain.params.items()}
