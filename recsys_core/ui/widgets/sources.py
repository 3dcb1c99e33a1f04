"""The scripts and styles that lie beside a module, read from the disk once."""

from functools import cache
from pathlib import Path

import streamlit as st


@cache
def source(module_file: str, name: str) -> str:
    return Path(module_file).with_name(name).read_text("utf-8")


def add_style(module_file: str, name: str) -> None:
    st.html(f"<style>{source(module_file, name)}</style>")
