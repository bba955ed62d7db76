"""The account that a run gives of its tables: what it read, used and left out."""

from collections import defaultdict
from collections.abc import Sequence

from hushfit.tables.dataset import Dataset, LeftOut
from hushfit.tables.table import Table
from hushfit.wording import abridged

_MOST_REASONS = 16


def describe_reading(read: Table | Dataset) -> list[str]:
    """How the files were read, and which rows are left out and why."""
    return [
        *(f"Read {source.name}: {source.reading}" for source in read.sources),
        *_by_reason("Rows left out", read.rows_left_out),
    ]


def describe_dataset(dataset: Dataset) -> list[str]:
    """The same, and then the columns that are used and those that are not."""
    inputs = [
        f"{column.label} [{abridged(column.levels)}]" if column.levels else column.label
        for column in dataset.inputs
    ]
    return [
        *describe_reading(dataset),
        f"Target: {dataset.target.label}, in {len(dataset.y):,} rows",
        f"Inputs: {', '.join(inputs)}",
        *_by_reason("Columns left out", dataset.columns_left_out),
        *dataset.notices,
    ]


def _by_reason(heading: str, left_out: Sequence[LeftOut]) -> list[str]:
    groups = defaultdict(list)
    for item in left_out:
        groups[item.reason].append(item.what)
    lines = [f"  {abridged(names)}: {reason}" for reason, names in groups.items()]
    if len(lines) > _MOST_REASONS:
        lines[_MOST_REASONS:] = ["  and others"]
    return [f"{heading} ({len(left_out):,}):", *lines] if lines else []
