"""From a table and the user's choices to the description of the experiment."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Any

import numpy as np

from hushfit._core.arrays import Integers
from hushfit._core.columns import Column
from hushfit.errors import Parameter, TableError
from hushfit.limits import MAX_INPUTS, MAX_RESULTS, MIN_DISTINCT_ROWS
from hushfit.tables.bounds import guess_bounds
from hushfit.tables.cells import levels_of
from hushfit.tables.description import (
    ANOTHER_RESULT,
    Description,
    InputColumn,
    LeftOut,
    ResultColumn,
    Variable,
)
from hushfit.tables.guessing import bookkeeping
from hushfit.tables.guessing.blanks import guess_blank
from hushfit.tables.guessing.bookkeeping import CONSTANT, MOSTLY_EMPTY
from hushfit.tables.guessing.evidence import is_named_as_result, is_named_as_setting, weigh
from hushfit.tables.guessing.planned import Planned, planned
from hushfit.tables.guessing.repeats import find_variables
from hushfit.tables.guessing.results import find_results, refuse_to_slide
from hushfit.tables.guessing.scatter import find_statistics
from hushfit.tables.kinds import UNLABELLED, Kind
from hushfit.tables.naming import find_columns
from hushfit.tables.roles import Named, Roles
from hushfit.tables.table import Field, Table
from hushfit.tables.variables import field_of, filled_in

RECIPE_NAMES = "names of recipes: within each, no input varies"
_TOO_FEW = "a result with too few values to fit"
_GROUPS, _BLOCKS = "the groups", "the blocks"
# More rows can overturn these reasons, and no others.
_FOR_NOW = (CONSTANT, MOSTLY_EMPTY, Kind.EMPTY.value, _TOO_FEW, RECIPE_NAMES, _GROUPS, _BLOCKS)
_MOST_CANDIDATES = 4 * MAX_INPUTS


@dataclass(frozen=True, slots=True, kw_only=True)
class Claims:
    """What a field of work, such as acoustics, knows of some columns by their names."""

    main: str | None = None
    """The main result, unless the user names another."""
    results: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    unused: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """The reason, by label."""


def describe(table: Table, roles: Roles, claims: Claims, known: Description | None) -> Description:
    """The first batch settles each column's role, unless that is `known`. Later ones add rows."""
    first = table.batches == table.batches.min()
    if known is None and MIN_DISTINCT_ROWS <= first.sum() < len(table):
        batch = table.take(np.flatnonzero(first))
        filled = (it for it, own in zip(table.fields, batch.fields, strict=True) if any(own.cells))
        batch = replace(table, fields=tuple(filled)).take(np.flatnonzero(first))
        # What the first batch leaves in doubt, all of them together may settle.
        with suppress(TableError):
            known = _guess_afresh(batch, roles, claims)
    return _guess(table, roles, claims, known) if known else _guess_afresh(table, roles, claims)


def _guess_afresh(table: Table, roles: Roles, claims: Claims) -> Description:
    """The user's own choices come before what a planned sheet shows."""
    sheet = Planned() if roles.inputs else planned(table)
    given = (*roles.targets, *roles.ignore, *filter(None, [roles.block]))
    taken = find_columns(table.labels, given, table.name) if sheet.inputs else ()
    inputs = (InputColumn(column=Column(label)) for label in sheet.inputs if label not in taken)
    claims = replace(claims, results=(*claims.results, *sheet.results))
    return _guess(table, roles, claims, Description(inputs=tuple(inputs), results=()))


