import json
import subprocess
import sys
import time

import pytest
from distributed import Client

PATIENCE_S = 120


class Cluster:
    """A real scheduler and its workers, each a process that listens on 127.0.0.1 alone."""

    def __init__(self, folder):
        self.folder, self.workers = folder, []
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        for _ in range(20 * PATIENCE_S):
            if card.exists() and card.read_text(encoding="utf-8").endswith("}"):
                break
            time.sleep(0.05)
        self.address = json.loads(card.read_text(encoding="utf-8"))["address"]

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)

    def staff(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        while len(self.workers) < count:
            self.workers.append(self._start("worker", self.address, *options))
        with Client(self.address) as client:
            client.wait_for_workers(count, timeout=PATIENCE_S)

    def close(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # A task is given up at the second worker that dies under it, not the fourth.
        patch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")
        cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.close()


@pytest.fixture
def cluster(running):
    running.staff(2)
    return running


@pytest.fixture
def empty_cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    cluster.close()
