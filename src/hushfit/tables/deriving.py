"""Inputs that are computed from others, and the short names that users give to columns."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from hushfit._core.columns import Column, find_column, simplified
from hushfit._core.wording import abridged
from hushfit.errors import TableError
from hushfit.formula import Constant, Derived, Input, evaluate
from hushfit.formula.expression import Leaf, columns_in, size, substitute
from hushfit.formula.parsing import parse_expression
from hushfit.formula.printing import gene_text
from hushfit.formula.scanning import FUNCTIONS
from hushfit.limits import MAX_DERIVED_NODES, MAX_INPUTS
from hushfit.tables.dataset import Dataset
from hushfit.tables.description import DerivedColumn, Description, LeftOut
from hushfit.tables.guessing import Claims, describe
from hushfit.tables.guessing.bookkeeping import CONSTANT
from hushfit.tables.kinds import Kind
from hushfit.tables.naming import find_columns
from hushfit.tables.roles import Roles
from hushfit.tables.table import Field, Table

_DERIVE = '"m=thickness*density/1000"'
_SYMBOL = '"m=Surface mass"'
_ROUNDING = 0.02


def describe_with_derived(
    table: Table, roles: Roles, claims: Claims, known: Description | None
) -> Description:
    """`describe`, with the derived inputs and symbols of `roles`, or else those that are `known`.

    A derived input's sources are inputs, since users must give them. They are withheld from the
    search if the user's choice of inputs leaves them out.
    """
    symbols = [_halves(text, _SYMBOL) for text in roles.symbol]
    definitions = [_halves(text, _DERIVE) for text in roles.derive]
    if known:
        symbols = symbols or [(it.symbol, it.label) for it in known.columns if it.symbol]
        definitions = definitions or [(it.column.label, it.expression) for it in known.derived]
    if not definitions:
        return _with_symbols(describe(table, roles, claims, known), symbols, table.name)

    derived = _parsed(definitions, table, symbols)
    sources = [table.labels[k] for it in derived for k in columns_in(it.expression)]
    own = [it.column.label for it in derived]
    inputs = find_columns([*table.labels, *own], roles.inputs, table.name)
    ignored = find_columns(table.labels, roles.ignore, table.name)
    replaced = [label for label in own if label in table.labels]
    chosen = dict.fromkeys(label for label in (*inputs, *sources) if label not in own)
    adjusted = replace(
        roles,
        inputs=tuple(chosen) if inputs else (),
        ignore=tuple(label for label in (*ignored, *replaced) if label not in sources),
    )
    for label in {*sources, *own} & {claims.main, *claims.results}:
        raise _of_a_result(label)
    claims = replace(claims, inputs=(*claims.inputs, *sources))
    description = describe(table, adjusted, claims, known)
    withheld = {*ignored, *(set(sources) - set(inputs) if inputs else ())}
    withheld |= {it.label for it in (known.inputs if known else ()) if not it.is_offered}
    description = replace(
        description,
        inputs=tuple(replace(it, is_offered=it.label not in withheld) for it in description.inputs),
        derived=tuple(_over_inputs(it, table, description) for it in derived),
        unused=tuple(
            LeftOut(it.what, "derived from other columns instead") if it.what in replaced else it
            for it in description.unused
        ),
    )
    return _with_symbols(description, symbols, table.name)


def check_derived(dataset: Dataset, used: Table) -> Iterator[str]:
    """Refuse an input that some row lacks, and give notice where the table's own one differs."""
    for it in dataset.derived:
        label, values = it.column.label, evaluate(it.expression, dataset.X)
        for row in np.flatnonzero(~np.isfinite(values)).tolist():
            raise TableError(
                f"{used.name}, {used.row_name(row)}: the derived input {label!r} has no value, as "
                "after a division by zero. Change its expression, or leave the specimen out."
            )
        if label in used.labels:
            stated = used.field(label).values
            if (rows := np.flatnonzero(abs(values - stated) > _ROUNDING * abs(stated))).size:
                yield (
                    f"The table's own {label!r} is more than {_ROUNDING:.0%} from the derived one, "
                    f"which is used, for {abridged([dataset.specimens[row] for row in rows])}."
                )


def _halves(text: str, example: str) -> tuple[str, str]:
    name, _, meaning = (part.strip() for part in text.partition("="))
    if not (simplified(name) and meaning):
        raise TableError(f"{text!r} needs a name, = and what the name means, as in {example}.")
    return name, meaning


