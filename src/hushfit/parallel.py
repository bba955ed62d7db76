"""All parallel work: independent tasks, run through joblib, that stop when interrupted."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from hushfit.errors import HushfitError

Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Told the stage in plain words, the steps done and the steps in all."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller who is not watching."""


class _Batch:
    """Lets tasks on threads see that their caller has gone."""

    def __init__(self) -> None:
        self.abandoned = False
        self.running: set[int] = set()


_current = threading.local()
_cluster: ContextVar[Any] = ContextVar("cluster", default=None)


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within this block, work that may use several cores goes to the Dask scheduler there."""
    if find_spec("distributed") is None:
        raise HushfitError(
            "A cluster needs Dask, which is not installed. In the folder of hushfit's source, "
            'run: pip install ".[dask]"'
        )
    from hushfit._core.cluster import cluster_backend

    with cluster_backend(address) as backend:
        token = _cluster.set(backend)
        try:
            yield
        finally:
            _cluster.reset(token)


def checkpoint() -> None:
    """End the running task if its caller was interrupted. Long tasks call this often."""
    batch = getattr(_current, "batch", None)
    if batch is not None and batch.abandoned:
        raise InterruptedError


def run_tasks(
    tasks: Sequence[Callable[[], Result]],
    *,
    n_jobs: int | None = 1,
    progress: Progress = no_progress,
    stage: str = "",
) -> list[Result]:
    """Run each task, usually a `functools.partial`, and return the results in order.

    Each task carries its own seed, and linear algebra runs on one thread, so the results do not
    depend on `n_jobs`. Tasks started from within a task run one after another. Unless `n_jobs`
    is 1, tasks and results must serialise, since they may travel to a cluster.
    """
    if getattr(_current, "batch", None) is not None:
        return [_run_next(task) for task in tasks]
    cluster = None if n_jobs == 1 else _cluster.get()
    run = delayed(_run_on_worker if cluster else _run_in_batch)
    batch = _Batch()
    results: list[Result] = []
    progress(stage, 0, len(tasks))
    try:
        with _thread_pools().limit(limits=1):
            pool = Parallel(
                n_jobs,
                cluster or "threading",
                return_as="generator",
                batch_size=1,
                pre_dispatch="all",
            )
            for result in pool(run(task, batch) for task in tasks):
                results.append(result)
                progress(stage, len(results), len(tasks))
    finally:
        batch.abandoned = True
        # Python aborts if it exits while a thread is inside C++ code.
        while batch.running:
            time.sleep(0.01)
    return results


def _run_on_worker(task: Callable[[], Result], batch: _Batch) -> Result:
    # Never restored, since the worker's other threads may be in the middle of a task.
    _thread_pools().limit(limits=1)
    # Otherwise scikit-learn would send each tree of a forest back to the scheduler.
    with parallel_config(backend="sequential"):
        return _run_in_batch(task, batch)


def _run_in_batch(task: Callable[[], Result], batch: _Batch) -> Result:
    _current.batch = batch
    try:
        batch.running.add(threading.get_ident())
        return _run_next(task)
    finally:
        batch.running.discard(threading.get_ident())
        _current.batch = None


def _run_next(task: Callable[[], Result]) -> Result:
    checkpoint()
    return task()


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy has its own BLAS, which must be loaded to be found.

    return ThreadpoolController()
