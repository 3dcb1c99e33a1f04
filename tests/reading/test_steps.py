"""`parse` and `interpret`, as a page uses them."""

import gc
import weakref

from recsys_core.data.reading import interpret, parse
from tests.reading.files import CLEAN, lines


def test_a_doubt_holds_back_the_data_set_but_not_the_preview():
    table = parse((lines("user,item,rating", "{u},{i},{r}") + "1,1,99\n").encode())
    reading = interpret(table)
    (doubt,) = reading.doubts
    assert (reading.dataset, reading.receipt.kept, list(reading.preview)) == (None, 60, ["user", "item", "value"])
    assert [option.value for option in doubt.options] == [99, None]
    assert len(interpret(table, {doubt.keyword: doubt.suggested}).dataset) == 60
    assert interpret(table).doubts == reading.doubts


def test_each_guess_comes_with_its_alternatives():
    guesses = interpret(parse(CLEAN.encode()), {"kind": "clicks"}).guesses
    assert (guesses["separator"].value, guesses["kind"].given, guesses["value"].given) == (",", True, False)
    assert [option.value for option in guesses["value"].options] == ["user", "item", "rating", None]


def test_a_problem_still_offers_the_columns():
    reading = interpret(parse(b"movie,rating\nUp,4\nBig,3\n"))
    assert "user" in reading.problem
    assert [option.value for option in reading.guesses["user"].options] == ["movie", "rating"]


def test_a_data_set_does_not_keep_its_table_alive():
    table = parse((CLEAN + ",Tea,1\n").encode())
    data, alive = interpret(table).dataset, weakref.ref(table)
    gc.disable()  # the server seldom collects, so reference counts alone must free it
    try:
        del table
        assert alive() is None
    finally:
        gc.enable()
    assert len(data.receipt.left_out_rows()) == 1
