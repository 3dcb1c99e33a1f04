import streamlit as st

from recsys_core.ui.frame.navigation import page
from recsys_core.ui.frame.visit import enter

# Saved links lead here, and their values wait for the controls on Lessons.
enter("Lessons", selectors=False, first_run=False).view.set("lesson", "experiments")
st.switch_page(page("lessons"))
