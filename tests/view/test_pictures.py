"""What is drawn, with no display."""

import math
import os
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import combinations, pairwise

import pytest
from PIL import Image, ImageStat
from support import ROOT

import volition
from volition.examples import bundled
from volition.report.palette import colours
from volition.view.models.catalog import MODELS, model_for
from volition.view.overlay import cards, hud
from volition.view.overlay.cards import BoxMark, Card, TextMark
from volition.view.playback import Playback
from volition.view.scene.model_assignment import PropFactory
from volition.view.scene.poses import pose
from volition.view.scene.scene_layout import overlap
from volition.view.screen import Canvas
from volition.view.viewer import Viewer

ROOM = """
step: 0.5
needs: {fun: {rate: -1, start: 50}}
items:
  gizmo: {action: play, gives: {fun: 40}, takes: 6, at: [9, 1]%s}
map: {size: [10, 6], walls: [[5, 0, 0.2, 4]]}
agents: {ida: {at: [1, 1], speed: 2}}
"""


@pytest.fixture
def view(tmp_path):
    def start(source, size=(1280, 720), at=0):
        if "\n" in source:
            (tmp_path / "own.yaml").write_text(source, encoding="utf-8")
            source = tmp_path / "own.yaml"
        playback = Playback(volition.Reloader(source, interval=0), 0)
        viewer = Viewer(playback, stack.enter_context(closing(Canvas(size))))
        viewer.skip_to(at)
        return viewer

    with ExitStack() as stack:
        yield start


def texts(viewer, key=None):
    shown = [each for each in viewer.shown if key in (None, each.key)]
    return [mark.text for each in shown for mark in each.card.marks if isinstance(mark, TextMark)]


def assert_tidy(viewer):
    """No card covers another or leaves the window, and no text covers another or leaves its card."""
    width, height = viewer.screen.size
    for each in viewer.shown:
        assert 0 <= each.x <= width - each.card.width + 1 and 0 <= each.y <= height - each.card.height + 1
        words = [mark for mark in each.card.marks if isinstance(mark, TextMark) and mark.text]
        boxes = [(w.x, w.y - w.size / 2, cards.measure(w.text, w.size, w.bold), w.size) for w in words]
        assert all(word.size >= 12 for word in words)
        for x, y, wide, high in boxes:
            assert 0 <= x <= each.card.width - wide and 0 <= y <= each.card.height - high, (each.key, words)
        assert not any(overlap(a, b) for a, b in combinations(boxes, 2)), (each.key, words)
    assert [(a.key, b.key) for a, b in combinations(viewer.shown, 2) if overlap(a.area, b.area)] == []


@pytest.mark.parametrize("size", [(1280, 720), (1024, 640)])
@pytest.mark.parametrize("name", ["house", "village", "life"])
def test_nothing_overlaps_or_is_cut_off_from_any_camera(view, name, size):
    viewer = view(name, size)
    for turn, agent in enumerate([None, *viewer.scene.figures] * 4):
        viewer.camera.overview()
        if agent:
            viewer.select(agent, follow=turn % 3 > 0)
        for _ in range(3):
            viewer.update(3)
            assert_tidy(viewer)


@pytest.mark.parametrize("plan", ["", "map: {size: [30, 30]}"])
def test_a_crowd_with_many_needs_and_long_names_stays_tidy(view, plan):
    long = "Maximiliana Wolfeschlegelsteinhausen"
    needs = ", ".join(f"{long} {i}: {{rate: -1234.5, range: [0, 1e7]}}" for i in range(25))
    agents = ", ".join(f"{long} {i}: {{at: [{i % 3 + 1}, 2]}}" for i in range(15))
    item = f"{long}: {{action: {long}, gives: {{{long} 1: 1e6}}, takes: 9, slots: 9, at: [3, 3]}}"
    viewer = view(f"needs: {{{needs}}}\nagents: {{{agents}}}\nitems: {{{item}}}\n{plan}", at=2)

    viewer.select(f"{long} 14")
    viewer.update(1)

    assert_tidy(viewer)
    assert f"{long} 14" in [each.agent for each in viewer.shown if each.key[0] == "panel"]


