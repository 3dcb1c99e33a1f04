"""Showing text that may come from a visitor's file. Most Streamlit calls would read it as Markdown."""

import html

import streamlit as st


def lead(text: str) -> None:
    """The sentence that a panel opens with."""
    st.html(f'<p style="font-size:1.1rem;line-height:1.5;margin:0;overflow-wrap:anywhere">{html.escape(text)}</p>')


def heading(text: str) -> None:
    """The name of a panel."""
    st.html(f'<p style="font-weight:600;line-height:1.35;margin:0;overflow-wrap:anywhere">{html.escape(text)}</p>')


def aside(text: str) -> None:
    st.html(f'<p style="font-size:0.875rem;opacity:0.7;margin:0;overflow-wrap:anywhere">{html.escape(text)}</p>')


def problem(title: str, message: str, is_error: bool = True) -> None:
    """`title` must be our own words; `message` may be anybody's."""
    (st.error if is_error else st.warning)(f"**{title}**", icon=":material/error:" if is_error else ":material/info:")
    st.text(message)
