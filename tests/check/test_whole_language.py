"""`check` on brains with kinds of input, full preconditions, memory, teams and named considerations."""

import json
import textwrap

import pytest

from volition.check import check

INPUTS = """\
inputs:
  armed: bool
  stance: {one_of: [standing, crouched, prone]}
  health: [0, 100]
  distance: {range: [0, 30], of: enemies}
  kind: {one_of: [grunt, medic], of: enemies}
  close: {count_of: enemies, where: [{input: distance, below: 8}], range: [0, 4]}
  beyond: {count_of: enemies, where: [{input: distance, above: 30}]}
  nearest: {min_of: distance}
  nearest_beyond: {min_of: distance, where: [{input: distance, above: 30}]}
  typical: {mean_of: distance}
  total: {sum_of: distance}
  hurt: {formula: 100 - health, range: [0, 100]}
  pressure: {formula: close / health}
  rested: {formula: $since + 1}
  temper: {formula: 2 * anger}
params:
  anger: {value: 0.25, range: [0, 0.5]}
"""


@pytest.fixture
def found(load_text):
    """The findings of one code, by action, for some actions over `INPUTS`."""

    def findings(code, actions, top="", **options):
        brain = load_text(f"{INPUTS}{top}\nactions:\n{textwrap.indent(textwrap.dedent(actions), '  ')}")
        every = check(brain, **options)
        return {each.where.removeprefix("actions."): each for each in every if each.code == code}

    return findings


IMPOSSIBLE = {
    "requires: [{input: health, at_least: 101}]": "the range of health is [0, 100]",
    "requires: [{input: armed, is: 2}]": "the range of armed is [0, 1]",
    "requires: [{input: armed, above: 0, below: 1}]": "that is never so",
    "requires: [armed, {not: armed}]": "it requires armed and not armed",
    "requires: [{not: {input: stance, is: [standing, crouched, prone]}}]": "that is never so",
    "requires: [{input: stance, is: prone}], starts_if: [{input: stance, is: crouched}]": (
        "it requires stance is prone, and starts only if stance is crouched"
    ),
    "requires: [armed, {any: [{input: health, below: 0}, {input: health, above: 100}]}]": (
        "it requires (health below 0) or (health above 100), and that"
    ),
    "starts_if: [{input: hurt, above: 100}]": "starts only if hurt above 100, and hurt stays within [0, 100]",
    "requires: [{input: hurt, above: 60}, {input: health, above: 50}]": "that is never so",
    "requires: [{input: close, above: 1, below: 2}]": "that is never so",
    "requires: [beyond]": "it requires beyond",
    "requires: [{input: nearest, above: 30}]": "nearest stays within [0, 30]",
    "requires: [{input: typical, above: 31}]": "typical stays within [0, 30]",
    "requires: [{input: total, below: 0}]": "that is never so",
    "requires: [{input: pressure, above: 2}, {input: pressure, below: 1}]": "that is never so",
    "requires: [{input: health, below: anger}, {input: health, above: 1}]": "that is never so",
    "consider: [{input: nearest_beyond}]": "'nearest_beyond', and that is always missing",
    "requires: [{input: $since, below: 5}]": "Until it has run, $since is infinite.",
    "consider: [{input: rested}]": "Until it has run, $since is infinite.",
    "requires: [{input: $count, at_least: 1}]": "Until it has run, $count is 0.",
    "starts_if: [{input: $elapsed, above: 1}]": "Until it has run, $elapsed is 0.",
    "consider: [{input: $since, range: [0, 9], invert: true}]": "its score is always 0",
    "requires: [{input: $since.idle, below: 0}]": "that is never so",
    "requires: [{input: $team.idle, above: 0, below: 1}]": "that is never so",
    "targets: enemies, requires: [$target.count]": "Until it has run, $target.count is 0.",
    "weight: 0.2, consider: [{input: stance, scores: {prone: 0.4, standing: 0.2}}]": "'idle' scores at least",
}
POSSIBLE = [
    "requires: [{input: health, at_least: 100}]",
    "requires: [{input: health, is: 37.5}]",
    "requires: [{not: {input: stance, is: [standing, prone]}}]",
    "requires: [{any: [armed, {input: health, above: 100}]}]",
    "requires: [{any: [armed, nearest_beyond]}]",
    "requires: [{input: close, above: 500}]",  # A range does not limit a count.
    "requires: [{input: total, above: 1000}]",
    "requires: [{input: typical, at_least: 30}]",
    "requires: [{input: pressure, above: 1.0e+6}]",
    "requires: [{input: temper, at_least: 1}]",
    "requires: [{input: $since, at_least: 1.0e+30}]",
    "requires: [{input: $count.idle, is: 1234}]",
    "requires: [{input: $elapsed.idle, above: 3600}]",
    "requires: [{input: $team, at_least: 3}]",  # Another brain may have an action of its name.
    "starts_if: [$last.idle, {input: $since_failed.idle, below: 1}]",
    "weight: 0.2, consider: [{input: stance, scores: {crouched: 0.6}}]",
]


