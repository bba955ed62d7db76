"""The app's actions that benchmarks/speed.py times, as the requests that its pages send."""

import subprocess
import time
from contextlib import contextmanager
from functools import partial

import httpx
import psutil
from simulated_panels import LABELS
from speed_commands import EXPORTS, HUSHFIT
from speed_lab import Lab

from hushfit.app.workspace import Workspace

FIT, STUDY, RATE = "Fit, until the report is there", "Study, without the audit", "Rate spectra"
FIT_THREE = "Fit three results"
GOAL = {"at-least": 25, "goal": f"least:{LABELS[1]}"}
WISH = GOAL | {"result-1-at-least": 2, "result-2-at-most": 1.1}
PLAN = {
    f"{field}-{row}": text
    for row, name in enumerate("abcd")
    for field, text in (("name", name), ("from", 0), ("to", 1))
}


@contextmanager
def serving(folder):
    """A running `hushfit app`, and its address."""
    command = [*HUSHFIT, "app", "--no-browser", "--port", "0", "--folder", folder]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as app:
        try:
            yield app, app.stdout.readline().split()[-1].rstrip("/")
        finally:
            app.terminate()


def page(path, after=FIT, **query):
    """A page of the project that an earlier job made."""
    return lambda lab: partial(lab.ask, "GET", lab[after].url + path, params=query)


def run(kind, table="panels.csv"):
    def start_and_wait(lab, project):
        lab.ask("POST", f"{project.url}/data", data={"run": kind})
        while project.runner.is_busy() or lab.server.children():
            time.sleep(0.05)
        assert project.runner.latest().state == "finished"
        return project

    return lambda lab: partial(start_and_wait, lab, lab.new_project(table))


def cancel(lab):
    project = lab.new_project()
    lab.ask("POST", f"{project.url}/data", data={"run": "fit"})
    return partial(lab.ask, "POST", f"{project.url}/cancel")


def add_batch(lab):
    url = f"{lab.new_project().url}/tables"
    header, *rows = (lab.folder / "panels.csv").read_text(encoding="utf-8").splitlines()
    # A leading 1 makes each panel 100 mm thicker, and so a new specimen.
    cells = "\n".join([header, *(f"1{row}" for row in rows)])
    return partial(lab.ask, "POST", url, data={"cells": cells})


def slide(lab):
    project = lab[FIT]
    url = f"{project.url}/answer/{project.model_version}"
    return partial(lab.ask, "GET", url, params={"input-1": 900})


def export_all(lab):
    urls = [f"{lab[FIT].url}/export/{to}" for to in EXPORTS]
    return lambda: [lab.ask("GET", url) for url in urls]


JOBS = {
    "Start, until the first page": lambda lab: lab.start,
    "Drop a table": lambda lab: partial(lab.upload, "/projects", lab.folder / "panels.csv"),
    "Paste a batch": add_batch,
    "Change a choice on the Data page": lambda lab: partial(
        lab.ask, "POST", f"{lab.new_project().url}/data", data={"target": "Rw (dB)"}
    ),
    FIT: run("fit"),
    FIT_THREE: run("fit", "results.csv"),
    STUDY: run("study"),
    "Cancel a run": cancel,
    "Report page": page("/report"),
    "The report itself": page("/report/shown"),
    "Open a saved model": lambda lab: partial(
        lab.upload, "/models", lab[FIT].folder / "model.json"
    ),
    "Calculator page": page(""),
    "Move a slider": slide,
    "Predict a table": lambda lab: partial(
        lab.upload, f"{lab[FIT].url}/predict", lab.folder / "recipes.csv"
    ),
    "Design a recipe": page("/design", **GOAL),
    "The same, with the cost of each target": page("/design", **GOAL, curve="on"),
    "Next specimens": page("/next", count=5),
    "Design for three results": page("/design", FIT_THREE, **WISH),
    "Its report": page("/design/report", FIT_THREE, **WISH),
    "Next specimens for three results": page("/next", FIT_THREE, **WISH),
    "Plan 20 specimens": lambda lab: partial(
        lab.ask, "GET", "/plan", params={**PLAN, "count": lab.plan_size}
    ),
    "Downloads page": page("/downloads"),
    "Download the model": page("/files/model.json"),
    "Download all seven exports": export_all,
    "Download the study's tables": page("/files/tables.xlsx", STUDY),
    "Download the study's figures": page("/files/figures.zip", STUDY),
    RATE: lambda lab: partial(lab.upload, "/spectra", lab.folder / "spectra.csv"),
    "Open their sheets": lambda lab: partial(lab.ask, "GET", f"{lab[RATE].url}/ratings.html"),
    "List the projects": lambda lab: partial(lab.ask, "GET", "/projects"),
}


class App(Lab):
    TITLE, JOBS = "App action", JOBS

    def __init__(self, folder, stack):
        super().__init__(folder, stack)
        self.workspace, self.stack = Workspace(folder / "work"), stack
        self.servers = []
        self.start()

    def start(self):
        app, address = self.stack.enter_context(serving(self.workspace.folder))
        self.server = psutil.Process(app.pid)
        self.servers.append(self.server)
        options = {"follow_redirects": True, "timeout": None, "trust_env": False, "verify": False}
        self.client = self.stack.enter_context(httpx.Client(base_url=address, **options))
        self.ask("GET", "/")

    def cpu_clock(self):
        """Of the app and its finished runs. Linux's clock for a process is finer than psutil's."""
        return sum(
            time.clock_gettime(~server.pid << 3 | 2) + sum(server.cpu_times()[2:4])
            for server in self.servers
        )

    def ask(self, method, url, **options):
        response = self.client.request(method, url, **options).raise_for_status()
        assert b"aria-invalid" not in response.content, f"{url} refused its form."
        return response

    def upload(self, url, path):
        return self.ask("POST", url, files={"files": (path.name, path.read_bytes())})

    def new_project(self, table="panels.csv"):
        landed = self.upload("/projects", self.folder / table).url
        return self.workspace.project(landed.path.split("/")[2])
