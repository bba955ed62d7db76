"""The public tools that hushfit is measured against, each with the best settings we know."""

import os

import numpy as np
from gplearn.genetic import SymbolicRegressor as Gplearn
from lightgbm import LGBMRegressor
from pyoperon.sklearn import SymbolicRegressor as Operon
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

OPERON_SYMBOLS = "add,sub,mul,div,square,exp,log,sqrt,constant,variable"
# The best of three sets tried on real tables. It has no poles, but cannot write a textbook law.
OPERON_SMOOTH_SYMBOLS = "add,sub,mul,aq,square,tanh,constant,variable"
EGGP_SYMBOLS = "add,sub,mul,aq,square,tanh"
OPERON_RULES = {
    "Operon, by MDL": "minimum_description_length",
    "Operon, by BIC": "bayesian_information_criterion",
}


def read_table(path):
    values = np.loadtxt(path, delimiter=",", skiprows=1)
    return values[:, :-1], values[:, -1]


def operon_front(X, y, seed, uncertainty=0.3, symbols=OPERON_SYMBOLS):
    """One search; for each selection rule, the text, size and predictor of its choice."""
    search = Operon(
        allowed_symbols=symbols,
        population_size=500,
        max_evaluations=200_000,
        optimizer_iterations=3,
        max_length=30,
        objectives=["r2", "length"],
        uncertainty=[uncertainty],
        n_threads=1,
        random_state=seed,
    ).fit(X, y)

    def chosen(criterion):
        best = min(search.pareto_front_, key=lambda model: model[criterion])

        def predict(rows):
            return search.evaluate_model(best["tree"], np.asfortranarray(rows))

        return search.get_model_string(best["tree"], 12), best["length"], predict

    return {rule: chosen(criterion) for rule, criterion in OPERON_RULES.items()}


def eggp():
    os.environ.setdefault("GHCRTS", "-N1")  # One thread, as for the others.
    from eggp import EGGP

    return EGGP(gen=30, nPop=50, maxSize=20, nonterminals=EGGP_SYMBOLS, optIter=20, optRepeat=1)


def gaussian_process(inputs):
    curved = ConstantKernel() * RBF([2.0] * inputs, (0.3, 100))
    kernel = curved + ConstantKernel(0.1) * DotProduct() + WhiteKernel(0.1)
    return make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True))


def forest(seed):
    return RandomForestRegressor(200, random_state=seed)


def lightgbm(seed):
    # Its default of 20 rows a leaf would leave a small table unsplit.
    return LGBMRegressor(
        n_estimators=400,
        learning_rate=0.03,
        num_leaves=8,
        min_child_samples=2,
        min_data_in_bin=1,
        subsample=0.7,
        subsample_freq=1,
        random_state=seed,
        n_jobs=1,
        verbose=-1,
    )


def gplearn(seed):
    search = Gplearn(
        population_size=500,
        generations=15,
        function_set=("add", "sub", "mul", "div", "sqrt", "log"),
        metric="rmse",
        parsimony_coefficient=0.003,
        random_state=seed,
    )
    scaled = make_pipeline(StandardScaler(), search)
    return TransformedTargetRegressor(scaled, transformer=StandardScaler())
