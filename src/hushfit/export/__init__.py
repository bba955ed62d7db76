"""A model's formula as code, as a workbook or as typeset text."""

from hushfit.export.formats import FORMATS, export

__all__ = ["FORMATS", "export"]
