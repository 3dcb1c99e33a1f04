"""Lesson 7."""

import numpy as np
import streamlit as st

from recsys_core.data import Dataset, listed
from recsys_core.figures import style
from recsys_core.figures.lessons import Move, Points, auc_climb, prior_bell, smoothed_step, taste_plane
from recsys_core.lessons import LEARNING_RATE, MOST_TRIPLES, Draw, read_clicks, replay_triples
from recsys_core.ui.screens.lessons.controls import pick_number, stepper
from recsys_core.ui.screens.lessons.editor import CLICKS
from recsys_core.ui.screens.lessons.formulas import number, show_formula
from recsys_core.ui.screens.lessons.lesson import LECTURE, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View


def _show(view: View) -> None:
    left, right = (column.container(gap="xsmall") for column in st.columns(2, gap="medium"))
    with left:
        clicks = CLICKS.edit(view, read_clicks)
        steps = stepper(view, "Triples so far", {"Draw a triple": 1}, MOST_TRIPLES, 1)
        step = st.container(gap=None)
        slider, prior = st.columns(2, vertical_alignment="center")
        with slider:
            penalty = pick_number(view, "lambda", "λ: how narrow the prior is", (0, 0.03, 0.1, 0.3, 1), 0.03)
    model, last, auc = replay_triples(clicks, steps, penalty)
    users, items = clicks.user_counts > 0, clicks.item_counts > 0
    with prior:
        learnt = np.append(model.w[users], model.h[items])
        chart(prior_bell(penalty, learnt, 80), "The prior, over the numbers learnt", "prior")
    with step:
        _show_draw(clicks, last, penalty)
    with right:
        moves = list(map(Move, last.before, last.after, (style.PERSON, style.RAISES, style.LOWERS))) if last else []
        groups = [
            Points(clicks.users.labels[users], model.w[users], style.PERSON, "diamond"),
            Points(clicks.items.labels[items], model.h[items], style.MODEL),
        ]
        chart(taste_plane(groups, moves, 320), "Listeners and albums, with the last triple's moves", "plane")
        smooth, climb = st.columns(2)
        with smooth:
            chart(smoothed_step(last.margin_before if last else None, 195), "The step, the sigmoid, its log", "step")
        with climb:
            chart(auc_climb(auc, 195), "AUC on the training clicks, by triples drawn", "auc")
        if clickless := [*clicks.users.labels[~users], *clicks.items.labels[~items]]:
            st.text(f"Left out, with no clicks: {listed(clickless)}.")


def _show_draw(clicks: Dataset, draw: Draw | None, penalty: float) -> None:
    x = z = ""
    if draw is None:
        st.text("The vectors are still random. A triple is a listener, a clicked album (i) and an unclicked one (j).")
    else:
        user, clicked, other = clicks.users.labels[draw.user], *clicks.items.labels[[draw.clicked, draw.other]]
        st.text(f"{user} prefers {clicked} (i) to {other} (j). Now x = {draw.margin_after:z.2f}.")
        x, z = f"={number(draw.margin_before)}", f"={number(draw.push)}"
    show_formula(
        rf"x&=w\cdot(h_i-h_j){x},\quad z=\sigma(-x){z}",
        rf"w&\mathrel{{+}}={LEARNING_RATE:g}\,\big(z\,(h_i-h_j)-{penalty:g}\,w\big)",
        rf"h_{{i,j}}&\mathrel{{+}}={LEARNING_RATE:g}\,(\pm z\,w-{penalty:g}\,h_{{i,j}})",
    )


LESSON = Lesson(
    "BPR",
    "AUC counts pairs with a step, which has no slope to follow, so BPR climbs the smooth ln σ instead. "
    "Each draw turns a listener towards a clicked album and away from an unclicked one, hardest when wrong.",
    CLICKS,
    _show,
    "Press Play: of the albums that Alex never played, which ends up most nearly in Alex's direction? "
    "Then raise λ. It is a prior belief that the numbers (the blue ticks) are small, a bell of variance 1/λ. "
    "When it is too narrow, every vector shrinks to nothing.",
    f"{LECTURE}, which follows Rendle and others (UAI 2009)",
    "The lecture's figure adds λΘ in the update, which would push the vectors outwards. It has to be subtracted.",
)
