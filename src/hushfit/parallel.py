"""All parallel work: independent tasks, run through joblib, that stop when interrupted."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, TypeVar

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Told the stage in plain words, the steps done and the steps in all."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller who is not watching."""


class _Batch:
    """Lets tasks on threads see that their caller has gone. Processes are ended by joblib."""

    def __init__(self) -> None:
        self.abandoned = False
        self.running: set[int] = set()


_current = threading.local()


def checkpoint() -> None:
    """End the running task if its caller was interrupted. Long tasks call this often."""
    batch = getattr(_current, "batch", None)
    if batch is not None and batch.abandoned:
        raise InterruptedError


def run_tasks(
    tasks: Sequence[Callable[[], Result]],
    *,
    n_jobs: int | None = 1,
    prefer: Literal["threads", "processes"] = "threads",
    progress: Progress = no_progress,
    stage: str = "",
) -> list[Result]:
    """Run each task, usually a `functools.partial`, and return the results in order.

    Each task carries its own seed, and linear algebra runs on one thread, so the results do not
    depend on `n_jobs`. Tasks started from within a task run one after another.
    """
    if getattr(_current, "batch", None) is not None:
        return [_run_next(task) for task in tasks]
    batch = _Batch()
    results: list[Result] = []
    progress(stage, 0, len(tasks))
    try:
        with _thread_pools().limit(limits=1):
            pool = Parallel(n_jobs=n_jobs, prefer=prefer, return_as="generator")
            for result in pool(delayed(_run_in_batch)(task, batch) for task in tasks):
                results.append(result)
                progress(stage, len(results), len(tasks))
    finally:
        batch.abandoned = True
        # Python aborts if it exits while a thread is inside C++ code.
        while batch.running:
            time.sleep(0.01)
    return results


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
