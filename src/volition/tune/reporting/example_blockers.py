"""Name what keeps examples from holding: a rule that bars the wished action, a lock, or another example."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from volition.check.cases import Case
from volition.check.example_runs import by_example, first_failure
from volition.check.finding import join_words
from volition.decide.candidate import LEFT_OUT, Candidate
from volition.decide.reference_inputs import inputs_of
from volition.decide.target_identity import NO_ROW
from volition.explain.trace import Trace
from volition.mind.brain_and_mind import Brain
from volition.recording.record import grounds_of
from volition.tune.knobs import actions_as_written
from volition.tune.objectives.by_examples import AGREEMENT
from volition.tune.precondition_numbers import ACTION_PRECONDITIONS
from volition.tune.reporting.freedom import ITEM_FIX, Freedom
from volition.tune.reporting.regressions import example_label
from volition.world.definition.scenario import Scenario, brain_of

_MOST_DECISIONS = 400
"""Of recorded play, about so many are looked at."""
_MOST_REMARKS = 5


class ExampleBlockers:
    """`definition` is the result of tuning."""

    def __init__(self, definition: Brain | Scenario, cases: Sequence[Case], freedom: Freedom) -> None:
        self._brain, self._written = brain_of(definition), actions_as_written(definition)
        self._freedom = freedom
        self._played = [case for case in cases if case.record.mind]
        self._examples = by_example(case for case in cases if not case.record.mind)
        self._failed = _failures(self._examples, self._brain)

    def failing(self) -> list[str]:
        """Return one remark that names the written examples which fail, if any do."""
        labels = [example_label(case) for case in self._failed]
        return [f"Not holding: {join_words(labels)}."] if labels else []

    def of_written(self) -> list[str]:
        found = list(self._contradictions())
        for cases, cause in self._causes(self._failed):
            first = example_label(cases[0])
            others = f" (and {len(cases) - 1} more)" if len(cases) > 1 else ""
            found.append(f"{first}{others} fails: {cases[0].step_text}{cause}")
        return found[:_MOST_REMARKS]

    def of_recorded(self) -> list[str]:
        """Return remarks if so many recorded choices are barred that no scores could agree enough."""
        sample = self._played[:: len(self._played) // _MOST_DECISIONS + 1]
        causes = self._causes(_failures(by_example(sample), self._brain))
        if sum(len(cases) for cases, _ in causes) <= (1 - AGREEMENT) * len(sample):
            return []
        return [
            f"{len(cases) / len(sample):.0%} of the recorded choices cannot be made. "
            f"At {cases[0].where}, {cause}"
            for cases, cause in causes[:_MOST_REMARKS]
        ]

    def _contradictions(self) -> Iterator[str]:
        """Yield a remark for each situation in which two examples want what cannot both be."""
        alike: dict[str, list[Case]] = {}
        for first, *later_steps in self._examples if self._failed else ():
            if first.expects and not later_steps:
                alike.setdefault(_situation_text(first), []).append(first)
        for cases in alike.values():
            wishes = {(case.action, case.row, case.avoid): case for case in cases}.values()
            if pair := next((each for each in combinations(wishes, 2) if _conflict(*each)), None):
                one, other = pair
                yield (
                    f"{example_label(one)} and {example_label(other)} contradict each other: in the same "
                    f"situation, one says to {one.wanted_text} and the other to {other.wanted_text}."
                )

    def _causes(self, failed: Sequence[Case]) -> list[tuple[list[Case], str]]:
        """Return the cases that are blocked alike, most first, each list with its first one's cause."""
        groups: dict[object, tuple[list[Case], str]] = {}
        for case in failed:
            trace = case.trace(self._brain)
            wanted = _wanted_candidate(case, trace)
            if wanted is not None and (fix := self._fix(case, wanted, trace)):
                key, cause = (wanted.action, fix), f"{wanted.label} is barred, as {wanted.why}. {fix}"
                groups.setdefault(key, ([], cause))[0].append(case)
            elif lock := self._freedom.lock_on_scores(_contenders(case, trace)):
                groups.setdefault(lock, ([], lock[0].lower() + lock[1:]))[0].append(case)
        return sorted(groups.values(), key=lambda group: -len(group[0]))

    def _fix(self, case: Case, wanted: Candidate, trace: Trace) -> str | None:
        """Return how to free a candidate that a rule bars, or None if it has lost on its score."""
        if wanted.verdict == "requires":
            return self._precondition_fix(case, wanted)
        if wanted.verdict == "cooling_down":
            return self._freedom.fix_for(("actions", wanted.action, "cooldown"))
        if wanted.verdict == "held":
            return self._freedom.fix_for(("actions", str(trace.choice.action), "hold"))
        if wanted.verdict == "outranked":
            return f"Give {wanted.action} a rank as high as that of {trace.choice.action}."
        return {"missing": "Give that input.", "no_targets": "Give it a target."}.get(wanted.verdict)

    def _precondition_fix(self, case: Case, wanted: Candidate) -> str:
        inputs = inputs_of(case.situation(self._brain), wanted.action, wanted.row)
        for key in ACTION_PRECONDITIONS:
            for i, require in enumerate(getattr(self._written[wanted.action], key)):
                if inputs.truth(require) is False:
                    return self._freedom.fix_for(("actions", wanted.action, key, i))
        return ITEM_FIX


def _failures(examples: Sequence[Sequence[Case]], brain: Brain) -> list[Case]:
    return [case for steps in examples if (case := first_failure(steps, brain)) is not None]


def _wanted_candidate(case: Case, trace: Trace) -> Candidate | None:
    """Return the wished candidate that came nearest to being chosen. One to avoid has none."""
    wanted = [
        each for each in trace.ranked() if each.action == case.action and case.row in (NO_ROW, each.row)
    ]
    return None if case.avoid else min(wanted, key=lambda each: each.verdict in LEFT_OUT, default=None)


def _contenders(case: Case, trace: Trace) -> list[str]:
    """Return the actions whose scores settle a case. Any action may take the place of one to avoid."""
    names = [each.action for each in trace.candidates] if case.avoid else [case.action, trace.choice.action]
    return [name for name in dict.fromkeys(names) if name is not None]


def _situation_text(case: Case) -> str:
    grounds = grounds_of(case.record)
    return repr((grounds.own, sorted(grounds.lists.items()), grounds.state.params))


def _conflict(one: Case, other: Case) -> bool:
    """Return whether no choice can meet both."""
    choices = [(case.action, case.row) for case in (one, other) if not case.avoid]
    if any(case.avoid and case.row != NO_ROW for case in (one, other)):
        choices = [(action, row) for action, row in choices if row != NO_ROW]  # Another target may do.
    return bool(choices) and not any(one.accepts(*each) and other.accepts(*each) for each in choices)
