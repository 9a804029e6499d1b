"""The colours of actions and needs."""

from __future__ import annotations

from collections import Counter

from volition.check.need_effects import restorers_of
from volition.report.palette import colours
from volition.studio.state.session import Session
from volition.studio.state.timelines.activity import Doing

NOTHING, DECLINED = "#c9ced4", "#1d2630"


def action_colour(session: Session, action: str | None) -> str:
    return NOTHING if action is None else session.draft.colour(action)


def doing_colour(session: Session, doing: Doing) -> str:
    if doing.attempt is None:
        return NOTHING
    return DECLINED if doing.attempt.is_declined else action_colour(session, doing.attempt.started.action)


def need_colours(session: Session) -> dict[str, str]:
    """Give each need the colour of an action that restores it, if it can, so that line and bar match."""

    def assign() -> dict[str, str]:
        if (scenario := session.version.scenario) is None:
            return {}
        restorers = {
            need: Counter(each.action for each in restorers_of(scenario, need) if each.action)
            for need in scenario.needs
        }
        found: dict[str, str] = {}
        for need in sorted(scenario.needs, key=lambda need: len(restorers[need])):
            offered = (session.draft.colour(action) for action, _ in restorers[need].most_common())
            if colour := next((each for each in offered if each not in found.values()), None):
                found[need] = colour
        others = [need for need in scenario.needs if need not in found]
        return found | colours(others, len(scenario.full_brain.actions))

    return session.memo("need colours", session.version, assign)
