"""What a user can ask of a model. Checking it must not wait for scikit-learn to load."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from hushfit._core.columns import Column, find_column
from hushfit._core.wording import abridged
from hushfit.errors import HushfitError
from hushfit.formula.law import Law, parse_law
from hushfit.tables import Dataset, parse_value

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


def law_for(dataset: Dataset, formula: str, start: Mapping[str, float]) -> Law:
    """The law with its starting values, unless it cannot suit these rows."""
    others = [it.target.label for it in dataset.others]
    others += [it.what for it in dataset.columns_left_out]
    law = parse_law(formula, dataset.columns, dataset.target, others=others)
    for name, value in start.items():
        if name not in law.names:
            known = f"Its constants are: {abridged(law.names)}." if law.names else "It has none."
            raise HushfitError(f"The formula has no constant {name!r} to start. {known}")
        if not np.isfinite(value):
            raise HushfitError(f"The start for {name!r} must be a number, and not {value}.")
    if not np.isfinite(law.left_side(dataset.y)).all():
        raise HushfitError(
            f"The formula takes the logarithm of {dataset.target.label!r}, which is "
            f"{dataset.y.min():g} for {dataset.specimens[dataset.y.argmin()]}. Write it "
            "for the result itself, or leave that specimen out."
        )
    return law.with_values([start.get(name, np.nan) for name in law.names])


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
