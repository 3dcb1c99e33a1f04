"""Live numbers in formulas. Only numbers go in: LaTeX would read a visitor's text as commands."""

from collections.abc import Iterable

import streamlit as st


def number(value: float) -> str:
    if abs(value) < 1e4:
        return f"{value:z.2f}"
    digits, _, power = f"{value:.1e}".partition("e")
    return rf"{digits}\times 10^{{{int(power)}}}" if power else r"\infty"


def factor(value: float) -> str:
    """For use after an operator."""
    return f"({text})" if (text := number(value)).startswith("-") else text


def vector(values: Iterable[float]) -> str:
    return "(" + r",\,".join(map(number, values)) + ")"


def show_formula(*lines: str) -> None:
    """Lines are aligned at their &."""
    st.latex(r"\begin{aligned}" + r"\\".join(lines) + r"\end{aligned}")
