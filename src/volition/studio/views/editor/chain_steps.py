"""The card of a chain's steps."""

from __future__ import annotations

from functools import partial

from volition.errors import KeyPath, UsageError
from volition.files.read import keys
from volition.studio.state.data_paths import Data, get, moved, put
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import icon_button, select
from volition.studio.views.widgets.forms import key_field
from volition.studio.views.widgets.markup import Element, card, h, refusal_area


class ChainSteps:
    """`data` is the session's with every step as a mapping, also one that is written as a bare name."""

    def __init__(self, session: Session, chain: str) -> None:
        self._session = session
        self._path: KeyPath = ("chains", chain, "steps")
        self._steps = [
            {"use": each} if isinstance(each, str) else each for each in get(session.data, self._path)
        ]
        self.data: Data = put(session.data, self._path, self._steps)
        usable = [*self.data.get("items", ()), *self.data["chains"]]
        self._options = {name: name for name in usable if name != chain}

    def set(self, path: KeyPath, value: object) -> None:
        self._session.edit(put(self.data, path, value))

    def card(self) -> Element:
        def add(name: str | None) -> None:
            if name is not None:
                self.set(self._path, [*self._steps, {"use": name}])

        menu = select("Add step", (*self._path, "add"), None, {None: "+ Add step", **self._options}, add)
        return card("Steps", map(self._step, range(len(self._steps))), tools=menu)

    def _step(self, index: int) -> Element:
        path, name, used = (*self._path, index), f"step {index + 1}", self._steps[index]["use"]

        def move_button(way: str, by: int) -> Element:
            def move() -> None:
                self._session.edit(moved(self.data, path, by))

            at_end = not 0 <= index + by < len(self._steps)
            return icon_button(f"arrow_{way}ward", f"Move {name} {way}", (*path, way), move, disabled=at_end)

        def remove() -> None:
            if len(self._steps) == 1:
                raise UsageError(
                    "A chain has at least one step. Choose another item for it, or remove the chain."
                )
            self.set(path, None)

        menu = select(
            f"Item of {name}", (*path, "use"), used, self._options, partial(self.set, (*path, "use"))
        )
        delete = icon_button("delete", f"Remove {name}", (*path, "remove"), remove)
        tools = h(".row.tight.tools", move_button("up", -1), move_button("down", 1), delete)
        fields = (
            key_field(self._session, (*path, key), keys.CHAIN_STEP[key], via=self, label=f"{name} {key}")
            for key in ("takes", "gives")
        )
        is_item = used in self.data.get("items", ())
        return h(
            ".join",
            refusal_area(".row.require", f"{index + 1}.", menu, tools),
            is_item and h(".form", fields),
        )
