"""Ratings given in words: thumbs, like and pass, and the answers of a Likert scale."""

import unicodedata

import numpy as np

from recsys_core.data.reading.cells import NO_VALUE, Column, as_text, encode, tidy
from recsys_core.data.reading.decisions import Decisions, Option, listed
from recsys_core.data.reading.lexicon import CELLS, GRADES
from recsys_core.data.reading.values.numbers import Numbers

MOST_LEVELS = 12
_WORTH = {"middle": 0.0, "worst": -2.0, "best": 2.0, "bad": -1.0, "good": 1.0}  # the first that is mentioned counts
_MORE, _LESS = 1.5, 0.5
_OTHER_WORDS = 2  # as in "I like it"


def grade(text: str) -> float:
    """How much the words like the item, with 0 for neither. NaN if they are no rating."""
    meanings = GRADES.meanings(text)
    worth = next((worth for meaning, worth in _WORTH.items() if meaning in meanings), None)
    if worth is None or GRADES.unknown(text) > _OTHER_WORDS or says_unrated(text) or any(map(str.isdigit, text)):
        return np.nan
    strength = _MORE if "more" in meanings else _LESS if "less" in meanings else 1
    return worth * strength * (-1 if "not" in meanings else 1)


def says_unrated(text: str) -> bool:
    return "unrated" in CELLS.meanings(text)


def read_grades(column: Column, numbers: Numbers, decisions: Decisions) -> Numbers | None:
    """The words as 1, 2, 3 and so on, or as 0 and 1 if there are two. None if the values are no such words."""
    wordy = np.isnan(numbers.values) & ~numbers.blank
    if not decisions.settled.get("levels") and wordy.sum() <= (~numbers.blank).sum() / 2:
        return None
    codes, distinct = encode(column)
    texts = tidy(as_text(distinct))
    keys = list(map(_key, texts.to_pylist()))
    words = {
        key: text for key, text in zip(keys[::-1], texts.to_pylist()[::-1], strict=True) if text.lower() not in NO_VALUE
    }
    if len(words) > MOST_LEVELS and "levels" not in decisions.given:
        return None
    levels = _decide_levels(sorted(words.values()), decisions)
    if len(levels) < 2:  # on a page they are chosen one at a time
        return None
    first = 0 if len(levels) == 2 else 1
    places = {_key(str(word)): place for place, word in enumerate(levels, first)}
    decisions.notes.append(f"From lowest to highest, the ratings are {listed(levels, MOST_LEVELS)}.")
    return Numbers(np.array([places.get(key, np.nan) for key in keys])[codes], numbers.blank)


def _key(word: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", word).lower().split()).removesuffix(".")


def _decide_levels(words: list[str], decisions: Decisions) -> list[str]:
    grades = {word: worth for word in words if not np.isnan(worth := grade(word))}
    guess = sorted(grades, key=grades.__getitem__) if len(grades) > 1 else []
    question = ""
    if guess and (unknown := [word for word in words if word not in grades and not says_unrated(word)]):
        question = f"Do the ratings run {listed(guess, MOST_LEVELS)}, with {listed(unknown)} as no rating?"
    elif len(set(grades.values())) < len(guess):
        question = f"Do the ratings run {listed(guess, MOST_LEVELS)}, from lowest to highest?"
    answers = [Option(guess, "Yes"), Option([], "No, I will put them in order")]
    return decisions.decide("levels", guess, [Option(word, word) for word in words], question, answers)
