"""The scheduler, on a clock at which each decision takes exactly one second."""

import gc
import math
import weakref
from collections import Counter
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import dials

from volition import Actor, InputError, Scheduler, UsageError

BRAIN = dials(eat={})


class Game:
    """Minds named by letters. `frame()` gives those that decided in it, in order."""

    def __init__(self, names, budget, **options):
        self.wall, self.now, self.turns, self.minds, self.then = 0, -1, "", {}, {}
        self.scheduler = Scheduler(budget, clock=lambda: self.wall, **options)
        for name in names:
            self.add(name)

    def add(self, name, behaviour=None, **options):
        mind = self.minds[name] = Actor(BRAIN.mind(), {"eat": behaviour}) if behaviour else BRAIN.mind()
        self.scheduler.add(mind, partial(self.sense, name), lambda _: self.then.get(name, int)(), **options)

    def sense(self, name):
        self.wall += 1
        self.turns += name
        return {"eat": "?" if name.isupper() else 1}

    def remove(self, name):
        self.scheduler.remove(self.minds[name])

    def urge(self, names):
        for name in names:
            self.scheduler.urge(self.minds[name])

    def frame(self, **options):
        self.now += 1
        self.turns = ""
        assert self.scheduler.update(self.now, **options) == len(self.turns)
        return self.turns

    def frames(self, count):
        return " ".join(self.frame() for _ in range(count))


@pytest.mark.parametrize(
    ("budget", "turns"),
    [(2, "ab cd ea"), (2.9, "ab cd ea"), (0, "a b c"), (-1, "a b c"), (math.inf, "abcde abcde abcde")],
)
def test_minds_rotate_within_the_budget_with_at_least_one_turn_a_frame_and_at_most_one_each(budget, turns):
    assert Game("abcde", budget).frames(3) == turns


def test_a_frame_may_have_its_own_budget():
    game = Game("abcde", 1)

    assert (game.frame(budget=3), game.frame()) == ("abc", "d")


def test_the_urged_go_first_in_order_and_then_to_the_back():
    game = Game("abcdef", 4)
    game.urge("fef")

    assert game.frames(2) == "feab cdfe"


def test_endless_urging_leaves_the_rest_half_of_every_other_frame():
    game, turns = Game("abcdwxyz", 4), []
    for _ in range(4):
        game.urge("wxyz")
        turns.append(game.frame())

    assert turns == ["wxyz", "awbx", "yzwx", "cwdx"]


def test_turns_are_shared_in_proportion_to_priority():
    game = Game("a", 1)
    game.add("b", priority=4), game.add("c", priority=0.5)

    assert Counter(game.frames(110).split()) == {"a": 20, "b": 80, "c": 10}


def test_a_raised_priority_counts_at_once():
    game = Game("ab", 1)
    game.add("c", priority=0.001)
    game.frames(10)
    game.scheduler.set_priority(game.minds["c"], 2)

    assert game.frame() == "c"


def test_staleness_is_the_age_of_the_oldest_decision_or_of_a_mind_that_has_made_none():
    game, ages = Game("abcde", 2), []
    assert game.scheduler.staleness == 0
    game.now = 99
    for budget in (1, 1, 1, 1, 1, 2, 9):
        game.frame(budget=budget)
        ages.append(game.scheduler.staleness)

    assert ages == [0, 1, 2, 3, 4, 3, 0]


def test_a_callback_may_remove_add_and_urge():
    game = Game("abcd", 9)
    game.then["a"] = lambda: (game.remove("a"), game.remove("b"), game.add("e"), game.urge("de"))

    assert game.frames(2) == "adc edc"
    assert len(game.scheduler) == 3 and game.minds["a"] not in game.scheduler


def test_a_mind_that_keeps_rejoining_or_urging_itself_cannot_hold_up_a_frame():
    game = Game("ab", math.inf)
    game.then = {"a": lambda: (game.remove("a"), game.add("a")), "b": lambda: game.urge("b")}

    assert game.frames(2) == "ab ba"


def test_a_mind_removed_by_its_own_context_does_not_decide():
    scheduler, mind = Scheduler(), BRAIN.mind()
    scheduler.add(mind, lambda: scheduler.remove(mind) or {"eat": 1})
    scheduler.update(0)

    assert mind.action is None


def test_an_actor_removed_by_a_reader_is_left_with_nothing_running():
    scheduler, mind = Scheduler(), BRAIN.mind(readers={"eat": lambda context: scheduler.remove(actor) or 1})
    scheduler.add(actor := Actor(mind, {"eat": lambda actor: actor.wait(9)}), {})
    scheduler.update(0)

    assert (actor.action, mind.action) == (None, None)


def test_a_removed_mind_is_let_go():
    game = Game("ab", 1)
    game.frame(), game.urge("b"), game.remove("b")
    gone = weakref.ref(game.minds.pop("b"))
    gc.collect()

    assert gone() is None


