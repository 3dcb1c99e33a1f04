"""Looks up headings and cells in lexicon.toml, the one table of words in many languages."""

import re
import tomllib
import unicodedata
from importlib.resources import files

LONGEST_PHRASE = 60  # a longer heading or cell is a sentence, and is not looked up
_LONGEST_ENDING, _LONGEST_RUN = 3, 3  # letters after a stem, and words in an entry
_SHORT_PARTS = ("id", "nr", "no", "s")  # no other Latin word this short is sought inside a longer one
_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z])(?=[^\x00-\u036f])|(?<=[^\x00-\u036f])(?=[A-Za-z])")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff]")  # Thai, Korean, Japanese and Chinese
_WORD = re.compile(r"[^\W_]+|[👍👎❤]")


def words_of(text: str) -> list[str]:
    """In lower case and without accents. `customerID` is two words."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.category(c).startswith("M"))
    return _WORD.findall(_BREAK.sub(" ", letters).casefold().replace("ı", "i"))


class Lexicon:
    def __init__(self, section: dict[str, str]) -> None:
        self._whole: dict[str, str] = {}
        self._stems: dict[str, str] = {}
        for meaning, entries in section.items():
            for entry in entries.split():
                if not entry.endswith(":"):
                    (self._stems if entry.endswith("*") else self._whole)["".join(words_of(entry))] = meaning

    def meaning(self, word: str) -> str | None:
        if word in self._whole:
            return self._whole[word]
        stems = (word[: len(word) - ending] for ending in range(_LONGEST_ENDING + 1))
        return next((self._stems[stem] for stem in stems if stem in self._stems), None)

    def translate(self, text: str) -> list[str]:
        """The meaning of each word or phrase in turn. An unknown word stands for itself."""
        return [word if meaning is None else meaning for word, meaning in self._look_up(text)]

    def meanings(self, text: str) -> set[str]:
        return {meaning for _, meaning in self._look_up(text) if meaning is not None}

    def unknown(self, text: str) -> int:
        return sum(meaning is None for _, meaning in self._look_up(text))

    def _look_up(self, text: str) -> list[tuple[str, str | None]]:
        if len(text) > LONGEST_PHRASE:
            return [(text, None)]
        words, found = words_of(text), []
        while words:
            runs = range(min(len(words), _LONGEST_RUN), 1, -1)
            taken = next((run for run in runs if "".join(words[:run]) in self._whole), 1)
            found += self._parts("".join(words[:taken]))
            del words[:taken]
        return found

    def _parts(self, word: str) -> list[tuple[str, str | None]]:
        """Of a compound such as Kundennummer or 顧客番号. With spaces in the language, every part must be known."""
        if (meaning := self.meaning(word)) is not None:
            return [(word, meaning)]
        unspaced, rest = _UNSPACED.search(word), word
        parts: list[tuple[str, str | None]] = []
        while rest:
            starts = (rest[:size] for size in range(len(rest), 0, -1))
            part = next((s for s in starts if s in self._whole and (unspaced or len(s) > 2 or s in _SHORT_PARTS)), "")
            if not part and not unspaced:
                return [(word, None)]
            parts.append((part or rest[0], self._whole[part] if part else None))
            rest = rest[len(part) or 1 :]
        return parts


_SECTIONS = tomllib.loads(files("recsys_core.data.reading").joinpath("lexicon.toml").read_text("utf-8"))
HEADINGS, CELLS, GRADES = (Lexicon(_SECTIONS[name]) for name in ("headings", "cells", "grades"))
