"""Menus of the inputs that may be read at a place, those of the memory and the team included."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from volition.errors import KeyPath
from volition.model.brain_definition import inputs_under, named_inputs, target_lists
from volition.model.inputs import is_derived
from volition.model.memory_inputs import memory_input
from volition.model.offer_inputs import TAKES, TRIP
from volition.studio.state.editing.edits import part_at
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import OptionGroups, grouped_select, text_box
from volition.studio.views.widgets.markup import Element
from volition.world.definition.adverts import after_of
from volition.world.definition.condition_checks import why_unreadable
from volition.world.definition.scenario import adverts_by_action
from volition.world.definition.time_of_day import DAY, HOUR, TIME, time_inputs

_OWN_MEMORY = {
    "$since": "seconds since it stopped",
    "$since_finished": "seconds since it finished",
    "$since_failed": "seconds since it failed",
    "$since_interrupted": "seconds since it gave way",
    "$count": "runs so far",
    "$last": "it stopped last",
    "$elapsed": "seconds running",
    "$team": "others running it",
}
_TARGET_MEMORY = {
    "$target.since": "seconds since it stopped",
    "$target.since_finished": "seconds since it finished",
    "$target.since_failed": "seconds since it failed",
    "$target.since_interrupted": "seconds since it gave way",
    "$target.count": "runs so far",
    "$target.current": "it is the current target",
    "$target.team": "others running it",
}
_TIME = {HOUR: "hour of the day", DAY: "the first is 1", TIME: "seconds so far"}
_LOOKING_AHEAD = {TRIP: "seconds of walking", TAKES: "seconds of use"}


def input_groups(session: Session, path: KeyPath) -> OptionGroups:
    """Return, under their headings, the inputs that a consideration or a precondition at `path` may read."""
    brain, (table, name) = session.brain, part_at(path)
    declared = [each for each in brain.inputs if not each.startswith("$")]
    is_of_world = table == "items" or path[2:3] == ("effects",)
    if is_of_world:
        declared = [each for each in declared if _is_known_outside_decisions(session, each)]
    elif table == "needs":
        declared = [each for each in declared if not is_derived(brain.inputs[each])]
    elif table == "inputs":
        declared = [each for each in declared if _may_filter(session, each, name)]
    groups: dict[str, Mapping[Any, str]] = {"Inputs": {each: each for each in declared}}
    if (scenario := session.version.scenario) and (is_of_world or table in ("actions", "considerations")):
        groups["Time"] = _labelled({name: _TIME[name] for name in time_inputs(scenario.clock, 0.0)})
        advertised = adverts_by_action(scenario)
        if not is_of_world and (name in advertised if table == "actions" else advertised):
            after = {after_of(need): "its level when the use would end" for need in scenario.needs}
            groups["Looking ahead"] = _labelled(_LOOKING_AHEAD | after)
    if table in ("actions", "considerations"):
        groups["Memory and team"] = _labelled(_OWN_MEMORY)
        if brain.actions[name].targets if table == "actions" else target_lists(brain):
            groups["On this target"] = _labelled(_TARGET_MEMORY)
    return groups


def _labelled(meanings: Mapping[str, str]) -> dict[str, str]:
    return {name: f"{name} ({meaning})" for name, meaning in meanings.items()}


def _is_known_outside_decisions(session: Session, input: str) -> bool:
    scenario = session.version.scenario
    return scenario is not None and why_unreadable(scenario, input) is None


def _may_filter(session: Session, input: str, aggregate: str) -> bool:
    """Return whether the `where` of a count or an aggregate can test an input."""
    inputs, under = named_inputs(session.brain), inputs_under(session.brain, [input])
    over, lists = inputs[aggregate].count_of or inputs[aggregate].of, inputs[input].lists
    return aggregate not in under and not any(map(memory_input, under)) and (not lists or over in lists)


def input_picker(
    session: Session,
    label: str,
    path: KeyPath,
    current: str | None,
    change: Callable[[Any], None],
    nothing: str = "",
) -> Iterator[Element]:
    """Yield a menu of inputs, and for one of the memory a box for its action or tag.

    `nothing` is the menu's label for having no input, where that is allowed.
    """
    read = memory_input(current or "")
    chosen = read._replace(subject=None).name if read else current
    groups = dict(input_groups(session, path))
    first: dict[Any, str] = {None: nothing} if nothing else {}
    if chosen is not None and not any(chosen in each for each in groups.values()):
        first[chosen] = chosen

    def choose(name: str | None) -> None:
        new = memory_input(name or "")
        change(new._replace(subject=read.subject).name if read and new else name)

    yield grouped_select(label, (*path, "input"), chosen, {"": first, **groups}, choose)
    if read is not None:
        yield text_box(
            f"{chosen} of",
            (*path, "subject"),
            read.subject or "",
            lambda typed: change(read._replace(subject=typed or None).name),
            placeholder="any action" if read.kind == "current" else "this action",
            title="Another action, or a tag.",
            list="subjects",
        )
