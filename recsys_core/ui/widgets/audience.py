"""Who would like an item, at any length, as a file."""

from functools import partial

import pandas as pd
import streamlit as st

from recsys_core.evaluation import Run
from recsys_core.exports import audience_list, sizes
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.offer import FORMATS, offer_table, show_csv_changes

_USUAL_LENGTH = 500
_REFITTED = " The model is trained again on all the rows, so the order can differ from the one on this page."


def audience_download(visit: Visit, run: Run, item: int) -> None:
    data, words, view = run.trial.split.data, run.words, visit.view
    without = len(data.users) - int(data.item_counts[item])
    if not without:
        return
    with st.popover("Download who would like it", icon=":material/download:"):
        if (allowed := run.trial.goal.rules.allowed(data)) is not None and not allowed[item]:
            st.caption(f"Your rules say never to recommend this {words.item}.")
            return
        tie = view.tie("audience", min(_USUAL_LENGTH, len(data.users)), int, lambda n: 1 <= n <= len(data.users))
        length = min(st.number_input(f"How many {words.users}", 1, len(data.users), step=100, **tie), without)
        refit = "" if run.trial.split.too_small else _REFITTED
        st.caption(f"The likeliest {length:,} of the {without:,} who do not have it.{refit}", width=320)
        form = view.choice("format", "Format", FORMATS, label_visibility="collapsed")
        show_csv_changes(run, form)
        offer_table(visit, run, form, "audience", partial(_audience, item, length), sizes.audience_size(run, length))


def _audience(item: int, length: int, run: Run) -> pd.DataFrame:
    return audience_list(run.derived(Run.refit), item, length)
