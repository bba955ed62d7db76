"""A stepwise search for sums of products of simple factors, with their constants tuned."""

from hushfit._search.stepwise.factors import Domain, Vocabulary
from hushfit._search.stepwise.searching import Stepwise
from hushfit._search.stepwise.sums import Goal, Sum

__all__ = ["Domain", "Goal", "Stepwise", "Sum", "Vocabulary"]
