import streamlit as st

from recsys_core.ui.frame.visit import enter
from recsys_core.ui.screens.lessons.experiments import show_experiments
from recsys_core.ui.screens.lessons.projector import fit_projector
from recsys_core.ui.screens.lessons.screen import LESSONS, reset, show_lesson, view_of

visit = enter("Lessons", selectors=False, first_run=False)
fit_projector()

bar = st.container(horizontal=True, horizontal_alignment="distribute")
with bar:
    titles = {name: lesson.title for name, lesson in LESSONS.items()} | {"experiments": "Experiments"}
    name = visit.view.choice("lesson", "Lesson", titles, label_visibility="collapsed")

if lesson := LESSONS.get(name):
    view = view_of(visit.view, name)
    bar.button("Reset", icon=":material/restart_alt:", on_click=reset, args=(lesson, view))
    show_lesson(lesson, view)
else:
    show_experiments(visit)