@pytest.mark.parametrize(
    "text",
    [
        "needs: {fun: {}}\nagents: {}\n",
        "needs: {fun: {}}\n",
        "needs: {fun: {}}\nmap: {size: [90000, 1]}\nagents: {a: {at: [1, 0.5]}}\n",
        "needs: {fun: {rate: -9}}\nsocials: {hug: {gives: {fun: 9}, takes: 5}}\nagents: {a: {}, b: {}}\n",
        "needs: {fun: {rate: -9}}\nitems: {ball: {action: play, gives: {fun: 9}, takes: 5}}\n",
        "needs: {fun: {rate: -99, fatal: true}}\nmap: {size: [3, 3]}\nagents: {a: {at: [1, 1]}}\n",
    ],
)
def test_an_odd_scenario_is_drawn(view, text):
    viewer = view(text, (640, 400), at=4)
    viewer.draw()

    assert_tidy(viewer)
    assert len(viewer.screen.picture().getcolors(2**20)) > 200


def test_a_save_may_turn_the_file_into_quite_another_scenario(view):
    viewer = view(ROOM % "", at=2)
    for name, first in (("village", "Inés"), ("life", "alex"), ("house", "ana")):
        viewer.select(next(iter(viewer.scene.figures)), follow=True)
        viewer.playback.reloader.path.write_bytes(bundled()[name].read_bytes())
        for _ in range(4):
            viewer.update(2)
            assert_tidy(viewer)
        assert first in texts(viewer)


def test_life_shows_its_header_and_its_needs_three_to_a_row_and_then_its_death(view):
    viewer = view("life", at=9)  # It has watched television twice, and has eaten for 2 s.
    needs = [each for each in viewer.shown if each.key[0] == "need"]
    assert [each.y for each in needs] == [needs[0].y] * 3 + [needs[3].y] * 3
    assert set(texts(viewer, ("need", 0))) == {"fullness", "99", "+10 / s", "min 79", "max 100"}
    assert {"life", "93", "/ 100", "0:09", "eat"} <= set(texts(viewer, "header"))

    viewer.skip_to(600)
    assert "alex died of relax at 5:01, during work." in texts(viewer)
    assert_tidy(viewer)


def test_a_panel_shows_the_action_in_the_colour_of_the_report(view):
    viewer = view("house", at=62)
    palette = colours(volition.load("house").full_brain.actions)
    for i, agent in enumerate(viewer.playback.snapshot.agents.values()):
        [card] = [each.card for each in viewer.shown if each.key == ("panel", i)]
        assert palette[agent.action] in [mark.colour for mark in card.marks if isinstance(mark, BoxMark)]
        assert {f"{agent.score:.3f}", *agent.needs} <= set(texts(viewer, ("panel", i)))


def test_bubbles_show_an_evaluation_and_a_use_and_fade(view):
    viewer = view(ROOM % ", wear: [15, 15]", at=0.5)
    viewer.select("ida")
    opacities = []
    for _ in range(8):
        viewer.update(0.5)
        opacities += [each.opacity for each in viewer.shown if each.key == ("offer", "gizmo")]
    assert opacities == [1, 1, 1, 1, 1, 0.5]
    assert {"play · gizmo", "0.200"} <= set(texts(viewer, "inspector"))  # Half empty, times 40 of 100.

    viewer.update(3)
    assert texts(viewer, ("use", "ida")) == ["gizmo  +40 fun"]
    viewer.update(4.5)
    viewer.playback.order(go=(1, 1))
    viewer.update(7)
    assert texts(viewer, ("offer", "gizmo")) == ["+25 fun"]


