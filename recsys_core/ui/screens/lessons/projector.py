"""The roomier look of the Learn section."""

from pathlib import Path

import streamlit as st


def fit_projector() -> None:
    st.html(Path(__file__).with_suffix(".css"))
