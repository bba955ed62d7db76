"""The rows of a fixed split, from the names that a user types."""

from collections.abc import Sequence

from hushfit.errors import TableError
from hushfit.tables import Dataset, Table
from hushfit.tables.cells import folded


def find_rows(names: Sequence[str], table: Table, dataset: Dataset) -> list[int]:
    """Positions in `dataset`, which was made from `table`.

    Each item lists specimens, or rows as a spreadsheet counts them: "S03,row 7,12". Rows that
    bear the same specimen's name go together.
    """
    by_row = {folded(table.row_name(row)): name for row, name in enumerate(table.specimens)}
    known = by_row | {folded(name): name for name in table.specimens}
    wanted = set()
    for item in names:
        for name in [item] if folded(item) in known else filter(str.strip, item.split(",")):
            specimen = known.get(folded(name)) or by_row.get(folded(f"row {name.strip()}"))
            if specimen not in dataset.specimens:
                raise TableError(
                    f"{name.strip()!r} is not among the rows used from {table.name}. Name a test "
                    f"row like {dataset.specimens[0]!r}, or by its number in the spreadsheet."
                )
            wanted.add(specimen)
    return [row for row, specimen in enumerate(dataset.specimens) if specimen in wanted]
