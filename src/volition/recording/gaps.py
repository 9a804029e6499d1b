"""Find what a brain reads and a trace lacks, so that a replay never passes a guess off as a fact."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from volition.model.action_reads import actions_meant, inputs_read_by, memory_read_by, sources_of
from volition.model.brain_definition import BrainDefinition, game_inputs, named_inputs, once_per_brain
from volition.model.considerations import Function
from volition.model.inputs import aggregate_of
from volition.recording.grounds import (
    NOTHING_TRACKED,
    Grounds,
    RecordedValues,
    Tracked,
    reads_memory,
    tracked_by,
)
from volition.recording.recorder import function_labels

_SourceInList = tuple[str | Function | None, str | None]
"""An input or a function, and the list that it is read from. A source of None is the list itself."""


def unrecorded_memory(grounds: Grounds, brain: BrainDefinition) -> Sequence[str]:
    """Return the inputs of memory and team that this brain reads, and of which a record cannot tell."""
    if grounds.tracked is None or not reads_memory(brain):
        return ()
    return _untracked(brain, grounds.tracked, _may_have_dropped_targets(grounds, tracked_by(brain)))


def _may_have_dropped_targets(grounds: Grounds, wanted: Tracked) -> bool:
    """Whether the recorded mind's memory was full, and another brain's would have held other targets."""
    tracked = grounds.tracked or NOTHING_TRACKED
    if wanted.remembers <= tracked.remembers and {*wanted.target_cells} == {*tracked.target_cells}:
        return False
    without_ids = sum(bool(each.memory) for _, rows in grounds.lists.values() for each in rows)
    return len(grounds.state.memory.targets) + without_ids >= tracked.remembers


@once_per_brain
def _untracked(brain: BrainDefinition, tracked: Tracked, dropped_targets: bool) -> Sequence[str]:
    names = []
    for action in brain.actions:
        for read in memory_read_by(brain, action):
            subject = read.subject or action
            if read.kind == "team":
                is_known = subject in (tracked.target_team if read.of_target else tracked.team)
            else:
                kept = (() if dropped_targets else tracked.target_cells) if read.of_target else tracked.cells
                is_known = all(cell in kept for cell in read.cells(actions_meant(brain, read, action)))
            if not is_known:
                names.append(read._replace(subject=subject).name)
    return tuple(dict.fromkeys(names))


def memory_warning(names: Sequence[str]) -> str:
    """Return what to tell of a replay that lacked these inputs of memory and team."""
    return (
        f"the trace lacks {', '.join(map(repr, names))}. The replay took that as never having happened, "
        "so its choices may not be this brain's. Record it again with this brain."
    )


class Gaps:
    """Notes what records lack, one record at a time."""

    def __init__(self, brain: BrainDefinition) -> None:
        self._brain = brain
        self._labels = function_labels(brain)
        self._unseen = dict.fromkeys(_sources_in_lists(brain), False)
        """Those that no record has held, each with whether one has lacked it."""
        self._one_of = {name: each.one_of for name, each in game_inputs(brain).items() if each.one_of}
        self.memory: dict[str, None] = {}
        """The inputs of memory and team that any record has lacked."""
        self.unlisted: dict[str, None] = {}
        """Each recorded value, as `input=name`, that its `one_of` does not list."""

    def note(self, grounds: Grounds) -> None:
        for source, among in list(self._unseen):
            rows = [grounds.own] if among is None else grounds.lists.get(among, ((), ()))[1]
            if source is not None and not rows:
                continue
            if among in grounds.lists if source is None else self._holds(rows[0], source):
                del self._unseen[source, among]
            else:
                self._unseen[source, among] = True
        self.memory |= dict.fromkeys(unrecorded_memory(grounds, self._brain))
        if self._one_of:
            for values in (grounds.own, *(each for _, rows in grounds.lists.values() for each in rows)):
                for input, name in values.names.items():
                    if name not in self._one_of.get(input, (name,)):
                        self.unlisted[f"{input}={name}"] = None

    def _holds(self, values: RecordedValues, source: str | Function) -> bool:
        if isinstance(source, Function):
            return any(label in values.functions for label in self._labels[source])
        if source in values.names:
            return source in self._one_of
        value = values.inputs[source].value if source in values.inputs else None
        return value is not None and (source not in self._one_of or value != value)  # A number is no name.

    def sources(self) -> list[str]:
        """Return the inputs, functions and lists of targets that no record has held."""
        missed = [source or among for (source, among), is_missed in self._unseen.items() if is_missed]
        return list(dict.fromkeys(each.name if isinstance(each, Function) else str(each) for each in missed))


def lists_read_by(brain: BrainDefinition, action: str) -> list[str]:
    """Return an action's own list of targets, and those that its counts and aggregates go over."""
    read = (named_inputs(brain)[name] for name in inputs_read_by(brain, action))
    gone_over = (each.count_of or str(each.of) for each in read if aggregate_of(each)[0])
    return list(dict.fromkeys(filter(None, (brain.actions[action].targets, *gone_over))))


def _sources_in_lists(brain: BrainDefinition) -> Iterator[_SourceInList]:
    for name, action in brain.actions.items():
        lists = lists_read_by(brain, name)
        yield from ((None, among) for among in lists)
        for source in sources_of(brain, name):
            if isinstance(source, Function):
                yield source, action.targets if source.takes_target else None
            elif of := brain.inputs[source].lists:
                yield from ((source, among) for among in lists if among in of)
            else:
                yield source, None
