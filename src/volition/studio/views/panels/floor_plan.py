"""The map from above: walls, furniture, items, and agents where they start or where a run has them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from volition.studio.state.editing.map_edits import MapThing
from volition.studio.state.session import Session
from volition.studio.state.timelines.runs import ItemPlace, StudioRun
from volition.studio.views.widgets.charts import GREY, drawing, line
from volition.studio.views.widgets.colours import NOTHING, doing_colour
from volition.studio.views.widgets.markup import Element, h
from volition.world.definition.map import Area
from volition.world.definition.scenario import Scenario
from volition.world.navigation.floor import Point


class FloorPlanView:
    """Draws a scenario that has a map. A subclass can make its things interactive."""

    def __init__(self, session: Session, scenario: Scenario) -> None:
        assert scenario.map is not None
        self._session, self._scenario, self.map = session, scenario, scenario.map
        self._unreachable = unreachable_places(session) if scenario is session.version.scenario else {}

    def draw(self, run: StudioRun | None = None, time: float = 0.0, **attributes: Any) -> Element:
        """Return the plan. With a `run`, agents are where it has them at `time`."""
        width, height = self.map.size
        walls = (
            self._thing(MapThing("walls", number=i), each, ".wall") for i, each in enumerate(self.map.walls)
        )
        return h(
            ".plot.plan",
            h(".layer", walls),
            h(".layer", self._routes(run, time) if run else ()),
            h("label-layer.layer", self._agents(run, time), self._items()),
            h(".layer", self._overlay()),
            style=f"--shape:{width / height:.4f};--across:{width:g};--up:{height:g}",
            role="group",
            aria_label=f"Plan of the map, {width:g} by {height:g} metres",
            **attributes,
        )

    def _thing(
        self, thing: MapThing, area: Area, classes: str, *content: Any, colour: str = "", title: str = ""
    ) -> Element:
        style = f"{self.area_style(area)};--colour:{colour or GREY}"
        return h(f"span{classes}", content, style=style, title=title or None, key=repr(thing))

    def _overlay(self) -> Iterator[Element]:
        return iter(())

    def _item_note(self, place: ItemPlace) -> str:
        return ""

    def area_style(self, area: Area) -> str:
        (x, y, wide, deep), (width, height) = area, self.map.size
        centre = f"left:{(x + wide / 2) / width:.3%};bottom:{(y + deep / 2) / height:.3%}"
        return f"{centre};width:{wide / width:.3%};height:{deep / height:.3%}"

    def _items(self) -> Iterator[Element]:
        for name, item in self._scenario.items.items():
            colour = self._session.draft.colour(item.action) if item.action else GREY
            wide, deep = item.size or (0, 0)
            for number, at in enumerate(item.places):
                if at is None:
                    continue
                why = self._unreachable.get((name, at), "")
                note = "unreachable" if why else self._item_note((name, at))
                caption = h("span.caption", name, note and h("small", f" {note}"))
                classes = (".furniture" if item.size else ".item") + (".unreachable" if why else "")
                area = (at[0] - wide / 2, at[1] - deep / 2, wide, deep)
                thing = MapThing("items", name, number)
                yield self._thing(thing, area, classes, caption, colour=colour, title=why or name)

    def _agents(self, run: StudioRun | None, time: float) -> Iterator[Element]:
        for name, agent in self._scenario.agents.items():
            at: Point | None = agent.at
            label, colour = name, NOTHING
            if run is not None:
                pose = run.frame_at(time).agents[name]
                at, label = pose.route[0] if pose.route else None, name if pose.alive else f"{name} (dead)"
                colour = doing_colour(self._session, run.observed.activities[name].doing_at(time))
            if at is not None:
                thing, caption = MapThing("agents", name), h("span.caption", label)
                yield self._thing(thing, (*at, 0, 0), ".agent", caption, colour=colour, title=name)

    def _routes(self, run: StudioRun, time: float) -> Iterator[Element]:
        width, height = self.map.size
        for name, pose in run.frame_at(time).agents.items():
            if len(pose.route) > 1:
                xs, ys = zip(*pose.route, strict=True)
                colour = doing_colour(self._session, run.observed.activities[name].doing_at(time))
                yield drawing(line((y / height for y in ys), colour, ".other", (x / width for x in xs)))


def unreachable_places(session: Session) -> Mapping[ItemPlace, str]:
    """Return why nobody can get there, for each such place of an item."""
    return {
        (found.where.removeprefix("items."), (x, y)): f"{found.message} {found.fix}"
        for found in session.analyses.unreachable()
        for x, y in found.details["at"]
    }
