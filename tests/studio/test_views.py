"""Press, type and drag at random. Whatever happens, the page draws and the file saves as what was edited."""

import asyncio
import json
import os
import random
from types import SimpleNamespace

import pytest
from studio_brains import SOLDIER, write_squad
from support import Ramp

import volition
from volition.files.read import keys
from volition.formulas.parameters import Parameter
from volition.studio.state.editing.edits import NEW_SCENARIO
from volition.studio.state.session import Session
from volition.studio.state.store import Store
from volition.studio.views.frame import frame
from volition.studio.views.tabs.tune_tab import tune_tab
from volition.tune import ConsiderationChange, Outcome, Tuning

STEPS = int(os.environ.get("VOLITION_EXAMPLES") or 250)
SLOW = ("tune", "trace", "save")
TYPED = [
    "",
    "0",
    "1",
    "0.4",
    "-2",
    "1e999",
    "0,5",
    "2, 9",
    "[1, 2], [3, 4]",
    "[",
    "{a: 1}",
    "$x",
    "a",
    "b c",
    "health",
    "panic",
    "melee",
    "health / max(close, nerve)",
    "{n: '1', ok: true, x: 1.0}",
]


def controls(node):
    if isinstance(node, list):
        assert len(node) > 1 and isinstance(node[1], dict), node
        if "on" in node[1] and not node[1].get("disabled"):
            yield node
        for child in node[2:]:
            yield from controls(child)


def option_count(entries):
    return sum(len(each[2:]) if each[0] == "optgroup" else 1 for each in entries)


def event(rng, tag, attributes, *children):
    point = {"x": rng.choice([0, 1, rng.random()]), "y": rng.choice([0, 1, rng.random()])}
    match attributes["on"].kind:
        case "click":
            return []
        case "choice":
            return [
                str(rng.randrange(option_count(children))) if tag == "select" else not attributes["checked"]
            ]
        case "slider":
            return [rng.uniform(attributes["min"], attributes["max"])]
        case "handle":
            return [rng.choice([point, point, {"dx": 0.01, "dy": 0}, {"remove": True}])]
        case "shape":
            by = [rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5)]
            return [rng.choice([{}, {"by": by}, {"by": by}, {"steps": [1, 0]}, {"remove": True}])]
        case "drag" | "double":
            return [point | {"from": [rng.random(), rng.random()]}]
    return [rng.choice(TYPED)]


@pytest.mark.parametrize("file", ["brain.yaml", "scenario.yaml", "guard", "village", "medic.yaml"])
def test_no_use_of_the_controls_breaks_the_page_or_the_file(file, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    write_squad(tmp_path)
    session, rng = Session(Store(file, [Ramp])), random.Random(STEPS)
    if file == "scenario.yaml":
        session.edit(NEW_SCENARIO)

    async def wander():
        for _ in range(STEPS):
            page = frame(session)
            json.dumps(page, default=str, allow_nan=False)
            assert caplog.records == []
            found = [each for each in controls(page) if each[1]["on"].id not in SLOW]
            assert len({each[1]["on"].id for each in found}) == len(found)
            control = rng.choice(found)
            if session.question is not None:  # A dialog takes the next event.
                control, session.question = next(each for each in found if each[1]["on"].id == "answer"), None
            try:
                control[1]["on"].call(*event(rng, *control))
            except volition.VolitionError as error:
                assert str(error)
            if rng.random() < 0.2:
                session.view.tab = rng.choice(["Edit", "Edit", "Edit", "Map"])
        session.close()

    asyncio.run(wander())

    assert len(session.draft.undo_stack) > 3
    session.disk.save()
    assert volition.load(session.store.path, curves=[Ramp]) == session.version.definition
    assert (tmp_path / "soldier.yaml").read_text() == SOLDIER


def test_a_newly_declared_key_of_an_action_gets_a_field(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session(Store("guard"))
    monkeypatch.setitem(keys.ACTION, "warm_up", keys.number_key(Parameter(0.0, "Seconds.", tune=(0, 5))))

    async def labels():
        found = {each[1].get("aria-label") for each in controls(frame(session))}
        session.close()
        return found

    assert asyncio.run(labels()) >= {"weight", "cooldown", "warm up", "warm up slider"}


def test_the_tune_tab_shows_which_step_of_an_example_fails(tmp_path):
    steps = "[{choose: dash, then: finish}, {at: 1, choose: dash}]"
    (tmp_path / "mine.yaml").write_text(
        f"actions: {{dash: {{cooldown: 5}}}}\ngoals: {{examples: [{{name: twice, steps: {steps}}}]}}\n"
    )
    session = Session(Store(str(tmp_path / "mine.yaml")))
    session.view.tab = "Tune"

    async def shown():
        frame(session)
        while session.analyses.examples_task.busy:
            await asyncio.sleep(0.01)
        page = json.dumps(frame(session), default=str, ensure_ascii=False)
        session.close()
        return page

    page = asyncio.run(shown())
    assert "1. dash, then finish" in page
    for text in ("twice", "2. at 1 s \u2192 dash", "fails", "step 2"):
        assert text in page


def test_the_tune_tab_shows_changes_intervals_side_effects_and_remarks():
    session = Session(Store("guard"))
    guard = session.version.definition
    goal = Outcome("rest 30% of the time", 12.9, 30.9, "%", True, "8 runs", (12.4, 13.4), (30.1, 31.7))
    effect = Outcome("mean fun", 86, 70, "", None, "8 runs")
    change = ConsiderationChange("removed", "flee", "health", "flee no longer considers health.")
    result = Tuning(guard, guard, (), (goal,), 1, False, (change,), (effect,), ("A remark.",))
    job = SimpleNamespace(
        running=False, result=result, version=session.version, curves=[], error="", has_changes=True
    )

    async def shown():
        session.tune_job = job
        page = json.dumps(tune_tab(session), default=str)
        session.tune_job = None
        session.close()
        return page

    page = asyncio.run(shown())
    for text in (change.text, "30.1 to 31.7", "side effect", "mean fun", "A remark."):
        assert text in page
