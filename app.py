"""Tastemap: `streamlit run app.py`."""

import gc

# Importing and compiling make objects by the million, and collecting after every 700 slows a cold start.
gc.set_threshold(50_000)

from recsys_core.ui.frame.navigation import serve  # noqa: E402

serve()
