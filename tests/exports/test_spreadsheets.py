import io

import numpy as np
import pandas as pd
import pytest

from recsys_core.exports import workbook
from recsys_core.exports.spreadsheets import changed_in_csv, csv_bytes
from recsys_core.exports.workbook import EXCEL_ROWS, excel_bytes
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


def test_every_way_to_start_a_formula_is_defused_and_reported():
    odd = [f"{start}abc" for start in "=+-@＝＋－＠\t\r\n"]
    texts = np.array([*odd, "-5", "a-b"], object)
    assert from_csv(csv_bytes(pd.DataFrame({"id": texts})))["id"].tolist() == [*(f"'{t}" for t in odd), "-5", "a-b"]
    assert changed_in_csv(texts).tolist() == odd


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("engine", ["openpyxl", "calamine"])
def test_two_readers_find_every_cell_of_every_sheet_in_its_place(engine, monkeypatch):
    monkeypatch.setattr(workbook, "_BLOCK_CELLS", 200)
    rng = np.random.default_rng(0)
    texts = [*TEXTS, "name", " padded ", "</row>", "<r>" + "x" * 40_000, "<r>" + "x" * 50_000, "last"]
    wide = pd.DataFrame(rng.normal(size=(300, 30)) * 10.0 ** np.arange(-15, 15)).add_prefix("f")
    wide = wide.assign(name=pd.Categorical(rng.choice(texts, 300)), count=np.arange(300))
    wide.loc[7, ["f0", "name"]] = np.nan
    sheets = {"Wide": wide, "Empty": wide[:0], "Again": pd.DataFrame({"new": [*TEXTS[::-1], "fresh"]})}
    options = {"dtype": {"name": str, "new": str}, "keep_default_na": False, "na_values": [""], "engine": engine}
    read = pd.read_excel(io.BytesIO(excel_bytes(sheets)), None, **options)
    expected = wide.assign(name=wide["name"].astype("str").str[:32_000])
    pd.testing.assert_frame_equal(read["Wide"], expected, check_exact=True)
    pd.testing.assert_frame_equal(read["Again"], sheets["Again"])
    assert read["Empty"].columns.tolist() == wide.columns.tolist() and read["Empty"].empty
