"""Actors start, resume, interrupt and finish behaviours, and tell the mind."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import dials, foes

from volition import Action, Actor, Require, UsageError

EAT, SLEEP, NEITHER = {"eat": 1, "sleep": 0}, {"eat": 0, "sleep": 1}, {"eat": 0, "sleep": 0}


def logged(log, name, steps=99):
    def behaviour(actor):
        try:
            for step in range(steps):
                log.append(f"{name} {step}")
                yield
        finally:
            log.append(f"{name} over")

    return behaviour


def actor_of(log, rules=None, **behaviours):
    mind = dials(eat=rules or {}, sleep={}).mind()
    return Actor(mind, {"eat": logged(log, "eat"), "sleep": logged(log, "sleep")} | behaviours)


def test_a_behaviour_takes_one_step_a_frame_and_its_end_starts_the_cooldown():
    log = []
    actor = actor_of(log, {"cooldown": 5}, eat=logged(log, "eat", 2))

    for now in range(4):
        actor.update(EAT, now)
        log.append("|")

    assert log == ["eat 0", "|", "eat 1", "|", "eat over", "|", "|"]
    assert (actor.action, actor.mind.action, actor.mind.state()["cooldowns"]) == (None, None, {"eat": 7})


@pytest.mark.parametrize("call", [Actor.update, Actor.decide])
def test_the_loser_cleans_up_before_the_winner_starts_whether_or_not_it_was_ever_stepped(call):
    actor = actor_of(log := [])

    for context in (EAT, SLEEP, NEITHER):
        call(actor, context)

    assert log == ["eat 0", "eat over", "sleep 0", "sleep over"]


def test_stepping_before_deciding_loses_no_frame():
    actor = actor_of(log := [])

    for now in range(3):
        actor.step(now)
        actor.decide(EAT, now)

    assert log == ["eat 0", "eat 1", "eat 2"]


@pytest.mark.parametrize("steps", [0, 1])
def test_a_behaviour_that_raises_cleans_up_and_is_ended(steps):
    def choke(actor):
        yield from logged(log, "eat", steps)(actor)
        raise RuntimeError("bone")

    actor = actor_of(log := [], {"hold": "until_finished"}, eat=choke)
    with pytest.raises(RuntimeError, match="bone"):
        for _ in range(2):
            actor.update(EAT)

    assert actor.update(SLEEP).action == "sleep"
    assert log[steps:] == ["eat over", "sleep 0"]


def test_an_error_in_cleaning_up_does_not_lose_the_winner():
    def messy(actor):
        try:
            yield
        finally:
            raise RuntimeError("spilt")

    actor = actor_of(log := [], eat=messy)
    actor.update(EAT)
    with pytest.raises(RuntimeError, match="spilt"):
        actor.update(SLEEP)

    assert (log, actor.action) == (["sleep 0"], "sleep")


def test_stop_cleans_up_once_and_tells_the_mind():
    actor = actor_of(log := [], {"cooldown": 5})
    actor.update(EAT, 1)
    actor.stop(2), actor.stop(3), actor.step(4)

    assert log == ["eat 0", "eat over"]
    assert actor.mind.state()["cooldowns"] == {"eat": 7}


def test_a_behaviour_may_stop_its_own_actor():
    def explode(actor):
        actor.stop()
        yield from logged(log, "eat")(actor)

    actor = actor_of(log := [], eat=explode)
    actor.update(EAT)

    assert (log, actor.mind.action) == (["eat 0", "eat over"], None)


def test_an_actor_stopped_by_the_losers_cleanup_starts_nothing():
    def last_meal(actor):
        try:
            yield
        finally:
            actor.stop()

    actor = actor_of(log := [], eat=last_meal)
    actor.update(EAT), actor.update(SLEEP)

    assert (log, actor.action, actor.mind.action) == ([], None, None)


def test_yield_from_makes_sequences_and_wait_takes_game_time():
    def dine(actor):
        yield from logged(log, "cook", 1)(actor)
        yield from actor.wait(0.3)
        log.append((actor.now, round(actor.dt, 9)))
        yield from logged(log, "chew")(actor)

    actor = actor_of(log := [], eat=dine)
    for frame in range(6):
        actor.update(EAT if frame < 5 else NEITHER, frame / 10)

    assert log == ["cook 0", "cook over", (0.4, 0.1), "chew 0", "chew over"]


def test_a_plain_function_acts_once_and_finishes():
    actor = actor_of(log := [], eat=lambda actor: log.append(actor.context))
    actor.update(EAT)

    assert (log, actor.mind.action) == ([EAT], None)


def test_the_target_is_kept_fresh_and_another_restarts_the_behaviour():
    def hit(actor):
        try:
            while True:
                log.append(actor.target["hit"])
                yield
        finally:
            log.append(actor.target["id"])

    log, actor = [], Actor(dials(hit={"targets": "foes"}).mind(), {"hit": hit})
    for targets in (foes(orc=0.5), foes(orc=0.6), foes(orc=0.6, elf=0.9), []):
        actor.update({"foes": targets})

    assert log == [0.5, 0.6, "orc", 0.9, "elf"]


def test_a_behaviour_that_ends_does_not_finish_the_action_it_forced():
    actor = actor_of(log := [], eat=lambda actor: actor.mind.force("sleep"))
    actor.update(EAT), actor.update(EAT)

    assert log == ["sleep 0"]


@pytest.mark.parametrize(
    "meddle",
    [
        lambda mind: mind.finish(),
        lambda mind: mind.force("eat"),
        lambda mind: mind.restore(mind.state()),
        lambda mind: setattr(mind, "brain", mind.brain.without_action("eat")),
    ],
    ids=["finish", "force", "restore", "new brain"],
)
def test_a_behaviour_ends_when_the_mind_is_taken_off_it(meddle):
    actor = actor_of(log := [])
    actor.update(EAT)
    meddle(actor.mind)
    actor.step()

    assert log == ["eat 0", "eat over"]


def test_a_restored_action_starts_its_behaviour_from_the_top():
    saved = actor_of([], {"hold": "until_finished"})
    saved.update(EAT)
    actor = actor_of(log := [], {"hold": "until_finished"})
    actor.mind.restore(saved.mind.state())
    actor.update(SLEEP)

    assert log == ["eat 0"]


def test_a_new_brain_keeps_the_behaviour_and_its_unbound_action_is_left_out_with_one_warning(caplog):
    actors = [actor_of(log := []), actor_of([])]
    brain = actors[0].mind.brain.with_action("dance", Action(weight=9))
    for actor in actors:
        actor.update(EAT)
        actor.mind.brain = brain
        actor.update(EAT), actor.update(EAT, among=["eat", "dance"])

    assert log == ["eat 0", "eat 1", "eat 2"]
    assert caplog.messages == ["the action 'dance' has no behaviour, so actors leave it out."]


def test_a_yield_in_the_cleanup_is_named():
    def dawdle(actor):
        try:
            yield
        finally:
            yield

    actor = actor_of([], eat=dawdle)
    actor.update(EAT)
    with pytest.raises(UsageError, match="'eat' yielded while it was being interrupted"):
        actor.stop()


async def _later(actor):
    pass


@pytest.mark.parametrize(
    ("behaviours", "message"),
    [
        ({}, "'eat' has none"),
        ({"eats": print}, "Is 'eats' a slip"),
        ({"eat": lambda: None}, "a function of the actor"),
        ({"eat": _later}, "is async"),
        ([print], "must map"),
        ({"eat": lambda actor: actor.step()}, "cannot make its own actor step"),
        ({"eat": lambda actor: actor.wait(1)}, "needs the time"),
    ],
)
def test_misuse_is_named(behaviours, message):
    with pytest.raises(UsageError, match=message):
        Actor(dials(eat={}).mind(), behaviours).update(EAT)


@given(
    st.lists(st.sampled_from(["eat", "sleep", "neither", "step", "stop", "force", "finish", "restore"])),
    st.lists(st.sampled_from(["yield", "yield", "raise", "stop", "force"]), max_size=4),
)
def test_whatever_happens_each_start_has_one_cleanup_and_behaviours_never_overlap(calls, script):
    count = Counter()

    def behaviour(actor):
        assert count["started"] == count["over"]
        count["started"] += 1
        try:
            for move in script:
                if move == "raise":
                    raise LookupError
                yield moves[move]() if move in moves else None
        finally:
            count["over"] += 1

    actor = actor_of([], eat=behaviour, sleep=behaviour)
    moves = {
        "eat": lambda: actor.decide(EAT),
        "sleep": lambda: actor.decide(SLEEP),
        "neither": lambda: actor.decide(NEITHER),
        "step": actor.step,
        "stop": actor.stop,
        "force": lambda: actor.mind.force("sleep"),
        "finish": actor.mind.finish,
        "restore": lambda: actor.mind.restore(actor.mind.state()),
    }
    for call in [*calls, "stop"]:
        try:
            moves[call]()
        except LookupError:
            assert actor.action is None
        assert count["started"] - count["over"] == (actor.action is not None)
    assert actor.action is None


def test_a_frame_whose_behaviour_failed_at_its_start_is_not_counted_again_in_dt():
    seen = []

    def eat(actor):
        while True:
            seen.append(actor.dt)
            yield

    actor = actor_of([], eat=eat, sleep=lambda actor: 1 / 0)

    actor.update(EAT, 0)
    with pytest.raises(ZeroDivisionError):
        actor.update(SLEEP, 1)
    actor.update(EAT, 2)

    assert seen == [0, 1]


def _gives_up(actor):
    yield
    return False


def _stops_itself(actor):
    actor.stop()
    yield


@pytest.mark.parametrize(
    ("behaviour", "ending"),
    [
        (lambda actor: None, "finished"),
        (lambda actor: 0, "finished"),
        (lambda actor: False, "failed"),
        (_gives_up, "failed"),
        (lambda actor: 1 / 0, "failed"),
        (_stops_itself, "interrupted"),
        (lambda actor: actor.wait(99), "interrupted"),
    ],
)
def test_the_mind_remembers_how_a_behaviour_ended(behaviour, ending):
    reads_all = Require(any=["$since_finished", "$since_failed", "$since_interrupted"])
    actor = actor_of([], {"requires": [reads_all]}, eat=behaviour)
    with suppress(ZeroDivisionError):
        actor.update(EAT, 0)
    actor.step(1)
    actor.stop(2)

    assert list(actor.mind.state()["memory"]["cells"]) == [f"{ending}:eat"]


def test_a_behaviour_has_its_own_data_from_its_start_to_its_cleanup():
    seen = []

    def animate(actor):
        seen.append(actor.choice.data)
        try:
            yield
        finally:
            seen.append(actor.choice.data)

    actor = Actor(
        dials(eat={"data": "chew"}, sleep={"data": "snore"}).mind(), {"eat": animate, "sleep": animate}
    )
    for context in (EAT, SLEEP, NEITHER):
        actor.update(context)

    assert (seen, actor.choice) == (["chew", "chew", "snore", "snore"], None)


def test_among_takes_a_tag_while_an_action_lacks_a_behaviour():
    actor = actor_of([], {"tags": ["calm"]})
    actor.mind.brain = actor.mind.brain.with_action("read", Action(tags=["calm"]))

    assert actor.update({"eat": 0.5, "sleep": 1}, among="calm").action == "eat"
