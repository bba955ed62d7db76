"""What the user allows each input to be, read from the words that they type."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import significant
from hushfit._core.columns import Column
from hushfit.design.allowed import Allowed
from hushfit.design.constraints import Constraint
from hushfit.design.space import Space
from hushfit.errors import HushfitError
from hushfit.formula.parsing import parse_comparisons
from hushfit.tables import parse_assignments, parse_value
from hushfit.tables.guessing.natures import are_multiples
from hushfit.tables.mixtures import Mixture

_FIX = "NAME=VALUE, such as thickness=15"
_STEP = "NAME=STEP, such as density=10"
_RANGE = "NAME=LOW..HIGH, such as density=600..900"
_LEVELS = "NAME=A,B,C, such as thickness=10,15,20"
_MIXTURE = "A+B+C=TOTAL, such as rubber+sand+binder=100"
_FINER = tuple(significant(10.0**-decimals, 1) for decimals in range(16))


Value = float | str
"""A number, or text that is read against its column: a level, "12,5" or "15 mm"."""
Named = list[tuple[str, list[Value]]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """An input that is not named keeps its measured range.

    Values are given by the inputs' names, or as the words that a user types.
    """

    fix: Mapping[str, Value] | Sequence[str] = ()
    """Such as {"thickness": 15}, or "thickness=15"."""
    ranges: Mapping[str, tuple[float | None, float | None]] | Sequence[str] = ()
    """Such as {"density": (600, 900)}, or "density=600..900"; either end may be left out."""
    levels: Mapping[str, Sequence[Value]] | Sequence[str] = ()
    """Such as {"thickness": [10, 15]}, or "thickness=10,15", or "thickness=10;12,5"."""
    mixtures: tuple[str, ...] = ()
    """Such as "rubber+sand+binder=100", or "cork+fibre<=40"."""
    constraints: tuple[str, ...] = ()
    """Any comparison of the inputs, such as "0.4 <= water/cement <= 0.5"."""
    steps: Mapping[str, float] | Sequence[str] = ()
    """The finest setting that can be made, such as {"density": 10}, or "density=10"."""

    def named_ranges(self) -> Named:
        """An end that is left out is empty text."""
        if isinstance(self.ranges, Mapping):
            pairs = self.ranges.items()
            return [(name, ["" if end is None else end for end in ends]) for name, ends in pairs]
        return list(map(_split_range, self.ranges))

    def named_levels(self) -> Named:
        """And then the fixed values, each as one level."""
        if isinstance(self.levels, Mapping):
            levels = [(name, list(values)) for name, values in self.levels.items()]
        else:
            levels = list(map(_split_levels, self.levels))
        return levels + [(name, [value]) for name, value in named(self.fix, _FIX)]


def limited(space: Space, limits: Limits) -> Space:
    """The space within the user's limits. They replace only what it says of the same thing."""
    chosen, steps = chosen_values(space, limits), _steps(space, limits)
    mixtures, constraints = _relations(space, limits)
    allowed = [chosen.get(index, own) for index, own in enumerate(space.allowed)]
    for mixture in mixtures:
        _check_total(mixture, allowed, space.inputs)
        # Shares that are typed in tenths can be weighed in tenths.
        typed = [mixture.total, *(v for share in mixture.shares for v in allowed[share].levels)]
        for share in mixture.shares:
            allowed[share] = replace(_refined(allowed[share], typed), logarithmic=False)
    for index, step in steps.items():
        allowed[index] = _stepped(allowed[index], step, space.inputs[index])
    return Space(
        inputs=space.inputs,
        allowed=tuple(allowed),
        mixtures=tuple(mixtures),
        constraints=tuple(
            replace(it, derived=None) if it.derived in steps else it for it in constraints
        ),
    )


def chosen_values(space: Space, limits: Limits) -> dict[int, Allowed]:
    """What is allowed of each input that the limits name, by its position."""
    chosen: dict[int, Allowed] = {}
    for index, allowed in _choices(space, limits):
        if index in chosen:
            raise HushfitError(f"{space.inputs[index].label!r} is limited twice. Give one limit.")
        chosen[index] = allowed
    return chosen


def named(given: Mapping[str, Value] | Sequence[str], form: str) -> list[tuple[str, Value]]:
    """Each name with its value. `form` describes a word, for the message."""
    return list(given.items() if isinstance(given, Mapping) else (_split(w, form) for w in given))


def value_of(value: Value, column: Column) -> float:
    if isinstance(value, str) or column.levels or not np.isfinite(value):
        return parse_value(str(value), column)
    return float(value)


def _split_range(word: str) -> tuple[str, list[Value]]:
    name, text = _split(word, _RANGE)
    ends: list[Value] = [end.strip() for end in re.split(r"\.\.+|:", text)]
    if len(ends) != 2 or not any(ends):
        raise HushfitError(f"{word!r} is not of the form {_RANGE}.")
    return name, ends


def _split_levels(word: str) -> tuple[str, list[Value]]:
    name, text = _split(word, _LEVELS)
    levels = [level.strip() for level in text.split(";" if ";" in text else ",") if level.strip()]
    if not levels:
        raise HushfitError(f"{word!r} is not of the form {_LEVELS}.")
    return name, list(levels)


