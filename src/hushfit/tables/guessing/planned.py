"""What is known of a sheet that `suggest` wrote, before anything is guessed."""

import re

import numpy as np

from hushfit.columns import Column
from hushfit.tables import vocabulary
from hushfit.tables.cells import folded
from hushfit.tables.description import Description, InputColumn
from hushfit.tables.kinds import Kind
from hushfit.tables.naming import find_columns
from hushfit.tables.roles import Roles
from hushfit.tables.table import Field, Table

_SPECIMEN = re.compile(r"B\d+-\d+")


def planned(table: Table, roles: Roles) -> Description:
    """In such a sheet, the inputs that could pass for names, running numbers or results.

    Its specimens have their names already, so a column such as Mix is there because it was set.
    """
    inputs: list[Field] = []
    if (at := table.specimen_column) is not None and all(map(_SPECIMEN.fullmatch, table.specimens)):
        numeric = [k for k, it in enumerate(table.fields) if it.kind is Kind.NUMBER]
        given = (*roles.targets, *roles.ignore, *filter(None, [roles.block]))
        taken = find_columns(table.labels, given, table.name) if numeric else ()
        before_result = table.fields[at + 1 : max(numeric, default=0)]
        inputs = [it for it in before_result if it.label not in taken and _is_set(it)]
    known = (InputColumn(column=Column(it.label)) for it in inputs if not roles.inputs)
    return Description(inputs=tuple(known), results=())


def _is_set(field: Field) -> bool:
    is_bookkeeping = any(it.occur_in(field.label) for it in (vocabulary.BATCH, vocabulary.BLOCK))
    if is_bookkeeping or folded(field.label).startswith("rep") or field.missing.any():
        return False
    if field.kind is Kind.NUMBER:
        return _spans_a_typed_range(field)
    recurs = 1 < len(set(field.cells)) < len(field.cells)
    return recurs and field.kind in (Kind.TEXT, Kind.NAME, Kind.COUNTER)


def _spans_a_typed_range(field: Field) -> bool:
    """Whether both its ends are rounder than most of its values, as no measurement's are."""
    digits = np.array([len(f"{abs(it):e}".partition("e")[0].rstrip("0")) for it in field.values])
    ends = digits[[field.values.argmin(), field.values.argmax()]]
    return bool(np.mean(digits > ends.max()) > 0.5)