def _guess(table: Table, roles: Roles, claims: Claims, known: Description) -> Description:
    unused = _bookkeeping(table, claims, known)
    named = _named(table, roles, known, unused)
    variables = _variables(table, named, known, unused)
    columns = {label: field_of(table, variable) for label, variable in variables.items()}
    results = _results(table, columns, named, claims, known, unused)
    results = _to_fit(
        [it for it in results if it.label not in unused], named, claims, known, unused
    )
    measured = np.flatnonzero(np.any([~result.missing for result in results], axis=0))
    settings = [it for label, it in columns.items() if label not in unused and it not in results]
    inputs = _inputs(settings, measured, variables, named, known, unused)
    _check(table, inputs, results, unused)
    for label in named.bounds.keys() - {it.label for it in results} - unused.keys():
        raise TableError(f"Only a result has bounds, and {label!r} is an input.")
    recipe_names = (it for it, why in unused.items() if why == RECIPE_NAMES and named.may_group)
    names = table.specimen_column
    specimen = known.specimen or (None if names is None else table.labels[names])
    return Description(
        inputs=inputs,
        results=tuple(_result(variables[it.label], it, named) for it in results),
        specimen=specimen if specimen in table.labels else None,
        group=named.group or next(recipe_names, None),
        block=named.block,
        unused=tuple(
            LeftOut(label, unused[label])
            for label in dict.fromkeys([*table.labels, *variables])
            if label in unused
        ),
    )


def _bookkeeping(table: Table, claims: Claims, known: Description) -> dict[str, str]:
    reasons = {it.label: bookkeeping.reason_to_leave_out(it, table.labels) for it in table.fields}
    reasons |= claims.unused
    reasons |= {it.what: it.reason for it in known.unused if not it.reason.startswith(_FOR_NOW)}
    used = {label for it in (*known.inputs, *known.results) for label in it.labels}
    return {label: why for label, why in reasons.items() if why and label not in used}


def _named(table: Table, roles: Roles, known: Description, unused: dict[str, str]) -> Named:
    """The user may also name a quantity of several readings, which no one column bears."""
    open_ = [it for it in table.fields if it.label not in unused]
    if len(open_) > _MOST_CANDIDATES and not roles.inputs:
        raise _too_many_inputs(table, len(open_) - 1)
    whole = [it.label for it in find_variables(open_[-_MOST_CANDIDATES:], ())[0] if it.readings]
    named = Named.among(
        [*table.labels, *(it for it in whole if it not in table.labels)], roles, table.name
    )
    if named.may_group and not named.group:
        taken = {*named.results, *named.inputs, *named.ignored, named.block, *known.labels}
        batches = (it for it in table.fields if it.label not in taken and not it.aside)
        found = next((it.label for it in batches if bookkeeping.names_batches(it)), None)
        named = replace(named, group=found)
    if not named.block:
        taken = {*named.results, *named.inputs, *named.ignored, named.group, *known.labels}
        blocks = (it.label for it in table.fields if bookkeeping.names_blocks(it))
        named = replace(named, block=next((it for it in blocks if it not in taken), None))
    unused |= {
        label: why for label, why in ((named.group, _GROUPS), (named.block, _BLOCKS)) if label
    }
    unused |= dict.fromkeys(named.ignored, "ignored, as asked")
    for label in (*named.results, *named.inputs):
        unused.pop(label, None)
    return named


def _variables(
    table: Table, named: Named, known: Description, unused: dict[str, str]
) -> dict[str, Variable]:
    """By label, from left to right."""
    place = {label: position for position, label in enumerate(table.labels)}
    kept = [it for it in (*known.inputs, *known.results) if place.keys() & it.labels]
    taken = {label for it in kept for label in it.labels} | unused.keys()
    open_ = [it for it in table.fields if it.label not in taken]
    if len(open_) > _MOST_CANDIDATES:
        open_ = [it for it in open_ if it.label in (*named.inputs, *named.results, open_[-1].label)]
    found, statistics = find_variables(open_, {*named.inputs, *named.results})
    unused |= statistics
    ordered = sorted([*kept, *found], key=lambda it: min(place.get(x, np.inf) for x in it.labels))
    for label, count in Counter(it.label for it in ordered).items():
        if count > 1:
            raise TableError(f"{table.name} has several columns named {label!r}. Rename them.")
    return {it.label: it for it in ordered if it.label not in unused}


