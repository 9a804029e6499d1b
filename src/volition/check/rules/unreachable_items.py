"""`unreachable-item`: placed items that no agent can get to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from volition.check.finding import Finding, finding_at, format_pair, join_words
from volition.world.definition.furnished_map import FloorPlan
from volition.world.definition.map import is_on_map, wall_at
from volition.world.definition.offers import Item
from volition.world.definition.scenario import Scenario, floor_plan_of
from volition.world.navigation.floor import Goal, PathQuery, Point

_THIN = 0.01
"""The radius of an agent that any real gap lets through."""

_Queries = Mapping[tuple[Point, float], PathQuery | None]
"""By where an agent starts, and its radius."""


def unreachable_items(scenario: Scenario) -> Iterator[Finding]:
    """Yield one finding for each kind of item. Its `details` say whether that is `all` of the kind."""
    if (plan := floor_plan_of(scenario)) is None or not scenario.agents:
        return
    starts = {(agent.at or (0.0, 0.0), agent.radius) for agent in scenario.agents.values()}
    queries = {start: _query_from(plan, *start) for start in sorted(starts)}
    for name, item in scenario.items.items():
        places = [at for at in item.places if at is not None]
        if unreachable := [
            at for at in places if not _is_reached(queries, Goal(at, item.reach, size=item.size))
        ]:
            why, fix = _explain(plan, item, unreachable[0], queries)
            which = "it" if len(unreachable) == 1 else "the first"
            points = join_words(map(format_pair, unreachable))
            message = f"no agent can get to {name!r} at {points}: {which} {why}."
            details = {"at": [list(at) for at in unreachable], "all": len(unreachable) == len(places)}
            yield finding_at(("items", name), "unreachable-item", message, fix, proved=True, details=details)


def _query_from(plan: FloorPlan, at: Point, radius: float) -> PathQuery | None:
    floor = plan.floor(radius)
    start = floor.nearest_walkable(at)
    return None if start is None else floor.query_from(start)


def _is_reached(queries: _Queries, goal: Goal) -> bool:
    return any(each is not None and each.reaches(goal) for each in queries.values())


def _explain(plan: FloorPlan, item: Item, at: Point, queries: _Queries) -> tuple[str, str]:
    if not is_on_map(plan.map, at):
        return (
            f"is off the map, which runs from [0, 0] to {format_pair(plan.map.size)}",
            "Move it, or enlarge the map's 'size'.",
        )
    if wall := wall_at(plan.map, at):
        numbers = ", ".join(f"{each:g}" for each in wall)
        return f"is inside the wall [{numbers}]", "Move it out. It may stand against the wall."
    radius = min(radius for _, radius in queries)
    if item.reach < 2 * radius and _is_reached(queries, Goal(at, 2 * radius, size=item.size)):
        why = f"has a reach of {item.reach:g} m, and an agent of radius {radius:g} cannot stand that close"
        return why, f"Raise its 'reach' to {2 * radius:g}, or move it into the open."
    if item.size is None and (solid := plan.solid_at(at)):
        return f"is too far inside {solid}", "Move it nearer to the edge, or raise its 'reach'."
    thin = {(start, _THIN): _query_from(plan, start, _THIN) for start, _ in queries}
    if radius > _THIN and _is_reached(thin, Goal(at, item.reach, size=item.size)):
        why = f"lies past a gap that is too narrow for an agent of radius {radius:g}"
        return why, f"Widen the gap to more than {2 * radius:g} m, or lower an agent's 'radius'."
    return "is walled off from every agent", f"Leave a doorway of more than {2 * radius:g} m, or move it."
