"""Tie a worker process's life to its parent's. Pools and their tasks belong to those who use them."""

from __future__ import annotations

import atexit
import multiprocessing
import os
import signal
import sys
import threading
import time
from multiprocessing.process import BaseProcess

_POLL_SECONDS = 1.0
_FEEDER_SECONDS = 0.5


def initialize_worker() -> None:
    """Leave Ctrl-C to the parent, and exit when the parent has gone. Call this in a loky pool's initializer.

    A parent that is killed cannot end its workers, which would otherwise wait for tasks for ever.
    """
    parent = multiprocessing.parent_process()
    assert parent is not None, "this is not a worker process"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: BaseProcess) -> None:
    if sys.platform == "win32":  # There an orphan keeps its parent's id.
        parent.join()
    else:  # There loky gives a worker no handle to wait on.
        while os.getppid() == parent.pid:
            time.sleep(_POLL_SECONDS)
    os._exit(1)


@atexit.register
def _wait_for_feeders() -> None:
    """Give the daemon threads that fed the workers a moment to end.

    loky's `shutdown` does not wait for them, and one may still be releasing its pool's semaphores. If Python
    exits meanwhile, loky warns of a leak.
    """
    deadline = time.monotonic() + _FEEDER_SECONDS
    for thread in threading.enumerate():
        if thread.name == "QueueFeederThread":
            thread.join(max(deadline - time.monotonic(), 0))
