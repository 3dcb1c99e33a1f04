"""The list of pages, and what happens around each."""

from copy import copy
from functools import cache

import streamlit as st

from recsys_core.figures import style
from recsys_core.paths import APP_ROOT
from recsys_core.server import start_first_run, warm_up
from recsys_core.ui.frame.internals import skip_the_check_for_a_console
from recsys_core.ui.frame.session import attach_tab, carry_controls_to, current_workspace, note_address, note_controls
from recsys_core.ui.frame.tray import show_tray
from recsys_core.ui.widgets.charts import equip_charts
from recsys_core.ui.widgets.sources import add_style

# File stem: title, icon. A page's address is its stem, as it is while Streamlit still reads pages/ by itself.
_SECTIONS = {
    "": {"start": ("Start", "home")},
    "Build": {
        "data": ("Data", "table"),
        "train": ("Train", "model_training"),
        "compare": ("Compare", "leaderboard"),
        "tune": ("Tune", "tune"),
    },
    "Explore": {
        "evaluation": ("Evaluation", "fact_check"),
        "rankings": ("Rankings", "format_list_numbered"),
        "matrix": ("Predicted matrix", "grid_on"),
        "map": ("Taste map", "scatter_plot"),
        "similar": ("Similar items", "hub"),
        "try_it": ("Try it", "touch_app"),
        "downloads": ("Downloads", "download"),
    },
    "Learn": {"lessons": ("Lessons", "school"), "experiments": ("Experiments", "science")},
}
# A Material icon is fetched from Google, and an emoji makes Streamlit load its list of them all.
_ICON = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<circle cx="5" cy="5" r="4" fill="{style.MODEL}"/><circle cx="12.5" cy="7" r="3" fill="{style.HIDDEN}"/>
<circle cx="7.5" cy="12.5" r="3" fill="{style.PERSON}"/></svg>"""
# Parts of other pages, whose released addresses still open.
_UNLISTED = {"tune", "similar", "experiments"}
_PAGES = {stem: look for section in _SECTIONS.values() for stem, look in section.items()}


def page(stem: str) -> st.Page:
    return copy(_checked_page(stem))  # a run marks the page that it chose


@cache
def _checked_page(stem: str) -> st.Page:
    """Making one looks at the disk, and on a busy server each look is a wait for the interpreter."""
    title, icon = _PAGES[stem]
    return st.Page(
        APP_ROOT / "pages" / f"{stem}.py",
        title=title,
        icon=f":material/{icon}:",
        default=stem == "start",
        visibility="hidden" if stem in _UNLISTED else "visible",
    )


def link_to(stem: str, label: str | None = None) -> None:
    st.page_link(page(stem), label=label)


def serve() -> None:
    start_first_run()
    skip_the_check_for_a_console()
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=210)
    st.set_option("client.showSidebarNavigation", True)  # see config.toml
    current = st.navigation({name: [page(stem) for stem in stems] for name, stems in _SECTIONS.items()}, expanded=True)
    st.set_page_config(f"{current.title} · Tastemap")
    add_style(__file__, "frame.css")
    equip_charts()
    if not attach_tab():
        return
    workspace = current_workspace()
    carry_controls_to(current.url_path)
    show_tray(workspace)
    st.session_state.served, st.session_state.address = True, None
    try:
        current.run()
    finally:
        note_controls(workspace)
    if (address := st.session_state.address) and (parameters := address()) != st.query_params.to_dict():
        st.query_params.from_dict(parameters)
        note_address()
    warm_up()


def require_app() -> None:
    """A deep link to a fresh server runs the page's file without app.py. Then the page starts the app."""
    if not st.session_state.pop("served", False):
        serve()
        st.stop()
