import csv
import html
import re
from pathlib import Path

import pytest

from tests.commands import invoke


@pytest.fixture(scope="session")
def cases():
    """Forty invented spectra with their ratings, by name."""
    with Path(__file__).with_name("ratings.csv").open(encoding="utf-8") as file:
        return {row["specimen"]: row for row in csv.DictReader(file)}


@pytest.fixture
def run(tmp_path):
    """Run a command on a file that holds some text."""

    def run(command, text, *options, encoding="utf-8"):
        path = tmp_path / "input.csv"
        path.write_bytes(text.encode(encoding))
        return invoke(command, path, *options)

    return run


@pytest.fixture
def text_of():
    """The words of an HTML file."""

    def read(path):
        page = re.sub(r"<style.*?</style>", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())

    return read
