import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest
from distributed import Client, Event, get_task_stream

from hushfit._core.files import write_files
from hushfit.errors import HushfitError
from hushfit.parallel import on_cluster, run_tasks
from hushfit.report.chart import Chart
from hushfit.samples import write_examples
from tests.commands import invoke

FIT = ["fit", "panels_simulated.csv"]
STUDY = ["study", "panels_simulated.csv", "--settings", "quick.toml"]
SPECTRA = ["fit", "recipes_with_spectra_simulated.csv", "--spectrum", "--model", "linear"]
QUICK = """
split = {repeats = 1}
smote = {clusters = [1], neighbours = [3]}
forest = {trees = 5, min_leaf = [1, 4]}
boosting = {rates = [0.5], max_splits = [1, 4], trees = [5]}
multigene = {genes = [1, 3], depths = [3], population = 40, generations = 12, runs = 2}
audit = {folds = 2}
"""


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    write_examples(tmp_path)
    (tmp_path / "quick.toml").write_text(QUICK, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    # Figures are drawn on this machine either way, and take most of a small run's time.
    monkeypatch.setattr(Chart, "_render", lambda self, **options: b"<svg></svg>")


def outcome(out, *arguments):
    done = invoke(*arguments, "--json", "--out", out)
    assert done.exit_code == 0, done.stderr
    return done.stdout, Path(out, "model.json").read_bytes()


def refusal(address):
    done = invoke(*FIT, "--scheduler", address)
    assert (done.exit_code, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    return message


@pytest.mark.parametrize("command", [STUDY, SPECTRA], ids=["study", "spectra"])
def test_a_cluster_gives_exactly_one_machines_result(cluster, command):
    with Client(cluster.address) as client, get_task_stream(client) as stream:
        there = outcome("there", *command, "--scheduler", cluster.address, "--jobs", "1")
    assert len({task["worker"] for task in stream.data}) == 2
    assert there == outcome("here", *command, "--jobs", "1")


def test_a_fit_is_the_same_when_a_worker_is_killed_midway(cluster):
    def kill_a_busy_worker(client):
        while not (busy := [worker for worker, tasks in client.call_stack().items() if tasks]):
            assert not fitting.done(), fitting.result()
        psutil.Process(client.run(os.getpid)[busy[0]]).kill()

    with Client(cluster.address) as client, ThreadPoolExecutor(1) as pool:
        fitting = pool.submit(outcome, "there", *FIT, "--scheduler", cluster.address)
        kill_a_busy_worker(client)
        there = fitting.result()
        assert len(client.nthreads()) == 1
    assert there == outcome("here", *FIT, "--jobs", "1")


def test_only_work_for_several_cores_leaves_this_machine(cluster):
    with on_cluster(cluster.address):
        assert os.getpid() not in run_tasks([os.getpid] * 4, n_jobs=-1)
        assert run_tasks([os.getpid], n_jobs=1) == [os.getpid()]
    assert run_tasks([os.getpid], n_jobs=-1) == [os.getpid()]


def test_a_cluster_with_other_versions_is_refused(cluster, tmp_path, monkeypatch):
    record = tmp_path / "hushfit-0.0.1.dist-info" / "METADATA"
    write_files({record: "Metadata-Version: 2.1\nName: hushfit\nVersion: 0.0.1\n"})
    monkeypatch.syspath_prepend(tmp_path)
    assert "This machine has hushfit 0.0.1" in refusal(cluster.address)


def test_a_task_that_kills_every_worker_ends_in_a_message(cluster):
    with pytest.raises(HushfitError, match="keep dying"), on_cluster(cluster.address):
        run_tasks([partial(os._exit, 1)], n_jobs=-1)


def test_a_scheduler_without_workers_or_lost_midway_ends_in_a_message(empty_cluster, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("hushfit._core.cluster._WORKER_PATIENCE_S", 0.1)
        assert "has no workers" in refusal(empty_cluster.address)

    def kill(stage, done, total):
        if done:
            empty_cluster.scheduler.kill()

    empty_cluster.staff(1)
    tasks = [int, *[lambda: Event("never set").wait()] * 8]
    with pytest.raises(HushfitError, match="Lost the sch"), on_cluster(empty_cluster.address):
        run_tasks(tasks, n_jobs=-1, progress=kill)


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}"])
def test_an_unreachable_scheduler_gets_one_message(address, monkeypatch):
    monkeypatch.setattr("hushfit._core.cluster._SCHEDULER_PATIENCE_S", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "No Dask scheduler answers" in refusal(address.format(port=closed.getsockname()[1]))


def test_a_missing_extra_gets_one_message(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert '".[dask]"' in refusal(f"tcp://127.0.0.1:{closed.getsockname()[1]}")
