"""What the studio works out about a draft in the background: findings, runs and replays."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from typing import Any

from volition.check import Finding, check
from volition.check.rules.unreachable_items import unreachable_items
from volition.errors import KeyPath, VolitionError
from volition.studio.state.background_tasks import BackgroundTask, Memo, Pacer, Worker
from volition.studio.state.draft import Draft, Version
from volition.studio.state.page_state import PageState
from volition.studio.state.timelines.replaying import ReplayChanges
from volition.studio.state.timelines.runs import StudioRun, run_scenario
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.world.definition.time_of_day import Clock


class Analyses:
    """Each method starts any work that is due, and returns the last result meanwhile."""

    def __init__(self, draft: Draft, view: PageState, pacer: Pacer, memo: Memo) -> None:
        self._draft, self._view, self._pacer, self._memo = draft, view, pacer, memo
        self._tasks: list[BackgroundTask[Any]] = []
        self.check_task: BackgroundTask[list[Finding]] = self._new_task()
        self.reach_task: BackgroundTask[list[Finding]] = self._new_task()
        self.why_not_task: BackgroundTask[str] = self._new_task()
        self.examples_task: BackgroundTask[dict[KeyPath, str]] = self._new_task()
        self.edited_run_task: BackgroundTask[StudioRun] = self._new_task()
        self.saved_run_task: BackgroundTask[StudioRun] = self._new_task()
        self.replay_task: BackgroundTask[None] = self._new_task()
        self._workers: dict[BackgroundTask[Any], Worker] = defaultdict(Worker)
        self._replayed: ReplayChanges | None = None

    def findings(self) -> list[Finding]:
        version = self._draft.current
        worker = self._workers[self.check_task]
        if not version.brain.actions:
            return []
        return self.check_task.request(version, lambda: worker.run(check, version.definition)) or []

    def unreachable(self) -> list[Finding]:
        """Return the findings on items that nobody can get to. They come much sooner than the others."""
        if (scenario := self._draft.current.scenario) is None:
            return []
        found = self.reach_task.request(
            scenario, lambda: asyncio.to_thread(list, unreachable_items(scenario))
        )
        return found or []

    def baseline(self) -> Version | None:
        """Return the saved scenario under the present names, if the edits are more than renames of it."""
        draft = self._draft
        if draft.saved.scenario is None:
            return None

        def renamed() -> Version:
            try:
                return draft.saved_with_current_names()
            except VolitionError:  # A new name may be one that the saved version cannot hold.
                return draft.saved

        saved = self._memo("baseline", (draft.saved, draft.current.renames), renamed)
        return None if saved.is_same_as(draft.current) else saved

    @property
    def run_task(self) -> BackgroundTask[StudioRun]:
        """The task that runs the current version."""
        return self.saved_run_task if self.baseline() is None else self.edited_run_task

    def run(self) -> StudioRun | None:
        return self._run(self.run_task, self._draft.current)

    def saved_run(self) -> StudioRun | None:
        """Return the run of the baseline, if there is one."""
        baseline = self.baseline()
        return None if baseline is None else self._run(self.saved_run_task, baseline)

    @property
    def is_running(self) -> bool:
        return self.run_task.busy or self.saved_run_task.busy

    def clock_of(self, log: DecisionLog) -> Clock | None:
        """Return the clock of the run that made a log. A game's trace has that of this version, if any."""
        runs = (task.value for task in (self.edited_run_task, self.saved_run_task))
        scenario = next(
            (run.scenario for run in runs if run and run.log is log), self._draft.current.scenario
        )
        return None if scenario is None else scenario.clock

    def replayed(self, log: DecisionLog) -> ReplayChanges:
        """Return the decisions of a log that the current version changes. It fills up in the background."""
        task, version = self.replay_task, self._draft.current
        found = self._memo("replayed", (log, version), lambda: ReplayChanges(log, version.brain))
        if not task.busy or found is not self._replayed:  # A replay that is under way takes in new lines too.
            task.request((found, len(log)), lambda: found.catch_up(self._workers[task], self._pacer))
        self._replayed = found
        return found

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for worker in self._workers.values():
            worker.close(wait=True)

    def _run(self, task: BackgroundTask[StudioRun], version: Version) -> StudioRun | None:
        if (scenario := version.scenario) is None:
            return None
        key = (scenario, self._view.seconds, self._view.seed)
        return task.request(key, lambda: run_scenario(*key, self._workers[task], self._pacer))

    def _new_task(self) -> BackgroundTask[Any]:
        self._tasks.append(BackgroundTask(self._pacer))
        return self._tasks[-1]
