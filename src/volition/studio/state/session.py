"""All that the studio holds. It lives in the server, so reloading the page loses nothing."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any

from volition.check import Finding, check
from volition.check.cases import Case
from volition.decide.situation import Situation
from volition.errors import KeyPath, VolitionError
from volition.explain.trace import Trace
from volition.files.read.read_brain import curves_by_name
from volition.mind.brain_and_mind import Brain
from volition.recording.record import Record, situation_of
from volition.studio.state.background_tasks import BackgroundTask, Memo, Pacer, Worker
from volition.studio.state.data_paths import Data, put
from volition.studio.state.draft import Draft, Version
from volition.studio.state.editing.edits import without_placeholders
from volition.studio.state.explainer import Explainer
from volition.studio.state.playhead import Playhead
from volition.studio.state.replaying import ReplayChanges
from volition.studio.state.runs import StudioRun, run_scenario
from volition.studio.state.store import Store
from volition.studio.state.trace_index import DecisionLog, TraceFollower
from volition.studio.state.trying import try_inputs
from volition.studio.state.trying.mind_setup import MindSetup, setup_of
from volition.studio.state.trying.try_inputs import InputRef
from volition.studio.state.trying.worked_out import derived_values
from volition.studio.state.tune_job import TuneJob
from volition.world.definition.time_of_day import Clock

_TICK = 0.1


@dataclass
class PageState:
    """What the designer is looking at. None of it is saved."""

    tab: str = "Edit"
    part: tuple[str, str] | None = None
    curve: KeyPath = ()
    overlay: str = "input"
    pinned: frozenset[KeyPath] = frozenset()
    x_input: InputRef | None = None
    y_input: InputRef | None = None
    opened: tuple[str, int] | None = None
    """The candidate whose details are shown, besides the winner's."""
    asking: bool = False
    """Whether "Why not?" was asked of it."""
    all_candidates: bool = False
    seconds: float = 600.0
    seed: int = 0
    effort: float = 1.0
    imitate: bool = False


