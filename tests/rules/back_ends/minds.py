"""The three evaluators, each behind a `Mind`."""

import json

from rules.calls import Decision, Fail, Finish, Force, Forget, Leave, Restore, SetParams, Swap, id_of
from support import require_native

from volition import Team


class Decide:
    """`Mind.decide`, with the generated evaluator."""

    backend = "python"
    cannot_express = frozenset()
    tolerance = 0

    def __init__(self, cases, folder):
        """A mind needs no preparation."""

    def play(self, case):
        """Yield the answer to each of the case's calls."""
        options = {"strict": case.strict, "team": Team(), "backend": self.backend}
        minds = {c.mind: case.brain.mind(seed=case.seed, **options) for c in case.calls}
        for call in case.calls:
            mind, answer = minds[call.mind], {}
            match call:
                case Decision():
                    answer = describe(self.choose(mind, call), call)
                case Finish():
                    mind.finish(call.now)
                case Fail():
                    mind.fail(call.now)
                case Forget():
                    mind.forget(call.name)
                case Leave():
                    mind.team = None
                case Force():
                    mind.force(call.action, None if call.target is None else {"id": call.target}, call.now)
                case SetParams():
                    for name, value in call.values.items():
                        if value is None:
                            del mind.params[name]
                        else:
                            mind.params[name] = value
                case Swap():
                    mind.brain = call.brain
                case Restore():
                    saved = json.dumps(mind.state())
                    mind = minds[call.mind] = call.brain.mind(**options)
                    mind.restore(json.loads(saved))
                case _:
                    raise NotImplementedError(call)
            yield answer | {
                "running": mind.action,
                "draws": mind.state()["draws"],
                "params": dict(mind.params),
                "cooldown_left": {
                    name: mind.cooldown_left(name, call.now)
                    for name in call.expected.get("cooldown_left", ())
                },
            }

    def choose(self, mind, call):
        return mind.decide(call.context, call.now, **call.options)


class Native(Decide):
    """`Mind.decide`, with the extension."""

    backend = "native"

    def __init__(self, cases, folder):
        require_native()


class Explain(Decide):
    """The reference evaluator, through `Mind.explain`. That changes nothing, so `decide` follows it."""

    def choose(self, mind, call):
        choice = mind.explain(call.context, call.now, **call.options).choice
        assert super().choose(mind, call) == choice, f"step {call.step}: decide differs from explain"
        return choice


def describe(choice, call):
    """Return a `Choice` as an answer. Its target must be the very object that the context holds."""
    row = None
    if choice.target is not None:
        targets = call.context[call.brain.actions[choice.action].targets]
        row = [each is choice.target for each in targets].index(True)
    return {
        "choose": choice.action,
        "target": id_of(choice.target),
        "row": row,
        "score": choice.score,
        "changed": choice.changed,
        "timed_out": choice.timed_out,
    }
