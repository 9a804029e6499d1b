"""One run of the tuner, on a thread, for the page to watch."""

from __future__ import annotations

import threading
from typing import Any

from volition.report.comparison import CurvePair, differences
from volition.studio.state.background_tasks import error_message
from volition.studio.state.draft import Version
from volition.tune.result import Progress, Tuning
from volition.tune.tuner import tune


class TuneJob:
    def __init__(self, version: Version, **options: Any) -> None:
        self.version = version
        self.cancel = threading.Event()
        self.progress = Progress(0.0, 0, version.definition)
        self.result: Tuning[Any] | None = None
        self.curves: list[CurvePair] = []
        """The curves that changed, before and after, with the largest change first."""
        self.error = ""
        self.running = True
        self._thread = threading.Thread(target=self._run, kwargs=options, daemon=True)
        self._thread.start()

    @property
    def has_changes(self) -> bool:
        """Whether it has a result that there is something to accept of."""
        return self.result is not None and bool(self.result.moves or self.result.changes)

    def stop(self) -> None:
        self.cancel.set()
        while self.running:
            self._thread.join(0.1)

    def _run(self, **options: Any) -> None:
        definition: Any = self.version.definition
        try:
            self.result = result = tune(
                definition, progress=self._set_progress, cancel=self.cancel, **options
            )
            self.running = False  # The curves of a large brain take a while, and come later.
            self.curves = sorted(differences(result.before, result.after), key=lambda pair: -pair.gap)
        except Exception as error:
            self.error = error_message(error)
        self.running = False

    def _set_progress(self, progress: Progress) -> None:
        self.progress = progress