def _split(word: str, form: str) -> tuple[str, str]:
    name, _, text = (part.strip() for part in word.rpartition("="))
    if not name or not text:
        raise HushfitError(f"{word!r} is not of the form {form}.")
    return name, text


def _choices(space: Space, limits: Limits) -> Iterator[tuple[int, Allowed]]:
    for name, levels in limits.named_levels():
        index, values = _read(name, levels, space.inputs)
        yield index, Allowed.only(values)
    for name, ends in limits.named_ranges():
        yield _range(name, ends, space)


def _range(name: str, ends: list[Value], space: Space) -> tuple[int, Allowed]:
    index, values = _read(name, [end for end in ends if end != ""], space.inputs)
    column = space.inputs[index]
    if column.levels:
        raise HushfitError(f"{column.label!r} is a category, so it has levels and no range.")
    lower = values[0] if ends[0] != "" else space.lower[index]
    upper = values[-1] if ends[1] != "" else space.upper[index]
    if lower > upper:
        raise HushfitError(
            f"{column.label} cannot run from {lower:g} up to {upper:g}. Give both ends, "
            "the lower one first."
        )
    own = space.allowed[index]
    if own.lower == own.upper:  # No specimens show its scale. From 1 to 100 may be a percentage.
        own = replace(own, logarithmic=upper >= 100 * lower and not 1 <= lower <= upper <= 100)
    own = own.between(lower, upper)
    first, last = own.ends_in_steps
    return index, own if first <= last else _refined(own, [lower, upper])


def _read(name: str, values: Sequence[Value], inputs: Sequence[Column]) -> tuple[int, list[float]]:
    # As an assignment, the name is found and its unit checked.
    (index,) = parse_assignments([f"{name}=0"], [replace(it, levels=()) for it in inputs])
    if not values:
        raise HushfitError(f"The limit on {inputs[index].label} has no value. Give one.")
    return index, [value_of(value, inputs[index]) for value in values]


def _steps(space: Space, limits: Limits) -> dict[int, float]:
    amounts = [replace(column, levels=()) for column in space.inputs]
    read = (_read(name, [step], amounts) for name, step in named(limits.steps, _STEP))
    steps = {index: step for index, (step,) in read}
    for index, step in steps.items():
        if (column := space.inputs[index]).levels:
            raise HushfitError(f"{column.label!r} is a category, so it has levels and no step.")
        if not step > 0:
            raise HushfitError(f"The step of {column.label} must be more than 0, not {step:g}.")
    return steps


def _stepped(allowed: Allowed, step: float, column: Column) -> Allowed:
    stepped = replace(allowed, setting=step)
    first, last = stepped.ends_in_steps
    if first > last and not allowed.levels:
        raise HushfitError(
            f"{column.label} has no multiple of {step:g} from {allowed.lower:g} to "
            f"{allowed.upper:g}. Give a finer step, or a wider range."
        )
    return stepped


def _refined(allowed: Allowed, typed: Sequence[float]) -> Allowed:
    """With a step that is fine enough for these values."""
    if allowed.levels or are_multiples(np.array(typed), allowed.step):
        return allowed
    both = np.array([*typed, allowed.step])
    return replace(allowed, setting=next((it for it in _FINER if are_multiples(both, it)), 0.0))


def _relations(space: Space, limits: Limits) -> tuple[list[Mixture], list[Constraint]]:
    typed = [it for word in limits.constraints for it in _constraints(word, space)]
    for word in limits.mixtures:
        sums = _constraints(word, space)
        if not all(it.as_sum() for it in sums):
            raise HushfitError(f"{word!r} is not of the form {_MIXTURE}.")
        typed += sums
    totals = {it.shares for own in typed if own.is_equation and (it := own.as_sum())}
    ceilings = {it.shares for own in typed if own.is_ceiling and (it := own.as_sum())}
    mixtures = [found for found in space.mixtures if tuple(sorted(found.shares)) not in totals]
    constraints = [
        found
        for found in space.constraints
        if not ((it := found.as_sum()) and it.shares in totals | ceilings)
    ]
    for own in typed:
        taken = {share for mixture in mixtures for share in mixture.shares}
        if own.is_equation and (it := own.as_sum()) and taken.isdisjoint(it.shares):
            mixtures.append(it)
        else:
            constraints.append(own)
    return mixtures, constraints


def _constraints(word: str, space: Space) -> list[Constraint]:
    comparisons = parse_comparisons(word, space.inputs, derived=space.derived, abbreviations=True)
    return [Constraint(comparison, word.strip()) for comparison in comparisons]


def _check_total(mixture: Mixture, allowed: Sequence[Allowed], inputs: Sequence[Column]) -> None:
    least = sum(allowed[share].lower for share in mixture.shares)
    most = sum(allowed[share].upper for share in mixture.shares)
    if not least * (1 - 1e-9) <= mixture.total <= most * (1 + 1e-9):
        raise HushfitError(
            f"No recipe keeps {mixture.describe(inputs)}: within their limits these add "
            f"up to between {least:g} and {most:g}. Widen a limit, or change the mixture."
        )
