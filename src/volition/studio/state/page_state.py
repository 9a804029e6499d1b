"""What the designer is looking at and being asked. None of it is saved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from volition.errors import KeyPath
from volition.studio.state.editing.map_edits import MapThing
from volition.studio.state.trying.try_inputs import InputRef


class PagePlace(NamedTuple):
    """What settles which controls are on the page. The fields are those of `PageState`."""

    tab: str
    part: tuple[str, str] | None = None
    curve: KeyPath = ()
    on_map: MapThing | None = None


@dataclass
class PageState:
    tab: str = "Edit"
    part: tuple[str, str] | None = None
    curve: KeyPath = ()
    wants_brain: bool = False
    """Whether an empty file is to be a brain, and not a scenario."""
    overlay: str = "input"
    pinned: frozenset[KeyPath] = frozenset()
    on_map: MapThing | None = None
    """What is selected in the map editor."""
    draws_walls: bool = False
    x_input: InputRef | None = None
    y_input: InputRef | None = None
    opened: tuple[str, int] | None = None
    """The candidate whose details are shown, besides the winner's."""
    asking: bool = False
    """Whether "Why not?" was asked of it."""
    all_candidates: bool = False
    seconds: float = 600.0
    seed: int = 0
    effort: float = 1.0
    imitate: bool = False
    grow: bool = False
    unlocked: frozenset[str] = frozenset()
    """The numbers that a search may move, besides those that move anyway."""
    opened_locks: KeyPath = ()
    """The part whose numbers are listed under Tune."""
    all_changes: bool = False

    @property
    def place(self) -> PagePlace:
        if self.tab == "Edit":
            return PagePlace(self.tab, self.part, self.curve)
        return PagePlace(self.tab, on_map=self.on_map if self.tab == "Map" else None)


class Question(NamedTuple):
    """Asked before something is lost. `answer` labels the button that calls `proceed`."""

    text: str
    losses: Sequence[str]
    answer: str
    proceed: Callable[[], object]


class Refusal(NamedTuple):
    """Why a control's last event was refused. Text that was typed is kept until it is mended or dropped."""

    why: str
    typed: str | None
    label: str
    place: PagePlace
