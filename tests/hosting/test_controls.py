from tests.pages.driving import go_to, labelled, open_page


def test_a_control_keeps_its_value_when_the_next_page_draws_it_too():
    app = open_page("map", data="shop", axes="pca")
    app.switch_page("pages/similar.py").run()
    assert labelled(app.segmented_control, "View").value == "pca"
    assert labelled(go_to(app, "map").segmented_control, "View").value == "pca"
