"""The classical analysis that goes with a fit: of the regression asked for, or of the design."""

from dataclasses import replace

from hushfit.estimators.choices import FAMILIES
from hushfit.estimators.regressions import RegressionFamily
from hushfit.explain.regression import Analysis, analyse
from hushfit.limits import MAX_ANOVA_TERMS
from hushfit.tables import Dataset
from hushfit.tables.designs import Coding


def analysis_of(dataset: Dataset, model: str) -> Analysis | None:
    """None for a search on rows that make no design, and for a model of too many terms."""
    design, of_logarithm = dataset.design, False
    if model in FAMILIES:
        family, dataset = RegressionFamily(model), dataset.offered()
        terms, of_logarithm = family.polynomial(dataset), family.is_of_logarithm
        if design and _scales(design.model.coding) == _scales(terms.coding):
            terms = replace(terms, coding=design.model.coding)
    elif design:
        terms, model = design.model, design.order
    else:
        return None
    if len(terms) > MAX_ANOVA_TERMS:
        return None
    X, y, blocks = dataset.X, dataset.y, dataset.blocks
    return analyse(terms, X, y, blocks, design, name=model, of_logarithm=of_logarithm)


def _scales(coding: Coding) -> tuple[object, ...]:
    """Codings that agree in these give the same model."""
    return coding.inputs, coding.logarithms, coding.mixture
