"""From a table to formulas of every worthwhile size."""

import numpy as np

from hushfit._search.distill.copying import copies
from hushfit._search.distill.laws import Law, best_law
from hushfit._search.distill.lessons import Lesson
from hushfit._search.distill.recipes import imagine_recipes
from hushfit._search.distill.searching import PRECISION, Searcher
from hushfit._search.distill.teacher import Teacher
from hushfit.formula import Formula, WorkingRange
from hushfit.formula.features import feature_matrix, features_of
from hushfit.formula.tidying import tidy
from hushfit.tables import Dataset

# With more rows than this the teacher is slow, and the rows alone keep a search from overfitting.
_MOST_ROWS_TAUGHT = 400
_MOST_ROWS_JUDGED = 10_000
_IMAGINED_RECIPES = 2400
# A law replaces the teacher only if it leaves less than this share of the variance unexplained.
_PRECISE = 0.01
# The teacher's evidence is taken at its best settings, which flatters it by up to this much.
_FLATTERY = 10.0


def distil(
    dataset: Dataset, directions: tuple[int, ...], rng: np.random.Generator
) -> list[Formula]:
    """Formulas of growing size and merit, from the constant up to the best."""
    X, y = dataset.X, dataset.y
    blank = Formula(
        inputs=dataset.inputs,
        target=dataset.target,
        working_range=WorkingRange.around(X, dataset.inputs),
        intercept=float(y.mean()),
    )
    if not np.ptp(y) or not np.ptp(X, axis=0).any():
        return [blank]
    searcher = Searcher(blank, directions, float(y.min()), rng)
    sample = dataset.take(rng.permutation(len(y))[:_MOST_ROWS_JUDGED])
    law = best_law(searcher, sample.X[:_MOST_ROWS_TAUGHT], sample.y[:_MOST_ROWS_TAUGHT])
    lesson = _teach(sample, law, rng) if len(y) <= _MOST_ROWS_TAUGHT else _recite(sample, law)

    # However well it copies, a formula larger than its table is no summary of it.
    most_size = int(np.clip(2 * len(y) - 20, 36, 150))

    judged = [(0, lesson.merit(blank), blank)]
    for formula in map(tidy, [law.formula, *copies(searcher, lesson, law.formula, most_size)]):
        # A rounder exponent is worth two standard errors, but refitting could undo a direction.
        plain = formula if any(directions) else lesson.simplify(formula, slack=4 / len(y))
        judged.append((plain.nodes, lesson.merit(formula), plain))
    front: list[Formula] = []
    best = np.inf
    for nodes, merit, formula in sorted(judged, key=lambda entry: entry[:2]):
        if merit < best and (nodes or not front) and formula.is_provably_finite():
            best, error = merit, np.exp(lesson.loss(formula) / 2)
            front.append(formula.rounded(lesson.X[: lesson.rows_searched], 0.03 * error))
    return front


def _teach(dataset: Dataset, law: Law, rng: np.random.Generator) -> Lesson:
    """Imagined recipes, labelled by the teacher or by a law that beats it."""
    X, y = dataset.X, dataset.y
    features = features_of(dataset.inputs, first_level=True)
    teacher = Teacher(feature_matrix(features, X), y, rng)
    within = law.formula.working_range
    recipes = imagine_recipes(X, within, dataset.categories, _IMAGINED_RECIPES, rng)
    asked = feature_matrix(features, recipes)
    # On very few rows a wrong law fits too easily to be given the benefit of the doubt.
    benefit = min(_FLATTERY, len(y) / 3)
    if law.error < _PRECISE * y.var() and law.log_evidence + benefit > teacher.log_evidence:
        labels, error = law.formula.evaluate(recipes), law.error
    else:
        labels, error = teacher.predict(asked), teacher.error
    # Labels beyond the measured results are guesses, and must not dominate by their size.
    beyond = (labels - labels.clip(y.min(), y.max())) / np.ptp(y)
    return Lesson(
        X=recipes,
        y=labels,
        weights=teacher.confidence(asked) / (1 + (4 * beyond) ** 2),
        floor=error + PRECISION * y.var(),
        rows_searched=600,
    )


def _recite(dataset: Dataset, law: Law) -> Lesson:
    """The measured rows themselves. They are noisy, so each node must earn its place (BIC)."""
    rows = min(len(dataset.y), 2000)
    return Lesson(
        X=dataset.X,
        y=dataset.y,
        weights=np.ones(len(dataset.y)),
        floor=0.02 * law.error + PRECISION * dataset.y.var(),
        rows_searched=rows,
        node_cost=np.log(len(dataset.y)) / (2 * len(dataset.y)),
    )
