"""Bytes as UTF-8, with a few accented words by which a visitor can tell whether the encoding is right."""

import codecs
import re
from collections.abc import Iterator

from recsys_core.data.reading.decisions import Decisions, Option, listed
from recsys_core.data.reading.refusal import Refusal

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 with no byte-order mark",
    "cp1252": "Western (Windows, Latin-1)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
    "mac_roman": "Western (old Mac)",
    "latin_1": "Any bytes (ISO 8859-1)",
}
_WESTERN = "cp1252"
_LIKELIEST = ("utf_8", "utf_16", _WESTERN, "cp1251", "cp1253", "cp932")
_BLOCK, _WORDS_SHOWN, _LONGEST_WORD = 2**18, 3, 60
_WORD = re.compile(
    rb"[A-Za-z]{0,20}(?:[\x80-\xff][@-{}~]?)[A-Za-z\x80-\xff]*(?:(?<=[\x80-\xff])[@-{}~][A-Za-z\x80-\xff]*)*"
)
_QUESTION = "The file does not say how its letters are stored. Which of these spells its words rightly?"


def to_utf8(data: bytes, decisions: Decisions) -> bytes:
    from charset_normalizer import from_bytes

    excerpt = _excerpt(data)
    fitting = {
        name for match in from_bytes(excerpt, cp_isolation=list(_LIKELIEST)) for name in match.could_be_from_charset
    }
    guess = next((name for name in _LIKELIEST if name in fitting or (name == "utf_8" and "ascii" in fitting)), _WESTERN)
    # No library can tell Mas³o from Masło, so each option shows how it spells the file's own words.
    words = [] if guess.startswith("utf") else list(dict.fromkeys(_WORD.findall(excerpt)))[:_WORDS_SHOWN]
    spelt = {name: ", ".join(_shown(words, name)) for name in ENCODINGS}
    options = [Option(name, f"{spelt[name]} – {label}" if spelt[name] else label) for name, label in ENCODINGS.items()]
    answers, question = [one for one in options if spelt[one.value]], _QUESTION if words and guess != _WESTERN else ""
    if examples := _shown(words, chosen := decisions.given.get("encoding", guess)):
        decisions.notes.append(f"The text was read as {ENCODINGS.get(chosen, chosen)}: {listed(examples)}.")
    if b"\0" in excerpt and not fitting and "encoding" not in decisions.given:
        decisions.decide("encoding", None, options)
        raise Refusal("The file does not seem to be text. If it is, choose its encoding.", "encoding")
    encoding = decisions.decide("encoding", guess, options, question, answers, quotes_file=True, examples=examples)
    try:
        if codecs.lookup(encoding).name != "utf-8":
            data = b"".join(text.encode() for text in decoded(data, encoding))
        else:
            for _ in decoded(data, encoding):  # only checked, since a large file is worth not copying
                pass
    except (LookupError, ValueError, TypeError, AssertionError) as error:
        name = ENCODINGS.get(encoding) or listed([encoding])
        raise Refusal(f"Some of the file cannot be read as {name}. Choose another encoding.", "encoding") from error
    return data.removeprefix(codecs.BOM_UTF8)


def decoded(data: bytes, encoding: str) -> Iterator[str]:
    """In blocks: with one emoji in it, a whole text would take four bytes a letter."""
    b"".decode(encoding)  # refuses the codecs that are not for text
    return codecs.iterdecode((data[at : at + _BLOCK] for at in range(0, len(data), _BLOCK)), encoding)


def _excerpt(data: bytes) -> bytes:
    """Whole lines, from about the first byte that is not ASCII, since the others tell nothing."""
    if len(data) <= 2 * _BLOCK:
        return data
    block = next((at for at in range(0, len(data), _BLOCK) if not data[at : at + _BLOCK].isascii()), 0)
    start = 0 if b"\0" in data[:_LONGEST_WORD] else block
    end = max(data.rfind(mark, start + _BLOCK, start + 2 * _BLOCK) for mark in (b"\n", b"\r", b" ", b","))
    end = end if end > 0 else start + 2 * _BLOCK
    return data[start : end - end % 2 if data.startswith(codecs.BOM_UTF16_BE) else end]


def _shown(words: list[bytes], encoding: str) -> list[str]:
    try:
        return [] if encoding.startswith("utf_16") else [word.decode(encoding)[:_LONGEST_WORD] for word in words]
    except (LookupError, ValueError):
        return []
