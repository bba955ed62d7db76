"""What the study says in words: the figure to quote, the verdicts, and the methods."""

from collections.abc import Sequence

from hushfit import __version__
from hushfit._core.wording import listed
from hushfit.explain.ties import cancellation
from hushfit.formula import Formula
from hushfit.report.table import number, quantity
from hushfit.study import Audit, Study
from hushfit.study.contender import TITLES
from hushfit.study.ensembles import mtry_grid
from hushfit.study.split import TEST

PAPER = (
    "Data-Driven Framework for Predicting Airborne Sound Insulation of Recycled "
    "Rubber–Polyurethane Composite Panels"
)
_CANCELLING = 3


def readable(formula: Formula, study: Study) -> Formula:
    """Rounded as far as moves no specimen by more than a thousandth of the target's SD."""
    tolerance = 1e-3 * float(study.dataset.y.std())
    return formula.rounded(study.dataset.X, tolerance)


def figure_to_quote(study: Study) -> str:
    test = quantity(study.multigene.final.contender.scores[TEST].rmse, study.dataset.target.unit)
    scores = study.held_out.scores
    held_out = f"{quantity(scores.rmse, study.dataset.target.unit)} (R² {number(scores.r2, '.2f')})"
    if study.audit:
        return (
            f"Quote an RMSE of {held_out}, which the multigene protocol scored on rows that it "
            f"never saw, not the {test} on the test rows that helped to choose the equation."
        )
    return (
        f"Do not quote the test RMSE of {test}, since those rows helped to choose the equation: "
        f"a quick check on unseen rows gave {held_out}, and the audit gives the figure to quote."
    )


def verdicts(study: Study) -> list[str]:
    """What a reader should know beyond the figure to quote."""
    found = []
    if study.held_out.scores.r2 <= 0:
        found.append(
            "On unseen rows the multigene protocol did no better than guessing the mean. Do not "
            "rely on this equation."
        )
    if missing := study.held_out.missing:
        found.append(
            f"The refitted equations had no finite value on {missing} of {len(study.dataset.y)} "
            "unseen rows. Those are scored as guesses of the mean."
        )
    if (ratio := cancellation(study.multigene.final.formula, study.dataset.X)) >= _CANCELLING:
        found.append(
            f"The equation's terms largely cancel: one varies {ratio:,.0f} times as much as their "
            "sum. No term means anything alone, and rounding the constants changes the result."
        )
    if study.audit:
        found += [
            _against_regressions(study, study.audit),
            _lowest(study, study.audit),
            _against_fit(study, study.audit),
            _of_smote(study.audit),
        ]
    if study.split.is_fixed or study.multigene.is_picked:
        found.append(
            "A split or an equation chosen by hand cannot be chosen again on unseen rows, so the "
            "held-out figures and the saved interval are those of the automatic protocol."
        )
    return found


def methods(study: Study) -> str:
    """One paragraph that states what was run, for a paper's methods section."""
    steps = (_splitting, _augmenting, _baselines, _evolving, _checking)
    opening = (
        f"The analysis followed “{PAPER}”, as implemented in hushfit {__version__} "
        f"(seed {study.seed}). {study.dataset.target.label} was modelled from "
        f"{listed([column.label for column in study.dataset.inputs])}."
    )
    return " ".join([opening, *(step(study) for step in steps)])


def _lowest(study: Study, audit: Audit) -> str:
    error = quantity(audit.held_out[audit.best].scores.rmse, study.dataset.target.unit)
    return (
        f"The lowest error on unseen rows was {error} ({TITLES[audit.best]}). The best of "
        f"{len(audit.held_out)} owes something to luck."
    )


def _against_regressions(study: Study, audit: Audit) -> str:
    """The simplest regression that the final equation does not clearly beat."""
    for name, difference in audit.against_multigene.items():
        if not difference.lower > 0:
            error = quantity(audit.held_out[name].scores.rmse, study.dataset.target.unit)
            how = "is clearly better than" if difference.upper < 0 else "ties with"
            return (
                f"On unseen rows, {TITLES[name].lower()} regression scored {error}, and {how} "
                "the multigene protocol: the search gained nothing here."
            )
    return "On unseen rows, the multigene protocol clearly beat every regression."


def _against_fit(study: Study, audit: Audit) -> str:
    difference = audit.against_formula["multigene"]
    verdict = "these specimens cannot tell the two apart"
    if difference.lower > 0:
        verdict = "that is clearly better, so prefer it for predictions"
    elif difference.upper < 0:
        verdict = "the multigene protocol is clearly better"
    error = quantity(audit.held_out["formula"].scores.rmse, study.dataset.target.unit)
    return (
        f"On the same unseen rows, the formula of hushfit fit scored {error}: {verdict}. But it "
        "was fitted to all of each fold's other rows, and its rivals, as the paper has it, to "
        f"{study.settings.split.training_share:.0%} of them."
    )


