"""Specimens to make, as a sheet that the laboratory fills in and passes to `fit`."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from hushfit._core.arrays import Floats, significant
from hushfit._core.columns import Column
from hushfit._core.files import write_files
from hushfit.design.proposal import Estimate, Recipe
from hushfit.errors import HushfitError
from hushfit.limits import MAX_BATCH
from hushfit.model import Model
from hushfit.model.predicting.predictions import answer_label
from hushfit.tables import Description, table_file, to_csv

# No vowel, so that no word is spelt.
_LETTERS = "CDFGHJKLMNPQRSTVWXZ"


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    specimen: str
    recipe: Recipe
    results: Mapping[Column, Estimate] = field(default_factory=dict)
    """What each model expects of it, the main one first. A first plan has no model."""
    chance: float | None = None
    """Of meeting the limits on the results, if there are any."""
    cost: float | None = None
    why: str = ""
    candidate: int | None = None
    """Its position among the candidates that were given."""

    @property
    def estimate(self) -> Estimate | None:
        """Of the main result."""
        return next(iter(self.results.values()), None)

    def answers(self) -> dict[str, object]:
        """The cells of the sheet that a later fit passes over, by their headers."""
        cells: dict[str, object] = {}
        for position, (result, estimate) in enumerate(self.results.items()):
            for part, value in estimate.record().items():
                if not (position and part == "note"):
                    header = answer_label(part, result) if position else part
                    cells[header] = significant(value, 5) if isinstance(value, float) else value
        return cells | ({"why": self.why} if self.why else {})

    def record(self) -> dict[str, object]:
        main = (self.estimate or Estimate()).record()
        record = {"specimen": self.specimen, "recipe": self.recipe.record(), **main}
        if not self.results:
            return record
        results = {result.label: estimate.record() for result, estimate in self.results.items()}
        return record | {
            "results": results,
            "chance": self.chance,
            "cost": self.cost,
            "why": self.why,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch:
    target: Column
    suggestions: tuple[Suggestion, ...]
    """The most useful first."""
    notices: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    """What the tests of the models warned of."""
    description: Description | None = None
    """Of the table that the sheet will be added to, whose columns it then has."""

    @property
    def to_fill_in(self) -> tuple[str, ...]:
        return self.description.measured_labels if self.description else (self.target.label,)

    @property
    def headers(self) -> list[str]:
        first = self.suggestions[0]
        named = self.description.specimen if self.description else None
        return [named or "Specimen", *first.recipe.texts(), *self.to_fill_in, *first.answers()]

    def rows(self) -> list[list[object]]:
        """The sheet's cells. Those `to_fill_in` are empty."""
        empty = [""] * len(self.to_fill_in)
        return [
            [item.specimen, *item.recipe.record().values(), *empty, *item.answers().values()]
            for item in self.suggestions
        ]

    def to_csv(self) -> str:
        return to_csv(self.headers, self.rows())

    def file(self, name: str | Path) -> bytes:
        """As a workbook or as CSV, whichever the name ends in."""
        return table_file(name, self.headers, self.rows())

    def save(self, path: Path) -> None:
        """An earlier sheet may hold results, so it is never replaced."""
        if path.exists():
            raise HushfitError(f"{path} exists, and may hold results. Choose another name.")
        write_files({path: self.file(path)})

    def records(self) -> list[dict[str, object]]:
        return [item.record() for item in self.suggestions]


def checked_count(asked: int | None, usual: int) -> int:
    count = min(usual, MAX_BATCH) if asked is None else asked
    if not 1 <= count <= MAX_BATCH:
        raise HushfitError(f"A batch holds 1 to {MAX_BATCH} specimens, not {count}.")
    return count


def shortage(found: int, asked: int) -> list[str]:
    if found == asked:
        return []
    return [f"Only {found} of the {asked} specimens are listed: no other new recipe is allowed."]


def fresh_names(count: int, prefix: str = "B1") -> Sequence[str]:
    return [f"{prefix}-{number:02}" for number in range(1, count + 1)]


def names_after(model: Model, X: Floats) -> Sequence[str]:
    """Such as B2-KQT-01: the next batch's number, and letters that only these recipes get.

    Continuing the laboratory's own numbers could reuse that of a specimen that the model never saw.
    """
    known = (it.specimens.names if it.specimens else () for it in model.results)
    batch = 1 + max(map(batch_number, chain(*known, model.unmeasured.names)), default=0)
    digest = hashlib.sha256(repr(X.tolist()).encode()).digest()
    tag = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:3])
    return fresh_names(len(X), f"B{batch}-{tag}")


def batch_number(name: str) -> int:
    """A specimen that the laboratory named itself counts as one of the first batch."""
    match = re.match(r"[Bb](\d{1,9})-", name)
    return int(match[1]) if match else 1
