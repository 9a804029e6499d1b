"""A designer builds a scenario from an empty file, and makes mistakes on the way."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

import volition
from volition import Item, Need


def test_a_scenario_is_built_from_nothing_and_its_map_is_drawn(studio, tmp_path):
    user = studio("camp.yaml")
    user.click("A scenario")
    user.type("rate", "-0,4")
    user.type("Add item", "larder")
    user.type("Add item", "stove")
    user.type("Add chain", "dinner")
    user.type("action", "eat")
    user.choose("Add step", "stove")
    user.type("step 2 gives hunger", "70")
    expect(user.decision).to_contain_text("Chose eat [dinner]")
    user.click("agent")
    user.type("Name", "Ana")
    expect(user.box("Name")).to_be_focused()
    for name in ("Ben", "Cy", "Dora", "Eli"):
        user.type("Add agent", name)

    user.click("Map")
    user.click("Add a map")  # Of 12 by 8 metres.
    user.drag("larder on the map", 0.9, 0.25)
    user.drag("stove on the map", 0.25, 0.875)
    user.click("Make it solid")
    floor = user.page.locator(".map-area .plot")
    x, y = user.point(user.button("right side"), 0.5, 0.5)
    one_metre = floor.bounding_box()["width"] / 12
    user.drag_between((x, y), (x + one_metre, y))
    user.click("Draw walls")
    user.drag_between(user.point(floor, 0.75, 0.005), user.point(floor, 0.75, 0.995))
    expect(floor).to_contain_text("larder unreachable")
    user.click("Select")
    user.drag("Ana on the map", 0.75, 0.5)
    expect(user.page.get_by_role("alert")).to_contain_text("is inside the wall")
    user.click("wall 1 on the map")
    user.press("Delete")
    expect(floor).not_to_contain_text("unreachable")

    user.click("Run")
    expect(user.page.locator(".lanes .name")).to_contain_text(["Ana", "Ben", "Cy", "Dora", "Eli"])
    user.click("Next time it chose")
    expect(user.card("Timeline")).to_contain_text("eat: walking to larder, step 1 of 2 of dinner")
    expect(user.card("Use of items")).not_to_contain_text("never")
    user.click("Save")

    camp = volition.load(tmp_path / "camp.yaml")
    assert camp.needs == {"hunger": Need(rate=-0.4)} and not camp.map.walls
    assert camp.items == {
        "larder": Item(takes=1, at=(10.8, 2)),
        "stove": Item(takes=1, at=(3.5, 7), size=(2, 1)),
    }


def test_labels_on_a_full_map_do_not_collide_and_an_edit_of_an_item_is_reported(studio):
    user = studio("village")
    user.click("Map")
    user.page.wait_for_function("document.querySelector('.item-use')?.textContent.includes('%')")

    labels = user.page.locator("label-layer > *").filter(visible=True)
    boxes = labels.evaluate_all("labels => labels.map((each) => each.getBoundingClientRect().toJSON())")

    assert len(boxes) > 10
    for one, other in combinations(boxes, 2):
        is_beside = one["right"] <= other["left"] + 1 or other["right"] <= one["left"] + 1
        assert is_beside or one["bottom"] <= other["top"] + 1 or other["bottom"] <= one["top"] + 1

    user.click("Edit")
    user.click("hammock")
    user.type("takes", "200")
    expect(user.decision).to_contain_text("The runs part at")


def test_slips_lose_nothing(studio, tmp_path):
    user = studio("guard")
    user.click("patrol")
    user.box("weight").fill("0,35")
    user.click("heal")
    user.box("cooldown").fill("soon")
    user.click("patrol")
    expect(user.box("weight")).to_have_value("0.35")
    expect(user.page.get_by_role("alert")).to_contain_text("'soon' for cooldown in heal was not taken")
    user.click("Drop it")

    user.click("Remove action")
    expect(user.page.get_by_role("alertdialog")).to_contain_text("the fallback")
    user.click("Cancel")
    user.click("health")
    user.type("range", "")
    expect(user.page.get_by_role("alert")).to_contain_text("Press Escape to keep 0, 100")
    user.press("Escape")
    user.click("flee")
    user.click("S-curve")
    user.click("attack")
    user.button("Remove action").dblclick(delay=60)
    user.click("Save")

    guard = volition.load("guard")
    kept = {name: each for name, each in guard.actions.items() if name != "attack"}
    assert volition.load(tmp_path / "guard.yaml") == guard.replace(
        actions=kept | {"patrol": kept["patrol"].replace(weight=0.35)}
    )


def test_an_end_of_a_line_is_dragged_outward(studio, tmp_path):
    (tmp_path / "line.yaml").write_text(
        "inputs: {ammo: {range: [0, 100]}}\nactions: {fire: {consider: [{input: ammo, range: [40, 60]}]}}\n"
    )
    user = studio("line.yaml")

    user.drag("foot handle", 0.1, 0)
    user.click("Save")

    [line] = volition.load(tmp_path / "line.yaml").actions["fire"].consider
    assert line.range == pytest.approx((10, 60), abs=1)
