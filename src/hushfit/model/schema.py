"""Format 2 of the model file: format 1, with the description and each part's parameters."""

from dataclasses import replace
from math import isfinite
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hushfit import limits
from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.formula.features import features_of
from hushfit.model.acoustic import rubber_pu
from hushfit.model.acoustic.panel import Panel
from hushfit.model.bounds import Bounds
from hushfit.model.domain import NearSpecimens
from hushfit.model.formula_schema import (
    FormulaRecord,
    Index,
    Measurement,
    Positive,
    Record,
    require,
)
from hushfit.model.intervals import ConformalInterval, ErrorGrowth, Widening
from hushfit.model.model import Model, Shorter
from hushfit.model.panel_schema import PanelRecord
from hushfit.model.predictors import Equation
from hushfit.model.specimens import MOST_LANDMARKS, Neighbourhood, Specimens
from hushfit.tables.dataset import Unmeasured
from hushfit.tables.description import Description

FORMAT_VERSION = 2


class _Specimens(Record):
    names: list[str] = Field(min_length=1, max_length=limits.MAX_ROWS_TO_FIT)
    inputs: list[list[Measurement]]
    measured: list[Measurement]
    groups: list[Index] | None = None

    @classmethod
    def of(cls, specimens: Specimens) -> Self:
        return cls(
            names=list(specimens.names),
            inputs=specimens.X.tolist(),
            measured=specimens.y.tolist(),
            groups=None if specimens.groups is None else specimens.groups.tolist(),
        )

    def build(self) -> Specimens:
        return Specimens(
            X=np.array(self.inputs),
            y=np.array(self.measured),
            names=tuple(self.names),
            groups=None if self.groups is None else np.array(self.groups, dtype=np.intp),
        )


class _HeldOut(Record):
    residuals: list[float | None]
    spreads: list[Annotated[float, Field(gt=0)]]


class Tested(Record):
    """A formula, its specimens and its errors on them: all that format 1 has."""

    method: str
    formula: FormulaRecord
    specimens: _Specimens
    held_out: _HeldOut
    panel: PanelRecord | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        rows, held_out, inputs = self.specimens, self.held_out, self.formula.inputs
        lists = (rows.inputs, rows.measured, rows.groups, held_out.residuals, held_out.spreads)
        require(
            all(len(values) == len(rows.names) for values in lists if values is not None),
            "the lists under specimens and held_out differ in length",
        )
        require(
            all(len(row) == len(inputs) for row in rows.inputs),
            "a specimen does not have one value for each input",
        )
        for index, item in enumerate(inputs):
            require(
                not item.levels
                or {row[index] for row in rows.inputs} <= set(range(len(item.levels))),
                f"a specimen has a level that input {index} lacks",
            )
        for index in self.panel.mass.inputs if self.panel and self.panel.mass else ():
            require(
                index < len(inputs) and not inputs[index].levels,
                f"the surface mass needs numbers as input {index}",
            )
        return self


class _Domain(Record):
    landmarks: list[Index] = Field(min_length=1, max_length=MOST_LANDMARKS)
    logarithmic: list[Index]
    centre: list[Measurement]
    whitening: list[list[float]]
    reach: Positive
    least: float
    greatest: float

    @classmethod
    def of(cls, domain: NearSpecimens) -> Self:
        near = domain.neighbourhood
        return cls(
            landmarks=near.landmarks.tolist(),
            logarithmic=list(near.logarithmic),
            centre=near.centre.tolist(),
            whitening=near.whitening.tolist(),
            reach=domain.reach,
            least=domain.least,
            greatest=domain.greatest,
        )

    def build(self, specimens: Specimens, inputs: tuple[Column, ...]) -> NearSpecimens:
        return NearSpecimens(
            specimens=specimens,
            neighbourhood=Neighbourhood(
                inputs=inputs,
                X=specimens.X,
                landmarks=np.array(self.landmarks, dtype=np.intp),
                logarithmic=tuple(self.logarithmic),
                centre=np.array(self.centre),
                whitening=np.array(self.whitening),
            ),
            reach=self.reach,
            least=self.least,
            greatest=self.greatest,
        )


class _Interval(Record):
    length: Positive
    power: float = Field(ge=0, le=1)
    least: float = Field(gt=0)
    mean: float = Field(gt=0)


class _Unmeasured(Record):
    names: list[str] = Field(max_length=limits.MAX_ROWS_TO_FIT)
    inputs: list[list[Measurement]] = Field(max_length=limits.MAX_ROWS_TO_FIT)
    failed: list[bool]

    @classmethod
    def of(cls, rows: Unmeasured) -> Self:
        return cls(
            names=list(rows.names), inputs=rows.recipes.tolist(), failed=rows.failed.tolist()
        )

    def build(self, inputs: int) -> Unmeasured:
        require(
            len(self.failed) == len(self.inputs) and all(len(it) == inputs for it in self.inputs),
            "the lists under unmeasured differ in length",
        )
        return Unmeasured(
            names=tuple(self.names),
            recipes=np.reshape(self.inputs, (-1, inputs)),
            failed=np.array(self.failed, dtype=np.bool_),
        )


