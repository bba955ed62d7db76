"""Eight simulated products, each with three noisy results, a cost and a specification.

The laws are invented. They have the shapes of real ones, and are evidence of nothing else.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy import exp, inf, log, log10, sqrt
from scipy.stats import qmc


@dataclass(frozen=True)
class Result:
    name: str
    law: Callable
    noise: float
    least: float = -inf
    most: float = inf
    relative: bool = False
    """Whether the noise is a share of the value."""


@dataclass(frozen=True)
class Product:
    """Laws and `cost` take the inputs in order. A category, the last, is its level's position."""

    name: str
    ranges: dict[str, tuple[float, float, float]]
    """Each input's lowest value, its highest and its step."""
    results: tuple[Result, ...]
    cost: Callable
    cost_text: str
    category: dict[str, tuple[str, ...]] = field(default_factory=dict)
    shares: int = 0
    """So many of the first inputs add up to 100."""

    @cached_property
    def grid(self):
        levels = [(0, len(levels) - 1, 1) for levels in self.category.values()]
        return np.array([*self.ranges.values(), *levels], dtype=float).T

    def truth(self, X):
        return np.column_stack([result.law(*X.T) for result in self.results])

    def measure(self, X, rng):
        Y = self.truth(X)
        scales = np.where([result.relative for result in self.results], Y, 1)
        return Y + scales * [result.noise for result in self.results] * rng.normal(size=Y.shape)

    def passes(self, Y):
        least, most = np.transpose([(result.least, result.most) for result in self.results])
        return ((least <= Y) & (most >= Y)).all(axis=1)

    def rounded(self, X):
        lowest, _, step = self.grid
        X = lowest + np.rint((X - lowest) / step) * step
        if self.shares:
            X[:, 0] = 100 - X[:, 1 : self.shares].sum(axis=1)
        return X.round(8)

    def spread(self, count, rng):
        """A Latin hypercube. The first share of a mixture makes up the rest."""
        lowest, highest, step = self.grid
        cube = qmc.LatinHypercube(len(step), seed=rng).random(count)
        return self.rounded(lowest - step / 2 + cube * (highest - lowest + step))

    @cached_property
    def passing_costs(self):
        """The least and the greatest cost of a recipe that passes."""
        rng = np.random.default_rng(0)
        X = self.spread(200_000, rng)
        X = X[self.passes(self.truth(X))]
        dearest = self.cost(*X.T).max()
        for reach in np.geomspace(0.1, 0.005, 20):
            X = X[np.argsort(self.cost(*X.T))[:200]]
            near = np.repeat(X, 100, axis=0)
            near += reach * (self.grid[1] - self.grid[0]) * rng.normal(size=near.shape)
            near = self.rounded(near.clip(*self.grid[:2]))
            X = np.vstack([X, near[self.passes(self.truth(near))]])
        return self.cost(*X.T).min(), dearest


def pick(level, *values):
    """The value of a category's level, for arrays and tensors alike."""
    return sum(value * (abs(level - at) < 0.5) for at, value in enumerate(values))


def bell(x, centre, width):
    return exp(-(((x - centre) / width) ** 2) / 2)


