"""All that the studio holds. It lives in the server, so reloading the page loses nothing."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any

from volition.decide.situation import Situation
from volition.errors import KeyPath
from volition.explain.trace import Trace
from volition.files.read.read_brain import curves_by_name
from volition.mind.brain_and_mind import Brain
from volition.recording.record import Record, situation_of
from volition.studio.state.analyses import Analyses
from volition.studio.state.background_tasks import Memo, Pacer
from volition.studio.state.data_paths import Data, put
from volition.studio.state.disk_sync import DiskSync
from volition.studio.state.draft import Draft, Version
from volition.studio.state.editing.rename_history import Rename, renames_between
from volition.studio.state.explainer import Explainer
from volition.studio.state.page_state import PageState, Question, Refusal
from volition.studio.state.store import Store
from volition.studio.state.timelines.playhead import Playhead
from volition.studio.state.timelines.renamed_records import NewNames
from volition.studio.state.timelines.trace_follower import TraceFollower
from volition.studio.state.trying import try_inputs
from volition.studio.state.trying.mind_setup import MindSetup, setup_of
from volition.studio.state.trying.view_renames import rename_in_view, renamed_setup, renamed_values
from volition.studio.state.trying.worked_out import derived_values
from volition.studio.state.tune_job import TuneJob

_TICK = 0.1


class Session:
    def __init__(self, store: Store, trace: Path | None = None) -> None:
        self.pacer = Pacer()
        self.memo = Memo()
        self.gesture: Hashable = None
        """Set while the events of one drag are handled."""
        self.notice = ""
        self.question: Question | None = None
        self.follower = TraceFollower(trace) if trace else None
        self.playheads = {"Run": Playhead(), "Debug": Playhead(following=True)}
        self._explainer = Explainer()
        self._begin(store)
        self.view.tab = "Debug" if trace else "Edit"

    def _begin(self, store: Store) -> None:
        self.draft = Draft(store.load(), curves_by_name(store.curves), self._follow_change)
        self.store = store
        self.disk = DiskSync(store, self.draft, self.tell)
        self.view = PageState()
        self.analyses = Analyses(self.draft, self.view, self.pacer, self.memo)
        self.refusals: dict[str, Refusal] = {}
        """By the id of the control."""
        self.slider_values: Data = {}
        """The part of `context` that has been set by hand."""
        self.mind_setup = MindSetup()
        self.tune_job: TuneJob | None = None

    def open(self, store: Store) -> None:
        """Go over to another file, and drop all of this one's work."""
        self.close()
        self._begin(store)

    @property
    def version(self) -> Version:
        return self.draft.current

    @property
    def brain(self) -> Brain:
        return self.version.brain

    @property
    def data(self) -> Data:
        return self.version.data

    def edit(self, data: Data, rename: Rename | None = None) -> None:
        if self.store.base is not None:
            data = self.store.base.inherited_first(data, self.data)
        self.draft.edit(data, self.gesture, rename)

    def set(self, path: KeyPath, value: Any) -> None:
        self.edit(put(self.data, path, value))

    def navigator(self, **changes: Any) -> Callable[[], None]:
        """Return a handler that sets these fields of `view`."""
        return lambda: vars(self.view).update(changes)

    def tell(self, notice: str) -> None:
        self.notice = notice or self.notice
        self.pacer.request_redraw()

    def ask_first(self, text: str, losses: Sequence[str], answer: str, proceed: Callable[[], object]) -> None:
        """Call `proceed`: at once if nothing would be lost, and else when the designer has agreed."""
        if losses:
            self.question = Question(text, losses, answer, proceed)
        else:
            proceed()

    def edit_if_agreed(self, text: str, losses: Sequence[str], answer: str, data: Data) -> None:
        """Make an edit that takes more with it than was asked for. An invalid one is refused first."""
        if losses:
            self.draft.check(data)
        self.ask_first(text, losses, answer, lambda: self.edit(data))

    def work_at_stake(self) -> list[str]:
        """Return what would be lost if the studio stopped now."""
        job = self.tune_job
        at_stake = {
            "unsaved edits": self.draft.unsaved,
            "a search that is running": job is not None and job.running,
            "a tuning result that you have not accepted": job is not None and job.has_changes,
        }
        return [words for words, is_so in at_stake.items() if is_so]

    def follow(self, path: Path) -> None:
        follower = TraceFollower(path)
        self.analyses.replay_task.reset()
        if self.follower is not None:
            self.follower.close()
        self.follower = follower
        self.playheads["Debug"] = Playhead(following=True)
        follower.rename(NewNames.of(self.version))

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
        """Go to the Try tab, with the inputs and the state of a record. Say so if it chooses otherwise."""
        self.mind_setup = setup_of(situation_of(record, self.brain))
        self.slider_values = try_inputs.context_of(self.brain, record)
        self.view.tab = "Try"
        if (chosen := self.trace_of(record).choice.action) != self.trace_of(
            self.slider_record()
        ).choice.action:
            self.notice = (
                f"That decision chose {chosen or 'nothing'}, and this one differs. {try_inputs.LEFT_OUT}"
            )

    def trace_of(self, record: Record) -> Trace:
        return self.memo("trace", (self.version, record), lambda: self._explainer.trace(record, self.brain))

    async def watch(self) -> None:
        """Watch the file and the trace, and move what is playing, until cancelled."""
        try:
            await asyncio.gather(self._tick(), self._follow())
        finally:
            await self.disk.finish_saving()
            self.close()

    def close(self) -> None:
        self.analyses.close()
        if self.follower is not None:
            self.follower.close()
        if self.tune_job is not None:
            self.tune_job.stop()

    def _follow_change(self, old: Version, new: Version) -> None:
        """Carry the page through any renames, and let an edited param show in the decision."""
        self.question = None
        run_head = self.playheads["Run"]
        for rename in renames_between(old.renames, new.renames):
            self.slider_values = renamed_values(self.slider_values, rename)
            self.mind_setup = renamed_setup(self.mind_setup, rename)
            run_head.mind = rename.of_name("agents", run_head.mind)
            rename_in_view(self.view, rename)
        for name, param in new.brain.params.items():
            if name not in new.brain.inputs and param.value != old.brain.params.get(name, param).value:
                self.slider_values = put(self.slider_values, (name,), None)
        if self.follower is not None:
            self.follower.rename(NewNames.of(new))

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
                self.disk.watch()
                job = self.tune_job
                progress = job and (
                    job,
                    job.running,
                    job.progress.done,
                    job.progress.candidates,
                    len(job.curves),
                )
                if progress != last_progress:
                    self.pacer.request_redraw()
                last_progress = progress

    async def _follow(self) -> None:
        while True:
            if self.follower is not None:
                await self.follower.poll(self.pacer)
            await asyncio.sleep(2.5 * _TICK)
