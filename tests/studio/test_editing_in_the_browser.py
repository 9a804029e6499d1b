"""A designer edits and tries a brain."""

import shutil

from playwright.sync_api import expect

import volition
from volition import Action, Brain, Consider, Input, Require, curves
from volition.examples import bundled

GUARD = bundled()["guard"].read_text(encoding="utf-8")


def test_a_guard_is_built_from_nothing_saved_and_loaded_in_python(studio, tmp_path):
    user = studio("sentry.yaml")
    user.click("A brain")
    expect(user.card("An empty brain")).to_be_visible()
    user.type("Add input", "health")
    user.type("Add input", "distance")
    user.type("range", "0, 30")
    user.type("of", "enemies")
    user.type("Add param", "panic")
    user.type("value", "0.7")
    user.type("Add action", "flee")
    user.choose("Add consideration", "health")
    user.page.get_by_role("checkbox", name="invert").check()
    user.click("S-curve")
    user.type("midpoint", "panic")
    user.type("Add action", "chase")
    user.choose("Add consideration", "distance")
    user.page.get_by_role("checkbox", name="invert").check()
    user.choose("Add precondition", "health")
    user.type("health above", "40")
    user.type("Add action", "patrol")
    user.type("weight", "0.2")
    user.click("Move action up")
    assert not (tmp_path / "sentry.yaml").exists()
    user.click("Save")

    brain = volition.load(tmp_path / "sentry.yaml")
    assert brain == Brain(
        inputs={"health": Input(0, 100), "distance": Input(0, 30, of="enemies")},
        params={"panic": 0.7},
        actions={
            "flee": Action(Consider("health", curves.Logistic(midpoint="panic"), invert=True)),
            "patrol": Action(weight=0.2),
            "chase": Action(
                Consider("distance", invert=True), targets="enemies", requires=Require("health", above=40)
            ),
        },
    )
    assert brain.mind().decide({"health": 90, "enemies": [{"distance": 3}]}).action == "chase"


def test_dragging_a_curve_changes_the_winner_and_is_one_step_to_undo(studio, tmp_path):
    user = studio("guard")
    user.click("heal")
    expect(user.decision).to_contain_text("Chose chase")  # At half health heal scores 0.25, and chase 0.3.

    user.drag("exponent handle", 0.5, 0.5)

    expect(user.decision).to_contain_text("Chose heal")
    exponent = user.box("exponent").input_value()
    assert abs(float(exponent) - 1) < 0.03  # A straight line passes through that point.
    user.press("Control+z")
    expect(user.decision).to_contain_text("Chose chase")
    expect(user.button("Undo (Ctrl+Z)")).to_be_disabled()
    user.press("Control+y")

    user.page.reload()
    expect(user.page.get_by_text("Unsaved edits")).to_be_visible()
    user.click("Save")
    assert (tmp_path / "guard.yaml").read_text() == GUARD.replace("exponent: 2", f"exponent: {exponent}")
    assert bundled()["guard"].read_text(encoding="utf-8") == GUARD


def test_it_works_by_keyboard_and_explains_an_invalid_edit_in_place(studio, tmp_path):
    user = studio(shutil.copy(bundled()["guard"], tmp_path / "mine.yaml"))

    def tab_to(control):
        for _ in range(80):
            user.page.keyboard.press("Tab")
            if control.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("Tab never reaches it")

    tab_to(user.button("flee"))
    user.press("Enter")
    tab_to(user.button("midpoint handle"))
    for _ in range(5):
        user.press("ArrowRight")  # From health 30 to 35, which is 0.65 of it lost.
    tab_to(user.box("cooldown"))
    user.page.keyboard.type("-3")
    user.press("Enter")
    field = user.page.locator(".field", has=user.box("cooldown"))
    expect(field.get_by_role("alert")).to_contain_text("must be at least 0, not -3")
    expect(user.box("cooldown")).to_have_value("-3")
    user.press("Control+s")

    assert (tmp_path / "mine.yaml").read_text() == GUARD.replace(
        "0.7, range: [0.4, 0.9]} ", "0.65, range: [0.4, 0.9]}"
    )
    user.press("Escape")
    expect(user.box("cooldown")).to_have_value("5")
    expect(user.page.get_by_role("alert")).to_have_count(0)

    tab_to(user.choice("Add precondition"))
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        user.press(key)
    expect(user.box("potions above")).to_be_visible()


