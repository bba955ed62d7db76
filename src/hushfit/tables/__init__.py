"""Users' files, read into tables and datasets."""

from hushfit.tables.account import describe_dataset, describe_reading
from hushfit.tables.cells import is_missing, is_number
from hushfit.tables.combining import combine, read_file, read_tables
from hushfit.tables.dataset import Dataset, LeftOut, Source
from hushfit.tables.delimited import for_excel, to_csv, write_csv
from hushfit.tables.grid import Grid, ReadOptions, read_grid
from hushfit.tables.kinds import is_rw
from hushfit.tables.matching import parse_assignments, parse_value, read_inputs, read_measured
from hushfit.tables.roles import Roles, make_dataset
from hushfit.tables.table import Table, read_table, to_table

__all__ = [
    "Dataset",
    "Grid",
    "LeftOut",
    "ReadOptions",
    "Roles",
    "Source",
    "Table",
    "combine",
    "describe_dataset",
    "describe_reading",
    "for_excel",
    "is_missing",
    "is_number",
    "is_rw",
    "make_dataset",
    "parse_assignments",
    "parse_value",
    "read_file",
    "read_grid",
    "read_inputs",
    "read_measured",
    "read_table",
    "read_tables",
    "to_csv",
    "to_table",
    "write_csv",
]