class Session:
    def __init__(self, store: Store, trace: Path | None = None) -> None:
        self.store = store
        self.draft = Draft(store.load(), curves_by_name(store.curves))
        self.view = PageState(tab="Debug" if trace else "Edit")
        self.pacer = Pacer()
        self.memo = Memo()
        self.gesture: Hashable = None
        """Set while the events of one drag are handled."""
        self.notice = ""
        self.conflict = ""
        """How the file on disk differs, while that is unsettled."""
        self.slider_values: Data = {}
        """The part of `context` that has been set by hand."""
        self.mind_setup = MindSetup()
        self.follower = TraceFollower(trace) if trace else None
        self.playheads = {"Run": Playhead(), "Debug": Playhead(following=True)}
        self.tune_job: TuneJob | None = None
        self._tasks: list[BackgroundTask[Any]] = []
        self.check_task: BackgroundTask[list[Finding]] = self._new_task()
        self.why_not_task: BackgroundTask[str] = self._new_task()
        self.examples_task: BackgroundTask[dict[KeyPath, Case | None]] = self._new_task()
        self.run_task: BackgroundTask[StudioRun] = self._new_task()
        self.saved_run_task: BackgroundTask[StudioRun] = self._new_task()
        self.replay_task: BackgroundTask[None] = self._new_task()
        self._workers: dict[BackgroundTask[Any], Worker] = defaultdict(Worker)
        self._explainer = Explainer()
        self._replayed: ReplayChanges | None = None

    @property
    def version(self) -> Version:
        return self.draft.current

    @property
    def brain(self) -> Brain:
        return self.version.brain

    @property
    def data(self) -> Data:
        return self.version.data

    def edit(self, data: Data) -> None:
        if self.store.base is not None:
            data = self.store.base.inherited_first(data, self.data)
        self.draft.edit(without_placeholders(data), self.gesture)

    def set(self, path: KeyPath, value: Any) -> None:
        self.edit(put(self.data, path, value))

    def navigator(self, **changes: Any) -> Callable[[], None]:
        """Return a handler that sets these fields of `view`."""
        return lambda: vars(self.view).update(changes)

    def save(self, *, overwrite: bool = False) -> None:
        if not overwrite:
            self._watch_disk()
        self.store.save(self.version.definition, overwrite=overwrite)
        self.draft.saved = self.version
        self.conflict = self.notice = ""

    def load(self) -> None:
        """Load the file again. Undo brings back what was here."""
        self.draft.push(Version.of(self.store.load()))
        self.draft.saved = self.version
        self.conflict = ""
        self.notice = f"Loaded {self.store.path.name} again, as it changed on disk."

    def follow(self, path: Path) -> None:
        follower = TraceFollower(path)
        self.replay_task.reset()
        if self.follower is not None:
            self.follower.close()
        self.follower = follower
        self.playheads["Debug"] = Playhead(following=True)

    @property
    def context(self) -> Data:
        """The inputs, params and targets that the sliders show."""
        key = (self.version, self.slider_values)
        return self.memo("context", key, lambda: try_inputs.with_defaults(self.brain, self.slider_values))

    def slider_record(self) -> Record:
        key = (self.version, self.context, self.mind_setup)
        return self.memo("slider record", key, lambda: try_inputs.record_for(*key))

    def slider_situation(self) -> Situation:
        key = (self.slider_record(), self.brain)
        return self.memo("slider situation", (self.version, key[0]), lambda: situation_of(*key))

    def derived_values(self) -> dict[str, list[tuple[str, float | None]]]:
        situation = self.slider_situation()
        return self.memo("derived", (self.version, self.slider_record()), lambda: derived_values(situation))

    def try_out(self, record: Record) -> None:
        """Go to the Try tab, with the inputs and the memory of a record."""
        self.mind_setup = setup_of(situation_of(record, self.brain))
        self.slider_values = try_inputs.context_of(self.brain, record)
        self.view.tab = "Try"

    def trace_of(self, record: Record) -> Trace:
        return self.memo("trace", (self.version, record), lambda: self._explainer.trace(record, self.brain))

    def findings(self) -> list[Finding]:
        version = self.version
        worker = self._workers[self.check_task]
        if not version.brain.actions:
            return []
        return self.check_task.request(version, lambda: worker.run(check, version.definition)) or []

    def runs(self) -> tuple[StudioRun | None, StudioRun | None]:
        """Return the run of this version and, if it differs, of the saved one. Start any that are due."""

        def run(task: BackgroundTask[StudioRun], version: Version) -> StudioRun | None:
            if (scenario := version.scenario) is None:
                return None
            key = (scenario, self.view.seconds, self.view.seed)
            return task.request(key, lambda: run_scenario(*key, self._workers[task], self.pacer))

        saved = run(self.saved_run_task, self.draft.saved)
        return (run(self.run_task, self.version), saved) if self.draft.unsaved else (saved, None)

    def clock_of(self, log: DecisionLog) -> Clock | None:
        """Return the clock of the run that made a log. A game's trace has that of this version, if any."""
        runs = (task.value for task in (self.run_task, self.saved_run_task))
        scenario = next((run.scenario for run in runs if run and run.log is log), self.version.scenario)
        return None if scenario is None else scenario.clock

    def replayed(self, log: DecisionLog) -> ReplayChanges:
        """Return the decisions of a log that this version changes. It fills up in the background."""
        task = self.replay_task
        found = self.memo("replayed", (log, self.version), lambda: ReplayChanges(log, self.brain))
        if not task.busy or found is not self._replayed:  # A replay that is under way takes in new lines too.
            task.request((found, len(log)), lambda: found.catch_up(self._workers[task], self.pacer))
        self._replayed = found
        return found

    async def watch(self) -> None:
        """Watch the file and the trace, and move what is playing, until cancelled."""
        try:
            await asyncio.gather(self._tick(), self._follow())
        finally:
            self.close()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for worker in self._workers.values():
            worker.close(wait=True)
        if self.follower is not None:
            self.follower.close()
        if self.tune_job is not None:
            self.tune_job.stop()

    def _new_task(self) -> BackgroundTask[Any]:
        self._tasks.append(BackgroundTask(self.pacer))
        return self._tasks[-1]

    async def _tick(self) -> None:
        last_tick = monotonic()
        last_progress = None
        for tick in count(1):
            await asyncio.sleep(_TICK)
            now = monotonic()
            if (head := self.playheads.get(self.view.tab)) and head.playing:
                head.seek(head.time + (now - last_tick) * head.speed)
                self.pacer.request_redraw()
            last_tick = now
            if tick % 4 == 0:
                job = self.tune_job
                progress = job and (
                    job,
                    job.running,
                    job.progress.done,
                    job.progress.candidates,
                    len(job.curves),
                )
                if self._watch_disk() or progress != last_progress:
                    self.pacer.request_redraw()
                last_progress = progress

    async def _follow(self) -> None:
        while True:
            if (follower := self.follower) is not None:
                try:
                    await follower.poll(self.pacer)
                except ValueError:  # Its file was closed meanwhile, for another trace.
                    assert follower is not self.follower
            await asyncio.sleep(2.5 * _TICK)

    def _watch_disk(self) -> bool:
        """Load a file that changed on disk, or note a conflict with edits. Return whether to redraw."""
        before = (self.conflict, self.draft.saved)
        name = self.store.path.name
        try:
            name = self.store.changed_name
            if not self.store.changed_on_disk:
                self.conflict = ""
            elif self.draft.unsaved:
                self.conflict = f"{name} has changed on disk, and you have unsaved edits."
            else:
                self.load()
        except VolitionError as error:
            self.conflict = f"{name} has changed on disk, and cannot be loaded: {error}"
        return before != (self.conflict, self.draft.saved)
