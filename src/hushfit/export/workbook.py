"""A model as a workbook with live cells: type a recipe in a row, and read its result."""

import io
import textwrap
from collections.abc import Iterable, Sequence

import numpy as np
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from hushfit._core.arrays import Floats
from hushfit._core.wording import printable
from hushfit.export.languages import calls, code_notation
from hushfit.export.stored_values import with_stored_values
from hushfit.export.wording import cautions, clips, comparisons, verdict, working_range
from hushfit.formula import Formula, Indicator, Input, Operator
from hushfit.formula.printing import legend, to_text
from hushfit.formula.rendering import Notation, Renderer, Rule
from hushfit.model import Model

# Longer operands get cells of their own, to stay within Excel's 8192 characters and 64 levels.
_LONGEST_OPERAND = 200
_MOST_ROWS = 100
_MOST_CELLS = 5000
# Stands for the row's number in a cell's formula, which never holds users' text.
_ROW = "§"
# Excel refuses POWER(0, 0), and takes odd roots of negative numbers. We do the opposite.
_CAREFUL_POWER = Rule("IF({1} = 0, 1, IF(AND({0} < 0, {1} <> INT({1})), NA(), POWER({0}, {1})))")
_MOVED = "Extrapolated: an input is beyond the working range, and is held at its edge."
_NOT_FINITE = "No number: the formula has no finite value here."
_CLIPPED = "Clipped to what the result can be."
_CAPPED = "Held to the single-leaf bound."
_INDENTED = Alignment(horizontal="left", indent=1)
_INSTRUCTIONS = (
    "If Excel shows this workbook in Protected View, choose Enable Editing.",
    "On the Predict sheet, type one recipe in each row, in the shaded cells.",
    "For more rows, copy a whole row down. The hidden columns hold the working.",
)


def to_workbook(model: Model) -> bytes:
    formula, book = model.formula_, Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Predict"
    _write_about(book.create_sheet("About"), model)
    if any(column.levels for column in formula.inputs):
        levels = book.create_sheet("Levels")
        for index, column in enumerate(formula.inputs):
            for row, level in enumerate(column.levels, start=1):
                _write_text(levels, row, index, level)
    _write_rows(sheet, formula, _live_cells(model))
    content = io.BytesIO()
    book.save(content)
    places = (f"{_letter(len(formula.inputs) + offset)}2" for offset in range(2))
    answer = _answer(model, _example(formula))
    return with_stored_values(content.getvalue(), dict(zip(places, answer, strict=True)))


def _example(formula: Formula) -> Floats:
    """The recipe in the first row: the middle of each range, and each first level."""
    edges = formula.working_range
    is_category = [bool(column.levels) for column in formula.inputs]
    return np.where(is_category, 0.0, np.add(edges.lower, edges.upper) / 2)


def _answer(model: Model, recipe: Floats) -> tuple[float | str, str]:
    """The result and the note that the live cells give, within the working range."""
    X = recipe[np.newaxis]
    (unclipped,), predicted = model.formula_.evaluate(X), model.evaluate(X)
    value = float(predicted[0])
    if not np.isfinite(value):
        return "", _NOT_FINITE
    if broken := [rule for rule in model.domain.safeguards if rule.is_broken(X, predicted)[0]]:
        first = max(broken, key=lambda rule: rule.is_final)
        return "" if first.is_final else value, verdict(first)
    if value == unclipped:
        return value, ""
    return value, _CLIPPED if value in (model.bounds.lower, model.bounds.upper) else _CAPPED


