"""The list of lessons, and the frame around each."""

import streamlit as st

from recsys_core.errors import DataError, TrainingError
from recsys_core.ui.screens.lessons import (
    auc,
    biases,
    bpr,
    gradient_descent,
    hidden_tastes,
    item_pairs,
    neighbours,
    word_search,
)
from recsys_core.ui.screens.lessons.lesson import Lesson
from recsys_core.ui.widgets.text import lead, problem
from recsys_core.ui.widgets.view import View

LESSONS = {
    "neighbours": neighbours.LESSON,
    "tastes": hidden_tastes.LESSON,
    "biases": biases.LESSON,
    "descent": gradient_descent.LESSON,
    "pairs": item_pairs.LESSON,
    "auc": auc.LESSON,
    "bpr": bpr.LESSON,
    "words": word_search.LESSON,
}


def view_of(page: View, name: str) -> View:
    """Each lesson keeps its own controls, and those on screen go into the page's address."""
    view = View(f"lesson/{name}", st.session_state.linked_view)
    view.parameters = page.parameters
    if st.session_state.get("last_lesson") != name:
        st.session_state.last_lesson = name
        view.set("playing", False)
    return view


def reset(lesson: Lesson, view: View) -> None:
    lesson.table.fill(lesson.table.start())
    view.forget_all()


def show_lesson(lesson: Lesson, view: View) -> None:
    lead(lesson.idea)
    try:
        lesson.show(view)
    except (DataError, TrainingError) as error:
        problem("Nothing to show yet", str(error), is_error=False)
    st.markdown(f"**Try this.** {lesson.things_to_try}")
    if lesson.in_print:
        st.markdown(f"**Against the printed text.** {lesson.in_print}")
    st.caption(f"After {lesson.source}. The address in your browser is the link to this lesson; your edits stay here.")