# fmt: off
TUNED = (
    Product(
        "panel",
        {"thickness": (10, 40, 0.1), "density": (600, 1100, 1), "binder": (4, 20, 0.1),
         "fines": (0, 100, 1)},
        (
            Result("Rw", lambda t, d, b, f: 9 + 18 * log10(t * d / 1000) + 2.5 * bell(f, 60, 25),
                   0.5, least=34),
            Result("Strength", lambda t, d, b, f: (d / 800) ** 2 * b / (b + 8) * (2 - f / 130),
                   0.05, least=1.1, relative=True),
            Result("Stiffness", lambda t, d, b, f: 900 * (d / 800) ** 1.5 * (1 + b / 15) / t,
                   0.05, most=75, relative=True),
        ),
        lambda t, d, b, f: t * d / 1000 * (0.3 + 0.04 * b + 0.002 * f),
        "thickness*density/1000*(0.3 + 0.04*binder + 0.002*fines)",
    ),
    Product(
        "mortar",
        {"sand": (35, 90, 0.1), "cement": (10, 40, 0.1), "slag": (0, 25, 0.1),
         "water": (0.35, 0.65, 0.002), "plasticiser": (0, 2, 0.01)},
        (
            Result("Strength", lambda s, c, g, w, p: 170 * exp(-2.4 * w - 0.05 * p * p)
                   * (1 - exp(-(c + 0.6 * g) / 22)), 1.3, least=36),
            Result("Flow", lambda s, c, g, w, p: 40 + 5 * w * (c + 1.2 * g)
                   + 70 * (1 - exp(-1.3 * p)), 5, least=175),
            Result("Shrinkage", lambda s, c, g, w, p: 0.2 + 0.035 * w * (c + 0.7 * g) + 0.03 * p,
                   0.025, most=0.85),
        ),
        lambda s, c, g, w, p: 0.15 * s + 1.3 * c + 0.6 * g + 9 * p,
        "0.15*sand + 1.3*cement + 0.6*slag + 9*plasticiser",
        shares=3,
    ),
    Product(
        "laminate",
        {"plies": (2, 12, 1), "resin": (30, 60, 0.1), "cure": (80, 160, 1),
         "pressure": (1, 8, 0.1)},
        (
            Result("Load", lambda n, r, c, p, k: n**1.3 * pick(k, 1, 1.25, 1.9) * bell(r, 42, 16)
                   * (1 - exp(-(c - 50) / 35)), 0.05, least=10, relative=True),
            Result("Voids", lambda n, r, c, p, k: 0.5 + n**0.5 * 60 / r / sqrt(p)
                   + ((c - 110) / 40) ** 2, 0.15, most=2.9),
            Result("Mass", lambda n, r, c, p, k: n * pick(k, 0.3, 0.3, 0.22) / (1 - r / 100),
                   0.02, most=3.8, relative=True),
        ),
        lambda n, r, c, p, k: n * (pick(k, 2, 3, 7) + 0.02 * r) + 0.04 * c + 1.2 * p,
        "plies*(2 + [fibre=basalt] + 5*[fibre=carbon] + 0.02*resin) + 0.04*cure + 1.2*pressure",
        category={"fibre": ("glass", "basalt", "carbon")},
    ),
    Product(
        "coating",
        {"film": (20, 120, 1), "pigment": (5, 40, 0.1), "hardener": (5, 30, 0.1),
         "inhibitor": (0, 6, 0.05), "oven": (60, 180, 1)},
        (
            Result("Opacity", lambda f, p, h, i, o: 100 * (1 - exp(-f * p * (1 - p / 110) / 420)),
                   1.0, least=90),
            Result("Hardness", lambda f, p, h, i, o: 200 / (1 + exp(-(o + 3 * h - 150) / 25))
                   * (1 - f / 400) - 4 * i, 5, least=110),
            Result("Spray", lambda f, p, h, i, o: 9 * f * (0.4 + i / (i + 2)) * bell(h, 16, 12)
                   * (1 - (p / 55) ** 2), 0.08, least=520, relative=True),
        ),
        lambda f, p, h, i, o: f * (2 + 0.08 * p + 0.1 * h + 0.5 * i) / 100 + 0.012 * o,
        "film*(2 + 0.08*pigment + 0.1*hardener + 0.5*inhibitor)/100 + 0.012*oven",
    ),
)