@pytest.mark.parametrize(("keys", "words"), IMPOSSIBLE.items())
def test_an_action_that_cannot_start_is_proved_so_and_told_why(found, keys, words):
    findings = found("never-wins", f"idle: {{weight: 0.1}}\nmine: {{{keys}}}")

    assert list(findings) == ["mine"]
    assert findings["mine"].proved
    assert words in str(findings["mine"])


@pytest.mark.parametrize("keys", POSSIBLE)
def test_an_action_that_can_start_is_not_accused(found, keys):
    assert "mine" not in found("never-wins", f"idle: {{weight: 0.1}}\nmine: {{{keys}}}")


@pytest.mark.parametrize(
    ("rival", "is_always_there"),
    [
        ("requires: [{any: [armed, {not: armed}]}]", True),
        ("requires: [{input: stance, is: [standing, crouched, prone]}]", True),
        ("requires: [{input: close, at_least: 0}]", True),
        ("requires: [{not: $last.mine}]", True),
        ("requires: [{input: $last.mine, at_most: 0}]", True),
        ("requires: [{input: $since.mine, at_least: 3}]", True),
        ("requires: [{input: $since, at_least: 3}]", False),
        ("requires: [{input: $count, below: 1000}]", False),
        ("requires: [{input: $team, below: 2}]", False),
        ("requires: [{input: nearest, at_least: 0}]", False),  # With no enemies it is missing.
        ("requires: [{input: pressure, at_least: 0}]", False),  # And this at a health of 0.
        ("starts_if: [armed]", False),
        ("consider: [{input: $elapsed, range: [0, 3600], invert: true}]", False),
    ],
)
def test_a_stronger_rival_bars_an_action_only_if_nothing_can_keep_it_away(found, rival, is_always_there):
    findings = found("never-wins", f"rival: {{{rival}}}\nmine: {{weight: 0.5}}")

    assert list(findings) == ["mine"] * is_always_there


def test_a_proof_is_not_lost_in_counts_and_ages_that_do_not_matter(found):
    actions = """
        rival: {weight: 0.5, rank: 1, starts_if: [{input: $last.mine, at_most: 0}]}
        other: {rank: 1, requires: [armed]}
        mine:
          requires: [{any: [{input: $team.other, at_most: 4}, armed]}, {input: $since_failed.other, above: 2}]
          consider: [{input: $count.other, range: [0, 2], invert: true}]
    """

    assert found("never-wins", actions)["mine"].proved


def test_actions_that_wait_for_each_other_never_start(found):
    findings = found("never-wins", "jab: {starts_if: [$last.hook]}\nhook: {starts_if: [$last.jab]}")

    assert {name: each.details["awaits"] for name, each in findings.items()} == {
        "jab": ["hook"],
        "hook": ["jab"],
    }
    assert "It waits for 'hook', which never runs." in findings["jab"].message


def test_what_follows_an_action_that_only_the_game_starts_is_not_accused(found):
    actions = "bow: {weight: 0}\nleave: {requires: [$last.bow]}"

    assert list(found("never-wins", actions)) == ["bow", "leave"]
    assert found("never-wins", actions, ignore="never-wins:actions.bow") == {}


def test_a_fault_of_its_own_is_not_blamed_on_the_action_that_it_follows(found):
    findings = found("never-wins", "bow: {weight: 0}\nleave: {requires: [armed, {not: armed}, $last.bow]}")

    assert "awaits" not in findings["leave"].details


@pytest.mark.parametrize("length", [3, 10])
def test_every_link_of_a_combo_can_start(found, length):
    links = "".join(f"\nhit{i + 1}: {{starts_if: [$last.hit{i}]}}" for i in range(length))

    assert found("never-wins", f"hit0: {{weight: 0.1}}{links}") == {}


