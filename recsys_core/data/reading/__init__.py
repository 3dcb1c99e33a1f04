"""From a file to a data set, in two steps: `parse` makes a table of cells, `interpret` gives them meaning."""

from recsys_core.data.reading.columns.roles import ROLE_KEYWORDS, ROLES
from recsys_core.data.reading.decisions import Doubt, Guess, Option
from recsys_core.data.reading.interpretation import Reading, interpret
from recsys_core.data.reading.keywords import FILE_KEYWORDS, KEYWORDS, checked
from recsys_core.data.reading.memory import reading_memory
from recsys_core.data.reading.one_step import read
from recsys_core.data.reading.parsing import parse
from recsys_core.data.reading.table import Table

__all__ = [
    "FILE_KEYWORDS",
    "KEYWORDS",
    "ROLES",
    "ROLE_KEYWORDS",
    "Doubt",
    "Guess",
    "Option",
    "Reading",
    "Table",
    "checked",
    "interpret",
    "parse",
    "read",
    "reading_memory",
]
