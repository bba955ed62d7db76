"""A formula as a function in Python, MATLAB or C that needs nothing but the language."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import chain, count

from jinja2 import Environment, PackageLoader, StrictUndefined

from hushfit.export.languages import Language
from hushfit.export.wording import CAUTION, working_range
from hushfit.formula import Formula, Indicator, Input
from hushfit.formula.rendering import Renderer
from hushfit.formula.symbols import quoted

# Longer operands become variables, which keeps lines readable and brackets within MATLAB's 32.
_LONGEST_OPERAND = 70
_LONGEST_NAME = 40

# These are not pages: users' text arrives already written as literals of the language.
_TEMPLATES = Environment(
    loader=PackageLoader("hushfit.export"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Argument:
    name: str
    meaning: str
    label: str
    levels: list[str]
    lower: float
    upper: float


def to_code(formula: Formula, language: Language) -> str:
    taken = set(language.reserved)
    edges = formula.working_range
    arguments = [
        _Argument(
            name=_claim(_identifier(column.name), taken),
            meaning=meaning,
            label=language.string(column.label),
            levels=[language.string(level) for level in column.levels],
            lower=float(lower),
            upper=float(upper),
        )
        for column, meaning, lower, upper in zip(
            formula.inputs, working_range(formula), edges.lower, edges.upper, strict=True
        )
    ]
    steps: list[tuple[str, str]] = []

    def leaf(node: Input | Indicator) -> str:
        argument = arguments[node.index]
        if isinstance(node, Input):
            return argument.name
        return language.indicator.format(argument.name, argument.levels[node.level])

    def shorten(text: str) -> str | None:
        if len(text) <= _LONGEST_OPERAND:
            return None
        steps.append((_claim(f"part{len(steps) + 1}", taken), text))
        return steps[-1][0]

    total = Renderer(language.notation, leaf, shorten).total(formula.unscaled())
    return _TEMPLATES.get_template(language.template).render(
        target=quoted(formula.target.label),
        caution=CAUTION,
        arguments=arguments,
        numbers=[argument for argument in arguments if not argument.levels],
        categories=[argument for argument in arguments if argument.levels],
        steps=steps,
        total=total,
    )


def _identifier(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    words = "_".join(re.findall(r"[a-z0-9]+", plain))[:_LONGEST_NAME]
    return words if words[:1].isalpha() else f"x{words}"


def _claim(wish: str, taken: set[str]) -> str:
    """`wish`, or failing that `wish_2` and so on. The name is added to `taken`."""
    candidates = chain([wish], (f"{wish}_{number}" for number in count(2)))
    name = next(name for name in candidates if name not in taken)
    taken.add(name)
    return name
