"""The processes that tuning and many runs share their work among."""

import socket
import subprocess
import sys
from contextlib import ExitStack

PATIENCE = 120
PARENT = """
import os, socket, sys
from volition.tune.parallel.workers import workers_for

def work_until_hung_up_on(port):
    socket.create_connection(("127.0.0.1", port)).recv(1)
    os._exit(0)

list(workers_for(work_until_hung_up_on, 2, None).each([int(sys.argv[1])] * 2))
"""


def has_ended(worker):
    """Wait for a worker's connection to close, as it does when the process ends."""
    worker.settimeout(PATIENCE)
    try:
        return worker.recv(1) == b""
    except ConnectionResetError:  # As Windows has it
        return True


def test_workers_end_when_their_parent_is_killed():
    with ExitStack() as stack:
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        server.settimeout(PATIENCE)
        command = [sys.executable, "-c", PARENT, str(server.getsockname()[1])]
        parent = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(parent.kill)
        workers = [stack.enter_context(server.accept()[0]) for _ in range(2)]

        parent.kill()

        assert all(map(has_ended, workers))
