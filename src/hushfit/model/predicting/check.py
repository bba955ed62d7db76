"""A model's predictions, checked against new measurements."""

import math
from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit._core.columns import Column
from hushfit._core.wording import printable, rounded
from hushfit.acoustics.figures import find_figure
from hushfit.measurements.band_columns import band_positions, read_bands
from hushfit.measurements.level_tables import refuse_room_levels
from hushfit.model import Answers, Model
from hushfit.model.acoustic.spectrum_answers import SpectrumAnswers
from hushfit.tables import Table, read_measured


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    """Predictions beside measurements. It prints as a few sentences."""

    target: Column
    rows: int
    """Rows with both a measurement and a prediction. The errors are NaN if there are none."""
    withheld: int
    """Measured rows that got no number."""
    fitted: int
    """Of `rows`, those that the model was fitted to."""
    rmse: float
    mae: float
    bias: float
    """The mean of predicted minus measured."""
    with_interval: int
    covered: int
    level: float
    band_rmse: float = math.nan
    """Of a spectrum model, over the bands that the table also has."""

    def __str__(self) -> str:
        unit = f" {printable(self.target.unit)}".rstrip()
        lines = [f"Rows checked against the measured {printable(self.target.name)}: {self.rows:,}."]
        if self.rows:
            # On the rows that were fitted, the bias is a rounding error.
            bias = self.bias if abs(self.bias) > 1e-9 * self.rmse else 0
            lines.append(
                f"Error: RMSE {rounded(self.rmse)}{unit}, MAE {rounded(self.mae)}{unit}. "
                f"Bias (predicted - measured): {'+' * (bias > 0)}{rounded(bias)}{unit}."
            )
        if self.with_interval:
            lines.append(
                f"Coverage: {self.covered:,} of {self.with_interval:,} "
                f"({self.covered / self.with_interval:.0%}) lie within their "
                f"{self.level * 100:g}% interval."
            )
        if not math.isnan(self.band_rmse):
            lines.append(f"Error in the bands: RMSE {self.band_rmse:.3g} dB.")
        if self.withheld:
            lines.append(f"Measured rows left out, as they got no number: {self.withheld:,}.")
        if self.fitted:
            lines.append(
                f"The model was fitted to {self.fitted:,} of these rows, so the figures flatter it."
            )
        return "\n".join(lines)


def check_table(
    model: Model, table: Table, X: Floats, answers: Answers, spectra: SpectrumAnswers | None
) -> Check | None:
    """Against the table's own column of the target, or else the rating of its bands."""
    refuse_room_levels(table)
    measured, figure = read_measured(table, model.target), find_figure(model.target.label)
    bands = read_bands(table) if figure and band_positions(table) else None
    # A spectrum model is fitted to the rating of the bands, whatever else the table holds.
    if figure and bands and (measured is None or spectra):
        rated = figure.of(bands.rating())
        measured = measured if np.isnan(rated).all() else rated
    if measured is None:
        return None
    measured = np.where(table.are_specimens, measured, np.nan)
    check = _check(model, X, measured, answers)
    if spectra and bands:
        return replace(check, band_rmse=spectra.rmse(bands.frequencies_hz, bands.values))
    return check


def _check(model: Model, X: Floats, measured: Floats, answers: Answers) -> Check:
    compared = np.isfinite(measured) & np.isfinite(answers.predicted)
    errors = (answers.predicted - measured)[compared] if compared.any() else np.array([np.nan])
    return Check(
        target=model.target,
        rows=int(compared.sum()),
        withheld=int((np.isfinite(measured) & ~compared).sum()),
        fitted=int(_were_fitted(model, X[compared], measured[compared]).sum()),
        rmse=float(np.sqrt(np.mean(errors**2))),
        mae=float(np.abs(errors).mean()),
        bias=float(errors.mean()),
        with_interval=int((compared & np.isfinite(answers.lower)).sum()),
        covered=int(((answers.lower <= measured) & (measured <= answers.upper)).sum()),
        level=answers.level,
    )


def _were_fitted(model: Model, X: Floats, measured: Floats) -> Flags:
    if not model.specimens:
        return np.zeros(len(X), dtype=np.bool_)
    known = {row.tobytes() for row in np.column_stack([model.specimens.X, model.specimens.y])}
    return np.array([row.tobytes() in known for row in np.column_stack([X, measured])], np.bool_)
