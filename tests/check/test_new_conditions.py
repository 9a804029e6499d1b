"""A condition that is added to the lowering later may make `check` say less, but nothing false."""

import pytest

from volition import Action, Brain, Consider, Input
from volition.check import check
from volition.compile.lowering import ActionLowering
from volition.compile.program import Slot, SlotKind


@pytest.fixture
def findings_with_condition(monkeypatch, request):
    """Check a brain in which the action that always scores most must also have a slot above 5."""

    def findings(slot, **others):
        rival = request.node.name  # Lowered actions are cached by name, so no other test may share it.
        usual = ActionLowering._start_conditions

        def conditions(lowering):
            yield from usual(lowering)
            if lowering._name == rival:
                yield lowering._graph.leaf(slot) > 5.0

        monkeypatch.setattr(ActionLowering, "_start_conditions", conditions)
        actions = {rival: Action(weight=2), "rest": Action(Consider("x")), **others}
        return [(each.code, each.where) for each in check(Brain(inputs={"x": Input(0, 10)}, actions=actions))]

    return findings


@pytest.mark.parametrize("slot", [Slot("a new kind"), Slot(SlotKind.NOW), Slot(SlotKind.FAVOURED)])
def test_a_rival_that_reads_an_unknown_slot_proves_nothing(findings_with_condition, slot):
    assert findings_with_condition(slot) == []


def test_a_new_condition_on_an_input_is_followed(findings_with_condition):
    assert findings_with_condition(Slot(SlotKind.VALUE, "x")) == []


def test_other_actions_are_still_proved_to_lose(findings_with_condition):
    found = findings_with_condition(Slot("a new kind"), doze=Action(Consider("x"), weight=0.5))

    assert found == [("never-wins", "actions.doze")]
