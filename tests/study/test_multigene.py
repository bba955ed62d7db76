from dataclasses import astuple, replace
from statistics import mean, stdev

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import r2_score

from hushfit.errors import HushfitError
from hushfit.study import run_study, search_multigene
from hushfit.study.multigene import robustness, shortlist
from hushfit.study.settings import ShortlistSettings
from hushfit.validation import Scores


def test_robustness_follows_equations_11_to_17():
    values = np.random.default_rng(0).uniform(size=(3, 4, 4))
    names = ("r2", "rmse", "mae", "mape")
    scores = [[Scores(**dict(zip(names, row, strict=True))) for row in model] for model in values]
    values[..., 0] = 1 - values[..., 0]
    spread = [[stdev(model[:, measure]) for measure in range(4)] for model in values]
    expected = [[s / mean(it[k] for it in spread) for k, s in enumerate(row)] for row in spread]
    assert_allclose(robustness(scores), expected)


@pytest.mark.filterwarnings("error")
def test_an_undefined_measure_drops_out_of_the_robustness():
    scores = [[Scores(r2=1, rmse=k * j, mae=k, mape=np.nan) for k in range(4)] for j in (1, 3)]
    assert_allclose(robustness(scores), [[0, 0.5, 1, 0], [0, 1.5, 1, 0]])


def test_the_final_equation_is_the_most_robust_of_the_shortlist(study):
    search = study.multigene
    spreads = np.array(
        [
            np.std(list(map(astuple, it.contender.scores.values())), axis=0)
            for it in search.shortlist
        ]
    )
    assert len(search.shortlist) > 1
    assert search.final is search.shortlist[(spreads / spreads.mean(axis=0)).sum(axis=1).argmin()]


def test_the_front_is_scored_as_its_equations_predict(study):
    search, rows = study.multigene, study.partition.augmented
    for model in search.front:
        r2 = r2_score(rows.y, model.formula.evaluate(rows.X))
        assert (model.training_r2, 1 - search.unexplained[model.id - 1]) == pytest.approx((r2, r2))


def test_scaling_comes_from_the_training_rows_alone(study):
    scaling = [astuple(scale) for scale in study.multigene.final.formula.scaling]
    X = study.partition.training.X
    assert_allclose(scaling, np.c_[X.min(axis=0), np.ptp(X, axis=0)])


def test_the_shortlist_takes_accurate_models_that_have_a_value_on_every_row(study):
    def model(number, r2, overall=1.0):
        scores = {
            "Train (SMOTE)": Scores(r2=r2, rmse=1 - r2, mae=1, mape=1),
            "All original": Scores(r2=1, rmse=overall, mae=1, mape=1),
        }
        final = study.multigene.final
        return replace(final, id=number, contender=replace(final.contender, scores=scores))

    front = [model(1, 0.90), model(2, 0.935), model(3, 0.94), model(4, 0.95), model(5, 1, np.nan)]
    assert [it.id for it in shortlist(front, ShortlistSettings())] == [4, 3, 2]
    assert [it.id for it in shortlist(front, ShortlistSettings(size=2))] == [4, 3]
    with pytest.raises(HushfitError, match="No equation"):
        shortlist(front[-1:], ShortlistSettings())


def test_pick_chooses_the_final_equation(study, quick):
    simplest = study.multigene.front[0]
    picked = search_multigene(study.partition, quick, pick=simplest.id)
    assert picked.final.formula == simplest.formula != study.multigene.final.formula
    with pytest.raises(HushfitError, match=f"ID 81 .* {simplest.id},"):
        search_multigene(study.partition, quick, pick=81)


def test_the_saved_model_answers_for_test_rows_beyond_the_training_range(simulated, quick):
    extremes = [*simulated.X.argmin(axis=0), *simulated.X.argmax(axis=0)]
    model = run_study(simulated, quick, test_rows=extremes).model
    answers = model.answer(simulated.X)
    assert answers.supported.all()
    assert_allclose(answers.predicted, model.formula_.evaluate(simulated.X, hold=False))
    assert np.isnan(model.answer([[3, 5000, 20]]).predicted).all()
