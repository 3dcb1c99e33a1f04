"""Is it any good?"""

import streamlit as st

from recsys_core.evaluation import Run


def show_verdict(run: Run) -> None:
    verdict = run.verdict
    outcomes = {finding.outcome for finding in verdict.findings}
    if outcomes == {"better"}:
        alert, icon = st.success, "check_circle"
    elif "worse" in outcomes:
        alert, icon = st.warning, "balance" if "better" in outcomes else "trending_down"
    else:
        alert, icon = st.info, "help"
    alert("\n\n".join(verdict.sentences), title=verdict.headline, icon=f":material/{icon}:")
    if not run.trial.split.too_small:
        with st.expander("How this was decided", type="compact"):
            st.markdown("\n\n".join([*(one.evidence for one in verdict.findings), run.trial.split.describe()]))
            if run.model.predicts_ratings and verdict.lists.outcome == "worse":
                st.markdown(
                    "Predicting a rating and guessing what somebody will pick are different jobs: people mostly "
                    "pick well-known things, whatever they end up thinking of them. "
                    "For lists, try “Best for this data”."
                )
