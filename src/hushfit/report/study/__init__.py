"""A study as a page, figures, a workbook and JSON, numbered as in the paper."""

from hushfit.report.study.files import study_files, study_record, write_study

__all__ = ["study_files", "study_record", "write_study"]