def test_the_selected_character_shows_its_path_and_the_steps_to_come(view):
    viewer = view("village")
    viewer.select("Bao")
    viewer.playback.order(use="dinner")
    viewer.update(0.25)

    # From (6, 5) the fridge's side at (2.45, 2) is 4.65 m away. It stops 1 m short, and has walked 0.35 m.
    assert {"stove, table", "use dinner"} <= set(texts(viewer, "inspector"))
    assert "3.3 m to fridge" in texts(viewer, "inspector")


def test_a_walk_is_smooth_between_steps_and_keeps_out_of_walls(view):
    viewer = view(ROOM % "")
    places = []
    for _ in range(80):
        viewer.update(0.05)
        places.append(viewer.scene.figures["ida"].at)

    assert [math.dist(a, b) for a, b in pairwise(places)] == pytest.approx([0.1] * 79, abs=0.02)
    assert all(y > 4 for x, y in places if 4.9 < x < 5.3)


def test_figures_that_stand_keep_clear_of_each_other_and_of_furniture(view):
    agents = ", ".join(f"{name}: {{at: [2, 2]}}" for name in "abc")
    viewer = view(
        f"needs: {{fun: {{}}}}\nitems: {{box: {{at: [2, 2]}}}}\nmap: {{size: [5, 5]}}\nagents: {{{agents}}}"
    )

    places = [(2, 2), *(figure.at for figure in viewer.scene.figures.values())]

    assert all(0.6 < math.dist(a, b) < 3 for a, b in combinations(places, 2))


@pytest.mark.parametrize(("size", "facing"), [("[1, 3]", 180), ("[2, 0.8]", 90)])
def test_a_model_fills_its_items_size_and_lies_along_it(view, size, facing):
    prop = view(ROOM.replace("at: [9, 1]", "at: [8.5, 2]") % f", model: sofa, size: {size}").scene.props[
        True, "gizmo"
    ]
    width, height = prop.spec.size

    assert prop.footprint == pytest.approx((8.5 - width / 2, 2 - height / 2, width, height), abs=1e-5)
    assert prop.spec.facing == facing


@pytest.mark.parametrize("name", ["house", "village", "town"])
def test_the_bundled_sizes_are_those_of_the_models(view, name):
    props, factory = view(name).scene.props.values(), PropFactory(ROOT)

    assert [each.spec.name for each in props if each.spec.size is None] in ([], ["jetty"])  # It is walked on.
    for prop in props:
        unstretched = factory.make(prop.spec._replace(size=None))
        assert prop.footprint[2:] == pytest.approx(unstretched.footprint[2:], abs=0.1), prop.spec.id


def test_a_figure_goes_round_a_sofa_to_sit_on_it_and_to_leave(view):
    sofa = "{action: sit, gives: {fun: 90}, takes: 4, at: [4, 3], size: [2.5, 1], facing: 90}"
    viewer = view(
        f"needs: {{fun: {{start: 0}}}}\nitems: {{sofa: {sofa}}}\n"
        "step: 0.25\nmap: {size: [8, 6]}\nagents: {ida: {at: [4, 0.5]}}"
    )
    viewer.select("ida")
    places = []
    for frame in range(160):
        if frame == 80:
            assert viewer.scene.figures["ida"].motion == "rest"
            viewer.playback.world.set_free_will("ida", False)
            viewer.playback.order(go=(4, 0.5))
        viewer.update(0.05)
        places.append(viewer.scene.figures["ida"].at)

    on_sofa = [(x, y) for x, y in places if abs(x - 4) < 1.25 and abs(y - 3) < 0.5]
    assert on_sofa and all(abs(x - 4) < 0.1 and y > 3 for x, y in on_sofa)  # Only from its front to the seat.
    assert places[-1] == (4, 0.5)


def test_an_item_that_is_closed_or_has_run_out_says_so(view):
    for key, word in ((", stock: 0", "empty"), (", requires: [{input: $time, above: 99}]", "closed")):
        viewer = view(ROOM % key, at=1)
        viewer.select("ida")
        viewer.update(0.5)

        assert texts(viewer, ("offer", "gizmo")) == [word] and word in texts(viewer, "inspector")


