"""How Python, MATLAB and C write operators, text and names."""

import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass

from hushfit.formula import Operator
from hushfit.formula.rendering import Notation, Piece, Rule, product


@dataclass(frozen=True, slots=True, kw_only=True)
class Language:
    template: str
    notation: Notation
    indicator: str
    """1 if the variable holds the level, else 0."""
    as_float: str
    """An argument as the caller gave it, in double precision."""
    string: Callable[[str], str]
    """Writes any text as a string literal."""
    reserved: frozenset[str]
    """The language's own words, and those that the template's function relies on."""


def calls(*, sqrt: str, exp: str, log: str, power: str) -> dict[Operator, Rule]:
    """Rules that write each power as a call, which no language can group in a way of its own."""
    return {
        Operator.SQRT: Rule(sqrt + "({0})"),
        Operator.EXP: Rule(exp + "({0})"),
        Operator.LOG: Rule(log + "({0})"),
        Operator.SQUARE: Rule(power + "({0}, 2)"),
        Operator.CUBE: Rule(power + "({0}, 3)"),
        Operator.POWER: Rule(power + "({0}, {1})"),
        Operator.MULTIPLY: product(" * "),
        Operator.DIVIDE: product(" / "),
    }


def code_notation(rules: dict[Operator, Rule]) -> Notation:
    # `repr` always has a point or an exponent, so C never divides integers.
    return Notation(rules=rules, number=lambda value: Piece(repr(value)), keeps_order=True)


def _matlab_string(text: str) -> str:
    doubled = text.replace("'", "''")
    spelt = re.sub(r"[\x00-\x1f\x7f]", lambda match: f"' char({ord(match[0])}) '", doubled)
    return f"'{spelt}'" if spelt == doubled else f"['{spelt}']"


def _c_string(text: str) -> str:
    def octal(match: re.Match[str]) -> str:
        return "".join(f"\\{byte:03o}" for byte in match[0].encode())

    return '"' + re.sub(r'[^ -~]|["\\?]', octal, text) + '"'


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PYTHON = Language(
    template="python.jinja",
    # `**` would make a negative base complex; math.pow refuses it.
    notation=code_notation(
        calls(sqrt="math.sqrt", exp="math.exp", log="math.log", power="math.pow")
    ),
    indicator="float({} == {})",
    as_float="float({})",
    string=repr,
    reserved=frozenset(keyword.kwlist) | _words("cap float math min predicted warnings"),
)
MATLAB = Language(
    template="matlab.jinja",
    notation=code_notation(
        calls(sqrt="real_sqrt", exp="exp", log="real_log", power="power")
        | {
            Operator.POWER: Rule("real_power({0}, {1})"),
            Operator.MULTIPLY: product(" .* "),
            Operator.DIVIDE: product(" ./ "),
        }
    ),
    indicator="double(strcmp({}, {}))",
    as_float="double({})",
    string=_matlab_string,
    reserved=_words(
        "arguments break case catch classdef continue do else elseif end end_try_catch "
        "end_unwind_protect endarguments endclassdef endenumeration endevents endfor endfunction "
        "endif endmethods endparfor endproperties endspmd endswitch endwhile for function global "
        "if otherwise parfor persistent return spmd switch try until unwind_protect "
        "unwind_protect_cleanup varargin varargout while "
        "any broken cap double exp false held hold_input isfinite known_levels min power "
        "predicted real_log real_power real_sqrt size strcmp warning zeros"
    ),
)
C = Language(
    template="c.jinja",
    notation=code_notation(calls(sqrt="sqrt", exp="exp", log="log", power="pow")),
    indicator="(double)(strcmp({}, {}) == 0)",
    as_float="{}",
    string=_c_string,
    reserved=_words(
        "alignas alignof asm auto bool break case char const constexpr continue default do double "
        "else enum errno extern false float for goto i386 if inline int linux long "
        "math_errhandling nullptr register restrict return short signed sizeof static "
        "static_assert struct switch thread_local true typedef typeof typeof_unqual union unix "
        "unsigned void volatile while "
        "cap exp fmin held hold_input is_held isfinite log pow predicted sqrt strcmp"
    ),
)
