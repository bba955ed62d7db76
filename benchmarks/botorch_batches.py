"""The peer: BoTorch's noisy expected improvement of a known cost, with outcome constraints."""

import numpy as np
import torch
from botorch.acquisition import GenericMCObjective, qLogNoisyExpectedImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import ModelListGP, SingleTaskGP
from botorch.optim import optimize_acqf, optimize_acqf_discrete, optimize_acqf_mixed
from botorch.sampling import SobolQMCNormalSampler
from gpytorch.mlls import ExactMarginalLogLikelihood

torch.set_num_threads(1)
SEARCH = {"num_restarts": 8, "raw_samples": 256, "options": {"maxiter": 100}}
SAMPLES = torch.Size([128])


def acquisition(U, Y, results, cost):
    """`U` is in the unit cube. Each result is standardised, so that one softness suits all."""
    centres, spreads = Y.mean(axis=0), Y.std(axis=0)
    models, constraints = [], []
    for at, result in enumerate(results):
        model = SingleTaskGP(U, torch.tensor((Y - centres) / spreads)[:, [at]])
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        models.append(model)
        for sign, limit in ((-1, result.least), (1, result.most)):
            if np.isfinite(limit := (limit - centres[at]) / spreads[at]):
                constraints.append(lambda Z, at=at, s=sign, v=limit: s * (Z[..., at] - v))
    centre, spread = cost(U).mean(), cost(U).std()
    return qLogNoisyExpectedImprovement(
        ModelListGP(*models),
        X_baseline=U,
        sampler=SobolQMCNormalSampler(SAMPLES),
        objective=GenericMCObjective(lambda Z, X: (centre - cost(X)) / spread + 0 * Z[..., 0]),
        constraints=constraints,
    )


def next_batch(product, X, Y, count, seed):
    """A category is one-hot, and searched level by level. Whole numbers are rounded afterwards."""
    torch.manual_seed(seed)
    amounts = len(product.ranges)
    lowest, highest, _ = torch.tensor(product.grid[:, :amounts])
    levels = torch.eye(sum(map(len, product.category.values())), dtype=torch.float64)
    U = (torch.tensor(X[:, :amounts]) - lowest) / (highest - lowest)
    if product.category:
        U = torch.hstack([U, levels[X[:, -1].astype(int)]])

    def recipes(U):
        level = [U[..., amounts:].argmax(-1)] if product.category else []
        return [*(lowest + U[..., :amounts] * (highest - lowest)).unbind(-1), *level]

    search = SEARCH | {
        "acq_function": acquisition(U, Y, product.results, lambda U: product.cost(*recipes(U))),
        "bounds": torch.tensor([[0.0], [1.0]], dtype=torch.float64).expand(2, U.shape[1]),
        "q": count,
    }
    if shares := product.shares:
        rest = float(100 - lowest[:shares].sum())
        search["equality_constraints"] = [(torch.arange(shares), (highest - lowest)[:shares], rest)]
    if product.category:
        fixed = [dict(enumerate(level.tolist(), amounts)) for level in levels]
        chosen = optimize_acqf_mixed(**search, fixed_features_list=fixed)[0]
    else:
        chosen = optimize_acqf(**search, sequential=True)[0]
    return product.rounded(np.column_stack(recipes(chosen)))


def next_rows(pool, made, count, seed):
    torch.manual_seed(seed)
    lowest, highest = torch.tensor(pool.X.min(axis=0)), torch.tensor(pool.X.max(axis=0))
    U = (torch.tensor(pool.X) - lowest) / (highest - lowest)
    prices = torch.tensor(pool.prices, dtype=torch.float64) * (highest - lowest)
    left = np.setdiff1d(np.arange(len(U)), made)
    promise = acquisition(U[made], pool.Y[made], pool.results, lambda U: U @ prices)
    chosen = optimize_acqf_discrete(promise, count, U[left])[0]
    return left[torch.cdist(chosen, U[left]).argmin(dim=1).numpy()]
