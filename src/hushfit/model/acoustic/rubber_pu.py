"""The built-in model: Rw of recycled rubber-polyurethane panels, by the paper's equation 19.

The specimens are unpublished, so the guard and the interval rest on what the paper prints.
"""

from functools import reduce

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.acoustics.physics import Window, single_leaf_bound
from hushfit.acoustics.uncertainty import rating_uncertainty
from hushfit.formula import Expression, Formula, Input, Operator, Scale, Term, WorkingRange
from hushfit.model.bounds import Bounds
from hushfit.model.intervals import NormalInterval
from hushfit.model.model import Model
from hushfit.model.objections import Objection, Safeguard
from hushfit.model.predictors import Equation, Remarks
from hushfit.tables.dataset import Unmeasured
from hushfit.tables.description import Description

NAME = "rubber-pu"

_WINDOW = Window.square(0.8)
_THICKEST_M = 0.02
# The best specimen gave 36.5 dB, which is already at the mass law.
_CEILING_DB = 38.5
_MOST_DISAGREEMENT_DB = 5.5
# The largest RMSE in table 13: that of the measured training rows.
_RMSE_DB = 1.001

_FINE, _DENSITY, _ADHESIVE, _RW = map(Input, range(4))
_EQUATION_19 = Formula(
    inputs=(Column("Fine fraction (%)"), Column("Density (kg/m³)"), Column("PU adhesive (g/m²)")),
    target=Column("Rw (dB)"),
    working_range=WorkingRange((0.0, 585.0, 296.0), (100.0, 1100.0, 1340.0)),
    # Equations 20 to 22, without the 1e-12 that they add to spans which are not zero.
    scaling=(Scale(0.0, 100.0), Scale(585.0, 515.0), Scale(296.0, 1044.0)),
    intercept=5.11,
    terms=(
        Term(53.7, _DENSITY),
        Term(53.7, Operator.MULTIPLY(Operator.SQUARE(_DENSITY), _ADHESIVE)),
        Term(3.82, Operator.POWER(_FINE, 1.5)),
        Term(-48.7, Operator.POWER(_DENSITY, 1.5)),
        Term(-17.1, Operator.MULTIPLY3(_FINE, _DENSITY, Operator.POWER(_ADHESIVE, 4))),
    ),
)


def _sum(first: float, *products: tuple[Expression | float, Input]) -> Expression:
    term, *others = (Operator.MULTIPLY(*factors) for factors in products)
    return reduce(Operator.ADD, others, Operator.ADD(first, term))


# The paper's second opinion, from its table 6.
QUADRATIC_MODEL = _sum(
    -34.871199,
    (_sum(0.063052, (-1.7589e-5, _FINE), (3.4669e-6, _DENSITY), (-5.1753e-5, _ADHESIVE)), _FINE),
    (_sum(0.105695, (-6.7252e-5, _DENSITY), (6.5718e-5, _ADHESIVE)), _DENSITY),
    (_sum(-0.028955, (-8.7535e-6, _ADHESIVE)), _ADHESIVE),
)
_CEILING = Safeguard(
    measure=_RW,
    upper=_CEILING_DB,
    reason=f"the equation passes {_CEILING_DB} dB; the best specimen gave 36.5",
)
_DIFFER = "the equation and the paper's quadratic model differ by"
_AGREEMENT = Safeguard(
    measure=Operator.SUBTRACT(_RW, QUADRATIC_MODEL),
    lower=-_MOST_DISAGREEMENT_DB,
    upper=_MOST_DISAGREEMENT_DB,
    reason=f"{_DIFFER} more than {_MOST_DISAGREEMENT_DB} dB",
)


class _WherePlausible:
    safeguards = (_CEILING, _AGREEMENT)

    def objections(self, X: Floats, predicted: Floats) -> list[Objection]:
        disagreement = np.abs(_AGREEMENT.of(X, predicted))
        heaviest_kg_m2 = X[:, _DENSITY.index] * _THICKEST_M
        excess = predicted - single_leaf_bound(heaviest_kg_m2, _WINDOW)
        too_high = _CEILING.is_broken(X, predicted)
        impossible = too_high & (excess >= 1)
        return [
            Objection(
                impossible,
                lambda row: (
                    f"the equation is {excess[row]:.0f} dB above what {heaviest_kg_m2[row]:.0f} "
                    "kg/m² (a 20 mm panel) can give by the mass law"
                ),
            ),
            Objection(too_high & ~impossible, lambda row: _CEILING.reason),
            Objection(
                _AGREEMENT.is_broken(X, predicted) & ~too_high,
                lambda row: (
                    f"{_DIFFER} {disagreement[row]:.1f} dB here, "
                    "so the specimens do not settle this recipe"
                ),
            ),
        ]

    def remarks(self, X: Floats, predicted: Floats) -> Remarks:
        thicknesses = np.ceil(10 * least_thickness_mm(predicted, X[:, _DENSITY.index])) / 10
        distinct, positions = np.unique(thicknesses, return_inverse=True)
        notes = [
            f"For 0.8 m² specimens of 10 to 20 mm; the mass law needs at least {thickness:.1f} mm. "
            "The interval is optimistic."
            for thickness in distinct
        ]
        return {row: notes[position] for row, position in enumerate(positions.tolist())}


MODEL = Model(
    method=NAME,
    predictor=Equation(_EQUATION_19),
    description=Description.of(_EQUATION_19.inputs, _EQUATION_19.target),
    domain=_WherePlausible(),
    interval=NormalInterval(float(np.hypot(_RMSE_DB, rating_uncertainty("rw", "C")))),
    bounds=Bounds(),
    unmeasured=Unmeasured.none(len(_EQUATION_19.inputs)),
)


def least_thickness_mm(rw_db: Floats, density_kg_m3: Floats) -> Floats:
    """The thinnest panel for which the mass law, in the paper's test window, allows this Rw."""
    surface_mass_kg_m2 = 10 ** ((rw_db - single_leaf_bound(1.0, _WINDOW)) / 20)
    return 1000 * surface_mass_kg_m2 / density_kg_m3
