"""Tables as files that a spreadsheet opens without changing them."""

import pandas as pd

_FORMULA_START = r"^(?=[=+\-@\t\r])"


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run gets a leading apostrophe. The byte-order mark keeps accents in Excel."""
    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else _as_text(column))
    return safe.to_csv(index=False, header=_as_text(table.columns.to_series()).tolist()).encode("utf-8-sig")


def _as_text(column: pd.Series) -> pd.Series:
    return column.fillna("").astype(str).astype(object).str.replace(_FORMULA_START, "'", regex=True)
