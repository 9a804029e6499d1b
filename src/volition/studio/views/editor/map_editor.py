"""The plan on which walls are drawn, and things are dragged, sized and removed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.errors import DefinitionError, UsageError
from volition.studio.state.data_paths import Data
from volition.studio.state.editing import map_edits
from volition.studio.state.editing.map_edits import GRID, MapThing
from volition.studio.state.session import Session
from volition.studio.state.timelines.runs import ItemPlace
from volition.studio.views.editor.part_removal import remove_part
from volition.studio.views.panels.floor_plan import FloorPlanView
from volition.studio.views.widgets.charts import GREY
from volition.studio.views.widgets.markup import Element, h, on
from volition.world.definition.map import Area
from volition.world.definition.scenario import Scenario
from volition.world.navigation.floor import Point

_SIDES = {"left": (0, 0.5), "right": (1, 0.5), "bottom": (0.5, 0), "top": (0.5, 1)}
"""Where the handle of each is, in shares of the width and the height."""


def label_of(thing: MapThing) -> str:
    if thing.table == "walls":
        return f"wall {thing.number + 1}"
    return f"{thing.name} {thing.number + 1}" if thing.number else thing.name


def remove_thing(session: Session, thing: MapThing) -> None:
    """Remove a wall or one place of an item. An agent, or an item with no other place, goes altogether."""
    if thing.table == "walls" or len(map_edits.places_of(session.data, thing.table, thing.name)) > 1:
        session.edit(map_edits.without_thing(session.data, thing))
        session.view.on_map = None
    else:
        remove_part(session, thing.table, thing.name, always_asks=True)


class MapEditor(FloorPlanView):
    def __init__(self, session: Session, scenario: Scenario) -> None:
        super().__init__(session, scenario)
        self._run = session.analyses.run()

    def plan(self) -> Element:
        draws = self._session.view.draws_walls
        floor = on("drag", "floor", self._drag_on_floor)
        return self.draw(on=floor, is_drawing_walls=draws, data_pans=None if draws else "")

    def _thing(
        self, thing: MapThing, area: Area, classes: str, *content: Any, colour: str = "", title: str = ""
    ) -> Element:
        return h(
            f"button{classes}",
            content,
            type="button",
            style=f"{self.area_style(area)};--colour:{colour or GREY}",
            title=title or None,
            aria_label=f"{label_of(thing)} on the map",
            aria_current="true" if thing == self._session.view.on_map else None,
            on=on("shape", ("on map", *thing), partial(self._drag, thing, "")),
        )

    def _overlay(self) -> Iterator[Element]:
        """Yield a handle on each side of what is selected, if that has a size."""
        if (thing := self._session.view.on_map) is None:
            return
        x, y, width, height = map_edits.areas_on_map(self._session.data)[thing]
        for side, (across, up) in _SIDES.items() if width else ():
            yield h(
                f"button.side-handle.{side}",
                type="button",
                style=self.area_style((x + across * width, y + up * height, 0, 0)),
                aria_label=f"{side} side",
                on=on("shape", ("side", side), partial(self._drag, thing, side)),
            )

    def _item_note(self, place: ItemPlace) -> str:
        if self._run is None or self._session.analyses.run_task.busy:
            return ""
        return f"\u00d7{self._run.observed.uses[place]}"

    def _drag(self, thing: MapThing, side: str, event: dict[str, Any]) -> None:
        """Move a thing, or one side of it, from where it was when the drag began."""
        session = self._session
        session.view.on_map = thing
        if "remove" in event:
            remove_thing(session, thing)
        elif "by" in event or "steps" in event:
            by = self._metres(event["by"]) if "by" in event else tuple(GRID * each for each in event["steps"])
            start = session.draft.version_before(session.gesture).data
            self._edit(
                map_edits.stretched(start, thing, side, by) if side else map_edits.shifted(start, thing, by)
            )

    def _drag_on_floor(self, event: dict[str, Any]) -> None:
        session = self._session
        if not session.view.draws_walls:
            session.view.on_map = None
            return
        start = session.draft.version_before(session.gesture).data
        data = map_edits.with_wall(start, self._metres(event["from"]), self._metres((event["x"], event["y"])))
        self._edit(data)
        if data is not start:
            session.view.on_map = MapThing("walls", number=len(data["map"]["walls"]) - 1)

    def _metres(self, shares: Point) -> Point:
        return shares[0] * self.map.size[0], shares[1] * self.map.size[1]

    def _edit(self, data: Data) -> None:
        try:
            self._session.edit(data)
        except DefinitionError as error:
            fault = error.faults[0]
            about = f"{fault.path[1]}: " if fault.path[0] == "agents" else ""
            raise UsageError(
                f"It cannot go there, and stays where it last could. {about}{fault.message}"
            ) from error
