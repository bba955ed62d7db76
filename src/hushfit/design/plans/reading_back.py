"""Trying a plan's sheet on the reader of tables, while nothing has yet been made."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.errors import HushfitError, TableError
from hushfit.measurements.panels import load_dataset
from hushfit.tables import Dataset, ReadOptions, Roles, table_file
from hushfit.tables.cells import folded, is_ditto, is_missing

_AS_WRITTEN = ReadOptions(encoding="utf-8-sig", delimiter=",")


def check_reads_back(
    headers: Sequence[str],
    rows: Sequence[Sequence[object]],
    inputs: Sequence[Column],
    X: Floats,
    results: Sequence[Column],
) -> None:
    """Refuse a sheet that `fit` would misread in silence, or could not be made to read."""
    varied = {column.label: k for k, column in enumerate(inputs) if np.ptp(X[:, k])}
    for column in (inputs[k] for k in varied.values()):
        _check_levels(column)
    made_up = (25 + np.random.default_rng(0).gamma(1.5, 2, (len(rows), len(results)))).round(3)
    filled = (
        [*row[: -len(results)], *own] for row, own in zip(rows, made_up.tolist(), strict=True)
    )
    named = Roles(target=tuple(it.label for it in results), inputs=tuple(varied))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder, "the sheet")).write_bytes(table_file(path, headers, filled))
        try:
            read = load_dataset([path], options=_AS_WRITTEN)
        except TableError:  # A question loses nothing, as long as an answer settles it.
            read = _read(path, named)
    found = {column.label: k for k, column in enumerate(read.inputs)}
    for label, k in varied.items():
        if label not in found or len(read.y) < len(X):
            raise _misread(label, read)
        theirs = map(read.inputs[found[label]].show, read.X[:, found[label]])
        if list(theirs) != list(map(inputs[k].show, X[:, k])):
            raise HushfitError(f"The levels of {label!r} would not read back. Give plainer names.")
    for label in {it.label for it in results} - {it.target.label for it in read.results}:
        raise HushfitError(
            f"Once the sheet is filled in, {label!r} would not be taken for a result. Give it a "
            "name that says what is measured, with its unit in brackets."
        )


def _check_levels(column: Column) -> None:
    signs = ("-", "−", "–") if "+" in column.levels else ()
    for level in column.levels:
        if (is_missing(level) or is_ditto(level)) and level not in signs:
            raise HushfitError(
                f"In a table, {level!r} means that no value was recorded, so it cannot be a level "
                f"of {column.label!r}. Give that level a word, such as 'none'."
            )
    if len(set(map(folded, column.levels))) < len(column.levels):
        raise HushfitError(f"Two levels of {column.label!r} differ only in case. Rename one.")


def _read(path: Path, roles: Roles) -> Dataset:
    try:
        return load_dataset([path], roles, _AS_WRITTEN)
    except TableError as error:
        raise HushfitError("Once filled in, this plan could not be fitted. ", *error.args) from None


def _misread(label: str, read: Dataset) -> HushfitError:
    reasons = {it.what: f"left out ({it.reason})" for it in read.columns_left_out}
    reasons |= {it.target.label: "taken for a result" for it in read.results}
    return HushfitError(
        f"Once the sheet is filled in, the input {label!r} would be "
        f"{reasons.get(label, 'misread')}. Give it another name, with any unit in brackets."
    )