def _write_rows(sheet: Worksheet, formula: Formula, live: Sequence[str]) -> None:
    """The columns are the inputs, the result, the note, the held inputs, then the working."""
    count = len(formula.inputs)
    last_row = 1 + max(1, min(_MOST_ROWS, _MOST_CELLS // len(live)))
    for row in range(2, last_row + 1):
        for index in range(count):
            sheet.cell(row, index + 1).fill = PatternFill("solid", fgColor="FFF8E1")
        for index, text in enumerate(live, start=count):
            sheet.cell(row, index + 1, "=" + text.replace(_ROW, str(row)))
        sheet.cell(row, count + 2).alignment = _INDENTED
    for index, (column, value) in enumerate(zip(formula.inputs, _example(formula), strict=True)):
        if column.levels:
            _write_text(sheet, 2, index, column.show(value))
            choices = DataValidation(type="list", formula1=_levels(formula, index))
            choices.add(f"{_letter(index)}2:{_letter(index)}{last_row}")
            sheet.add_data_validation(choices)
        else:
            sheet.cell(2, index + 1, value)
    _write_header(sheet, [column.label for column in (*formula.inputs, formula.target)])
    sheet.column_dimensions.group(_letter(count + 2), _letter(count + len(live) - 1), hidden=True)


def _live_cells(model: Model) -> list[str]:
    formula, count = model.formula_, len(model.inputs)
    held = [_cell(count + 2 + index) for index in range(count)]
    incomplete = f"COUNT({held[0]}:{held[-1]}) < {count}"
    parts: list[str] = []

    def store(text: str) -> str:
        parts.append(text)
        return _cell(2 * count + 1 + len(parts))

    def leaf(node: Input | Indicator) -> str:
        cell = value if node.index == count else held[node.index]
        return cell if isinstance(node, Input) else f"IF({cell} = {node.level + 1}, 1, 0)"

    notation = _notation(formula)
    renderer = Renderer(notation, leaf, lambda it: store(it) if it[_LONGEST_OPERAND:] else None)
    value = uncapped = store(renderer.total(formula.unscaled()))
    if cap := model.bounds.cap_expression:
        as_given = Renderer(notation, lambda node: _cell(node.index))
        value = store(f"MIN({uncapped}, {as_given.expression(cap)})")
    capped = value
    for call, end in clips(model):
        value = store(f"{call.upper()}({value}, {end})")
    refusals = [
        (f"COUNTA({_cell(0)}:{_cell(count - 1)}) = 0", ""),
        (incomplete, "No number: an input is empty or not valid."),
        (f"ISERROR({value})", _NOT_FINITE),
    ]
    moved = [f"{_cell(k)} <> {held[k]}" for k in range(count) if not formula.inputs[k].levels]
    flags = [(_any(moved), _MOVED)]
    for rule in model.domain.safeguards:
        broken = _any(comparisons(rule, store(renderer.expression(rule.measure))))
        (refusals if rule.is_final else flags).append((broken, verdict(rule)))
    if value != capped:
        flags.append((f"{value} <> {capped}", _CLIPPED))
    if cap:
        flags.append((f"{capped} < {uncapped}", _CAPPED))
    return [
        _first_of([(test, "") for test, _ in refusals], otherwise=value),
        _first_of(refusals + flags, otherwise='""'),
        *(_held_input(formula, index) for index in range(count)),
        *(f'IF({incomplete}, "", {part})' for part in parts),
    ]


def _notation(formula: Formula) -> Notation:
    # Calls, since Excel reads -2^2 as 4.
    rules = calls(sqrt="SQRT", exp="EXP", log="LN", power="POWER")
    if not formula.is_provably_finite():
        rules[Operator.POWER] = _CAREFUL_POWER
    return code_notation(rules)


def _held_input(formula: Formula, index: int) -> str:
    """A number within its range, or a level's row on the Levels sheet; "" if it is neither."""
    cell, edges = _cell(index), formula.working_range
    if formula.inputs[index].levels:
        # MATCH would read * and ? in a level as wildcards.
        levels = _levels(formula, index)
        row = f"SUMPRODUCT(EXACT({cell}, {levels}) * ROW({levels}))"
        return f'IF({row} > 0, {row}, "")'
    return f'IF(ISNUMBER({cell}), MEDIAN({edges.lower[index]}, {cell}, {edges.upper[index]}), "")'


def _any(tests: Sequence[str]) -> str:
    return f"OR({', '.join(tests) or 0})"


def _first_of(cases: Sequence[tuple[str, str]], *, otherwise: str) -> str:
    """The text of the first condition that holds."""
    return "".join(f'IF({test}, "{text}", ' for test, text in cases) + otherwise + ")" * len(cases)


def _write_header(sheet: Worksheet, labels: Sequence[str]) -> None:
    for index, label in enumerate([*labels, "note"]):
        _write_text(sheet, 1, index, label)
        sheet.cell(1, index + 1).font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[_letter(index)].width = min(max(len(label) + 3, 14), 40)
        sheet.cell(1, index + 1).alignment = Alignment(horizontal="right")
    sheet.cell(1, len(labels) + 1).alignment = _INDENTED
    sheet.column_dimensions[_letter(len(labels))].width = 80
    sheet.freeze_panes = "A2"


def _write_about(sheet: Worksheet, model: Model) -> None:
    formula = model.formula_
    paragraphs: Iterable[Sequence[str]] = (
        to_text(formula).splitlines(),
        legend(formula),
        ["Working range:", *working_range(formula)],
        cautions(model),
        _INSTRUCTIONS,
    )
    lines = [line for paragraph in paragraphs if paragraph for line in (*paragraph, "")]
    wrapped = (part for line in lines for part in textwrap.wrap(line, 110) or [""])
    for row, text in enumerate(wrapped, start=1):
        _write_text(sheet, row, 0, text)
    sheet.column_dimensions["A"].width = 110


def _write_text(sheet: Worksheet, row: int, index: int, text: str) -> None:
    cell = sheet.cell(row, index + 1, printable(text))
    # Otherwise a leading = would make it a formula, now or when the cell is edited.
    cell.data_type = "s"
    cell.quotePrefix = True


def _levels(formula: Formula, index: int) -> str:
    letter = _letter(index)
    return f"Levels!${letter}$1:${letter}${len(formula.inputs[index].levels)}"


def _cell(index: int) -> str:
    return _letter(index) + _ROW


def _letter(index: int) -> str:
    return get_column_letter(index + 1)
