"""A stepwise search for sums of products of simple factors, with their constants tuned."""

from hushfit.stepwise.factors import Domain, Vocabulary
from hushfit.stepwise.searching import Stepwise
from hushfit.stepwise.sums import Goal, Sum

__all__ = ["Domain", "Goal", "Stepwise", "Sum", "Vocabulary"]
