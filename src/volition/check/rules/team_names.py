"""`unknown-team-name`: a `$team.X` whose X is no action or tag of this brain.

Another brain of the team may have it, so it is only a note. A scenario's agents all have one brain.
"""

from __future__ import annotations

from collections.abc import Iterator

from volition.check.finding import Finding, finding_at
from volition.mind.brain_and_mind import Brain
from volition.model.action_reads import memory_read_by
from volition.model.brain_definition import members


def unknown_team_names(brain: Brain, *, in_scenario: bool) -> Iterator[Finding]:
    for name in brain.actions:
        for read in memory_read_by(brain, name):
            if read.subject is None or read.subject in members(brain):
                continue
            message = f"it reads {read.name}, and this brain has no action or tag {read.subject!r}."
            if in_scenario:
                message += " All the agents of a scenario have this brain, so that is always 0."
                fix = "Name one of its actions or tags."
            else:
                message += " That is always 0, unless another brain of the team has one."
                fix = "If none has, correct the name."
            yield finding_at(
                ("actions", name),
                "unknown-team-name",
                message,
                fix,
                proved=in_scenario,
                is_note=not in_scenario,
                details={"input": read.name},
            )
