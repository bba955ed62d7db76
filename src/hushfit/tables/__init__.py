"""Users' files, read into tables, described, and made into datasets."""

from hushfit.tables.account import describe_dataset, describe_reading
from hushfit.tables.cells import is_missing, is_number
from hushfit.tables.combining import combine, read_tables
from hushfit.tables.dataset import Dataset, Source
from hushfit.tables.description import Description, LeftOut
from hushfit.tables.grid import Grid, ReadOptions, read_grid
from hushfit.tables.kinds import is_rw
from hushfit.tables.matching import parse_assignments, parse_value, read_inputs, read_measured
from hushfit.tables.reading import read_table, to_table
from hushfit.tables.roles import Roles
from hushfit.tables.table import Table
from hushfit.tables.writing import table_file, to_csv

__all__ = [
    "Dataset",
    "Description",
    "Grid",
    "LeftOut",
    "ReadOptions",
    "Roles",
    "Source",
    "Table",
    "combine",
    "describe_dataset",
    "describe_reading",
    "is_missing",
    "is_number",
    "is_rw",
    "parse_assignments",
    "parse_value",
    "read_grid",
    "read_inputs",
    "read_measured",
    "read_table",
    "read_tables",
    "table_file",
    "to_csv",
    "to_table",
]
