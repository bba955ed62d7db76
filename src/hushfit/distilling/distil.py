"""From a table to formulas of every worthwhile size, and the choice among them."""

from dataclasses import dataclass, replace

import numpy as np

from hushfit.arrays import Floats
from hushfit.distilling.knobs import K
from hushfit.distilling.lessons import Lesson
from hushfit.distilling.recipes import imagine_recipes
from hushfit.distilling.searching import GUARDED, Searcher
from hushfit.distilling.teacher import Teacher
from hushfit.formula import Constant, Formula, WorkingRange
from hushfit.formula.expression import walk
from hushfit.formula.features import feature_matrix, features_of
from hushfit.formula.formula import Link
from hushfit.formula.tidying import tidy
from hushfit.tables import Dataset

# With more rows than this the teacher is slow, and the rows alone keep a search from overfitting.
_MOST_ROWS_TAUGHT = 400
_MOST_ROWS_SEARCHED = 2000
_MOST_ROWS_JUDGED = 10_000
# Differences below this share of the target's variance are rounding.
_PRECISION = 1e-14


@dataclass(frozen=True, slots=True)
class Choice:
    formula: Formula
    merit: float
    """Expected error and size in one figure; lower is better."""


def distil(dataset: Dataset, directions: tuple[int, ...], rng: np.random.Generator) -> list[Choice]:
    """Formulas of growing size and merit, from the constant up to the best."""
    X, y = dataset.X, dataset.y
    blank = Formula(
        inputs=dataset.inputs,
        target=dataset.target,
        working_range=WorkingRange.around(X, dataset.inputs),
        intercept=float(y.mean()),
    )
    if not np.ptp(y) or not np.ptp(X, axis=0).any():
        return [Choice(blank, 0.0)]
    searcher = Searcher(blank, directions, rng)
    links: tuple[Link, ...] = ("identity", "exp") if y.min() > 0 else ("identity",)
    sample = dataset.take(rng.permutation(len(y))[:_MOST_ROWS_JUDGED])
    law, law_evidence = _best_law(
        searcher, sample.X[:_MOST_ROWS_TAUGHT], sample.y[:_MOST_ROWS_TAUGHT], links
    )
    lesson = _lesson(sample, law, law_evidence, rng)
    searched = _MOST_ROWS_SEARCHED if len(y) > _MOST_ROWS_TAUGHT else K["pts"]
    formulas = [blank, law, *_copies(searcher, lesson, links, searched, y)]

    choices = sorted(
        (_judged(tidy(f), lesson) for f in formulas), key=lambda c: (c.formula.nodes, c.merit)
    )
    front: list[Choice] = []
    for choice in choices:
        if not front or choice.merit < front[-1].merit and choice.formula.is_provably_finite():
            front.append(choice)
    tolerance = 0.03 * np.sqrt(lesson.floor)
    finished = []
    for choice in front:
        formula = choice.formula if any(directions) else lesson.simplify(choice.formula, 8 / len(y))
        tolerance = 0.03 * np.exp(lesson.loss(formula) / 2)
        finished.append(Choice(formula.rounded(lesson.X[:400], tolerance), choice.merit))
    return finished


def _judged(formula: Formula, lesson: Lesson) -> Choice:
    # Each further node costs less than the last: what is already long is not spoilt by one more.
    return Choice(
        formula, lesson.loss(formula) + K["sel"] * np.sqrt(formula.nodes + len(formula.terms))
    )


def _best_law(
    searcher: Searcher, X: Floats, y: Floats, links: tuple[Link, ...]
) -> tuple[Formula, float]:
    """The short formula that best explains the rows themselves, and its log evidence."""
    cost = 2 * K["nodecost"] / len(y)
    settings = replace(
        GUARDED,
        generations=K["lawgen"],
        max_genes=6,
        front_nodes=25,
        node_cost=cost,
        gene_cost=2 * cost,
        error_floor=_PRECISION,
        widest_swing=K["lawswing"],
    )
    laws = [
        law
        for genes in K["genes"]
        for link in links
        for law in searcher.run(X, y, link, replace(settings, max_genes=genes))
    ]
    return max(
        ((law, _log_evidence(law, X, y)) for law in [searcher.blank, *laws]),
        key=lambda pair: pair[1],
    )