def _results(
    table: Table,
    columns: Mapping[str, Field],
    named: Named,
    claims: Claims,
    known: Description,
    unused: dict[str, str],
) -> list[Field]:
    """Every result from left to right, whether or not it will be fitted."""
    settled = {it.label: False for it in known.inputs} | {it.label: True for it in known.results}
    settled |= dict.fromkeys(claims.results, True) | dict.fromkeys(claims.inputs, False)
    settled |= dict.fromkeys(named.inputs, False)
    settled |= dict.fromkeys(named.results, True)
    fewest = min(MIN_DISTINCT_ROWS, len(table) / 2)
    sparse = [it for it in columns.values() if (~it.missing).sum() < fewest]
    fields = [it for it in columns.values() if it not in sparse or it.label in settled]
    if all(it.kind is Kind.TEXT or settled.get(it.label) is False for it in fields):
        raise TableError(
            f"{table.name} has no column of numbers to fit. Name one with ",
            Parameter("target"),
            ".",
        )
    evidence = weigh(fields, settled)
    if statistics := find_statistics(fields, evidence, settled):
        unused |= {
            it.label: f"taken for a statistic of {of.label}" for it, of in statistics.items()
        }
        fields = [it for it in fields if it not in statistics]
        # Only what is measured has a scatter.
        settled = {it.label: True for it in statistics.values()} | settled
        evidence = weigh(fields, settled)
    is_anchored = any(settled.get(it.label) for it in fields)
    results = find_results(fields, evidence, settled, asks=not (named.inputs and is_anchored))
    last = next(it for it in reversed(results) if it.kind is not Kind.TEXT or is_anchored)
    beyond = list(dropwhile(lambda it: it.label != last.label, [*table.fields]))[1:]
    if not is_anchored:
        found = [evidence[fields.index(it)] for it in results if it.kind is not Kind.TEXT]
        passed_over = {*named.ignored, *(it.label for it in (*fields, *statistics))}
        refuse_to_slide(last, found, [it for it in beyond if it.label not in passed_over])
    for it in sparse:
        is_aside = any(it.label == other.label for other in beyond) and not is_named_as_setting(it)
        if it.label not in settled and (is_aside or is_named_as_result(it)):
            unused[it.label] = _TOO_FEW
    for it in results:
        if it.kind is Kind.TEXT and it.label not in named.results:
            unused[it.label] = "a result in words, which cannot be fitted"
    return results


def _to_fit(
    results: Sequence[Field],
    named: Named,
    claims: Claims,
    known: Description,
    unused: dict[str, str],
) -> list[Field]:
    """The main one first: the last that most specimens have, unless another is called for."""
    most = max((~it.missing).sum() for it in results)
    usual = next(it for it in reversed(results) if (~it.missing).sum() >= 0.8 * most)
    order = named.results or [*(it.label for it in known.results), claims.main, usual.label]
    first = [it for label in dict.fromkeys(order) for it in results if it.label == label]
    others = [it for it in results if it not in first]
    chosen = first if named.results else [*first, *others][:MAX_RESULTS]
    unused |= {it.label: ANOTHER_RESULT for it in results if it not in chosen}
    for it in chosen[1:]:
        if it.label not in named.results and (~it.missing).sum() < min(MIN_DISTINCT_ROWS, most):
            unused[it.label] = _TOO_FEW
    return [it for it in chosen if it.label not in unused]