UNTUNED = (
    Product(
        "foam",
        {"index": (90, 130, 0.2), "water": (1, 5, 0.02), "catalyst": (0.2, 2, 0.01),
         "retardant": (0, 25, 0.1)},
        (
            Result("Density", lambda i, w, c, r: 18 + 62 / w**0.9 + 0.35 * r - 2 * log(c),
                   1.0, least=40, most=50),
            Result("Strength", lambda i, w, c, r: 420 / w**0.7 * (i / 110) ** 2 * c / (c + 0.3)
                   * (1 - r / 90), 0.05, least=150, relative=True),
            Result("Oxygen", lambda i, w, c, r: 18 + 7 * (1 - exp(-r / 12)) + (i - 90) / 20,
                   0.3, least=23.5),
        ),
        lambda i, w, c, r: 0.02 * (i - 60) + 0.5 * c + 0.07 * r,
        "0.02*(index - 60) + 0.5*catalyst + 0.07*retardant",
    ),
    Product(
        "tread",
        {"natural": (10, 100, 0.5), "butadiene": (0, 50, 0.5), "reclaim": (0, 40, 0.5),
         "black": (20, 80, 0.5), "sulphur": (0.8, 3.5, 0.02)},
        (
            Result("Tensile", lambda n, b, r, k, s: (0.28 * n + 0.17 * b + 0.06 * r)
                   * bell(k, 48, 40) * bell(s, 2.2, 2), 0.6, least=17),
            Result("Abrasion", lambda n, b, r, k, s: (1.3 * n + 0.5 * b + 2 * r + 0.01 * b * r)
                   * (0.7 + 1.5 * exp(-k / 25)), 0.04, most=115, relative=True),
            Result("Hardness", lambda n, b, r, k, s: 30 + 0.42 * k + 9 * sqrt(s) + 0.1 * r,
                   1.0, least=60, most=68),
        ),
        lambda n, b, r, k, s: (2.4 * n + 1.9 * b + 0.5 * r + 1.1 * k + 3 * s) / (100 + k + s),
        "(2.4*natural + 1.9*butadiene + 0.5*reclaim + 1.1*black + 3*sulphur)"
        "/(100 + black + sulphur)",
        shares=3,
    ),
    Product(
        "bracket",
        {"walls": (1, 6, 1), "infill": (10, 90, 1), "layer": (0.1, 0.35, 0.005),
         "nozzle": (200, 260, 1)},
        (
            Result("Load", lambda w, i, h, n, k: (45 * w**0.8 + 2.2 * i) * (1.2 - h)
                   * pick(k, 1, 1.3) * bell(n, pick(k, 220, 245), 35), 0.05, least=265,
                   relative=True),
            Result("Roughness", lambda w, i, h, n, k: 60 * h + 6 / w + ((n - 215) / 20) ** 2,
                   0.7, most=17),
            Result("Warp", lambda w, i, h, n, k: pick(k, 0.2, 0.35) * (1 + i / 60 + w / 10)
                   * exp((n - 230) / 90), 0.04, most=0.8),
        ),
        lambda w, i, h, n, k: (6 * w + 0.5 * i + 10) * (pick(k, 0.02, 0.035) + 0.006 / h),
        "(6*walls + 0.5*infill + 10)*(0.02 + 0.015*[polymer=PETG] + 0.006/layer)",
        category={"polymer": ("PLA", "PETG")},
    ),
    Product(
        "brick",
        {"clay": (45, 100, 0.1), "ash": (0, 40, 0.1), "sawdust": (0, 15, 0.1),
         "firing": (850, 1100, 2), "hours": (2, 10, 1)},
        (
            Result("Strength", lambda c, a, s, f, h: 30 * exp(-0.07 * s - (a / 55) ** 2)
                   / (1 + exp(-(f + 45 * log(h) - 1000) / 60)), 0.06, least=12, relative=True),
            Result("Absorption", lambda c, a, s, f, h: 24 + 0.7 * s + 0.08 * a
                   - 0.045 * (f - 850) - 1.5 * log(h), 0.6, most=20),
            Result("Conductivity", lambda c, a, s, f, h: 0.009 * c * exp(-0.035 * s) + 0.003 * a
                   + (f - 850) / 1500, 0.02, most=0.7),
        ),
        lambda c, a, s, f, h: 0.3 * c + 0.05 * a + 0.5 * s + (f - 700) * (h + 4) / 70,
        "0.3*clay + 0.05*ash + 0.5*sawdust + (firing - 700)*(hours + 4)/70",
        shares=3,
    ),
)
# fmt: on
