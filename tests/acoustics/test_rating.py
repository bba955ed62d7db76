import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import hushfit
from hushfit.acoustics.rating import RATINGS, round_half_away
from hushfit.acoustics.uncertainty import (
    ONE_SIDED_95,
    TWO_SIDED_95,
    band_uncertainties,
    rating_uncertainty,
)

BANDS = [50, 63, 80, 100, 125, 160, 200, 250, 315, 400, 500, 630, 800, 1000, 1250, 1600, 2000]
BANDS += [2500, 3150, 4000, 5000]
OCTAVES = [125, 250, 500, 1000, 2000]
ANNEX_C = [18.7, 19.2, 20.0, 20.4, 16.3, 17.7, 22.6, 22.4, 22.7, 24.8, 26.6, 28.0, 30.5, 31.8]
ANNEX_C += [32.5, 33.4, 33.0, 31.0, 25.5, 26.8, 29.2]
REFERENCE = [33, 36, 39, 42, 45, 48, 51, 52, 53, 54, 55, 56, 56, 56, 56, 56]

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
tenths = st.lists(st.integers(-200, 1200), min_size=21, max_size=21).map(np.array)


def spectrum(case):
    return [float(case[str(band)]) for band in BANDS]


@pytest.mark.parametrize("name", ["rw", "c", "ctr", "c_50_5000", "ctr_50_5000", "stc", "oitc"])
def test_all_forty_cases_come_out_right_singly_and_together(cases, name):
    spectra = [spectrum(case) for case in cases.values()]
    expected = [int(case[f"expected_{name}"]) for case in cases.values()]
    assert len(expected) == 40
    assert [getattr(hushfit.rate(BANDS, values), name) for values in spectra] == expected
    assert_array_equal(getattr(hushfit.rate(BANDS, spectra * 70), name), expected * 70)


@pytest.mark.parametrize(
    ("case", "name", "right"),
    [
        pytest.param("rw-6", "rw", 6, id="search starts at 19"),
        pytest.param("reference-curve", "rw", 54, id="exactly 32.0 refused"),
        pytest.param("round-x.x4-down", "rw", 35, id="inputs unrounded"),
        pytest.param("dip-2500", "stc", 37, id="8 dB rule ineffective"),
        pytest.param("rw-6", "stc", 6, id="STC stops at 15"),
        pytest.param("stc-dip-exactly-8", "stc", 42, id="exactly 8 dB refused"),
        pytest.param("stc-whole-decibels", "stc", 32, id="STC inputs unrounded"),
        pytest.param("sum-32.0-float-a", "rw", 33, id="float sum exceeds 32"),
        pytest.param("round-x.x5-up", "rw", 28, id="halves mishandled"),
    ],
)
def test_a_known_mistake_is_avoided(cases, case, name, right):
    assert getattr(hushfit.rate(BANDS, spectrum(cases[case])), name) == right


def test_the_standards_worked_example():
    rating = hushfit.rate(BANDS, ANNEX_C)
    assert [getattr(rating, name) for name in RATINGS] == [
        *(30, -2, -3),
        *(-2, -4, -2, -4, -2, -3),
        *(29, 25),
    ]
    assert rating.rw_fine == 30.0
    assert type(rating.rw) is int


def test_a_flat_spectrum():
    rating = hushfit.rate(BANDS, [30] * 21)
    assert (rating.rw, rating.c, rating.ctr, rating.rw_fine) == (30, 0, 0, 30.6)


@pytest.mark.parametrize(("lowest", "expected"), [(14, (32, -2, -6)), (13.9, (31, -1, -5))])
def test_octave_bands_may_fall_short_by_exactly_ten_decibels(lowest, expected):
    rating = hushfit.rate(OCTAVES, [lowest, 23, 30, 33, 34])
    assert (rating.rw, rating.c, rating.ctr) == expected
    assert rating.stc is rating.c_50_3150 is None


def test_typed_halves_round_away_from_zero():
    typed = np.array([20.25, 20.249, 20.15, 1.45, -20.25])
    assert round_half_away(typed * 10).tolist() == [203, 202, 202, 15, -203]


def test_a_missing_band_empties_only_the_ratings_that_need_it():
    holed = np.array([ANNEX_C] * 3)
    holed[1, BANDS.index(100)] = holed[2, BANDS.index(4000)] = np.nan
    rating = hushfit.rate(BANDS, holed)
    assert_array_equal(rating.rw, [30, np.nan, 30])
    assert_array_equal(rating.stc, [29, 29, np.nan])
    plain = hushfit.rate(BANDS[3:19], ANNEX_C[3:19])
    assert (plain.rw, plain.stc, plain.ctr_50_5000) == (30, None, None)


def test_bands_are_matched_by_exact_centre_in_any_order():
    exact = 1000 * 10 ** (np.arange(-13, 8) / 10)
    assert hushfit.rate(exact[::-1], ANNEX_C[::-1]).ctr_50_5000 == -4


def test_changing_the_callers_array_does_not_change_the_rating():
    values = np.array(ANNEX_C)
    rating = hushfit.rate(BANDS, values)
    values += 10
    assert rating.rw == 30


@pytest.mark.parametrize(
    ("frequencies", "values", "message"),
    [
        ([100, 125], [1, 2, 3], "do not fit"),
        ([], [], "do not fit"),
        (100, 3, "do not fit"),
        ([100, 110], [1, 2], "110 Hz is not the centre"),
        ([1250, 1259], [1, 2], "1250 Hz band is given twice"),
        ([100], [np.inf], "inf dB"),
        ([100], [-999], "-999 dB"),
        ([100], ["loud"], "arrays of numbers"),
    ],
)
def test_bad_input_is_named(frequencies, values, message):
    with pytest.raises(ValueError, match=message):
        hushfit.rate(frequencies, values)


@quick
@given(tenths)
def test_rw_is_where_sliding_the_curve_step_by_step_stops(values):
    shortfall = 10 * (np.array(REFERENCE) - 52) - values[3:19]
    totals = np.maximum(0, np.arange(-300, 1500)[:, None] + shortfall).sum(axis=1)
    highest = np.flatnonzero(totals <= 320)[-1] - 300
    rating = hushfit.rate(BANDS, values / 10)
    assert (rating.rw_fine, rating.rw) == (highest / 10, highest // 10)


@quick
@given(tenths)
def test_one_decibel_more_in_every_band_adds_one_to_rw_and_leaves_the_terms(values):
    before, after = hushfit.rate(BANDS, values / 10), hushfit.rate(BANDS, values / 10 + 1)
    assert (after.rw, after.c, after.ctr) == (before.rw + 1, before.c, before.ctr)


@quick
@given(tenths, st.integers(0, 20), st.floats(0, 40))
def test_raising_one_band_never_lowers_a_rating(values, band, rise):
    rating = hushfit.rate(BANDS, [values / 10, values / 10 + rise * np.eye(21)[band]])
    for before, after in (rating.rw, rating.rw + rating.ctr, rating.stc, rating.oitc):
        assert after >= before


def test_rw_30_is_uncertain_by_2_4_and_demonstrates_28():
    assert round(TWO_SIDED_95 * rating_uncertainty("rw", "A"), 1) == 2.4
    assert round(30 - ONE_SIDED_95 * rating_uncertainty("rw", "A"), 1) == 28.0
    assert rating_uncertainty("ctr_50_3150", "B") == 1.3
    assert [band_uncertainties(situation)[2500] for situation in "ABC"] == [1.9, 1.3, 0.6]
