"""Why not, on brains with kinds of input, joined preconditions, memory and teams."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from language_strategies import GIVEN, fewer_examples, full_brains, meddle_with_memory, random_full_context
from strategies import meddle, random_readers

import volition
from volition import Reading

INPUTS = """
inputs:
  armed: bool
  stance: {one_of: [standing, crouched, prone]}
  health: [0, 100]
  distance: {range: [0, 30], of: enemies}
  kind: {one_of: [grunt, medic], of: enemies}
  worth: {of: loot}
  close: {count_of: enemies, where: [{input: distance, below: 8}], range: [0, 4]}
  medics: {count_of: enemies, where: [{input: kind, is: medic}]}
  nearest: {min_of: distance}
  spread: {mean_of: distance}
  pressure: {formula: close / health, range: [0, 0.2]}
params: {panic: 30}
"""
ORC, IMP = {"id": "orc", "distance": 6, "kind": "grunt"}, {"id": "imp", "distance": 20, "kind": "grunt"}
CONTEXT = {
    "armed": False,
    "stance": "prone",
    "health": 80,
    "enemies": [ORC, IMP],
    "loot": [{"id": "gem", "worth": 1}],
}


@pytest.fixture
def mind_of(load_text):
    """Return a mind whose actions must beat "idle", which scores 0.5."""

    def make(*actions, team=None):
        listed = "".join(f"  {each}\n" for each in ("idle: {weight: 0.5}", *actions))
        return load_text(f"{INPUTS}actions:\n{listed}").mind(team=team)

    return make


def said(answer):
    return [str(flip) for flip in answer.flips]


@pytest.mark.parametrize(
    ("action", "flips"),
    [
        ("requires: [{input: health, at_most: panic}]", ["health is at most 30 (now 80)"]),
        ("starts_if: [{input: health, at_least: 120}]", ["health is at least 120 (now 80)"]),
        ("requires: [{input: health, is: [7, 77.7]}]", ["health is exactly 77.7 (now 80)"]),
        ("requires: [{not: {input: stance, is: prone}}]", ["stance is standing or crouched (now prone)"]),
        (
            "consider: [{input: stance, scores: {crouched: 1, standing: 0.4}}]",
            ["stance is crouched (now prone)"],
        ),
        (
            "requires: [{any: [armed, {input: health, below: 10}]}]",
            ["health is below 10 (now 80)", "armed is true"],
        ),
        ("requires: [{input: close, at_least: 2}]", ["distance of imp is below 8 (now 20)"]),
        ("requires: [{input: nearest, above: 10}]", ["distance of orc is above 10 (now 6)"]),
        ("requires: [{input: pressure, above: 0.04}]", ["health is below 25 but still above 0 (now 80)"]),
        (
            "consider: [{input: spread}]",  # The mean must pass 15, so the sum must rise by 4.
            ["distance of orc is above 10 (now 6)", "distance of imp is above 24 (now 20)"],
        ),
        (
            "targets: loot, requires: [medics]",
            ["kind of orc is medic (now grunt)", "kind of imp is medic (now grunt)"],
        ),
        ("consider: [{input: health, range: [panic, 200]}]", ["health is above 115 (now 80)"]),
    ],
)
def test_a_flip_carries_through_every_kind_of_input_and_precondition(mind_of, action, flips):
    assert said(mind_of(f"act: {{{action}}}").why_not("act", CONTEXT)) == flips


def test_a_flip_of_names_gives_them_and_the_list_that_its_target_is_in(mind_of):
    flip = mind_of("grab: {targets: loot, requires: [medics]}").why_not("grab", CONTEXT).flips[1]

    assert (flip.targets, flip.target, flip.labels, flip.value, flip.to) == ("enemies", IMP, ("medic",), 0, 1)
    assert flip.to_dict()["labels"] == ["medic"]


def test_inputs_that_share_a_path_move_by_name(load_text):
    brain = load_text("""
inputs:
  pose: {one_of: [up, down, flat]}
  same: {one_of: [down, up], from: pose}
