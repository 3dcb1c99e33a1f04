import streamlit as st

from recsys_core.evaluation import LIST_LENGTH, MEASURES, beside_yardsticks, by_activity
from recsys_core.figures import quality
from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.evaluation import show_scores
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.coach import show_diagnosis
from recsys_core.ui.widgets.curves import show_curve
from recsys_core.ui.widgets.verdict import show_verdict

visit, run = enter_with_run("Evaluation")
show_verdict(run)
show_diagnosis(visit.workspace, run)
show_scores(run)

lists, errors, words = run.result.lists, run.result.errors, run.words
bestsellers, baseline = run.trial.bestsellers.lists, run.trial.baseline
sections = {"auc": "AUC", "lists": "Top of the list"} if lists else {}
sections |= {"ratings": "Ratings"} if errors else {}
section = visit.view.choice("section", "Section", sections | {"all": "All measures"}, label_visibility="collapsed")
grid = st.grid(2, min_column_width=340, gap="medium")
activity = f"{run.trial.train.kind.title()} per {words.user} in training"

if section == "auc" and lists and bestsellers:
    with grid.card("AUC by epoch", help=MEASURES["auc"].definition):
        if run.curve:
            show_curve(run, "auc")
        else:
            st.markdown(f"{run.algorithm.title} is worked out in one step, so it has no epochs to draw.")
    with grid.card(
        "ROC curve", help="Go down each ranking: how soon do the hidden items turn up? The area is the AUC."
    ):
        chart(quality.roc_curve(lists, bestsellers), "ROC curves of the model and of bestsellers")
    with grid.card(f"AUC from {words.user} to {words.user}"):
        chart(quality.auc_spread(lists, bestsellers, words.users), "How AUC is spread over users")
    with grid.card(f"Light and heavy {words.users}"):
        chart(quality.activity_bars(by_activity(run, "auc"), "auc", activity), "AUC by activity")
elif section == "lists" and lists and bestsellers:
    for measure in ("precision", "recall", "hit_rate"):
        with grid.card(f"{MEASURES[measure].label} against k", help=MEASURES[measure].definition):
            chart(quality.against_k(lists, bestsellers, measure), f"{MEASURES[measure].label} by list length")
    with grid.card(f"Light and heavy {words.users}", help=MEASURES["ndcg"].definition):
        chart(quality.activity_bars(by_activity(run, "ndcg"), "ndcg", activity), "NDCG by activity")
elif section == "ratings" and errors and baseline and baseline.errors:
    if run.curve:
        with grid.card("RMSE by epoch", help=MEASURES["rmse"].definition):
            show_curve(run, "rmse")
    with grid.card("Predicted against actual"):
        chart(quality.predicted_against_actual(errors, baseline.errors), "Predictions for each real rating")
        st.caption("The dot is the median prediction, and the bar holds the middle 80%.")
    with grid.card(f"Light and heavy {words.users}"):
        chart(quality.activity_bars(by_activity(run, "rmse"), "rmse", activity), "RMSE by activity")
else:
    st.table(beside_yardsticks(run), hide_index=True, border="horizontal")
    st.caption(f"Lists are {LIST_LENGTH} long. {run.trial.split.describe()}")
