"""A run as one HTML file, written for somebody who has not seen the app."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from recsys_core.data import SAMPLES, Receipt, check_health
from recsys_core.evaluation import LIST_LENGTH, Run, beside_yardsticks, by_activity, declared_text, sought
from recsys_core.explain import hidden_items, history, list_of, principal_plane, typical_users
from recsys_core.exports.markup import Markup, aside, chart, document, grid, table, tag
from recsys_core.exports.settings_file import SavedRun
from recsys_core.exports.tables import receipt_sentence, receipt_table
from recsys_core.figures import learning_curve, long_tail, long_tail_sentence, quality, taste_map, value_histogram

_EXAMPLES = 3


def report_bytes(run: Run, saved: SavedRun, receipt: Receipt | None) -> bytes:
    title, verdict = f"Recommendations from {saved.origin.title}", run.verdict
    findings = (tag("p", sentence) for sentence in verdict.sentences)
    return document(
        title,
        tag("h1", title),
        aside(f"{saved.name} · made with Tastemap on {date.today():%d %B %Y}"),
        tag("div", tag("strong", verdict.headline), *findings, kind="verdict"),
        *_quality(run),
        *_examples(run),
        *_data(run, saved, receipt),
        *_method(run, saved),
    )


def _quality(run: Run) -> Iterator[Markup]:
    trial, words = run.trial, run.words
    yield tag("h2", "How good is it?")
    charts = []
    if run.result.lists:
        caption = f"The share of {words.users} whose list holds one of the {sought(trial)}."
        charts.append(chart("Lists that found something", quality.against_k(run, "hit_rate"), caption))
        activity = f"{trial.train.kind.title()} per {words.user} in training"
        bars = quality.activity_bars(by_activity(run, "hit_rate"), "hit_rate", activity).update_yaxes(tickformat=".0%")
        caption = f"The same share for a top {LIST_LENGTH}, by how much history they have."
        charts.append(chart(f"Light and heavy {words.users}", bars, caption))
    if run.result.errors:
        figure = quality.predicted_against_actual(run)
        charts.append(chart("Predicted ratings", figure, "The dot is the median, and the bar holds the middle 80%."))
    yield grid(*charts)
    yield table(beside_yardsticks(run))
    yield aside(f"Lists are {LIST_LENGTH} long.")


def _examples(run: Run) -> Iterator[Markup]:
    split, words = run.trial.split, run.words
    yield tag("h2", f"What it offers a typical {words.user}")
    ticks = "" if split.too_small else " A tick marks something that they really chose, hidden from the model."
    yield tag("p", f"These {words.users} were picked for their middling activity, not for their results.{ticks}")
    for user in typical_users(split, _EXAMPLES):
        known, offered = history(split.train, user), list_of(run, user, LIST_LENGTH)
        value = "Rating" if split.train.kind == "ratings" else "Count"
        past = {f"From their history of {len(known):,}": known["name"], value: known["value"].map("{:g}".format)}
        marks = np.where(offered.index.isin(hidden_items(run.trial, user)), "✓", "")
        names = [
            f"{name} (fallback)" if stand_in else name for name, stand_in in offered[["name", "fallback"]].to_numpy()
        ]
        future = pd.DataFrame({"#": offered["rank"], "Recommended": names, "": marks})
        yield tag("h3", f"{words.user.title()} {split.train.users.labels[user]}")
        yield grid(table(pd.DataFrame(past).head(LIST_LENGTH)), table(future))
    if not run.algorithm.is_yardstick:
        figure = taste_map(principal_plane(run.model), split.train, words, show_users=False)
        yield chart("The taste map", figure, f"{words.items.title()} that lie close together suit the same people.")


def _data(run: Run, saved: SavedRun, receipt: Receipt | None) -> Iterator[Markup]:
    data, words = run.trial.split.data, run.words
    yield tag("h2", "The data")
    counts = f"{len(data):,} {data.kind} by {len(data.users):,} {words.users} of {len(data.items):,} {words.items}."
    yield tag("p", " ".join([counts, *(finding.text for finding in check_health(data))]))
    if receipt:
        yield tag("p", receipt_sentence(receipt))
        if receipt.kept < receipt.read:
            yield table(receipt_table(receipt))
        yield from map(aside, receipt.notes)
    if saved.origin.sample:
        yield aside(SAMPLES[saved.origin.sample].credit)
    yield grid(
        chart(f"The {data.kind}", value_histogram(data), "How often each value occurs."),
        chart("The long tail", long_tail(data, words), long_tail_sentence(data, words)),
    )


def _method(run: Run, saved: SavedRun) -> Iterator[Markup]:
    algorithm, trial = run.algorithm, run.trial
    yield tag("h2", "The method")
    yield tag("p", tag("strong", f"{algorithm.title}. "), algorithm.summary)
    yield tag("p", trial.split.describe())
    yield from (tag("p", finding.evidence) for finding in run.verdict.findings if finding.evidence)
    settings = [
        (declared.label, declared_text(getattr(algorithm, name), declared.choices))
        for name, declared in algorithm.declared_for(trial.train).items()
    ]
    settings += [("Seed", str(run.seed)), ("Fingerprint of the data", saved.origin.fingerprint)]
    cells = [table(pd.DataFrame(settings, columns=["Setting", "Value"]))]
    if run.curve:
        measure = "rmse" if run.model.predicts_ratings else "auc"
        figure = learning_curve(run.curve, measure, trial.watched_yardsticks, algorithm.epoch_count)
        cells.append(chart("How it learnt", figure, f"{'Lower' if measure == 'rmse' else 'Higher'} is better."))
    yield grid(*cells)
