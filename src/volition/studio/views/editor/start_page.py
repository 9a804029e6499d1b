"""What an empty file shows: the choice of a brain or a scenario, and then the first steps of each."""

from __future__ import annotations

from collections.abc import Callable

from volition.mind.brain_and_mind import Brain
from volition.studio.state.editing.edits import NEW_SCENARIO
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, card, h, hint

_BRAIN_STEPS = (
    "Add an input: a number from your game, such as health.",
    "Add an action: something that the character can do, such as flee.",
    "Give the action a consideration, which turns the input into a score. The best score wins.",
)
_SCENARIO_STEPS = (
    "Rename this need, and add others. Each falls at its rate.",
    "Add an item, such as a fridge. Give it an action, such as eat, and say what it gives.",
    "Place things under Map, and watch them live under Run.",
)


def is_empty(session: Session) -> bool:
    return session.version.definition == Brain()


def kind_choice(session: Session) -> Element:
    def start_scenario() -> None:
        session.edit(NEW_SCENARIO)

    def choice(title: str, words: str, call: Callable[[], None]) -> Element:
        return button((h("b", title), h("span", words)), ("start", title), call, ".kind", aria_label=title)

    brain = choice(
        "A brain",
        "For a character in your own game. It reads your game's numbers, and chooses among actions.",
        session.navigator(wants_brain=True),
    )
    scenario = choice(
        "A scenario",
        "A world that runs here, as in The Sims: characters with needs, and items that restore them.",
        start_scenario,
    )
    return card(f"What is {session.store.path.name} to be?", h(".kinds", brain, scenario), classes=".start")


def brain_steps(session: Session) -> Element:
    back = button("Make it a scenario instead", "not a brain", session.navigator(wants_brain=False), ".small")
    note = hint("Type a name on the left, and press Enter.")
    return card("An empty brain", _numbered(_BRAIN_STEPS), note, is_empty(session) and h(".row", back))


def scenario_steps() -> Element:
    return card("A new scenario", _numbered(_SCENARIO_STEPS))


def _numbered(steps: tuple[str, ...]) -> Element:
    return h("ol", (h("li", each) for each in steps))
