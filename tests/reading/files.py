"""Small files for the reading tests, and ways to look at what was read."""

import io
import zipfile

import openpyxl

from recsys_core.data.reading import interpret, parse, read

CLEAN = "user,item,rating\nAnn,Café,4.5\nAnn,Tea,2\nBob,Café,3\nCy,Tea,5\n"
CLEAN_ROWS = [("Ann", "Café", 4.5), ("Ann", "Tea", 2), ("Bob", "Café", 3), ("Cy", "Tea", 5)]


def load(text, **choices):
    return read(text.encode() if isinstance(text, str) else text, **choices)


def rows(data):
    return list(data.to_frame()[["user", "item", "value"]].itertuples(index=False, name=None))


def doubts(text, **choices):
    """Each open doubt's keyword with its suggested answer."""
    table = parse(text.encode() if isinstance(text, str) else text, choices)
    return {doubt.keyword: doubt.suggested for doubt in interpret(table, choices).doubts}


def lines(header, pattern, count=60):
    """A longer table. The pattern sees the row n, a user u, an item i and a rating r."""
    body = [pattern.format(n=n, u=n % 12 + 1, i=n % 11 + 101, r=n * 3 % 5 + 1) for n in range(count)]
    return "\n".join([header, *body] if header else body) + "\n"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()
