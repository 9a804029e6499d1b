"""The real engine under Xvfb, with real key presses and clicks from xdotool."""

import json
import math
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat
from support import program

import volition
from volition.examples import bundled


@pytest.fixture(scope="module")
def display():
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "LIBGL_ALWAYS_SOFTWARE": "1"}
        server.terminate()


class Remote:
    """Call it with an expression for driver.py."""

    def __init__(self, process, environment):
        self.process, self.environment = process, environment

    def __call__(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def send(self, *arguments):
        """No game time passes, so that what follows does not depend on the machine's speed."""
        subprocess.run([program("xdotool"), *map(str, arguments)], env=self.environment, check=True)
        self("frames(3, 0)")

    def point(self, pixel):
        self.send("mousemove", *map(round, pixel))

    def click(self, point):
        self.point(self(f"viewer.camera.pixel({point})"))
        self.send("click", 1)


@pytest.fixture(scope="module")
def window(display):
    command = [sys.executable, str(Path(__file__).with_name("driver.py"))]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=display
    ) as run:
        yield Remote(run, display)
    assert run.returncode == 0


@pytest.fixture
def house(window, tmp_path):
    path = tmp_path / "house.yaml"
    path.write_bytes(bundled()["house"].read_bytes())
    window(f"start({str(path)!r})")
    window.point((500, 20))
    return path


def test_keys_switch_between_the_cameras(window, house):
    overview = window("list(viewer.camera.node.get_pos())")
    for key, name, at in (("2", "ben", (11.6, 3.6)), ("Tab", "cleo", (8, 7.4))):
        window.send("key", key)
        window("frames(6, 0.25)")
        assert f"following {name}" in window("texts()")
        assert math.dist(window(f"viewer.camera.pixel({(*at, 0.9)})"), (490, 302)) < 3  # Between the panels.

    window.send("key", "0")
    window("frames(6, 0.25)")
    assert window("list(viewer.camera.node.get_pos())") == pytest.approx(overview, abs=0.01)


def test_the_wheel_zooms_and_a_drag_orbits_without_giving_an_order(window, house):
    def metre():
        return math.dist(*window("[viewer.camera.pixel((x, 7, 0)) for x in (10, 11)]"))

    window.send("key", "Tab")
    before, heading = metre(), window("viewer.camera.node.get_h()")
    window.point((500, 300))
    window.send("click", "--repeat", 3, "--delay", 1, 4)
    window("frames(5, 0.25)")
    assert metre() > 1.3 * before

    window.send("mousedown", 1)
    window.point((400, 300))
    window.send("mouseup", 1)
    window("frames(5, 0.25)")
    assert window("viewer.camera.node.get_h()") == pytest.approx(heading + 30, abs=0.1)
    assert window("len(playback.snapshot.agents['ana'].orders)") == 0


def test_clicks_give_orders_which_the_character_carries_out(window, house):
    window.click((18, 9, 0))
    assert any("Click a character first" in each for each in window("texts()"))

    window.click((11.6, 3.6, 0.8))
    window.click((1.6, 12, 0.5))
    window.click((18, 9, 0))

    assert window("playback.selected") == "ben"
    use, go = window("[each.use or each.go for each in playback.snapshot.agents['ben'].orders]")
    assert (use, go) == ("bed", pytest.approx([18, 9], abs=0.1))
    assert {"Order 1", "use bed", "Order 2"} <= set(window("texts()"))
    window("frames(1, 10), frames(1, 5)")
    assert "bed  +100 energy" in window("texts()")
    assert window("viewer.scene.figures['ben'].pose.tilt") == pytest.approx(90, abs=1)
    window.send("key", "c")
    assert window("len(playback.snapshot.agents['ben'].orders)") == 0


def test_pause_step_speed_help_and_restart(window, house):
    window.send("key", "space")
    assert window("frames(2, 0.25) or playback.world.time") == 0
    window.send("key", "period", "period")
    assert window("playback.world.time") == 0.2
    window.send("key", "plus", "plus", "minus", "space")
    assert window("frames(2, 0.25) or playback.world.time") == 1.2

    window.send("key", "Tab")
    assert "Controls" not in window("texts()")
    window.send("key", "h", "r")
    assert window("['Controls' in texts(), playback.world.time]") == [True, 0]


def test_a_save_changes_the_running_game_and_a_broken_one_shows_its_error(window, house):
    text = house.read_text(encoding="utf-8")
    window("frames(1, 10)")

    house.write_text(text.replace("rate: -0.6", "rat: -0.6"), encoding="utf-8")
    window("frames(4, 0.25)")
    assert any(each.startswith("house.yaml:10: needs.fun.rat:") for each in window("texts()"))
    assert window("playback.world.needs('ana')['fun']") == pytest.approx(100 - 11 * 0.6)

    mended = text.replace("rate: -0.6", "rate: -2").replace("items:\n", "items:\n  gong: {at: [12, 5]}\n")
    house.write_text(mended.replace("  dev:", "  Dvořák:"), encoding="utf-8")
    window("frames(3, 0), frames(4, 0.25)")
    assert window("playback.world.needs('ana')['fun']") == pytest.approx(100 - 11 * 0.6 - 2)
    texts = window("texts()")
    assert {"Reloaded house.yaml", "gong", "Dvořák"} <= set(texts)
    assert not any("rat:" in each or each == "dev" for each in texts)


@pytest.mark.parametrize("name", ["house", "village", "life"])
def test_a_watched_run_ends_as_a_headless_one(window, name):
    window(f"start({name!r}, seed=7)")
    window.point((900, 20))
    window.send("key", "1", "l", "plus", "plus", "plus", "plus", "plus")
    window("[frames(1, 0.05 + i % 7 / 25) for i in range(30)]")
    watched = window("playback.world.summary()")

    headless = volition.World(volition.load(name), seed=7)
    headless.run(watched["seconds"])
    assert watched["seconds"] > 150
    assert watched == headless.summary()


def test_the_name_of_a_run_can_be_typed(window):
    window("start('life')")
    window.point((100, 92))
    window.send("click", 1)
    window.send("key", "BackSpace", "q", "space", "2", "Return")

    assert "lifq 2" in window("texts()")
    assert window("[controls.quit, playback.paused, window.output.get_properties().title]") == [
        False,
        False,
        "lifq 2 - Volition",
    ]


def test_the_window_shows_what_a_screenshot_does(window, house, command):
    window("viewer.skip_to(70), viewer.save_picture(%r)" % str(house.with_name("window.png")))  # noqa: UP031
    assert command("view", house, "--at", 70, "--screenshot", "plain.png")[0] == 0

    with Image.open(house.with_name("window.png")) as live, Image.open("plain.png") as still:
        assert min(ImageStat.Stat(live).stddev) > 50
        assert max(ImageStat.Stat(ImageChops.difference(live, still)).mean) < 4


def test_the_command_plays_until_q_is_pressed(window, display):
    command = [sys.executable, "-m", "volition", "view", "village"]
    window("start('life')")
    with subprocess.Popen(command, env=display, stderr=subprocess.PIPE, text=True) as run:
        try:
            search = [program("xdotool"), "search", "--sync", "--name", "village - Volition"]
            subprocess.run(search, env=display, check=True, capture_output=True, timeout=60)
            time.sleep(0.5)
            assert run.poll() is None
            window.send("mousemove", 600, 300, "key", "q")
            assert (run.wait(30), "Traceback" in run.stderr.read()) == (0, False)
        finally:
            run.kill()
