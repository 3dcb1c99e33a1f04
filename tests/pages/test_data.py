import gc
import threading
import time
import weakref
from unittest.mock import patch

import pytest
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from recsys_core.evaluation.recipe import Recipe
from recsys_core.server import STORE
from recsys_core.server.weighing import footprint
from recsys_core.workspace import arrivals as reading_step
from recsys_core.workspace import tasks
from tests.exports.files import as_csv, doubtful_file, from_csv, ratings_frame
from tests.exports.visitors import choose, downloads, press, upload
from tests.pages.driving import go_to, labelled, open_page, page_text, settle, workspace

FRAME = ratings_frame()
FILE = as_csv(FRAME)


def with_file(content=FILE):
    return upload(open_page("data", data="tutorial"), "mine.csv", content)


def counts(app):
    return [int(metric.value.replace(",", "")) for metric in app.metric[:3]]


def uploads(app):
    return [project for project in workspace(app).projects.values() if not project.sample]


def train(app, name):
    tasks.train(workspace(app), Recipe("biased_mf", {"epochs": 3}), name)
    return settle(app)


def test_an_ordinary_file_becomes_the_current_data_with_no_click():
    app = with_file()
    assert workspace(app).project.title == "mine.csv"
    assert counts(app) == [80, 40, len(FRAME)]
    assert labelled(app.selectbox, "Item name column").value == "title"
    assert not app.query_params


def test_a_sample_is_one_click_away_and_so_is_the_way_back():
    app = with_file()
    labelled(app.pills, "Or try a sample").set_value("albums")
    assert counts(settle(app))[:2] == [7, 5]
    labelled(app.selectbox, "Your uploads").select(uploads(app)[0].key)
    assert counts(settle(app))[:2] == [80, 40]


def test_a_doubt_is_asked_before_the_file_can_be_trained_on_and_survives_a_page_switch():
    app = go_to(go_to(with_file(doubtful_file()), "train"), "data")
    assert "One question before you can train" in page_text(app)
    assert not uploads(app)
    press(app, "Confirm")
    assert workspace(app).project.data.value.min() > 0


@pytest.mark.parametrize(
    ("content", "cause"), [(b"%PDF-1.7", "This is a PDF"), (b"", "empty"), (b"a\nb\nc\n", "Only one column")]
)
def test_a_bad_file_is_explained_and_the_earlier_work_stays(content, cause):
    app = upload(train(with_file(), "Mine"), "bad.csv", content)
    assert cause in page_text(app)
    assert list(workspace(app).project.runs) == ["Mine"]
    assert counts(choose(press(app, "Cancel"), "Item name column", "None"))[:2] == [80, 40]


def test_rows_are_read_back_in_the_files_words_and_can_be_swapped():
    app = with_file(b"customer,product,qty,date\nAnn,Mug,2,2025-03-03\nAnn,Jam,1,2025-03-04\n")
    assert "Ann bought Mug × 2 on 3 March 2025." in page_text(app)
    assert [metric.label for metric in app.metric[:3]] == ["Customers", "Products", "Purchases"]
    assert counts(press(app, "Swap"))[:2] == [2, 1]


def test_accented_words_stand_beside_the_encoding():
    app = with_file("user,item\na,Jahoda\nb,Třešně\nb,Jahoda\n".encode("cp1250"))
    assert "Tøešnì" in page_text(app)
    assert "Třešně" in page_text(choose(app, "Text encoding", "Třešně – Central European"))


def test_an_unclosed_quote_is_settled_on_the_page():
    app = with_file(b'user,item,rating\nAnn,"Tea,2\nBob,Jam,3\nCy,Tea,5\n')
    assert "line 2" in page_text(app) and "quotes=" not in page_text(app)
    assert counts(press(app, "Confirm"))[2] == 3


def test_unknown_rating_words_are_put_in_order_and_any_user_can_be_nobody():
    app = with_file(b"user,item,rating\na,x,yum\na,y,yuck\nb,x,yuck\nc,x,yum\n")
    for chosen in (["yuck"], ["yuck", "yum"]):
        labelled(app.multiselect, "Rating words, from lowest to highest").set_value(chosen)
        settle(app)
    assert list(workspace(app).project.data.value) == [1, 0, 0, 1]
    labelled(app.multiselect, "User ids that stand for nobody").set_value(["a (2 rows)"])
    assert counts(settle(app)) == [2, 1, 2]


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setenv("TASTEMAP_ROWS", "100")
    text = page_text(with_file())
    assert "unpacked and 100 rows" in text
    assert "over the limit of 100 rows" in text


def test_a_choice_that_spoils_the_file_can_be_taken_back():
    app = with_file()
    labelled(app.number_input, "Lines above the table").set_value(5000)
    assert "cannot be used" in page_text(settle(app))
    labelled(app.number_input, "Lines above the table").set_value(0)
    assert counts(settle(app))[:2] == [80, 40]


