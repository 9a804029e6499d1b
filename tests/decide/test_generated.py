"""What is particular to generated Python: its source, and the size of brain that it can take."""

import gc
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import COMBINERS, INPUTS, PARAMS, considerations
from support import ReferenceMind, mind_of_separate_actions, python_mind

from volition import Action, Brain, Consider, DefinitionError, Group, Input, Param, curves, save
from volition.backends.c import action_code
from volition.backends.python.python_expressions import FunctionWriter
from volition.compile.lowering import ActionLowering
from volition.files.read.loading import load_uncompiled


def agree(brain, xs=(0.0, 0.013, 0.4, 0.77, 1.0)):
    return all(brain.mind().decide({"x": x}) == ReferenceMind(brain).decide({"x": x}) for x in xs)


def of_x(*parts, **rules):
    return Brain(inputs={"x": Input()}, actions={"a": Action(*parts, **rules)})


@pytest.fixture
def sources(monkeypatch):
    """The source of each function that is compiled during the test."""
    found, compiled = [], FunctionWriter.compiled
    monkeypatch.setattr(
        FunctionWriter, "compiled", lambda self: found.append("\n".join(self.lines)) or compiled(self)
    )
    return found


@pytest.mark.usefixtures("each_backend")
def test_no_name_enters_the_source(sources):
    name = "MARK'\"\\\n{0} #"
    brain = Brain(
        inputs={name: Input(of=name), name * 2: Input(from_=name * 3)},
        params={name: 0.5},
        actions={
            name: Action(
                Consider(name),
                Consider(name * 2),
                weight=name,
                targets=name,
                requires=name,
                hold=name,
                cooldown=name,
            )
        },
    )

    brain.mind(readers={name * 2: lambda context: 1})

    assert sources and "MARK" not in "".join(sources)
    assert brain.mind().decide({name: [{name: 1}], name * 3: 1}, 0)[:3:2] == (name, 0.5)


@pytest.mark.parametrize("count", [1, 40])
@pytest.mark.usefixtures("each_backend")
def test_no_decision_compiles_anything(sources, count):
    rules = {"hold": 1, "cooldown": 1, "rank": 1, "inertia": 0.5}
    actions = {f"a{i}": Action(Consider("x"), weight=1 + i, **rules) for i in range(count)}
    mind = Brain(inputs={"x": Input()}, actions=actions).mind()
    sources.clear()

    for now, options in enumerate(
        [{"budget": 9}, {"budget": 0}, {"select": "weighted", "top": 2}, {"among": "a0"}]
    ):
        mind.decide({"x": 1}, now / 2, **options)
    mind.force("a0", now=9)

    assert mind.decide({"x": 1}, 9).action == "a0" and sources == []


@pytest.mark.parametrize("edit", ["in code", "in its file"])
def test_editing_one_action_of_160_lowers_and_compiles_that_action_alone(
    edit, sources, monkeypatch, tmp_path, each_backend
):
    inputs = {f"in{i}": Input() for i in range(12)}
    actions = {
        f"a{i}": Action(*(Consider(f"in{(i + j) % 12}", curves.Bell(i / 160, 0.3)) for j in range(3)))
        for i in range(160)
    }
    mind = Brain(inputs=inputs, actions=actions).mind()
    edited = mind.brain.with_action("a80", actions["a80"].replace(weight=7))
    if edit == "in its file":
        save(edited, tmp_path / "brain.yaml")
        edited = load_uncompiled(tmp_path / "brain.yaml")
    gc.collect()  # Or the same edit, made by an earlier test, could still be cached.
    lowered, program = [], ActionLowering.program
    monkeypatch.setattr(ActionLowering, "program", lambda self: lowered.append(program(self)) or lowered[-1])
    assembled = mock.Mock(wraps=action_code._assemble)
    monkeypatch.setattr(action_code, "_assemble", assembled)
    sources.clear()

    mind.brain = edited

    assert [each.name for each in lowered] == ["a80"]
    scans = [each for each in sources if "leader" in each]
    assert (len(scans), assembled.call_count) == ((1, 0) if each_backend == "python" else (0, 1))
    assert sum(map(len, sources)) < 5000
    assert mind.decide(dict.fromkeys(inputs, 0.5))[:3:2] == ("a80", 7)


