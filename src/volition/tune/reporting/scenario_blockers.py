"""Find by experiment what keeps a scenario from a goal.

The actions that serve the goal are made to win always. If its figure is still out of reach, each rule that
restricts them is dropped in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from volition.check.finding import format_rough, join_words
from volition.check.need_effects import restorers_of
from volition.tune.objectives.by_running import natural_seconds
from volition.tune.objectives.goal_outcomes import (
    ALIVE_TITLE,
    SHARE_SLACK,
    happiness_title,
    level_title,
    share_title,
    switches_title,
)
from volition.tune.objectives.measured_run import MeasuredRun, immortal, lowest_level, mean_share, measure_run
from volition.tune.reporting.experiments import Restriction, always_winning, restrictions_on, without
from volition.tune.reporting.freedom import Freedom
from volition.tune.result import Outcome
from volition.world.definition.parts import IDLE
from volition.world.definition.scenario import Scenario

_MOST_SUSPECTS = 8
"""No more rules than this are dropped one at a time, for one figure."""


class _Question(NamedTuple):
    """Whether a figure of one run can be brought where a goal wants it."""

    actions: Sequence[str]
    """Those that serve the goal, the best first."""
    is_reached: Callable[[MeasuredRun], bool]
    figure: Callable[[MeasuredRun], str]
    """Returns a clause, as in "rest takes 12% of the time"."""


class ScenarioBlockers:
    """`scenario` is the result of tuning."""

    def __init__(self, scenario: Scenario, freedom: Freedom) -> None:
        self._scenario, self._freedom = scenario, freedom
        self._actions = list(scenario.full_brain.actions)
        tunable = [each for each in restrictions_on(scenario, self._actions) if freedom.is_free(each.path)]
        self._subject = without(immortal(scenario), tunable)
        """What the experiments start from. A rule that the search was free to loosen is no blocker."""
        natural = natural_seconds(scenario)
        self._seconds = min(scenario.goals.seconds or natural, natural)

    def of_goals(self, outcomes: Sequence[Outcome]) -> list[str]:
        """Return a remark for each blocker of the goals that these outcomes miss."""
        goals, missed = self._scenario.goals, {each.goal: each for each in outcomes if each.met is False}
        found: list[str | None] = []
        if ALIVE_TITLE in missed:
            found += self._of_deaths()
        if isinstance(goals.happiness, float) and happiness_title(goals.happiness) in missed:
            found.append(self._of_happiness(goals.happiness))
        found += [self._of_level(*each) for each in goals.above.items() if level_title(*each) in missed]
        for name, share in goals.share.items():
            if outcome := missed.get(share_title(name, share)):
                found.append(self._of_share(name, share, is_too_low=outcome.after < 100 * share))
        if goals.switches is not None and switches_title(goals.switches) in missed:
            found.append(self._freedom.lock_on_inertia())
        return list(dict.fromkeys(filter(None, found)))

    def _of_deaths(self) -> Iterator[str | None]:
        """Look into each fatal need that empties in a run, or else the one that comes nearest to it."""
        run = self._run(immortal(self._scenario))
        ranges = {name: need.range for name, need in self._scenario.needs.items() if need.fatal}
        left = {
            name: (lowest_level(name, [run]) - low) / (high - low) for name, (low, high) in ranges.items()
        }
        for name, (low, _) in ranges.items():
            if left[name] <= max(min(left.values()), 0.0):
                yield self._of_level(name, low)

    def _of_level(self, need: str, level: float) -> str | None:
        step = self._scenario.step
        by_speed = sorted(
            restorers_of(self._scenario, need), key=lambda e: -sum(e.amounts) / max(e.seconds, step)
        )
        actions = list(dict.fromkeys(each.action for each in by_speed if each.action in self._actions))
        if not actions:
            return None if self._scenario.needs[need].effects else f"No action restores {need}."
        question = _Question(
            actions,
            lambda run: lowest_level(need, [run]) > level,
            lambda run: f"the lowest {need} is {format_rough(lowest_level(need, [run]))}",
        )
        return self._when_winning(question) or self._freedom.lock_on_scores(actions)

    def _of_share(self, name: str, share: float, *, is_too_low: bool) -> str | None:
        def figure(run: MeasuredRun) -> str:
            return f"{name} takes {mean_share(name, [run]):.0%} of the time"

        if name not in self._actions:  # It is idling, which only the other actions can displace.
            question = _Question(
                self._actions, lambda run: mean_share(IDLE, [run]) <= share + SHARE_SLACK, figure
            )
            return None if is_too_low or not self._actions else self._when_winning(question)
        question = _Question([name], lambda run: mean_share(name, [run]) >= share - SHARE_SLACK, figure)
        return (self._when_winning(question) if is_too_low else None) or self._freedom.lock_on_scores([name])

    def _of_happiness(self, least: float) -> str | None:
        """No one action serves happiness, so the rules are dropped from the brain as it is tuned."""
        question = _Question(
            self._actions,
            lambda run: run.happiness >= least,
            lambda run: f"mean happiness is {format_rough(run.happiness)}",
        )
        suspects = list(restrictions_on(self._subject, self._actions))
        if not suspects or question.is_reached(self._run(self._subject)):
            return None
        freest = self._run(without(self._subject, suspects))
        return (
            self._culprit(self._subject, suspects, question, freest) if question.is_reached(freest) else None
        )

    def _when_winning(self, question: _Question) -> str | None:
        """Return what blocks the figure, or None if the actions reach it by winning."""
        forced = always_winning(self._subject, question.actions)
        if question.is_reached(run := self._run(forced)):
            return None
        premise = f"Even when {join_words(question.actions, 'or')} always wins"
        if suspects := list(restrictions_on(forced, question.actions)):
            freest = self._run(without(forced, suspects))
            if question.is_reached(freest):
                return (
                    f"{premise}, {question.figure(run)}. {self._culprit(forced, suspects, question, freest)}"
                )
            premise, run = f"{premise}, and no rule restricts it", freest
        return f"{premise}, {question.figure(run)}. That is about all that the world allows."

    def _culprit(
        self, scenario: Scenario, suspects: Sequence[Restriction], question: _Question, freest: MeasuredRun
    ) -> str:
        """Name the rule without which the figure is reached. `freest` is a run that reaches it with none."""
        for suspect in suspects[:_MOST_SUSPECTS]:
            run = freest if len(suspects) == 1 else self._run(without(scenario, [suspect]))
            if question.is_reached(run):
                return (
                    f"Without {suspect.text}, {question.figure(run)}. {self._freedom.fix_for(suspect.path)}"
                )
        together = join_words(each.text for each in suspects)
        return f"Without {together} together, {question.figure(freest)}. Unlock or edit those."

    def _run(self, scenario: Scenario) -> MeasuredRun:
        return measure_run(scenario, 0, self._seconds, vary=False)
