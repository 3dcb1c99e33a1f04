"""Driving the app without a browser."""

import html
import re

from streamlit.testing.v1 import AppTest

from recsys_core.limits import Cost
from recsys_core.paths import APP_ROOT
from recsys_core.server import AHEAD, Job


def open_page(stem="start", **parameters):
    """As a deep link: nothing has run before."""
    app = AppTest.from_file(str(APP_ROOT / "app.py"), default_timeout=120)
    app.query_params.update(parameters)
    if stem != "start":
        app.switch_page(f"pages/{stem}.py")
    return settle(app)


def go_to(app, stem):
    return settle(app.switch_page(f"pages/{stem}.py"))


def settle(app):
    """Run the page, and again after each job that it starts."""
    app.run()
    while not app.exception and (app.get("progress") or workspace(app).job):
        if job := workspace(app).job:
            assert job.done.wait(120)
        app.run()
    finish_work_ahead()
    assert not app.exception, app.exception[0].value + "\n" + "\n".join(app.exception[0].stack_trace)
    return app


def finish_work_ahead():
    """Until then, a new run is still in use and still growing."""
    AHEAD.submit(last := Job("Last", Cost(9, 0), lambda job: None, print))
    assert last.done.wait(120)


def workspace(app):
    return app.session_state["workspace"]


def labelled(widgets, label):
    (found,) = [widget for widget in widgets if widget.label == label]
    return found


def page_text(app):
    """Every sentence on the page."""
    alerts = [*app.success, *app.info, *app.warning, *app.error]
    plain = [element.value for element in (*app.markdown, *app.caption, *app.text, *alerts)]
    markup = [html.unescape(re.sub("<[^>]+>", "", element.proto.body)) for element in app.get("html")]
    return "\n".join([*plain, *markup, *(alert.proto.title for alert in alerts)])
