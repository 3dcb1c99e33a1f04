import contextlib
import csv
import io
import json
import random
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_core import DataError
from recsys_core.data.reading import interpret, parse, read
from tests.reading.files import lines, rows
from tests.reading.test_formats import SAME
from tests.reading.test_wide import SHEET

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
ids = st.from_regex(r"""[a-zé0-9]([A-Z0-9 ,;|"'*<]{0,5}[a-z1-9])?""", fullmatch=True)
ratings = st.dictionaries(st.tuples(ids, ids), st.sampled_from([1, 2.5, 3, 4.5, 5]), min_size=1, max_size=15)


@seeded
@given(
    table=ratings,
    order=st.permutations(range(3)),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Export of 3 May\n\n"]),
    mark=st.sampled_from(".,"),
)
def test_any_dialect_reads_back(table, order, separator, quoting, end, encoding, title, mark):
    text = io.StringIO()
    written = [("user", "item", "rating"), *((*pair, str(value).replace(".", mark)) for pair, value in table.items())]
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([row[at] for at in order] for row in written)
    data = read((title + text.getvalue()).encode(encoding))
    assert {(user, item): value for user, item, value in rows(data)} == table


@seeded
@given(st.dictionaries(st.tuples(*[st.text(min_size=1, max_size=4)] * 2), st.floats(-1e9, 1e9), min_size=1))
def test_a_frame_in_our_own_form_reads_back_as_it_is(table):
    data = read(pd.DataFrame([(*pair, value) for pair, value in table.items()], columns=["user", "item", "value"]))
    assert {(user, item): value for user, item, value in rows(data)} == table
    assert read(data.to_frame()[::-1], kind=data.kind).fingerprint == data.fingerprint


@seeded
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=1, max_size=30))
def test_repeats_merge_as_a_plain_loop_would(events):
    frame = pd.DataFrame([(u, i, v + 1, 10**9 + t) for u, i, v, t in events], columns=["user", "item", "value", "time"])
    latest, sums = {}, Counter()
    for user, item, value, _ in sorted(events, key=lambda event: event[3]):
        latest[str(user), str(item)] = value + 1
        sums[str(user), str(item)] += value + 1
    for kind, expected in (("ratings", latest), ("clicks", sums)):
        assert rows(read(frame, kind=kind)) == sorted((*pair, value) for pair, value in expected.items())


SEEDS = [
    *SAME.values(),
    *[SHEET, lines("", "{u},{i},{r},88125094{r}", 12), lines("", "{r},{u},{r},99,0,{r}", 12)] * 4,
    *[lines("date,customer,sku,name,event,qty", "0{r}/0{r}/2025 1{r}:00,{u},{i},Mug,view,{r}", 12)] * 6,
]
SPLINTERS = [*(bytes([byte]) for byte in b'\0\xff\r\n\t ,;|"\\-.0:'), b"", b"::", b"1e999", b"nan", b"9" * 30, b"\n\n"]


def damaged(rng):
    seed = rng.choice(SEEDS)
    content = bytearray(seed.encode() if isinstance(seed, str) else seed)
    for _ in range(rng.randint(1, 8)):
        at = rng.randint(0, len(content))
        content[at : at + rng.choice([0, 0, 1, 1, 5, 40])] = rng.choice(SPLINTERS)
    return bytes(content)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_fails_only_with_a_data_error_and_its_receipt_adds_up(seed):
    rng, receipts = random.Random(seed), 0
    for _ in range(150):
        content, reading = damaged(rng), None
        with contextlib.suppress(DataError):
            reading = interpret(parse(content))
        if reading and (receipt := reading.receipt):
            receipts += 1
            again = read(content, **json.loads(json.dumps(receipt.choices)))
            assert receipt.read == len(again) + receipt.merged + len(receipt.left_out_rows()), content
            assert reading.doubts or again.fingerprint == reading.dataset.fingerprint, content
    assert receipts > 40