def test_trying_ranks_maps_asks_why_not_and_stores_an_example(studio, tmp_path):
    user = studio("guard")
    user.click("Try")
    user.page.get_by_role("slider", name="health").fill("90")
    expect(user.decision.locator(".winner")).to_contain_text("health = 90")
    user.click("Why not attack [enemies 1]?")
    expect(user.decision).to_contain_text("wins once distance of enemies 1 is below 2")

    user.page.mouse.click(*user.point(user.page.locator(".map .plot"), 0.1, 0.2))
    expect(user.decision).to_contain_text("Chose flee")
    user.type("health value", "10")
    user.type("distance of enemies 1 value", "6")
    user.click("Why not heal?")
    user.click("It should do heal here")
    user.click("Tune")
    expect(user.card("Examples")).to_contain_text("fails")
    user.click("Save")

    when = {"health": 10, "potions": 2.5, "enemies": [{"id": "enemies 1", "distance": 6}]}
    assert volition.load(tmp_path / "guard.yaml").goals.examples == (volition.Example(when, choose="heal"),)


def test_a_change_on_disk_is_taken_or_else_never_silently_overwritten(studio, tmp_path):
    file = shutil.copy(bundled()["guard"], tmp_path / "mine.yaml")
    user = studio(file)
    user.click("patrol")
    file.write_text(GUARD.replace("weight: 0.2", "weight: 0.1"))
    expect(user.box("weight")).to_have_value("0.1")

    user.type("weight", "0")
    file.write_text(theirs := GUARD + "# Theirs.\n")
    user.click("Save")
    expect(user.page.get_by_role("alert")).to_contain_text("mine.yaml has changed on disk")
    assert file.read_text() == theirs

    user.click("Overwrite it with mine")
    assert file.read_text() == theirs.replace("weight: 0.2", "weight: 0")


def test_names_stay_text_and_findings_stand_beside_their_part(studio, tmp_path):
    name = "</svg><img src=x onerror=alert(1)>{{1+1}}`${a}"
    volition.save(
        Brain(inputs={name: Input()}, actions={name: Action(Consider(name)), "never": Action(weight=0)}),
        tmp_path / "odd.yaml",
    )
    user = studio("odd.yaml")
    expect(user.box("Name")).to_have_value(name)
    user.click("never")
    expect(user.page.get_by_role("main").get_by_role("note")).to_contain_text("never-wins")
    user.click("Try")
    user.page.reload()

    expect(user.page.locator(".map .tag")).to_have_text(name)
    expect(user.page.locator(".across-title")).to_have_text(name)
    expect(user.page.locator("img")).to_have_count(0)


def test_an_input_is_made_a_flag_and_a_finding_is_ignored(studio, tmp_path):
    actions = {"shoot": Action(Consider("armed")), "taunt": Action(weight=0)}
    volition.save(Brain(inputs={"armed": Input()}, actions=actions), tmp_path / "bard.yaml")
    user = studio("bard.yaml")
    user.click("armed")
    user.choose("kind", "True or false")
    user.click("Findings")
    expect(user.card("Findings")).to_contain_text("never-wins")
    user.click("Settings")
    user.type("ignore", "never-wins:actions.taunt")
    user.click("Findings")
    expect(user.card("Findings")).to_contain_text("No faults were found.")
    user.click("Save")

    brain = volition.load(tmp_path / "bard.yaml")
    assert (brain.inputs["armed"].type, brain.ignore) == ("bool", ("never-wins:actions.taunt",))
