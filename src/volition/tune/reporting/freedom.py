"""What a search was free to move, and the words for what it was not."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from volition.check.finding import join_names, join_words
from volition.errors import Fault, KeyPath
from volition.mind.brain_and_mind import Brain
from volition.tune.knob_selection import USUAL_KINDS, KnobNames, is_named
from volition.tune.knobs import Knob, knobs_of
from volition.world.definition.scenario import Scenario, adverts_by_action

ITEM_FIX = "That is a rule of the world, so edit the item."


class Freedom:
    """`moving` are the knobs that `names` selected."""

    def __init__(self, definition: Brain | Scenario, moving: Sequence[Knob], names: KnobNames) -> None:
        self._definition, self._names = definition, names
        self._moving = {knob.path for knob in moving}
        self._knobs = [*knobs_of(definition), *moving]

    def is_free(self, rule: KeyPath) -> bool:
        """Return whether a number of a rule may move."""
        return any(knob.path in self._moving for knob in self._knobs_of(rule))

    def fix_for(self, rule: KeyPath) -> str:
        """Return a sentence on how to free a rule, such as the one at `("actions", "flee", "requires")`."""
        if rule[0] == "items":
            return ITEM_FIX
        knobs = self._knobs_of(rule)
        if not knobs:
            return "Tuning cannot move that, so edit it."
        if self.is_free(rule):
            return "It was free to move, so edit or remove it."
        name = Fault(rule[1:3], "").where
        if locks := self._locks_on(knobs):
            return f"Drop the lock on {join_names(locks)} and unlock {name}, or edit it."
        return f"Unlock {name}, or edit it."

    def lock_on_scores(self, actions: Collection[str]) -> str | None:
        """Return a sentence that names the cause, if no number of these actions' scores may move."""
        needs = self._advertised_needs(actions)

        def counts(knob: Knob) -> bool:
            owners = {path[:2] for path in _paths(knob)}
            is_own = any(("actions", name) in owners for name in actions)
            return knob.kind in USUAL_KINDS and (is_own or any(("needs", name) in owners for name in needs))

        return self._lock_on(counts, f"No number of {join_words(actions, 'or')} may move")

    def lock_on_inertia(self) -> str | None:
        return self._lock_on(lambda knob: knob.kind == "inertia", "No inertia may move")

    def _lock_on(self, counts: Callable[[Knob], bool], claim: str) -> str | None:
        knobs = list(filter(counts, self._knobs))
        if not knobs or any(knob.path in self._moving for knob in knobs):
            return None
        if locks := self._locks_on(knobs):
            return f"{claim}, because of the lock on {join_names(locks)}."
        return f"{claim}, because only {join_names(self._names.only)} may." if self._names.only else None

    def _knobs_of(self, rule: KeyPath) -> list[Knob]:
        return [knob for knob in self._knobs if any(path[: len(rule)] == rule for path in _paths(knob))]

    def _locks_on(self, knobs: Sequence[Knob]) -> list[str]:
        return [name for name in self._names.lock if any(is_named(knob, name) for knob in knobs)]

    def _advertised_needs(self, actions: Collection[str]) -> set[str]:
        if isinstance(self._definition, Brain):
            return set()
        adverts = (each for name in actions for each in adverts_by_action(self._definition).get(name, ()))
        return {need for each in adverts for need in (*each.gains, *each.costs)}


def _paths(knob: Knob) -> tuple[KeyPath, ...]:
    return (knob.path, *knob.aliases)