def test_an_error_is_raised_after_the_frame_and_its_mind_stays_and_grows_stale():
    game = Game("aBc", 9)
    for _ in range(3):
        with pytest.raises(InputError):
            game.frame()
        assert game.turns == "aBc"

    assert game.scheduler.staleness == 2


def test_several_errors_are_raised_together():
    game = Game("Abc", 9)
    game.then["b"] = lambda: 1 / 0
    with pytest.raises(ExceptionGroup) as caught:
        game.frame()

    assert [type(each) for each in caught.value.exceptions] == [InputError, ZeroDivisionError]
    assert game.turns == "Abc"


def test_on_error_is_told_whose_error_it_is():
    game = Game("aBc", 9, on_error=lambda mind, error: game.scheduler.remove(mind))

    assert game.frames(2) == "aBc ac"


def test_ctrl_c_loses_no_mind():
    def interrupt():
        raise KeyboardInterrupt

    game = Game("abc", 9)
    game.then["b"] = interrupt
    with pytest.raises(KeyboardInterrupt):
        game.frame()
    game.then.clear()

    assert game.frame() == "cab"


def test_a_context_may_be_a_live_object_even_a_callable_one():
    class Level:
        eat = 0.25

    scheduler, scores = Scheduler(), []
    scheduler.add(BRAIN.mind(), Level, lambda choice: scores.append(choice.score))
    scheduler.update(0)
    Level.eat = 0.5
    scheduler.update(1)

    assert scores == [0.25, 0.5]


def test_an_actor_steps_once_in_every_frame_and_is_urged_when_its_behaviour_ends():
    def eat(actor):
        for _ in range(2):
            steps.append(actor.now)
            yield

    steps, game = [], Game("", 1)
    for name in "abcdef":
        game.add(name, eat if name == "a" else None)

    assert game.frames(5) == "a b c a d"
    assert steps == [0, 1, 3, 4]


def test_removing_an_actor_cleans_up_once_even_from_inside_a_behaviour():
    def bomb(actor):
        try:
            yield
            game.remove("a"), game.remove("b")
            yield
        finally:
            over.append(actor)

    over, game = [], Game("", 9)
    game.add("a", bomb), game.add("b", bomb)

    assert game.frames(3) == "ab ab "
    assert over == [game.minds["b"], game.minds["a"]]


def test_one_behaviours_error_does_not_cost_another_its_step():
    def count(actor):
        while True:
            steps.append(actor.now)
            yield

    steps, game = [], Game("", 9)
    game.add("a", lambda actor: (1 / x for x in (1, 0))), game.add("b", count)
    game.frame()
    with pytest.raises(ZeroDivisionError):
        game.frame()

    assert steps == [0, 1]


@given(st.integers(1, 4), st.lists(st.tuples(st.text("bcdef"), st.booleans()), min_size=1, max_size=8))
def test_no_pattern_of_urges_and_newcomers_starves_a_mind(budget, pattern):
    game, last = Game("abcdef", budget), dict.fromkeys("abcdef", -1)
    game.add("n")
    for frame in range(60):
        urged, newcomer = pattern[frame % len(pattern)]
        game.urge(urged)
        if newcomer:
            game.remove("n"), game.add("n")
        turns = game.frame()
        last |= dict.fromkeys(turns.replace("n", ""), frame)

        assert len(set(turns)) == len(turns) == budget
        assert frame - min(last.values()) <= 2 * 7
        assert game.scheduler.staleness >= frame - max(min(last.values()), 0)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda s, mind: Scheduler("2ms"), "budget must be"),
        (lambda s, mind: Scheduler(clock=0.0), "clock must be a function"),
        (lambda s, mind: s.add(BRAIN, {}), "not a Brain"),
        (lambda s, mind: s.add(mind, {}), "already"),
        (lambda s, mind: s.add(BRAIN.mind(), lambda mind: {}), "context must be a function of no"),
        (lambda s, mind: s.add(BRAIN.mind(), {}, lambda: None), "on_choice must be a function of the choice"),
        (lambda s, mind: s.set_priority(mind, 0), "from 0.001 to 1000"),
        (lambda s, mind: s.set_priority(BRAIN.mind(), 1), "not in this scheduler"),
        (lambda s, mind: s.update(None), "now must be"),
        (lambda s, mind: s.update(0), "from inside"),
    ],
)
def test_misuse_is_named(misuse, message):
    scheduler, mind = Scheduler(), BRAIN.mind()
    scheduler.add(mind, {"eat": 1}, lambda choice: scheduler.update(0))

    with pytest.raises(UsageError, match=message):
        misuse(scheduler, mind)


def test_an_actor_that_is_added_again_does_not_get_its_time_away_as_one_frame():
    seen = []

    def eat(actor):
        while True:
            seen.append(actor.dt)
            yield

    scheduler, actor = Scheduler(), Actor(dials(eat={}).mind(), {"eat": eat})

    for start in (0, 100):
        scheduler.add(actor, {"eat": 1})
        scheduler.update(start)
        scheduler.update(start + 1)
        scheduler.remove(actor)

    assert seen == [0, 1, 0, 1]
