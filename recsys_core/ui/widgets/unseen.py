"""A place on the page for what must be there and take no room."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

# A :has() that names no element is tried on every mark of every chart, which slows their drawing.
UNSEEN_RULE = '[data-testid="stLayoutWrapper"]:has(> [class*="st-key-unseen-"]) { display: none; }'


def unseen(name: str) -> DeltaGenerator:
    return st.container(key=f"unseen-{name}")
