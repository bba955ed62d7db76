"""Users' files, read into tables and datasets."""

from hushfit.tables.dataset import Dataset, LeftOut, Source

__all__ = ["Dataset", "LeftOut", "Source"]
