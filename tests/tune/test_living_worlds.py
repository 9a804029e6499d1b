"""Tuning a scenario that has costs, effects, hours and stock."""

import volition
from volition.tune import tune
from volition.tune.knobs import knobs_of


def test_a_param_that_the_worlds_rules_rest_on_never_moves(load_text):
    text = """
    clock: {}
    needs: {food: {effects: [{when: [{input: lack, above: 5}], rate: bite}]}}
    items: {shop: {action: eat, gives: {food: 9}, requires: [{input: $hour, above: opens}]}}
    brain:
      params: {bite: 0.5, opens: 0.5, full: 0.5, taste: 0.5}
      inputs: {lack: {formula: full - food}}
      actions:
        eat:
          weight: taste
          consider: [{input: food, scale: bite, offset: opens}, {input: food, scale: full}]
    """

    assert [knob.where for knob in knobs_of(load_text(text)) if knob.is_param] == ["params.taste"]


def test_the_urgency_of_a_need_that_is_only_a_cost_is_fitted_to_examples(load_text):
    text = """
    clock: {}
    needs: {food: {}, coin: {}}
    items:
      inn: {action: dine, advertises: {food: 60, coin: -30}, requires: [{input: $hour, at_least: 18}]}
      bush: {action: forage, gives: {food: 20}}
    goals:
      only: [coin]
      examples:
        - {when: {food: 50, coin: 10, $hour: 19}, choose: dine}
        - {when: {food: 50, coin: 10, $hour: 12}, choose: forage}
    """
    scenario = load_text(text)

    tuned = tune(scenario, effort=0.03, workers=1).after

    def choice_at_seven(each):
        needs = volition.Needs(each, start={"food": 50, "coin": 10})
        return each.full_brain.mind().decide(volition.Market(each).context(needs, 19 * 60)).action

    assert (choice_at_seven(scenario), choice_at_seven(tuned)) == ("forage", "dine")
    assert tuned.items == scenario.items and tuned.needs["food"] == scenario.needs["food"]


def test_it_prevents_a_death_that_comes_only_through_an_effect(load_text):
    text = """
    step: 5
    clock: {day: 300}
    needs:
      food: {rate: -0.5}
      fun: {rate: -2}
      health: {fatal: true, effects: [{when: [{input: food, below: 10}], rate: -1}]}
    items:
      shop: {action: eat, gives: {food: 90}, takes: 5, stock: 2, restocks: 60}
      lute: {action: play, rates: {fun: -0.1}, advertises: {fun: 90}, takes: 20}
    brain: {actions: {eat: {weight: 0.01}}}
    goals: {alive: true, only: [weight]}
    """
    scenario = load_text(text)

    tuned = tune(scenario, effort=0.02, workers=1).after

    def survives(each):
        world = volition.World(each)
        world.run(3000)
        return world.snapshot().agents["agent"].alive

    assert (survives(scenario), survives(tuned)) == (False, True)
