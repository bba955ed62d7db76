import numpy as np
import pytest
from numpy.testing import assert_allclose

from hushfit.acoustics.reduction import (
    SourcePosition,
    energy_mean,
    sound_reduction_index,
    without_background,
)


def position(source_db, receiving_db):
    return SourcePosition(
        source_room_db=source_db + np.arange(5.0)[:, None],
        receiving_room_db=receiving_db + np.arange(5.0)[:, None],
        background_db=np.array([[62.0]]),
        reverberation_s=np.array([[1.4], [1.6]]),
    )


def test_levels_average_by_energy_over_the_readings_taken():
    levels = np.array([[60, 60, np.nan], [70, np.nan, np.nan]])
    assert_allclose(energy_mean(levels), [67.40, 60, np.nan], atol=0.005)


@pytest.mark.parametrize(
    ("level", "background", "corrected", "flagged"),
    [
        (45.3, 30.3, 45.3, False),
        (40, 30, 39.54, False),
        pytest.param(36.2, 30.2, 34.9, True, id="limit flag not missed"),
        (28, 30, 26.7, True),
    ],
)
def test_background_correction(level, background, corrected, flagged):
    result, at_limit = without_background(np.array([level]), np.array([background]))
    assert_allclose(result, corrected, atol=0.005)
    assert at_limit.tolist() == [flagged]


def test_source_positions_are_reduced_apart_and_then_averaged():
    first, second = position(103, 70), position(100, 71)
    indices = [
        sound_reduction_index(positions, area_m2=0.8, volume_m3=56.5)[0]
        for positions in ([first], [second], [first, second])
    ]
    assert_allclose(np.ravel(indices), [24.66, 20.57, 22.15], atol=0.005)


def test_one_source_position_at_the_limit_flags_the_band():
    positions = [position(103, 70), position(100, 64)]
    assert sound_reduction_index(positions, area_m2=0.8, volume_m3=56.5)[1].all()
