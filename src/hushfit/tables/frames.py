"""Data frames as tables. They are read as files are, so that one set of rules serves both."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol, runtime_checkable

from hushfit.tables.writing import table_file


@runtime_checkable
class Frame(Protocol):
    """Such as those of pandas and Polars."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, label: Any, /) -> Any: ...


Tables = str | PathLike[str] | Iterable[str | PathLike[str]] | Frame


@contextmanager
def as_files(tables: Tables) -> Iterator[list[Path]]:
    if isinstance(tables, str | PathLike):
        yield [Path(tables)]
    elif isinstance(tables, Frame):
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "data frame")
            path.write_bytes(_as_csv(tables))
            yield [path]
    else:
        yield list(map(Path, tables))


def _as_csv(frame: Frame) -> bytes:
    columns = {str(label): frame[label] for label in frame.columns}
    if name := getattr(index := getattr(frame, "index", None), "name", None):
        columns = {str(name): index} | columns
    rows = zip(*columns.values(), strict=True)
    # pandas has a gap of its own, which is neither None nor NaN.
    cells = ([None if str(it) in ("<NA>", "NaT") else it for it in row] for row in rows)
    return table_file("frame.csv", list(columns), cells)
