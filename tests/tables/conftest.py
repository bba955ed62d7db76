import pytest

from hushfit.tables import read_table

PANELS = """\
Specimen,Fines (%),Density (kg/m³),Shift (mm),Rw (dB)
S1,0,700,-1.5,12.1
S2,0,900,0.25,16.2
S3,0,1100,2,19.4
S4,35,700,-0.5,12.8
S5,35,900,1.125,17
S6,35,1250,-2,21.3
S7,100,700,0.75,14.6
S8,100,900,1,18.9
S9,100,1100,-1,22.5
"""


@pytest.fixture
def panels():
    """Nine invented specimens, as a clean CSV text."""
    return PANELS


@pytest.fixture
def save(tmp_path):
    def save(content, name="lab.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def table(save):
    return lambda text, name="lab.csv": read_table(save(text, name))


@pytest.fixture
def widened():
    """The panels with one more column, placed before the column at `position`."""

    def widened(label, cells, position=1, text=PANELS):
        rows = [line.split(",") for line in text.splitlines()]
        for row, cell in zip(rows, [label, *cells], strict=True):
            row.insert(position, str(cell))
        return "\n".join(map(",".join, rows))

    return widened