def _inputs(
    settings: Sequence[Field],
    measured: Integers,
    variables: Mapping[str, Variable],
    named: Named,
    known: Description,
    unused: dict[str, str],
) -> tuple[InputColumn, ...]:
    """Only the rows that have a result count."""
    if named.inputs:
        others = (it.label for it in settings if it.label not in named.inputs)
        unused |= dict.fromkeys(others, "not among the inputs asked for")
    fields = [it.take(measured) for it in settings if it.label not in unused]
    blanks = {it.label: it.blank for it in known.inputs if it.blank != "missing"} | named.blanks
    blanks = {it.label: blanks.get(it.label) or guess_blank(it, fields) for it in fields}
    fields = [
        filled_in(it, blanks[it.label]).take(measured) for it in settings if it.label in blanks
    ]
    sure = {*named.inputs, *(it.label for it in known.inputs)}
    numbers = [it for it in fields if it.kind is Kind.NUMBER]
    for it in fields:
        if it.label not in sure and it.missing.mean() > 0.5:
            unused[it.label] = MOSTLY_EMPTY
        elif it.label not in sure and bookkeeping.names_recipes(it, numbers):
            unused[it.label] = RECIPE_NAMES
    fields = [it for it in fields if it.label not in unused]
    complete = (
        np.flatnonzero(~np.any([it.missing for it in fields], axis=0)) if fields else measured
    )
    inputs = []
    for whole, it in ((it, it.take(complete)) for it in fields):
        if bookkeeping.is_constant(it) and len(complete) >= MIN_DISTINCT_ROWS:
            unused[it.label] = CONSTANT
            continue
        if it.kind is Kind.TEXT and it.label not in named.inputs:
            bookkeeping.refuse_misspelling(it)
        parts = _parts(variables[it.label])
        parts["column"] = Column(it.label, _levels(it, whole.kind))
        inputs.append(InputColumn(**parts, blank=blanks[it.label]))
    return tuple(inputs)


def _result(variable: Variable, field: Field, named: Named) -> ResultColumn:
    lower, upper = named.bounds.get(field.label) or guess_bounds(variable.column, field.values)
    # A measurement may scatter a little beyond a true bound.
    slack = 0.05 * (np.nanmax(field.values, initial=0) - np.nanmin(field.values, initial=0))
    for sign, end in ((-1, lower), (1, upper)):
        if end is not None and (is_beyond := sign * (field.values - end) > slack).any():
            row = int(is_beyond.argmax())
            raise TableError(
                field.place(row),
                f": {field.cells[row]} is beyond the bound of {end:g} that was given. Correct the "
                "cell or the bound.",
            )
    return ResultColumn(**_parts(variable), lower=lower, upper=upper)


def _levels(field: Field, kind: Kind) -> tuple[str, ...]:
    if kind is Kind.NUMBER or 2 * np.isfinite(field.values).sum() >= len(field.values):
        return ()
    if len(levels := levels_of(field.cells)) > MAX_INPUTS:
        raise TableError(
            f"{field.label!r} has {len(levels):,} different texts, over the limit of "
            f"{MAX_INPUTS} levels for a category. Leave it out of ",
            Parameter("inputs"),
            ".",
        )
    return levels


def _parts(variable: Variable) -> dict[str, Any]:
    return {part.name: getattr(variable, part.name) for part in dataclasses.fields(Variable)}


def _check(
    table: Table, inputs: Sequence[Variable], results: Sequence[Field], unused: Mapping[str, str]
) -> None:
    if len(inputs) > MAX_INPUTS:
        raise _too_many_inputs(table, len(inputs))
    for label in [it.label for it in inputs] + [it.label for it in results]:
        if label.startswith(UNLABELLED):
            raise TableError(
                f"{table.name}, column {label.removeprefix(UNLABELLED)} has values but no header. "
                "Name it, or leave it out with ",
                Parameter("ignore"),
                f" {label!r}.",
            )
    if not inputs:
        causes = "".join(f" {label!r}: {why}." for label, why in list(unused.items())[:10])
        raise TableError(
            f"{table.name} has no input to explain {results[0].label!r}.{causes} Name them with ",
            Parameter("inputs"),
            ".",
        )


def _too_many_inputs(table: Table, count: int) -> TableError:
    return TableError(
        f"{table.name} has {count} inputs, over the limit of {MAX_INPUTS}. Choose some with ",
        Parameter("inputs"),
        " or ",
        Parameter("ignore"),
        ".",
    )
