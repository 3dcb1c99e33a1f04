"""A place on the page for what must be there and take no room. `frame.css` hides it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def unseen(name: str) -> DeltaGenerator:
    return st.container(key=f"unseen-{name}")
