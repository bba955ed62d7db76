"""A fit or a study in a process of its own, which outlives the app and can be ended."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import psutil
from filelock import FileLock

from hushfit._core.files import write_files
from hushfit.app.records import Choices, Job
from hushfit.errors import HushfitError

LOG_FILE = "job.log"
_PID_FILE = "job.pid"
# Process numbers are reused, so a job's own process is known by when it began.
_SAME_START_S = 5
_CHANGING = threading.RLock()


@dataclass(frozen=True, slots=True)
class Runner:
    """Runs one job at a time in a project's folder, and keeps all that it knows there."""

    folder: Path

    def latest(self) -> Job | None:
        with _CHANGING:
            job = Job.read(self.folder)
            if job and job.state == "running" and not self._process():
                # It may have finished between the two looks.
                job = Job.read(self.folder) or job
                return job.but(state="crashed") if job.state == "running" else job
            return job

    def is_busy(self) -> bool:
        job = self.latest()
        return job is not None and job.state == "running"

    def start(self, kind: Literal["fit", "study"], choices: Choices) -> None:
        with _CHANGING:
            if self.is_busy():
                raise HushfitError("This project is already running. Wait, or cancel it first.")
            Job(kind=kind, choices=choices, started=time.time()).write(self.folder)
            worker = psutil.Process(_spawn(self.folder))
            write_files({self.folder / _PID_FILE: f"{worker.pid} {worker.create_time()}"})

    def cancel(self) -> None:
        """End the job and its workers. Results that are being written are finished first."""
        with _CHANGING, FileLock(self.folder / ".lock"):
            if not (self.is_busy() and (process := self._process())):
                return
            for member in _suspended(process):
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            if (job := Job.read(self.folder)) and job.state == "running":
                job.but(state="cancelled").write(self.folder)

    def _process(self) -> psutil.Process | None:
        with suppress(psutil.Error, FileNotFoundError, ValueError):
            pid, began = (self.folder / _PID_FILE).read_text(encoding="utf-8").split()
            process = psutil.Process(int(pid))
            is_ours = abs(process.create_time() - float(began)) < _SAME_START_S
            if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


def _suspended(process: psutil.Process) -> list[psutil.Process]:
    """It and its descendants, each stopped before its children are listed, so that none escapes.

    In a virtual environment on Windows, the first is only a launcher of the one that works.
    """
    try:
        process.suspend()
        return [*(it for child in process.children() for it in _suspended(child)), process]
    except psutil.NoSuchProcess:
        return []


def _spawn(folder: Path) -> int:
    """Start the worker beyond the reach of the terminal: of its Ctrl-C, and of its closing."""
    command = [sys.executable, "-P", "-m", "hushfit.app.worker", str(folder)]
    with (folder / LOG_FILE).open("wb") as log:
        start = partial(subprocess.Popen, command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        if sys.platform == "win32":
            # Its console is its own, and hidden. Some terminals also end a whole group of
            # processes as they close, and not all of those let a process leave the group.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
            try:
                worker = start(creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
            except PermissionError:
                worker = start(creationflags=flags)
        else:
            worker = start(start_new_session=True)
    threading.Thread(target=worker.wait, daemon=True).start()
    return worker.pid
