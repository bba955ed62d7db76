"""How long the calculator takes to answer a slider, alone and while a fit runs.

    python benchmarks/app_latency.py

It starts `hushfit app` and the Chromium on PATH. Each time runs from the slider's event until
the answer, the curves and the map are replaced and laid out. All tables are simulated.
"""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright
from speed_app import serving

from hushfit.app.uploads import Upload, sample
from hushfit.app.workspace import Workspace
from hushfit.fitting import FitSettings, fit
from hushfit.fitting.spectra import fit_spectrum
from hushfit.tables import ReadOptions

MOVES = 200
RESULTS = ("Strength (MPa)", "Slump (mm)", "Shrinkage (%)")
DRAG = """async (moves) => {
  const slider = document.querySelector("[type=range]"), times = [];
  for (let move = 0; move < moves; move++) {
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const began = performance.now();
    slider.value = Number(slider.min) + (slider.max - slider.min) * (move % 50) / 49;
    const answered = new Promise((resolve) =>
      document.addEventListener("htmx:finally:request", resolve, { once: true }));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    if ((await answered).detail.ctx.status !== "swapped") throw new Error("No answer");
    document.body.getBoundingClientRect();
    times.push(performance.now() - began);
  }
  return times;
}"""


def simulated(rows, inputs, results=1):
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 10, (rows, inputs))
    y = X[:, :results] * X[:, [1]] + X.sum(axis=1)[:, None] + rng.normal(size=(rows, results))
    header = [*(f"x{index} (mm)" for index in range(inputs)), *RESULTS[:results]]
    lines = [header, *np.column_stack([X, y]).round(2).astype(str)]
    name = f"{inputs}-inputs-{results}-results-{rows}-rows.csv"
    return Upload(name, "\n".join(map(",".join, lines)).encode())


def fitted(workspace, table, model, workflow=fit):
    project = workspace.add_project([table], ReadOptions())
    choices = project.choices()
    dataset = project.dataset(project.table(choices), choices)
    workflow(dataset, FitSettings(model=model), n_jobs=-1).model.save(project.folder / "model.json")
    return project


def drag(page, url):
    page.goto(url)
    return "{:5.0f} {:5.0f}".format(*np.percentile(page.evaluate(DRAG, MOVES), [50, 95]))


def drag_while_fitting(page, url, busy):
    """A fit that ends early would flatter the figure, so it is an error."""
    busy.runner.start("fit", busy.choices())
    try:
        while busy.runner.is_busy() and busy.runner.latest().stage == "Starting":
            time.sleep(0.2)
        times = drag(page, url)
        assert busy.runner.is_busy(), f"The fit {busy.runner.latest().state} before the drag ended."
        return times
    finally:
        busy.runner.cancel()


def main(folder):
    workspace = Workspace(folder)
    projects = [
        workspace.built_in,
        fitted(workspace, sample("panels_simulated.csv"), "formula"),
        fitted(workspace, sample("recipes_with_spectra_simulated.csv"), "linear", fit_spectrum),
        fitted(workspace, simulated(40, 4, results=3), "formula"),
        fitted(workspace, simulated(400, 10), "quadratic"),
        fitted(workspace, simulated(200, 50), "linear"),
    ]
    busy = workspace.add_project([simulated(30_000, 20)], ReadOptions())
    with serving(folder) as (_, address), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        print(f"{'Median and 95th percentile, ms':34} {'alone':>11}   {'during a fit':>11}")
        for project in projects:
            url = address + project.url
            alone, loaded = drag(page, url), drag_while_fitting(page, url, busy)
            print(f"{project.name:34} {alone}    {loaded}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
