"""A project: a folder of tables, choices and results, which the commands read too."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import quote

from hushfit._core.files import EARLIER_RUNS, MODEL_FILE, write_files
from hushfit.app.jobs import Runner
from hushfit.app.migration import with_kept_cautions
from hushfit.app.records import Choices, Fitted
from hushfit.app.shelves import Shelf
from hushfit.app.uploads import Upload
from hushfit.design.slices import Slicer
from hushfit.errors import HushfitError
from hushfit.measurements.band_tables import read_tables
from hushfit.measurements.level_tables import refuse_room_levels
from hushfit.measurements.panels import make_dataset
from hushfit.model import load
from hushfit.model.acoustic import rubber_pu
from hushfit.model.predicting import Predictions
from hushfit.report.folder import REPORT_FILE
from hushfit.tables import Dataset, Description, ReadOptions, Table
from hushfit.tables.naming import pinned

if TYPE_CHECKING:
    from hushfit.study import Settings

STUDY_FILE = "study.toml"
TABLES = "tables"
_PREDICTIONS = "predictions"
CHANGING = threading.RLock()
"""Held while a project's choices or files are read in order to be changed."""


@dataclass(frozen=True, slots=True)
class Project:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def url(self) -> str:
        return f"/projects/{quote(self.name)}"

    @property
    def is_built_in(self) -> bool:
        return self.name == rubber_pu.NAME

    @property
    def has_model(self) -> bool:
        return self.is_built_in or (self.folder / MODEL_FILE).is_file()

    @property
    def report_version(self) -> int:
        return _version(self.folder / REPORT_FILE)

    @property
    def model_version(self) -> int:
        return _version(self.folder / MODEL_FILE)

    @property
    def is_simulated(self) -> bool:
        return any("simulated" in name.casefold() for name in (self.name, *self.choices().in_use))

    @property
    def is_outdated(self) -> bool:
        """Whether the tables or the choices have changed since the app made the model."""
        fitted = Fitted.read(self.folder)
        return fitted is not None and self.has_model and fitted.choices != self.choices()

    @property
    def is_running(self) -> bool:
        with suppress(HushfitError):
            return self.runner.is_busy()
        return False

    @property
    def state(self) -> str:
        """In a few words, for the list of projects."""
        try:
            self.choices()
            job = self.runner.latest()
        except HushfitError:
            return "Damaged"
        if job and job.state == "running":
            return "Running"
        if job and job.state in ("crashed", "refused"):
            return f"The last {job.kind} failed"
        return "Model ready" if self.has_model else "Not fitted yet"

    @property
    def runner(self) -> Runner:
        return Runner(self.folder)

    def choices(self) -> Choices:
        return Choices.read(self.folder) or Choices()

    def slicer(self) -> Slicer:
        """The model, ready for the calculator. It is read again whenever its file changes."""
        if self.is_built_in:
            return _sliced(rubber_pu.NAME, 0)
        if not self.has_model:
            raise HushfitError(f"{self.name} has no model yet. Fit one on its Data page.")
        return _sliced(self.folder, self.model_version)

    def table(self, choices: Choices) -> Table:
        return _read(self._paths(choices), choices)

    def dataset(self, table: Table, choices: Choices) -> Dataset:
        return make_dataset(
            table, choices.roles, known=choices.description, area_m2=choices.area_m2
        )

    def study_settings(self) -> "Settings":
        from hushfit.study import Settings

        path = self.folder / STUDY_FILE
        return Settings.read(path) if path.exists() else Settings()

    def add_tables(
        self, uploads: Sequence[Upload], reading: ReadOptions, replacing: str = ""
    ) -> None:
        """Nothing is kept unless the uploads can be read, and go with the earlier tables."""
        with CHANGING:
            earlier = self._pinned(self.choices())
            with staged(uploads, taken=_names_in(self.folder / TABLES)) as paths:
                choices = earlier.with_tables([path.name for path in paths], reading, replacing)
                new = {path.name: path for path in paths}
                table = _read([new.get(it.name, it) for it in self._paths(choices)], choices)
                refuse_room_levels(table)
                write_files(
                    {self.folder / TABLES / it: path.read_bytes() for it, path in new.items()}
                )
            choices.but(description=self._settled(earlier, table)).write(self.folder)

    def use_table(self, name: str, *, is_used: bool) -> None:
        """Its file stays in the folder either way: it may be the only copy of pasted cells."""
        with CHANGING:
            choices = self._pinned(self.choices())
            removed = [it for it in choices.removed if it != name] + [name] * (not is_used)
            choices = choices.but(removed=tuple(removed))
            (choices if choices.in_use else choices.but(description=None)).write(self.folder)

    def _pinned(self, choices: Choices) -> Choices:
        """With the specimens that it names by row named so that other tables cannot move them."""
        with suppress(HushfitError):
            if choices.in_use and (choices.roles.exclude or choices.test_rows):
                table = self.table(choices)
                return choices.but(
                    roles=replace(choices.roles, exclude=pinned(table, choices.roles.exclude)),
                    test_rows=", ".join(pinned(table, [choices.test_rows])),
                )
        return choices

    def _settled(self, earlier: Choices, table: Table) -> Description | None:
        """What the earlier tables mean, if `table` only adds a batch to them."""
        with suppress(HushfitError):
            if (
                earlier.in_use
                and table.batches.max() > (before := self.table(earlier)).batches.max()
            ):
                return make_dataset(before, known=earlier.description).description
        return None

    def runs(self) -> dict[str, Path]:
        """The folders of the earlier runs by number, the latest first."""
        return Shelf(self.folder / EARLIER_RUNS, (MODEL_FILE,)).folders()

    def predictions(self) -> dict[str, Path]:
        """The predicted tables, by their files' names."""
        paths = sorted((self.folder / _PREDICTIONS).glob("[!.]*"), key=_version, reverse=True)
        return {path.name: path for path in paths}

    def add_predictions(self, recipes: Upload, predictions: Predictions) -> tuple[str, ...]:
        """Keep them as a workbook and as CSV, under new names that are returned."""
        with CHANGING:
            hint = f"{recipes.folder_name(())}-predicted.csv"
            name = Upload(hint, recipes.content).file_name(self.predictions())
            paths = [self.folder / _PREDICTIONS / it for it in (f"{name[:-4]}.xlsx", name)]
            write_files({path: predictions.file(path) for path in paths})
        return tuple(path.name for path in paths)

    def _paths(self, choices: Choices) -> list[Path]:
        return [self.folder / TABLES / Path(name).name for name in choices.in_use]


@contextmanager
def staged(uploads: Sequence[Upload], taken: Sequence[str] = ()) -> Iterator[list[Path]]:
    """The uploads as temporary files, for the readers to try."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        paths: list[Path] = []
        for upload in uploads:
            paths.append(Path(scratch, upload.file_name([*taken, *_names_in(Path(scratch))])))
            paths[-1].write_bytes(upload.content)
        yield paths


def _read(paths: Sequence[Path], choices: Choices) -> Table:
    return read_tables(
        paths, [choices.reading_of(path.name) for path in paths], spectrum=choices.spectrum
    )


@lru_cache(maxsize=8)
def _sliced(source: str | Path, version: int) -> Slicer:
    model = load(source)
    return Slicer(with_kept_cautions(model, source) if isinstance(source, Path) else model)


def _version(path: Path) -> int:
    """Changes with the file, and is 0 while there is none."""
    return path.stat().st_mtime_ns if path.is_file() else 0


def _names_in(folder: Path) -> list[str]:
    return [path.name for path in folder.glob("*")]
