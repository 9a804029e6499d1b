"""The colours of what is not an action."""

from __future__ import annotations

from volition.check.need_effects import restorers_of
from volition.report.palette import colours
from volition.studio.state.session import Session

NOTHING = "#c9ced4"


def action_colour(session: Session, action: str | None) -> str:
    return NOTHING if action is None else session.draft.colour(action)


def need_colours(session: Session) -> dict[str, str]:
    """A need takes the colour of an action that restores it, so that line and bar go together."""

    def make() -> dict[str, str]:
        if (scenario := session.version.scenario) is None:
            return {}
        restorers = {
            need: [e.action for e in restorers_of(scenario, need) if e.action] for need in scenario.needs
        }
        found: dict[str, str] = {}
        for need in sorted(scenario.needs, key=lambda need: len(set(restorers[need]))):
            offered = map(
                session.draft.colour, sorted(restorers[need], key=restorers[need].count, reverse=True)
            )
            if colour := next((each for each in offered if each not in found.values()), None):
                found[need] = colour
        return found | colours(
            (each for each in scenario.needs if each not in found), len(scenario.full_brain.actions)
        )

    return session.memo("need colours", session.version, make)
