"""Running a search from Python, and reading its candidates back as expressions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit._search.genetic.evolution import SOURCE_DIGEST, advance
from hushfit._search.genetic.settings import Settings
from hushfit._search.genetic.state import CONSTANT, FIRST_INPUT, INPUT, MEMBER, Records, new_pool
from hushfit.formula import Constant, Expression, Input, Operator, Term
from hushfit.parallel import checkpoint

# Candidates times rows between checks for Ctrl-C: about a tenth of a second.
_WORK_AT_ONCE = 20_000_000


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Finalists:
    """A run's last population."""

    rmse: Floats
    """Infinite for an invalid candidate."""
    candidates: int
    """How many were scored on the way."""
    members: Records
    nodes: Records
    weights: Floats
    target_mean: float

    @property
    def complexity(self) -> Integers:
        return self.members["complexity"].astype(np.intp)

    def terms(self, index: int, features: Sequence[Expression] = ()) -> tuple[float, list[Term]]:
        """A candidate's intercept and terms. `features` are what the columns searched stand for."""
        genes = self.members["genes"][index, : self.members["count"][index]]
        used = [
            (w, gene) for w, gene in zip(self.weights[index].tolist(), genes, strict=False) if w
        ]
        intercept = self.target_mean - sum(w * self.nodes["mean"][gene] for w, gene in used)
        return float(intercept), [Term(w, self._expression(gene, features)) for w, gene in used]

    def _expression(self, gene: int, features: Sequence[Expression]) -> Expression:
        node = self.nodes[gene]
        if node["kind"] == INPUT:
            return features[gene - FIRST_INPUT] if features else Input(int(gene) - FIRST_INPUT)
        if node["kind"] == CONSTANT:
            return Constant(float(node["constant"]))
        operator = Operator(node["kind"])
        arguments = node["arguments"][: operator.arity]
        return operator(*(self._expression(argument, features) for argument in arguments))


def search(X: Floats, y: Floats, settings: Settings, seed: int) -> Finalists:
    """One run, which the seed alone decides."""
    centred = y - y.mean()
    norm = float(np.linalg.norm(centred)) if np.ptp(y) else 0.0
    pool = new_pool(X, centred / (norm or np.inf), settings, seed)
    members = np.zeros(2 * (settings.population + 1), MEMBER)
    finalists = members[: settings.population]
    weights, scratch = np.zeros((len(finalists), settings.max_genes)), np.empty(len(y))
    at_once = max(1, _WORK_AT_ONCE // (settings.population * max(len(y), 100)))
    is_first = not advance.overloads  # type: ignore[attr-defined]
    for _ in range(0, settings.generations, at_once):
        checkpoint()
        advance(tuple(pool), members, at_once, weights, scratch)
    if is_first:
        with suppress(OSError):
            _compiled_mark().touch()
    errors = finalists["error"]
    return Finalists(
        rmse=np.where(np.isinf(errors), np.inf, np.sqrt(np.minimum(errors, 2) / len(y)) * norm),
        candidates=int(pool.run["candidates"]),
        members=finalists,
        nodes=pool.nodes[: pool.run["node_count"]].copy(),
        weights=weights * norm,
        target_mean=float(y.mean()),
    )


def is_compiled() -> bool:
    """Whether a search can start at once, without first being compiled."""
    return bool(advance.overloads) or _compiled_mark().exists()  # type: ignore[attr-defined]


def _compiled_mark() -> Path:
    cache = advance.stats.cache_path or __file__  # type: ignore[attr-defined]
    return Path(cache) / f"compiled-{SOURCE_DIGEST}"
