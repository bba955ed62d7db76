"""A fit as plain data. It holds no path, time or date."""

from dataclasses import asdict
from typing import Any

import numpy as np

from hushfit.fitting.result import FitResult
from hushfit.fitting.verdicts import verdicts


def summary(result: FitResult) -> dict[str, Any]:
    """The main result's keys, and under `results` the same keys for each result."""
    results = {it.dataset.target.label: _of_one(it) for it in result.results}
    return results[result.dataset.target.label] | {"results": results}


def _of_one(result: FitResult) -> dict[str, Any]:
    from hushfit.explain.regression.records import analysis_record

    dataset, explanation, diagnosis = result.dataset, result.explanation, result.diagnosis
    labels = [column.label for column in dataset.inputs]
    return {
        "target": dataset.target.label,
        "inputs": labels,
        "rows": len(dataset.y),
        "model": result.settings.method,
        "seed": result.settings.seed,
        "formula": str(result.formula),
        "fitted_constants": result.formula.constants,
        "nodes": result.formula.nodes,
        "found": result.found and str(result.found),
        **result.certainty.record(),
        "held_out": {name: asdict(rival.scores) for name, rival in result.held_out.items()},
        "notes": {name: rival.note for name, rival in result.held_out.items() if rival.note},
        "verdicts": [verdict.text for verdict in verdicts(result)],
        "has_skill": result.has_skill,
        "groups": None if dataset.groups is None else len(set(dataset.groups)),
        "bounds": {"lower": dataset.result.lower, "upper": dataset.result.upper},
        "replicate_sd": scatter.sd if (scatter := result.scatter or result.readings) else None,
        "shorter": [
            {
                "fitted_constants": size.formula.constants,
                "nodes": size.formula.nodes,
                "formula": str(size.formula),
                "rmse": size.rmse,
            }
            for size in result.shorter
        ],
        "shapley": dict(zip(labels, explanation.shapley.shares.tolist(), strict=True)),
        "tied_inputs": [[labels[index] for index in tie] for tie in explanation.ties],
        "outliers": [dataset.specimens[row] for row in np.flatnonzero(result.outliers)],
        "diagnosis": diagnosis and diagnosis.records(),
        "design": (design := dataset.design) and design.record(),
        **(analysis_record(result.analysis, dataset.specimens) if result.analysis else {}),
    }
