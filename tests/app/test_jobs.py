import subprocess
import sys

import httpx
import numpy as np
import psutil
import pytest

from hushfit.app import worker
from hushfit.app.records import Job
from hushfit.app.uploads import Upload, sample
from hushfit.app.workspace import Workspace
from hushfit.errors import HushfitError
from hushfit.fitting import FitSettings
from hushfit.tables import ReadOptions


@pytest.fixture
def project(folder, panels):
    project = Workspace(folder).add_project([Upload("job.csv", panels)], ReadOptions())
    yield project
    project.runner.cancel()


def process_of(project):
    return psutil.Process(int((project.folder / "job.pid").read_text(encoding="utf-8").split()[0]))


def run_here(project, **changes):
    job = Job(kind="fit", choices=project.choices().but(**changes), started=0)
    worker.run(project, job)
    return project.runner.latest()


def test_a_run_outlives_its_app_and_another_can_cancel_it(project, running, folder, client):
    with running(folder) as address:
        httpx.post(
            f"{address}{project.url}/data", data={"run": "study"}, timeout=90, trust_env=False
        )
    process = process_of(project)
    assert "Running the study" in client.get(f"{project.url}/report").text
    assert "The study was cancelled" in client.post(f"{project.url}/cancel").text
    process.wait(30)
    assert not project.has_model


CONSOLE_OF_ITS_OWN = """
import ctypes, pathlib, sys, time
from hushfit.app.jobs import _spawn
worker = _spawn(pathlib.Path(sys.argv[1]))
time.sleep(0.3)
attached = (ctypes.c_uint * 16)()
print(ctypes.windll.kernel32.GetConsoleProcessList(attached, 16) > 0, worker in attached)
"""


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has consoles")
def test_a_run_is_not_among_the_processes_that_close_with_the_apps_console(tmp_path):
    command = [sys.executable, "-c", CONSOLE_OF_ITS_OWN, tmp_path]
    printed = subprocess.check_output(command, creationflags=subprocess.CREATE_NO_WINDOW)
    assert printed.split() == [b"True", b"False"]


def test_a_run_is_not_starved_is_alone_and_says_when_it_crashed(project, client):
    project.runner.start("study", project.choices())
    process = process_of(project)
    assert process.nice() == psutil.Process().nice()
    with pytest.raises(HushfitError, match="already running"):
        project.runner.start("fit", project.choices())
    process.kill()
    process.wait(30)
    assert "stopped unexpectedly" in client.get(f"{project.url}/report").text


def test_cancelling_ends_the_workers_too(project, monkeypatch):
    pipe = subprocess.PIPE
    # The child speaks, since under Wine one that is still being created is in no list of processes.
    child = "import time; print(flush=True); time.sleep(60)"
    parent = f"import subprocess as s, sys; p = s.Popen([sys.executable, '-c', {child!r}]); "
    with subprocess.Popen([sys.executable, "-uc", parent + "p.wait()"], stdout=pipe) as job:
        job.stdout.readline()
        monkeypatch.setattr("hushfit.app.jobs._spawn", lambda folder: job.pid)
        project.runner.start("fit", project.choices())
        project.runner.cancel()
        # Both hold the pipe, so it closes only when both have ended.
        assert job.communicate(timeout=30)[0] == b""
    assert project.runner.latest().state == "cancelled"


def test_a_process_that_only_reuses_the_number_is_left_alone(project):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        Job(kind="fit", choices=project.choices(), started=0).write(project.folder)
        (project.folder / "job.pid").write_text(f"{stranger.pid} 1000.0", encoding="utf-8")
        assert project.runner.latest().state == "crashed"
        project.runner.cancel()
        stranger.communicate(b"\n")
    assert stranger.returncode == 0


def test_a_refusal_is_kept_for_the_page(folder, client):
    rows = "".join(f"{k % 4},{k * k % 7},{k - 5.5}\n" for k in range(12))
    project = Workspace(folder).add_project(
        [Upload("signed.csv", f"a,b,y\n{rows}".encode())], ReadOptions()
    )
    assert run_here(project, fit=FitSettings(model="log-log")).state == "refused"
    assert "logarithm" in client.get(f"{project.url}/report").text


def test_the_first_search_says_that_it_compiles(project, monkeypatch):
    def stop(*args, **options):
        raise InterruptedError

    monkeypatch.setattr("hushfit._search.genetic.is_compiled", lambda: False)
    monkeypatch.setattr("hushfit.fitting.fit", stop)
    with pytest.raises(InterruptedError):
        run_here(project, fit=FitSettings(model="multigene"))
    assert "compiles the search" in Job.read(project.folder).message


def test_a_formula_without_skill_is_flagged_on_its_calculator(folder, client, mortar):
    noise = np.random.default_rng(3).normal(size=(12, 3)).round(2)
    rows = "\n".join(["a,b,y", *(",".join(map(str, row)) for row in noise)])
    project = Workspace(folder).add_project([Upload("noise.csv", rows.encode())], ReadOptions())
    run_here(project, fit=FitSettings(model="quadratic"))
    assert "Do not use it to choose recipes" in client.get(project.url).text
    mortar.save(project.folder / "model.json")
    assert "Do not use it" not in client.get(project.url).text


def test_a_spectrum_model_shows_its_curves(folder, client):
    table = sample("recipes_with_spectra_simulated.csv")
    project = Workspace(folder).add_project([table], ReadOptions())
    assert "Rw is rated from the bands" in client.get(f"{project.url}/data").text
    assert run_here(project, spectrum=True, fit=FitSettings(model="linear")).state == "finished"
    model = project.slicer().model
    recipe = {f"input-{at}": value for at, value in enumerate(model.specimens.X[4])}
    rw = int(model.predict(model.specimens.X[4:5])[0])
    for shown in (
        client.get(project.url, params=recipe),
        client.get(f"{project.url}/answer/{project.model_version}", params=recipe),
        client.post(f"{project.url}/predict", files={"files": ("all.csv", table.content)}),
    ):
        assert f"(C; C<sub>tr</sub>) = {rw} (" in shown.text
        assert "Nearest specimen, measured: Sim05" in shown.text
    assert "so no curve" in client.get(project.url, params={"input-0": "900"}).text
    assert "more than a formula" in client.get(f"{project.url}/downloads").text
    request = {"rating": "Rw+Ctr", "at-least": "20"}
    designed = client.get(f"{project.url}/design", params=request).text
    assert "Rw+Ctr (dB) of at least 20" in designed
    assert "Predicted R against frequency" in designed
