"""Run one job over many tasks: here, on every core, or on a Dask cluster.

Results come in the order of the tasks and rest on nothing else, so where a task ran, and whether it had
to run again after its worker died, changes nothing.
"""

from __future__ import annotations

import logging
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, Self

from volition import limits
from volition.errors import MissingExtraError, UsageError
from volition.worker_process import initialize_worker

Job = Callable[[Any], Any]

_MOST_DEATHS = 4
_PATIENCE = 10.0
"""Seconds to wait for a scheduler."""
_WORKER_CHECK_INTERVAL = 3.0
"""Seconds to wait for a cluster's result before asking whether it has any workers."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workers:
    """Does the tasks in this process. Use it in a `with`."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def each(self, tasks: Sequence[Any]) -> Iterator[Any]:
        """Yield the job's result for each task, in order."""
        return map(self._job, tasks)

    def close(self) -> None:
        """Drop whatever is being worked on. More tasks may follow."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def workers_for(job: Job, count: int | None, cluster: object) -> Workers:
    """Return `count` processes, or one for each core, or the `cluster`: an address or a Dask client."""
    if count is not None and (not isinstance(count, int) or not 1 <= count <= limits.WORKERS):
        raise UsageError(f"workers must be a whole number from 1 to {limits.WORKERS:,}, not {count!r}.")
    if cluster is not None:
        if count is not None:
            raise UsageError("a cluster has its own workers. Give either workers or a cluster.")
        return _ClusterWorkers(job, cluster)
    if getattr(sys, "frozen", False):  # sys.executable is the game, so each worker would start it again.
        if count not in (None, 1):
            logging.getLogger("volition").warning("a frozen program cannot start workers, so it works alone.")
        return Workers(job)
    import loky

    count = count or loky.cpu_count()
    return Workers(job) if count == 1 else _ProcessWorkers(job, count)


def _pickled(job: Job) -> bytes:
    """Return the job's cloudpickle, which can hold lambdas and curves from a script."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError, AttributeError, ValueError) as error:
        raise UsageError(
            f"this cannot be sent to other processes: {error}. Pass workers=1 to stay in this one."
        ) from error


@lru_cache(maxsize=2)
def _unpickled(pickled: bytes) -> tuple[Job, threading.Lock]:
    return pickle.loads(pickled), threading.Lock()


def _run_task(pickled: bytes, task: object) -> Any:
    job, lock = _unpickled(pickled)
    with lock:  # A worker's threads share the job, and it keeps caches.
        return job(task)


_own_job: list[bytes] = []
"""In a worker process: the job that it was started for."""


def _start_worker(pickled: bytes) -> None:
    initialize_worker()
    _own_job.append(pickled)


def _run_own_job(task: object) -> Any:
    return _run_task(_own_job[0], task)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Ignore SIGINT. Processes that start meanwhile inherit that, so Ctrl-C reaches their parent alone."""
    main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if main else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)


class _ProcessWorkers(Workers):
    def __init__(self, job: Job, count: int) -> None:
        self._pickled = _pickled(job)
        self._count = count
        self._pool: Any = None

    def each(self, tasks: Sequence[Any]) -> Iterator[Any]:
        done = deaths = 0
        while done < len(tasks):
            try:
                futures: list[Future[Any]] = [
                    self._running_pool().submit(_run_own_job, task) for task in tasks[done:]
                ]
                for future in futures:
                    yield future.result()
                    done += 1
                    deaths = 0
            except BrokenExecutor as error:
                self.close()
                deaths += 1
                if deaths >= _MOST_DEATHS:
                    raise UsageError(
                        f"a worker process died {deaths} times on the same task. "
                        "Try it with one worker, to see why."
                    ) from error

    def _running_pool(self) -> Any:
        if self._pool is None:
            import loky

            with _ignoring_ctrl_c():
                self._pool = loky.ProcessPoolExecutor(
                    self._count,
                    initializer=_start_worker,
                    initargs=(self._pickled,),
                    env=_ONE_THREAD,
                )
                self._pool.submit(int)  # The first task is what starts them.
        return self._pool

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            with suppress(OSError):
                pool.shutdown(kill_workers=True)


class _ClusterWorkers(Workers):
    def __init__(self, job: Job, cluster: object) -> None:
        try:
            import distributed
        except ImportError as error:
            raise MissingExtraError.of("cluster", "Dask") from error
        if not isinstance(cluster, (str, distributed.Client)) or cluster == "":
            raise UsageError(f"cluster is an address such as tcp://127.0.0.1:8786, not {cluster!r}.")
        self._dask: Any = distributed
        self._cluster = cluster
        self._pickled = _pickled(job)
        self._client: Any = None
        self._job_future: Any = None
        self._connected_client()

    def _connected_client(self) -> Any:
        if self._client is None:
            client = self._cluster
            try:
                if isinstance(client, str):
                    client = self._dask.Client(client, timeout=_PATIENCE, set_as_default=False)
            except (OSError, ValueError) as error:
                raise UsageError(
                    f"no Dask scheduler answers at {self._cluster!r}: {error}. "
                    "Start one with 'dask scheduler', and give the address that it prints."
                ) from error
            self._client = client
            # As a task rather than scattered, so that the scheduler can make it again for a new worker.
            self._job_future = self._client.submit(bytes, self._pickled, pure=False)
        return self._client

    def each(self, tasks: Sequence[Any]) -> Iterator[Any]:
        client = self._connected_client()
        # Pickled, since Dask would search a tuple for tasks of its own.
        pickled_tasks = [pickle.dumps(task) for task in tasks]
        futures = client.map(_run_pickled_task, pickled_tasks, pickled=self._job_future, pure=False)
        try:
            for future in futures:
                self._wait_for(future)
                yield future.result()
        except self._dask.KilledWorker as error:
            raise UsageError("workers died again and again on the same task. See their logs.") from error
        except (ImportError, RuntimeError, OSError, self._dask.client.FutureCancelledError) as error:
            if not _is_cluster_failure(error):
                raise
            raise UsageError(
                f"the cluster failed: {error.__cause__ or error}. Is it still up? "
                "The scheduler needs this Volition, and each worker needs this Volition and the game."
            ) from error

    def _wait_for(self, future: Any) -> None:
        """Wait until a task has ended. If the cluster has no workers meanwhile, say so once."""
        has_warned = False
        while not future.done():
            try:
                future.exception(timeout=_WORKER_CHECK_INTERVAL)  # It returns the job's own errors.
            except TimeoutError:
                if not has_warned and not self._client.nthreads():
                    has_warned = True
                    logging.getLogger("volition").warning(
                        "the cluster has no workers, so this waits for one. Start one with 'dask worker %s'.",
                        self._client.scheduler.address,
                    )

    def close(self) -> None:
        client, self._client, self._job_future = self._client, None, None
        if client is not None and client is not self._cluster:
            client.close()


def _is_cluster_failure(error: BaseException) -> bool:
    """Return whether an error came from the cluster, and not from the job."""
    if hasattr(error, "__notes__"):  # The job has said where it was raised.
        return False
    if isinstance(error, RuntimeError):  # Dask wraps the scheduler's own errors in one.
        return isinstance(error.__cause__, ImportError)
    return True


def _run_pickled_task(task: bytes, pickled: bytes) -> Any:
    return _run_task(pickled, pickle.loads(task))
