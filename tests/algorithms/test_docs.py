import re

import recsys_core as rc
from tests.algorithms.doc_tables import PAGE, current


def test_the_manuals_tables_match_the_declared_settings():
    text = PAGE.read_text("utf-8")
    assert text == current(text), "run: python -m tests.algorithms.doc_tables"
    listed = set(" ".join(re.findall("<!-- table: (.*) -->", text)).split())
    assert listed >= {name for name, algorithm in rc.ALGORITHMS.items() if algorithm.declared()}
