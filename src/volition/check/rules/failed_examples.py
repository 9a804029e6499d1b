"""`failed-example`: examples and recorded decisions that the brain does not bear out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from volition.check.cases import Case
from volition.check.example_runs import by_example, first_failure
from volition.check.finding import Finding, finding_at_example, join_words, label_with_score
from volition.decide.target_identity import NO_ROW
from volition.explain.trace import Trace
from volition.mind.brain_and_mind import Brain

_ONE_BY_ONE = 10
"""With more failures than this, those that fail in the same way share a finding."""

_SHOWN = 3

_FIXES = {
    "missing": "Give the example the missing input.",
    "no_targets": "Give the example a target for {action}.",
    "requires": "Loosen the preconditions of {action}, or correct the example.",
    "cooling_down": "Shorten the 'cooldown' of {action}.",
    "held": "Shorten the 'hold' of what was running, or give {action} a higher 'rank'.",
    "outranked": "Give {action} a 'rank' as high as its rival's, or raise the rival's 'rank_from'.",
    "chosen": "Lower the score of {action} there, or let 'volition tune' fit the numbers.",
}
_OUTSCORED = "Raise the score of {action} there, or let 'volition tune' fit the numbers."


class Failure(NamedTuple):
    case: Case
    chose: str | None
    verdict: str
    """That of the wanted candidate; `"chosen"` when the fault is in what was."""
    explanation: str

    @property
    def message(self) -> str:
        return f"{self.case.step_text}it should {self.case.wanted_text}, but {self.explanation}."


def failed_examples(brain: Brain, cases: Sequence[Case], earlier: Sequence[Finding]) -> Iterator[Finding]:
    failed = (first_failure(steps, brain) for steps in by_example(cases))
    failures = [describe_failure(case, case.trace(brain)) for case in failed if case is not None]
    groups: dict[object, list[Failure]] = {}
    for i, each in enumerate(failures):
        key = i if len(failures) <= _ONE_BY_ONE else (each.case.action, each.case.avoid)
        groups.setdefault(key, []).append(each)
    never = {each.where: each for each in earlier if each.code == "never-wins"}
    for group in groups.values():
        case = group[0].case
        yield _finding(group, None if case.avoid else never.get(f"actions.{case.action}"))


def describe_failure(case: Case, trace: Trace) -> Failure:
    """Return what won in a case that does not hold, and why."""
    chosen = trace.chosen
    did = "it chooses nothing" if chosen is None else f"it chooses {label_with_score(chosen)}"
    wanted = [e for e in trace.ranked() if e.action == case.action and case.row in (NO_ROW, e.row)]
    if case.avoid or not wanted:
        did += "" if chosen is None else f": {chosen.why}"
        return Failure(case, trace.choice.action, "chosen", did)
    return Failure(
        case,
        trace.choice.action,
        wanted[0].verdict,
        f"{did}; {label_with_score(wanted[0])} lost: {wanted[0].why}",
    )


def _finding(group: Sequence[Failure], cause: Finding | None) -> Finding:
    case = group[0].case
    message = group[0].message
    evidence = []
    if len(group) > 1:
        choices = ("nothing" if each.chose is None else repr(each.chose) for each in group)
        instead = join_words(dict.fromkeys(choices), "or")
        case = case._replace(name=None)
        wanted_text = case._replace(target=None).wanted_text
        message = f"in {len(group)} examples it should {wanted_text}, but it chooses {instead}."
        evidence = [f"{each.case.where}: {each.case.step_text}{each.explanation}" for each in group[:_SHOWN]]
        if len(group) > _SHOWN:
            evidence.append(f"and {len(group) - _SHOWN} more")
    commonest = max(group, key=lambda each: sum(other.verdict == each.verdict for other in group[:100]))
    fix = _FIXES.get(commonest.verdict, _OUTSCORED).format(action=repr(case.action or commonest.chose))
    return finding_at_example(
        case,
        "failed-example",
        message,
        fix,
        proved=True,
        evidence=tuple(evidence),
        details={"examples": [each.case.where for each in group]},
        follows=cause,
    )
