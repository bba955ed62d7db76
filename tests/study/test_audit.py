from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hushfit.errors import HushfitError
from hushfit.study import Settings, run_study
from hushfit.study.audit import HeldOut, outer_folds


def test_changing_a_folds_targets_cannot_change_its_predictions(audited, quick):
    before, data = audited.audit, audited.dataset
    fold = before.folds == 0
    changed = run_study(replace(data, y=np.where(fold, 90 - data.y, data.y)), quick).audited()
    pairs = [
        (audited.quick_check, changed.quick_check),
        *zip(before.held_out.values(), changed.audit.held_out.values(), strict=True),
        *zip(before.without_smote.values(), changed.audit.without_smote.values(), strict=True),
    ]
    assert len(pairs) == 1 + 13 + 12
    for old, new in pairs:
        assert_array_equal(old.predicted[fold], new.predicted[fold])
        assert not np.allclose(old.predicted[~fold], new.predicted[~fold])


def test_a_folds_predictions_are_those_of_a_study_of_the_other_rows(audited, quick):
    audit, data = audited.audit, audited.dataset
    inner = run_study(data.take(np.flatnonzero(audit.folds != 1)), quick)
    for name, model in inner.contenders.items():
        expected = model.predict(data.X[audit.folds == 1])
        assert_allclose(audit.held_out[name].predicted[audit.folds == 1], expected)


def test_differences_are_taken_the_stated_way_round(audited):
    audit = audited.audit
    linear, formula = (audit.held_out[name].scores.rmse for name in ("linear", "formula"))
    without = audit.without_smote["linear"].scores.rmse
    assert without != linear
    assert audit.against_formula["linear"].value == pytest.approx(linear - formula)
    assert audit.smote_effect["linear"].value == pytest.approx(linear - without)


def test_the_interval_rests_on_held_out_rows_before_and_after_the_audit(study, audited):
    for result, held_out in (
        (study, study.quick_check),
        (audited, audited.audit.held_out["multigene"]),
    ):
        assert_allclose(result.model.interval.residuals, study.dataset.y - held_out.scored)
    assert study.model.formula_ == audited.model.formula_


def test_a_row_without_a_number_is_counted_and_charged():
    measured = np.array([0.0, 2, 10, 12])
    held_out = HeldOut.of(np.array([0, 2, 10, np.nan]), measured, np.array([0, 0, 1, 1]))
    assert (held_out.missing, held_out.scores.mae) == (1, 11 / 4)


def test_replicates_and_groups_share_a_fold(make_dataset):
    rows = np.arange(40)
    folds = outer_folds(make_dataset(rows // 2, rows, groups=rows // 4), Settings(), 0)
    assert (np.ptp(folds.reshape(10, 4), axis=1) == 0).all()
    assert set(folds) == set(range(5))


def test_a_group_that_leaves_too_few_rows_is_refused(make_dataset, quick):
    dataset = make_dataset(range(10), range(10), groups=(np.arange(10) < 7).astype(int))
    with pytest.raises(HushfitError, match="leaves 3 rows"):
        run_study(dataset, quick)
