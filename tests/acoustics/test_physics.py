import numpy as np
import pytest
from numpy.testing import assert_allclose

from hushfit.acoustics import rate
from hushfit.acoustics.curves import RATED_BANDS_HZ, RW
from hushfit.acoustics.physics import (
    Window,
    coincidence_frequency,
    mass_law,
    permeable_sheet,
    single_leaf_bound,
)

WINDOW = Window.square(0.8)
GAUSS_LEGENDRE = np.polynomial.legendre.leggauss(150)


def integrated_efficiency(window, frequency_hz):
    """Rayleigh's integral over the window, averaged over a diffuse field."""
    points, weights = GAUSS_LEGENDRE
    along, k = (points + 1) / 2, 2 * np.pi * frequency_hz / 343
    distance = np.hypot(window.width_m * along[:, None], window.height_m * along)
    overlap = weights / 2 * (1 - along)
    area = window.width_m * window.height_m
    return 2 * area / np.pi * (overlap @ (np.sin(k * distance) / distance) ** 2 @ overlap)


def test_mass_law_in_the_open_and_in_the_window():
    assert_allclose(mass_law(10, [500]), [26.6], atol=0.05)
    assert_allclose(WINDOW.radiation_efficiency([100, 500, 2000]), [0.346, 1.136, 1.829], atol=5e-4)
    assert_allclose(mass_law(10, [100, 500, 2000], WINDOW), [19.18, 28.00, 37.97], atol=0.005)


@pytest.mark.parametrize(
    ("window", "bands", "tolerance_db"),
    [
        (WINDOW, RW.bands_hz, 0.32),
        (WINDOW, [50, 63, 80], 0.4),
        (Window.square(0.1), RATED_BANDS_HZ, 0.6),
    ],
)
def test_radiation_efficiency_follows_direct_integration(window, bands, tolerance_db):
    direct = [integrated_efficiency(window, band) for band in bands]
    assert np.abs(10 * np.log10(window.radiation_efficiency(bands) / direct)).max() < tolerance_db


def test_a_narrow_window_radiates_more_as_frequency_rises_whichever_way_it_stands():
    efficiency = Window(0.2, 2).radiation_efficiency(RATED_BANDS_HZ)
    assert (np.diff(efficiency, prepend=0) >= 0).all()
    assert_allclose(efficiency, Window(2, 0.2).radiation_efficiency(RATED_BANDS_HZ))


def test_single_leaf_bounds():
    masses = [1, 5.85, 18.32, 22]
    assert_allclose(single_leaf_bound(masses), [11.2, 26.5, 36.5, 38.0], atol=0.07)
    assert_allclose(single_leaf_bound(masses, WINDOW), [13.0, 28.3, 38.3, 39.8], atol=0.07)
    assert_allclose(single_leaf_bound(1, Window.square(10)), 11.1, atol=0.05)


def test_coincidence_of_glass_and_rubber():
    frequencies = coincidence_frequency(
        thickness_m=[0.006, 0.02],
        density_kg_m3=[2500, 900],
        youngs_modulus_pa=[70e9, 50e6],
        poisson_ratio=[0.22, 0.45],
    )
    assert_allclose(frequencies, [1993, 12288], atol=0.5)


def test_permeable_sheets():
    mass, resistance, *bands, rw = np.transpose(
        [
            [6, 1000, 4.78, 4.96, 4.97, 5.6],
            [20, 1000, 4.96, 4.97, 4.97, 5.6],
            [10, 3000, 9.31, 10.04, 10.07, 10.7],
            [10, 10000, 12.78, 17.57, 17.97, 18.5],
            [10, 15000, 13.10, 20.16, 21.01, 21.3],
            [20, 100000, 18.66, 31.15, 36.36, 34.4],
            [10, np.inf, 12.89, 26.42, 42.39, 31.1],
        ]
    )
    assert_allclose(permeable_sheet(mass, resistance, [100, 500, 3150]).T, bands, atol=0.005)
    assert_allclose(rate(RW.bands_hz, permeable_sheet(mass, resistance, RW.bands_hz)).rw_fine, rw)


def test_panels_broadcast_and_bands_come_last():
    masses, resistances = np.ones((3, 1)), np.ones(4)
    assert permeable_sheet(masses, resistances, RW.bands_hz).shape == (3, 4, 16)
    assert mass_law(masses, RW.bands_hz, WINDOW).shape == (3, 1, 16)