def test_a_barred_candidate_says_which_precondition_bars_it(view):
    brain = "brain: {actions: {play: {requires: [{input: fun, above: 5}, {input: fun, below: 20}]}}}\n"
    viewer = view(ROOM % "" + brain, at=1)
    viewer.select("ida")
    viewer.update(0.5)

    assert {"barred", "until fun is below 20"} <= set(texts(viewer, "inspector"))
    assert_tidy(viewer)


def test_everyone_in_a_huddle_has_a_name_tag(view):
    names = ["Dalia", "Emeka", "Freya", "Gustav"]
    agents = ", ".join(f"{name}: {{at: [5, 3]}}" for name in names)
    viewer = view(
        "needs: {fun: {}}\nactivities: {potter: {takes: 30}}\nbrain: {actions: {potter: {}}}\n"
        f"map: {{size: [38, 26]}}\nagents: {{{agents}}}\n",
        at=1,
    )
    viewer.update(0.1)

    assert [texts(viewer, ("name", name)) for name in names] == [[name] for name in names]
    assert_tidy(viewer)


def test_the_bar_shows_the_hour_and_the_night_is_darker_and_bluer(view):
    viewer = view(ROOM % "" + "clock: {day: 24, starts: 12.5}\n", size=(640, 400))
    seen = []
    for hours in (0, 12):
        viewer.skip_to(hours)
        viewer.draw()
        red, _, blue = ImageStat.Stat(viewer.screen.picture().crop((150, 120, 300, 220))).mean
        seen.append((texts(viewer, "bar")[1], red, blue / red))

    (noon, bright, warm), (midnight, dark, cold) = seen
    assert (noon, midnight) == ("Day 1, 12:30", "Day 2, 00:30")
    assert dark < 0.8 * bright and cold > warm


def test_each_kind_of_action_has_a_motion_of_its_own(view):
    seen = {}
    for name in ("house", "village"):
        viewer = view(name)
        for _ in range(200):
            viewer.update(1.5)
            for who, agent in viewer.playback.snapshot.agents.items():
                seen.setdefault(agent.action if agent.phase == "acting" else agent.phase, set()).add(
                    viewer.scene.figures[who].motion
                )
    wanted = {"walking": "walk", "idle": "idle", "eat": "eat", "rest": "rest", "clean": "wash"}
    wanted |= {"have_fun": "play", "chat": "talk"}
    assert all(motion in seen[doing] for doing, motion in wanted.items())
    assert len({pose(motion, "stand", t) for motion in wanted.values() for t in (0.1, 0.4)}) == 14


def test_every_bundled_item_has_a_model_and_every_model_is_documented_and_differs(view):
    items = [
        *volition.load("house").items,
        *volition.load("village").items,
        *volition.load("life").activities,
    ]
    assert [name for name in items if model_for(name) is None] == []
    assert len({model_for(name) for name in volition.load("house").items}) == 16
    page = (ROOT / "docs" / "view.md").read_text(encoding="utf-8")
    assert [name for name in MODELS if f"`{name}`" not in page] == []
    assert [key for key, _ in hud.KEYS if len(key) == 1 and f"`{key}`" not in page] == []

    listed = ", ".join(f"x{i}: {{model: {name}, at: [0, 0]}}" for i, name in enumerate(MODELS))
    pieces = view(f"needs: {{fun: {{}}}}\nitems: {{{listed}}}\n").scene.props.values()
    assert len({each.triangles.tobytes() for each in pieces}) == len(MODELS)


