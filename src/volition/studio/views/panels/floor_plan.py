"""The map from above: walls, furniture, items, and agents where they start or where a run has them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.errors import KeyPath
from volition.studio.state.data_paths import get
from volition.studio.state.runs import AgentFrame, RunFrame
from volition.studio.state.session import Session
from volition.studio.views.widgets.charts import GREY, drawing, line, position_style
from volition.studio.views.widgets.colours import action_colour
from volition.studio.views.widgets.markup import Element, h, on
from volition.world.definition.scenario import Scenario, floor_plan_of


def floor_plan(
    session: Session, scenario: Scenario, now: RunFrame | None = None, *, moving: KeyPath = ()
) -> Element | None:
    """Return the plan, if there is a map. `moving` is the path of the item or agent that can be dragged."""
    if scenario.map is None:
        return None
    width, height = scenario.map.size

    def where(point: Any) -> str:
        return position_style(point[0] / width, point[1] / height)

    def items() -> Iterator[Element]:
        for name, item in scenario.items.items():
            colour = session.draft.colour(item.action) if item.action else GREY
            for point in _points(item.at):
                yield h(
                    "span.item",
                    h("span", name),
                    style=f"{where(point)};background:{colour}",
                    is_right=point[0] > 0.85 * width,
                    is_left=point[0] < 0.1 * width,
                )

    def furniture() -> Iterator[Element]:
        plan = floor_plan_of(scenario)
        for solid in plan.solids if plan else ():
            action = scenario.items[solid.name].action
            colour = session.draft.colour(action) if action else GREY
            yield h("path.furniture", d=outline(*solid.area), fill=colour, stroke=colour)

    def outline(x: float, y: float, wide: float, deep: float) -> str:
        return f"M{x:g} {height - y:g}h{wide:g}v{-deep:g}h{-wide:g}z"

    def agents() -> Iterator[Element]:
        for name, agent in scenario.agents.items():
            pose = now.agents[name] if now else AgentFrame(True, None, (agent.at,) if agent.at else (), {})
            if not pose.route:
                continue
            colour = action_colour(session, pose.action)
            xs, ys = zip(*pose.route, strict=True)
            yield drawing(line((y / height for y in ys), colour, ".other", (x / width for x in xs)))
            label = h("span", name if pose.alive else f"{name} (dead)")
            yield h("span.agent", label, style=f"{where(pose.route[0])};background:{colour}")

    def handles() -> Iterator[Element]:
        given: Any = get(session.data, (*moving, "at")) if moving else None
        for i, point in enumerate(_points(given)):
            path = (*moving, "at", i) if isinstance(given[0], list) else (*moving, "at")
            handler = on("handle", (*path, "handle"), partial(move, path, point))
            label = f"place {i + 1} handle"
            yield h("button.handle", type="button", style=where(point), aria_label=label, on=handler)

    def move(path: KeyPath, point: Any, event: dict[str, float]) -> None:
        if "dx" in event:  # A step of a hundredth is 10 cm.
            session.set(path, [round(point[0] + 10 * event["dx"], 2), round(point[1] + 10 * event["dy"], 2)])
        elif "x" in event:
            session.set(path, [round(event["x"] * width, 1), round(event["y"] * height, 1)])

    walls = "".join(outline(*each) for each in scenario.map.walls)
    return h(
        ".plot.plan",
        drawing(h("path.walls", d=walls), *furniture(), size=(width, height)),
        h(".layer", items()),
        h(".layer", agents()),
        h(".layer", handles()),
        style=f"--shape:{width / height:.4f}",
        role="group",
        aria_label=f"Plan of the map, {width:g} by {height:g} metres",
    )


def _points(given: Any) -> list[Any]:
    if not given:
        return []
    return list(given) if isinstance(given[0], (list, tuple)) else [given]
