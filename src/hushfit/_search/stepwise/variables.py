"""What a term is made from: an input, a level of a category, or a product or ratio of inputs."""

from dataclasses import dataclass

from hushfit._core.arrays import Floats
from hushfit.formula import Expression, Operator


@dataclass(frozen=True, kw_only=True, eq=False)
class Variable:
    """The search sees `(expression + origin) / unit`, which is the same in any units."""

    position: int = 0
    """Among the variables of its search."""
    expression: Expression
    unit: float = 1.0
    origin: float | None = None
    """Only a temperature has one: how far its scale's zero lies above absolute zero."""
    values: Floats
    lower: float
    upper: float
    """With `lower`, the range over which every term is proved finite."""
    levels: int
    """How many different values were measured."""
    signs: int = 0
    """Whether it rises with the directions asked for, against them, or both."""
    parts: frozenset[Expression] = frozenset()
    """The inputs of a product or a ratio."""

    def overlaps(self, compound: "Variable") -> bool:
        return not compound.parts.isdisjoint({self.expression, *self.parts})

    def shifted(self, shift: float = 0.0) -> Expression:
        """The variable plus `shift`, in the user's units."""
        constant = (self.origin or 0.0) + shift * self.unit
        return Operator.ADD(self.expression, constant) if constant else self.expression
