"""Cutting typed text into numbers, signs, functions and the columns that its names mean."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Literal

from hushfit._core.columns import Column, find_column, simplified
from hushfit._core.wording import abridged
from hushfit.errors import ExpressionError, TableError
from hushfit.formula.expression import Constant, Expression, Indicator, Input, Operator, log10
from hushfit.limits import MAX_EXPRESSION_LENGTH

FUNCTIONS: dict[str, Callable[[Expression], Expression]] = {
    "exp": Operator.EXP,
    "ln": Operator.LOG,
    "lg": log10,
    "log10": log10,
    "sqrt": Operator.SQRT,
    "abs": lambda a: Operator.SQRT(Operator.SQUARE(a)),
    "tanh": lambda a: Operator.SUBTRACT(
        1, Operator.DIVIDE(2, Operator.ADD(Operator.EXP(Operator.MULTIPLY(2, a)), 1))
    ),
}
_SIGNS = {
    **dict.fromkeys(("**", "^"), "**"),
    **dict.fromkeys(("<=", "≤", "<"), "<="),
    **dict.fromkeys((">=", "≥", ">"), ">="),
    **dict.fromkeys(("==", "="), "=="),
    **dict.fromkeys("*×·⋅", "*"),
    **dict.fromkeys("-−–", "-"),
    **dict.fromkeys("/÷", "/"),
    **{sign: sign for sign in "+()"},
}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_RAISED = {"²": 2.0, "³": 3.0}
_NUMBER = re.compile(r"([0-9]+[.,][0-9]+|[0-9]+\.?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_LETTER = r"[^\W²³]"
_WORD = re.compile(rf"(?!\d){_LETTER}+")
_WORDS = re.compile(rf"{_WORD.pattern}(?: +{_LETTER}+)*")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"|\'([^\']*)\'|[“„]([^“”]*)[”“]|`([^`]*)`')
_LEVEL = re.compile(
    rf"\[\s*+(?P<name>{_QUOTED.pattern}|[^=]*?[^=\s])\s*+==?\s*+"
    rf"(?P<level>{_QUOTED.pattern}|[^\]]*?[^\]\s])\s*+\]"
)
# A column's name with one of these endings is a usual name for a constant: T0, rate_max.
_ENDINGS_OF_CONSTANTS = ("0", "ref", "min", "max", "inf")
_LONGEST_SYMBOL = 2


@dataclass(frozen=True, slots=True)
class Token:
    code: str
    """What `ast` sees in its place."""
    position: int
    value: Expression | None = None


@dataclass(slots=True)
class Scanner:
    text: str
    columns: Sequence[Column]
    unknown: Literal["fault", "abbreviation", "constant"]
    """What a name is, if it is no column's whole name or symbol."""
    constants: list[str] = field(default_factory=list)

    def tokens(self) -> list[Token]:
        if len(self.text) > MAX_EXPRESSION_LENGTH:
            problem = f"an expression may have {MAX_EXPRESSION_LENGTH:,} characters at most."
            raise self._fault(MAX_EXPRESSION_LENGTH, problem)
        # A whole name may hold spaces and signs, so the longest is tried first.
        names = {name for column in self.columns for name in (column.label, column.name)}
        spelt = sorted((n for n in names if n and not _NUMBER.fullmatch(n)), key=len, reverse=True)
        whole_name = re.compile(f"(?:{'|'.join(map(re.escape, spelt))})(?!{_LETTER})", re.I)
        tokens: list[Token] = []
        at = 0
        while at < len(self.text):
            if self.text[at].isspace():
                at += 1
            elif self.text[at] in _RAISED:
                tokens += Token("**", at), Token("v", at, Constant(_RAISED[self.text[at]]))
                at += 1
            else:
                token, at = self._next(at, whole_name)
                tokens.append(token)
        return tokens

    def _next(self, at: int, whole_name: re.Pattern[str]) -> tuple[Token, int]:
        """The token that starts here, and where it ends."""
        word = _WORDS if self.unknown == "abbreviation" else _WORD
        patterns = (_NUMBER, _SIGN, _LEVEL, _QUOTED, whole_name, word)
        found = [match for p in patterns if (match := p.match(self.text, at)) and match[0]]
        if not found:
            hints = {
                "[": " A level is written [binder = PU].",
                '"': " Its closing quote is missing.",
            }
            character = self.text[at]
            raise self._fault(at, f"{character!r} cannot be read.{hints.get(character, '')}")
        match = max(found, key=lambda candidate: candidate.end())
        written, after = match[0], self.text[match.end() :].lstrip()
        if match.re is _SIGN:
            return Token(_SIGNS[written], at), match.end()
        if after.startswith("(") and written.casefold() in FUNCTIONS:
            return Token(written.casefold(), at), match.end()
        if written == "e" and after.startswith(("^", "**")) and match.re is word:
            return Token("e", at, Constant(math.e)), match.end()
        if match.re is _NUMBER:
            value: Expression = self._number(written, at)
        elif match.re is _LEVEL:
            value = self._level(match)
        elif match.re is _QUOTED:
            value = self._amount(self._column(_unquoted(written), at), at)
        else:
            value = self._name(written, at, is_called=after.startswith("("))
        return Token("v", at, value), match.end()

    def _number(self, written: str, at: int) -> Constant:
        if _THOUSANDS_OR_DECIMALS.fullmatch(written):
            readings = f"{written.replace(',', '')} or {written.replace(',', '.')}"
            raise self._fault(at, f"{written} can be read in two ways. Write {readings}.")
        value = float(written.replace(",", "."))
        if not math.isfinite(value):
            raise self._fault(at, "this number is too large.")
        return Constant(value)

    def _name(self, name: str, at: int, *, is_called: bool) -> Expression:
        index = self._named(name, at)
        if index is not None and not self._is_other_case(name, index):
            return self._amount(index, at)
        if is_called and name.casefold() == "log":
            raise self._fault(at, "log can be read in two ways. Write ln, or lg for base 10.")
        if is_called:
            raise self._fault(
                at,
                f"{name!r} is none of the functions {', '.join(FUNCTIONS)}. Write * to multiply.",
            )
        if name in ("pi", "π"):
            return Constant(math.pi)
        if self.unknown != "constant":
            return self._amount(self._column(name, at), at)
        if name in FUNCTIONS:
            raise self._fault(at, f"{name} needs brackets, as in {name}(x).")
        if index is None and (meant := self._resembled(name)):
            raise self._fault(
                at,
                f"{name!r} is not a column, but looks like {meant.name!r}. "
                "Write the column's whole name, or call the constant something else.",
            )
        if name not in self.constants:
            self.constants.append(name)
        return Input(len(self.columns) + self.constants.index(name))

    def _named(self, name: str, at: int) -> int | None:
        """The column that has this symbol or whole name."""
        if name and name in (symbols := [column.symbol for column in self.columns]):
            return symbols.index(name)
        for spelling in (str, str.casefold, simplified):
            found = [
                index
                for index, column in enumerate(self.columns)
                if spelling(name) in {spelling(column.label), spelling(column.name)} - {""}
            ]
            exact = [index for index in found if self.columns[index].label == name]
            if found[1:] and not exact:
                rivals = " or ".join(repr(self.columns[index].label) for index in found)
                raise self._fault(at, f"{name!r} could mean {rivals}. Give the whole label.")
            if found:
                return (exact or found)[0]
        return None

    def _is_other_case(self, name: str, index: int) -> bool:
        """Whether this is the `a` or `b` of `a*A + b`, whose author minds the case of columns."""
        column = self.columns[index]
        if name in (column.name, column.symbol) or len(name) > _LONGEST_SYMBOL:
            return False
        alike = {
            it.name
            for it in self.columns
            if len(it.name) <= _LONGEST_SYMBOL and it.name.isupper() == column.name.isupper()
        }
        return self.unknown == "constant" and not alike.isdisjoint(_WORD.findall(self.text))

    def _column(self, name: str, at: int) -> int:
        if (index := self._named(name, at)) is not None:
            return index
        labels = [column.label for column in self.columns]
        if self.unknown == "abbreviation":
            try:
                return find_column(name, labels, where="the model")
            except TableError as error:
                raise self._fault(at, str(error)[0].lower() + str(error)[1:]) from None
        meant = self._resembled(name)
        hint = f"Did you mean {meant.name!r}?" if meant else f"The columns are: {abridged(labels)}."
        raise self._fault(at, f"there is no column {name!r}. {hint}")

    def _resembled(self, name: str) -> Column | None:
        """The column of which this looks like a misspelling, a part or a misnumbering."""
        typed = simplified(name)

        def likeness(column: Column) -> float:
            own = simplified(column.name)
            if typed in (own + ending for ending in _ENDINGS_OF_CONSTANTS):
                return 0.0
            stems = [re.fullmatch(r"(\D+)\d+", text) for text in (name, column.name)]
            if stems[0] and stems[1] and stems[0][1] == stems[1][1]:
                return 0.8
            if len(typed) <= _LONGEST_SYMBOL:
                return 0.0
            is_part = own.startswith(typed) or typed in map(simplified, column.name.split())
            return max(SequenceMatcher(None, typed, own).ratio(), 0.8 * is_part)

        return max((c for c in self.columns if likeness(c) >= 0.8), key=likeness, default=None)

    def _amount(self, index: int, at: int) -> Input:
        column = self.columns[index]
        if column.levels:
            raise self._fault(
                at,
                f"{column.label!r} is a category, and has no amount. Write "
                f"[{column.name} = {column.levels[0]}], which is 1 for that level, or else 0.",
            )
        return Input(index)

    def _level(self, match: re.Match[str]) -> Indicator:
        index = self._column(_unquoted(match["name"]), match.start("name"))
        column, level = self.columns[index], _unquoted(match["level"])
        if not column.levels:
            raise self._fault(match.start("name"), f"{column.label!r} is a number, not a category.")
        for spelling in (str, str.casefold):
            if spelling(level) in (levels := [spelling(known) for known in column.levels]):
                return Indicator(index, levels.index(spelling(level)))
        problem = f"{column.label!r} has no level {level!r}. It has: {abridged(column.levels)}."
        raise self._fault(match.start("level"), problem)

    def _fault(self, at: int, problem: str) -> ExpressionError:
        return ExpressionError(self.text, at, problem)


def _unquoted(text: str) -> str:
    if not _QUOTED.fullmatch(text):
        return text
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text[0] == '"' else text[1:-1]