def _of_smote(audit: Audit) -> str:
    if not audit.smote_effect:
        return "SMOTE added no rows, since the training sets already meet its limit."
    effects = audit.smote_effect.values()
    helped = sum(effect.upper < 0 for effect in effects)
    harmed = sum(effect.lower > 0 for effect in effects)
    return (
        f"Of {len(effects)} models, SMOTE clearly helped {helped or 'none'} and clearly "
        f"harmed {harmed or 'none'}."
    )


def _splitting(study: Study) -> str:
    partition, split = study.partition, study.settings.split
    kind = "simulated specimens" if study.dataset.is_simulated else "specimens"
    source = "as given" if study.split.is_fixed else f"by the best of {split.repeats} random splits"
    return (
        f"The {len(study.dataset.y)} {kind} were divided into {len(partition.training.y)} "
        f"training and {len(partition.test.y)} test rows {source}. Configurations were scored by "
        "the sum of 1 − p for the Kolmogorov–Smirnov, pooled t and Levene "
        f"({split.levene_centre}-centred) tests and of {split.effect_weight:g} × |Cohen’s d|, for "
        "the target and averaged over the inputs."
    )


def _augmenting(study: Study) -> str:
    best, smote = study.split.best, study.settings.smote
    if not study.partition.synthetic_rows:
        return "The training set already met the size limit of SMOTE, so it was not augmented."
    return (
        f"Regression SMOTE added {study.partition.synthetic_rows} synthetic training rows, by "
        f"interpolating toward one of {best.neighbours} nearest neighbours (chosen from "
        f"{_values(smote.neighbours)}) within k-means clusters of the z-scored inputs "
        f"(k = {best.clusters}, chosen from {_values(smote.clusters)})."
    )


def _baselines(study: Study) -> str:
    forest, boosting = study.settings.forest, study.settings.boosting
    return (
        f"The {listed(list(study.regressions.formulas))} regressions were fitted by least squares; "
        "their standard errors come from the real training rows alone. A regression tree, forests "
        f"of {forest.trees} trees (least leaf size {_values(forest.min_leaf)}; mtry "
        f"{_values(mtry_grid(study.dataset, study.settings))}) and least-squares boosting (rate "
        f"{_values(boosting.rates)}; at most {_values(boosting.max_splits)} splits; "
        f"{_values(boosting.trees)} trees) were fitted, and the ensembles tuned on the test rows."
    )


def _evolving(study: Study) -> str:
    options, search = study.settings.multigene, study.multigene
    choice = "by hand, after comparing" if search.is_picked else "for the least variation in"
    return (
        "Multigene symbolic regression ran on min–max scaled inputs, with "
        f"{options.runs} runs of {options.generations} generations, a population of "
        f"{options.population}, tournaments of {options.tournament_size} (Pareto probability "
        f"{options.pareto_probability:g}), an elite of {options.elite_fraction * 100:g}% and the "
        f"operators {listed(options.operators)}. Of gene limits {_values(options.genes)} and "
        f"depths {_values(options.depths)}, the test RMSE chose {search.size.genes} and "
        f"{search.size.depth}. The shortlist held up to {study.settings.shortlist.size} of the "
        "most accurate Pareto-optimal equations that were finite on every row and within "
        f"{study.settings.shortlist.r2_tolerance:g} of the best training R². Equation "
        f"{search.final.id} was chosen {choice} its scores on the real training, augmented "
        "training, test and complete data. It was explained by mean-baseline Shapley values, "
        "partial dependence and individual conditional expectation."
    )


def _checking(study: Study) -> str:
    if not study.audit:
        return (
            "The test rows took part in these choices and the protocol was not audited, so its "
            "test scores are optimistic."
        )
    return (
        "Since the test rows took part in these choices, the automatic protocol was repeated "
        f"within each of {study.audit.folds.max() + 1} outer folds that kept replicates and groups "
        "together, and scored on the rows held out. Differences in RMSE carry "
        f"{study.settings.audit.level:.0%} intervals from a paired bootstrap."
    )


def _values(grid: Sequence[float]) -> str:
    if len(grid) > 3 and list(grid) == list(range(int(grid[0]), int(grid[-1]) + 1)):
        return f"{grid[0]} to {grid[-1]}"
    return ", ".join(f"{value:g}" for value in grid)