def _log_evidence(law: Formula, X: Floats, y: Floats) -> float:
    """On the footing of the teacher's: the likelihood, less the cost of stating the formula."""
    predicted = law.evaluate(X)
    if not np.isfinite(predicted).all():
        return -np.inf
    fitted = (
        1
        + len(law.terms)
        + sum(isinstance(n, Constant) and n.value != 1 for t in law.terms for n in walk(t.gene))
    )
    scales = [(y, predicted, 0.0)]
    if min(y.min(), predicted.min()) > 0:
        scales.append((np.log(y), np.log(predicted), -np.log(y).sum()))
    evidence = []
    for measured, estimated, jacobian in scales:
        spread = measured.var() or 1.0
        error = np.mean((measured - estimated) ** 2) + _PRECISION * spread
        digits = fitted * np.log(len(y) * spread / error) / 2
        evidence.append(jacobian - len(y) * (np.log(error) + 1) / 2 - digits)
    return float(max(evidence) - K["nodecost"] * law.nodes)


def _lesson(
    dataset: Dataset, law: Formula, law_evidence: float, rng: np.random.Generator
) -> Lesson:
    X, y = dataset.X, dataset.y
    least_error = _PRECISION * y.var()
    if len(y) > _MOST_ROWS_TAUGHT:
        return Lesson(X=X, y=y, weights=np.ones(len(y)), floor=least_error)
    features = features_of(dataset.inputs, first_level=True)
    teacher = Teacher(feature_matrix(features, X), y)
    recipes = imagine_recipes(X, law.working_range, dataset.categories, 6 * K["pts"], rng)
    asked = feature_matrix(features, recipes)
    labels, error = teacher.predict(asked), teacher.error
    K["won"] = law_evidence - teacher.log_evidence
    if (
        law_evidence + K["margin"] > teacher.log_evidence
        and np.mean((law.evaluate(X) - y) ** 2) < K["precise"] * y.var()
    ):
        labels, error = law.evaluate(recipes), float(np.mean((law.evaluate(X) - y) ** 2))
    return Lesson(
        X=recipes,
        y=labels,
        weights=teacher.confidence(asked)
        / (1 + (K["beyond"] * (labels - labels.clip(y.min(), y.max())) / np.ptp(y)) ** 2),
        floor=error + least_error,
    )


def _copies(
    searcher: Searcher, lesson: Lesson, links: tuple[Link, ...], rows: int, measured: Floats
) -> list[Formula]:
    """Search with each link, and then again and longer if the best copy still falls short."""
    floor = lesson.floor / (lesson.y.var() + lesson.floor)
    ridge = K["ridge"] * floor + 1e-12
    settings = replace(
        GUARDED,
        node_cost=K["cost"],
        gene_cost=K["cost"],
        error_floor=floor,
        ridge=ridge,
        widest_swing=K["swing"],
        front_nodes=K["maxn"],
    )

    def copy(link: Link, generations: int) -> list[Formula]:
        labels, weights = lesson.y, lesson.weights
        if link == "exp":
            # A search on logarithms would neglect the large values, so it is shown more of them.
            labels = np.maximum(labels, measured.min() / 2)
            weights = weights * labels ** K["imp"]
        shown = np.searchsorted(np.cumsum(weights) / weights.sum(), (np.arange(rows) + 0.5) / rows)
        found = searcher.run(
            lesson.X[shown], labels[shown], link, replace(settings, generations=generations)
        )
        if any(searcher.directions):
            return found
        return [lesson.refit(formula, ridge=ridge) for formula in found]

    formulas = [formula for link in links for formula in copy(link, K["short"])]
    best = min([searcher.blank, *formulas], key=lambda formula: _judged(formula, lesson).merit)
    if lesson.loss(best) > np.log(lesson.floor) + K["gap"]:
        formulas += copy(best.link, K["long"])
    return formulas
