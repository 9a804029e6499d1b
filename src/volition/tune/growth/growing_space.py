"""The space in which a brain grows: its own numbers, and a `Profile` at each site."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from volition import limits
from volition.check.cases import Case
from volition.errors import UsageError
from volition.formulas.builtin_curves import Linear
from volition.formulas.ops import REAL
from volition.formulas.parameters import Number
from volition.mind.brain_and_mind import Brain
from volition.model.actions import Action
from volition.model.considerations import Consider, Consideration, Group
from volition.model.inputs import Param
from volition.model.table import Reserved
from volition.tune.growth.curve_fitting import XS, SampledScores, fitted, straight_line
from volition.tune.growth.grown_space import GrownSpace, with_added
from volition.tune.growth.profile import BEND_KEYS, Profile
from volition.tune.growth.sites import Site, sites_of
from volition.tune.knobs import Knob, actions_as_written, knobs_of, with_actions, with_params, with_values
from volition.world.definition.scenario import Scenario

_BLANK_WEIGHT_PACE = 0.25
"""Weights that differed much would drown the first small lines, and one action would always win."""


def growing_space(
    definition: Brain | Scenario, select: Callable[[Sequence[Knob]], list[Knob]], cases: Sequence[Case]
) -> GrowingSpace:
    """Return the space. `select` gives those of the definition's knobs, and of some more, that may move."""
    everywhere = sites_of(definition, knobs_of(definition), cases)
    selected = select([knob for site in everywhere for knob in site.knobs])
    grown = {knob for site in everywhere for knob in site.knobs}
    own_knobs = [knob for knob in selected if knob not in grown]
    grown &= set(selected)
    # A consideration of the author's whose numbers may all move may also be reshaped.
    sites = sites_of(definition, own_knobs, cases)
    sites = [site for site in sites if site.position is not None or grown.issuperset(site.knobs)]
    if len(sites) > limits.GROWTH_SITES:
        raise UsageError(
            f"this brain could grow at {len(sites):,} pairs of an action and an input, and the limit is "
            f"{limits.GROWTH_SITES}. Name some actions or inputs under `only`."
        )
    return GrowingSpace(definition, own_knobs, sites)


