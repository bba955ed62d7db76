"""Between a search, which takes derived inputs for ordinary ones, and the user's own inputs."""

from dataclasses import replace

import numpy as np

from hushfit.errors import HushfitError
from hushfit.formula import Constant, Expression, Formula, Input, Operation, Term, WorkingRange
from hushfit.formula.derivatives import differentiate
from hushfit.tables import Dataset


def over_sources(found: Formula, dataset: Dataset) -> Formula:
    """A formula over `dataset.offered()`, as one that asks only for the dataset's inputs."""
    if found.derived or not dataset.derived:
        return found
    places = [dataset.columns.index(column) for column in found.inputs]

    names = {it.expression: Input(k) for k, it in enumerate(dataset.derived, len(dataset.inputs))}

    def moved(node: Expression) -> Expression:
        """A product or ratio that the search rebuilt for itself also gets the user's name."""
        if isinstance(node, Operation):
            node = node.operator(*map(moved, node.arguments))
            return names.get(node, node)
        return node if isinstance(node, Constant) else replace(node, index=places[node.index])

    return replace(
        found,
        inputs=dataset.inputs,
        derived=dataset.derived,
        working_range=WorkingRange.around(dataset.X, dataset.inputs),
        terms=tuple(Term(t.weight, moved(t.gene)) for t in found.unscaled().terms),
        scaling=(),
    )


def inherited(signs: tuple[int, ...], dataset: Dataset) -> tuple[int, ...]:
    """Directions for `dataset.columns`, with each source's passed on to what is derived from it."""
    sources, passed_on = np.flatnonzero(signs[: len(dataset.inputs)]), list(signs)
    for index, derived in enumerate(dataset.derived, start=len(dataset.inputs)):
        slopes = differentiate(derived.expression, dataset.X, sources.tolist())[1]
        needed = {*np.sign(np.nan_to_num(slopes) * np.take(signs, sources)).flat, signs[index]} - {
            0
        }
        if len(needed) > 1:
            raise HushfitError(
                f"For the directions that you ask for, the result would have to both rise and fall "
                f"with the derived input {derived.column.label!r}. Leave one out, or that input."
            )
        passed_on[index] = int(sum(needed))
    return tuple(passed_on)
