"""From a file to a data set, in two steps: `parse` makes a table of cells, `interpret` gives them meaning."""

from recsys_core.data.reading.columns.roles import ROLE_KEYWORDS, ROLES
from recsys_core.data.reading.decisions import Decisions, Doubt, Guess, Option
from recsys_core.data.reading.interpretation import Reading, interpret
from recsys_core.data.reading.keywords import FILE_KEYWORDS, FILTERS, KEYWORDS, checked, choices_for_test
from recsys_core.data.reading.memory import reading_memory
from recsys_core.data.reading.one_step import read
from recsys_core.data.reading.parsing import Source, parse
from recsys_core.data.reading.sentences import rating_as_written
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.identifiers import read_ids
from recsys_core.data.reading.values.numbers import read_numbers

__all__ = [
    "FILE_KEYWORDS",
    "FILTERS",
    "KEYWORDS",
    "ROLES",
    "ROLE_KEYWORDS",
    "Decisions",
    "Doubt",
    "Guess",
    "Option",
    "Reading",
    "Source",
    "Table",
    "checked",
    "choices_for_test",
    "interpret",
    "parse",
    "rating_as_written",
    "read",
    "read_ids",
    "read_numbers",
    "reading_memory",
]
