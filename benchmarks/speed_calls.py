"""The documented calls that benchmarks/speed.py times, in a process that has warmed up."""

import time
from copy import deepcopy
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from simulated_panels import BANDS_HZ
from speed_commands import EXPORTS
from speed_lab import Lab

import hushfit
from hushfit import study as steps
from hushfit.acoustics import physics
from hushfit.acoustics.rating import RATINGS
from hushfit.acoustics.uncertainty import band_uncertainties, rating_uncertainty
from hushfit.design.limits import Limits
from hushfit.design.plan import PlanRequest, first_plan
from hushfit.design.recipes import design
from hushfit.design.request import DesignRequest, Target
from hushfit.design.suggestions import SuggestRequest, suggest
from hushfit.design.tradeoff import trade_off
from hushfit.estimators.regressions import RegressionFamily
from hushfit.estimators.trees import BaggedTrees, LSBoost, RegressionTree
from hushfit.explain import explain, residual_statistics
from hushfit.export import export
from hushfit.fitting import fit
from hushfit.fitting.spectra import fit_spectrum
from hushfit.measurements.band_files import read_spectra
from hushfit.measurements.levels import reduce_levels
from hushfit.measurements.panels import load_dataset
from hushfit.measurements.results import rate_spectra
from hushfit.report.acoustics import rating_pages
from hushfit.report.fit import write_fit
from hushfit.report.study import write_study
from hushfit.report.tradeoff import trade_off_chart
from hushfit.validation import rmse_difference

REQUEST = DesignRequest(target=Target(at_least=25), minimize="density")
WINDOW = physics.Window.square(0.8)
RANGES = Limits(ranges=tuple(f"{name}=0..1" for name in "abcd"))


def fitting(estimator):
    return lambda lab: partial(deepcopy(estimator).fit, lab.data.X, lab.data.y)


def step(function, **options):
    return lambda lab: partial(function, lab["`search_splits`"].partition, **options)


def compare_errors(lab):
    y, held_out = lab.data.y, lab["`fit`"].held_out
    rivals = [held_out[name].predicted for name in ("formula", "linear")]
    return partial(rmse_difference, y, *rivals, np.arange(len(y)))


def load(lab):
    lab["`save`"]
    return partial(hushfit.load, lab.folder / "saved.json")


def answer_spectra(lab):
    model = lab["`fit_spectrum`"].model
    return lambda: model.answer_spectra(lab.recipes, model.answer(lab.recipes)).ratings()


def adapt_spectra(lab):
    model = lab["`fit_spectrum`"].model
    return lambda: model.rated("Rw+Ctr").scaled(10).answer(lab.recipes)


def rate(lab):
    """A rating works out each figure when it is first read."""
    values, figures = lab["`read_spectra`"].values, attrgetter(*RATINGS)
    return lambda: figures(hushfit.rate(BANDS_HZ, values))


def draw_trade_off(lab):
    chart = trade_off_chart(lab["`trade_off`"])
    return lambda: chart.svg


