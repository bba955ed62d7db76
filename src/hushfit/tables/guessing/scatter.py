"""Statistics of a result whose headers do not give them away, such as s, Error or Max."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from hushfit._core.columns import Column
from hushfit._core.units import units_differ
from hushfit.tables import vocabulary
from hushfit.tables.guessing.evidence import Evidence
from hushfit.tables.kinds import Kind
from hushfit.tables.table import Field


def find_statistics(
    fields: Sequence[Field], evidence: Sequence[Evidence], settled: Collection[str]
) -> dict[Field, Field]:
    """Each such column, with the result before it that it describes."""
    numeric = [pair for pair in zip(fields, evidence, strict=True) if pair[0].kind is Kind.NUMBER]
    found: dict[Field, Field] = {}
    for at, (field, own) in enumerate(numeric[1:], start=1):
        result, its = next(pair for pair in reversed(numeric[:at]) if pair[0] not in found)
        if field.label in settled:
            continue
        # S after P is sulphur, unless P looks like a result or only statistics come after it.
        ends_table = all(_is_hinted(other, result) for other, _ in numeric[at:])
        if _is_hinted(field, result):
            is_one = its.total > 1 or (ends_table and its.by_levels >= 0 and its.total > -3)
        else:
            # A deviation of a few readings is too uncertain to follow closely from anything.
            is_vague = -2 < own.by_name <= 2 and own.by_levels > -5 and own.following < 0.6
            is_one = its.total > 1 and is_vague and _could_be_scatter(field, result)
            is_one &= bool(np.any(field.values % 1 > 0)) or own.by_levels >= 0
        if is_one:
            found[field] = result
    # The words that mark one result's scatter, in whatever language, mark the others' too.
    marks = {_added_words(field, result) for field, result in found.items()} - {""}
    for (result, _), (field, _) in pairwise(numeric):
        is_marked = _added_words(field, result) in marks and _could_be_scatter(field, result)
        if is_marked and field.label not in settled:
            found.setdefault(field, result)
    return found


def _added_words(field: Field, result: Field) -> str:
    """What its label adds to the result's name, or "" if it does not hold that name."""
    known, own = vocabulary.words(Column(result.label).name), vocabulary.words(field.label)
    return " ".join(it for it in own if it not in known) if set(known) <= set(own) else ""


def _is_hinted(field: Field, result: Field) -> bool:
    """Whether its name may mean a statistic, and its values fit that."""
    known = vocabulary.words(Column(result.label).name)
    own = " ".join(it for it in vocabulary.words(Column(field.label).name) if it not in known)
    is_named_after = bool(own and _added_words(field, result))
    is_marked = (
        "±" in field.label or "+/-" in field.label or vocabulary.MAYBE_DEVIATION.occur_in(own)
    )
    if is_marked or (is_named_after and not vocabulary.OTHER_STATISTIC.name(own)):
        return _could_be_scatter(field, result) and not vocabulary.RESULT.occur_in(own)
    if not vocabulary.OTHER_STATISTIC.name(own):
        return False
    differences = field.values - result.values
    return not (np.any(differences > 0) and np.any(differences < 0))


def _could_be_scatter(field: Field, of: Field) -> bool:
    """Whether it is small and positive beside that column, and has its unit, percent or none."""
    unit, known = Column(field.label).unit, np.isfinite(field.values + of.values)
    if not known.any() or np.any(field.values < 0):
        return False
    if "%" in field.label and "%" not in of.label:
        return bool(np.median(field.values[known]) < 15)
    is_small = np.median(field.values[known]) < 0.2 * np.median(np.abs(of.values[known]))
    return bool(is_small) and not units_differ(unit, Column(of.label).unit)
