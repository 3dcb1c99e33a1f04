import numpy as np
import pandas as pd
import pytest

from recsys_core.exports.spreadsheets import EXCEL_ROWS, csv_bytes, excel_bytes
from tests.exports.files import ODD_NAMES, excel_cells, from_csv

TEXTS = [*ODD_NAMES, "007", "1e5", "NA", "two\nlines", "a,b", "http://localhost/", "{=SUM(A1)}", "-5", "-1+2", "東京"]


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_csv_keeps_text_and_defuses_only_formulas(dtype):
    content = csv_bytes(pd.DataFrame({"=name": pd.Series(TEXTS, dtype=dtype), "score": -1.5}))
    table = from_csv(content)
    assert content.startswith(b"\xef\xbb\xbf")
    assert table["'=name"].tolist() == ["'" * (text in ("=1+1", "@home", "-1+2")) + text for text in TEXTS]
    assert set(table["score"]) == {"-1.5"}


def test_csv_leaves_gaps_empty_and_takes_any_table():
    table = pd.DataFrame({"a": ["x", None], "b": [np.nan, 2], "c": pd.to_datetime(["2025-02-09", None]), "d": None})
    assert from_csv(csv_bytes(table)).to_numpy().tolist() == [["x", "", "2025-02-09", ""], ["", "2", "", ""]]
    assert from_csv(csv_bytes(table[:0])).columns.tolist() == list("abcd")


def test_excel_holds_text_as_text_and_numbers_as_numbers():
    heading, *rows = excel_cells(excel_bytes({"Sheet": pd.DataFrame({"=name": TEXTS, "score": 1.5, "gap": np.nan})}))
    assert [(cell.value, cell.data_type) for cell, _, _ in [heading, *rows]] == [(t, "s") for t in ["=name", *TEXTS]]
    assert {(score.value, gap.value, name.hyperlink) for name, score, gap in rows} == {(1.5, None, None)}


def test_excel_never_drops_rows_silently():
    with pytest.raises(ValueError, match="do not fit"):
        excel_bytes({"Sheet": pd.DataFrame({"a": np.zeros(EXCEL_ROWS + 1)})})
