"""The account of every row of the file."""

import streamlit as st

from recsys_core.exports import csv_bytes, receipt_sentence, receipt_table
from recsys_core.ui.screens.data.guesses import show_controls, shown_above
from recsys_core.ui.widgets.download import download_button
from recsys_core.ui.widgets.text import aside, lead
from recsys_core.workspace import Intake, Outcome, Project, Workspace, reading_cost


def show_read_back(intake: Intake, outcome: Outcome) -> None:
    reading = outcome.reading
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall", width="stretch", key="read-back"):
                for sentence in reading.sentences:
                    lead(sentence)
            st.button(
                "Swap",
                icon=":material/swap_horiz:",
                help=f"Exchange the {reading.words.users} and the {reading.words.items}, if they are mixed up.",
                on_click=intake.choose,
                args=(reading.swap,),
                disabled=bool(intake.workspace.job),
            )
        for guess in shown_above(reading):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                with st.container(width=280):
                    show_controls(intake, [guess], columns=1)
                aside(
                    f"With it, words in the file read {', '.join(guess.examples)}. If they look wrong, choose another."
                )


def show_receipt(workspace: Workspace, project: Project) -> None:
    if (receipt := project.data.receipt) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        lead(receipt_sentence(receipt))
        if receipt.left_out:
            label, cost = f"The {receipt.unit} left out", reading_cost(len(receipt.packed_rows))
            download_button(workspace, project, label, "left_out.csv", _left_out, cost)
    if receipt.kept < receipt.read:
        count = {receipt.unit.title(): st.column_config.TextColumn(alignment="right")}
        table = receipt_table(receipt)
        order = list(dict.fromkeys([*count, *table]))  # the counts first, where a phone shows them
        st.dataframe(table, hide_index=True, column_order=order, column_config=count, width="content")
    with st.container(gap="xxsmall"):
        for note in receipt.notes:
            aside(note)


def _left_out(project: Project) -> bytes:
    assert project.data.receipt is not None
    return csv_bytes(project.data.receipt.left_out_rows())
