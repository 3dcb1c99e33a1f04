import streamlit as st

from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.start import show_tour

visit, run = enter_with_run("Tastemap")
st.markdown(
    "Tastemap learns from a file of ratings or clicks what each person might like next. "
    "It trains in about a second, tells you honestly whether it beats a bestseller list, and explains every number."
)
show_tour(visit, run)