class _Shorter(Record):
    formula: FormulaRecord
    residuals: list[float | None]
    doubts: list[str]

    @classmethod
    def of(cls, shorter: Shorter) -> Self:
        return cls(
            formula=FormulaRecord.of(shorter.formula),
            residuals=_with_nulls(shorter.residuals),
            doubts=list(shorter.doubts),
        )

    def build(self) -> Shorter:
        residuals = np.array(self.residuals, dtype=np.float64)
        return Shorter(formula=self.formula.build(), residuals=residuals, doubts=tuple(self.doubts))


def _with_nulls(values: Floats) -> list[float | None]:
    return [value if isfinite(value) else None for value in values.tolist()]


class Result(Tested):
    """The model of one result."""

    domain: _Domain
    interval: _Interval
    has_skill: bool
    cautions: list[str]
    unmeasured: _Unmeasured
    shorter: list[_Shorter] = Field(default=[], max_length=limits.MAX_SHORTER_FORMULAS)

    @classmethod
    def of(cls, model: Model, **more: Any) -> Self:
        domain, interval = model.domain, model.interval
        assert isinstance(domain, NearSpecimens)
        assert isinstance(interval, ConformalInterval)
        if isinstance(model.bounds.cap, Panel):
            more.setdefault("panel", PanelRecord.of(model.bounds.cap))
        growth = interval.growth
        return cls(
            **more,
            method=model.method,
            formula=FormulaRecord.of(model.formula_),
            specimens=_Specimens.of(domain.specimens),
            held_out=_HeldOut(
                residuals=_with_nulls(interval.residuals),
                spreads=interval.spreads.tolist(),
            ),
            domain=_Domain.of(domain),
            interval=_Interval(
                length=interval.widening.length,
                power=growth.power,
                least=growth.least,
                mean=growth.mean,
            ),
            has_skill=model.has_skill,
            cautions=list(model.cautions),
            unmeasured=_Unmeasured.of(model.unmeasured),
            shorter=list(map(_Shorter.of, model.shorter)),
        )

    def model(self, description: Description) -> Model:
        formula, specimens = self.formula.build(), self.specimens.build()
        domain, interval = self.domain.build(specimens, formula.inputs), self.interval
        return Model(
            method=self.method,
            predictor=Equation(formula),
            description=description,
            domain=domain,
            interval=ConformalInterval(
                residuals=np.array(self.held_out.residuals, dtype=np.float64),
                spreads=np.array(self.held_out.spreads),
                measured=specimens.y,
                widening=Widening(domain.neighbourhood, interval.length),
                growth=ErrorGrowth(interval.power, interval.least, interval.mean),
            ),
            bounds=Bounds.of(
                description.result(formula.target), self.panel.build() if self.panel else None
            ),
            cautions=tuple(self.cautions),
            has_skill=self.has_skill,
            specimens=specimens,
            unmeasured=self.unmeasured.build(len(formula.inputs)),
            shorter=tuple(it.build() for it in self.shorter),
        )

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        domain, rows, inputs = self.domain, self.specimens.inputs, self.formula.build().inputs
        require(max(domain.landmarks) < len(rows), "a landmark is no specimen")
        require(
            all(at < len(inputs) and min(row[at] for row in rows) > 0 for at in domain.logarithmic),
            "a logarithmic input is missing, or is not positive",
        )
        require(
            {len(domain.centre), len(domain.whitening), *map(len, domain.whitening)}
            == {len(features_of(inputs))},
            "the domain does not suit the inputs",
        )
        require(self.has_skill or bool(self.cautions), "a model without skill lacks its caution")
        require(
            all(
                (len(it.residuals), it.formula.target, it.formula.inputs)
                == (len(rows), self.formula.target, self.formula.inputs)
                for it in self.shorter
            ),
            "a shorter formula does not suit the specimens",
        )
        self.unmeasured.build(len(inputs))
        return self


class _Head(Record):
    format_version: int = FORMAT_VERSION
    kind: str


class Fitted(Result, _Head):
    """What the kinds that are fitted to specimens share."""

    description: Description

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        bounds = map(Bounds.of, self.description.results)
        require(all(it.lower < it.upper for it in bounds), "a result's bounds are upside down")
        return self


class FormulaFile(Fitted):
    kind: Literal["formula"] = "formula"
    others: list[Result] = Field(default=[], max_length=limits.MAX_RESULTS - 1)

    @classmethod
    def of_results(cls, model: Model) -> Self:
        others = list(map(Result.of, model.others))
        return cls.of(model, description=model.description, others=others)

    def build(self) -> Model:
        others = tuple(other.model(self.description) for other in self.others)
        return replace(self.model(self.description), others=others)

    @model_validator(mode="after")
    def _check_others(self) -> Self:
        inputs = {it.formula.build().inputs for it in self.others}
        require(inputs <= {self.formula.build().inputs}, "the results differ in their inputs")
        return self


class RubberPUFile(_Head):
    """The built-in model is code, so its file only names it."""

    kind: Literal["rubber-pu"] = "rubber-pu"

    def build(self) -> Model:
        return rubber_pu.MODEL
