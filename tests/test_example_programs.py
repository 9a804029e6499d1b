"""The programs in examples/, run without a window."""

import heapq
import itertools
import logging
import re
import runpy
import shutil
import time
from collections import defaultdict

import pygame
import pytest
from pygame import Vector2
from support import ROOT


@pytest.fixture(autouse=True)
def headless(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))


def play(game, seconds):
    for _ in range(round(seconds * 60)):
        game.update(1 / 60)


@pytest.fixture
def new_game():
    def make(*arguments):
        game = example("guards")["Game"](*arguments)
        game.scheduler.update = lambda now, update=game.scheduler.update: update(
            now, budget=60
        )  # Repeatable.
        return game

    return make


def test_guards_patrol_chase_each_thief_flee_when_hurt_and_heal(new_game):
    game, seen, healed = new_game(), defaultdict(list), 0
    for _ in range(3600):
        before = [guard.health for guard in game.guards]
        game.update(1 / 60)
        for guard, health in zip(game.guards, before, strict=True):
            seen[guard.actor.action].append((guard.actor.target and guard.actor.target.id, guard.health))
            healed += health < guard.health == 100
            assert not guard.drinking or guard.actor.action == "heal"

    assert seen.keys() >= {"patrol", "chase", "flee", "heal"}
    assert {target for target, _ in seen["chase"]} == {"you", "fox", "rat"}
    assert max(health for _, health in seen["flee"]) < 60
    assert healed > 3


def test_a_guard_chases_the_richer_of_two_thieves_and_takes_its_loot(new_game):
    game = new_game()
    guard, (you, fox, rat) = game.guards[0], game.thieves
    you.at, fox.at = guard.at + Vector2(-80, 0), guard.at + Vector2(0, -80)
    you.hidden_until, you.loot, fox.hidden_until, rat.hidden_until = 0, 4, 0, 99
    play(game, 0.1)
    assert (guard.actor.action, guard.actor.target) == ("chase", you)
    play(game, 0.6)

    assert (you.loot, you.at) == (0, you.home)


def test_saving_the_brain_changes_the_running_guards_and_a_bad_save_is_shown(new_game, tmp_path):
    brain = tmp_path / "guards.yaml"
    shutil.copy(ROOT / "examples" / "guards.yaml", brain)
    game, text = new_game(0, brain), brain.read_text()

    def save(text, taken):
        brain.write_text(text)
        deadline = time.monotonic() + 20
        while not taken() and time.monotonic() < deadline:
            game.update(0.0)
            time.sleep(0.02)
        assert taken()

    save(text.replace("input: loot", "input: lot"), lambda: "Did you mean 'loot'" in str(game.reloader.error))
    save(
        text.replace("weight: 0.1", "weight: 0"),
        lambda: game.guards[0].actor.mind.brain.actions["patrol"].weight == 0,
    )


def test_the_keys_move_the_player_and_the_screen_shows_it(tmp_path, monkeypatch):
    monkeypatch.setattr(
        pygame.key, "get_pressed", lambda: defaultdict(bool, {pygame.K_LEFT: True, pygame.K_SPACE: True})
    )
    game = example("guards")["main"](["--seconds", "1", "--screenshot", str(tmp_path / "shot.png")])
    you, shot = game.thieves[0], pygame.image.load(tmp_path / "shot.png")

    assert you.home.x - you.at.x == pytest.approx(165, abs=3) and you.struck > 0
    assert shot.get_at((int(you.at.x - 8), int(you.at.y))) == pygame.Color("white")
    assert shot.get_at([int(each) for each in game.guards[1].at]) == pygame.Color("steelblue2")


@pytest.fixture
def planning():
    """Importing goap reconfigures logging, which other tests must not see."""
    root, own = logging.getLogger(), logging.getLogger("volition")
    before = root.level, root.handlers[:], own.level
    yield example("planning")
    root.setLevel(before[0]), own.setLevel(before[2])
    root.handlers[:] = before[1]


def test_the_mind_picks_goals_and_the_planner_copes_with_changes(planning, capsys):
    planning["main"]()
    said = iter(line.partition(" s  ")[2] for line in capsys.readouterr().out.splitlines())

    for line in (
        "get_warm: fetch the axe, chop wood, light a fire, warm up",
        "cannot chop wood",
        "get_warm: gather sticks, light a fire, warm up",
        "warm",
        "fed",
        "eat: no plan",
        "get_warm: warm up",
        "the lake thaws",
        "eat: catch a fish, cook and eat",
        "fed",
    ):
        assert line in said


def cheapest(steps, facts, goal):
    """By Dijkstra's search, forwards."""
    heap, seen = [(0, sorted(facts.items()))], []
    while heap:
        cost, state = heapq.heappop(heap)
        if dict(state).get(goal):
            return cost
        if state not in seen:
            seen.append(state)
            for step in steps:
                if step.possible and step.preconditions.items() <= dict(state).items():
                    heapq.heappush(heap, (cost + step.cost, sorted((dict(state) | step.effects).items())))
    return None


@pytest.mark.parametrize("goal", ["fed", "warm"])
def test_from_every_state_the_plan_works_and_is_the_cheapest(planning, goal):
    for truths in itertools.product([False, True], repeat=6):
        facts = dict(zip(["axe", "wood", "fire", "fish", "shed_open", "thaw"], truths, strict=True))
        steps = planning["plan"](facts, goal)

        assert (steps and sum(each.cost for each in steps)) == cheapest(
            planning["all_steps"](facts), facts, goal
        )
        for step in steps or ():
            assert step.preconditions.items() <= facts.items()
            facts |= step.effects
        assert steps is None or facts[goal]


def test_the_network_picks_its_fights_better_than_a_plain_rule_on_new_foes(capsys):
    example("learning")["main"]()
    out = capsys.readouterr().out
    always, by_health, network, cautious = (
        (int(won), int(lost)) for won, lost in re.findall(r"won +(\d+) +lost +(\d+)", out)
    )

    assert sum(always) == 1000
    assert network[0] > by_health[0] and network[1] < 0.7 * by_health[1]
    assert cautious[1] < network[1] / 2
    assert "Chose fight" in out and "odds = 0.9" in out
