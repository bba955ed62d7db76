"""A joblib backend on threads that hands each result over as soon as it is ready.

joblib's own takes 2 ms to start and stop, and looks for results every 10 ms: longer than a search.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from joblib import ParallelBackendBase
from joblib.parallel import ThreadingBackend


class Threads(ParallelBackendBase):
    uses_threads = supports_sharedmem = supports_return_generator = True

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        return int(ThreadingBackend().effective_n_jobs(n_jobs))

    def configure(self, n_jobs: int | None = 1, **_: Any) -> int:
        workers = self.effective_n_jobs(n_jobs)
        self._executor = ThreadPoolExecutor(workers)
        return workers

    def submit(self, func: Callable[[], Any], callback: Callable[[], None]) -> Future[Any]:
        def run() -> Any:
            # Told only after the result is out, joblib would go back to sleep.
            try:
                return func()
            finally:
                callback()

        return self._executor.submit(run)

    def retrieve_result(self, out: Future[Any], timeout: float | None = None) -> Any:
        # On Windows, Ctrl-C cannot break into an endless wait.
        while not out.done():
            wait([out], timeout=0.1)
        return out.result()

    def terminate(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
