"""Tastemap: `streamlit run app.py`."""

from recsys_core.ui.navigation import serve

serve()
