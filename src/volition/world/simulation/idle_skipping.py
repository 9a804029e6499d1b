"""Spare an idle agent the decisions that are sure to choose nothing.

A proof shows that nothing passes the threshold while the agent's variables stay in a box, which reaches to
where they are heading. What might pass there is tried in a smaller box, and so on down to the present values.
So most steps only check that the variables are still in the smallest box, and that no item has changed.
"""

from __future__ import annotations

import itertools
import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import sub
from typing import NamedTuple

from volition.model.offer_inputs import TRIP
from volition.world.definition.scenario import adverts_by_action
from volition.world.navigation.floor import Point
from volition.world.simulation.character import Character
from volition.world.simulation.levels import are_within
from volition.world.simulation.placed_item import PlacedItem, gains_if_worn
from volition.world.simulation.pruning.agent_variables import AgentVariables
from volition.world.simulation.pruning.offer_bounds import AgentBounds, OfferKind, ScenarioBounds
from volition.world.simulation.pruning.score_bounds import Irregular
from volition.world.simulation.surroundings import MARGIN, Surroundings
from volition.world.simulation.world_state import WorldState

_STEPS_AHEAD = (128.5, 32.5, 8.5, 2.5, 0.0)
"""The size of each box. The half step allows for rounding."""
_FEW_SOURCES = 6
"""So many are tried faster one by one than action by action."""


class _Source(NamedTuple):
    """Where candidates come from: an advert of one of the scenario's sections, or else an action."""

    section: str
    name: str


class _Premise(NamedTuple):
    """What a proof takes to stay as it is."""

    items: tuple[PlacedItem, ...] = ()
    """Those that are full or worn."""
    changes: int = 0
    """Their count of changes so far, which only rises."""
    until: float = math.inf
    """When the first of them recovers."""
    closed: tuple[str, ...] = ()
    """The kinds of item whose `requires` are unmet."""


_NO_PREMISE = _Premise()


@dataclass(slots=True)
class _Proof:
    """Within its box, only the sources in `unproved` may pass the threshold, if wider proofs hold too."""

    lows: list[float]
    highs: list[float]
    unproved: list[_Source] = field(default_factory=list)
    premises: dict[_Source, _Premise] = field(default_factory=dict)

    def box(self) -> array[float]:
        return array("d", self.lows + self.highs)

    def part_ahead(self, values: list[float], changes: list[float], steps: float) -> _Proof:
        """Return an empty proof over the part of this box that the values cross in so many steps."""
        lows, highs = values.copy(), values.copy()
        for i, change in enumerate(changes):
            if change < 0.0:
                lows[i] = max(values[i] + change * steps, self.lows[i])
            elif change > 0.0:
                highs[i] = min(values[i] + change * steps, self.highs[i])
        return _Proof(lows, highs)


@dataclass(slots=True)
class _IdleSpell:
    """One agent's proofs, from the widest, and all that they take as fixed."""

    at: Point
    layout: int
    params: tuple[float, ...]
    irregular: Irregular
    memory: object
    lingering: object
    last_values: list[float]
    proofs: list[_Proof] = field(default_factory=list)
    box: array[float] | None = None
    """The lows and then the highs of the last proof, if that leaves no source unproved."""
    premise: _Premise = _NO_PREMISE
    """Those of all the proofs together."""
    holds_until: float = -math.inf
    """The game time until which the premise needs no test. An item of the premise that changes ends it."""

    def on_item_change(self) -> None:
        self.holds_until = -math.inf