class GrowingSpace:
    """Its knobs are the author's, and then those of each site in turn."""

    def __init__(
        self, definition: Brain | Scenario, own_knobs: Sequence[Knob], sites: Sequence[Site]
    ) -> None:
        self.definition: Any = definition
        self.own_knobs, self.sites = own_knobs, sites
        blank = {
            ("actions", name, "weight")
            for name, each in actions_as_written(definition).items()
            if not each.consider
        }
        paced = [knob._replace(pace=_BLANK_WEIGHT_PACE) if knob.path in blank else knob for knob in own_knobs]
        self.knobs = [*paced, *(knob for site in sites for knob in site.knobs)]
        self.positions = {knob.path: i for i, knob in enumerate(self.knobs)}
        self.bends = {
            self.positions[knob.path]
            for site in sites
            for knob in site.knobs
            if site.position is not None or (site.declared.one_of is None and knob.path[-1] in BEND_KEYS)
        }
        """The positions of the knobs that bend a curve. At a curve of the author's, all of them do."""
        self.start = self._with_profiles(definition, [knob.value for knob in self.knobs], {})

    def at(self, values: Sequence[float]) -> Any:
        if all(value == knob.value for value, knob in zip(values, self.knobs, strict=True)):
            return self.definition
        grown = self.grown(values)
        return grown.without_flats(grown.start)

    def with_params(self) -> tuple[Any, list[str]]:
        definition, names = with_params(self.definition, self.own_knobs)
        params: dict[str, Param] = {
            Reserved(f"$grown.{i}"): Param(knob.value, (knob.low, knob.high))
            for i, knob in enumerate(self.knobs[len(names) :])
        }
        return self._with_profiles(definition, [*names, *params], params), [*names, *params]

    def is_changed(self, site: Site, values: Sequence[float]) -> bool:
        return any(values[self.positions[knob.path]] != knob.value for knob in site.knobs)

    def grown(self, values: Sequence[float]) -> GrownSpace:
        """Return the space around the definition that has real curves in place of these profiles."""
        tuned = with_values(self.definition, self.own_knobs, values[: len(self.own_knobs)])
        actions = actions_as_written(tuned)
        changed = [site for site in self.sites if self.is_changed(site, values)]
        for name in dict.fromkeys(site.action for site in changed):
            actions[name] = self._with_real_curves(
                actions[name], [s for s in changed if s.action == name], values
            )
        if self._has_free_scale():
            heaviest = max(float(action.weight) for action in actions.values()) or 1.0
            actions = {
                n: each.replace(weight=_rounded(float(each.weight) / heaviest)) for n, each in actions.items()
            }
        start = with_actions(tuned, actions, inputs={site.input: site.declared for site in changed})
        return GrownSpace(self.definition, start, self.own_knobs, self.sites, changed)

    def _with_profiles(self, definition: Any, numbers: Sequence[Number], params: Mapping[str, Param]) -> Any:
        actions = actions_as_written(definition)
        for name, action in actions.items():
            parts, added = list(action.consider), []
            for site in (each for each in self.sites if each.action == name):
                if site.position is None:
                    added.append(self._profile_part(site, numbers))
                else:  # The group's curve keeps the product within 1.
                    old = _plain(parts[site.position])
                    profile = Consider(site.input, self._profile(site, numbers), range=old.range)
                    parts[site.position] = Group(old, profile, curve=Linear())
            actions[name] = with_added(action.replace(consider=parts), added)
        return with_actions(
            definition, actions, inputs={s.input: s.declared for s in self.sites}, params=params
        )

    def _profile_part(self, site: Site, numbers: Sequence[Number]) -> Consideration:
        if site.declared.one_of is None:
            return Consider(site.input, self._profile(site, numbers))
        doubling = Linear(scale=2) if self._is_capped(site) else Profile(slope=2)
        return Group(Consider(site.input, scores=self._numbers(site, numbers)), curve=doubling)

    def _profile(self, site: Site, numbers: Sequence[Number]) -> Profile:
        return Profile(**self._numbers(site, numbers), is_capped=self._is_capped(site))

    def _numbers(self, site: Site, numbers: Sequence[Number]) -> dict[str, Any]:
        return {str(knob.path[-1]): numbers[self.positions[knob.path]] for knob in site.knobs}

    def _is_capped(self, site: Site) -> bool:
        return site.position is None and ("actions", site.action, "weight") not in self.positions

    def _with_real_curves(self, action: Action, sites: Sequence[Site], values: Sequence[float]) -> Action:
        parts, added, tops = list(action.consider), [], []
        for site in sites:
            if site.position is None:
                part, top = self._real_part(site, values)
                added.append(part)
                tops.append(top)
            else:
                old = _plain(parts[site.position])
                own_scores = np.array([old.curve(x) for x in (XS[::-1] if old.invert else XS)])
                curve, invert = fitted(np.minimum(own_scores * _samples(self._profile(site, values)), 1.0))
                parts[site.position] = dataclasses.replace(old, curve=curve, invert=invert)
        weight = action.weight if math.prod(tops) == 1 else _rounded(float(action.weight) * math.prod(tops))
        return with_added(action.replace(consider=parts, weight=weight), added)

    def _real_part(self, site: Site, values: Sequence[float]) -> tuple[Consider, float]:
        """Return a new consideration, and the factor that goes into its action's weight."""
        is_capped = self._is_capped(site)
        if site.declared.one_of is not None:
            scores = self._numbers(site, values)
            top = 1.0 if is_capped else 2 * max(scores.values()) or 1.0
            return Consider(
                site.input, scores={n: min(round(2 * s / top, 4), 1.0) for n, s in scores.items()}
            ), top
        profile = self._profile(site, values)
        if profile.hump == profile.tilt == 0:
            half = float(profile.slope) / 2
            top = 1 + abs(half)
            curve, invert = straight_line((1 - half) / top, (1 + half) / top)
        else:
            samples = _samples(profile)
            top = 1.0 if is_capped else float(samples.max())
            curve, invert = fitted(samples / top)
        return Consider(site.input, curve, invert=invert), 1.0 if is_capped else top

    def _has_free_scale(self) -> bool:
        """Return whether it is a blank brain, whose weights can all be scaled with no effect."""
        brain = self.definition
        if not isinstance(brain, Brain) or brain.threshold:
            return False
        return all(
            not action.consider and not action.rank_from and ("actions", name, "weight") in self.positions
            for name, action in brain.actions.items()
        )


def _plain(part: Consideration) -> Consider:
    assert isinstance(part, Consider)
    return part


def _samples(profile: Profile) -> SampledScores:
    return np.array([profile.apply(REAL, x, float) for x in XS.tolist()])


def _rounded(weight: float) -> float:
    return float(f"{weight:.4g}")