@pytest.mark.parametrize(
    ("key", "labelled", "problem"),
    [
        ("", True, None),
        (", model: Sofa", False, None),
        (", model: spike.obj", False, None),
        (", model: sofaa", True, "Did you mean 'sofa'?"),
        (", model: gone.obj", True, "there is no file 'gone.obj'"),
        (", model: junk.egg", True, "cannot be read as a model"),
    ],
)
def test_an_item_has_the_model_that_it_names_or_else_a_label(view, tmp_path, key, labelled, problem):
    (tmp_path / "spike.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 2 4 3\n")
    (tmp_path / "junk.egg").write_text("<Group> {{{")

    viewer = view(ROOM % key)

    assert ("gizmo" in texts(viewer)) == labelled
    assert [problem in each for each in viewer.scene.problems] == [True] * bool(problem)
    if "spike" in key:
        piece = viewer.scene.props[True, "gizmo"]
        assert (piece.low[2], piece.high[2]) == pytest.approx((0, 2))  # Its y is up.


@pytest.mark.parametrize("written", ["Models/Spike.OBJ", "models/spike.obj"])
def test_a_models_path_may_be_in_any_letter_case_that_the_system_finds(view, tmp_path, written):
    (tmp_path / "Models").mkdir()
    (tmp_path / "Models" / "Spike.OBJ").write_text("v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n")

    problems = view(ROOM % f", model: {written}").scene.problems

    assert ["there is no file" in each for each in problems] == [True] * (not (tmp_path / written).exists())


def test_accented_names_need_no_font_of_the_system(monkeypatch):
    def painted(text):
        card = Card(60, 30)
        card.text(4, 15, text)
        return card.paint(1).tobytes()

    monkeypatch.setattr(cards, "_SYSTEM_FONTS", ())
    letters = [
        "e",
        "é",
        "ë",
        "ř",
        "Ł",
        "ő",
        "ệ",
        "Ж",
        "Ω",
        "\u0530",
    ]  # The last is no letter, and gives a box.
    assert len(set(map(painted, letters))) == len(letters)
    assert painted("e\u0301") == painted("é")


def test_a_screenshot_needs_no_display_and_loads_no_opengl(tmp_path):
    code = (
        "import atexit, pathlib, sys; from volition.cli import main; maps = pathlib.Path('/proc/self/maps');"
        "atexit.register(lambda: print(maps.exists() and 'libGL' in maps.read_text())); main(sys.argv[1:])"
    )
    arguments = [
        "view",
        "village",
        "--at",
        "30",
        "--follow",
        "Zoë",
        "--size",
        "800x500",
        "--screenshot",
        "a.png",
    ]
    environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}

    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )

    assert (done.returncode, done.stdout, done.stderr) == (0, "Wrote a.png\nFalse\n", "")
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (800, 500)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("guard", "this is a brain"),
        ("nowhere.yaml", "no such file"),
        ("house --at -1", "--at must be"),
        ("house --size 9x9", "--size must be"),
        ("house --screenshot a.jpg", "end its name with .png"),
        ("house --screenshot no/a.png", "its folder does not exist"),
        ("house --screenshot a.png --follow anna", "Did you mean 'ana'?"),
        pytest.param(
            "house", "--screenshot OUT.png", marks=pytest.mark.skipif(sys.platform != "linux", reason="X11")
        ),
    ],
)
def test_bad_usage_says_what_to_do(command, monkeypatch, arguments, message):
    monkeypatch.delenv("DISPLAY", raising=False)

    status, _, errors = command("view", *arguments.split())

    assert (status, message in errors) == (2, True), errors


def test_without_the_extra_it_says_how_to_install_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "panda3d", None)

    status, _, errors = command("view", "house")

    assert (status, '".[view]"' in errors) == (2, True)


def test_a_screenshot_keeps_a_users_picture_and_replaces_its_own(view, tmp_path):
    viewer, path = view("life", size=(640, 400)), tmp_path / "shot.png"
    path.write_text("mine")

    viewer.save_picture(path)
    viewer.save_picture(path)

    assert [each.read_text() for each in tmp_path.glob("*.bak")] == ["mine"]


def test_with_no_map_the_header_shows_the_day_and_the_hour(view):
    viewer = view("clock: {day: 24, starts: 22.5}\nneeds: {fun: {rate: -1}}\n", at=3)
    viewer.draw()

    assert {"Day 2", "01:30"} <= set(texts(viewer, "header"))
