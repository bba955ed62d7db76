"""How many textbook laws come back in their own form from 30 simulated rows with 1% noise.

    python benchmarks/laws.py [SEEDS]

A form is recovered if it names its inputs no more often than the law does, and if, with its
constants refitted to noise-free rows, it matches the law to one part in a million.
"""

import ast
import operator
import sys

import numpy as np
from peers import operon_front
from scipy.optimize import least_squares

import hushfit

# Each law in x1, x2, ..., with the range of each input.
LAWS = {
    "Mass law": ("20*ln(x1*x2)/2.302585 - 47", [(5, 50), (100, 3150)]),
    "Arrhenius": ("2e6*exp(-5000/x1)", [(290, 400)]),
    "Abrams": ("96/7^x1", [(0.3, 0.9)]),
    "Cantilever deflection": ("x1*x2^3/(3*x3*x4)", [(1, 10), (1, 4), (70, 210), (2, 9)]),
    "Euler buckling": ("9.8696*x1*x2/x3^2", [(70, 210), (2, 9), (1, 5)]),
    "Hall-Petch": ("70 + 600/sqrt(x1)", [(2, 100)]),
    "Ideal gas": ("8.314*x1*x2/x3", [(1, 5), (250, 450), (10, 50)]),
    "Pendulum": ("2.006*sqrt(x1)", [(0.2, 3)]),
    "Sabine": ("0.161*x1/(x2*x3)", [(50, 500), (80, 400), (0.1, 0.6)]),
    "Hagen-Poiseuille": ("0.3927*x1*x2^4/(x3*x4)", [(10, 90), (1, 3), (1, 6), (2, 10)]),
    "Drag": ("0.5*x1*x2^2*x3", [(0.9, 1.3), (5, 40), (0.5, 3)]),
    "Michaelis-Menten": ("12*x1/(3 + x1)", [(0.5, 20)]),
    "Manning": ("x1^0.666667*sqrt(x2)/x3", [(0.2, 3), (0.001, 0.02), (0.012, 0.04)]),
    "Dittus-Boelter": ("0.023*x1^0.8*x2^0.4", [(1e4, 1e5), (0.7, 50)]),
    "Newton's cooling": ("20 + 70*exp(-0.08*x1)", [(0, 45)]),
    "Parallel resistors": ("x1*x2/(x1 + x2)", [(10, 100), (10, 100)]),
    "Bernoulli's total pressure": ("x1 + 0.5*x2^2 + 9.81*x3", [(80, 200), (2, 15), (0, 10)]),
    "Stefan-Boltzmann exchange": ("5.67e-8*(x1^4 - x2^4)", [(500, 800), (280, 450)]),
    "Mohr-Coulomb": ("x1 + 0.577*x2", [(5, 50), (20, 300)]),
    "Antoine": ("exp(16.39 - 3885.7/(x1 + 230.17))", [(5, 150)]),
}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: np.power,
}
FUNCTIONS = {"ln": np.log, "log": np.log, "exp": np.exp, "sqrt": np.sqrt}


class Written:
    """A printed formula in x1, x2, ..., whose numbers can be changed."""

    def __init__(self, text):
        self.tree = ast.parse(text.lower().replace("^", "**").strip(), mode="eval").body
        nodes = list(ast.walk(self.tree))
        self.numbers = [node for node in nodes if isinstance(node, ast.Constant)]
        self.mentions = sum(isinstance(n, ast.Name) and n.id not in FUNCTIONS for n in nodes)

    def __call__(self, X, numbers=None):
        values = dict(zip(self.numbers, numbers, strict=True)) if numbers is not None else {}

        def value(node):
            match node:
                case ast.Constant():
                    return np.float64(values.get(node, node.value))
                case ast.Name():
                    return X[:, int(node.id[1:]) - 1]
                case ast.UnaryOp():
                    return -value(node.operand)
                case ast.Call():
                    return FUNCTIONS[node.func.id](value(node.args[0]))
            return OPERATORS[type(node.op)](value(node.left), value(node.right))

        with np.errstate(all="ignore"):
            return value(self.tree) + np.zeros(len(X))


def has_the_form(found, law, X):
    if found.mentions > law.mentions:
        return False
    truth, start = law(X), np.array([float(number.value) for number in found.numbers])

    def misses(factors):
        return np.nan_to_num(found(X, start * factors) / truth - 1, nan=9, posinf=9, neginf=9)

    fit = least_squares(misses, np.ones(len(start)), xtol=1e-14, ftol=1e-14, gtol=1e-14)
    return np.sqrt(np.mean(fit.fun**2)) < 1e-6


def by_hushfit(X, y, seed):
    return {
        "hushfit": str(hushfit.FormulaRegressor(random_state=seed).fit(X, y).formula_).split("=")[1]
    }


def by_operon(X, y, seed):
    # Inputs are only divided, as centring would hide every product; the noise level is given.
    front = operon_front(
        X / X.max(axis=0), y / y.std(), seed, uncertainty=0.01 * y.mean() / y.std()
    )
    texts = {}
    for rule, (text, *_) in front.items():
        for k, largest in enumerate(X.max(axis=0)):
            text = text.replace(f"X{k + 1}", f"(x{k + 1}/{largest})")
        texts[rule] = f"{y.std()}*({text})"
    return texts


def main(seeds, methods=(by_hushfit, by_operon)):
    recovered = {}
    for number, (name, (text, ranges)) in enumerate(LAWS.items()):
        law = Written(text)
        for seed in seeds:
            rng = np.random.default_rng([seed, number])
            X, fresh = np.split(rng.uniform(*np.transpose(ranges), (230, len(ranges))), [30])
            y = law(X) * (1 + 0.01 * rng.normal(size=30))
            for method in methods:
                for who, found in method(X, y, seed).items():
                    hit = has_the_form(Written(found), law, fresh)
                    recovered.setdefault(who, []).append(hit)
                    if who == "hushfit":
                        print(f"{name:28}{'yes' if hit else 'no':4}{found}")
    for who, hits in recovered.items():
        print(f"{who}: {np.reshape(hits, (len(LAWS), -1)).sum(axis=0)} of {len(LAWS)}, by seed")


if __name__ == "__main__":
    main(range(int(sys.argv[1]) if sys.argv[1:] else 5))
