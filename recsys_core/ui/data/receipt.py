"""The account of every row of the file."""

import streamlit as st

from recsys_core.data.receipt import Receipt
from recsys_core.ui.text import aside, lead


def show_receipt(receipt: Receipt) -> None:
    total, *_ = str(receipt).splitlines()
    lead(total)
    for group in receipt.left_out:
        st.text(f"{group.count:,} {group.reason} (such as line {', '.join(map(str, group.lines))})")
    for note in receipt.notes:
        aside(note)
