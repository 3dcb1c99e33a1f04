"""The widgets and figures that many pages share."""

import numpy as np
import pytest
from plotly.colors import sample_colorscale, unlabel_rgb
from streamlit.testing.v1 import AppTest

from recsys_core.data import IdMap
from recsys_core.figures import style
from recsys_core.figures.cell_text import cell_text
from recsys_core.ui.widgets.id_search import label_for


def crowd():
    import numpy as np
    import streamlit as st

    from recsys_core.data import IdMap
    from recsys_core.ui.widgets.view import View

    ids = np.arange(12_000).astype(str).astype(object)
    films = IdMap(ids, "Film no" + ids + " (1999)")
    st.text(View("test", {}).pick_several("films", "Films", films, np.arange(12_000)[::-1], max_selections=5).tolist())


def test_those_beyond_the_offered_options_are_found_by_id_or_by_words_and_a_miss_keeps_the_rest():
    app = AppTest.from_function(crowd, default_timeout=30).run()
    assert app.multiselect[0].proto.accept_new_options and "Film no11999 (1999)" not in app.multiselect[0].options
    app.session_state["test/films"] = ["Film no3 (1999)", " 11999", "nobody", "NO11500", "3"]
    assert app.run().text[0].value == "[3, 11999, 11500]" and len(app.toast) == 1


def test_part_of_an_id_finds_nobody():
    assert label_for(IdMap(np.array(["16553", "7"], object)), np.ones(2, int), "1655") is None


@pytest.mark.parametrize("scale", [style.VALUES, style.SIGNED])
def test_numbers_stand_out_on_every_colour_of_a_scale(scale):
    """By the contrast formula of WCAG 2."""
    shares = np.linspace(0, 1, 101)
    trace = cell_text({"z": shares[None], "zmin": 0, "zmax": 1, "colorscale": scale}, [["1"] * 101], 12)
    as_rgb = [[stop, f"rgb{tuple(bytes.fromhex(colour[1:]))}"] for stop, colour in scale]
    rgb = np.array([unlabel_rgb(colour) for colour in sample_colorscale(as_rgb, shares.tolist())]) / 255
    cell = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722] + 0.05
    assert np.where(np.array(trace["textfont"]["color"]) == "black", cell / 0.05, 1.05 / cell).min() >= 4.5
