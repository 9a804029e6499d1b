"""Edits of names, uses and inherited parts, and the memory that Try sets up."""

import re

import pytest
from studio_brains import MEDIC, SOLDIER, write_squad

import volition
from volition import UsageError
from volition.errors import DefinitionError
from volition.studio.state.data_paths import moved
from volition.studio.state.editing import edits, input_edits
from volition.studio.state.editing.consideration_edits import OpenConsideration, consideration_of
from volition.studio.state.editing.precondition_edits import without_precondition
from volition.studio.state.editing.removal import remove_part
from volition.studio.state.sampling import considerations_of
from volition.studio.state.session import Session
from volition.studio.state.store import Store
from volition.studio.state.trying.mind_setup import Fact, MindSetup
from volition.studio.state.trying.new_examples import example_of_sliders


@pytest.fixture
def soldier(tmp_path):
    write_squad(tmp_path)
    return Session(Store(str(tmp_path / "soldier.yaml")))


@pytest.fixture
def medic(tmp_path):
    write_squad(tmp_path)
    yield Session(Store(str(tmp_path / "medic.yaml")))
    assert (tmp_path / "soldier.yaml").read_text() == SOLDIER


def saved(session):
    session.disk.save()
    assert volition.load(session.store.path) == session.version.definition
    return session.store.path.read_text(encoding="utf-8")


def replaced(text, old, new):
    return re.sub(rf"\b{old}\b", new, text)


@pytest.mark.parametrize(
    ("table", "old"),
    [
        *(("inputs", name) for name in ("health", "distance", "close", "stance", "armed", "kind")),
        ("params", "nerve"),
        ("actions", "strike"),
        ("tags", "melee"),
        ("considerations", "near"),
    ],
)
def test_a_rename_follows_through_formulas_preconditions_and_memory_inputs(soldier, table, old):
    soldier.edit(edits.rename_part(soldier.version, table, old, "other"))

    assert saved(soldier) == replaced(SOLDIER, old, "other")


@pytest.mark.parametrize(("input", "old"), [("kind", "healer"), ("stance", "prone"), ("stance", "standing")])
def test_renaming_a_name_follows_through_scores_tests_and_examples(soldier, input, old):
    soldier.edit(input_edits.rename_value(soldier.version, input, old, "other"))

    assert saved(soldier) == replaced(SOLDIER, old, "other")


def test_a_name_that_a_formula_cannot_hold_is_refused(soldier):
    with pytest.raises(UsageError, match="The formula of 'pressure' names it"):
        edits.rename_part(soldier.version, "inputs", "health", "hit points")


@pytest.mark.parametrize(
    ("table", "name", "user"),
    [
        ("inputs", "close", "inputs.pressure"),
        ("actions", "strike", "actions.grenade"),
        ("tags", "melee", "actions.strike"),
        ("considerations", "near", "actions.shoot"),
    ],
)
def test_a_part_that_is_in_use_is_not_removed(soldier, table, name, user):
    with pytest.raises(UsageError, match=f"is used by .*{user.partition('.')[2]}"):
        remove_part(soldier.version, table, name)


def test_an_edit_of_a_named_consideration_is_checked_where_it_is_used(soldier):
    with pytest.raises(DefinitionError, match="actions.retreat.*speaks of a target"):
        soldier.set(("considerations", "trouble", "consider", 0, "input"), "$target.current")


def test_removing_the_only_test_under_a_not_removes_that_too(soldier):
    soldier.edit(without_precondition(soldier.data, ("actions", "strike", "requires", 0, "not")))

    assert saved(soldier) == SOLDIER.replace("      - {not: {input: stance, is: prone}}\n", "")


@pytest.mark.parametrize(
    ("whole", "use"),
    [
        ({"input": "distance", "invert": True, "curve": "power"}, {}),
        ({"input": "distance", "curve": "power", "exponent": 4}, {"invert": False, "exponent": 4}),
        ({"input": "distance", "invert": True}, {"curve": "linear"}),
        ({"input": "health", "invert": True, "curve": "bell"}, {"input": "health", "curve": "bell"}),
        ({"input": "kind", "scores": {"tank": 1}}, {"input": "kind", "scores": {"tank": 1}}),
    ],
)
def test_a_use_stores_only_what_differs_from_the_named_consideration(soldier, whole, use):
    opened = OpenConsideration(soldier, considerations_of(soldier.version, "actions", "strike")[0])

    opened.set(opened.path, whole)

    assert soldier.data["actions"]["strike"]["consider"][0] == {"use": "near", **use}
    assert (
        OpenConsideration(soldier, considerations_of(soldier.version, "actions", "strike")[0]).whole == whole
    )
    assert "near: {input: distance, invert: true, curve: power}" in saved(soldier)


