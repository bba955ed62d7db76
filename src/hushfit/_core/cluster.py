"""A Dask cluster as a joblib backend. Importing this needs the `dask` extra."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from distributed import Client, KilledWorker
from distributed.comm import CommClosedError
from distributed.utils import silence_logging_cmgr
from joblib._dask import DaskDistributedBackend

from hushfit.errors import HushfitError

_SCHEDULER_PATIENCE_S = 5
_WORKER_PATIENCE_S = 30
# These decide the numbers, and the layout of the objects that travel.
_SAME_EVERYWHERE = ("hushfit", "joblib", "numba", "numpy", "scikit-learn", "scipy")


class _Backend(DaskDistributedBackend):
    def effective_n_jobs(self, n_jobs: int) -> int:
        # Told of one core, joblib would keep the work on this machine.
        return max(2, sum(self.client.nthreads().values()))

    def submit(self, func: Any, callback: Callable[[Any], object]) -> Future[Any]:
        # joblib waits for ever on a task that Dask gives up, such as one that kills its workers.
        future = super().submit(func, callback)
        future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
        return future


@contextmanager
def cluster_backend(address: str) -> Iterator[DaskDistributedBackend]:
    """A backend on the scheduler at `address`. Leaving withdraws the tasks still waiting there."""
    with silence_logging_cmgr(logging.CRITICAL), _connect(address) as client:
        try:
            _await_a_worker(client, address)
            _check_versions(client, address)
            yield _Backend(client=client)
        except KilledWorker as error:
            raise HushfitError(
                f"The workers at {address} keep dying on one task. Give them more memory."
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise HushfitError(
                f"Lost the scheduler at {address}. Restart it, and run the command again."
            ) from error


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=_SCHEDULER_PATIENCE_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HushfitError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
            "printed, as tcp://HOST:PORT."
        ) from error


def _await_a_worker(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_PATIENCE_S)
    except TimeoutError as error:
        raise HushfitError(
            f"The scheduler at {address} has no workers. Start one with `dask worker {address}`."
        ) from error


def _check_versions(client: Client, address: str) -> None:
    for package in _SAME_EVERYWHERE:
        ours = version(package)
        try:
            theirs = {*client.run(version, package).values()}
            theirs.add(client.run_on_scheduler(version, package))
        except PackageNotFoundError:
            theirs = {"none"}
        if others := sorted(theirs - {ours}):
            raise HushfitError(
                f"This machine has {package} {ours}, but part of the cluster at {address} has "
                f"{others[0]}. Install the same versions for the scheduler and every worker."
            )
