"""The chosen consideration: its input, its curve or its scores, and the named one that it uses."""

from __future__ import annotations

from collections.abc import Iterator

from volition.files.read import keys
from volition.model.considerations import NAME_SCORE, Group
from volition.studio.state.data_paths import get, put
from volition.studio.state.editing.consideration_edits import OpenConsideration, consideration_of
from volition.studio.state.editing.edits import part_at
from volition.studio.state.editing.handles import X_NUMBERS
from volition.studio.state.editing.input_edits import names_of, with_targets
from volition.studio.state.sampling import Axis, ConsiderationRef
from volition.studio.state.session import Session
from volition.studio.views.editor.curve_editor import CurveEditor
from volition.studio.views.editor.curve_presets import preset_buttons
from volition.studio.views.editor.input_menus import input_picker
from volition.studio.views.widgets.form_controls import button, field, text_box
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.forms import key_field, number_path
from volition.studio.views.widgets.markup import Element, h, hint, refusal_area


class ConsiderationForm:
    def __init__(self, session: Session, ref: ConsiderationRef) -> None:
        self._session = session
        self._ref = ref
        self._opened = OpenConsideration(session, ref)
        self._path = ref.written_at

    def draw(self, siblings: list[ConsiderationRef], *tools: object) -> Iterator[Element]:
        """Yield its notes and its editor. `tools` go under its fields."""
        session, ref, whole = self._session, self._ref, self._opened.whole
        yield from self._notes()
        until = "until" in whole and self._field("until", keys.PIECE["until"])
        if "scores" in whole:
            picture: tuple[Element, ...] = (self._scores(),)
            fields = [self._input_field()]
        else:
            picture = (preset_buttons(session, ref, self._opened), CurveEditor(session, ref).draw(siblings))
            fields = [*self._source_fields(), *self._curve_fields()]
        yield h(".editor", picture, h(".side", h(".form.numbers", *fields, until), tools, self._reuse()))

    def _field(self, name: str, key: keys.Key, note: str = "") -> Element:
        return key_field(self._session, (*self._path, name), key, note, via=self._opened)

    def _notes(self) -> Iterator[Element]:
        opened = self._opened
        if self._ref.home is not None:
            owner = part_at(self._ref.home)[1]
            words = f"Part of {owner}. An edit here shows wherever that is used."
            yield h(".row.origin-note", h("span", words), self._link(owner, "owner"))
        if opened.used is not None:
            replaced = opened.replaced_keys
            words = f"Replaced here: {', '.join(replaced)}." if replaced else "An edit applies here only."
            yield refusal_area(
                ".row.origin-note",
                h("span", f"Uses {opened.used}. {words}"),
                self._link(opened.used, "used"),
                replaced and button("Reset", "reset use", opened.reset, ".small"),
                button("Detach", "detach", opened.detach, ".small", title="Makes a copy of its own."),
            )

    def _link(self, name: str, role: str) -> Element:
        open_named = self._session.navigator(part=("considerations", name))
        return button(f"Edit {name}", ("edit named", role), open_named, ".small")

    def _reuse(self) -> Element | None:
        opened = self._opened
        if self._ref.table == "needs" or opened.used is not None or self._path[-2] == "considerations":
            return None
        title = "Makes it a named consideration, which other actions can use."
        box = text_box("Share as", "share", "", opened.share, kind="entry", placeholder="A name, then Enter")
        return field("share as", box, help=title)

    def _scores(self) -> Element:
        def score(name: str) -> Element:
            path = (*self._path, "scores", name)
            return key_field(self._session, path, keys.number_key(NAME_SCORE), via=self._opened, label=name)

        names = names_of(self._session.brain, self._ref.input)
        return h(".picture", hint("The score of each name."), h(".form.numbers", map(score, names)))

    def _source_fields(self) -> Iterator[Element]:
        """Yield the fields that say what the curve's x is."""
        if isinstance(self._ref.part, Group):
            yield self._field("combine", keys.GROUP["combine"])
            yield self._field("invert", keys.CURVED_GROUP["invert"])
        else:
            yield self._input_field()
            yield self._field("range", keys.CONSIDER["range"])
            yield self._field("invert", keys.CONSIDER["invert"])

    def _input_field(self) -> Element:
        session, opened, path = self._session, self._opened, self._path

        def change(input: str | None) -> None:
            data = put(opened.data, path, consideration_of(session.brain, input, opened.whole))
            opened.edit(with_targets(session.brain, data, self._ref.path, [input]))

        nothing = "the parent's" if "pieces" in path else "none"
        if self._ref.table == "needs":
            nothing = "this need"
        picker = input_picker(session, "input", path, opened.whole.get("input"), change, nothing)
        return field("input", h(".stack.picker", picker))

    def _curve_fields(self) -> Iterator[Element]:
        kind = type(self._ref.consider.curve)
        for key, declared in keys.curve_keys(kind).items():
            if key == "with":
                for name, own_key in keys.own_keys(kind).items():
                    yield key_field(self._session, (*self._path, key, name), own_key, via=self._opened)
            elif key == "pieces":
                yield field("pieces", button("Split the last", (*self._path, "split"), self._split))
            elif key != "through":
                yield self._field(key, declared, self._in_game_units(key))

    def _in_game_units(self, key: str) -> str:
        """Return a note that gives an x of the curve as a value of its input. Other numbers get none."""
        part, data = self._ref.consider, self._opened.data
        if key not in X_NUMBERS or part.input is None:
            return ""
        x = get(data, number_path(data, (*self._path, key)), getattr(part.curve, key))
        return f" ({part.input} {short_number(Axis.of(self._session.brain, part).value_at(x))})"

    def _split(self) -> None:
        *first, last = self._opened.whole["pieces"]
        cut = round(((first[-1]["until"] if first else 0) + 1) / 2, 4)
        self._opened.set((*self._path, "pieces"), [*first, {"until": cut, **last}, last])
