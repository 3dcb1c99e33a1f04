"""A run as one HTML file, written for somebody who has not seen the app. Its layout is `report.html`."""

from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import plotly.io as pio
from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from plotly.offline import get_plotlyjs

from recsys_core.data import SAMPLES, Dataset, Receipt, check_health, money
from recsys_core.evaluation import (
    LIST_LENGTH,
    NOT_EXTRA_SALES,
    Run,
    beside_yardsticks,
    by_activity,
    declared_text,
    sought,
    worth_of,
)
from recsys_core.explain import firmness, groups_of, hidden_items, history, list_of, map_of, typical_users
from recsys_core.exports import summary
from recsys_core.exports.settings_file import SavedRun
from recsys_core.exports.tables import receipt_sentence, receipt_table
from recsys_core.figures import learning_curve, long_tail, long_tail_sentence, quality, taste_map, value_histogram

_EXAMPLES = 3


class Chart(NamedTuple):
    title: str
    figure: go.Figure
    caption: str

    def drawn(self) -> str:
        spec = self.figure.to_dict()
        spec["layout"]["template"] = _paper_look()
        return str(
            pio.to_html(spec, {"displayModeBar": False}, include_plotlyjs=False, full_html=False, validate=False)
        )


@cache
def _paper_look() -> dict[str, object]:
    """A figure leaves its fonts and its grid to the app's page, which a report lacks."""
    return {"layout": pio.templates["plotly_white"].layout.to_plotly_json()}


class Offered(NamedTuple):
    name: str
    reason: str
    hit: bool


class Example(NamedTuple):
    label: str
    history: list[str]  # the highest ratings or counts first
    offered: list[Offered]


def report_bytes(run: Run, saved: SavedRun, receipt: Receipt | None) -> bytes:
    split, sample = run.trial.split, saved.origin.sample
    page = _template().render(
        run=run,
        saved=saved,
        receipt=receipt,
        split=split,
        words=run.words,
        length=LIST_LENGTH,
        today=f"{date.today():%d %B %Y}".lstrip("0"),
        decision=summary.decision(run),
        evidence=summary.evidence(run),
        contests=summary.contests(run),
        reach=summary.reach(run),
        restrictions=summary.restrictions(run),
        worth=run.derived(worth_of),
        groups=run.trial.derived(groups_of),
        quality_charts=_quality_charts(run),
        measures=beside_yardsticks(run),
        examples=[_example(run, user) for user in typical_users(split, _EXAMPLES)],
        map=_map(run),
        data_sentences=_data_sentences(split.data),
        data_charts=_data_charts(split.data),
        credit=SAMPLES[sample].credit if sample else "",
        settings=_settings(run, saved),
        curve=_curve(run),
    )
    # Plotly's megabytes stay out of the template, which would copy them several times with the interpreter held.
    head, tail = page.encode().split(b"</script>", 1)
    return b"".join([head, _plotly_script(), b"</script>", tail])


@cache
def _plotly_script() -> bytes:
    return str(get_plotlyjs()).encode()


@cache
def _template() -> Template:
    loader = PackageLoader("recsys_core.exports", "")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals.update(
        receipt_sentence=receipt_sentence,
        receipt_table=receipt_table,
        money=money,
        firmness=firmness,
        sought=sought,
        not_extra_sales=NOT_EXTRA_SALES,
    )
    return environment.get_template("report.html")


def _quality_charts(run: Run) -> Iterator[Chart]:
    trial, words = run.trial, run.words
    if run.result.lists and not trial.split.too_small:
        caption = f"The share of {words.users} whose list holds one of the {sought(trial)}."
        yield Chart("Lists that found something", quality.against_k(run, "hit_rate"), caption)
        activity = f"{words.items.title()} per {words.user} in training"
        bars = quality.activity_bars(by_activity(run, "hit_rate"), "hit_rate", activity).update_yaxes(tickformat=".0%")
        bars.update_xaxes(tickangle=0, labelalias={span: span.replace(": ", "<br>") for span in bars.data[0].x})
        caption = f"The same share for a top {LIST_LENGTH}, by how much history they have."
        yield Chart(f"Light and heavy {words.users}", bars, caption)
    if run.result.errors:
        figure = quality.predicted_against_actual(run)
        yield Chart("Predicted ratings", figure, "The dot is the median, and the bar holds the middle 80%.")


def _example(run: Run, user: int) -> Example:
    train = run.trial.train
    known, offered = history(train, user), list_of(run, user, LIST_LENGTH)
    lines = map(Offered, offered["name"], offered["reason"], offered.index.isin(hidden_items(run.trial, user)))
    return Example(train.users.labels[user], known["name"].tolist(), list(lines))


def _map(run: Run) -> Chart | None:
    if run.algorithm.is_yardstick:
        return None
    figure = taste_map(map_of(run), run.trial.train, run.words, show_users=False)
    return Chart("The taste map", figure, f"{run.words.items.title()} that lie close together suit the same people.")


def _data_sentences(data: Dataset) -> list[str]:
    words, rows = data.words, len(data if data.kind == "ratings" else data.events)
    counts = f"{rows:,} {words.rows} by {len(data.users):,} {words.users} of {len(data.items):,} {words.items}."
    return [counts, *(finding.text for finding in check_health(data))]


def _data_charts(data: Dataset) -> Iterator[Chart]:
    yield Chart(f"The {data.words.rows}", value_histogram(data), "How often each value occurs.")
    yield Chart("The long tail", long_tail(data, data.words), long_tail_sentence(data, data.words))


def _settings(run: Run, saved: SavedRun) -> pd.DataFrame:
    settings = [
        (declared.label, declared_text(getattr(run.algorithm, name), declared.choices))
        for name, declared in run.algorithm.declared_for(run.trial.train).items()
    ]
    settings += [("Seed", str(run.seed)), ("Fingerprint of the data", saved.origin.fingerprint)]
    return pd.DataFrame(settings, columns=["Setting", "Value"])


def _curve(run: Run) -> Chart | None:
    if not run.curve:
        return None
    measure = "rmse" if run.model.predicts_ratings else "auc"
    figure = learning_curve(run.curve, measure, run.trial.watched_yardsticks, run.algorithm.epoch_count)
    return Chart("How it learnt", figure, f"{'Lower' if measure == 'rmse' else 'Higher'} is better.")
