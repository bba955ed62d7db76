import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from hushfit.design.limits import Limits
from hushfit.design.plan import PlanRequest, first_plan
from hushfit.design.request import Target
from hushfit.design.suggestions import SuggestRequest, suggest
from hushfit.errors import HushfitError
from hushfit.tables import read_table, to_csv


def recipes(batch):
    return np.array([item.recipe.values for item in batch.suggestions])


def true_rw(X):
    return 5 + X[:, 0] * X[:, 1] / 700 - ((X[:, 2] - 40) / 30) ** 2


@pytest.fixture
def table_of(tmp_path):
    def write(labels, rows):
        (tmp_path / "candidates.csv").write_text(to_csv(labels, rows), encoding="utf-8")
        return read_table(tmp_path / "candidates.csv")

    return write


@pytest.mark.parametrize(
    ("aim", "is_good"),
    [
        ({"maximize": True}, lambda rw, y: rw[0] > y.max() and rw.min() > np.median(y)),
        ({"minimize": True}, lambda rw, y: rw[0] < y.min() and rw.max() < np.median(y)),
        ({"target": Target(at_least=28)}, lambda rw, y: rw.min() > 28),
        ({"target": Target(at_least=20, at_most=22)}, lambda rw, y: abs(rw - 21).max() < 1),
    ],
)
def test_a_batch_serves_its_aim_and_is_new_supported_and_spread_out(panels, aim, is_good):
    X, measured = recipes(suggest(panels, SuggestRequest(**aim))), panels.specimens.X
    spans = np.ptp(measured, axis=0)
    assert is_good(true_rw(X), panels.specimens.y)
    assert len(X) == 5
    assert pdist(X / spans).min() > 0.15
    assert cdist(X / spans, measured / spans).min() >= 0.1
    assert panels.supported(X).all()
    assert np.all((measured.min(axis=0) <= X) & (measured.max(axis=0) >= X))


def test_without_an_aim_the_gap_among_the_specimens_is_filled_first(fit):
    x = np.r_[np.linspace(1, 4, 8), np.linspace(6, 9, 8)]
    model = fit(["x"], x[:, None], np.sin(2 * x))
    assert 4.5 < recipes(suggest(model, SuggestRequest(count=1)))[0, 0] < 5.5


def test_a_batch_keeps_the_mixture_and_the_limits(blend):
    limits = Limits(levels=("binder=latex,resin",), ranges=("heat=70..120",), fix=("sand=10",))
    X = recipes(suggest(blend, SuggestRequest(count=6, limits=limits)))
    assert X[:, :3].sum(axis=1) == pytest.approx(100)
    assert set(X[:, 2]) == {10}
    assert set(X[:, 4]) == {0, 2}
    assert X[:, 3].min() >= 70
    assert X[:, 3].max() > 100


def test_candidates_that_are_measured_repeated_or_out_of_limits_are_passed_over(panels, table_of):
    rows = [*panels.specimens.X.tolist(), *[[20, 1100, 40]] * 2, [12, 700, 90], [19, 1000, 0]]
    table = table_of(["thickness", "density", "fine"], rows)
    limits = Limits(ranges=("fine=10..100",))
    batch = suggest(panels, SuggestRequest(maximize=True, candidates=table, limits=limits))
    assert [item.candidate for item in batch.suggestions] == [40, 42]
    assert "Passed over 42 of the 44" in batch.notices[0]
    assert "Only 2 of the 5" in batch.notices[1]
    with pytest.raises(HushfitError, match="no new recipe"):
        suggest(panels, SuggestRequest(candidates=table.take(np.arange(40))))


def test_an_empty_cell_among_the_candidates_is_named(panels, table_of):
    table = table_of(["thickness", "density", "fine"], [[11, 700, 5], [12, None, 5], [13, 800, 9]])
    with pytest.raises(HushfitError, match=r"row 3, column 'Density"):
        suggest(panels, SuggestRequest(candidates=table))


def test_a_large_table_still_leads_to_its_peak(fit):
    X = np.random.default_rng(0).uniform(1, 2, (3000, 4))
    model = fit("abcd", X, -((X - 1.3) ** 2).sum(axis=1))
    assert abs(recipes(suggest(model, SuggestRequest(count=1, maximize=True))) - 1.3).max() < 0.15


def test_a_first_plan_is_more_even_than_nearly_every_random_one():
    limits = Limits(ranges=("a=0..1", "b=0..1", "c=0..1"), levels=("Binder=PU,latex",))
    X = recipes(first_plan(PlanRequest(limits=limits)))
    random = [pdist(plan).min() for plan in np.random.default_rng(0).random((200, 20, 3))]
    assert len(X) == 20
    assert pdist(X[:, :3]).min() > np.quantile(random, 0.95)
    assert all(np.histogram(values, 5, (0, 1))[0].min() >= 2 for values in X.T[:3])
    assert 8 <= X[:, 3].sum() <= 12


def test_a_first_plan_keeps_a_mixture_and_never_repeats_itself():
    limits = Limits(levels=("a=0,50,100", "b=0,50,100", "c=0,50,100"), mixtures=("a+b+c=100",))
    batch = first_plan(PlanRequest(limits=limits))
    assert recipes(batch).sum(axis=1).tolist() == [100] * 6
    assert len(np.unique(recipes(batch), axis=0)) == 6
    assert "Only 6 of the 15" in batch.notices[1]
