"""A program that used a pool of workers exits cleanly."""

import subprocess
import sys

SLOW_FEEDER = """
import time

import loky
from loky.backend.queues import Queue

import volition.worker_process

feed = Queue._feed


def slow_to_end(*arguments):
    feed(*arguments)
    time.sleep(0.1)
    print("the feeder ended", flush=True)


Queue._feed = staticmethod(slow_to_end)
pool = loky.ProcessPoolExecutor(1)
pool.submit(int).result()
pool.shutdown(kill_workers=True)
"""


def test_python_exits_only_after_the_thread_that_fed_the_workers():
    ended = subprocess.run([sys.executable, "-c", SLOW_FEEDER], capture_output=True, text=True, check=True)

    assert (ended.stdout, ended.stderr) == ("the feeder ended\n", "")
