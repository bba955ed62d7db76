"""Stepwise regression on sums of products, with a shape for each variable."""

from hushfit._search.stepwise.factors import Vocabulary
from hushfit._search.stepwise.fits import Fit, Objective
from hushfit._search.stepwise.searching import Stepwise
from hushfit._search.stepwise.variables import Variable
from hushfit._search.stepwise.writing import write

__all__ = ["Fit", "Objective", "Stepwise", "Variable", "Vocabulary", "write"]
