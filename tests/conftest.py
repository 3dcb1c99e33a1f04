import json
from types import SimpleNamespace

import plotly.graph_objects as go
import pytest

from recsys_core.figures import style


def _spec(figure):
    def without_blanks(part):
        return {key: value for key, value in part.items() if value not in (None, [])}

    return json.loads(figure.to_json(), object_hook=without_blanks)


def _checked_figure(traces, layout, _validate):
    unchecked = go.Figure(traces, layout, _validate=_validate)
    assert _spec(unchecked) == _spec(go.Figure(traces, layout)), "Plotly would have corrected this figure"
    return unchecked


@pytest.fixture(autouse=True)
def checked_figures(monkeypatch):
    """The app skips Plotly's checks for speed. Here every figure that any test draws must pass them unchanged."""
    monkeypatch.setattr(style, "go", SimpleNamespace(Figure=_checked_figure))
