"""A designer runs and tunes a scenario, and debugs a running game."""

import re
import shutil
import subprocess
import sys

from playwright.sync_api import expect

import volition
from volition.examples import bundled

GAME = """
import itertools, time, volition

reloader = volition.Reloader("mine.yaml", interval=0.05)
mind = reloader.current.mind()
reloader.attach(mind)
with volition.Recorder("trace.jsonl") as recorder:
    recorder.attach(mind, "sentry")
    for tick in itertools.count():
        reloader.poll()
        if mind.decide({"health": 60, "potions": 1, "enemies": []}, tick / 10).action == "heal":
            break
        time.sleep(0.05)
"""


def test_the_death_in_life_is_traced_and_tuned_away(studio, tmp_path):
    user = studio("life")
    user.click("Run")
    user.click("died of relax at 5:01")
    expect(user.decision).to_contain_text("decision 52 of 52")
    expect(user.decision).to_contain_text("Chose work")
    user.click("Why not exercise?")
    expect(user.decision).to_contain_text("exercise is not chosen: work scores higher")
    user.click("Previous decision")
    expect(user.decision).to_contain_text("decision 51 of 52")
    user.page.mouse.click(*user.point(user.page.locator(".lane .plot").first, 42 / 301, 0.5))
    expect(user.decision).to_contain_text("alex at 0:38")
    expect(user.decision).to_contain_text("Chose sleep")

    user.click("Tune")
    user.type("seconds", "60")
    user.type("effort", "100")
    user.click("Start tuning")
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    user.click("Cancel")
    expect(user.card("Before and after")).to_contain_text("It was cancelled", timeout=120_000)
    user.click("Discard")
    if user.button("Discard it").count():  # It had found something already.
        user.click("Discard it")
    user.click("Undo (Ctrl+Z)")  # The goal was the only edit.
    expect(user.box("seconds")).to_have_value("")
    expect(user.button("Undo (Ctrl+Z)")).to_be_disabled()

    user.type("effort", "0.1")
    user.click("Start tuning")
    expect(user.card("Before and after")).to_be_visible(timeout=240_000)
    expect(user.page.get_by_role("row", name="stay alive").get_by_role("cell")).to_have_text(
        [re.compile("20 fresh runs"), "0.0%0.0 to 16.1", "100.0%83.9 to 100.0", "met"]
    )
    user.click("Start tuning")
    expect(user.page.get_by_role("alertdialog")).to_contain_text("which you have not accepted")
    user.press("Escape")
    user.click("Accept")
    user.click("Run")
    expect(user.card("Outcomes")).to_contain_text("died of relax at 5:01 \u2192 alive at 10:00")
    user.click("Next change")
    expect(user.decision).to_contain_text("Changed: the recorded choice was")
    user.click("Save")

    world = volition.World(volition.load(tmp_path / "life.yaml"))
    world.run(600)
    assert world.summary()["agents"]["alex"]["alive"]


def test_needs_and_items_are_edited_and_the_run_plays_on_the_plan(studio, tmp_path):
    user = studio("house")
    user.type("Add need", "thirst")
    user.type("Add item", "tap")
    user.type("action", "drink")
    user.type("gives thirst", "70")
    user.click("Move it under Map")
    user.type("at", "10, 7")
    user.click("Edit")
    user.click("thirst")
    user.type("Name", "water")
    user.click("Run")
    user.type("seconds", "60")
    expect(user.card("Outcomes")).to_contain_text("alive at 1:00")
    expect(user.card("Outcomes")).to_contain_text("drink 0 \u2192")
    ana = user.card("Plan").locator(".agent", has_text="ana")
    start = ana.get_attribute("style").partition(";")[0]
    user.choose("Speed", "20\u00d7")
    user.click("Play")
    expect(user.page.locator(".clock")).to_have_text("1:00")
    assert ana.get_attribute("style").partition(";")[0] != start
    user.click("Save")

    house = volition.load(tmp_path / "house.yaml")
    assert house.items["tap"] == volition.Item(action="drink", gives={"water": 70}, takes=1, at=(10, 7))
    assert house.needs["water"] == volition.Need(rate=-1)


def test_a_running_game_is_followed_and_a_save_changes_it(studio, tmp_path):
    shutil.copy(bundled()["guard"], tmp_path / "mine.yaml")
    user = studio("mine.yaml", "--trace", "trace.jsonl")
    expect(user.page.get_by_text("There is no such file yet.")).to_be_visible()
    with subprocess.Popen([sys.executable, "-c", GAME], cwd=tmp_path) as game:
        try:
            expect(user.decision).to_contain_text("Chose patrol")  # Its 0.2 beats heal's 0.16.
            moment = user.decision.locator(".moment")
            expect(moment).not_to_have_text(moment.text_content())

            user.click("Edit")
            user.click("patrol")
            user.type("weight", "0.1")
            user.click("Debug")
            expect(user.decision).to_contain_text("Changed: the recorded choice was patrol.")
            expect(user.card("Commonest changes").get_by_role("row").last).to_contain_text("patrolheal")
            assert game.poll() is None
            user.click("Save")
            assert game.wait(60) == 0
        finally:
            game.kill()

    expect(user.decision).not_to_contain_text("Changed")
    expect(user.decision).to_contain_text("Chose heal")
    user.click("Previous action")
    expect(user.decision).to_contain_text("Changed: the recorded choice was patrol.")
    expect(user.page.get_by_role("checkbox", name="Follow")).not_to_be_checked()
    user.click("Try from here")
    expect(user.box("health value")).to_have_value("60")