def test_corrections_replace_a_reading_unless_it_has_runs_of_the_visitors_own():
    app = go_to(go_to(with_file(), "rankings"), "data")
    assert workspace(app).project.runs
    choose(choose(app, "User column", "item"), "Item column", "user")
    assert [(project.title, project.data.shape) for project in uploads(app)] == [("mine.csv", (40, 80))]
    press(train(app, "Mine"), "Undo my choices")
    assert [(one.data.shape, list(one.runs)) for one in uploads(app)] == [((40, 80), ["Mine"]), ((80, 40), [])]


def test_names_from_a_second_file_reach_the_runs_already_made():
    app = train(with_file(as_csv(FRAME[["user", "item", "rating"]])), "Mine")
    before = workspace(app).project.run.result.summary
    upload(app, "titles.csv", as_csv(FRAME[["item", "title"]].drop_duplicates()), "names")
    run = workspace(app).project.runs["Mine"]
    assert "M*A*S*H" in run.model.items.labels
    assert run.result.summary == before


def test_a_wrong_names_file_can_be_removed():
    app = upload(with_file(), "titles.csv", b"id,title\nx,One\ny,Two\n", "names")
    assert "has none of the items" in page_text(app)
    assert counts(press(app, "Remove"))[:2] == [80, 40]


def test_the_receipt_gives_reasons_lines_and_the_rows_left_out():
    app = with_file(FILE + b",001,4,=1+1,Drama\n")
    line = str(len(FRAME) + 2)
    assert "1 left out" in page_text(app)
    assert app.dataframe[0].value.iloc[-1].tolist() == ["Left out: with no user", "1", line]
    rows = from_csv(downloads(app)["left_out.csv"]())
    assert rows[["line", "item", "title"]].to_numpy().tolist() == [[line, "001", "'=1+1"]]


def test_the_filters_keep_active_users_or_a_sample_of_them():
    app = with_file(FILE + b"".join(b"once%d,009,4,Film 9,Drama\n" % number for number in range(100)))
    assert counts(press(app, "Keep users with 3+ items"))[0] == 80
    labelled(app.number_input, "Users to keep, at random").set_value(30)
    assert counts(settle(app))[0] == 30
    labelled(app.number_input, "Fewest items a user must have").set_value(1000)
    assert "No usable rows are left" in page_text(settle(app))
    labelled(app.number_input, "Fewest items a user must have").set_value(3)
    assert counts(settle(app))[0] == 30


def test_a_file_is_parsed_once_in_the_queue_and_interpreted_only_after_a_change():
    threads, interpret = [], reading_step.interpret

    def watched(*arguments, **keywords):
        threads.append(threading.current_thread().name)
        return interpret(*arguments, **keywords)

    with (
        patch.object(reading_step, "parse", wraps=reading_step.parse) as parse,
        patch.object(reading_step, "interpret", watched),
    ):
        choose(go_to(go_to(settle(with_file()), "train"), "data"), "Category column", "None")
    assert parse.call_count == 1
    assert threads == ["tastemap-job"] * 2


def test_streamlits_copy_of_the_upload_is_freed():
    add_file = MemoryUploadedFileManager.add_file
    with patch.object(MemoryUploadedFileManager, "add_file", autospec=True, side_effect=add_file) as added:
        app = with_file()
    manager, session, file = added.call_args.args
    assert file.data == FILE
    assert not manager.get_files(session, [file.file_id])
    assert all(widget.value is None for widget in app.file_uploader)


def test_an_eviction_frees_the_file_and_keeps_the_choices():
    app = choose(with_file(FILE + b",001,4,x,Drama\n"), "Rating or count column", "None")
    offered, project = downloads(app), workspace(app).project
    heavy = [weakref.ref(one) for one in (project.data, project.data.receipt, project.outcome.request.file)]
    del project
    STORE.evict_idle(time.monotonic() + 10**6)
    gc.collect()
    assert offered
    assert [one() for one in heavy] == [None] * 3
    assert footprint(workspace(app).reading_choices) < len(FILE) / 10
    upload(settle(app), "again.csv", FILE + b",001,4,x,Drama\n")
    assert workspace(app).project.data.kind == "clicks"


def test_the_page_says_truthfully_where_a_file_goes(monkeypatch):
    assert "in the US" in page_text(open_page("data", data="tutorial"))
    monkeypatch.setenv("TASTEMAP_PROFILE", "local")
    assert "stays on the computer" in page_text(open_page("data", data="tutorial"))


def test_items_that_are_bare_numbers_point_to_the_file_of_names():
    rows = FRAME[["user", "item", "rating"]]
    numbered = with_file(as_csv(rows.assign(item=rows["item"].factorize()[0] + 1000)))
    assert "known only by number. To see names, choose “Add item names from a second file”" in page_text(numbered)
    assert "Add item names from a second file" in [one.label for one in (*numbered.expander, *numbered.status)]
    for content in (FILE, as_csv(rows.assign(item="Film " + rows["item"]))):
        assert "known only by number" not in page_text(with_file(content))
