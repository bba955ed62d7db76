"""Which of the numbers inside a gene were fitted, and which are part of its form."""

from collections.abc import Iterator

from hushfit.formula.expression import LN_10, Constant, Expression, Operation, Operator

ABSOLUTE_ZEROS = {"c": 273.15, "f": 459.67, "k": 0.0}
"""How far the zero of each scale of temperature lies above absolute zero."""
_CONVENTIONAL = {1.0, LN_10.value, *ABSOLUTE_ZEROS.values()}


def fitted_constants(gene: Expression) -> Iterator[Constant]:
    """All but whole and half exponents, a 1, and what converts a temperature or a logarithm.

    One that recurs in a formula, as a shared factor's does, is one constant.
    """
    match gene:
        case Constant(value) if value not in _CONVENTIONAL:
            yield gene
        case Operation(Operator.POWER, (base, Constant(exponent))) if not 2 * exponent % 1:
            yield from fitted_constants(base)
        case Operation(_, arguments):
            for argument in arguments:
                yield from fitted_constants(argument)
