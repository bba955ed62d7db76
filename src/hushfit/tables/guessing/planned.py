"""What is known of a sheet that `suggest` wrote, before anything is guessed.

Its specimens have their names already, so a column such as Mix is there because it was set. And
its inputs all come before its results.
"""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats, spans_decades
from hushfit.tables import vocabulary
from hushfit.tables.cells import folded
from hushfit.tables.kinds import Kind
from hushfit.tables.table import Field, Table

_SPECIMEN = re.compile(r"B\d+-\d+")
# The settings of a space-filling plan stay within this share of the range of an even spacing.
_EVEN = 0.15
# So few measurements can look round or even by chance.
_FEW_RUNS = 7
_MOST_LEVELS = 5
_FEWEST_INPUTS = 2


@dataclass(frozen=True, slots=True)
class Planned:
    inputs: tuple[str, ...] = ()
    """Those that could pass for names, running numbers or results."""
    results: tuple[str, ...] = ()
    """Where they begin. What follows may be their readings or scatter, and is left to guess."""


def planned(table: Table) -> Planned:
    at = table.specimen_column
    if at is None or not all(map(_SPECIMEN.fullmatch, table.specimens)):
        return Planned()
    numeric = [k for k, it in enumerate(table.fields) if it.kind is Kind.NUMBER]
    fields = [
        field
        for field in table.fields[at + 1 : max(numeric, default=0)]
        if not (field.missing.any() or _is_bookkeeping(field))
    ]
    inputs = [field for field in fields if _is_surely_set(field)]
    later = fields[max(fields.index(inputs[-1]) + 1 if inputs else 0, _FEWEST_INPUTS) :]
    results = [field.label for field in later if _is_surely_measured(field)]
    # A handful of rows gives nothing to guess from.
    if results and len(table) <= _FEW_RUNS:
        results.append(table.labels[numeric[-1]])
    else:
        del results[1:]
    return Planned(tuple(field.label for field in inputs), tuple(results))


def _is_surely_set(field: Field) -> bool:
    counts = Counter(field.cells).values()
    if field.kind is not Kind.NUMBER:
        recurs = 1 < len(counts) < len(field.cells)
        return recurs and field.kind in (Kind.TEXT, Kind.NAME, Kind.COUNTER)
    if len(counts) > 1 and min(counts) == max(counts) > 1:
        return True
    return _is_numbers(field) and _has_round_ends(field.values) and _is_laid_out(field.values)


def _is_surely_measured(field: Field) -> bool:
    return _is_numbers(field) and not (_has_round_ends(field.values) or _is_laid_out(field.values))


def _is_numbers(field: Field) -> bool:
    return field.kind is Kind.NUMBER and bool(np.isfinite(field.values).all())


def _is_bookkeeping(field: Field) -> bool:
    is_named = any(it.occur_in(field.label) for it in (vocabulary.BATCH, vocabulary.BLOCK))
    return is_named or folded(field.label).startswith("rep")


def _has_round_ends(values: Floats) -> bool:
    """Whether both ends have fewer digits or decimals than most values, as a typed range has."""
    parts = [f"{abs(value):e}".partition("e") for value in values]
    digits = np.array([len(mantissa.rstrip("0")) for mantissa, _, _ in parts])
    decimals = np.where(values == 0, -np.inf, digits - np.array([int(it) for _, _, it in parts]))
    ends = [values.argmin(), values.argmax()]
    is_rounder = (np.mean(it > it[ends].max()) > 0.5 for it in (digits, decimals))
    return len(values) > _FEW_RUNS and any(is_rounder)


def _is_laid_out(values: Floats) -> bool:
    """Whether they recur as levels do, or are spread evenly."""
    counts = np.unique(values, return_counts=True)[1]
    is_few = len(counts) <= min(_MOST_LEVELS, (len(values) + 1) / 2)
    if is_few or counts.min() > 1 or counts[[0, -1]].max() > 1 + len(values) // 8:
        return True
    ordered = np.sort(np.log(values) if spans_decades(values) else values)
    even = np.linspace(ordered[0], ordered[-1], len(values))
    return len(values) > _FEW_RUNS and bool(abs(ordered - even).max() < _EVEN * np.ptp(ordered))
