"""What a visitor can see of a page or a run, in the form that the `format_` folders record."""

import json

import pytest

from tests.pages.driving import page_text, workspace

LISTED = 5
# Another kind of processor rounds differently, and SGD carries that forward.
ROUNDING = 0.004


def assert_same(now, then):
    assert {name: now["measures"][name] for name in then["measures"]} == pytest.approx(then["measures"], abs=ROUNDING)
    assert len(set(now["list"]) & set(then["list"])) >= len(then["list"]) - 1


def figures(run):
    """The measures, and the top of the busiest user's list."""
    train = run.trial.train
    busiest = train.users.ids[train.user_counts.argmax()]
    measures = {name: round(value, 5) for name, value in run.result.summary.items()}
    return {"measures": measures, "list": run.model.recommend(busiest, LISTED)["item"].tolist()}


def selected_run(app):
    return workspace(app).project.run


def everything_shown(app):
    tables = [table.value.to_csv() for table in (*app.dataframe, *app.table)]
    charts = [json.dumps(json.loads(chart.proto.spec), ensure_ascii=False) for chart in app.get("plotly_chart")]
    chosen = [str(box.value) for box in (*app.selectbox, *app.multiselect, *app.slider)]
    headings = [heading.value for heading in app.subheader]
    return "\n".join([page_text(app), *tables, *charts, *chosen, *headings])
