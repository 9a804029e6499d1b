"""All that the studio holds. It lives in the server, so reloading the page loses nothing."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from volition.check import Finding, check
from volition.errors import KeyPath, VolitionError
from volition.explain.trace import Trace
from volition.files.read.read_brain import curves_by_name
from volition.recording.record import Record
from volition.studio.state import try_inputs
from volition.studio.state.background_tasks import Later, Memo, Pace
from volition.studio.state.data_paths import Data, put
from volition.studio.state.draft import Draft, Version
from volition.studio.state.edits import without_stubs
from volition.studio.state.explaining import Explainer
from volition.studio.state.playhead import Playhead
from volition.studio.state.replaying import Replayed
from volition.studio.state.runs import StudioRun, run
from volition.studio.state.store import Store
from volition.studio.state.trace_index import Follower, Log
from volition.studio.state.try_inputs import Dial
from volition.studio.state.tune_job import TuneJob
from volition.studio.state.worker import Worker

_TICK = 0.1


@dataclass
class PageState:
    """What the designer is looking at. None of it is saved."""

    tab: str = "Edit"
    part: tuple[str, str] | None = None
    curve: KeyPath = ()
    overlay: str = "input"
    pinned: tuple[KeyPath, ...] = ()
    across: Dial | None = None
    up: Dial | None = None
    opened: tuple[str, int] | None = None
    """The candidate whose working is shown, besides the winner's."""
    asking: bool = False
    """Whether "Why not?" was asked of it."""
    all_candidates: bool = False
    seconds: float = 600.0
    seed: int = 0
    effort: float = 1.0
    imitate: bool = False


class Session:
    def __init__(self, store: Store, trace: Path | None = None) -> None:
        self.store, self.draft = store, Draft(store.load(), curves_by_name(store.curves))
        self.view = PageState(tab="Debug" if trace else "Edit")
        self.pace, self.memo = Pace(), Memo()
        self.gesture: Hashable = None
        """Set while the events of one drag are handled."""
        self.notice = ""
        self.conflict = ""
        """How the file on disk differs, while that is unsettled."""
        self.given: Data = {}
        """The sliders that have been moved."""
        self.follower = Follower(trace) if trace else None
        self.heads = {"Run": Playhead(), "Debug": Playhead(following=True)}
        self.tuning: TuneJob | None = None
        self.checked: Later[list[Finding]] = Later(self.pace)
        self.answer: Later[str] = Later(self.pace)
        self.examples: Later[dict[KeyPath, bool]] = Later(self.pace)
        self.run: Later[StudioRun] = Later(self.pace)
        self.saved_run: Later[StudioRun] = Later(self.pace)
        self.replaying: Later[None] = Later(self.pace)
        self._workers: dict[Later[Any], Worker] = defaultdict(Worker)
        self._explainer = Explainer()
        self._replayed: Replayed | None = None

    @property
    def version(self) -> Version:
        return self.draft.now

    def edit(self, data: Data) -> None:
        self.draft.edit(without_stubs(data), self.gesture)

    def set(self, path: KeyPath, value: Any) -> None:
        self.edit(put(self.version.data, path, value))

    def look(self, **changes: Any) -> Callable[[], None]:
        """A handler that changes what is looked at."""
        return lambda: vars(self.view).update(changes)

    def save(self, *, overwrite: bool = False) -> None:
        if not overwrite:
            self._watch_disk()
        self.store.save(self.version.definition, overwrite=overwrite)
        self.draft.saved, self.conflict, self.notice = self.version, "", ""

    def load(self) -> None:
        """Take the file as it is on disk. Undo brings back what was here."""
        self.draft.take(Version.of(self.store.load()))
        self.draft.saved, self.conflict = self.version, ""
        self.notice = f"Loaded {self.store.path.name} again, as it changed on disk."

    def follow(self, path: Path) -> None:
        follower = Follower(path)
        self.replaying.forget()
        if self.follower is not None:
            self.follower.close()
        self.follower, self.heads["Debug"] = follower, Playhead(following=True)

    @property
    def when(self) -> Data:
        version, given = self.version, self.given
        return self.memo("when", (version, given), lambda: try_inputs.completed(version.brain, given))

    def tried(self) -> Record:
        version, when = self.version, self.when
        return self.memo("tried", (version, when), lambda: try_inputs.record_at(version, when))

    def trace_of(self, record: Record) -> Trace:
        version = self.version
        return self.memo("trace", (version, record), lambda: self._explainer.trace(record, version.brain))

    def findings(self) -> list[Finding]:
        version, worker = self.version, self._workers[self.checked]
        if not version.brain.actions:
            return []
        return self.checked.want(version, lambda: worker.do(check, version.definition)) or []

    def runs(self) -> tuple[StudioRun | None, StudioRun | None]:
        """The run of this version, and that of the saved one when they differ."""

        def of(later: Later[StudioRun], version: Version) -> StudioRun | None:
            if (scenario := version.scenario) is None:
                return None
            key = (scenario, self.view.seconds, self.view.seed)
            return later.want(key, lambda: run(*key, self._workers[later], self.pace))

        saved = of(self.saved_run, self.draft.saved)
        return (of(self.run, self.version), saved) if self.draft.unsaved else (saved, None)

    def replayed(self, log: Log) -> Replayed:
        """What this version does differently in a log. It fills as the work goes on."""
        version = self.version
        found = self.memo("replayed", (log, version), lambda: Replayed(log, version.brain))
        if not self.replaying.busy or found is not self._replayed:  # Work in hand takes in new lines too.
            self.replaying.want(
                (found, len(log)), lambda: found.catch_up(self._workers[self.replaying], self.pace)
            )
        self._replayed = found
        return found

    async def live(self) -> None:
        """Watch the file and the trace, and move what is playing, until cancelled."""
        try:
            await asyncio.gather(self._tick(), self._follow())
        finally:
            self.close()

    def close(self) -> None:
        for each in (self.checked, self.answer, self.examples, self.run, self.saved_run, self.replaying):
            each.stop()
        for worker in self._workers.values():
            worker.close(wait=True)
        if self.follower is not None:
            self.follower.close()
        if self.tuning is not None:
            self.tuning.stop()

    async def _tick(self) -> None:
        last, ticks = monotonic(), 0
        tuned: object = None
        while True:
            await asyncio.sleep(_TICK)
            passed, last, ticks = monotonic() - last, monotonic(), ticks + 1
            if (head := self.heads.get(self.view.tab)) and head.playing:
                head.seek(head.time + passed * head.speed)
                self.pace.touch()
            if ticks % 4 == 0:
                job = self.tuning
                before, tuned = (
                    tuned,
                    job and (job, job.running, job.progress.done, job.progress.candidates, len(job.curves)),
                )
                if self._watch_disk() or tuned != before:
                    self.pace.touch()

    async def _follow(self) -> None:
        while True:
            if (follower := self.follower) is not None:
                try:
                    await follower.poll(self.pace)
                except ValueError:  # Its file was closed meanwhile, for another trace.
                    assert follower is not self.follower
            await asyncio.sleep(2.5 * _TICK)

    def _watch_disk(self) -> bool:
        """With nothing unsaved, a change on disk is simply taken. Tells whether there is news."""
        before, name = (self.conflict, self.draft.saved), self.store.path.name
        try:
            if not self.store.changed_on_disk:
                self.conflict = ""
            elif self.draft.unsaved:
                self.conflict = f"{name} has changed on disk, and you have unsaved edits."
            else:
                self.load()
        except VolitionError as error:
            self.conflict = f"{name} has changed on disk, and cannot be loaded: {error}"
        return before != (self.conflict, self.draft.saved)
