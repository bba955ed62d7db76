"""Every number in the protocol. The defaults are the paper's; a TOML file changes any of them."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from hushfit._search.genetic.state import MAX_DEPTH, MAX_GENES
from hushfit.errors import HushfitError
from hushfit.formula import Operator

Value = TypeVar("Value")
Grid = Annotated[
    tuple[Value, ...], Field(min_length=1), AfterValidator(lambda grid: tuple(sorted(set(grid))))
]
Count = Annotated[int, Field(ge=1, le=100_000, strict=True)]
Several = Annotated[Count, Field(ge=2)]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0)]

_OPERATORS = tuple(operator.name.lower() for operator in Operator)


def _known_operator(name: str) -> str:
    if name not in _OPERATORS:
        raise ValueError(f"{name!r} is not one of {', '.join(_OPERATORS)}")
    return name


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SmoteSettings(_Section):
    clusters: Grid[Count] = (1, 2, 3)
    neighbours: Grid[Count] = (3, 5, 7)
    max_rows: Count = 120
    growth: Count = 5
    reach: Annotated[float, Field(gt=0, le=2)] = 1.0
    target_margin: Amount = 0.1


class SplitSettings(_Section):
    repeats: Count = 100
    training_share: Annotated[float, Field(gt=0, lt=1)] = 0.7
    levene_centre: Literal["mean", "median"] = "mean"
    effect_weight: Amount = 1.0


class RegressionSettings(_Section):
    epsilon: Annotated[float, Field(gt=0)] = 1e-6


class TreeSettings(_Section):
    min_leaf: Count = 1
    min_parent: Several = 10


class ForestSettings(_Section):
    trees: Count = 500
    min_leaf: Grid[Count] = tuple(range(1, 11))
    mtry: tuple[Count, ...] = ()
    """Empty means one, a third, two thirds and all of the inputs: 1, 2, 3 for the paper's."""


class BoostingSettings(_Section):
    rates: Grid[Annotated[Share, Field(gt=0)]] = (0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 1.0)
    max_splits: Grid[Count] = (1, 2, 4, 8, 16)
    trees: Grid[Count] = (50, 100, 200, 300, 400, 500)
    min_leaf: Count = 5
    min_parent: Several = 10


class MultigeneSettings(_Section):
    genes: Grid[Annotated[Count, Field(le=MAX_GENES)]] = (1, 2, 3, 4, 5)
    depths: Grid[Annotated[Count, Field(le=MAX_DEPTH)]] = (1, 2, 3)
    population: Several = 100
    generations: Count = 100
    runs: Count = 10
    tournament_size: Annotated[Count, Field(le=1000)] = 2
    pareto_probability: Share = 0.7
    elite_fraction: Annotated[Share, Field(lt=1)] = 0.05
    operators: Annotated[
        tuple[Annotated[str, AfterValidator(_known_operator)], ...], Field(min_length=1)
    ] = _OPERATORS


class ShortlistSettings(_Section):
    size: Count = 7
    r2_tolerance: Amount = 0.02


class AuditSettings(_Section):
    folds: Several = 5
    level: Annotated[float, Field(gt=0, lt=1)] = 0.95


class Settings(_Section):
    """One section per step. Build it as `Settings(forest={"trees": 100})`, or `read` a file."""

    smote: SmoteSettings = SmoteSettings()
    split: SplitSettings = SplitSettings()
    regression: RegressionSettings = RegressionSettings()
    tree: TreeSettings = TreeSettings()
    forest: ForestSettings = ForestSettings()
    boosting: BoostingSettings = BoostingSettings()
    multigene: MultigeneSettings = MultigeneSettings()
    shortlist: ShortlistSettings = ShortlistSettings()
    audit: AuditSettings = AuditSettings()

    @classmethod
    def read(cls, path: str | Path) -> "Settings":
        name = Path(path).name
        try:
            return cls.model_validate(tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
        except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
            raise HushfitError(f"Cannot read {name} as TOML text in UTF-8: {error}.") from error
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(part for part in fault["loc"] if isinstance(part, str))
            raise HushfitError(
                f"{name}, setting {place!r}: {_in_plain_words(fault)}. The manual, and any "
                "study's report, list every setting with its default."
            ) from error

    def to_toml(self) -> str:
        # Python writes numbers, plain words and lists of them just as TOML does.
        return "\n".join(
            f"[{name}]\n" + "".join(f"{key} = {value!r}\n" for key, value in section.items())
            for name, section in self.model_dump(mode="json").items()
        )


def _in_plain_words(fault: ErrorDetails) -> str:
    remedy = _REMEDIES.get(fault["type"].removesuffix("_parsing").removesuffix("_type"))
    if remedy is None:
        return fault["msg"].removeprefix("Value error, ")
    return remedy.format_map(fault.get("ctx", {}))


_REMEDIES = {
    "extra_forbidden": "there is no such setting",
    "tuple": "give a list, such as [1, 2]",
    "too_short": "the list is empty",
    "int": "give a whole number",
    "int_from_float": "give a whole number",
    "float": "give a number",
    "model": "this is a section, written in square brackets",
    "literal_error": "give {expected}",
    "greater_than": "give more than {gt:g}",
    "greater_than_equal": "give at least {ge:g}",
    "less_than": "give less than {lt:g}",
    "less_than_equal": "give at most {le:g}",
}
PAPER = Settings()