def _parsed(
    definitions: Sequence[tuple[str, str]], table: Table, symbols: Sequence[tuple[str, str]]
) -> list[Derived]:
    """Each over the table's columns, with any earlier one that it uses written out."""
    if len(definitions) > MAX_INPUTS:
        raise TableError(f"{len(definitions)} derived inputs are over the limit of {MAX_INPUTS}.")
    columns = [Column(field.label, _texts(field)) for field in table.fields]
    derived: list[Derived] = []

    for name, text in definitions:
        label = next((it.label for it in columns if _is_called(it, name)), name)
        if any(_is_called(it.column, name) for it in derived):
            raise TableError(f"{name!r} is derived twice. Give each derived input its own name.")
        # An earlier derived input stands in for the table's column of its name.
        earlier = [it.column for it in derived]
        named = _marked([Column("") if it in earlier else it for it in columns] + earlier, symbols)
        width = len(columns)
        known = [replace(it, column=own) for it, own in zip(derived, named[width:], strict=True)]
        expression = parse_expression(text, named[:width], derived=known)
        if size(expression) > MAX_DERIVED_NODES:
            raise TableError(
                f"Written out, {name!r} has over {MAX_DERIVED_NODES} parts. Simplify it."
            )
        if label in (table.labels[k] for k in columns_in(expression)):
            raise TableError(f"{name!r} is derived from itself. Give the new input another name.")
        derived.append(Derived(Column(label), expression))
    return derived


def _texts(field: Field) -> tuple[str, ...]:
    cells = field.cells[~field.missing] if field.kind is Kind.TEXT else ()
    return tuple(dict.fromkeys(map(str, cells)))


def _is_called(column: Column, name: str) -> bool:
    """Case tells short names apart, as it does t and T."""
    own, other = column.name, Column(name).name
    return own == other or (len(other) > 2 and simplified(own) == simplified(other))


def _over_inputs(derived: Derived, table: Table, description: Description) -> DerivedColumn:
    """As text over the inputs. A source that is the same in every row becomes its value."""
    reasons = {it.what: it.reason for it in description.unused}
    inputs = [it.label for it in description.inputs]

    def resolved(leaf: Leaf) -> Leaf:
        if isinstance(leaf, Constant) or (field := table.fields[leaf.index]).label in inputs:
            return leaf
        if field.label not in reasons:
            raise _of_a_result(field.label)
        if reasons[field.label] == CONSTANT and isinstance(leaf, Input):
            return Constant(float(np.nanmedian(field.values)))
        raise TableError(
            f"{derived.column.label!r} is derived from {field.label!r}, which is left out: "
            f"{reasons[field.label]}. Name it among the inputs."
        )

    expression = substitute(derived.expression, resolved)
    if not columns_in(expression):
        raise TableError(
            f"{derived.column.label!r} is the same in every row. Derive it from inputs that vary."
        )
    columns = [
        Column(it.label, _texts(it)) if it.label in inputs else Column("") for it in table.fields
    ]
    return DerivedColumn(column=derived.column, expression=gene_text(expression, columns))


def _of_a_result(label: str) -> TableError:
    return TableError(
        f"{label!r} is a result, which a new recipe does not have yet. "
        "Derive inputs only from inputs, and give them names of their own."
    )


def _marked(columns: Sequence[Column], symbols: Sequence[tuple[str, str]]) -> list[Column]:
    """With those of the symbols that stand for one of these columns."""
    marked = list(columns)
    for symbol, name in symbols:
        with suppress(TableError):
            index = find_column(name, [it.label for it in columns])
            marked[index] = replace(marked[index], symbol=symbol)
    return marked


def _with_symbols(
    description: Description, symbols: Sequence[tuple[str, str]], where: str
) -> Description:
    columns = description.columns
    labels = [it.label for it in columns] + [it.what for it in description.unused]
    labels = list(dict.fromkeys(labels))
    taken = {it.name: it.label for it in columns}
    given: dict[str, str] = {}
    for symbol, name in symbols:
        label = labels[find_column(name, labels, where=where)]
        if not symbol.isidentifier() or symbol in (*FUNCTIONS, "log", "pi", "π"):
            raise TableError(
                f"{symbol!r} cannot be a symbol. Use a letter or one word, such as m, ρ or f_c."
            )
        if (owner := taken.setdefault(symbol, label)) != label:
            raise TableError(f"{symbol!r} already means {owner!r}. Give {label!r} another symbol.")
        if given.setdefault(label, symbol) != symbol:
            raise TableError(f"{label!r} has two symbols, {given[label]} and {symbol}. Give one.")

    def marked(items: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(
            replace(it, column=replace(it.column, symbol=given.get(it.column.label, "")))
            for it in items
        )

    return replace(
        description,
        inputs=marked(description.inputs),
        results=marked(description.results),
        derived=marked(description.derived),
    )
