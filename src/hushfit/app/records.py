"""The small JSON files in which a project remembers its choices and its latest run."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from hushfit._core.files import patiently, write_files
from hushfit.errors import HushfitError
from hushfit.fitting import FitSettings
from hushfit.tables import Description, ReadOptions, Roles


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)
    FILE: ClassVar[str]

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            return cls.model_validate_json(patiently((folder / cls.FILE).read_bytes))
        except FileNotFoundError:
            return None
        except (OSError, ValidationError) as error:
            raise HushfitError(f"Cannot read {folder / cls.FILE}. Delete it to go on.") from error

    def write(self, folder: Path) -> None:
        write_files({folder / self.FILE: self.model_dump_json(indent=2) + "\n"})

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Choices(Record):
    """What the options of `hushfit fit` and `hushfit study` would say."""

    FILE = "project.json"
    format_version: int = 2
    tables: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    """Those of the tables that are not in use, and can be put back."""
    description: Description | None = None
    """What the first tables were found to mean. Later batches are read against it."""
    reading: ReadOptions = ReadOptions()
    exceptions: dict[str, dict[str, Any]] = {}
    """By table: what must be read otherwise in one that was added later."""
    roles: Roles = Roles()
    area_m2: float | None = None
    fit: FitSettings = FitSettings()
    spectrum: bool = False
    figures: bool = False
    test_rows: str = ""
    pick: int | None = None
    audit: bool = True

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, stored: Any) -> Any:
        """Format 1 has no version, and an unticked "Single leaf" there was no choice."""
        if isinstance(stored, dict) and "format_version" not in stored:
            fit = stored.get("fit")
            if isinstance(fit, dict) and fit.get("single_leaf") is False:
                return stored | {"fit": fit | {"single_leaf": None}}
        return stored

    @property
    def in_use(self) -> tuple[str, ...]:
        return tuple(name for name in self.tables if name not in self.removed)

    def reading_of(self, table: str) -> ReadOptions:
        return replace(self.reading, **self.exceptions.get(table, {}))

    def with_tables(self, tables: list[str], reading: ReadOptions, replacing: str = "") -> Self:
        """The first tables set the reading. Later ones keep how theirs differs."""
        shared = self.reading if self.in_use else reading
        own = dict(asdict(reading).items() - asdict(shared).items())
        at = self.tables.index(replacing) + 1 if replacing in self.tables else len(self.tables)
        return self.but(
            tables=(*self.tables[:at], *tables, *self.tables[at:]),
            removed=(*self.removed, replacing) if replacing in self.in_use else self.removed,
            reading=shared,
            exceptions=self.exceptions | dict.fromkeys(tables, own),
        )


class Fitted(Record):
    """The choices that the project's model was made with."""

    FILE = "fitted.json"
    choices: Choices


class Job(Record):
    FILE = "job.json"
    kind: Literal["fit", "study"]
    choices: Choices
    started: float
    state: Literal["running", "finished", "refused", "cancelled", "crashed"] = "running"
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    message: str = ""
    """What to know while it runs, or why it was refused."""
