"""What the pictures of curves show for names, bools, counts, the memory, groups and named considerations."""

from xml.etree import ElementTree

import pytest

import volition
from volition import Action, Brain, Consider, Group, Input, Use, curves
from volition.report.comparison import differences, plot_changes
from volition.report.curve_samples import sample_curves

INPUTS = {
    "health": Input(0, 100),
    "armed": Input(type="bool"),
    "kind": Input(one_of=["grunt", "medic", "tank"]),
    "crowd": Input(0, 4, count_of="enemies"),
}
NAMED = {"hurt": Consider("health", curves.Power(), invert=True)}
EVERY_KIND = (
    Use("hurt", exponent=1),
    Consider("kind", scores={"medic": 1, "grunt": "liking"}),
    Consider("$since", range=(2, 10)),
    Group(Consider("armed"), Consider("crowd"), combine="mean", curve=curves.Power(), invert=True),
)


def brain_with(*parts, liking=0.6):
    actions = {"act": Action(*parts)}
    return Brain(inputs=INPUTS, params={"liking": liking}, considerations=NAMED, actions=actions)


def texts_in(path):
    return [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_each_kind_of_consideration_is_sampled_over_the_values_that_it_can_have():
    hurt, kind, since, armed, crowd, group = sample_curves(brain_with(*EVERY_KIND))

    assert (hurt.use, hurt.values[100], hurt.scores[100]) == ("hurt", 25, 0.75)
    assert (kind.labels, kind.scores) == (("grunt", "medic", "tank"), [0.6, 1, 0])
    assert (since.values[::200], since.scores[::200]) == ([0, 5, 10], [0, 0.375, 1])
    assert (armed.labels, armed.scores) == (("false", "true"), [0, 1])
    assert crowd.dots == ((0, 0), (1, 0.25), (2, 0.5), (3, 0.75), (4, 1))
    assert (group.input, group.scores[::200]) == ("mean of armed, crowd", [1, 0.25, 0])


def test_a_range_that_params_have_emptied_is_drawn_as_a_step():
    [step] = sample_curves(brain_with(Consider("$since", range=(4, "liking"))))

    assert {score for value, score in zip(step.values, step.scores, strict=True) if value > 4} == {1}
    assert {score for value, score in zip(step.values, step.scores, strict=True) if value < 4} == {0}


def test_a_piece_that_reads_a_name_says_which_one_is_drawn():
    pieces = curves.Piecewise().then(Consider("kind", scores={"grunt": 0.3}), until=0.5).then(curves.Linear())

    [line] = sample_curves(brain_with(Consider("health", pieces)))

    assert (line.note, line.scores[0]) == ("kind at grunt", 0.3)


@pytest.mark.parametrize("overlay", [False, True])
def test_a_picture_labels_names_the_memory_and_named_considerations(tmp_path, overlay):
    volition.plot(brain_with(*EVERY_KIND, curves.Constant(0.5)), tmp_path / "a.svg", overlay=overlay)

    text = " ".join(texts_in(tmp_path / "a.svg"))
    for words in (
        "grunt medic tank",
        "false true",
        "the time since act was used",
        "(hurt",
        "mean of armed, crowd",
    ):
        assert words in text


@pytest.mark.parametrize(("name", "axes"), [("$since", 1), ("crowd", 2)])
def test_a_picture_of_one_input_may_be_of_the_memory_and_has_the_curve_of_its_group(tmp_path, name, axes):
    volition.plot(brain_with(*EVERY_KIND), tmp_path / "a.svg", inputs=[name])

    assert texts_in(tmp_path / "a.svg").count("score") == axes


def test_changed_scores_are_drawn_before_and_after(tmp_path):
    before, after = brain_with(*EVERY_KIND), brain_with(*EVERY_KIND, liking=0.15)

    plot_changes(before, after, tmp_path / "a.svg")

    assert [pair.after.input for pair in differences(before, after)] == ["kind"]
    assert {"grunt", "0.6", "0.15"} <= set(texts_in(tmp_path / "a.svg"))
