"""The choices of a new mind at many points, with its params at the brain's values."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from volition.check.damping import damping_of
from volition.check.dither.swap_trials import SwapTrials
from volition.check.flags import implied_flags
from volition.check.prover.brain_graph import ActionGraph, BrainGraph
from volition.check.prover.new_mind import MOST_TARGETS, NewMind, length_of
from volition.check.prover.samples import Samples, scatter, seeded_generator
from volition.check.prover.variables import Box, SamplePoint, Variable
from volition.compile.arrays import NO_CANDIDATE, Standing, best_candidates, drawable_candidates

_SAMPLES = 4096

MOST_TRIALS = 12
"""Of the samples at which an action or a pair may dither, so many are tried."""


class SampledBrain:
    """`actions` are those that can be chosen. Only the `ready` ones, which have no cooldown, compete."""

    def __init__(self, graph: BrainGraph[NewMind], never_chosen: Collection[str], seed: int) -> None:
        self.graph = graph
        self.rng = seeded_generator(seed)
        self.actions = [each for each in graph.actions.values() if each.name not in never_chosen]
        params = {name: param.value for name, param in graph.brain.params.items()}
        self.damping = {each: damping_of(each.program, params) for each in self.actions}
        self.ready = [each for each in self.actions if not self.damping[each].cools]
        self.trials = SwapTrials(graph, self.ready)
        self.discrete = graph.variables.discrete | {
            Variable("input", name) for name in implied_flags(graph.brain)
        }
        self.samples = self._sample(params)

    def _sample(self, params: Mapping[str, float]) -> Samples:
        """Return points at which each list has no target or one. A list that is counted may have more."""
        program = self.graph.program
        box: Box = self.graph.variables.usual | {
            Variable("param", name): (v, v) for name, v in params.items()
        }
        for name in program.lists:
            del box[length_of(name)]
        samples = scatter(box, self.discrete, _SAMPLES, self.rng)
        samples.columns |= {length_of(name): np.zeros(_SAMPLES) for name in program.lists}
        longest = {each.program.targets: 1 for each in self.actions if each.program.targets}
        longest |= {fold.targets: MOST_TARGETS for fold in program.folds.values()}
        for name, length in longest.items():
            samples.columns[length_of(name)] = self.rng.choice(np.arange(length + 1.0), _SAMPLES)
        return samples

    @cached_property
    def drawable(self) -> NDArray[np.bool_]:
        """Whether each ready action has a chance at each sample."""
        return drawable_candidates(
            self.standings(self.samples), self.graph.selection.threshold, self.graph.top
        )

    def points_led_by(self, action: ActionGraph) -> list[SamplePoint]:
        """Return a few of the samples at which it has a chance."""
        if action not in self.ready:
            return []
        where = np.flatnonzero(self.drawable[self.ready.index(action)])
        return [self.samples.point(i) for i in where[:MOST_TRIALS].tolist()]

    def standings(self, samples: Samples) -> list[Standing]:
        """Return the standing of each ready action. It counts for 0 where its list has no target."""
        standings = []
        for action in self.ready:
            counted, rank = samples.standing(action)
            if action.program.targets:
                counted = np.where(samples.columns[length_of(action.program.targets)], counted, 0.0)
            standings.append(Standing(counted, rank))
        return standings

    def winners(self, samples: Samples) -> NDArray[np.intp]:
        """Return each point's choice by its position among the ready actions, or else `NO_CANDIDATE`."""
        selection = self.graph.selection
        winners = best_candidates(self.standings(samples), selection.threshold, (samples.count,))
        for position, action in enumerate(self.ready):
            if action.name == selection.fallback:
                winners[winners == NO_CANDIDATE] = position
        return winners

    def is_sticky(self, action: ActionGraph) -> bool:
        return self.damping[action].holds or self.damping[action].has_inertia
