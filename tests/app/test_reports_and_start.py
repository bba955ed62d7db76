"""Reports speak of the app's own fields, and the app loads only what its first page needs."""

import re
import subprocess
import sys
from importlib.resources import files

import pytest
from click.testing import CliRunner

from hushfit.app.wording import reworded_report
from hushfit.cli import main

OPTION = re.compile(r"[\s>(]--[a-z]+")
TEMPLATES = files("hushfit.report") / "templates"


def test_a_report_names_fields_in_the_app_and_options_on_disk(client, folder, tmp_path):
    rows = (f"{x},{x * x % 7},{x * x + x % 2}" for x in range(30))
    (tmp_path / "t.csv").write_text("\n".join(["a,b,y", *rows]), encoding="utf-8")
    words = ["fit", str(tmp_path / "t.csv"), "--model", "linear", "--out", str(folder / "curved")]
    assert CliRunner().invoke(main, words).exit_code == 0
    written = (folder / "curved" / "report.html").read_text(encoding="utf-8")
    shown = client.get("/projects/curved/report/shown").text
    assert "--model" in written
    assert "“Kind of formula" in shown
    assert not OPTION.search(re.sub(r"(?s)<style.*?</style>", "", shown))
    for kept in (r"(?s)<style.*?</style>", r"(?s)<table.*?</table>", r"(?s)<svg.*?</svg>"):
        assert re.findall(kept, shown) == re.findall(kept, written)


@pytest.mark.parametrize("name", ["fit.html", "spectrum.html", "study/report.html"])
def test_no_template_leaves_an_option_or_a_command_in_the_app(name):
    shown = reworded_report((TEMPLATES / name).read_text(encoding="utf-8"))
    assert not OPTION.search(re.sub(r"var\(--", "", shown))
    assert "<code>hushfit" not in shown


def test_a_caption_is_reworded_but_a_cell_is_not():
    shown = reworded_report("<td>--pick</td><figcaption>--pick ID makes it so.</figcaption>")
    assert (
        shown == "<td>--pick</td><figcaption>Its ID in “Final equation” makes it so.</figcaption>"
    )


@pytest.mark.parametrize(
    "code",
    [
        "import hushfit.app.server",
        "from hushfit.export import export; export(__import__('hushfit').load('rubber-pu'), 'c')",
    ],
)
def test_starting_and_exporting_text_load_nothing_slow(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib.figure", "numba", "openpyxl", "scipy", "sklearn"} & set(loaded)
