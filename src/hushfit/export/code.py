"""A model as a function in Python, MATLAB or C that needs nothing but the language."""

from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from hushfit.export.identifiers import claim, identifier
from hushfit.export.languages import Language
from hushfit.export.wording import cautions, clips, comparisons, verdict, working_range
from hushfit.formula import Formula, Indicator, Input
from hushfit.formula.rendering import Renderer
from hushfit.formula.symbols import quoted
from hushfit.model import Model

# Longer operands become variables, which keeps lines readable and brackets within MATLAB's 32.
_LONGEST_OPERAND = 70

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


@dataclass(frozen=True, slots=True, kw_only=True)
class _Check:
    comparisons: list[str]
    message: str
    is_final: bool


def to_code(model: Model, language: Language, function: str = "predict") -> str:
    formula, taken = model.formula_, {*language.reserved, function}
    arguments = _arguments(formula, language, taken)
    names = [*(argument.name for argument in arguments), "predicted"]
    steps: list[tuple[str, str]] = []

    def leaf(node: Input | Indicator) -> str:
        if isinstance(node, Input):
            return names[node.index]
        return language.indicator.format(
            names[node.index], arguments[node.index].levels[node.level]
        )

    def shorten(text: str) -> str | None:
        if len(text) <= _LONGEST_OPERAND:
            return None
        steps.append((claim(f"part{len(steps) + 1}", taken), text))
        return steps[-1][0]

    def operand(text: str) -> str:
        return shorten(text) or text

    as_given = Renderer(language.notation, lambda node: language.as_float.format(leaf(node)))
    renderer = Renderer(language.notation, leaf, shorten)
    total = renderer.total(formula.unscaled())
    for_total = len(steps)
    checks = [
        _Check(
            comparisons=comparisons(rule, operand(renderer.expression(rule.measure))),
            message=language.string(verdict(rule)),
            is_final=rule.is_final,
        )
        for rule in model.domain.safeguards
    ]
    return _TEMPLATES.get_template(language.template).render(
        function=function,
        target=quoted(formula.target.label),
        cautions=cautions(model),
        arguments=arguments,
        numbers=[argument for argument in arguments if not argument.levels],
        categories=[argument for argument in arguments if argument.levels],
        cap=as_given.expression(cap) if (cap := model.bounds.cap_expression) else "",
        clips=clips(model),
        steps=steps[:for_total],
        total=total,
        steps_of_checks=steps[for_total:],
        checks=checks,
    )


def _arguments(formula: Formula, language: Language, taken: set[str]) -> list[_Argument]:
    edges = formula.working_range
    return [
        _Argument(
            name=claim(identifier(column.symbol or column.name), taken),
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
