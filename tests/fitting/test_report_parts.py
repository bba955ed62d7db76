import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from hushfit.report.chart import Chart
from hushfit.report.page import environment
from hushfit.report.table import Table, number
from hushfit.report.theme import label, panels

HOSTILE = '<b id="x">$x_$ & 密度\x07</b>'


def chart(name):
    def draw(figure):
        (axes,) = panels(figure)
        axes.plot([1, 2], [3, 4], "o-")
        axes.scatter([1, 2], [4, 3])
        axes.set_xlabel(label(HOSTILE))

    numbers = Table(title=name, headers=["x", "y"], rows=[(1, 3), (2, 4)])
    return Chart(name=name, title=HOSTILE, numbers=numbers, draw=draw)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (1234.56, "1235"),
        (0.5, "0.500"),
        (-1.234, "−1.23"),
        (3e-9, "3e−09"),
        (7, "7"),
        (np.nan, "–"),
    ],
)
def test_numbers_show_three_digits(value, shown):
    assert number(value) == shown


def test_measured_columns_show_as_typed_and_computed_ones_share_their_decimals():
    rows = [("a", 1100.25, 10 / 3), ("b", 7.0, -1e-9), ("c", None, 100 / 3)]
    assert Table(title="", headers="xyz", rows=rows).shown() == [
        ("a", "1100.25", "3.33"),
        ("b", "7.00", "0.00"),
        ("c", "–", "33.33"),
    ]


@pytest.mark.filterwarnings("error")
def test_users_text_stays_text_in_a_figure():
    texts = [element.text for element in ElementTree.fromstring(chart("a").svg).iter()]
    assert HOSTILE.replace("\x07", " ") in texts


def test_a_label_that_is_cut_keeps_its_unit():
    assert label("Curing temperature of the specimen (°C)", 14) == "Curing\ntemperat… (°C)"


def test_users_text_stays_text_in_a_table():
    table = Table(title=HOSTILE, headers=[HOSTILE], rows=[[HOSTILE]], note=HOSTILE)
    html = environment.get_template("macros.html").module.table(table)
    assert html.count("&lt;b id=") == 4


def test_a_figure_repeats_exactly_and_shares_no_id_with_another():
    assert chart("a").svg == chart("a").svg
    first, second = (set(re.findall(r'<\w+ id="([^"]+)"', chart(name).svg)) for name in "ab")
    assert first
    assert first.isdisjoint(second)
    assert set(re.findall(r'(?:url\(|href=")#(\w+)', chart("a").svg)) <= first


def test_a_png_is_a_page_wide_at_300_dpi():
    image = Image.open(io.BytesIO(chart("a").png))
    assert image.width == 2160
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