def test_a_use_of_scores_can_become_a_curve(soldier):
    def second():
        return OpenConsideration(soldier, considerations_of(soldier.version, "actions", "strike")[1])

    second().share("worth")
    second().set(second().path, consideration_of(soldier.brain, "health", second().whole))

    assert second().whole == {"input": "health"}
    assert "worth: {input: kind, scores: {healer: 1, grunt: 0.6}}" in saved(soldier)


def test_an_edit_of_the_type_of_data_alone_is_saved(soldier):
    soldier.set(("actions", "strike", "data", "frames"), 12.0)

    assert soldier.draft.unsaved
    assert saved(soldier) == SOLDIER.replace("frames: 12,", "frames: 12.0,")


def test_only_the_differences_from_the_base_are_saved(medic):
    base = medic.store.base
    changed = [base.changed_keys(medic.data, "actions", name) for name in ("strike", "shoot", "heal")]
    assert (changed, base.removed(medic.data)) == ([[], ["weight"], None], [("actions", "grenade")])

    medic.set(("actions", "shoot", "weight"), 0.4)
    assert saved(medic) == MEDIC.replace("0.3", "0.4")

    medic.edit(base.restored(medic.data, "actions", "grenade"))
    assert saved(medic) == MEDIC.replace("0.3", "0.4").replace("  grenade: null\n", "")


def test_an_inherited_action_keeps_its_place(medic):
    with pytest.raises(DefinitionError, match="inherits keep their order"):
        medic.edit(moved(medic.data, ("actions", "heal"), -1))


def test_an_inherited_part_can_be_renamed_with_all_that_names_it(medic, tmp_path):
    medic.edit(edits.rename_part(medic.version, "inputs", "health", "life"))
    medic.edit(edits.rename_part(medic.version, "actions", "strike", "hit"))

    saved(medic)
    assert medic.brain.inputs["rested"].formula == "min($since.hit, 9)"
    assert list(medic.brain.actions) == ["shoot", "retreat", "patrol", "hit", "heal"]


def verdict(session, action):
    trace = session.trace_of(session.slider_record())
    return next(each for each in trace.candidates if each.action == action)


@pytest.mark.parametrize(
    ("fact", "value", "why"),
    [
        (Fact("stopped", "strike"), 1.5, "melee was used 1.5 s ago"),
        (Fact("failed", "strike", "enemies 1"), 4, "strike failed on this target 4 s ago"),
        (Fact("team", "strike", "enemies 1"), 2, "2 of the team are running strike on this target"),
    ],
)
def test_the_memory_and_the_team_that_are_set_up_reach_the_decision(soldier, fact, value, why):
    assert verdict(soldier, "strike").verdict != "requires"

    soldier.mind_setup = MindSetup().with_fact(fact, value)

    assert why in verdict(soldier, "strike").why


def test_an_example_holds_the_team_and_is_refused_where_the_memory_matters(soldier):
    def store():
        return example_of_sliders(
            soldier.version, soldier.context, soldier.mind_setup, verdict(soldier, "shoot")
        ).data

    soldier.mind_setup = MindSetup().with_fact(Fact("team", "strike", "enemies 1"), 2)
    soldier.edit(store())
    assert (
        list(map(dict, soldier.brain.goals.examples[-1].team))
        == [{"action": "strike", "target": "enemies 1"}] * 2
    )

    soldier.mind_setup = MindSetup().with_fact(Fact("stopped", "strike"), 1)
    with pytest.raises(UsageError, match="an example starts from a new mind"):
        store()


@pytest.mark.parametrize("has_ids", [True, False])
def test_trying_a_recorded_decision_gives_its_scores_again(soldier, tmp_path, has_ids):
    class Enemy:
        def __init__(self, number, kind):
            self.distance, self.kind = number, kind
            self.id = number if has_ids else None

    enemies, team = [Enemy(2, "healer"), Enemy(5, "grunt")], volition.Team()
    minds = [soldier.brain.mind(team=team) for _ in range(3)]
    with volition.Recorder(tmp_path / "trace.jsonl") as recorder:
        for i, mind in enumerate(minds):
            recorder.attach(mind, str(i))
        for now in range(12):
            for mind in minds:
                context = {"armed": True, "stance": "crouched", "health": 90 - 7 * now, "enemies": enemies}
                mind.decide(context, now=now)
            minds[now % 3].fail(now)

    for record in volition.read_trace(tmp_path / "trace.jsonl"):
        soldier.try_out(record)
        tried, recorded = soldier.trace_of(soldier.slider_record()), record.replay(soldier.brain)
        assert [(each.score, each.verdict) for each in tried.candidates] == [
            (each.score, each.verdict) for each in recorded.candidates
        ]
