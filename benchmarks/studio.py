"""How soon the studio shows the result of a drag, a typed edit or a scrub, on a large brain and trace.

Each time is taken in a real Chromium, from the mouse or key event to the frame after the page has changed.
The studio checks the brain and replays the trace in the background meanwhile, as it would for a designer.
"""

import dataclasses
import itertools
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright
from timing import machine, verdict

import volition

ACTIONS, DECISIONS, MINDS, LIMIT = 160, 100_000, 4, 200
GESTURES, MOVES = 8, 10
RNG = random.Random(1)
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

STOPWATCH = """() => {
  const studio = document.querySelector(".studio");
  let start = null;
  window.laps = [];
  for (const type of ["pointerdown", "pointermove", "keydown"])
    document.addEventListener(type, (event) => { start = event.timeStamp; }, true);
  new MutationObserver(() => {
    const from = start;
    requestAnimationFrame(() => setTimeout(() => window.laps.push(performance.now() - from)));
  }).observe(studio, { attributeFilter: ["data-answered"] });
}"""
FINGERPRINT = (
    "document.querySelector('.body').innerHTML.length + document.querySelector('.decision').textContent"
)


def large_brain() -> volition.Brain:
    """Copies of the standard brain's actions, which read shuffled inputs."""
    brain, actions = volition.load(Path(__file__).with_name("standard-brain.yaml")), {}
    for i, action in zip(range(ACTIONS), itertools.cycle(brain.actions.values())):
        other = dict(zip(brain.inputs, RNG.sample(list(brain.inputs), len(brain.inputs)), strict=True))
        parts = [dataclasses.replace(each, input=other[each.input]) for each in action.consider]
        actions[f"a{i}"] = action.replace(consider=parts)
    return brain.replace(actions=actions)


def record(brain: volition.Brain, path: Path) -> None:
    minds = [(brain.mind(), {name: RNG.random() for name in brain.inputs}) for _ in range(MINDS)]
    with volition.Recorder(path) as recorder:
        for mind, _ in minds:
            recorder.attach(mind)
        for tick in range(DECISIONS // MINDS):
            for mind, context in minds:
                context |= {name: min(max(x + RNG.gauss(0, 0.02), 0), 1) for name, x in context.items()}
                mind.decide(context, tick / 10)


def typed_laps(page: Page, box: Locator, texts: list[str]) -> Iterator[float]:
    for text in texts:
        box.fill(text)
        page.evaluate("window.laps = []")
        box.press("Enter")
        page.wait_for_function("window.laps.length > 0")
        yield page.evaluate("window.laps[0]")
        page.wait_for_timeout(RNG.uniform(200, 600))


def laps(page: Page, grip: Locator, area: Locator, *, while_saving: bool = False) -> Iterator[float]:
    """Drags `grip` to places all over `area`, with a pause between drags in which background work starts."""
    for _ in range(GESTURES):
        grip.hover()
        if while_saving:
            page.keyboard.press("Control+s")
        box = area.bounding_box()
        page.mouse.down()
        page.wait_for_selector(".studio[data-waiting=false]")
        page.wait_for_timeout(50)
        page.evaluate("window.laps = []")
        seen = set()
        for move in range(MOVES):
            across = RNG.uniform(0.1, 0.45) + 0.45 * (move % 2)  # Never the same place twice running.
            page.mouse.move(
                box["x"] + across * box["width"], box["y"] + RNG.uniform(0.2, 0.8) * box["height"]
            )
            page.wait_for_function("count => window.laps.length > count", arg=move)
            seen.add(page.evaluate(FINGERPRINT))
        assert len(seen) > 1, "the drag changed nothing"
        yield from page.evaluate("window.laps")
        page.mouse.up()
        page.wait_for_timeout(RNG.uniform(200, 1000))


def measure(page: Page, start: float) -> dict[str, list[float]]:
    def button(name: str) -> Locator:
        return page.get_by_role("button", name=name, exact=True)

    def slide(name: str) -> list[float]:
        slider = page.get_by_role("slider", name=name, exact=True)
        return list(laps(page, slider, slider))

    page.get_by_text(f"{DECISIONS:,} decisions", exact=True).wait_for()
    print(f"From the command to the whole trace on the timeline: {time.perf_counter() - start:.1f} s")
    page.evaluate(STOPWATCH)
    lane, plot = page.locator(".lane .plot").first, page.locator(".chart .plot").first
    found = {"scrub the timeline": list(laps(page, lane, lane))}
    button("Edit").click()
    page.locator(".chip", has_text="logistic").click()
    found["drag a curve"] = list(laps(page, button("steepness handle"), plot))
    found["slide a curve's number"] = slide("midpoint slider")
    found["drag a curve while saving"] = list(laps(page, button("steepness handle"), plot, while_saving=True))
    weight, name = (page.get_by_label(each, exact=True) for each in ("weight", "Name"))
    found["type a number"] = list(typed_laps(page, weight, [f"0.{i + 11}" for i in range(20)]))
    found["rename an action"] = list(typed_laps(page, name, [f"renamed {i}" for i in range(20)]))
    button("Try").click()
    found["slide an input, with the map"] = slide("in5")
    found["drag over the map"] = list(laps(page, plot, plot))
    button("Debug").click()
    found["scrub after the edits"] = list(laps(page, lane, lane))
    return found


def main() -> None:
    print(f"{ACTIONS} actions and {DECISIONS:,} decisions, {machine()}")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        volition.save(brain := large_brain(), Path(folder, "brain.yaml"))
        record(brain, Path(folder, "trace.jsonl"))
        command = [
            sys.executable,
            "-m",
            "volition",
            "studio",
            "brain.yaml",
            "--trace",
            "trace.jsonl",
            "--no-browser",
        ]
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
                page = browser.new_page(viewport={"width": 1920, "height": 1080})
                page.set_default_timeout(120_000)
                page.goto(next(line.split()[-1] for line in studio.stdout if "http://" in line))
                found = measure(page, start)
            finally:
                studio.terminate()
    found["all"] = [lap for each in found.values() for lap in each]
    for name, times in found.items():
        late = statistics.quantiles(times, n=20)[-1]
        figures = f"median {statistics.median(times):4.0f} ms, 95% within {late:4.0f} ms, of {len(times)}"
        print(f"{name:30} {figures}", verdict(late <= LIMIT, f"{LIMIT} ms"))


if __name__ == "__main__":
    main()
