import html
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from hushfit._core.columns import Column
from hushfit.app.uploads import sample
from hushfit.app.workspace import Workspace
from hushfit.estimators.regressions import RegressionFamily
from hushfit.tables import Dataset

# Only a failing test waits this long. A first study also compiles the search.
PATIENCE_S = 180


@contextmanager
def _running(folder):
    command = [sys.executable, "-m", "hushfit", "app", "--no-browser", "--port", "0"]
    with subprocess.Popen([*command, "--folder", folder], stdout=subprocess.PIPE, text=True) as app:
        try:
            yield app.stdout.readline().split()[-1].rstrip("/")
        finally:
            app.terminate()


@pytest.fixture(scope="session")
def running():
    """Runs `hushfit app` on a folder, and gives its address."""
    return _running


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("app") / "work"


@pytest.fixture(scope="session")
def address(folder):
    with _running(folder) as address:
        yield address
    for project in Workspace(folder).projects():
        project.runner.cancel()


@pytest.fixture(scope="session")
def client(address):
    options = {"follow_redirects": True, "timeout": PATIENCE_S, "trust_env": False}
    with httpx.Client(base_url=address, **options) as client:
        yield client


@pytest.fixture(scope="session")
def faults():
    """Gives a page's messages, by the field that they stand beside."""

    def find(response):
        found = re.findall(r'id="([^"]+)-error" role="alert">([^<]+)<', response.text)
        return {name: html.unescape(message) for name, message in found}

    return find


@pytest.fixture(scope="session")
def panels():
    return sample("panels_simulated.csv").content


@pytest.fixture(scope="session")
def saved_model(folder):
    """Puts a linear model in the work folder, as `hushfit fit --out` would."""

    def save(name, inputs, X, y):
        inputs = tuple(Column(it) if isinstance(it, str) else it for it in inputs)
        names = tuple(f"S{row}" for row in range(len(y)))
        data = Dataset(inputs=inputs, target=Column("Strength (MPa)"), X=X, y=y, specimens=names)
        model = RegressionFamily().fit_dataset(data).model_
        model.save(folder / name / "model.json")
        return model

    return save


@pytest.fixture(scope="session")
def mortar(saved_model):
    """Strength = 10 + 2 Sand − 8 Water + 5 [Binder = lime], with a little noise."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform((1, 0.2), (9, 1.8), (40, 2)).round(2), np.arange(40) % 2])
    y = 10 + X @ (2, -8, 5) + rng.normal(0, 0.2, 40)
    inputs = ["Sand (kg)", "Water (l)", Column("Binder", ("cement", "lime"))]
    return saved_model("mortar", inputs, X, y)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    """Any test fails if its page logs an error, opens a dialog or asks for another address."""
    context = browser.new_context(base_url=address, viewport={"width": 1280, "height": 800})
    faults, requested = [], []
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda request: requested.append(request.url))
    yield context.new_page()
    context.close()
    assert faults == []
    assert requested
    assert [url for url in requested if not url.startswith(f"{address}/")] == []


@pytest.fixture
def finished(page):
    """Waits for a run to end, and gives its report."""

    def wait():
        page.wait_for_url("**/report")
        expect(page.locator("#job")).to_have_count(0, timeout=1000 * PATIENCE_S)
        expect(page.locator("iframe, [role=status]")).to_have_attribute("title", "The report")
        return page.frame_locator("iframe")

    return wait