def test_what_can_be_neither_shown_nor_disproved_is_unknown(command, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "inputs: {x: [1, 2], y: [1, 2], z: [1, 2], gap: {formula: x * y * z - z * y * x}}\n"
        "actions: {odd: {requires: [{input: gap, above: 1.0e-6}]}}"
    )

    status, output, _ = command("check", "a.yaml")

    assert status == 0
    assert "a.yaml:2: actions.odd: never-wins (unknown)" in output
    assert "a.yaml: no findings, 1 unknown." in output


FLAT = {
    "{input: stance, scores: {standing: 0.5, crouched: 0.5, prone: 0.5}}": "all of its names score the same",
    "{input: armed, curve: bell, center: 0.5}": "it is a bool",
    "{input: $last.idle, curve: step, at: 2}": "'at' is 2",
    "{input: beyond}": "beyond is always 0",
    "{input: nearest, range: [40, 50]}": "nearest stays within [0, 30]",
    "{input: $since, range: [-5, 0]}": "$since is at least 0",
    "{input: hurt, curve: step, at: 30}": "For hurt = 30, write 0.3 as 'at'.",
    "{consider: [{input: health}], curve: step, at: 30}": "whatever its group's score is",
    "{use: low, at: 30}": "consider[0], from 'low', gives 0 whatever 'health' is",
}
NOT_FLAT = [
    "{input: stance, scores: {standing: 0.5, crouched: 0.5}}",
    "{input: stance, scores: {standing: 0.5, crouched: 0.5, prone: anger}}",
    "{input: close, range: [100, 200]}",
    "{input: temper}",
    "{input: pressure}",
    "{input: $since, range: [1.0e+20, 1.0e+21]}",
    "{input: health, range: [anger, 1]}",
    "{input: health, curve: sine}",
    "{consider: [{input: health}], curve: step, at: 0.3}",
    "{use: low}",
]
LOW = "considerations: {low: {input: health, curve: step, at: 0.5}}"


@pytest.mark.parametrize(("part", "words"), FLAT.items())
def test_a_flat_consideration_is_found(found, part, words):
    assert words in str(found("flat-curve", f"idle: {{}}\nmine: {{consider: [{part}]}}", LOW)["mine"])


@pytest.mark.parametrize("part", NOT_FLAT)
def test_a_consideration_that_moves_is_not_flat(found, part):
    assert found("flat-curve", f"mine: {{consider: [{part}]}}", LOW) == {}


def test_only_what_nothing_names_is_unused(load_text):
    brain = load_text("""
        inputs:
          in_formula: [0, 1]
          in_where: {type: bool, of: foes}
          in_aggregate: {range: [0, 1], of: foes}
          in_starts_if: bool
          in_use: [0, 1]
          under_idle_formula: [0, 1]
          under_idle_consideration: [0, 1]
          most: {max_of: in_aggregate, where: [in_where]}
          both: {formula: most + in_formula}
          idle_formula: {formula: 2 * under_idle_formula}
          idle: [0, 1]
        considerations:
          steep: {curve: power}
          inner: {input: both}
          swapped_in: {use: steep, input: in_use}
          outer: {consider: [{use: inner}]}
          spare: {input: under_idle_consideration}
        actions:
          act: {starts_if: [in_starts_if], consider: [{use: outer, consider: [{use: swapped_in}]}]}
    """)

    assert [(each.code, each.where) for each in check(brain)] == [
        ("unused-input", "inputs.idle_formula"),
        ("unused-input", "inputs.idle"),
        ("unused-consideration", "considerations.spare"),
    ]
    assert len(check(brain, ignore="unused-consideration:considerations.spare")) == 2


def test_what_a_base_leaves_unused_is_to_be_removed_from_the_variant(load_text, tmp_path):
    load_text("inputs: {fear: bool}\nactions: {flee: {requires: [fear]}, wait: {weight: 0.5}}", "base.yaml")
    variant = load_text("extends: base.yaml\ninputs: {rage: bool}\nactions: {flee: null}")

    inherited, own = check(variant, file=tmp_path / "brain.yaml")

    assert "write 'fear: null' under 'inputs'" in inherited.fix
    assert "remove it from 'inputs'" in own.fix


FIGHT = "fight: {consider: [{input: health}]}\n"
NEAR = "{input: distance, invert: true}"


