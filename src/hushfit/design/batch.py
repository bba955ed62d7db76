"""Specimens to make, as a sheet that the laboratory fills in and passes to `fit`."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from hushfit.arrays import Floats, significant
from hushfit.columns import Column
from hushfit.design.proposal import Estimate, Recipe
from hushfit.errors import HushfitError
from hushfit.files import write_files
from hushfit.limits import MAX_BATCH
from hushfit.model import Model
from hushfit.predicting import ANSWER_COLUMNS
from hushfit.tables import Description, table_file, to_csv

# No vowel, so that no word is spelt.
_LETTERS = "CDFGHJKLMNPQRSTVWXZ"


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    specimen: str
    recipe: Recipe
    estimate: Estimate | None = None
    """None in a first plan, which has no model."""
    candidate: int | None = None
    """Its position among the candidates that were given."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch:
    target: Column
    suggestions: tuple[Suggestion, ...]
    """The most useful first."""
    notices: tuple[str, ...] = ()
    description: Description | None = None
    """Of the table that the sheet will be added to, whose columns it then has."""

    @property
    def to_fill_in(self) -> tuple[str, ...]:
        return self.description.measured_labels if self.description else (self.target.label,)

    @property
    def headers(self) -> list[str]:
        first = self.suggestions[0]
        answers = ANSWER_COLUMNS if first.estimate else ()
        named = self.description.specimen if self.description else None
        return [named or "Specimen", *first.recipe.texts(), *self.to_fill_in, *answers]

    def rows(self) -> list[list[object]]:
        """The sheet's cells. Those `to_fill_in` are empty."""
        empty = [""] * len(self.to_fill_in)
        return [
            [item.specimen, *item.recipe.record().values(), *empty, *_answer_cells(item.estimate)]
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
        return [
            {
                "specimen": item.specimen,
                "recipe": item.recipe.record(),
                **(item.estimate or Estimate()).record(),
            }
            for item in self.suggestions
        ]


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
    numbered = (re.match(r"[Bb](\d{1,9})-", it) for it in chain(*known, model.unmeasured.names))
    batch = 1 + max((int(match[1]) if match else 1 for match in numbered), default=0)
    digest = hashlib.sha256(repr(X.tolist()).encode()).digest()
    tag = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:3])
    return fresh_names(len(X), f"B{batch}-{tag}")


def _answer_cells(estimate: Estimate | None) -> list[object]:
    if estimate is None:
        return []
    numbers = estimate.predicted, estimate.lower, estimate.upper
    return [*(significant(number, 5) for number in numbers), estimate.note]
