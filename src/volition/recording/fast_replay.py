"""Put a recorded decision to a compiled evaluator, which is many times quicker than explaining it."""

from __future__ import annotations

from collections.abc import Sequence

from volition.decide.backend_choice import evaluator_of
from volition.decide.input_reader import InputReader, InputView, Measure, Ranges, Readings, Rows, SourceReader
from volition.decide.mind_state import Choice
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.explain.trace import explain
from volition.mind.brain_and_mind import Brain
from volition.model.considerations import Function
from volition.recording.record import Record, grounds_of, situation_of


def decide_again(record: Record, brain: Brain) -> Choice:
    """Return the choice of `record.replay(brain)`."""
    if record.choice.timed_out:
        return explain(situation_of(record, brain)).choice
    return decide_in(situation_of(record, brain), grounds_of(record).readers)


def decide_in(situation: Situation, readers: frozenset[str] = frozenset()) -> Choice:
    """Decide in a record's situation, and change its state. `readers` are the inputs that had readers."""
    brain, state, view, now, options = situation
    evaluator = evaluator_of(brain, readers.intersection(brain.inputs))
    params = [state.param(brain, name, {}) for name in brain.params]
    outcome = evaluator.choose(state, _RecordedReadings(evaluator.reader, view), now, options, params)
    return state.commit(brain, outcome, view, now, evaluator.commit_rules)


class _RecordedReadings(Readings):
    """A record's numbers, laid out as if they had been read from a context."""

    __slots__ = ("_view",)

    def __init__(self, reader: InputReader, view: InputView) -> None:
        self.reader, self._view, self.params = reader, view, dict(view.params)
        self.values, self.ranges = self._row(reader.own, None, NO_ROW)
        self.lists, self.folds = {}, {}
        for name, columns in reader.lists.items():
            targets = view.targets(name)
            rows = [self._row(columns, name, row) for row in range(len(targets))]
            ranges = {row: own for row, (_, own) in enumerate(rows) if own}
            self.lists[name] = Rows(targets, [values for values, _ in rows], ranges)

    def _row(
        self, columns: SourceReader, among: str | None, row: int
    ) -> tuple[Sequence[float], Ranges | None]:
        measures = [self._view.measure(name, among, row) for name in columns.names]
        ranges = {column: each.range for column, each in enumerate(measures) if each.range is not None}
        values = [each.value for each in measures]
        return values, ranges if ranges or any(value != value for value in values) else None

    def measure(self, source: str | Function, among: str | None = None, row: int = NO_ROW) -> Measure:
        return self._view.measure(source, among, row)
