"""A curve on axes in game units, with its handles, and others drawn over it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.errors import KeyPath
from volition.formulas.builtin_curves import Keyframes
from volition.formulas.curve import is_built_in
from volition.model.brain_definition import param_limits
from volition.model.considerations import Consider
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.draft import Version
from volition.studio.state.edits import names_in
from volition.studio.state.handles import CurveNumbers, handles_of, with_keyframe
from volition.studio.state.sampling import Axis, ConsiderationRef, considerations_of, sample_scores
from volition.studio.state.session import Session
from volition.studio.state.try_inputs import input_refs
from volition.studio.views.panels.input_sliders import input_slider
from volition.studio.views.widgets.charts import chart, drawing, legend, line, position_style, ticks
from volition.studio.views.widgets.colours import need_colours
from volition.studio.views.widgets.form_controls import checkbox, select
from volition.studio.views.widgets.forms import number_path
from volition.studio.views.widgets.markup import Element, card, h, hint, on, refusal_area
from volition.world.definition.scenario import adverts_by_action

_MOST_OVERLAID = 10
_SCORES = ticks(0, 1, 5)
_OVERLAYS = {"input": "Overlay: same input", "owner": "Overlay: same action", "none": "Overlay: pinned only"}


def data_at(session: Session, path: KeyPath) -> Data:
    found: Data = get(session.version.data, path, {})
    return found


def colour_of(session: Session, placed: ConsiderationRef) -> str:
    return (
        need_colours(session)[placed.owner]
        if placed.path[0] == "needs"
        else session.draft.colour(placed.owner)
    )


def curve_chart(session: Session, placed: ConsiderationRef, siblings: list[ConsiderationRef]) -> Element:
    part, brain, view = placed.part, session.version.brain, session.view
    assert isinstance(part, Consider)
    axis, colour, others = (
        Axis.of(brain, part),
        colour_of(session, placed),
        _overlaid(session, placed, siblings),
    )
    ys = sample_scores(brain, part, session.context)
    ref = next((each for each in input_refs(brain, session.context) if each.input == part.input), None)
    marker = None
    if ref is not None and (value := get(session.context, ref.path)) is not None:
        share = min(max((value - axis.low) / (axis.high - axis.low), 0.0), 1.0)
        marker = h(".cursor", style=f"left:{share:.2%}")
    picture = chart(
        ticks(axis.low, axis.high) if part.input else (),
        _SCORES,
        (part.input or "", "score"),
        drawing(_lines(session, others, axis, part.input), line(ys, colour, ".own")),
        h(".layer", marker),
        h(".layer", _handles(session, placed, axis, colour)),
        on=on("double", (*placed.path, "add point"), partial(_add_key, session, placed, axis)),
    )

    def pin(pinned: bool) -> None:
        view.pinned = (*(each for each in view.pinned if each != placed.path), *[placed.path] * pinned)

    tools = h(
        ".row",
        select("Overlay", "overlay", view.overlay, _OVERLAYS, partial(setattr, view, "overlay")),
        checkbox(
            "Pin this curve",
            "pin",
            placed.path in view.pinned,
            pin,
            title="Keeps it in view from other curves.",
        ),
    )
    keyed = isinstance(part.curve, Keyframes) and hint(
        "Double-click to add a point. Delete removes the one in focus."
    )
    names = legend((_label(session, each, part.input), colour_of(session, each)) for each in others)
    return refusal_area(".picture", picture, ref and input_slider(session, ref, "Try"), tools, names, keyed)


def curves_reading(session: Session, input: str) -> Iterator[Element]:
    """Every action's curve over one input, together."""
    curves = [each for each in _all_curves(session) if each.path[0] != "needs" and _input(each) == input]
    if curves := curves[: 2 * _MOST_OVERLAID]:
        axis = Axis.of(session.version.brain, Consider(input))
        lines = drawing(_lines(session, curves, axis, input, ".own"))
        picture = chart(ticks(axis.low, axis.high), _SCORES, (input, "score"), lines)
        yield card(
            "Curves that read it", picture, legend((each.owner, colour_of(session, each)) for each in curves)
        )


def _input(placed: ConsiderationRef) -> str | None:
    return placed.part.input if isinstance(placed.part, Consider) else None


