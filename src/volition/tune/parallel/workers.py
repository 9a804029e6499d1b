"""Run one job over many tasks: here, on every core, or on a Dask cluster.

Results come in the order of the tasks and rest on nothing else, so where a task ran, and whether it had
to run again after its worker died, changes nothing.
"""

from __future__ import annotations

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, Self

from volition.errors import MissingExtraError, UsageError

Job = Callable[[Any], Any]

_MOST_DEATHS = 4
_PATIENCE = 10.0
"""Seconds to wait for a scheduler."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workers:
    """Does the tasks in this process. Use it in a `with`."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def each(self, tasks: Sequence[Any]) -> Iterator[Any]:
        return map(self._job, tasks)

    def close(self) -> None:
        """Drop whatever is being worked on. More tasks may follow."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def workers_for(job: Job, count: int | None, cluster: object) -> Workers:
    """`count` processes, or one for each core; or the `cluster`, an address or a Dask client."""
    if count is not None and (not isinstance(count, int) or count < 1):
        raise UsageError(f"workers must be a whole number from 1, not {count!r}.")
    if cluster is not None:
        if count is not None:
            raise UsageError("a cluster has its own workers. Give either workers or a cluster.")
        return _Cluster(job, cluster)
    import loky

    count = count or loky.cpu_count()
    return Workers(job) if count == 1 else _Processes(job, count)


def _packed(job: Job) -> bytes:
    """With cloudpickle, so that lambdas, and curves from a script, travel too."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError, AttributeError, ValueError) as error:
        raise UsageError(
            f"this cannot be sent to other processes: {error}. Pass workers=1 to stay in this one."
        ) from error


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> tuple[Job, threading.Lock]:
    return pickle.loads(packed), threading.Lock()


def _do(packed: bytes, task: object) -> Any:
    job, lock = _unpacked(packed)
    with lock:  # A worker's threads share the job, and it keeps caches.
        return job(task)


_own_job: list[bytes] = []
"""In a worker process: the job that it was started for."""


def _take_up(packed: bytes, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _own_job.append(packed)
    threading.Thread(target=_outlive_no, args=(parent,), daemon=True).start()


def _outlive_no(parent: int) -> None:
    """A parent that is killed cannot end its workers."""
    while os.name != "posix" or os.getppid() == parent:
        time.sleep(1.0)
    os._exit(1)


def _do_own(task: object) -> Any:
    return _do(_own_job[0], task)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes that start meanwhile inherit the deafness, so Ctrl-C reaches their parent alone."""
    main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if main else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)


class _Processes(Workers):
    def __init__(self, job: Job, count: int) -> None:
        self._packed, self._count = _packed(job), count
        self._pool: Any = None

    def each(self, tasks: Sequence[Any]) -> Iterator[Any]:
        done = deaths = 0
        while done < len(tasks):
            try:
                futures: list[Future[Any]] = [self._started().submit(_do_own, task) for task in tasks[done:]]
                for future in futures:
                    yield future.result()
                    done, deaths = done + 1, 0
            except BrokenExecutor as error:
                self.close()
                if (deaths := deaths + 1) >= _MOST_DEATHS:
                    raise UsageError(
                        f"a worker process died {deaths} times on the same task. "
                        "Try it with one worker, to see why."
                    ) from error

    def _started(self) -> Any:
        if self._pool is None:
            import loky

            with _deaf_to_ctrl_c():
                self._pool = loky.ProcessPoolExecutor(
                    self._count, initializer=_take_up, initargs=(self._packed, os.getpid()), env=_ONE_THREAD
                )
                self._pool.submit(int)  # The first task is what starts them.
        return self._pool

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            with suppress(OSError):
                pool.shutdown(kill_workers=True)


class _Cluster(Workers):
    def __init__(self, job: Job, cluster: object) -> None:
        try:
            import distributed
        except ImportError as error:
            raise MissingExtraError.of("cluster", "Dask") from error
        if not isinstance(cluster, (str, distributed.Client)) or cluster == "":
            raise UsageError(f"cluster is an address such as tcp://127.0.0.1:8786, not {cluster!r}.")
        self._dask: Any = distributed
        self._given, self._packed = cluster, _packed(job)
        self._client: Any = None
        self._sent: Any = None
        self._connected()

    def _connected(self) -> Any:
        if self._client is None:
            client = self._given
            try:
                if isinstance(client, str):
                    client = self._dask.Client(client, timeout=_PATIENCE, set_as_default=False)
            except (OSError, ValueError) as error:
                raise UsageError(
                    f"no Dask scheduler answers at {self._given!r}: {error}. "
                    "Start one with 'dask scheduler', and give the address that it prints."
                ) from error
            self._client = client
            # As a task rather than scattered, so that the scheduler can make it again for a new worker.
            self._sent = self._client.submit(bytes, self._packed, pure=False)
        return self._client

    def each(self, tasks: Sequence[Any]) -> Iterator[Any]:
        client = self._connected()
        # Pickled, since Dask would search a tuple for tasks of its own.
        parcels = [pickle.dumps(task) for task in tasks]
        futures = client.map(_do_parcel, parcels, packed=self._sent, pure=False)
        try:
            for future in futures:
                yield future.result()
        except self._dask.KilledWorker as error:
            raise UsageError("workers died again and again on the same task. See their logs.") from error
        except (ModuleNotFoundError, self._dask.client.FutureCancelledError, OSError) as error:
            raise UsageError(
                f"the cluster failed: {error}. Is it still up, with this Volition on every worker?"
            ) from error

    def close(self) -> None:
        client, self._client, self._sent = self._client, None, None
        if client is not None and client is not self._given:
            client.close()


def _do_parcel(parcel: bytes, packed: bytes) -> Any:
    return _do(packed, pickle.loads(parcel))
