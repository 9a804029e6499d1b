"""The Map tab: the map editor, and beside it what is selected and how much each item is used."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from volition.files.read import keys
from volition.files.syntax import scalars
from volition.studio.state.data_paths import get, put
from volition.studio.state.editing import edits, map_edits
from volition.studio.state.editing.map_edits import MapThing
from volition.studio.state.session import Session
from volition.studio.views.editor.map_editor import MapEditor, label_of, remove_thing
from volition.studio.views.panels.floor_plan import unreachable_places
from volition.studio.views.panels.item_use import item_use_table
from volition.studio.views.widgets.form_controls import button, text_box
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.forms import key_field
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint, refusal_area
from volition.studio.views.widgets.messages import in_studio_words

_WALL_NUMBERS = ("x", "y", "width", "height")
_METRES = keys.Key(scalars.Num, "In metres.", required=True)
_POINT = keys.Key(scalars.Pair, "Its middle, in metres from the bottom left corner.", required=True)
_FIRST_SIZE = [1, 1]
_HELP = {
    False: "Drag a thing, or its handles. Arrows nudge it, and Delete removes it. The wheel zooms.",
    True: "Drag across the floor to draw a wall. Leave a gap for each door.",
}


def map_tab(session: Session) -> Element:
    scenario, view = session.version.scenario, session.view
    assert scenario is not None
    if scenario.map is None:
        add = button(
            "Add a map", "add map", lambda: session.edit(map_edits.with_map(session.data)), ".primary"
        )
        note = hint("With no map, nothing is in the way. With one, agents walk round walls and furniture.")
        return h(".columns", h("main", card("No map", note, refusal_area(".row", add))))
    if view.on_map not in map_edits.areas_on_map(session.data):
        view.on_map = None
    editor = h(
        "zoom-pane",
        _toolbar(session),
        refusal_area(".map-area", h(".scroller", MapEditor(session, scenario).plan(), data_pans="")),
        hint(_HELP[view.draws_walls]),
    )
    side = h(
        "aside.map-side", _selected(session), _use(session), _map_fields(session), aria_label="On the map"
    )
    return h(".columns", h("main.map-editor", editor), side)


def _toolbar(session: Session) -> Element:
    def tool(label: str, draws: bool) -> Element:
        pressed = str(session.view.draws_walls == draws).lower()
        return button(label, ("map tool", label), session.navigator(draws_walls=draws), aria_pressed=pressed)

    def add(table: str, name: str) -> None:
        session.edit(edits.add_part(session.version, table, name))
        session.view.on_map, session.view.draws_walls = MapThing(table, name), False

    def adder(table: str) -> Element:
        label = f"Add {edits.NOUNS[table]}"
        return text_box(
            label, ("add", table), "", partial(add, table), kind="entry", placeholder=f"+ {label}"
        )

    def zoom(icon: str, label: str, factor: float) -> Element:
        picture = h("i.material-icons", icon, aria_hidden="true")
        return h("button.tool", picture, type="button", title=label, aria_label=label, data_zoom=str(factor))

    zooms = (
        zoom("zoom_out", "Zoom out", 0.5),
        zoom("zoom_in", "Zoom in", 2),
        zoom("fit_screen", "Show it all", 0.01),
    )
    tools = (tool("Select", False), tool("Draw walls", True), adder("items"), adder("agents"))
    return refusal_area(".row.map-tools", tools, h(".row.tight.tools", zooms))


def _selected(session: Session) -> Element:
    if (thing := session.view.on_map) is None:
        return h("section", h("h2", "Nothing is selected"), hint("Click a wall, an item or an agent."))
    path = map_edits.path_of(session.data, thing)
    if thing.table == "walls":
        fields = [key_field(session, (*path, i), _METRES, label=name) for i, name in enumerate(_WALL_NUMBERS)]
    else:
        fields = [key_field(session, path, _POINT, label="at")]
    why = ""
    if thing.table == "items":
        fields.append(key_field(session, ("items", thing.name, "size"), keys.ITEM["size"]))
        why = unreachable_places(session).get((thing.name, tuple(get(session.data, path))), "")
    return h(
        "section",
        h("h2", label_of(thing)),
        h(".form", fields),
        refusal_area(".row", _tools(session, thing)),
        error_text(in_studio_words(why)),
    )


def _tools(session: Session, thing: MapThing) -> Iterator[Element]:
    if thing.table != "walls":
        yield button("Edit", "edit selected", session.navigator(tab="Edit", part=thing[:2]), ".small")
    if thing.table == "items":
        size = ("items", thing.name, "size")
        if get(session.data, size) is None:
            yield button("Make it solid", "solid", partial(session.set, size, _FIRST_SIZE), ".small")
        yield button("Place another", "another", partial(_place, session, thing.name), ".small")
    yield button("Remove", ("remove selected", *thing), partial(remove_thing, session, thing), ".small")


def _place(session: Session, item: str) -> None:
    session.edit(map_edits.with_place(session.data, "items", item))
    session.view.on_map = MapThing("items", item, len(map_edits.places_of(session.data, "items", item)) - 1)


def _use(session: Session) -> Element:
    def name_cell(item: str) -> Element:
        if map_edits.places_of(session.data, "items", item):
            return button(
                item, ("find", "items", item), session.navigator(on_map=MapThing("items", item)), ".link"
            )
        place = button("Place", ("place", "items", item), partial(_place, session, item), ".small")
        return refusal_area(".row", item, place, title="It has no place, so it is at hand everywhere.")

    return h(
        "section", h("h2", "Use of items"), item_use_table(session, name_cell), aria_label="Use of items"
    )


def _map_fields(session: Session) -> Element:
    def remove() -> None:
        walls = get(session.data, ("map", "walls"), ())
        losses = [plural(len(walls), "wall")] if walls else []
        if "ground" in session.data["map"]:
            losses.append("the kinds of ground that the 3D view draws")
        session.edit_if_agreed(
            "Remove the map? With it go:", losses, "Remove", put(session.data, ("map",), None)
        )

    size = key_field(session, ("map", "size"), keys.MAP["size"], label="map size")
    return h(
        "section",
        h("h2", "The map"),
        size,
        refusal_area(".row", button("Remove the map", "no map", remove, ".small")),
    )