class IdleSkipper:
    def __init__(self, world: WorldState, shared: ScenarioBounds) -> None:
        self._world, self._shared = world, shared
        brain, advertised = shared.scenario.full_brain, adverts_by_action(shared.scenario)
        self._threshold, self._has_fallback = brain.threshold, brain.fallback is not None
        self._reads_only_needs = shared.reader.reads_only_needs
        sources = [_Source("actions", name) for name in brain.actions if name not in advertised]
        sources += [_Source(section, name) for section, kinds in shared.kinds.items() for name in kinds]
        lows, highs = zip(*shared.reader.ranges, strict=True)
        self._nothing_proved = _Proof([*lows], [*highs], sources)

    def will_choose_nothing(self, character: Character) -> bool:
        """Return whether a decision now is sure to choose nothing, and to change nothing."""
        spell: _IdleSpell | None = character.idle_spell
        world, core = self._world, character.mind_core
        state = core.state
        if spell is not None and not (
            spell.at is character.state.at
            and spell.layout == world.market._layout
            and spell.memory is state.memory
            and spell.lingering is state.lingering
            and state.action is None
        ):
            spell = None
        elif (
            # Most steps of most idle agents end here, so this touches few objects and reads no variables.
            spell is not None
            and self._reads_only_needs
            and spell.params is core.param_values
            and self._is_quiet(spell, character, character.needs._values)
        ):
            return True
        character.idle_spell = None
        variables = None if self._has_fallback else self._shared.variables_of(character, world.time)
        if variables is None or variables.changes_params:
            return False
        values, params, irregular, _ = variables
        if spell is None or (spell.params, spell.irregular) != (params, irregular):
            place = character.state.at, world.market._layout
            spell = _IdleSpell(*place, params, irregular, state.memory, state.lingering, values)
        if not self._is_quiet(spell, character, array("d", values)):
            self._prove(character, spell, variables)
        character.idle_spell, spell.params, spell.last_values = spell, params, values
        return spell.box is not None

    def _is_quiet(self, spell: _IdleSpell, character: Character, values: array[float]) -> bool:
        if spell.box is None or not are_within(values, spell.box):
            return False
        return self._world.time < spell.holds_until or self._holds(spell.premise, character)

    def _holds(self, premise: _Premise, character: Character) -> bool:
        items, changes, until, closed = premise
        for placed in items:
            changes -= placed._changes
        if changes or self._world.time >= until:
            return False
        return not closed or not any(self._world.is_open(kind, character) for kind in closed)

    def _prove(self, character: Character, spell: _IdleSpell, variables: AgentVariables) -> None:
        """Bring the proofs up to date, and add smaller boxes until no source is left or one is a point."""
        values, proofs = variables.values, spell.proofs
        bounds = AgentBounds(self._shared, character, variables, self._world.time)
        around = character.surroundings(self._world.market)
        del proofs[len(_STEPS_AHEAD) - 1 :]
        point = array("d", values)
        while proofs and not are_within(point, proofs[-1].box()):
            proofs.pop()
        if not self._holds(spell.premise, character):
            self._repair(proofs, bounds, around)

        seen_changes = map(sub, values[len(character.changes) :], spell.last_values[len(character.changes) :])
        changes = [each if math.isfinite(each) else 0.0 for each in (*character.changes, *seen_changes)]
        outer = proofs[-1] if proofs else self._nothing_proved
        while outer.unproved and len(proofs) < len(_STEPS_AHEAD):
            proofs.append(outer.part_ahead(values, changes, _STEPS_AHEAD[len(proofs)]))
            self._try(outer.unproved, proofs[-1], bounds, around)
            outer = proofs[-1]
        spell.box = None if outer.unproved else outer.box()
        spell.premise = _joined([each for proof in proofs for each in proof.premises.values()])
        spell.holds_until = -math.inf if spell.premise.closed else spell.premise.until
        for placed in spell.premise.items:
            placed._watchers[character.state.name] = spell

    def _repair(self, proofs: list[_Proof], bounds: AgentBounds, around: Surroundings) -> None:
        """Try again each source whose premise has failed. If one may now pass, drop the smaller boxes."""
        for depth, proof in enumerate(proofs):
            stale = [
                source for source, each in proof.premises.items() if not self._holds(each, bounds.character)
            ]
            for source in stale:
                del proof.premises[source]
            count = len(proof.unproved)
            self._try(stale, proof, bounds, around)
            if len(proof.unproved) > count:
                del proofs[depth + 1 :]
                return

    def _try(
        self, sources: Sequence[_Source], proof: _Proof, bounds: AgentBounds, around: Surroundings
    ) -> None:
        """Add each source to the proof: as unproved, or with the premise on which it cannot pass."""
        bounds.lows, bounds.highs = proof.lows, proof.highs
        hopeless = bounds.hopeless_kinds() if len(sources) > _FEW_SOURCES else ()
        for source in sources:
            section, name = source
            if section == "items":
                if name in hopeless:
                    continue
                premise = self._rule_out_items(self._shared.kinds[section][name], bounds, around)
            else:
                premise = None if self._most_of(source, bounds) > self._threshold else _NO_PREMISE
            if premise is None:
                proof.unproved.append(source)
            elif premise is not _NO_PREMISE:
                proof.premises[source] = premise

    def _most_of(self, source: _Source, bounds: AgentBounds) -> float:
        """Return the most that an action, a chain or a social action counts for, wherever it is."""
        section, name = source
        if section == "actions":
            return bounds.of_action(name)[1]
        ids = [name] if section == "chains" else [None, *bounds.familiar]
        return max(bounds.of_kind(self._shared.kinds[section][name], 0.0, id)[1] for id in ids)

    def _rule_out_items(self, kind: OfferKind, bounds: AgentBounds, around: Surroundings) -> _Premise | None:
        """Return the premise on which no item of this kind can pass, or None if one may."""
        advert, now, threshold = kind.advert, bounds.now, self._threshold
        if advert.may_close and not self._world.is_open(advert.name, bounds.character):
            return _Premise(closed=(advert.name,))
        offers: Iterable[PlacedItem] = around.best_first(advert.name)
        if bounds.familiar:
            familiar = (each for each in around.with_ids(bounds.familiar) if each.name == advert.name)
            offers = itertools.chain(familiar, offers)
        watched, changes, until = [], 0, math.inf
        for placed in offers:
            least = around.straight_line(placed) / MARGIN if around.weighs_distance else 0.0
            if placed.id not in bounds.familiar and bounds.of_kind(kind, least)[1] <= threshold:
                break
            gains, is_free = gains_if_worn(placed, advert, now), placed.free
            if gains is not None or not is_free:
                watched.append(placed)
                changes += placed._changes
            if gains is not None and not placed.users:
                until = min(until, placed._recovers_at - 1e-6)
            if not is_free or (gains and bounds.of_kind(kind, least, placed.id, gains)[1] <= threshold):
                continue
            metres = around.metres(placed) if TRIP in kind.low else around.path_length(placed)
            if metres < math.inf and bounds.of_kind(kind, metres, placed.id, gains)[1] > threshold:
                return None
        return _Premise(tuple(watched), changes, until) if watched else _NO_PREMISE


def _joined(premises: Sequence[_Premise]) -> _Premise:
    if len(premises) < 2:
        return premises[0] if premises else _NO_PREMISE
    items, changes, untils, closed = zip(*premises, strict=True)
    return _Premise(sum(items, ()), sum(changes), min(untils), sum(closed, ()))