JOBS = {
    "`FormulaRegressor.fit`": fitting(hushfit.FormulaRegressor(random_state=0)),
    "Its first `predict_interval`": lambda lab: partial(
        deepcopy(lab["`FormulaRegressor.fit`"]).predict_interval, lab.data.X
    ),
    "Its `predict`": lambda lab: partial(lab["`FormulaRegressor.fit`"].predict, lab.recipes),
    "`MultigeneRegressor.fit`": fitting(hushfit.MultigeneRegressor(random_state=0)),
    "`LawRegressor.fit`": fitting(hushfit.LawRegressor(formula="a*lg(x1*x2) + b*x3^n")),
    "`RegressionFamily.fit`": fitting(RegressionFamily("quadratic")),
    "`RegressionTree.fit`": fitting(RegressionTree()),
    "`BaggedTrees.fit`": fitting(BaggedTrees()),
    "`LSBoost.fit`": fitting(LSBoost()),
    "`load_dataset`": lambda lab: partial(load_dataset, [lab.folder / "panels.csv"]),
    "`fit`": lambda lab: partial(fit, lab.data, n_jobs=-1),
    "`write_fit`": lambda lab: partial(write_fit, lab["`fit`"], lab.empty_folder()),
    "`save`": lambda lab: partial(lab.model.save, lab.folder / "saved.json"),
    "`load`": load,
    "A model's `predict`": lambda lab: partial(lab.model.predict, lab.recipes),
    "A model's `predict_interval`": lambda lab: partial(lab.model.predict_interval, lab.recipes),
    "A model's `answer`": lambda lab: partial(lab.model.answer, lab.recipes),
    "`export`, all seven kinds": lambda lab: partial(
        list, map(partial(export, lab.model), EXPORTS)
    ),
    "`explain`": lambda lab: partial(explain, lab.model.evaluate, lab.data.X, lab.data.inputs),
    "`residual_statistics`": lambda lab: partial(
        residual_statistics, lab.data.y - lab.model.evaluate(lab.data.X)
    ),
    "`rmse_difference`": compare_errors,
    "`design`": lambda lab: partial(design, lab.model, REQUEST),
    "`trade_off`": lambda lab: partial(trade_off, lab.model, REQUEST),
    "`trade_off_chart`, as SVG": draw_trade_off,
    "`suggest`": lambda lab: partial(suggest, lab.model, SuggestRequest()),
    "`first_plan`, 20 specimens": lambda lab: partial(
        first_plan, PlanRequest(limits=RANGES, count=lab.plan_size)
    ),
    "`read_spectra`": lambda lab: partial(read_spectra, lab.folder / "spectra.csv"),
    "`hushfit.rate`": rate,
    "`rate_spectra`": lambda lab: partial(rate_spectra, lab["`read_spectra`"]),
    "`rating_pages`": lambda lab: partial(rating_pages, lab["`rate_spectra`"]),
    "`reduce_levels`": lambda lab: partial(reduce_levels, lab.levels, area_m2=0.8, volume_m3=50),
    "`rating_uncertainty`": lambda lab: partial(rating_uncertainty, "rw", "A"),
    "`band_uncertainties`": lambda lab: partial(band_uncertainties, "A"),
    "`mass_law`": lambda lab: partial(physics.mass_law, lab.masses, BANDS_HZ, WINDOW),
    "`single_leaf_bound`": lambda lab: partial(physics.single_leaf_bound, lab.masses, WINDOW),
    "`coincidence_frequency`": lambda lab: partial(
        physics.coincidence_frequency,
        thickness_m=lab.data.X[:, 0] / 1000,
        density_kg_m3=lab.data.X[:, 1],
        youngs_modulus_pa=3e9,
        poisson_ratio=0.3,
    ),
    "`permeable_sheet`": lambda lab: partial(
        physics.permeable_sheet, lab.masses, 5e4, BANDS_HZ, WINDOW
    ),
    "`fit_spectrum`": lambda lab: partial(
        fit_spectrum, load_dataset([lab.folder / "spectra.csv"]), n_jobs=-1
    ),
    "`answer_spectra`, with `ratings`": answer_spectra,
    "`rated`, `scaled` and `answer`": adapt_spectra,
    "`sampling_plan`": lambda lab: partial(steps.sampling_plan, lab.data),
    "`search_splits`": lambda lab: partial(steps.search_splits, lab.data),
    "`smote`": lambda lab: partial(steps.smote, lab["`search_splits`"].partition.training),
    "`fit_regressions`": step(steps.fit_regressions),
    "`search_forests`": step(steps.search_forests, n_jobs=-1),
    "`search_boosting`": step(steps.search_boosting, n_jobs=-1),
    "`search_multigene`": step(steps.search_multigene, n_jobs=-1),
    "`run_study`": lambda lab: partial(steps.run_study, lab.data, n_jobs=-1),
    "`Study.audited`, `run_audit`": lambda lab: partial(lab["`run_study`"].audited, n_jobs=-1),
    "`write_study`": lambda lab: partial(write_study, lab["`run_study`"], lab.empty_folder()),
}


class Calls(Lab):
    TITLE, JOBS = "Python call", JOBS

    def cpu_clock(self):
        return time.process_time()

    def empty_folder(self):
        return Path(mkdtemp(dir=self.folder))

    @property
    def data(self):
        return self["`load_dataset`"]

    @property
    def model(self):
        return self["`fit`"].model

    @property
    def masses(self):
        return self.data.X[:, 0] / 1000 * self.data.X[:, 1]

    @cached_property
    def recipes(self):
        """As many at either size, so that only the model grows."""
        return np.loadtxt(self.folder / "recipes.csv", delimiter=",", skiprows=1)[:1000]

    @cached_property
    def levels(self):
        return read_spectra(self.folder / "levels.csv")
