"""The account that a run gives of its tables: what it read, used and left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit._core.wording import abridged
from hushfit.formula import evaluate
from hushfit.tables.dataset import Dataset
from hushfit.tables.description import InputColumn, LeftOut, ResultColumn, Variable
from hushfit.tables.guessing.natures import input_natures
from hushfit.tables.table import Table

_MOST_REASONS = 16
_BLANKS = {"zero": "an empty cell means none", "above": "an empty cell means the same as above"}


def describe_reading(read: Table | Dataset) -> list[str]:
    """How the files were read, and which rows are left out and why."""
    return [
        *(f"Read {source.name}: {source.reading}" for source in read.sources),
        *_by_reason("Rows left out", read.rows_left_out),
    ]


def describe_dataset(dataset: Dataset) -> list[str]:
    """The same, and then the columns that are used and those that are not."""
    lines = describe_reading(dataset)
    for role, label, remark in column_roles(dataset):
        lines.append(f"{role + ':':7} {label}: {remark}")
    if design := dataset.design:
        lines.append(f"Design: {design.sentence}")
    return [*lines, *_by_reason("Columns left out", dataset.columns_left_out), *dataset.notices]


def column_roles(dataset: Dataset) -> Iterator[tuple[str, str, str]]:
    """The role, the label and a few words for each result and input."""
    description = dataset.described
    for own in dataset.results:
        rows = f"{_span(own.y)} in {len(own.y):,} rows"
        yield "Result", own.target.label, "; ".join([rows, *_remarks(own.result)])
    natures = input_natures(dataset.inputs, dataset.X)
    for index, (it, values) in enumerate(zip(description.inputs, dataset.X.T, strict=True)):
        levels = f"a category: {abridged(it.column.levels)}" if it.column.levels else _span(values)
        remarks = [levels, *natures.remarks(index, dataset.inputs), *_remarks(it)]
        yield "Input", it.label, "; ".join(remarks)
    for derived, written in zip(dataset.derived, description.derived, strict=True):
        span = _span(evaluate(derived.expression, dataset.X))
        remarks = [span, f"computed as {written.expression}", *_symbol(derived.column)]
        yield "Derived", derived.column.label, "; ".join(remarks)
    if dataset.groups is not None:
        rows = f"rows that {dataset.grouping} are held out together"
        yield "Groups", f"{len(set(dataset.groups)):,}", rows


def description_record(dataset: Dataset) -> dict[str, Any]:
    """All of it as plain data."""
    description = dataset.described

    def record(variable: Variable) -> dict[str, Any]:
        parts = asdict(variable)
        return parts.pop("column") | parts

    return {
        "target": dataset.target.label,
        "inputs": [it.label for it in description.inputs],
        "rows": len(dataset.y),
        "results": {own.target.label: {"rows": len(own.y)} for own in dataset.results},
        "columns": {it.label: record(it) for it in (*description.results, *description.inputs)},
        "derived": {it.column.label: it.expression for it in description.derived},
        "natures": input_natures(dataset.inputs, dataset.X).record(dataset.inputs),
        "specimen": description.specimen,
        "group": description.group,
        "groups": None if dataset.groups is None else len(set(dataset.groups)),
        "grouping": dataset.grouping,
        "block": description.block,
        "design": (design := dataset.design) and design.record(),
        "columns_left_out": {it.what: it.reason for it in description.unused},
        "rows_left_out": [asdict(it) for it in dataset.rows_left_out],
        "tables": [{"name": it.name, "reading": it.reading} for it in dataset.sources],
        "notices": dataset.notices,
    }


def _span(values: Floats) -> str:
    return f"{values.min():.6g} to {values.max():.6g}"


def _symbol(column: Column) -> list[str]:
    return [f"written {column.symbol}"] if column.symbol else []


def _remarks(variable: Variable) -> Iterator[str]:
    yield from _symbol(variable.column)
    if isinstance(variable, InputColumn) and not variable.is_offered:
        yield "used only to derive another input"
    if variable.form:
        yield variable.form
    if variable.readings:
        stated = f", as {variable.mean} states it" if variable.mean else ""
        yield f"the mean of the readings {abridged(variable.readings)}{stated}"
    if variable.deviation:
        yield f"its scatter is in {variable.deviation}"
    if isinstance(variable, InputColumn) and variable.blank in _BLANKS:
        yield _BLANKS[variable.blank]
    if isinstance(variable, ResultColumn):
        if variable.bands:
            yield f"a rating of the bands {variable.bands[0]} to {variable.bands[-1]}"
        ends = {"below": variable.lower, "above": variable.upper}
        if bounds := [f"{side} {end:g}" for side, end in ends.items() if end is not None]:
            yield f"never {' or '.join(bounds)}"


def _by_reason(heading: str, left_out: Sequence[LeftOut]) -> list[str]:
    groups = defaultdict(list)
    for item in left_out:
        groups[item.reason].append(item.what)
    lines = [f"  {abridged(names)}: {reason}" for reason, names in groups.items()]
    if len(lines) > _MOST_REASONS:
        lines[_MOST_REASONS:] = ["  and others"]
    return [f"{heading} ({len(left_out):,}):", *lines] if lines else []