def _all_curves(session: Session) -> list[ConsiderationRef]:
    version = session.version
    tables = (
        ("actions", "needs") if version.scenario and adverts_by_action(version.scenario) else ("actions",)
    )
    owners = [(table, name) for table in tables for name in names_in(version, table)]
    return session.memo(
        "curves",
        version,
        lambda: [each for owner in owners for each in considerations_of(version, *owner) if _input(each)],
    )


def _overlaid(
    session: Session, placed: ConsiderationRef, siblings: list[ConsiderationRef]
) -> list[ConsiderationRef]:
    view, curves = session.view, _all_curves(session)
    found = [each for each in curves if each.path in view.pinned]
    if view.overlay == "input":
        found += [each for each in curves if _input(each) == _input(placed) and "pieces" not in each.path]
    elif view.overlay == "owner":
        found += [each for each in siblings if _input(each)]
    return list({each.path: each for each in found if each.path != placed.path}.values())[:_MOST_OVERLAID]


def _lines(
    session: Session, curves: list[ConsiderationRef], axis: Axis, input: str | None, classes: str = ".other"
) -> Iterator[Element]:
    """A curve of another input is drawn over its own range."""
    for each in curves:
        ys = sample_scores(
            session.version.brain, each.part, session.context, 101, axis if _input(each) == input else None
        )
        yield line(ys, colour_of(session, each), classes)


def _label(session: Session, placed: ConsiderationRef, input: str | None) -> str:
    assert isinstance(placed.part, Consider)
    own, owner = (
        Axis.of(session.version.brain, placed.part),
        placed.owner + " urgency" * (placed.path[0] == "needs"),
    )
    return owner if _input(placed) == input else f"{owner}: {_input(placed)} {own.low:g} to {own.high:g}"


def _params(version: Version) -> dict[str, float]:
    return {name: each.value for name, each in version.brain.params.items()}


def _handles(session: Session, placed: ConsiderationRef, axis: Axis, colour: str) -> Iterator[Element]:
    assert isinstance(placed.part, Consider)
    for handle in handles_of(placed.part.curve, _params(session.version)):
        yield h(
            "button.handle",
            h("span", handle.name),
            type="button",
            style=f"{position_style(axis.share_of(handle.x), handle.y)};border-color:{colour}",
            aria_label=f"{handle.name} handle",
            title="Drag it, or use the arrow keys.",
            on=on(
                "handle",
                (*placed.path, "handle", handle.name),
                partial(_drag, session, placed, axis, handle.name),
            ),
        )


def _drag(session: Session, placed: ConsiderationRef, axis: Axis, name: str, event: dict[str, Any]) -> None:
    """Each move is worked out from where the drag began, so that rounding does not add up."""
    start, path = session.draft.version_before(session.gesture), placed.path
    listed = considerations_of(start, "needs" if path[0] == "needs" else "actions", placed.owner)
    part = next(each.part for each in listed if each.path == path)
    assert isinstance(part, Consider)
    handles = handles_of(part.curve, _params(start))
    place, handle = next((i, each) for i, each in enumerate(handles) if each.name == name)
    if "remove" in event:
        if isinstance(part.curve, Keyframes):
            session.set((*path, "points", place), None)
        return
    if "dx" in event:
        event = {"x": axis.share_of(handle.x) + event["dx"], "y": min(max(handle.y, 0), 1) + event["dy"]}
    _set(session, placed, handle.drag(axis.x_at(event["x"]), min(max(event["y"], 0.0), 1.0)))


def _add_key(session: Session, placed: ConsiderationRef, axis: Axis, event: dict[str, float]) -> None:
    if isinstance(placed.part, Consider) and isinstance(curve := placed.part.curve, Keyframes):
        _set(
            session, placed, with_keyframe(curve, _params(session.version), axis.x_at(event["x"]), event["y"])
        )


def _set(session: Session, placed: ConsiderationRef, numbers: CurveNumbers) -> None:
    """Where a param stands for a number, the param moves, within its range."""
    assert isinstance(placed.part, Consider)
    data, is_own = session.version.data, not is_built_in(type(placed.part.curve))
    for inner, value in numbers.items():
        path = (*placed.path, *["with"] * (is_own and inner[0] not in ("scale", "offset")), *inner)
        if (kept := number_path(session, path)) != path:
            low, high = param_limits(session.version.brain)[str(kept[-2])]
            value = min(max(value, low), high)
        data = put(data, kept, value)
    session.edit(data)
