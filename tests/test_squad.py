"""The bundled `squad`: its names, its tests of behaviour, and its fight without a window."""

import json
import runpy
import shutil
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import pygame
import pytest
from pygame import Vector2

import volition
from volition import FileError
from volition.examples import bundled_folder

FOLDER = bundled_folder("squad")
KINDS = ["brawler", "medic", "sniper", "soldier"]
ATTACKS = {"shoot", "charge", "jab", "slam"}


@pytest.fixture(scope="module")
def game():
    return runpy.run_path(str(FOLDER / "fight.py"))


def brains_in(folder):
    return {kind: volition.Reloader(folder / f"{kind}.yaml", interval=0) for kind in KINDS}


def edited_copy(tmp_path, old, new):
    folder = shutil.copytree(FOLDER, tmp_path / "edited")
    for file in folder.glob("*.yaml"):
        file.write_text(file.read_text().replace(old, new))
    return folder


def frames(fight, seconds=60):
    while not fight.winner and fight.now < seconds:
        fight.update()
        yield


def most_attackers(fight):
    targets = Counter(each.actor.target for each in fight.living if each.actor.action in ATTACKS)
    return max(targets.values(), default=0)


class TestFight:
    def test_rounds_end_with_every_action_used_no_piling_on_and_no_dithering(self, game):
        brains, used, attackers = brains_in(FOLDER), defaultdict(set), set()
        for seed in range(3):
            fight, last, changes = game["Fight"](brains, seed), {}, Counter()
            for _ in frames(fight):
                attackers.add(most_attackers(fight))
                for each in fight.living:
                    if each.actor.action and last.get(each) != (each.actor.action, each.actor.target):
                        last[each] = each.actor.action, each.actor.target
                        used[each.kind].add(each.actor.action)
                        changes[each, int(fight.now)] += 1

            assert fight.winner
            assert max(changes.values()) <= 5  # In a second, of 30 frames.

        assert max(attackers) == 2
        assert used == {kind: set(brains[kind].current.actions) for kind in KINDS}

    def test_it_is_the_brains_that_keep_a_squad_from_piling_on(self, game, tmp_path):
        folder = edited_copy(tmp_path, "$target.team.attack, below: 2", "$target.team.attack, below: 9")
        fight = game["Fight"](brains_in(folder), 0)

        assert any(most_attackers(fight) > 2 for _ in frames(fight))

    def test_a_brawler_walks_round_a_rock_and_tries_no_second_charge_for_three_seconds(self, game):
        fight, rock = game["Fight"](brains_in(FOLDER), 0), game["ROCKS"][2]
        brawler = next(each for each in fight.soldiers if each.kind == "brawler")
        enemy = brawler.enemies[0]
        fight.soldiers, brawler.at, enemy.at = [brawler, enemy], rock - Vector2(9, 0), rock + Vector2(4, 0)
        charges = []
        while enemy.health == 100 and fight.now < 10:
            fight.now += 1 / 30
            choice = brawler.actor.update(brawler, fight.now)
            if choice.changed and choice.action == "charge":
                charges.append(fight.now)

        assert enemy.health < 100
        assert len(charges) > 1 and all(later - earlier >= 3 for earlier, later in pairwise(charges))

    def test_saving_the_soldier_changes_the_archetypes_in_a_running_fight(self, game, tmp_path):
        folder = edited_copy(tmp_path, "", "")
        fight = game["Fight"](brains := brains_in(folder), 0)
        fight.update()
        base = folder / "soldier.yaml"
        base.write_text(base.read_text().replace("weight: 0.2", "weight: 0"))
        for reloader in [*brains.values()] * 2:  # A save is loaded when two reads agree.
            reloader.poll()
        for _ in frames(fight, seconds=1):
            pass

        assert "advance" not in {each.actor.action for each in fight.soldiers}

    def test_a_copy_of_the_game_draws_both_squads(self, command, monkeypatch):
        monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
        command("new", "squad")
        runpy.run_path("squad/fight.py")["main"](["--seconds", "1", "--screenshot", "shot.png"])
        shot = pygame.image.load("shot.png")

        for colour, side in (("steelblue1", range(240)), ("tomato", range(720, 960))):
            shapes = pygame.mask.from_threshold(shot, colour, (1, 1, 1)).connected_components(minimum=300)
            assert [shape.centroid()[0] in side for shape in shapes] == [True] * 5


class TestNames:
    def test_its_brains_pass_their_tests_of_behaviour(self, command):
        status, out, _ = command("test", "squad", "--json")
        files = json.loads(out)["files"]

        assert status == 0
        assert [each["file"] for each in files] == [f"squad/{kind}" for kind in KINDS]
        assert all(len(each["examples"]) >= 2 for each in files)

    def test_the_name_alone_loads_the_soldier(self):
        assert volition.load("squad") == volition.load("Squad/Soldier") != volition.load("squad/medic")

    def test_an_unknown_brain_gets_the_list_of_examples(self):
        with pytest.raises(FileError, match="examples are: .*squad/medic"):
            volition.load("squad/medik")

    def test_once_it_is_copied_the_copy_is_tested(self, command):
        command("new", "squad")
        medic = Path("squad/medic.yaml")
        medic.write_text(medic.read_text().replace("$count, below: 3", "$count, below: 4"))
        status, out, _ = command("test", "squad")

        assert status == 1 and "FAIL  runs out of bandages" in out

    def test_a_folder_does_not_hide_an_example_of_one_file(self, command):
        shutil.copytree(FOLDER, "guard")

        assert "examples" in command("test", "guard")[2]  # The bundled guard has none.
        assert command("test", "./guard")[0] == 0

    @pytest.mark.parametrize(
        ("path", "folder"), [("mine", "mine"), (".", "squad"), ("games/", "games/squad")]
    )
    def test_new_makes_a_folder_and_never_writes_over_one(self, command, path, folder):
        assert command("new", "squad", path)[0] == 0
        assert sorted(each.stem for each in Path(folder).iterdir()) == sorted([*KINDS, "fight"])

        Path("squad").mkdir(exist_ok=True)
        status, _, errors = command("new", "squad")
        assert status == 2 and "this folder already exists" in errors

    def test_new_to_one_file_points_to_a_brain_which_comes_with_its_base(self, command):
        status, _, errors = command("new", "squad", "mine.yaml")
        assert status == 2 and "squad/medic" in errors

        command("new", "squad/medic", "mine.yaml")
        assert volition.load("mine.yaml") == volition.load("squad/medic")

    def test_an_empty_name_is_not_the_working_folder(self, command):
        shutil.copy(FOLDER / "soldier.yaml", ".")

        assert (command("test", "")[0], command("test", ".")[0]) == (2, 0)

    def test_exporting_it_takes_all_four_brains(self, command):
        assert command("export", "squad", "-o", "package")[0] == 0

        written = " ".join(str(path).lower() for path in Path("package").rglob("*.cs"))
        assert [kind for kind in KINDS if kind in written] == KINDS
