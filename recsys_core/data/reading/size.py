"""Refusals of input that is past the limits."""

from recsys_core.data.reading.refusal import Refusal
from recsys_core.errors import DataError
from recsys_core.limits import MEGABYTE, Limits

# An empty cell takes memory too, so a table's width is limited along with its length.
CELLS_PER_ROW = 20
MOST_COLUMNS = 50_000
# A count made before parsing allows this many lines for titles and empty rows.
SPARE_LINES = 1000
_BYTES_AN_ID = 65


def check_bytes(size: int, limits: Limits) -> None:
    if size > limits.file_mb * MEGABYTE:
        raise _refusal(f"The file is over the limit of {limits.file_mb:,} MB unpacked", "FILE_MB")


def check_shape(rows: int, columns: int, limits: Limits, unit: str = "rows") -> None:
    if rows > limits.rows:
        raise _refusal(f"The file is over the limit of {limits.rows:,} {unit}", "ROWS")
    if columns > MOST_COLUMNS:
        raise DataError(f"The file is over the limit of {MOST_COLUMNS:,} columns. Use one row for each rating.")
    check_cells(rows * columns, limits)


def check_cells(cells: int, limits: Limits, weight: int = 1) -> None:
    if cells > (most := max(limits.rows * CELLS_PER_ROW // weight, MOST_COLUMNS)):
        raise _refusal(f"The file is over the limit of {most:,} cells, empty ones included", "ROWS")


def check_ids(count: int, text_bytes: int, limits: Limits) -> None:
    """Each id becomes a Python string, and is kept for as long as the data set is."""
    if (needed := (_BYTES_AN_ID * count + text_bytes) / MEGABYTE) > limits.visitor_mb:
        raise Refusal(
            f"The file's {count:,} different ids would take about {needed:,.0f} MB, and the limit is "
            f"{limits.visitor_mb:,}. Use a part of the data, or run Tastemap on your own computer.",
            "sample_users",
        )


def _refusal(cause: str, setting: str) -> DataError:
    return DataError(
        f"{cause}. Use a part of it, or run Tastemap on your own computer, where TASTEMAP_{setting} sets the limit."
    )
