"""The acoustic options that several commands share."""

import click

area = click.option(
    "--area",
    "area_m2",
    type=float,
    metavar="M²",
    help="Of the test window, for the mass law.  [default: the table's, or 0.8]",
)
single_leaf = click.option(
    "--single-leaf/--no-single-leaf",
    default=None,
    help="Hold Rw to the mass law, or do not.  [default: if the specimens keep to it]",
)
rating = click.option(
    "--rating", metavar="NAME", help="For a spectrum model: Rw+C, Rw+Ctr, STC…  [default: Rw]"
)
as_given = click.option(
    "--as-given", is_flag=True, help="Use values that look mistaken as they stand."
)
