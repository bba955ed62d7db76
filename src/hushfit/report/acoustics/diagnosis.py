"""Specimens against the mass law: the section that the fit and rating reports share."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from hushfit._core.arrays import sample_rows
from hushfit._core.wording import listed
from hushfit.acoustics.diagnosis import NEAR_DB, Diagnosis, Limit
from hushfit.acoustics.physics import Window, single_leaf_bound
from hushfit.report import theme
from hushfit.report.chart import Chart
from hushfit.report.table import Table

_MOST_NAMED, _MOST_ROWS = 5, 400
_MEASURE_BANDS = "The shape of R in bands would help to tell them apart."
_STYLES = {
    Limit.MASS: (theme.BLUE, "o", "Limited by mass"),
    Limit.LEAK: (theme.ORANGE, "s", "Leaking air"),
    Limit.STIFFNESS: (theme.GREEN, "D", "Coincidence"),
    Limit.UNKNOWN: (theme.GREY, "v", "Cause not shown"),
    Limit.ABOVE: (theme.VERMILION, "^", "Above the bound"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class MassLaw:
    """For the macro `mass_law` of `sections.html`."""

    findings: list[str]
    caution: str
    chart: Chart
    table: Table


def mass_law_section(diagnosis: Diagnosis) -> MassLaw:
    rows = sample_rows(len(diagnosis.names), _MOST_ROWS).tolist()
    table = _table(diagnosis, rows)
    chart = Chart(
        name="mass-law",
        title="Rw against surface mass",
        caption=(
            f"The line is the most that a limp, airtight single leaf gives in a square window of "
            f"{diagnosis.area_m2:g} m². Within the shaded {NEAR_DB:g} dB below it, mass is the "
            "limit; farther down, stiffness, leaks or flanking cost the rest."
        ),
        numbers=table,
        draw=partial(_draw, diagnosis, rows),
    )
    return MassLaw(
        findings=findings(diagnosis), caution=caution(diagnosis), chart=chart, table=table
    )


def sentences(diagnosis: Diagnosis | None) -> list[str]:
    """The section's words, for a terminal."""
    return [*findings(diagnosis), caution(diagnosis)] if diagnosis else []


def findings(diagnosis: Diagnosis) -> list[str]:
    """A few sentences for each limit that some specimen meets, with the evidence for it."""
    found = []
    for limit in (Limit.MASS, Limit.LEAK, Limit.STIFFNESS, Limit.UNKNOWN):
        if rows := diagnosis.rows(limit):
            ends = (f"{end:.0f}" for end in np.percentile(diagnosis.shortfall_db[rows], [0, 100]))
            distance = f"{' to '.join(dict.fromkeys(ends))} dB below the mass law"
            count = f"{len(rows):,} of {len(diagnosis.names):,} specimens"
            found.append(_finding(diagnosis, limit, count, distance))
    return found


def _finding(diagnosis: Diagnosis, limit: Limit, count: str, distance: str) -> str:
    gain, have_curves = diagnosis.gain, all(diagnosis.shapes[row] for row in diagnosis.rows(limit))
    if limit is Limit.MASS:
        return (
            f"Limited by mass: {count}. Add weight: twice the mass gives up to 6 dB, and sealing "
            "little."
        )
    if limit is Limit.STIFFNESS:
        return (
            f"Limited by a coincidence dip: {count}, {distance}. Soften or damp the panel; "
            "binder may stiffen it."
        )
    if limit is Limit.LEAK:
        evidence = "R hardly rises with frequency" if have_curves else "Rw hardly rises with mass"
        return (
            f"Limited by leaking air, most likely: {count}, {distance}. {evidence}, so weight "
            "alone will do little. Add binder or seal the face, and check the edges for gaps."
        )
    trend = ""
    if gain and gain.lower > 0:
        trend = f" In this table, Rw gains {gain.value:.0f} dB for each doubling of mass."
    return (
        f"Cause not shown: {count}, {distance}.{trend} Possible causes are stiffness "
        "(coincidence, as in boards and masonry), open pores or gaps, and flanking. "
        + (
            "The curves are not flat, and have no clear dip from 315 Hz up."
            if have_curves
            else _MEASURE_BANDS
        )
    )


def caution(diagnosis: Diagnosis) -> str:
    """Empty unless a measurement is above the bound."""
    above = np.flatnonzero(diagnosis.shortfall_db < 0)
    if not above.size:
        return ""
    worst = above[np.argsort(diagnosis.shortfall_db[above], kind="stable")][:_MOST_NAMED]
    names = [f"{diagnosis.names[row]} (by {-diagnosis.shortfall_db[row]:.1f} dB)" for row in worst]
    more = [f"{len(above) - len(worst):,} more"] if len(above) > len(worst) else []
    return (
        f"Above the single-leaf bound: {listed(names + more)}. A decibel or two may be scatter. "
        "Beyond that, check the mass, its units, the window's area and the test, unless the panel "
        "is a double wall or very stiff."
    )


def _table(diagnosis: Diagnosis, rows: list[int]) -> Table:
    numbers = (diagnosis.mass_kg_m2, diagnosis.rw_db, diagnosis.bound_db, diagnosis.shortfall_db)
    limits = diagnosis.limits
    return Table(
        title="What limits each specimen",
        headers=[
            *("Specimen", "Surface mass (kg/m²)", "Rw (dB)", "Bound (dB)", "Short by (dB)"),
            *("Limited by", "Next step"),
        ],
        rows=[
            [
                diagnosis.names[row],
                *(float(values[row]) for values in numbers),
                *(limits[row].title, limits[row].advice),
            ]
            for row in rows
        ],
        formats=dict.fromkeys(range(1, 5), ".1f"),
        marked=frozenset(at for at, row in enumerate(rows) if limits[row] is Limit.ABOVE),
        note=f"A random {len(rows)} of the specimens are shown." * (len(rows) < len(limits)),
    )


def _draw(diagnosis: Diagnosis, rows: list[int], figure: Figure) -> None:
    (axes,) = theme.panels(figure, height=3.0)
    mass, rw = diagnosis.mass_kg_m2, diagnosis.rw_db
    ends = np.array([mass.min() / 1.3, mass.max() * 1.3])
    bound = single_leaf_bound(ends, Window.square(diagnosis.area_m2))
    axes.fill_between(ends, bound - NEAR_DB, bound, color=theme.BLUE, alpha=0.1, linewidth=0)
    axes.plot(ends, bound, color=theme.INK, linewidth=1, label="Mass law")
    for limit, (colour, marker, label) in _STYLES.items():
        if its := [row for row in rows if diagnosis.limits[row] is limit]:
            axes.plot(mass[its], rw[its], marker, color=colour, alpha=0.85, label=label)
    axes.set(xscale="log", xlim=ends, xlabel="Surface mass (kg/m²)", ylabel="Rw (dB)")
    steps = (1, 1.5, 2, 3, 4, 5, 7) if ends[1] < 30 * ends[0] else (1, 3)
    axes.xaxis.set_major_locator(LogLocator(subs=steps))
    axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.locator_params(axis="y", nbins=8, steps=[1, 2, 5, 10])
    theme.legend_above(axes)
