"""Results to take away: tables, the report, the settings file and the script."""

from recsys_core.exports import sizes
from recsys_core.exports.control import ControlGroup
from recsys_core.exports.lists import ListOptions, audience_list, related_lists, top_lists
from recsys_core.exports.project_file import (
    DATA_ROLE,
    NAMES_ROLE,
    PREDICTIONS_ROLE,
    TEST_ROLE,
    NamedFile,
    SavedProject,
    is_project,
    is_settings,
    project_bytes,
    read_project,
)
from recsys_core.exports.report import report_bytes
from recsys_core.exports.script import script_text
from recsys_core.exports.settings_file import Origin, SavedRun, read_settings, settings_bytes
from recsys_core.exports.shop_tables import group_table, together_table
from recsys_core.exports.spreadsheets import changed_in_csv, csv_bytes
from recsys_core.exports.tables import factor_table, measure_table, receipt_sentence, receipt_table
from recsys_core.exports.workbook import excel_bytes

__all__ = [
    "DATA_ROLE",
    "NAMES_ROLE",
    "PREDICTIONS_ROLE",
    "TEST_ROLE",
    "ControlGroup",
    "ListOptions",
    "NamedFile",
    "Origin",
    "SavedProject",
    "SavedRun",
    "audience_list",
    "changed_in_csv",
    "csv_bytes",
    "excel_bytes",
    "factor_table",
    "group_table",
    "is_project",
    "is_settings",
    "measure_table",
    "project_bytes",
    "read_project",
    "read_settings",
    "receipt_sentence",
    "receipt_table",
    "related_lists",
    "report_bytes",
    "script_text",
    "settings_bytes",
    "sizes",
    "together_table",
    "top_lists",
]
