"""What a user can ask of a model. Checking it must not wait for scikit-learn to load."""

import re
from collections.abc import Sequence

from hushfit.columns import Column, find_column
from hushfit.errors import HushfitError
from hushfit.tables import parse_value

FAMILIES = ("linear", "exponential", "interaction", "quadratic", "log-linear", "log-log")


def directions(
    inputs: Sequence[Column], increasing: Sequence[str | int], decreasing: Sequence[str | int]
) -> tuple[int, ...]:
    """For each input: 1 if it is named as increasing, -1 if as decreasing, or else 0."""
    signs = [0] * len(inputs)
    for sign, names in ((1, increasing), (-1, decreasing)):
        for name in [names] if isinstance(names, str | int) else names:
            index = _position(name, inputs)
            if inputs[index].levels:
                raise HushfitError(
                    f"{inputs[index].label!r} is a category, whose levels have no order. "
                    "Only a column of numbers can be increasing or decreasing."
                )
            if signs[index] == -sign:
                raise HushfitError(
                    f"{inputs[index].label!r} cannot be both increasing and decreasing. "
                    "Choose one of them, or leave the column out."
                )
            signs[index] = sign
    return tuple(signs)


def _position(name: str | int, inputs: Sequence[Column]) -> int:
    if isinstance(name, str):
        return find_column(name, [column.label for column in inputs], where="the inputs")
    if not 0 <= name < len(inputs):
        raise HushfitError(f"There is no input {name}; positions run from 0 to {len(inputs) - 1}.")
    return name


def parse_starts(words: Sequence[str]) -> dict[str, float]:
    """Starting values from "a=20", or from several in one word: "a=20, b=1,5"."""
    starts = {}
    for word in words:
        for item in filter(str.strip, re.split(r"[,;\s]+(?=[^\W\d]\w*\s*=)", word)):
            name, sign, value = (part.strip() for part in item.partition("="))
            if not (name and sign and value):
                raise HushfitError(f"Write a starting value as a=20, and not as {item!r}.")
            starts[name] = parse_value(value, Column(f"The start for {name}"))
    return starts
