"""Check the names and ranges by which the parts of a scenario refer to each other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from volition.errors import KeyPath
from volition.faults import Faults, unknown
from volition.formulas.expressions import operand_names
from volition.model.action_reads import named_by
from volition.model.brain_definition import named_inputs, param_limits, unbound_inputs
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider, Use
from volition.model.goals import check_goals
from volition.model.input_catalog import InputCatalog
from volition.model.inputs import is_derived
from volition.model.memory_inputs import memory_input
from volition.model.name_checks import NameChecker
from volition.world.definition.adverts import OFFERS, Advert, list_of, supplied_inputs
from volition.world.definition.condition_checks import check_conditions
from volition.world.definition.furnished_map import FloorPlan, placements_of
from volition.world.definition.furniture_faults import Body, covered_agents, sealed_rooms
from volition.world.definition.map import point_error
from volition.world.definition.offers import LIKING, ChainStep
from volition.world.definition.parts import IDLE, NEED_NUMBERS, Agent, check_start
from volition.world.definition.scenario_definition import ScenarioDefinition
from volition.world.definition.time_of_day import TIME_INPUTS


def check_references(
    faults: Faults, scenario: ScenarioDefinition, advertised: Mapping[str, list[Advert]]
) -> None:
    """Add a fault for each bad reference outside the goals. `advertised` holds the adverts by action."""
    brain = scenario.brain
    catalog = InputCatalog(faults, brain.inputs, brain.params, brain.actions)
    checker = NameChecker(faults, catalog, brain.params)
    for name, need in scenario.needs.items():
        for key, declared in NEED_NUMBERS.items():
            checker.check_number(("needs", name, key), getattr(need, key), declared)
        if name in brain.inputs and brain.inputs[name].of:
            message = f"{name!r} is a need, so it is not read from targets."
            faults.add(("brain", "inputs", name, "of"), message)
        elif name in brain.inputs and (is_derived(brain.inputs[name]) or brain.inputs[name].one_of):
            faults.add(
                ("brain", "inputs", name), f"{name!r} is a need, so its level is this input. Rename one."
            )
        elif name in brain.inputs:
            checker.check_consideration(("needs", name, "urgency"), need.urgency_of(name), None)
        for path, part in walk(need.urgency, ("needs", name, "urgency")):
            if isinstance(part, Use):
                faults.add(path, "an urgency cannot use one of the brain's considerations. Write it out.")
            elif isinstance(part, Consider) and (
                part.input in catalog.parts or (part.input or " ")[0] == "$"
            ):
                message = f"an urgency belongs to its need alone, so it cannot read {part.input!r}."
                faults.add((*path, "input"), message)

    for key in ("activities", "items", "chains", "socials"):
        for name, part in getattr(scenario, key).items():
            for by_need in ("rates", "gives", "advertises"):
                _check_needs(faults, scenario, (key, name, by_need), getattr(part, by_need, None) or ())
            checker.check_number((key, name, "liking"), getattr(part, "liking", 1.0), LIKING)
    for name, chain in scenario.chains.items():
        if name in scenario.items:
            faults.add(("chains", name), "an item has this name too. Rename one.")
        for i, step in enumerate(chain.steps):
            assert isinstance(step, ChainStep)
            _check_needs(faults, scenario, ("chains", name, "steps", i, "gives"), step.gives)
    check_conditions(faults, scenario, checker)
    _check_actions(faults, scenario, advertised)
    _check_offer_inputs(faults, scenario, advertised)
    _check_offer_formulas(faults, scenario, advertised)
    for name, agent in scenario.agents.items():
        check_agent(faults, scenario, name, agent)


def check_floor_plan(faults: Faults, scenario: ScenarioDefinition, plan: FloorPlan) -> None:
    """Add a fault for each solid item that covers an agent or seals a room, and each agent with no room."""
    bodies = {
        name: Body(agent.at, agent.radius)
        for name, agent in scenario.agents.items()
        if agent.at is not None and point_error(plan.map, agent.at) is None
    }
    found = list(covered_agents(plan, bodies)) or list(
        sealed_rooms(plan, bodies, placements_of(scenario.items))
    )
    for solids, message in found:
        name, at, _ = max(solids, key=lambda each: list(scenario.items).index(each.name))
        places = scenario.items[name].places
        faults.add(("items", name, "at", *([places.index(at)] if len(places) > 1 else [])), message)
    for name, body in () if found else bodies.items():
        if error := plan.placement_error(*body):
            faults.add(("agents", name, "at"), error)


def _check_actions(
    faults: Faults, scenario: ScenarioDefinition, advertised: Mapping[str, list[Advert]]
) -> None:
    brain = scenario.brain
    for name in scenario.activities:
        if name in advertised:
            message = "this action is advertised, so it cannot also be an activity. Rename one."
            faults.add(("activities", name), message)
        elif name not in brain.actions:
            faults.add(("activities", name), unknown("action", name, brain.actions))
    for name in scenario.socials:
        if len(advertised[name]) > 1:
            message = f"{advertised[name][0].name!r} has an action of this name too. Rename one."
            faults.add(("socials", name), message)
    for name, action in brain.actions.items():
        where = ("brain", "actions", name)
        if name not in scenario.activities and name not in advertised:
            fix = f"Add '{name}: {{takes: 1}}' under activities, or give an item 'action: {name}'."
            faults.add(where, f"nothing says what this action does. {fix}")
        elif name in advertised and action.targets is not None:
            faults.add((*where, "targets"), "its targets are what advertises it. Remove this key.")
    if brain.fallback in advertised:
        message = f"{brain.fallback!r} is advertised, so it has targets. Name an activity."
        faults.add(("brain", "fallback"), message)


def _check_offer_inputs(
    faults: Faults, scenario: ScenarioDefinition, advertised: Mapping[str, list[Advert]]
) -> None:
    """Check each use of an input that needs an offer as its target, and of a list of offers."""
    brain, supplied = scenario.brain, supplied_inputs(scenario.needs)
    for path, name in unbound_inputs(brain):
        if name in TIME_INPUTS:
            continue
        origin = "speaks of a target" if memory_input(name) else "comes from an advertisement"
        if name not in supplied and not memory_input(name):
            faults.add(("brain", *path), unknown("input", name, [*supplied, *TIME_INPUTS]))
        elif path[0] == "actions" and path[1] not in advertised:
            faults.add(("brain", *path), f"{name!r} {origin}, and nothing advertises this action.")
        elif not advertised:
            faults.add(("brain", *path), f"{name!r} {origin}, and nothing here advertises.")
    lists = list(map(list_of, advertised))
    for name, declared in brain.inputs.items():
        key, over = ("count_of", declared.count_of) if declared.count_of else ("of", declared.of)
        if isinstance(over, str) and over.startswith(OFFERS) and over not in lists:
            faults.add(("brain", "inputs", name, key), unknown("list of offers", over, lists))


def _check_offer_formulas(
    faults: Faults, scenario: ScenarioDefinition, advertised: Mapping[str, list[Advert]]
) -> None:
    """Check that only advertised actions read a formula that rests on an advertisement."""
    brain = scenario.brain
    sources = {name: name for name in supplied_inputs(scenario.needs)}
    for name, declared in named_inputs(brain).items():  # Each comes after its operands.
        for operand in operand_names(declared.formula) if declared.formula else ():
            if operand in sources:
                sources[name] = sources[operand]
    for action in brain.actions:
        for read in () if action in advertised else named_by(brain, action):
            if isinstance(read, str) and sources.get(read, read) != read:
                message = (
                    f"{read!r} is worked out from {sources[read]!r}, and nothing advertises this action."
                )
                faults.add(("brain", "actions", action), message)


def check_scenario_goals(faults: Faults, scenario: ScenarioDefinition) -> None:
    """Add a fault for each bad goal. Goals may name advertised actions, so this needs `full_brain`."""
    brain, goals = scenario.full_brain, scenario.goals
    if not check_goals(faults, goals, named_inputs(brain), brain.params, brain.actions):
        return
    _check_needs(faults, scenario, ("goals", "above"), goals.above)
    for name, level in goals.above.items():
        if name in scenario.needs and level >= (most := scenario.needs[name].range[1]):
            faults.add(("goals", "above", name), f"must be below {most:g}, the need's maximum.")
    for name in goals.share:
        if name not in brain.actions and name != IDLE:
            faults.add(("goals", "share", name), unknown("action", name, [*brain.actions, IDLE]))


def check_agent(faults: Faults, scenario: ScenarioDefinition, name: str, agent: Agent) -> None:
    """Add a fault for each start level, param or position of `agent` that the scenario does not allow."""
    path, brain = ("agents", name), scenario.brain
    _check_needs(faults, scenario, (*path, "start"), agent.start)
    for need, start in agent.start.items():
        if need in scenario.needs:
            check_start(faults, (*path, "start", need), start, scenario.needs[need].range)
    for param, value in agent.params.items():
        if param not in brain.params:
            faults.add((*path, "params", param), unknown("param", param, brain.params))
            continue
        low, high = param_limits(brain)[param]
        if not low <= value <= high:
            faults.add((*path, "params", param), f"must lie within [{low:g}, {high:g}], not be {value:g}.")
    if scenario.map is None:
        return
    if agent.at is None:
        faults.add(path, "on a map, an agent needs a place. Give it 'at: [x, y]'.")
    elif error := point_error(scenario.map, agent.at):
        faults.add((*path, "at"), error)


def _check_needs(faults: Faults, scenario: ScenarioDefinition, path: KeyPath, names: Iterable[str]) -> None:
    for need in names:
        if need not in scenario.needs:
            faults.add((*path, need), unknown("need", need, scenario.needs))
