"""Say which goals and written examples held before tuning, and do not now."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from volition.check.cases import Case
from volition.check.example_runs import by_example, first_failure
from volition.check.finding import join_words
from volition.mind.brain_and_mind import Brain
from volition.tune.result import Outcome


def lost_goals(untuned: Sequence[Outcome], tuned: Sequence[Outcome]) -> Iterator[str]:
    """Yield a remark for each goal that is met among the `untuned` outcomes, and not among the `tuned`."""
    were_met = {each.goal for each in untuned if each.met}
    for each in tuned:
        if each.met is False and each.goal in were_met:
            yield f"The goal '{each.goal}' was met before, and is not now."


def broken_examples(cases: Sequence[Case], before: Brain, after: Brain) -> Iterator[str]:
    """Yield one remark that names the written examples which tuning has broken, if there are any."""
    broken = [
        example_label(steps[0])
        for steps in by_example(case for case in cases if not case.record.mind)
        if first_failure(steps, after) is not None and first_failure(steps, before) is None
    ]
    if broken:
        yield f"{join_words(broken)} held before, and {'fails' if len(broken) == 1 else 'fail'} now."


def example_label(case: Case) -> str:
    """Return where an example is written, with its name if it has one."""
    return case.where if case.name is None else f"{case.where} ({case.name!r})"
