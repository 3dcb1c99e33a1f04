"""Documents as users and words as items: co-occurrence embeddings used for search."""

import re
from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from recsys_core.algorithms import Ppmi, configure, trained
from recsys_core.data import Dataset, listed
from recsys_core.errors import DataError
from recsys_core.explain import principal_plane
from recsys_core.lessons.editable import as_dataset, cell_text, first_rows, quoted, shortened
from recsys_core.models import FactorModel, History

MOST_DOCUMENTS = 12
LONGEST_DOCUMENT = 120
MOST_WORDS = 32
QUERY = "large language models"
_FACTORS = 3
_DOCUMENTS = [
    "Large language models are trained on text",
    "A chatbot answers questions with language models",
    "ChatGPT is a chatbot, and it is trained on text",
    "ChatGPT answers questions",
    "Bake the bread in a hot oven",
    "Dough for bread or pizza is flour and water",
    "Bake pizza dough in the oven",
    "The telescope shows a large planet and its moon",
    "A moon orbits a planet, and the planet orbits a star",
]
_COMMON_WORDS = "a an and are as at be by for from in is it its of on or that the this to was with"
_SKIPPED = frozenset(_COMMON_WORDS.split())


class Corpus(NamedTuple):
    texts: list[str]
    places: list[dict[int, int]]  # for each document, the word at each of its places that holds a kept one
    data: Dataset  # documents × words
    left_out: list[str]  # the words beyond the limit


class Embedding(NamedTuple):
    model: FactorModel
    together: np.ndarray  # words × words: #(x,y)
    pmi: np.ndarray  # shifted, and cut at zero


class Search(NamedTuple):
    words: np.ndarray  # of the query, those that the corpus has
    vector: np.ndarray
    by_meaning: np.ndarray  # for each document, the cosine of its vector with the query's
    by_matching: np.ndarray  # and the share of the query's words that it holds


def document_table() -> pd.DataFrame:
    return pd.DataFrame({"Document": _DOCUMENTS})


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def read_corpus(table: pd.DataFrame) -> tuple[Corpus, list[str]]:
    rows, remarks = first_rows(table, MOST_DOCUMENTS)
    texts = []
    for number, (typed,) in enumerate(rows, 1):
        text, cut = shortened(typed, LONGEST_DOCUMENT, f"Row {number}")
        texts.append(text)
        remarks += cut
    counts = Counter(word for text in texts for word in _tokens(text) if word not in _SKIPPED)
    if len(counts) < 2:
        raise DataError("The documents need at least two words other than small ones such as “the”. Or press Reset.")
    kept = dict(counts.most_common(MOST_WORDS))
    if left_out := [word for word in counts if word not in kept]:
        remarks.append(f"Only the {MOST_WORDS} most frequent words are used, which leaves out {_named(left_out)}.")
    vocabulary = {word: position for position, word in enumerate(word for word in counts if word in kept)}
    places = [{n: vocabulary[word] for n, word in enumerate(_tokens(text)) if word in kept} for text in texts]
    if wordless := [str(number) for number, found in enumerate(places, 1) if not found]:
        remarks.append(f"Left out, with no word to use: row {listed(wordless)}.")
    texts, places = [text for text, found in zip(texts, places, strict=True) if found], list(filter(None, places))
    data = _baskets([list(found.values()) for found in places], list(vocabulary))
    return Corpus(texts, places, data, left_out), remarks


def _named(words: list[str]) -> str:
    return listed([quoted(word) for word in words])


def read_query(corpus: Corpus, typed: str) -> tuple[str, list[str]]:
    """The query within its limit, and a remark for each kind of word in it that cannot count."""
    query, remarks = shortened(cell_text(typed), LONGEST_DOCUMENT, "The query")
    reasons: dict[str, list[str]] = {}
    for word in dict.fromkeys(_tokens(query)):
        if word in _SKIPPED:
            reasons.setdefault("Skipped as too common", []).append(word)
        elif word in corpus.left_out:
            reasons.setdefault(f"In the documents, but not among the {MOST_WORDS} words used", []).append(word)
        elif word not in corpus.data.items.index:
            reasons.setdefault("In no document", []).append(word)
    return query, remarks + [f"{reason}: {_named(words)}." for reason, words in reasons.items()]


def _baskets(baskets: list[list[int]], words: list[str]) -> Dataset:
    cells = np.full((len(baskets), len(words)), np.nan)
    for row, basket in enumerate(baskets):
        cells[row, basket] = 1
    return as_dataset(cells, [str(row) for row in range(len(baskets))], words, "clicks")


def embed(corpus: Corpus, window: int | None, shift: float) -> Embedding:
    """Two words meet in a document, or with a `window` each time they stand at most so many words apart."""
    data = corpus.data
    if window:
        meetings = (pair for places in corpus.places for pair in combinations(places.items(), 2))
        near = [[word, other] for (at, word), (later, other) in meetings if later - at <= window]
        data = _baskets(near, list(data.items.ids))
    if not (data.user_counts > 1).any():
        raise DataError("No two different words meet, so there is nothing to learn. Write longer documents.")
    algorithm = configure("ppmi", data, "textbook", factors=_FACTORS, shift=shift)
    assert isinstance(algorithm, Ppmi)
    counts = algorithm.co_occurrences(data)
    together, pmi = counts.toarray(), algorithm.shifted_pmi(counts).toarray()
    if not pmi.any():
        raise DataError(f"No pair of words meets more than {shift:g} times as often as by chance. Lower the shift.")
    model = trained(algorithm, data, 0)
    assert isinstance(model, FactorModel)
    return Embedding(model, together, pmi)


def _person_of(model: FactorModel, words: np.ndarray) -> FactorModel:
    """A text is a newcomer who clicked its words."""
    return model.adopt(History.of(model.train, dict.fromkeys(words.tolist(), 1.0)))


def search(corpus: Corpus, model: FactorModel, query: str) -> Search | None:
    """None if the corpus has no word of the query."""
    data = corpus.data
    positions = data.items.positions(_tokens(query))
    words = pd.unique(positions[positions >= 0])
    if not len(words):
        return None
    documents = [data.item[data.rows_of(row)] for row in range(len(data.users))]
    vectors = np.array([_person_of(model, text).w[0] for text in (words, *documents)], float)
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return Search(words, vectors[0], unit[1:] @ unit[0], np.array([np.isin(words, own).mean() for own in documents]))


def word_map(model: FactorModel) -> np.ndarray:
    """The taste map's plane. It is a linear view, so a query lies at the mean of its words' points."""
    return principal_plane(model).items
