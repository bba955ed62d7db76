"""What the user allows each input to be, read from the words that they type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hushfit.columns import Column
from hushfit.design.costs import parse_sum
from hushfit.design.mixtures import Mixture
from hushfit.design.space import Allowed, Space
from hushfit.errors import HushfitError
from hushfit.tables import parse_assignments, parse_value

_RANGE = "NAME=LOW..HIGH, such as density=600..900"
_LEVELS = "NAME=A,B,C, such as thickness=10,15,20"
_MIXTURE = "A+B+C=TOTAL, such as rubber+sand+binder=100"


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """An input that is not named keeps its measured range."""

    fix: tuple[str, ...] = ()
    """Such as "thickness=15"."""
    ranges: tuple[str, ...] = ()
    """Such as "density=600..900"; either end may be left out."""
    levels: tuple[str, ...] = ()
    """Such as "thickness=10,15,20", or "thickness=10;12,5" with decimal commas."""
    mixtures: tuple[str, ...] = ()
    """Such as "rubber+sand+binder=100"."""


def limited(space: Space, limits: Limits) -> Space:
    """The space with the user's limits in place of its own."""
    chosen = chosen_values(space, limits)
    mixtures = [_mixture(word, space.inputs) for word in limits.mixtures]
    shares = [share for mixture in mixtures for share in mixture.shares]
    if len(set(shares)) < len(shares):
        raise HushfitError("An input is named twice among the mixtures. Name each share once.")
    mixtures += [found for found in space.mixtures if set(shares).isdisjoint(found.shares)]
    result = Space(
        inputs=space.inputs,
        allowed=tuple(chosen.get(index, allowed) for index, allowed in enumerate(space.allowed)),
        mixtures=tuple(mixtures),
    )
    for mixture in mixtures:
        least, most = (ends.take(mixture.shares).sum() for ends in (result.lower, result.upper))
        if not least * (1 - 1e-9) <= mixture.total <= most * (1 + 1e-9):
            raise HushfitError(
                f"No recipe keeps {mixture.describe(space.inputs)}: within their limits these add "
                f"up to between {least:g} and {most:g}. Widen a limit, or change the mixture."
            )
    return result


def chosen_values(space: Space, limits: Limits) -> dict[int, Allowed]:
    """What is allowed of each input that the limits name, by its position."""
    chosen: dict[int, Allowed] = {}
    for index, allowed in _choices(space, limits):
        if index in chosen:
            raise HushfitError(f"{space.inputs[index].label!r} is limited twice. Give one limit.")
        chosen[index] = allowed
    return chosen


def split_range(word: str) -> tuple[str, list[str]]:
    name, text = split_name(word, _RANGE)
    ends = [end.strip() for end in re.split(r"\.\.+|:", text)]
    if len(ends) != 2 or not any(ends):
        raise HushfitError(f"{word!r} is not of the form {_RANGE}.")
    return name, ends


def split_levels(word: str) -> tuple[str, list[str]]:
    name, text = split_name(word, _LEVELS)
    levels = [level.strip() for level in text.split(";" if ";" in text else ",") if level.strip()]
    if not levels:
        raise HushfitError(f"{word!r} is not of the form {_LEVELS}.")
    return name, levels


def split_name(word: str, form: str) -> tuple[str, str]:
    name, _, text = (part.strip() for part in word.rpartition("="))
    if not name or not text:
        raise HushfitError(f"{word!r} is not of the form {form}.")
    return name, text


def _choices(space: Space, limits: Limits) -> Iterator[tuple[int, Allowed]]:
    for index, value in parse_assignments(limits.fix, space.inputs).items():
        yield index, Allowed.only([value])
    for word in limits.levels:
        index, values = _read(*split_levels(word), space.inputs)
        yield index, Allowed.only(values)
    for word in limits.ranges:
        yield _range(word, space)


def _range(word: str, space: Space) -> tuple[int, Allowed]:
    name, ends = split_range(word)
    index, values = _read(name, list(filter(None, ends)), space.inputs)
    column = space.inputs[index]
    if column.levels:
        raise HushfitError(f"{column.label!r} is a category, so it has levels and no range.")
    lower = values[0] if ends[0] else space.lower[index]
    upper = values[-1] if ends[1] else space.upper[index]
    if lower > upper:
        raise HushfitError(
            f"{column.label} cannot run from {lower:g} up to {upper:g}. Give both ends, "
            "the lower one first."
        )
    return index, Allowed.between(lower, upper)


def _read(name: str, texts: Sequence[str], inputs: Sequence[Column]) -> tuple[int, list[float]]:
    (index,) = parse_assignments([f"{name}={texts[0]}"], inputs)
    return index, [parse_value(text, inputs[index]) for text in texts]


def _mixture(word: str, inputs: Sequence[Column]) -> Mixture:
    names, text = split_name(word, _MIXTURE)
    terms, total = parse_sum(names, inputs), parse_value(text, Column("The mixture's total"))
    if len(terms) < 2 or total <= 0 or any(t.price != 1 or len(t.factors) != 1 for t in terms):
        raise HushfitError(f"{word!r} is not of the form {_MIXTURE}.")
    return Mixture(tuple(term.factors[0] for term in terms), total)
