import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushfit.acoustics.bands import THIRD_OCTAVES_HZ, band_frequency, listed

LABELS = {
    31.5: ["LZeq 31.5Hz", "31,5"],
    63: ["63.096", "63.000", "6.300E+01"],
    500: ["500", "500.0", "R_500", "R 500 Hz (dB)", "500 Hz [dB]", "TL500", "f_500Hz", "0.5 kHz"],
    1000: ["1k", "1 000 Hz", "1\u00a0000\u202fHz", "1.000", "1,000", "1 KHZ", "１０００"],
    1250: ["1k25", "1,25 kHz", "1.250 kHz", "1259", "1258.9", "1/3 LZeq 1250", "LZeq 1.25kHz"],
    20000: ["LZeq20000Hz"],
}
OTHERS = ["x100", "strength_28d_mpa", "Density 1000", "Sieve 63 µm", "100 mm", "T20", "R10", "f100"]
OTHERS += ["LAeq", "Total A", "Lin", "C50-5000", "Rw", "110", "-100", "0", "", "1 00", "9" * 5000]


@pytest.mark.parametrize("band", LABELS)
def test_labels_name_their_band(band):
    assert {label: band_frequency(label) for label in LABELS[band]} == dict.fromkeys(
        LABELS[band], band
    )


def test_ordinary_headers_and_totals_are_not_bands():
    assert [label for label in OTHERS if band_frequency(label)] == []


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*"0125 .,'k/-_(]²٣", "00", "Hz", "LZeq", "R", "dB"]) | st.characters(),
        max_size=9,
    ).map("".join)
)
def test_any_label_is_a_nominal_band_or_none(label):
    assert band_frequency(label) in (None, *THIRD_OCTAVES_HZ)


def test_long_runs_of_bands_are_listed_by_their_ends():
    assert listed([5000, 50, 63, 80, 100, 4000]) == "50–100, 4000, 5000 Hz"
