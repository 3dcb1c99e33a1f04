import streamlit as st

from recsys_core.ui.frame.navigation import page
from recsys_core.ui.frame.visit import enter

# Saved links lead here, and their values wait for the controls of the map.
enter("Taste map", first_run=False).view.read_as("subject", "item")
st.switch_page(page("map"))
