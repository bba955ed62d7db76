"""Improving a form one move at a time, with no random numbers."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from hushfit._search.stepwise import forms
from hushfit._search.stepwise.exchanges import Exchanges
from hushfit._search.stepwise.factors import Vocabulary
from hushfit._search.stepwise.fits import Fit, Objective
from hushfit._search.stepwise.forms import Form
from hushfit._search.stepwise.reshapes import Reshape, reshapes
from hushfit._search.stepwise.shapes import RICH
from hushfit._search.stepwise.textbook import textbook_fits
from hushfit._search.stepwise.variables import Variable
from hushfit.parallel import checkpoint

_TRIES = 4
_LONG = 8
_MOST_CURVED = 3
_TUNING_STEPS = 4
_LEAST_GAIN = 1e-3
_LIKELIEST_VARIABLES = 8
# Tuning a shape from its seed may lower the logarithm of the error by about this much.
_HOPE = 0.3


class Stepwise:
    """A search that can be taken further. It keeps the best fit that it has met of each size."""

    def __init__(self, objective: Objective, vocabulary: Vocabulary) -> None:
        self.objective, self._vocabulary = objective, vocabulary
        self._by_size: dict[tuple[int, int], Fit] = {}
        self._visited: set[object] = set()
        self._exchanges: Exchanges | None = None
        self._reshapes: dict[bool, tuple[Fit, list[Reshape]]] = {}
        self.constant = self.fit(())

    @property
    def best(self) -> Fit:
        return min(self._by_size.values(), key=Fit.cost)

    def front(self) -> list[Fit]:
        """Fits of growing size, each of lower cost than the one before."""
        front: list[Fit] = []
        for _, fit in sorted(self._by_size.items(), key=lambda item: item[0][::-1]):
            if not front or fit.cost() < front[-1].cost():
                front.append(fit)
        return front

    @np.errstate(all="ignore")
    def fit(self, form: Form) -> Fit:
        return self._recorded(Fit(self.objective, form).tuned(_TUNING_STEPS))

    @np.errstate(all="ignore")
    def textbook(self) -> list[Fit]:
        return [self._recorded(fit) for fit in textbook_fits(self.objective, self._vocabulary)]

    @np.errstate(all="ignore")
    def curved_lines(self) -> list[Fit]:
        """For each rich shape, the sum of the best form's variables, all in that shape.

        Single moves would patch such a curve with several plain terms, and never find it.
        """
        used = [x for x in self._used(self.best) if not x.parts]
        lines = [Fit(self.objective, tuple((self._vocabulary.plain[x][0],) for x in used))]
        for shape in RICH if len(used) <= _MOST_CURVED else ():
            fit = lines[0]
            for x in used:
                seeds = [factor for factor in self._vocabulary.rich(x) if factor.shape is shape]
                for reshape in islice(reshapes(fit, x, seeds), 1):
                    fit = Fit(self.objective, reshape.form)
            lines.append(fit.tuned(3 * _TUNING_STEPS))
        return [self._recorded(fit) for fit in lines]

    @np.errstate(all="ignore")
    def descend(self, fit: Fit, strictnesses: Sequence[float], *, rich: bool = False) -> Fit:
        """Move until nothing helps, under each multiple of the price of complexity in turn.

        A form that is let grow and is then cut back often ends better than it began.
        """
        for stage, strictness in enumerate(strictnesses):
            while True:
                checkpoint()
                outline = frozenset(tuple(factor.kind for factor in p) for p in fit.form)
                if (state := (outline, rich, *strictnesses[stage:])) in self._visited:
                    return fit
                self._visited.add(state)
                better = self._improved(fit, strictness, rich)
                if better is fit:
                    break
                fit = better
        return fit

    def _improved(self, fit: Fit, strictness: float, rich: bool) -> Fit:
        """After the first kind of move that helps: an exchange, a plain shape or a rich one."""
        if self._exchanges is None or (self._exchanges.fit, self._exchanges.rich) != (fit, rich):
            self._exchanges = Exchanges(fit, self._vocabulary, rich)
        kinds = [self._exchanges.promising(strictness), self._reshaped(fit, strictness, False)]
        for moves in kinds + [self._reshaped(fit, strictness, True)] * rich:
            best, misses = fit, 0
            for form in moves:
                # Forecasts are slow to make for a long form, so each serves for several moves.
                gone = set(fit.form).difference(form)
                if gone.issubset(best.form):
                    added = [p for p in form if p not in fit.form and p not in best.form]
                    trial = self.fit((*(p for p in best.form if p not in gone), *added))
                    if trial.cost(strictness) < best.cost(strictness) - _LEAST_GAIN:
                        best = trial
                    else:
                        misses += 1
                if misses == _TRIES or (best is not fit and len(fit.form) < _LONG):
                    break
            if best is not fit:
                return best
        return fit

    def _reshaped(self, fit: Fit, strictness: float, rich: bool) -> Iterator[Form]:
        """Those forecast to cost less than the fit does, the cheapest first."""
        objective, vocabulary = self.objective, self._vocabulary
        if rich not in self._reshapes or self._reshapes[rich][0] is not fit:
            offer = vocabulary.rich if rich else vocabulary.plain.__getitem__
            variables = self._used(fit) or vocabulary.variables[:_LIKELIEST_VARIABLES]
            self._reshapes[rich] = fit, [it for x in variables for it in reshapes(fit, x, offer(x))]
        limit = fit.cost(strictness) + (_HOPE if rich else -_LEAST_GAIN)
        found = self._reshapes[rich][1]
        errors = np.array([reshape.error for reshape in found])
        forecasts = fit.complexity + np.array([reshape.extra for reshape in found])
        costs = objective.cost(errors, np.maximum(forecasts, 1), strictness)
        for place in np.argsort(costs)[: np.count_nonzero(costs < limit)].tolist():
            complexity = forms.complexity(form := found[place].form, objective.has_intercept)
            if objective.cost(errors[place], complexity, strictness) < limit:
                yield form

    @staticmethod
    def _used(fit: Fit) -> list[Variable]:
        return list(dict.fromkeys(factor.variable for factor in forms.factors_of(fit.form)))

    def _recorded(self, fit: Fit) -> Fit:
        if fit.complexity < np.inf:
            size = (
                fit.constants,
                sum(f.shape.nodes + 1 for p in fit.form for f in p) - len(fit.form),
            )
            if fit.cost() < self._by_size.setdefault(size, fit).cost():
                self._by_size[size] = fit
        return fit
