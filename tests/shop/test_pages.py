from recsys_core.data import Rules
from tests.exports.files import as_csv, from_csv, ratings_frame
from tests.exports.visitors import downloads, press, upload
from tests.pages.driving import go_to, labelled, open_page, page_text, settle, workspace


def downloads_page(**parameters):
    return open_page("downloads", data="orders", algorithm="popularity", format="csv", **parameters)


def rules_of(app):
    return workspace(app).project.run.trial.goal.rules


def with_rules_open(app):
    assert not [one for one in app.multiselect if one.label.startswith("These")]
    return press(app, "Never recommend · on" if rules_of(app) else "Never recommend")


def test_a_confirmed_fee_leaves_every_file_and_the_rule_travels():
    app = downloads_page()
    assert "“Postage” looks like a fee" in page_text(app)
    assert "POST" in set(from_csv(downloads(app)["recommendations.csv"]())["item_id"])
    files = downloads(press(app, "Never recommend it"))
    assert "looks like a fee" not in page_text(app)
    for stem, column in [("recommendations", "item"), ("related_items", "related"), ("bought_together", "partner")]:
        assert "POST" not in set(from_csv(files[f"{stem}.csv"]())[f"{column}_id"])
    assert b"exclude=['POST']" in files["tastemap_run.py"]() and b'"POST"' in files["tastemap_settings.json"]()
    assert rules_of(open_page("downloads", **app.query_params)) == Rules(("POST",))


def test_the_form_makes_rules_and_says_what_it_could_not_use():
    app = with_rules_open(downloads_page())
    labelled(app.multiselect, "These products").select("Postage")
    labelled(app.text_area, "These ids").set_value("S101\nS999")
    labelled(app.text_input, "Names with any of these words").set_value("dog, bird seed")
    labelled(app.number_input, "Anything that nobody bought in the last … days").set_value(60)
    labelled(app.button, "Apply").click().run()
    assert "No rule was made for “S999”" in page_text(app)
    assert rules_of(settle(app)) == Rules(("POST", "S101"), ("dog", "bird seed"), 60)
    assert not rules_of(press(with_rules_open(app), "Remove all"))


def test_rules_that_leave_nothing_are_not_applied():
    app = with_rules_open(open_page("downloads", data="albums"))
    picker = labelled(app.multiselect, "These albums")
    picker.set_value(picker.options)
    labelled(app.button, "Apply").click().run()
    assert "They would leave no album" in page_text(app) and not rules_of(app)


def test_the_mail_file_has_a_row_a_customer_with_the_control_group_marked():
    files = downloads(downloads_page(control="20", row_per_user="on"))
    table, groups = from_csv(files["recommendations.csv"]()), from_csv(files["groups.csv"]())
    assert table["user_id"].tolist() == groups["user_id"].tolist() and "item_10_name" in table
    assert 0.15 < (table["experiment"] == "control").mean() < 0.25


def test_the_page_says_when_a_csv_file_changes_an_id():
    rows = ratings_frame()[["user", "item", "rating"]]
    app = upload(open_page("data", data="tutorial"), "mine.csv", as_csv(rows.replace("003", "-abc")))
    assert "'-abc" not in page_text(go_to(app, "downloads"))
    labelled(app.segmented_control, "Format").set_value("csv")
    assert "“-abc” is written “'-abc”" in page_text(settle(app))
    assert "bought_together.csv" not in downloads(app)
