"""Live numbers in formulas. Only numbers go in: LaTeX would read a visitor's text as commands."""

from collections.abc import Iterable

import streamlit as st


def number(value: float, digits: int = 2) -> str:
    return f"{value:z.{digits}f}"


def factor(value: float) -> str:
    """For use after an operator."""
    return f"({text})" if (text := number(value)).startswith("-") else text


def vector(values: Iterable[float], digits: int = 2) -> str:
    return "(" + r",\,".join(number(value, digits) for value in values) + ")"


def show_formula(*lines: str) -> None:
    """Lines are aligned at their &."""
    st.latex(r"\begin{aligned}" + r"\\".join(lines) + r"\end{aligned}")
