"""Editing and trying a scenario that has a clock, effects, stock, costs and furniture."""

import io
import re

import pytest
from playwright.sync_api import expect
from support import ROOT

import volition
from volition import Clock, Consider, Effect, Item, Require
from volition.studio.state.editing import edits
from volition.studio.state.session import Session
from volition.studio.state.store import Store
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.state.trying import decision_map
from volition.studio.state.trying.offer_sweep import swept_offers
from volition.studio.state.trying.try_inputs import InputRef, record_for
from volition.studio.views.timelines.time_labels import playhead_label, time_label

PORT = (ROOT / "tests" / "export" / "port.yaml").read_text(encoding="utf-8")
INN = """\
needs:
  food: {rate: -0.2}
  coin: {}
items:
  inn: {action: dine, takes: 10, at: [6, 3]}
  bush: {action: forage, gives: {food: 10}, takes: 5, at: [1, 5]}
map: {size: [10, 6]}
agents:
  ida: {at: [1, 1]}
"""
CAMP = """\
needs: {food: {}, company: {}}
items:
  larder: {takes: 1}
  stove: {action: eat, gives: {food: 20}, takes: 5}
chains:
  dinner: {action: eat, steps: [larder, {use: stove, gives: {food: 70}}]}
socials:
  chat: {gives: {company: 40}, takes: 6}
agents: {ana: {}, ben: {}}
"""


@pytest.fixture
def port(tmp_path):
    (tmp_path / "port.yaml").write_text(PORT, encoding="utf-8")
    return Session(Store(str(tmp_path / "port.yaml")))


@pytest.mark.parametrize(
    ("table", "old"),
    [
        ("needs", "coin"),
        ("needs", "energy"),
        ("inputs", "rain"),
        ("inputs", "strain"),
        ("params", "opens"),
        ("params", "drowsy"),
    ],
)
def test_a_rename_follows_into_effects_items_and_the_inputs_of_offers(port, table, old):
    port.edit(edits.rename_part(port.version, table, old, "other"))
    port.disk.save()

    assert port.store.path.read_text(encoding="utf-8") == re.sub(rf"\b{old}\b", "other", PORT)


@pytest.mark.parametrize("axes", [("$hour", "wind"), ("coin", "$hour"), ("health", "food")])
def test_the_map_shows_what_is_chosen_as_items_open_and_forecasts_move(port, axes):
    port.slider_values = {"$time": 9, "rain": 0.9, "food": 20, "energy": 70, "coin": 12}
    x, y = map(InputRef, axes)
    offers = swept_offers(port.version.scenario, port.context, x, y)

    grid = decision_map.winners(port.slider_situation(), x, y, port.memo, offers)

    actions, seen = [*port.brain.actions, None], set()
    for row, column in ((row, column) for row in range(0, 64, 10) for column in range(0, 64, 10)):
        point = {
            ref.input: decision_map.cell_centres(port.brain, ref)[i].item()
            for ref, i in ((x, column), (y, row))
        }
        if "wind" in point:
            point["wind"] = ["calm", "gale"][int(point["wind"])]
        chosen = record_for(port.version, port.context | point).replay(port.brain).chosen
        seen.add(action := chosen and chosen.action)
        assert actions[grid[row, column]] == action
    assert len(seen) > 1


def test_try_offers_chains_and_a_partner_as_a_world_does(tmp_path):
    (tmp_path / "camp.yaml").write_text(CAMP, encoding="utf-8")
    session = Session(Store(str(tmp_path / "camp.yaml")))
    session.slider_values = {"food": 50, "company": 50}

    candidates = session.trace_of(session.slider_record()).ranked()

    assert [(each.label, each.score) for each in candidates] == [  # Half of each gain, out of 100.
        ("eat [dinner]", pytest.approx(0.35)),
        ("chat [a partner]", pytest.approx(0.2)),
        ("eat [stove]", pytest.approx(0.1)),
    ]


def test_a_designer_gives_a_scenario_hours_stock_a_cost_an_effect_and_furniture(studio, tmp_path):
    (tmp_path / "inn.yaml").write_text(INN, encoding="utf-8")
    user = studio("inn.yaml")
    user.click("Clock")
    user.click("Add a clock")
    user.type("day", "600")
    user.click("inn")
    user.type("rates food", "6")
    user.type("advertises food", "60")
    user.type("advertises coin", "-10")
    user.type("stock", "-1")
    expect(user.page.get_by_role("alert")).to_contain_text("cannot be -1")
    user.type("stock", "3")
    user.type("restocks", "90")
    user.type("size", "2, 1")
    user.choose("Add precondition", "$hour (hour of the day)")
    user.type("$hour below", "20")
    user.click("food")
    user.click("+ Add effect")
    user.type("rate of effect 1", "-0.5")
    user.choose("Add condition to effect 1", "coin")
    user.click("dine")
    user.choose("Add consideration", "$takes (seconds of use)")
    user.type("range", "0, 10")
    user.choose("Add precondition", "$after.food (its level when the use would end)")
    user.click("Try")
    expect(user.decision).to_contain_text("Chose dine")
    user.type("$hour value", "21")
    expect(user.decision).to_contain_text("Chose forage")
    user.click("Save")

    saved = volition.load(tmp_path / "inn.yaml")
    assert saved.clock == Clock(day=600, starts=8)
    assert saved.needs["food"].effects == (Effect(when=Require("coin", above=0), rate=-0.5),)
    assert saved.items["inn"] == Item(
        action="dine",
        takes=10,
        at=(6, 3),
        rates={"food": 6},
        advertises={"food": 60, "coin": -10},
        stock=3,
        restocks=90,
        size=(2, 1),
        requires=Require("$hour", at_least=9, below=20),
    )
    dine = saved.brain.actions["dine"]
    assert dine.consider == (Consider("$takes", range=(0, 10)),)
    assert dine.requires == (Require("$after.food", above=0),)


def test_a_timeline_tells_the_day_and_the_hour_of_the_clock(tmp_path):
    (tmp_path / "inn.yaml").write_text(INN + "clock: {day: 240, starts: 8}\n", encoding="utf-8")
    session = Session(Store(str(tmp_path / "inn.yaml")))
    log = DecisionLog(io.BytesIO, "trace")
    log.timed = True

    assert playhead_label(session, log, 205.0) == "day 2, 04:30"  # An hour is 10 s.
    assert time_label(session, log, 205.0) == "day 2, 04:30 (205 s)"
