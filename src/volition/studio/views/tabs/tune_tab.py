"""The Tune tab: goals and examples, the search, and what it would change."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from volition.check.case_sources import cases_of
from volition.check.cases import Case
from volition.check.example_runs import by_example, first_failure
from volition.errors import KeyPath
from volition.files.read import keys
from volition.model.goals import OUTCOMES
from volition.studio.state.data_paths import get, goal_paths
from volition.studio.state.draft import Version
from volition.studio.state.session import Session
from volition.studio.state.tune_job import TuneJob
from volition.studio.views.widgets.charts import GREY, chart, drawing, line, ticks
from volition.studio.views.widgets.colours import need_colours
from volition.studio.views.widgets.form_controls import button, checkbox, icon_button
from volition.studio.views.widgets.formatting import plural, short_number
from volition.studio.views.widgets.forms import form, key_field, option_field
from volition.studio.views.widgets.markup import (
    Element,
    card,
    error_text,
    h,
    hint,
    refusal_area,
    swatch,
    table,
)
from volition.tune.result import Outcome, Tuning, before_and_after, intervals_of

_MOST_EXAMPLES, _MOST_CURVES, _MOST_MOVES = 100, 12, 60
_GOAL_VERDICTS = {True: h("b.good", "met"), False: h("b.bad", "not met"), None: ""}
_EDITED = "You have edited since this search began. Accepting drops those edits; Undo brings them back."


def tune_tab(session: Session) -> Element:
    goals = h(".stack", _goals(session), _examples(session))
    return h(".columns", h("main", h(".halves", goals, h(".stack", _search(session), _result(session)))))


def _goals(session: Session) -> Element:
    scenario = session.version.scenario
    if scenario is None:
        note = hint("A brain is tuned towards its examples, or to imitate a trace.")
        needing_a_world = ["seconds", *(key for key in OUTCOMES if key != "switches")]
        fields = form(session, ("goals",), keys.GOALS, without=needing_a_world)
        return card("Goals", note, fields, classes=".explained")
    aim = "to be as happy as it can"
    alive = None
    if any(need.fatal for need in scenario.needs.values()):
        aim = f"to stay alive, and {aim}"
        alive = h(".row", key_field(session, ("goals", "alive"), keys.GOALS["alive"]._replace(default=True)))
    fields = form(session, ("goals",), keys.GOALS, without=["alive"])
    return card("Goals", hint(f"With none set, it aims {aim}."), alive, fields, classes=".explained")


def _examples(session: Session) -> Element:
    version, task = session.version, session.examples_task
    lists = [(*goals, "examples") for goals in goal_paths(version.data)]
    paths = [(*path, i) for path in lists for i in range(len(get(version.data, path, ())))]

    def check_examples() -> dict[KeyPath, Case | None]:
        examples = zip(paths[:_MOST_EXAMPLES], by_example(cases_of(version.definition)), strict=False)
        return {path: first_failure(steps, version.brain) for path, steps in examples}

    failures = task.request(version, lambda: asyncio.to_thread(check_examples), at_once=True) or {}

    def row(path: KeyPath) -> tuple[Any, ...]:
        example = get(version.data, path)
        steps = example.get("steps") or [example]
        tools = h(
            ".row.tight",
            icon_button("tune", "Try this example", (*path, "try"), partial(try_it, path)),
            icon_button("delete", "Remove example", (*path, "remove"), partial(session.set, path, None)),
        )
        action = next(filter(None, (step.get("choose") or step.get("avoid") for step in steps)))
        title = example.get("name") or ", ".join(filter(None, map(_expectation_text, steps)))
        if "steps" in example:
            when: Any = (h("div", _step_text(number, step)) for number, step in enumerate(steps, start=1))
        else:
            when = (
                _step_text(None, example)
                if example.keys() & {"name", "team"}
                else _context_text(example["when"])
            )
        verdict = "" if task.busy or path not in failures else _verdict(failures[path])
        return (swatch(session.draft.colour(action)), title), when, verdict, tools

    def try_it(path: KeyPath) -> None:
        """Try the step that fails, or else the last, with the memory that the steps before it left."""
        steps = by_example(cases_of(version.definition))[paths.index(path)]
        session.try_out((first_failure(steps, version.brain) or steps[-1]).record)

    if not paths:
        note = hint('None yet. Open a candidate in any decision, and press "It should do \u2026 here".')
        return card("Examples", note)
    more = len(paths) > _MOST_EXAMPLES and hint(f"And {len(paths) - _MOST_EXAMPLES:,} more, in the file.")
    rows = table(("it should do", "when", "now", ""), map(row, paths[:_MOST_EXAMPLES]))
    return card("Examples", error_text(task.error), rows, more)


def _verdict(failed: Case | None) -> Element:
    if failed is None:
        return h("b.good", "holds")
    return h("b.bad", "fails" if failed.step is None else f"fails in step {failed.step}")


def _expectation_text(step: dict[str, Any]) -> str:
    action = f"avoid {step['avoid']}" if "avoid" in step else step.get("choose", "")
    return f"{action} [{step['target']}]" if "target" in step else action


def _step_text(number: int | None, step: dict[str, Any]) -> str:
    given = [f"at {short_number(step['at'])} s" if "at" in step else "", _context_text(step.get("when", {}))]
    if "team" in step:
        mates = (_expectation_text({**mate, "choose": mate["action"]}) for mate in step["team"])
        given.append(f"team: {'; '.join(mates) or 'none'}")
    outcome = [_expectation_text(step), f"then {step['then']}" if "then" in step else ""]
    text = " \u2192 ".join(filter(None, (", ".join(filter(None, part)) for part in (given, outcome))))
    return text if number is None else f"{number}. {text}"


def _context_text(context: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}: {'; '.join(map(_context_text, value)) or 'none'}"
        if isinstance(value, list)
        else f"{name} {value if isinstance(value, str) else short_number(value)}"
        for name, value in context.items()
        if name != "id"
    )


def _search(session: Session) -> Element:
    job, view, follower = session.tune_job, session.view, session.follower

    def start() -> None:
        examples = [follower.path] if follower and view.imitate else []
        session.tune_job = TuneJob(session.version, effort=view.effort, seed=view.seed, examples=examples)

    if job is not None and job.running:
        progress = f"{job.progress.done:.0%}, {plural(job.progress.candidates, 'candidate')} tried"
        status = h("span", "Stopping\u2026" if job.cancel.is_set() else progress, role="status")
        bar = h("progress", value=job.progress.done, aria_label="Tuning")
        return card("Search", h(".row", bar, status, button("Cancel", "tune", job.cancel.set)))
    imitate = follower and checkbox(
        f"Imitate {follower.path.name}", "imitate", view.imitate, partial(setattr, view, "imitate")
    )
    row = (
        option_field(session, "effort", above=0),
        option_field(session, "seed", whole=True),
        imitate,
        button("Start tuning", "tune", start, ".primary"),
    )
    note = hint("An effort of 1 is about a minute on two cores. Nothing changes until you accept the result.")
    return card("Search", refusal_area(".row", row), note, job and error_text(job.error))


def _result(session: Session) -> Iterator[Element]:
    job = session.tune_job
    if job is None or job.running or (result := job.result) is None:
        return

    def close(accept: bool) -> None:
        if accept:
            session.draft.push(Version.of(result.after))
            session.notice = "Accepted the tuned numbers. Undo takes them back, and Save keeps them."
        session.tune_job = None

    tools = (
        button(
            "Accept",
            "accept",
            partial(close, True),
            ".primary",
            disabled=not (result.moves or result.changes),
        ),
        button("Discard", "discard", partial(close, False)),
    )
    edited = job.version.definition != session.version.definition
    yield card(
        "Before and after",
        result.interrupted and hint("It was cancelled, so this is the best so far."),
        edited and h("p.changed", _EDITED),
        (h("p", each.text) for each in result.changes),
        _outcomes("goal", [each for each in result.outcomes if each not in result.side_effects]),
        _outcomes("side effect", result.side_effects),
        (h("p", remark) for remark in result.remarks),
        session.memo("tuned curves", (job, len(job.curves)), lambda: _curves(session, job)),
        _moves(result),
        tools=tools,
    )


def _outcomes(heading: str, outcomes: Sequence[Outcome]) -> Element | None:
    def row(outcome: Outcome) -> tuple[Any, ...]:
        figures = (
            (figure, h("div", h("small", interval, title="95% interval")) if interval else None)
            for figure, interval in zip(before_and_after(outcome), intervals_of(outcome), strict=True)
        )
        name = h("span", outcome.goal, title=f"Measured on {outcome.basis}")
        return name, *figures, _GOAL_VERDICTS[outcome.met]

    return table((heading, "before", "after", ""), map(row, outcomes)) if outcomes else None


def _curves(session: Session, job: TuneJob) -> Element:
    def figure(pair: Any) -> Element:
        old, new = pair.before, pair.after
        top = max(1.0, *old.scores, *new.scores)

        def heights(curve: Any) -> Iterator[float]:
            if curve.labels:  # Each name gets a level stretch.
                return (y / top for y in curve.scores for _ in range(50))
            return (y / top for y in curve.scores[:: len(curve.scores) // 100 or 1])

        need = new.owner.removesuffix(" urgency") if pair.measure == "urgency" else ""
        colour = need_colours(session).get(need) or session.draft.colour(new.owner)
        lines = drawing(line(heights(old), GREY, ".other"), line(heights(new), colour, ".own"))
        x_ticks = ticks(new.values[0], new.values[-1], 3) if new.input else ()
        if new.labels:
            x_ticks = [((i + 0.5) / len(new.labels), label) for i, label in enumerate(new.labels)]
        titles = (new.input or "", pair.measure.partition(",")[0])
        picture = chart(x_ticks, ticks(0, top, 2), titles, lines, classes=".small")
        return h("figure", h("figcaption", swatch(colour), new.owner, new.use and f" ({new.use})"), picture)

    note = "Dashed is before."
    if len(job.curves) > _MOST_CURVES:
        note += " These are the largest changes."
    return h(".stack", h(".multiples", map(figure, job.curves[:_MOST_CURVES])), job.curves and hint(note))


def _moves(result: Tuning[Any]) -> Element:
    rows = ((each.where, f"{each.before:g}", f"{each.after:g}") for each in result.moves[:_MOST_MOVES])
    more = len(result.moves) > _MOST_MOVES and hint(f"And {len(result.moves) - _MOST_MOVES} more.")
    summary = h("summary", f"{plural(len(result.moves), 'number')} changed")
    return h("details", summary, table(("number", "before", "after"), rows), more)
