import threading
from functools import partial

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from hushfit.errors import TableError
from hushfit.parallel import checkpoint, run_tasks

PATIENCE_S = 30


def test_results_keep_the_tasks_order_whichever_ends_first():
    second_ended = threading.Event()
    tasks = [partial(second_ended.wait, PATIENCE_S), second_ended.set]
    assert run_tasks(tasks, n_jobs=2) == [True, None]


def test_progress_counts_every_task():
    told = []
    run_tasks([int, int], n_jobs=2, progress=lambda *step: told.append(step), stage="Adding")
    assert told == [("Adding", 0, 2), ("Adding", 1, 2), ("Adding", 2, 2)]


def test_tasks_within_a_task_stay_on_its_thread():
    def outer():
        return set(run_tasks([threading.get_ident] * 4, n_jobs=2)) == {threading.get_ident()}

    assert run_tasks([outer, outer], n_jobs=2) == [True, True]


def test_linear_algebra_has_one_thread_in_a_task_and_gets_the_rest_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    run_tasks([])
    with threadpool_limits(2):
        before = threads()
        assert all(inside <= {1} for inside in run_tasks([threads, threads], n_jobs=2))
        assert threads() == before


def test_a_tasks_error_reaches_the_caller_as_itself():
    def refuse():
        raise TableError("row 3")

    with pytest.raises(TableError, match="row 3"):
        run_tasks([int, refuse], n_jobs=2)


@pytest.mark.filterwarnings("ignore:.*tasks which were still being processed")
def test_an_interrupt_ends_every_running_task_and_the_next_call_works():
    started, ended = threading.Semaphore(0), []

    def endless():
        started.release()
        try:
            for _ in range(100 * PATIENCE_S):
                checkpoint()
                threading.Event().wait(0.01)
        except InterruptedError:
            ended.append(True)
            raise

    def interrupt(stage, done, total):
        if done:
            assert all(started.acquire(timeout=PATIENCE_S) for _ in range(2))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_tasks([int, *[endless] * 6], n_jobs=2, progress=interrupt)
    assert ended == [True, True]
    assert run_tasks([checkpoint, int], n_jobs=2) == [None, 0]


def test_no_jobs_at_all_is_refused():
    with pytest.raises(ValueError, match="n_jobs == 0"):
        run_tasks([int], n_jobs=0)
