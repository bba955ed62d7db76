"""The audit's tables and figure, which stand beside table 12."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hushfit._core.arrays import Floats
from hushfit._core.wording import listed
from hushfit.report.chart import Chart
from hushfit.report.table import Table, score_headings, spec_near, with_unit
from hushfit.report.theme import BLUE, GREY, INK, VERMILION, label, legend_above, panels
from hushfit.study import Audit, Study
from hushfit.study.contender import TITLES
from hushfit.study.split import TEST
from hushfit.validation import Difference, HeldOut

# The figure's axes end at this many standard deviations of the target.
_REACH = 2.0


def held_out_table(study: Study, audit: Audit) -> Table:
    target, errors = study.dataset.target, _test_errors(study)
    r2, rmse, mae, mape = score_headings(target.unit)
    return Table(
        title="All models on rows that they never saw",
        headers=[
            "Model",
            f"Test {rmse}",
            *(f"Held-out {measure}" for measure in (r2, rmse, mae, mape)),
            *_difference_headers("RMSE minus hushfit fit’s", study),
        ],
        rows=[
            (
                TITLES[name],
                errors.get(name),
                *astuple(it.scores),
                *_ends(audit.against_formula.get(name)),
            )
            for name, it in audit.held_out.items()
        ],
        formats=dict.fromkeys((1, 3, 4, 6, 7, 8), _spec(audit)),
        note=(
            "“hushfit fit” is the default formula of that command, on the same folds. Where an "
            "interval spans zero, these specimens cannot tell the two apart."
            + _gaps(audit.held_out)
        ),
        marked=frozenset({list(audit.held_out).index(audit.best)}),
    )


def smote_table(study: Study, audit: Audit) -> Table:
    unit = study.dataset.target.unit
    return Table(
        title="Held-out error with and without SMOTE",
        headers=[
            "Model",
            with_unit("RMSE with", unit),
            with_unit("RMSE without", unit),
            *_difference_headers("With minus without", study),
        ],
        rows=[
            (
                TITLES[name],
                audit.held_out[name].scores.rmse,
                audit.without_smote[name].scores.rmse,
                *_ends(difference),
            )
            for name, difference in audit.smote_effect.items()
        ],
        formats=dict.fromkeys(range(1, 6), _spec(audit)),
        note=(
            "Both use the same splits. Below zero, SMOTE helped. Synthetic rows count toward a "
            "tree’s least leaf size, so they also let it grow finer." + _gaps(audit.without_smote)
        ),
    )


def predictions_table(study: Study, audit: Audit) -> Table:
    data = study.dataset
    columns = np.c_[data.y, *(it.predicted for it in audit.held_out.values())].tolist()
    return Table(
        title=f"Held-out predictions of {data.target.label}",
        headers=["Specimen", "Fold", "Measured", *(TITLES[name] for name in audit.held_out)],
        rows=[
            (name, int(fold) + 1, *values)
            for name, fold, values in zip(data.specimens, audit.folds, columns, strict=True)
        ],
    )


def audit_chart(study: Study, audit: Audit) -> Chart:
    table = held_out_table(study, audit)
    errors = _test_errors(study)
    values = np.array(
        [
            (errors.get(name), it.scores.rmse, *_ends(audit.against_formula.get(name)))
            for name, it in audit.held_out.items()
        ],
        dtype=np.float64,
    )
    names = [TITLES[name] for name in audit.held_out]
    return Chart(
        name="figure-audit",
        title="The test rows against rows never seen",
        caption=(
            "The dashed line is the standard deviation of the measurements: the error of guessing "
            f"their mean. Bars are {study.settings.audit.level:.0%} paired intervals. The axes end "
            "at two standard deviations, and an arrowhead marks a value beyond them."
        ),
        numbers=table,
        draw=partial(_draw, values, names, float(study.dataset.y.std()), study.dataset.target.unit),
    )


def _test_errors(study: Study) -> dict[str, float]:
    return {name: model.scores[TEST].rmse for name, model in study.contenders.items()}


def _spec(audit: Audit) -> str:
    return spec_near(min(it.scores.rmse for it in audit.held_out.values()))


def _difference_headers(name: str, study: Study) -> list[str]:
    level = f"{study.settings.audit.level:.0%}"
    return [with_unit(name, study.dataset.target.unit), f"{level} from", f"{level} to"]


def _ends(difference: Difference | None) -> tuple[float | None, ...]:
    return (difference.value, difference.lower, difference.upper) if difference else (None,) * 3


def _gaps(held_out: dict[str, HeldOut]) -> str:
    counts = [f"{TITLES[name]} on {it.missing}" for name, it in held_out.items() if it.missing]
    if not counts:
        return ""
    return (
        f" Some held-out rows got no finite value: {listed(counts)}. Each is scored as if the "
        "model had guessed the mean."
    )


def _draw(values: Floats, names: Sequence[str], spread: float, unit: str, figure: Figure) -> None:
    errors, differences = panels(figure, 2, height=0.23 * len(names), left=1.45, gap=0.3)
    test, held_out, difference, lower, upper = values.T
    places, reach = np.arange(len(names)), _REACH * spread
    errors.axvline(spread, color=GREY, linewidth=0.8, linestyle="--")
    errors.hlines(places, test.clip(max=reach), held_out.clip(max=reach), color=GREY, lw=0.8)
    _draw_marks(errors, test, reach, color=VERMILION, mfc="white", label="Test rows (table 12)")
    _draw_marks(errors, held_out, reach, color=BLUE, label="Never seen")
    errors.set_yticks(places, names)
    errors.set(xlim=(0, None), xlabel=label(with_unit("RMSE", unit)))
    legend_above(errors)
    differences.axvline(0, color=INK, linewidth=0.8)
    differences.hlines(places, lower.clip(-reach, reach), upper.clip(-reach, reach), color=BLUE)
    _draw_marks(differences, difference, reach, color=BLUE)
    differences.set_yticks(places, [])
    differences.set_xlabel(label(with_unit("Held-out RMSE minus hushfit fit’s", unit), 44))
    for axes in (errors, differences):
        axes.set_ylim(len(names) - 0.5, -0.5)


def _draw_marks(axes: Axes, values: Floats, reach: float, *, label: str = "", **style: Any) -> None:
    places = np.arange(len(values))
    axes.plot(np.where(abs(values) <= reach, values, np.nan), places, "o", label=label, **style)
    for sign, arrowhead in ((1, ">"), (-1, "<")):
        axes.plot(np.where(sign * values > reach, sign * reach, np.nan), places, arrowhead, **style)
