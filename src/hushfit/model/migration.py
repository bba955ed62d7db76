"""Format 1 as format 2. The parameters that it left unsaid are worked out from its specimens."""

from dataclasses import replace
from typing import Any

import numpy as np

from hushfit.model.calibrating import calibrated, guarded
from hushfit.model.intervals import ConformalInterval
from hushfit.model.predictors import Equation
from hushfit.model.schema import Fitted, Tested
from hushfit.tables import Dataset, Description
from hushfit.validation import make_folds


def from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """No bounds are added, so every prediction stays as it was."""
    if document.get("kind") not in ("formula", "spectrum"):
        return document | {"format_version": 2}
    old = Tested.model_validate(
        {key: document[key] for key in document.keys() & Tested.model_fields}
    )
    formula, specimens = old.formula.build(), old.specimens.build()
    X, y, groups = specimens.X, specimens.y, specimens.groups
    dataset = Dataset(
        inputs=formula.inputs,
        target=formula.target,
        X=X,
        y=y,
        specimens=specimens.names,
        groups=groups,
        description=Description.of(formula.inputs, formula.target),
    )
    residuals = np.array(old.held_out.residuals, dtype=np.float64)
    model = guarded(old.method, Equation(formula), dataset)
    model = calibrated(model, y - residuals, make_folds(X, groups))
    interval = model.interval
    assert isinstance(interval, ConformalInterval)
    # Its own spreads hold, unless it took gaps within a group, or decades as a straight scale.
    is_sound = groups is None and not interval.widening.neighbourhood.logarithmic
    spreads = np.array(old.held_out.spreads) if is_sound else interval.spreads
    model = replace(model, interval=replace(interval, residuals=residuals, spreads=spreads))
    new = Fitted.of(model, kind=document["kind"], description=model.description)
    return document | new.model_dump(mode="json", exclude={"panel"}) | {"format_version": 2}
