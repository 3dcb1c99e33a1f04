import numpy as np
import pandas as pd
import pytest

from recsys_core.lessons import word_search


def corpus_of(*texts):
    return word_search.read_corpus(pd.DataFrame({"Document": texts}))


@pytest.mark.parametrize("window", [None, 5])
def test_the_query_finds_a_document_that_shares_no_word_with_it(window):
    corpus, remarks = word_search.read_corpus(word_search.document_table())
    found = word_search.search(corpus, word_search.embed(corpus, window, 1).model, word_search.QUERY)
    chatgpt, telescope, bread = (
        next(n for n, text in enumerate(corpus.texts) if text.startswith(start))
        for start in ("ChatGPT answers", "The telescope", "Bake the bread")
    )
    assert not remarks and found.by_matching[chatgpt] == 0 < found.by_matching[telescope]
    assert found.by_meaning[chatgpt] > 0.8 > found.by_meaning[telescope] > abs(found.by_meaning[bread])


def test_shifted_pmi_by_hand():
    corpus, _ = corpus_of("Cat dog", "cat, DOG!", "cat fish")
    embedding = word_search.embed(corpus, None, 1.5)
    np.testing.assert_array_equal(embedding.together, [[0, 2, 1], [2, 0, 0], [1, 0, 0]])
    pair = np.log(2 * 6 / (3 * 2)) - np.log(1.5)
    np.testing.assert_allclose(embedding.pmi, [[0, pair, pair], [pair, 0, 0], [pair, 0, 0]], atol=1e-6)


def test_a_window_counts_skipped_words_as_distance():
    corpus, _ = corpus_of("cat the the the the dog fish")
    np.testing.assert_array_equal(word_search.embed(corpus, 5, 1).together, [[0, 1, 0], [1, 0, 1], [0, 1, 0]])


def test_a_query_is_the_mean_of_its_known_words():
    corpus, _ = word_search.read_corpus(word_search.document_table())
    model = word_search.embed(corpus, None, 1).model
    found = word_search.search(corpus, model, "Pizza on the MOON, zebra pizza")
    np.testing.assert_allclose(found.vector, model.h[model.items.positions(["pizza", "moon"])].mean(0), atol=1e-6)
    assert word_search.search(corpus, model, "the zebra") is None


def test_the_corpus_has_limits_and_says_so():
    corpus, remarks = corpus_of("the", *(" ".join(f"w{row}x{n}" for n in range(100)) for row in range(50)))
    assert (
        len(corpus.data.items) == word_search.MOST_WORDS and max(map(len, corpus.texts)) <= word_search.LONGEST_DOCUMENT
    )
    assert "first 12 rows" in remarks[0] and "Row 2 is longer than 120 characters, so “w0x21 w0x22" in remarks[1]
    assert all(f"“{word}”" in remarks[-2] for word in corpus.left_out) and "w1x11" in corpus.left_out


def test_each_word_of_a_query_that_cannot_count_is_named_with_its_reason():
    corpus, _ = corpus_of(*(" ".join(f"w{row}x{n}" for n in range(11)) for row in range(3)))
    assert word_search.read_query(corpus, "w0x0 the W2X10 zebra")[1] == [
        "Skipped as too common: “the”.",
        "In the documents, but not among the 32 words used: “w2x10”.",
        "In no document: “zebra”.",
    ]
