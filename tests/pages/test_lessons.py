import json

import pytest
from pandas.api.types import is_bool_dtype

from recsys_core.lessons.editable import ALBUMS, FILMS
from recsys_core.ui.screens.lessons.screen import LESSONS
from tests.pages.driving import go_to, labelled, open_page, page_text, settle

HOSTILE = r"<b>*x*</b>$\y"
SCREENS = [{"lesson": name} for name in LESSONS] + [
    {"lesson": "tastes", "part": "printed"},
    {"lesson": "tastes", "part": "svd"},
    {"lesson": "descent", "stop": "tolerance", "rate": "1.2"},
    {"lesson": "bpr", "steps": "0"},
    {"lesson": "words", "part": "documents"},
    {"lesson": "words", "part": "pmi", "meet": "window"},
]


def edit(app, cells=None, rows=()):
    app.session_state[app.data_editor[0].key] = {
        "edited_rows": cells or {},
        "added_rows": list(rows),
        "deleted_rows": [],
    }
    return settle(app)


def every_cell(app, value):
    table = app.data_editor[0].value
    return {row: {name: value(table[name], row) for name in table} for row in range(len(table))}


def switch(app, lesson):
    app.segmented_control(key="page/lesson").set_value(lesson)
    return settle(app)


def press(app, label):
    labelled(app.button, label).click()
    return settle(app)


def formulas(app):
    return " ".join(formula.value for formula in app.latex)


@pytest.mark.parametrize("link", SCREENS, ids=str)
def test_each_link_opens_a_table_a_picture_a_formula_and_a_credit(link):
    app = open_page("lessons", **link)
    assert app.data_editor and app.get("plotly_chart") and app.latex and not app.warning
    assert "Horváth" in page_text(app) or "Zhang" in page_text(app)
    assert link.items() <= dict(app.query_params).items()


@pytest.mark.parametrize("link", SCREENS, ids=str)
def test_odd_tables_get_a_sentence_and_no_traceback(link):
    app = open_page("lessons", **link)

    def blank(column, row):
        return False if is_bool_dtype(column) else None

    def only_first_row(column, row):
        return blank(column, row) if row else column.tolist()[0]

    assert "Nothing to show yet" in page_text(edit(app, every_cell(app, blank)))
    assert "Only the first" in page_text(edit(app, rows=[every_cell(app, blank)[0]] * 20))
    assert "left out" in page_text(edit(app, every_cell(app, only_first_row))).lower()
    for typed in ("5", "0", "1e-30", "1e300", "word"):
        edit(app, every_cell(app, lambda column, _, typed=typed: is_bool_dtype(column) or typed))
        assert app.warning or app.get("plotly_chart")
        assert link["lesson"] == "words" or app.warning or "name of another" in page_text(app)
        assert "nan" not in formulas(app)


@pytest.mark.parametrize("link", SCREENS, ids=str)
def test_a_typed_name_stays_plain_text_and_out_of_the_address(link):
    app = open_page("lessons", **link)
    table = app.data_editor[0].value
    first = table.columns[0]
    edit(app, {row: {first: f"{HOSTILE} {name}"} for row, name in enumerate(table[first])})
    marked_up = [element.value for element in (*app.markdown, *app.caption, *app.latex, *app.warning)]
    assert app.get("plotly_chart") and not any("*x*" in text for text in [*marked_up, str(app.query_params)])
    assert not any("<b>*" in str(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart"))


def test_the_tutorials_numbers_are_on_the_screen_with_the_reason_for_its_own():
    app = open_page("lessons")
    assert r"3.67+\frac{0.60\cdot1.00+0.56\cdot1.75}{0.60+0.56}=\mathbf{5.03}" in formulas(app)
    assert r"\mathbf{2.72}" in formulas(app) and "1.36" in page_text(app)


def test_edits_survive_a_change_of_lesson_and_page_until_reset():
    app = edit(open_page("lessons", k="1"), {3: {"Pulp Fiction": "1"}}, [{"Name": "Zoe", "Titanic": "2"}])
    edited = formulas(app)
    assert switch(app, "biases").data_editor[0].value["Name"].tolist()[3:] == ["Steve", "Zoe"]
    go_to(go_to(app, "experiments"), "lessons")
    assert formulas(switch(app, "neighbours")) == edited
    assert r"\mathbf{5.03}" in formulas(press(app, "Reset"))


def test_ticks_carry_over_from_the_pairs_to_bpr():
    app = edit(open_page("lessons", lesson="pairs"), {0: {"Illmatic": True, "Run the Jewels": False}})
    assert switch(app, "bpr").data_editor[0].value.iloc[0].tolist() == ["Alex", False, False, False, True, True]


def test_steps_are_counted_in_the_address():
    app = open_page("lessons", lesson="tastes", steps="0")
    assert press(press(app, "One update"), "One epoch").query_params["steps"] == "16"
    assert formulas(app) == formulas(open_page("lessons", **app.query_params))


def test_playing_ends_with_the_lesson():
    app = press(open_page("lessons", lesson="bpr"), "Play")
    assert labelled(app.button, "Pause")
    assert labelled(switch(switch(app, "auc"), "bpr").button, "Play")


@pytest.mark.parametrize(("example", "auc"), [("first", "1"), ("second", "1"), ("third", "0.75"), ("level", "0.5")])
def test_each_auc_example_has_a_link(example, auc):
    assert rf"\mathbf{{{auc}}}" in formulas(open_page("lessons", lesson="auc", example=example))


@pytest.mark.parametrize(("lesson", "sentence"), [("pairs", "Alex clicked no album"), ("bpr", "no triple to draw")])
def test_no_clicks_at_all(lesson, sentence):
    unticked = dict.fromkeys(range(7), dict.fromkeys(ALBUMS, False))
    assert sentence in page_text(edit(open_page("lessons", lesson=lesson), unticked))


def test_a_constant_person_has_no_neighbours():
    text = page_text(edit(open_page("lessons"), {3: dict.fromkeys(FILMS[1:], "4")}))
    assert "never vary" in text and "Steve's average is all there is" in text


def test_the_query_is_answered_and_stays_out_of_the_address():
    app = open_page("lessons", lesson="words")
    assert "shares no word with the query" in page_text(app)
    app.text_input[0].set_value("zebra")
    assert "No word of the query" in page_text(settle(app)) and "zebra" not in str(app.query_params)
