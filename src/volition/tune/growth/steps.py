"""The steps of growing, in order: straight lines, pruning, bends, real curves and round numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import partial
from statistics import median_low

from volition.tune.growth.growing_space import GrowingSpace
from volition.tune.growth.grown_space import FLAT, GrownSpace, can_remove
from volition.tune.growth.sites import Site
from volition.tune.knobs import Knob, actions_as_written
from volition.tune.objective import KnobValues
from volition.tune.search.searcher import Searcher
from volition.tune.search.simplifying import KnobEdit, setting

_LINES, _BENDS, _PRUNING, _REFITTING, _ROUNDING = 1.5, 0.25, 0.2, 0.15, 0.1
"""Shares of the budget of plain tuning."""
_PRUNING_ROUNDS = 3

GROWTH_SHARE = _LINES + _BENDS + (_PRUNING_ROUNDS + 1) * (_PRUNING + _REFITTING) + 2 * _ROUNDING
"""The most that all the steps take."""


class Grower:
    def __init__(self, searcher: Searcher, space: GrowingSpace, *, removes_own: bool) -> None:
        """`removes_own` says whether a consideration of the author's goes if the goals do not miss it."""
        self._searcher, self._space, self._removes_own = searcher, space, removes_own

    def run(self, earlier_best: Sequence[KnobValues] = ()) -> None:
        searcher, space = self._searcher, self._space
        searcher.begin(GROWTH_SHARE)
        if searcher.can_fit:
            searcher.fit(_LINES + _BENDS)
        else:
            self._search(earlier_best)
        self._prune()
        if searcher.best != [knob.value for knob in space.knobs]:
            self._finish(space.grown(searcher.best))

    def _search(self, earlier_best: Sequence[KnobValues]) -> None:
        """Search for lines, prune them, and bend those that are left."""
        searcher, space = self._searcher, self._space
        everything = range(len(space.knobs))
        guesses = [*earlier_best, *searcher.guesses()]
        lines = [i for i in everything if i not in space.bends]
        searcher.search(everything if guesses else lines, _LINES, guesses)
        for _ in range(_PRUNING_ROUNDS - 1):
            if self._prune():
                searcher.search(self._in_use(), _REFITTING, nearby=True)
        if not searcher.is_noisy:
            self._prune_with_refitting()
        if not searcher.can_guess:
            self._bend()

    def _prune_with_refitting(self) -> None:
        """Remove the least missed lines for as long as tuning the rest again makes up for them.

        A line that only scales its action is missed when it is just removed. Under noise, a search this short
        cannot tell whether it has made up for one.
        """
        searcher, judge = self._searcher, self._searcher.judge()
        for _ in range(_PRUNING_ROUNDS):
            kept = searcher.best
            grown = [site for site in self._space.sites if self._space.is_changed(site, kept)]
            if len(grown) < 2:
                return
            candidates = [self._undoing(site.knobs)(kept) for site in grown]
            searcher.set_best(min(zip(judge.rough_losses(candidates), candidates, strict=True))[1])
            searcher.search(self._in_use(), _REFITTING, nearby=True)
            if not judge.accepts(searcher.best):
                searcher.set_best(kept)
                return

    def _bend(self) -> None:
        """Let curves bend, and let humps grow where no line has. Go back to the lines unless that pays."""
        searcher, straight = self._searcher, self._searcher.best
        bends = [
            i
            for site in self._space.sites
            for i in self._positions(site.knobs)
            if i in self._space.bends and (self._has_curve(site) or self._space.knobs[i].path[-1] == "hump")
        ]
        searcher.search([*dict.fromkeys([*self._in_use(), *bends])], _BENDS)
        if searcher.best != straight and searcher.judge().accepts(straight):
            searcher.set_best(straight)

    def _prune(self) -> bool:
        """Remove and take back all that is not missed. Return whether anything was."""
        searcher, space, before = self._searcher, self._space, self._searcher.best
        sites, judge = space.sites, searcher.judge()
        searcher.simplify(self._levellings(), _PRUNING / 4, judge)
        edits = [self._undoing(site.knobs) for site in sites]
        edits += [
            self._undoing(k for k in site.knobs if space.positions[k.path] in space.bends) for site in sites
        ]
        edits += searcher.take_backs([i for i in self._in_use() if i < len(space.own_knobs)])
        searcher.simplify(edits, _PRUNING, judge)
        if self._removes_own:
            written = actions_as_written(space.definition)
            own = [s for s in sites if s.position is not None and can_remove(s, written[s.action])]
            searcher.simplify(list(map(self._removal, own)), _PRUNING / 2, judge)
        return searcher.best != before

    def _finish(self, grown: GrownSpace) -> None:
        """Fit the real curves once more, remove any that is then not missed, and round every new number."""
        searcher = self._searcher
        searcher.move_to(grown)
        if not grown.knobs:
            return
        positions = {knob.path: i for i, knob in enumerate(grown.knobs)}
        if searcher.can_fit:
            searcher.fit(_REFITTING, is_draft=True)
        else:
            searcher.search(range(len(positions)), _REFITTING, searcher.guesses(), nearby=True)
        judge = searcher.judge()
        removable = [path for path in grown.removable() if (*path, "scale") in positions]
        removals = [
            setting({positions[*path, key]: value for key, value in FLAT.items()}) for path in removable
        ]
        searcher.simplify(removals, _PRUNING / 2, judge)
        for least_steps in (1000, 100, 10):
            edits = [partial(_rounding, i, knob, least_steps) for i, knob in enumerate(grown.knobs)]
            searcher.simplify(edits, _ROUNDING, judge)

    def _levellings(self) -> list[KnobEdit]:
        """Return, for each input that all actions have a line of, an edit that makes the middle one flat.

        Only the differences between actions decide, so that changes little, and frees lines for removal.
        """
        by_input: dict[str, list[int]] = {}
        for site in self._space.sites:
            if site.position is None and site.declared.one_of is None:
                by_input.setdefault(site.input, []).extend(self._positions(site.knobs[:1]))
        actions = len(actions_as_written(self._space.definition))
        return [partial(self._levelled, each) for each in by_input.values() if len(each) == actions]

    def _levelled(self, slopes: list[int], values: list[float]) -> list[float]:
        if any(values[i] == 0 for i in slopes):
            return values
        middle, knobs = median_low(values[i] for i in slopes), self._space.knobs
        return setting({i: min(max(values[i] - middle, knobs[i].low), knobs[i].high) for i in slopes})(values)

    def _undoing(self, knobs: Iterable[Knob]) -> KnobEdit:
        return setting({self._space.positions[knob.path]: knob.value for knob in knobs})

    def _removal(self, site: Site) -> KnobEdit:
        positions, path = self._space.positions, ("actions", site.action, "consider", site.position or 0)
        flat = {positions[*path, key]: value for key, value in FLAT.items()}
        return setting(flat | {positions[knob.path]: knob.value for knob in site.knobs})

    def _in_use(self) -> list[int]:
        """Return the positions of all knobs but those of what is removed, or has not grown."""
        space, best = self._space, self._searcher.best
        removed = {
            ("actions", site.action, "consider", site.position)
            for site in space.sites
            if site.position is not None and not self._has_curve(site)
        }
        own = [i for i, knob in enumerate(space.own_knobs) if knob.path[:4] not in removed]
        grown = (
            i for site in space.sites if space.is_changed(site, best) for i in self._positions(site.knobs)
        )
        return [*own, *(i for i in grown if best[i] != 0 or i not in space.bends)]

    def _has_curve(self, site: Site) -> bool:
        best = self._searcher.best
        return (
            self._space.is_changed(site, best) if site.position is None else self._removal(site)(best) != best
        )

    def _positions(self, knobs: Iterable[Knob]) -> list[int]:
        return [self._space.positions[knob.path] for knob in knobs]


def _rounding(position: int, knob: Knob, least_steps: int, values: list[float]) -> list[float]:
    """Round one value to the power of ten that leaves its range at least so many."""
    digits = -math.floor(math.log10((knob.high - knob.low) / least_steps) + 1e-9)
    return setting({position: min(max(round(values[position], digits), knob.low), knob.high) + 0.0})(values)
