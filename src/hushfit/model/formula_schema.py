"""A formula in the model file. A released format opens for ever: add to it, never change it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from hushfit import limits
from hushfit._core.columns import Column
from hushfit.formula import (
    Constant,
    Derived,
    Expression,
    Formula,
    Indicator,
    Input,
    Operation,
    Operator,
    Scale,
    Term,
    WorkingRange,
)
from hushfit.formula.expression import walk

# Spelt out, so that renaming an operator in the code cannot change the format.
_OPERATORS = {
    "square": Operator.SQUARE,
    "cube": Operator.CUBE,
    "sqrt": Operator.SQRT,
    "exp": Operator.EXP,
    "ln": Operator.LOG,
    "add": Operator.ADD,
    "subtract": Operator.SUBTRACT,
    "multiply": Operator.MULTIPLY,
    "divide": Operator.DIVIDE,
    "power": Operator.POWER,
    "add3": Operator.ADD3,
    "multiply3": Operator.MULTIPLY3,
}
_OPERATOR_NAMES = {operator: name for name, operator in _OPERATORS.items()}

Index = Annotated[int, Field(ge=0, lt=2**31)]
# Distances square these, which must not overflow.
Measurement = Annotated[float, Field(gt=-1e150, lt=1e150)]
# Products and squares of these must not overflow.
Bounded = Annotated[float, Field(gt=-1e70, lt=1e70)]
Positive = Annotated[float, Field(gt=1e-70, lt=1e70)]


class Record(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class _Input(Record):
    label: str
    levels: list[str]
    symbol: str | None = None
    lower: Measurement
    upper: Measurement
    offset: float | None = None
    span: float | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(self.lower <= self.upper, "the working range is upside down")
        require(len(set(self.levels)) == len(self.levels), "a level is repeated")
        require(
            not self.levels or (self.lower, self.upper) == (0, len(self.levels) - 1),
            "the working range does not match the levels",
        )
        require((self.offset is None) == (self.span is None), "the scaling is incomplete")
        require(self.span != 0, "the span is zero")
        return self


class _Reference(Record):
    """An input; with a level, that level's indicator."""

    input: Index
    level: Index | None = None


class _Term(Record):
    weight: float
    gene: list[str | float | _Reference]
    """Each operator, then its arguments. The list is flat, so no parser has to recurse."""


class _Derived(Record):
    label: str
    symbol: str | None = None
    expression: list[str | float | _Reference]
    """Over the inputs. In a gene, the derived inputs are numbered after those."""


class FormulaRecord(Record):
    text: str
    """For people; never read back."""
    target: str
    symbol: str | None = None
    inputs: list[_Input] = Field(min_length=1, max_length=limits.MAX_INPUTS)
    derived: list[_Derived] = Field(default=[], max_length=limits.MAX_INPUTS)
    link: Literal["identity", "exp"]
    intercept: float
    terms: list[_Term] = Field(max_length=limits.MAX_FORMULA_NODES)

    @classmethod
    def of(cls, formula: Formula) -> Self:
        edges = formula.working_range
        inputs = [
            _Input(
                label=column.label,
                levels=list(column.levels),
                symbol=column.symbol or None,
                lower=edges.lower[index],
                upper=edges.upper[index],
                offset=formula.scaling[index].offset if formula.scaling else None,
                span=formula.scaling[index].span if formula.scaling else None,
            )
            for index, column in enumerate(formula.inputs)
        ]
        return cls(
            text=str(formula),
            target=formula.target.label,
            symbol=formula.target.symbol or None,
            inputs=inputs,
            derived=[
                _Derived(
                    label=it.column.label,
                    symbol=it.column.symbol or None,
                    expression=_tokens(it.expression),
                )
                for it in formula.derived
            ],
            link=formula.link,
            intercept=formula.intercept,
            terms=[_Term(weight=term.weight, gene=_tokens(term.gene)) for term in formula.terms],
        )

    def build(self) -> Formula:
        inputs = tuple(Column(it.label, tuple(it.levels), it.symbol or "") for it in self.inputs)
        derived = tuple(
            Derived(Column(it.label, symbol=it.symbol or ""), _tree(it.expression, inputs))
            for it in self.derived
        )
        columns = (*inputs, *(it.column for it in derived))
        return Formula(
            inputs=inputs,
            derived=derived,
            target=Column(self.target, symbol=self.symbol or ""),
            working_range=WorkingRange(
                tuple(item.lower for item in self.inputs), tuple(item.upper for item in self.inputs)
            ),
            intercept=self.intercept,
            terms=tuple(Term(term.weight, _tree(term.gene, columns)) for term in self.terms),
            link=self.link,
            scaling=tuple(
                Scale(item.offset or 0.0, item.span) for item in self.inputs if item.span
            ),
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        labels = {item.label for item in self.inputs}
        require(len(labels) == len(self.inputs), "two inputs have the same label")
        require(len({item.span is None for item in self.inputs}) == 1, "an input lacks scaling")
        require(not (self.derived and self.inputs[0].span), "a derived input lacks scaling")
        trees = [term.gene for term in self.terms] + [it.expression for it in self.derived]
        require(
            sum(map(len, trees)) <= limits.MAX_FORMULA_NODES,
            f"it passes the limit of {limits.MAX_FORMULA_NODES:,} nodes",
        )
        self.build()
        return self


def _tree(listed: list[str | float | _Reference], columns: Sequence[Column]) -> Expression:
    tokens = iter(listed)
    gene = _subtree(tokens, columns, depth=1)
    require(next(tokens, None) is None, "a gene goes on after its end")
    return gene


def _subtree(
    tokens: Iterator[str | float | _Reference], columns: Sequence[Column], depth: int
) -> Expression:
    require(
        depth <= limits.MAX_FORMULA_DEPTH,
        f"a gene passes the depth limit of {limits.MAX_FORMULA_DEPTH}",
    )
    match token := next(tokens, None):
        case None:
            raise ValueError("a gene ends too soon")
        case str():
            require(token in _OPERATORS, f"{token[:40]!r} is not an operator")
            operator = _OPERATORS[token]
            return operator(*[_subtree(tokens, columns, depth + 1) for _ in range(operator.arity)])
        case _Reference(input=index, level=level):
            require(index < len(columns), f"there is no input {index}")
            levels = columns[index].levels
            if level is None:
                require(not levels, f"input {index} is a category and needs a level")
                return Input(index)
            require(level < len(levels), f"input {index} has no level {level}")
            return Indicator(index, level)
    return Constant(token)


def _tokens(tree: Expression) -> list[str | float | _Reference]:
    return [_token(node) for node in walk(tree)]


def _token(node: Expression) -> str | float | _Reference:
    match node:
        case Operation(operator):
            return _OPERATOR_NAMES[operator]
        case Constant(value):
            return float(value)
        case Input(index):
            return _Reference(input=int(index))
        case Indicator(index, level):
            return _Reference(input=int(index), level=int(level))


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
