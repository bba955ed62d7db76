"""I-optimal plans beside pyoptex's: their efficiency, and the CPU time of a fresh process.

python benchmarks/optimal_plans.py [PYTHON THAT HAS PYOPTEX]

Both tools get the same inputs, model, limits and count, and pyoptex its default ten starts.
It has its default three levels too, except that a mixture or a cut corner needs finer ones.
Each plan is scored here, by its mean variance of prediction over 200,000 allowed recipes.
"""

import json
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import combinations

import numpy as np


@dataclass(frozen=True)
class Problem:
    numbers: int
    runs: int
    levels: int = 0
    """Of one more input, a category."""
    ceiling: float | None = None
    """On the sum of the first two inputs."""
    is_mixture: bool = False

    @property
    def names(self):
        return [f"x{k}" for k in range(self.numbers)]


PROBLEMS = {
    "3 inputs, 16 runs": Problem(3, 16),
    "5 inputs, 30 runs": Problem(5, 30),
    "8 inputs, 56 runs": Problem(8, 56),
    "3 inputs and a category of 3, 26 runs": Problem(3, 26, levels=3),
    "4 inputs with a corner cut off, 22 runs": Problem(4, 22, ceiling=0.5),
    "A mixture of 4, 15 runs": Problem(4, 15, is_mixture=True),
}


def ours(problem):
    from hushfit.design.limits import Limits
    from hushfit.design.plan import PlanRequest, first_plan

    limits = Limits(
        ranges=tuple(f"{name}={0 if problem.is_mixture else -1}..1" for name in problem.names),
        levels=("kind=" + ",".join("ABCDE"[: problem.levels]),) * bool(problem.levels),
        mixtures=("+".join(problem.names) + "=1",) * problem.is_mixture,
        constraints=(f"x0+x1<={problem.ceiling}",) * (problem.ceiling is not None),
    )
    yield
    plan = first_plan(PlanRequest(limits=limits, design="optimal", count=problem.runs))
    yield [it.recipe.values for it in plan.suggestions]


def theirs(problem):
    from pyoptex.doe import fixed_structure as doe
    from pyoptex.doe.constraints import parse_constraints_script
    from pyoptex.doe.fixed_structure.metric import Iopt
    from pyoptex.utils import model
    from pyoptex.utils.runtime import set_nb_cores

    set_nb_cores(1)
    np.random.seed(0)
    yield
    names, constraints = problem.names, None
    if problem.is_mixture:
        factors = [
            doe.Factor(name, type="mixture", levels=np.linspace(0, 1, 11)) for name in names[:-1]
        ]
        to_matrix = model.mixtureY2X(factors, mixture_effects=(names[:-1], "tfi"))
    else:
        grid = np.linspace(-1, 1, 3 if problem.ceiling is None else 9)
        factors = [doe.Factor(name, type="continuous", levels=grid) for name in names]
        orders = dict.fromkeys(names, "quad")
        if problem.levels:
            levels = list("ABCDE"[: problem.levels])
            factors.append(doe.Factor("kind", type="categorical", levels=levels))
            orders["kind"] = "tfi"
        to_matrix = model.model2Y2X(model.partial_rsm_names(orders), factors)
    if problem.ceiling is not None:
        constraints = parse_constraints_script(f"`x0` + `x1` > {problem.ceiling}", factors)
    functions = doe.default_fn(factors, Iopt(), to_matrix, constraints=constraints)
    plan, _ = doe.create_fixed_structure_design(
        doe.create_parameters(factors, functions, problem.runs)
    )
    if problem.levels:
        plan["kind"] = plan["kind"].map("ABCDE".index)
    X = plan.to_numpy(dtype=float)
    yield (np.c_[X, 1 - X.sum(axis=1)] if problem.is_mixture else X).tolist()


def quadratic(problem, X):
    numbers = list(X.T[: problem.numbers])
    products = [a * b for a, b in combinations(numbers, 2)]
    if problem.is_mixture:
        return np.column_stack([*numbers, *products])
    kinds = [X[:, -1] == level for level in range(1, problem.levels)]
    crossed = [kind * x for kind in kinds for x in numbers]
    squares = [x * x for x in numbers]
    return np.column_stack([np.ones(len(X)), *numbers, *products, *squares, *kinds, *crossed])


def mean_variance(problem, X):
    rng, size = np.random.default_rng(1), 200_000
    sample = rng.uniform(-1, 1, (size, problem.numbers))
    if problem.is_mixture:
        sample = rng.dirichlet(np.ones(problem.numbers), size)
    if problem.levels:
        sample = np.c_[sample, rng.integers(problem.levels, size=size)]
    if problem.ceiling is not None:
        assert (X[:, :2].sum(axis=1) <= problem.ceiling + 1e-6).all()
        sample = sample[sample[:, :2].sum(axis=1) <= problem.ceiling]
    region, runs = quadratic(problem, sample), quadratic(problem, X)
    return np.trace(np.linalg.solve(runs.T @ runs, region.T @ region / len(region)))


def in_fresh_process(python, tool, name):
    """The plan, the CPU seconds of the whole process, and those after its imports."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([python, __file__, tool, name], capture_output=True, check=True)
    plan, searching = json.loads(done.stdout.splitlines()[-1])
    return np.array(plan), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, searching


def main(peer_python=sys.executable):
    print("| Problem | Efficiency | CPU s: ours; pyoptex | Ratio | Ratio after imports |")
    print("|---|---|---|---|---|")
    for name, problem in PROBLEMS.items():
        X, whole, search = in_fresh_process(sys.executable, "ours", name)
        peer_X, peer_whole, peer_search = in_fresh_process(peer_python, "theirs", name)
        efficiency = mean_variance(problem, peer_X) / mean_variance(problem, X)
        print(
            f"| {name} | {efficiency:.1%} | {whole:.1f}; {peer_whole:.1f} | "
            f"{whole / peer_whole:.2f} | {search / peer_search:.2f} |"
        )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        steps = {"ours": ours, "theirs": theirs}[sys.argv[1]](PROBLEMS[sys.argv[2]])
        next(steps)
        started = time.process_time()
        print(json.dumps([next(steps), time.process_time() - started]))
    else:
        main(*sys.argv[1:])
