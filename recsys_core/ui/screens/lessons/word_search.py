"""Lesson 8."""

import numpy as np
import streamlit as st

from recsys_core.figures import style
from recsys_core.figures.lessons import Points, search_scores, word_grid, word_plane
from recsys_core.lessons import as_matrix, word_search
from recsys_core.ui.screens.lessons.controls import pick_number
from recsys_core.ui.screens.lessons.editor import Editor
from recsys_core.ui.screens.lessons.formulas import number, show_formula, vector
from recsys_core.ui.screens.lessons.lesson import LECTURE, Lesson
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.view import View

_DOCUMENTS = Editor("documents", word_search.document_table, word_search.MOST_DOCUMENTS)
_CLOSE_COSINE = 0.5
_PARTS = {"search": "Map and search", "documents": "Documents × words", "pmi": "Words × words"}
_MEETINGS = {"document": "In a document", "window": "Within 5 words"}


def _show(view: View) -> None:
    left, right = (column.container(gap="xsmall") for column in st.columns(2, gap="medium"))
    with left:
        corpus = _DOCUMENTS.edit(view, word_search.read_corpus)
        with st.container(horizontal=True):
            window = 5 if view.choice("meet", "Words meet", _MEETINGS) == "window" else None
            shift = pick_number(view, "shift", "Shift (b)", (0.5, 1, 2, 4), 1)
    with right:
        part = view.choice("part", "Part", _PARTS, label_visibility="collapsed", wrap=False)
    vocabulary = list(corpus.data.items.labels)
    if part == "documents":
        with right:
            grid = word_grid(
                np.nan_to_num(as_matrix(corpus.data)), corpus.texts, vocabulary, 90 + 30 * len(corpus.texts)
            )
            chart(grid, "Which document holds which word", "documents")
            show_formula(rf"{len(corpus.texts)}\text{{ documents}}\times{len(vocabulary)}\text{{ words}}")
            st.text("It is a table of clicks. Small words such as “the” are skipped.")
        return
    embedding = word_search.embed(corpus, window, shift)
    if part == "pmi":
        with right:
            chart(word_grid(embedding.pmi, vocabulary, vocabulary, 460), "Shifted PMI of each pair of words", "pmi")
        with left.container(gap=None):
            _show_pmi(embedding, vocabulary, shift)
        return
    with left:
        typed = st.text_input(
            "Query",
            label_visibility="collapsed",
            icon=":material/search:",
            placeholder="Search the documents",
            **view.tie("query", word_search.QUERY),
        )
        query, remarks = word_search.read_query(corpus, typed)
        if remarks:
            st.text(" ".join(remarks))
        found = word_search.search(corpus, embedding.model, query)
        _explain(corpus, found)
    with right:
        points = word_search.word_map(embedding.model)
        groups = [Points(["Query"], points[found.words].mean(0)[None], style.PERSON, "star")] if found else []
        chart(word_plane([*groups, Points(vocabulary, points, style.MODEL)], 236), "The words on a map", "map")
        if found:
            order = np.argsort(-found.by_meaning.round(4), kind="stable")
            scores = search_scores([corpus.texts[n] for n in order], found.by_meaning[order], found.by_matching[order])
            chart(scores, "Each document's score by vectors and by word matching", "scores")


def _show_pmi(embedding: word_search.Embedding, vocabulary: list[str], shift: float) -> None:
    together = embedding.together
    x, y = np.unravel_index(np.argmax(together * (embedding.pmi > 0)), together.shape)
    st.text(f"Deeper blue means more often together than by chance. For “{vocabulary[x]}” and “{vocabulary[y]}”:")
    counts = rf"\frac{{{together[x, y]:g}\cdot{together.sum():g}}}{{{together[x].sum():g}\cdot{together[y].sum():g}}}"
    general = r"\ln\frac{\#(x,y)\cdot|D|}{\#(x)\cdot\#(y)}-\ln b"
    show_formula(rf"{general}=\ln{counts}-\ln {shift:g}=\mathbf{{{number(embedding.pmi[x, y])}}}")


def _explain(corpus: word_search.Corpus, found: word_search.Search | None) -> None:
    if found is None:
        st.text("No word of the query is on the map, so it has no vector. Try some that are.")
        return
    show_formula(rf"q&=\tfrac1{{{len(found.words)}}}\textstyle\sum h_\text{{word}}={vector(found.vector)}")
    unmatched = np.where(found.by_matching == 0, found.by_meaning, 0)
    if unmatched[best := int(unmatched.argmax())] > _CLOSE_COSINE:
        st.text(f"“{corpus.texts[best]}” shares no word with the query, yet its cosine is {unmatched[best]:.2f}.")


LESSON = Lesson(
    "Words as items",
    "Let documents be the users and words the items. Words that keep the same company get similar vectors, and a "
    "query is the mean of its words, so a search can find a document with which it shares no word.",
    _DOCUMENTS,
    _show,
    "Search for “flour”, then for “star”. Word matching credits the telescope for the word “large”: "
    "where do the vectors put it? Add a document that joins two topics and watch the map.",
    f"{LECTURE}, and Levy and Goldberg (2014); the documents are our own",
)