actions:
  act: {requires: [{not: {input: pose, is: up}}, {input: same, is: down}]}
""")

    assert said(brain.mind().why_not("act", {"pose": "up"})) == ["pose is down (now up)"]


def test_it_says_how_long_to_wait_for_a_shared_cooldown(mind_of):
    mind = mind_of("strike: {tags: [melee], requires: [{input: $since.melee, at_least: 3}]}")
    mind.decide(CONTEXT, 0)
    mind.finish(1)

    answer = mind.why_not("strike", CONTEXT, 2.2)

    assert str(answer).splitlines() == [
        "strike is not chosen: melee was used 1.2 s ago, and needs 3 s.",
        "strike wins 1.8 s later, if nothing else changes.",
    ]
    assert answer.wait == pytest.approx(1.8, abs=0.002) == answer.to_dict()["wait"]


def test_a_rivals_boredom_is_worth_waiting_for(mind_of):
    mind = mind_of("patrol: {consider: [{input: $elapsed, range: [0, 30], invert: true}]}")
    mind.decide(CONTEXT, 0)

    assert mind.why_not("idle", CONTEXT, 4, inertia=False).wait == pytest.approx(11, abs=0.002)


def test_a_wait_that_can_be_missed_has_an_end(mind_of):
    mind = mind_of("jab: {weight: 0.1}", "hook: {requires: [{input: $since.jab, at_least: 1, below: 2.5}]}")
    mind.force("jab", now=0)
    mind.finish(10)

    assert "hook wins from 0.5 s to 2 s later, if" in str(mind.why_not("hook", CONTEXT, 10.5))
    assert mind.why_not("hook", CONTEXT, 13).wait is None


def test_no_wait_is_offered_while_the_action_that_it_counts_from_runs(mind_of):
    mind = mind_of(
        "kick: {tags: [melee]}", "strike: {weight: 2, requires: [armed, {input: $since.melee, above: 3}]}"
    )
    mind.decide(CONTEXT, 0)

    answer = mind.why_not("strike", CONTEXT | {"armed": True}, 50)

    assert answer.wait is None
    assert answer.advice == (
        "kick is running, and to other candidates it counts as just interrupted.",
        "It cannot be chosen until the time since melee was used is above 3 s (now 0 s).",
        "But for that, it would win now.",
    )


def test_the_end_of_a_hold_does_not_make_the_running_action_forgotten(mind_of):
    mind = mind_of("jab: {hold: until_finished}", "hook: {weight: 2, starts_if: [$last.jab]}")
    mind.decide(CONTEXT, 0)

    assert mind.why_not("hook", CONTEXT, 1).advice == (
        "The hold of jab ends when it finishes.",
        "But for that, it would win now.",
    )


def test_it_names_the_teammates_in_the_way(mind_of):
    action = "strike: {targets: enemies, requires: [{input: $target.team.strike, below: 1}]}"
    team = volition.Team()
    first, second = mind_of(action, team=team), mind_of(action, team=team)
    first.decide(CONTEXT)

    assert second.why_not("strike", CONTEXT, target="orc").advice[0] == (
        "It cannot be chosen until the number of teammates running strike on orc is below 1 (now 1)."
    )


@pytest.mark.parametrize(
    ("action", "changes", "until"),
    [
        ("starts_if: [$last.idle]", {}, "idle is the last action"),
        (
            "requires: [{input: $count.idle, at_least: 2}]",
            {},
            "the number of uses of idle is at least 2 (now 0)",
        ),
        (
            "requires: [{input: $since_failed, below: 5}]",
            {},
            "the time since act failed is below 5 s (so far, never)",
        ),
        ("targets: loot, requires: [$target.current]", {}, "gem is the current target"),
        ("requires: [{input: close, above: 2}]", {}, "close is above 2 (now 1)"),
        (
            "requires: [{not: {any: [{input: stance, is: prone}, armed, {input: health, above: panic}]}}]",
            {},
            "stance is not prone and health is at most panic (30)",
        ),
        (
            "requires: [armed, {any: [{input: stance, is: standing}, {input: health, below: 5}]}]",
            {},
            "armed is true and (stance is standing or health is below 5)",
        ),
        (
            "consider: [{input: nearest}]",
            {"enemies": []},
            "nearest has a value (no target in 'enemies' has distance)",
        ),
        (
            "requires: [armed], consider: [{input: pressure}]",
            {"health": 0},
            "armed is true and pressure, which is close / health, comes to a finite number",
        ),
        ("requires: [armed, pressure]", {"health": None}, "armed is true and health has a value"),
    ],
)
def test_all_that_holds_it_back_is_told_when_no_one_change_helps(mind_of, action, changes, until):
    answer = mind_of(f"act: {{{action}}}").why_not("act", CONTEXT | changes, 0)

    assert answer.advice[0] == f"It cannot be chosen until {until}."


def test_the_weakest_consideration_may_be_a_memory_or_a_groups_curve(mind_of):
    mind = mind_of(
        "rest: {consider: [{input: $since, range: [0, 10]}]}",
        "hide: {consider: [{combine: max, invert: true, consider: [{input: health}, {input: armed}]}]}",
    )
    mind.decide(CONTEXT, 0)
    mind.finish(0)

    rest, hide = (str(mind.why_not(name, CONTEXT, 2)).splitlines()[2] for name in ("rest", "hide"))

    assert rest.endswith(": $since = 2 s -> x 0.200 -> linear -> 0.200 (rest was used 2 s ago)")
    assert hide.endswith(": max of health, armed = 0.800 -> inverted x 0.200 -> linear -> 0.200")


def values_to_try(declared, held):
    if declared.one_of or declared.type:
        return declared.one_of or [False, True]
    low, high = (
        held[1:] if isinstance(held, Reading) and held.low < held.high else (declared.low, declared.high)
    )
    return [low + (high - low) * i / 8 for i in range(9)]


def check_answer(mind, action, context, now):
    def wins(time=now):
        saved = mind.state()
        chosen = mind.decide(context, time, select="best").action
        mind.restore(saved)
        return chosen == action

    def wins_with(holder, name, value):
        old = holder[name]
        holder[name] = old._replace(value=value) if isinstance(old, Reading) and old.low < old.high else value
        found, holder[name] = wins(), old
        return found

    answer = mind.why_not(action, context, now)

    assert answer.wins == wins()
    assert json.dumps(answer.to_dict(), allow_nan=False) and str(answer).startswith(action)
    if answer.wins:
        return
    assert answer.flips or answer.advice or answer.wait
    assert answer.wait is None or wins(now + answer.wait)
    sooner = [each for each in (0.1, 0.6, 1.1, 2.3, 9) if answer.wait is None or each < answer.wait - 0.002]
    assert not any(wins(now + each) for each in sooner)
    flips = {(each.input, each.targets, each.row): each for each in answer.flips}
    for name, declared in GIVEN.items():
        holders = {(among, row): each for among in declared.lists for row, each in enumerate(context[among])}
        if not declared.lists:
            holders[None, -1] = context["deep"] if declared.from_ else context
        for place, holder in holders.items():
            flip = flips.pop((name, *place), None)
            winning = [
                each for each in values_to_try(declared, holder[name]) if wins_with(holder, name, each)
            ]
            if flip is None:
                assert not winning, (name, place)
            elif declared.one_of:
                assert list(flip.labels) == winning
            else:
                assert wins_with(holder, name, flip.to), flip
    assert not flips


@fewer_examples
@given(full_brains(), st.integers(0, 2**32))
def test_every_flip_and_wait_wins_and_brute_force_finds_no_other(brain, seed):
    rng, team = random.Random(seed), volition.Team()
    mind, mate = brain.mind(seed=seed, readers=random_readers(rng), team=team), brain.mind(team=team)
    for step in range(4):
        context, now = random_full_context(rng), step / 2
        mate.decide(context, now)

        check_answer(mind, rng.choice(list(brain.actions)), context, now)

        mind.decide(context, now)
        meddle(rng, [mind], context, now)
        meddle_with_memory(rng, [mind], now)
