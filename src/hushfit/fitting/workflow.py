"""Fit the chosen model, and test its whole pipeline beside the baselines in folds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.errors import HushfitError
from hushfit.estimators.base import FormulaEstimator
from hushfit.estimators.baselines import Baseline, baselines, unfitted_terms
from hushfit.estimators.choices import FAMILIES
from hushfit.explain import explain, outliers
from hushfit.explain.certainty import Certainty, certainty
from hushfit.fitting.analysis import analysis_of
from hushfit.fitting.result import Contender, FitResult, Size
from hushfit.fitting.settings import FitSettings
from hushfit.fitting.verdicts import reconsidered, verdicts, with_cautions
from hushfit.formula import Formula
from hushfit.limits import MAX_SHORTER_FORMULAS
from hushfit.measurements.panels import load_dataset
from hushfit.model.bounds import Bounds
from hushfit.model.calibrating import calibrated, guarded, tested
from hushfit.model.predictors import Equation
from hushfit.parallel import Progress, no_progress
from hushfit.tables import Dataset, Roles
from hushfit.tables.frames import Tables
from hushfit.validation import (
    HeldOut,
    reading_scatter,
    replicate_groups,
    replicate_scatter,
    rmse_difference,
    score,
    shared_folds,
)
from hushfit.validation.cross_validation import Refits, Trial, cross_validate

DEFAULTS = FitSettings()


def fit(
    dataset: Dataset | Tables,
    settings: FitSettings = DEFAULTS,
    *,
    target: str | tuple[str, ...] | None = None,
    n_jobs: int | None = 1,
    progress: Progress = no_progress,
) -> FitResult:
    """Find a formula for each result of a table, and test it on rows that it never saw.

    Parameters
    ----------
    dataset : path, list of paths, data frame or Dataset
        The specimens. For more say in how they are read, pass what `load_dataset` gives.
    settings : FitSettings
        The kind of formula, its limits and the seed.
    target : str or tuple of str, optional
        The results to fit, the main one first. By default, all that are found.
    n_jobs : int
        Cores to use, or -1 for all. The result does not depend on it.

    Returns
    -------
    FitResult
        Its `formula`, its `model`, and the scores in `held_out`.

    Examples
    --------
    >>> result = hushfit.fit("samples/panels_simulated.csv", target="Rw")
    >>> result.model.target.label, result.has_skill
    ('Rw (dB)', True)
    """
    if not isinstance(dataset, Dataset):
        dataset = load_dataset(dataset, Roles(target=target))
    elif target:
        raise HushfitError("A dataset has its results already. Name them as it is loaded.")
    own_settings = [settings, *[settings.for_another_result()] * len(dataset.others)]
    folds = shared_folds(dataset.results, seed=settings.seed)
    plans = list(map(_Plan, dataset.results, own_settings, folds))
    trials = [plan.trials() for plan in plans]
    every = [trial for own in trials for trial in own]
    runs = iter(
        cross_validate(every, n_jobs=n_jobs, progress=progress, stage="Fitting and testing")
    )
    progress("Explaining the formula", 0, 1)
    main, *others = (
        plan.result(*islice(runs, len(own))) for plan, own in zip(plans, trials, strict=True)
    )
    model = replace(main.model, others=tuple(other.model for other in others))
    return replace(main, model=model, others=tuple(others))


@dataclass(frozen=True, eq=False)
class _Plan:
    """The fit of one result."""

    dataset: Dataset
    settings: FitSettings
    folds: Integers

    def trials(self) -> list[Trial[Any]]:
        """The chosen model, the default if that is another, and the baselines, longest first."""
        self.settings.check(self.dataset)
        offered = self.dataset.offered()
        rivals = (partial(it.held_out, offered, seed=self.settings.seed) for it in self._run)
        return [
            *(Trial(plan._learn, self.folds, with_final=True) for plan in (self, *self._default)),
            *(Trial(learn, self.folds) for learn in reversed(list(rivals))),
        ]

    def result(self, refits: Refits[Any], *rivals: Refits[Any]) -> FitResult:
        dataset, settings, folds, final = self.dataset, self.settings, self.folds, refits.final
        X, y = dataset.X, dataset.y
        is_bare_law = settings.formula is not None and not settings.correct
        predicted = self._held_out(refits, lambda refit: refit.formula_, hold=not is_bare_law)
        model = guarded(final.method, Equation(final.formula_), dataset, settings.panel(dataset))
        model = calibrated(model, predicted, folds, settings.seed)
        shorter = self._shorter(refits)
        kept = tuple(tested(model, *it, folds, settings.seed) for it in shorter)
        model = replace(model, shorter=kept)
        result = FitResult(
            dataset=dataset,
            settings=settings,
            model=model,
            folds=folds,
            held_out={it.name: it for it in self._contenders(predicted, refits, rivals)},
            not_run={it.title: it.note for it in self._offered if not it.most_rows},
            shorter=tuple(Size(formula=it, rmse=score(y, own).rmse) for it, own in shorter),
            found=rivals[0].final.formula_ if self._default else None,
            certainty=self._certainty(refits),
            scatter=replicate_scatter(X, y),
            readings=reading_scatter(dataset),
            outliers=outliers(y, predicted),
            explanation=explain(model.evaluate, X, dataset.inputs, seed=settings.seed),
            analysis=analysis_of(dataset, settings.model),
        )
        result = replace(result, model=reconsidered(result))
        return replace(result, model=with_cautions(result.model, verdicts(result)))

    @property
    def _default(self) -> list["_Plan"]:
        """The plan that the user's own formula is raced against, if there is one."""
        default = replace(self, settings=self.settings.without_law())
        return [] if self.settings.formula is None else [default]

    @cached_property
    def _offered(self) -> list[Baseline]:
        return baselines(self.dataset.offered(), self.folds)

    @property
    def _run(self) -> list[Baseline]:
        return [baseline for baseline in self._offered if baseline.most_rows]

    def _learn(self, train: Integers, test: Integers) -> FormulaEstimator:
        return self.settings.estimator(self.dataset).fit_dataset(self.dataset.take(train))

    def _held_out(
        self, refits: Refits[Any], formula_of: Callable[[Any], Formula], *, hold: bool = True
    ) -> Floats:
        """A law is meant to hold beyond its rows, so its inputs are not held within their range."""

        def predict(refit: FormulaEstimator, test: Integers) -> Floats:
            X, panel = self.dataset.X[test], self.settings.panel(self.dataset, refit.dataset_)
            values = formula_of(refit).evaluate(X, hold=hold)
            return Bounds.of(self.dataset.result, panel).clip(X, values)

        return refits.held_out(predict)

    def _contenders(
        self, predicted: Floats, refits: Refits[Any], rivals: Sequence[Refits[Any]]
    ) -> Iterator[Contender]:
        dataset, settings, folds = self.dataset, self.settings, self.folds
        chosen = HeldOut.of(predicted, dataset.y, folds)
        judge = partial(_judge, dataset, folds, chosen, settings.seed)
        is_family = settings.model in FAMILIES
        note = unfitted_terms(settings.model, dataset.offered(), folds) if is_family else ""
        yield judge("formula", _title(settings), predicted, note)
        if settings.correct:
            yield judge("law", "Your formula alone", self._uncorrected(refits))
        for plan in self._default:
            found = plan._held_out(rivals[0], lambda refit: refit.formula_)
            yield judge("found", "The default formula", found)
        for it, rival in zip(self._run, reversed(rivals), strict=False):
            yield judge(it.name, it.title, rival.held_out(lambda values, _: values), it.note)

    def _uncorrected(self, refits: Refits[Any]) -> Floats:
        return self._held_out(refits, lambda refit: refit.uncorrected_, hold=False)

    def _shorter(self, refits: Refits[Any]) -> list[tuple[Formula, Floats]]:
        """A spread of the smaller sizes, each with what the folds' choices of that size predict."""
        final = refits.final
        if self.settings.correct and final.uncorrected_ != final.formula_:
            return [(final.uncorrected_, self._uncorrected(refits))]
        if self.settings.method != "formula":
            return []
        offered = [f for f in final.front_[1:] if f.nodes < final.formula_.nodes]
        picks = np.linspace(0, len(offered) - 1, min(len(offered), MAX_SHORTER_FORMULAS)).round()

        def held_out(limit: int) -> Floats:
            nodes = self.settings.max_nodes
            return self._held_out(refits, lambda refit: refit.within(nodes, limit))

        return [(offered[k], held_out(offered[k].constants)) for k in picks.astype(int)]

    def _certainty(self, refits: Refits[Any]) -> Certainty:
        final, others = refits.final, [refit.formula_ for refit in refits.by_fold]
        given = None if self.settings.chooses_terms else final.formula_
        given = final.uncorrected_ if self.settings.correct else given
        X, y = self.dataset.X, self.dataset.y
        return certainty(final.formula_, final.constants_, others, X, y, given=given)


def _title(settings: FitSettings) -> str:
    if settings.formula is not None:
        return "Your formula, corrected" if settings.correct else "Your formula"
    return "Formula" if settings.model == "formula" else f"Formula ({settings.model})"


def _judge(
    dataset: Dataset,
    folds: Integers,
    chosen: HeldOut,
    seed: int,
    name: str,
    title: str,
    predicted: Floats,
    note: str = "",
) -> Contender:
    held_out = HeldOut.of(predicted, dataset.y, folds)
    if held_out.missing:
        note = f"no number for {held_out.missing:,} rows, each scored as a guess of the mean"
    groups = replicate_groups(dataset.X, dataset.groups)
    return Contender(
        name=name,
        title=title,
        predicted=predicted,
        scores=held_out.scores,
        gap=rmse_difference(dataset.y, held_out.scored, chosen.scored, groups, seed=seed),
        note=note,
    )