@pytest.mark.parametrize(
    ("flee", "dithers"),
    [
        ("consider: [{input: hurt}]", True),
        ("consider: [{input: hurt}], starts_if: [armed]", True),
        ("consider: [{input: hurt}], starts_if: [{input: health, below: 80}]", True),
        ("consider: [{input: hurt}], requires: [{input: close, at_least: 3}]", True),
        ("consider: [{input: hurt}], requires: [{input: $since_failed, at_least: 5}]", True),
        ("consider: [{input: nearest, invert: true}]", True),
        ("consider: [{input: hurt}], starts_if: [{input: health, below: 25}]", False),
        ("consider: [{input: hurt}], requires: [{input: $since, at_least: 2}]", False),
        ("consider: [{input: hurt}], starts_if: [{input: $since.fight, at_least: 2}]", False),
        ("consider: [{input: hurt}], requires: [{input: $count, below: 3}]", False),
        ("consider: [{input: hurt}, {input: $since, range: [0, 10]}]", False),
    ],
)
def test_scores_that_cross_dither_unless_the_memory_or_a_starts_if_damps_them(found, flee, dithers):
    assert list(found("dithering", f"{FIGHT}flee: {{{flee}}}")) == ["fight"] * dithers


def test_a_third_action_that_steps_in_ends_the_swapping(found):
    rest = "rest: {rank: 1, hold: until_finished, starts_if: [$last.flee]}"

    assert found("dithering", f"{FIGHT}flee: {{consider: [{{input: hurt}}]}}\n{rest}") == {}


@pytest.mark.parametrize("part", ["{input: close}", "{input: stance, scores: {prone: 1, crouched: 0.5}}"])
def test_a_count_or_a_name_that_changes_is_no_wavering(found, part):
    assert found("dithering", f"idle: {{weight: 0.5}}\nhide: {{consider: [{part}]}}") == {}


@pytest.mark.parametrize(
    ("keys", "dithers"),
    [
        (f"consider: [{NEAR}], starts_if: [armed]", True),
        (f"consider: [{NEAR}], requires: [{{input: $target.since_failed, at_least: 9}}]", True),
        (f"consider: [{NEAR}, {{input: close}}]", True),
        (f"consider: [{NEAR}, {{input: $target.current, scale: 0.3, offset: 0.7}}]", False),
        (f"consider: [{NEAR}], requires: [{{input: $target.since, at_least: 2}}]", False),
        ("consider: [{input: nearest}]", False),
        ("consider: [{input: kind, scores: {medic: 1, grunt: 0.5}}]", False),
    ],
)
def test_targets_dither_unless_something_keeps_the_action_on_one(found, keys, dithers):
    assert list(found("dithering", f"shoot: {{targets: enemies, {keys}}}")) == ["shoot"] * dithers


@pytest.mark.parametrize(
    ("actions", "names"),
    [
        ("hum: {starts_if: [armed]}\nsing: {}", ["hum", "sing"]),
        ("hum: {requires: [{input: $since, at_least: 2}]}\nsing: {}", []),
        ("look: {targets: enemies, starts_if: [armed]}", ["look"]),
        ("look: {targets: enemies, starts_if: [{input: $since, at_least: 2}]}", []),
    ],
)
def test_a_draw_dithers_unless_the_memory_damps_it(found, actions, names):
    findings = found("dithering", actions, "select: random")

    assert [name for each in findings.values() for name in each.details["actions"]] == names


COVER = "actions: {advance: {tags: [bold], requires: [$team.overwatch, {input: $team.bold, below: 2}]}}"


def test_a_team_name_that_this_brain_lacks_is_a_note_and_no_finding(command, load_text):
    brain = load_text(COVER)

    status, output, _ = command("check", "brain.yaml", "--json")

    assert (status, json.loads(output)["findings"], check(brain)) == (0, [], [])
    (note,) = json.loads(output)["notes"]
    assert (note["code"], note["line"], note["details"]) == (
        "unknown-team-name",
        1,
        {"input": "$team.overwatch"},
    )
    assert [each.is_note for each in check(brain, notes=True)] == [True]
    assert check(brain, notes=True, ignore="unknown-team-name:actions.advance") == []


def test_in_a_scenario_a_team_name_that_the_brain_lacks_is_a_finding(load_text):
    scenario = load_text("""
        needs: {fun: {rate: -1}}
        activities: {play: {gives: {fun: 50}, takes: 5}}
        agents: {ann: {}, bob: {}}
        brain:
          actions:
            play: {requires: [{input: $team.overwatch, below: 1}, {input: $since, at_least: 3}]}
    """)

    assert [(each.code, each.proved) for each in check(scenario)] == [("unknown-team-name", True)]
