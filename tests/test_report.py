"""The page and the CSV files."""

import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

import volition
from volition import Agent, Chain, Item, Map, Need, Report, Scenario, World


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text.append(data.strip())


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [list(row) for row in csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)]


def test_the_tables_hold_the_figures_worked_out_by_hand(tmp_path):
    items = {
        "pie": Item(action="eat", gives={"food": 40}, takes=3),
        "harp": Item(action="play", gives={"fun": 9}),
    }
    world = World(Scenario(needs={"food": Need(start=20), "fun": Need()}, items=items, agents={"a": Agent()}))
    report = Report(world)
    world.run(10)
    report.write_csv(tmp_path)

    assert rows(tmp_path / "needs_satisfied.csv")[1:] == [["a", "food", 2, 1], ["a", "fun", 0, 0]]
    assert rows(tmp_path / "items.csv") == [["agent", "item", "times", "share"], ["a", "pie", 2, 1]]
    assert rows(tmp_path / "actions.csv")[1:] == [["a", "eat", 2, 0.666667, 6], ["a", "idle", 1, 0.333333, 4]]
    assert [row[2] for row in rows(tmp_path / "needs.csv")[1:]] == [20] * 3 + [60] * 3 + [100] * 5
    assert rows(tmp_path / "timeline.csv")[2:] == [
        ["a", 3, 6, "eat", "pie", "finished"],
        ["a", 6, 10, "idle", "", "unfinished"],
    ]
    assert rows(tmp_path / "never_chosen.csv")[1:] == [["a", "item", "harp"], ["a", "action", "play"]]


def test_names_stay_text_and_the_page_needs_nothing_else(tmp_path):
    name = '=1+1,"<script>alert(1)</script>{{ 7*7 }}é'
    scenario = Scenario(
        needs={name: Need(start=0)},
        items={name: Item(action=name, gives={name: 50}, at=(1, 1))},
        chains={name * 2: Chain(steps=[name])},
        agents={name: Agent(at=(2, 2))},
        map=Map(size=(5, 5)),
    )
    report = Report(world := World(scenario), title=name)
    world.run(9)
    report.write_html(tmp_path / "r.html")
    report.write_csv(tmp_path)

    page = Page(tmp_path / "r.html")
    assert page.text.count(name) >= 9 and not {"script", "link", "img"} & set(page.tags)
    assert all(value.startswith("#") for key, value in page.attributes if key in ("href", "src"))
    assert (
        rows(tmp_path / "items.csv")[1][:2]
        == [f"'{name}"] * 2
        == [rows(tmp_path / "needs.csv")[i][2 - 2 * i] for i in (0, 1)]
    )


def test_a_long_run_makes_a_page_of_bounded_size_that_still_reaches_the_end(tmp_path):
    life = volition.load("life")
    report = Report(
        world := World(life.replace(needs={name: Need(rate=need.rate) for name, need in life.needs.items()}))
    )
    world.run(40_001)
    report.write_html(tmp_path / "r.html")
    report.write_csv(tmp_path)

    times = [row[1] for row in rows(tmp_path / "needs.csv")[1:]]
    assert (times[0], times[-1]) == (0, 40_001) and 600 <= len(times) <= 1210 and times == sorted(set(times))
    assert (tmp_path / "r.html").stat().st_size < 250_000


def test_it_follows_agents_who_come_go_and_die(tmp_path):
    report = Report(
        world := World(
            Scenario(needs={"air": Need(rate=-10, fatal=True)}, agents={"a": Agent(), "b": Agent()})
        )
    )
    world.run(4)
    world.remove_agent("b")
    world.add_agent("c")
    world.run(8)
    report.write_html(tmp_path / "r.html")

    assert {"died at 0:10 of air", "removed at 0:04", "alive"} <= set(Page(tmp_path / "r.html").text)


@pytest.mark.parametrize(
    ("example", "seconds"), [("house", 120), ("village", 300), ("life", 600), ("life", 0)]
)
def test_run_writes_a_report_that_agrees_with_its_json(command, example, seconds):
    _, out, _ = command("run", example, "--seconds", seconds, "--json", "--report", "r.html", "--csv", "out")
    agents = json.loads(out)["agents"]

    for key in ("actions", "items"):
        expected = {
            (name, each, count) for name, agent in agents.items() for each, count in agent[key].items()
        }
        assert {tuple(row[:3]) for row in rows(f"out/{key}.csv")[1:]} == expected
    assert set(agents) <= set(Page("r.html").text)


def test_run_saves_a_world_and_runs_it_on(command):
    command("run", "village", "--seconds", 100, "--seed", 5, "--save", "w.json")
    resumed = command("run", "w.json", "--seconds", 50, "--json", "--save", "w.json", "--report", "r.html")

    assert resumed == command("run", "village", "--seconds", 150, "--seed", 5, "--json")
    assert (
        volition.load_world("w.json").time == 150 and "From 1:40 to 2:30, with seed 5" in Page("r.html").text
    )


def test_with_a_clock_each_day_has_a_row_and_a_night_is_cut_at_midnight(tmp_path):
    scenario = Scenario(
        needs={"energy": Need(start=0)},
        items={"bed": Item(action="sleep", gives={"energy": 100}, takes=9)},
        clock=volition.Clock(day=24, starts=21),
    )
    report = Report(world := World(scenario))
    world.run(15)
    report.write_html(tmp_path / "r.html")
    world.run(24 * 40)
    report.write_html(tmp_path / "long.html")

    page, long = Page(tmp_path / "r.html"), Page(tmp_path / "long.html")
    assert [each for each in page.text if re.fullmatch(r"day \d+|\d\d:00 to .*", each)] == [
        "day 1",
        "21:00 to 06:00: sleep, bed, finished",
        "day 2",
        "21:00 to 06:00: sleep, bed, finished",
        "06:00 to 12:00: idle, unfinished",
    ]
    assert {("x", "875.0"), ("x", "250.0")} <= set(page.attributes)  # A day is 1,000 wide.
    assert [each for each in long.text if re.fullmatch(r"day \d+", each)] == [
        f"day {n}" for n in range(12, 43)
    ]
