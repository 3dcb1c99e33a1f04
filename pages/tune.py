import streamlit as st

from recsys_core.ui.frame.navigation import page
from recsys_core.ui.frame.visit import enter

# Saved links lead here, and their values wait for the controls on Compare.
enter("Compare", first_run=False)
st.session_state.compare_section = "tune"
st.switch_page(page("compare"))