@pytest.mark.usefixtures("each_backend")
def test_an_unedited_action_follows_a_change_to_the_inputs_or_params_that_it_reads():
    action = Action(Consider("near"), Consider("x"), weight="w", targets="foes")
    inputs = {"x": Input(), "near": Input(of="foes")}
    brain = Brain(inputs=inputs, params={"w": Param(1, (0, 1))}, actions={"a": action})
    mind, context = brain.mind(), {"x": 0.5, "y": 0, "foes": [{"near": 0.5}]}

    def score(**changes):
        return brain.replace(**changes).mind().decide(context).score

    assert mind.decide(context).score == 0.25
    assert score(inputs={"y": Input(), **inputs}) == 0.25
    assert score(inputs={**inputs, "near": Input(0, 2, of="foes")}) == 0.125
    assert score(inputs={**inputs, "x": Input(0, 4)}) == 0.0625
    assert score(params={"v": 0, "w": Param(1, (0, 1))}) == 0.25
    assert score(params={"w": Param(8, (0, 8))}) == 2


@given(
    st.lists(st.lists(considerations(["a", "c"], []), min_size=2, max_size=4), min_size=3, max_size=6),
    st.sampled_from(COMBINERS),
)
def test_ceiling_tables_never_rule_out_the_winner(actions, combine):
    brain = Brain(
        inputs=INPUTS,
        params=PARAMS,
        actions={str(i): Action(*parts, combine=combine) for i, parts in enumerate(actions)},
    )
    minds = brain.mind(), python_mind(brain), mind_of_separate_actions(brain), ReferenceMind(brain)
    for i in range(33):  # Every edge of a cell, and a point inside each.
        context = {"a": i / 32, "c": 100 * (i * 7 % 33) / 32, "deep": None, "foes": [], "loot": []}
        assert minds[0].decide(context) == minds[1].decide(context) == minds[2].decide(context)


@pytest.mark.usefixtures("each_backend")
def test_a_square_agrees_to_the_last_bit():
    assert agree(of_x(Consider("x", curves.Power(2))), xs=[i / 7919 for i in range(7920)])


@pytest.mark.usefixtures("each_backend")
def test_two_thousand_actions():
    actions = {f"a{i}": Action(Consider("x", curves.Bell(i / 2000, 0.01))) for i in range(2000)}

    assert Brain(inputs={"x": Input()}, actions=actions).mind().decide({"x": 0.75}).action == "a1500"


@pytest.mark.parametrize("combine", ["product", "sum", "min", "geometric", "compensated"])
@pytest.mark.usefixtures("each_backend")
def test_an_action_of_many_considerations(combine):
    assert agree(
        of_x(
            *(Consider("x", curves.Linear(scale=0.001, offset=1 - i / 1e5)) for i in range(1500)),
            combine=combine,
        )
    )


@pytest.mark.usefixtures("each_backend")
def test_many_keys_and_pieces():
    keys = curves.Keyframes([(i / 1000, i % 7 / 7) for i in range(1001)])
    pieces = curves.Piecewise([*((curves.Constant(i % 5 / 5), i / 300) for i in range(300)), Consider()])

    assert agree(of_x(Consider("x", keys), Consider("x", pieces), combine="mean"))


def nested(depth):
    part = Consider("x")
    for _ in range(depth):
        cuts = [(part if i == 0 else Consider("x", invert=True), 0.9 + i / 1000) for i in range(40)]
        part = Consider("x", curves.Piecewise([*cuts, Consider()]))
    return part


@pytest.mark.usefixtures("each_backend")
def test_nesting_works_up_to_the_limit_and_is_refused_past_it():
    assert agree(of_x(nested(16)))
    with pytest.raises(DefinitionError, match="at most 16 deep"):
        of_x(Group(nested(16)))


@pytest.mark.usefixtures("each_backend")
def test_a_formula_that_reuses_each_branch_does_not_blow_up():
    class Folded(curves.Curve):
        def formula(self, ops, x):
            for _ in range(40):
                x = ops.where(x < 0.5, x * 1.9, (1.0 - x) * 1.9)
            return x

    assert agree(of_x(Consider("x", Folded())))
