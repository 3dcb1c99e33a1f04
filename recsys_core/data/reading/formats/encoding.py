"""Bytes as UTF-8, with a few accented words by which a visitor can tell whether the encoding is right."""

import codecs
import re
import unicodedata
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
_BLOCK, _WORDS_JUDGED, _WORDS_SHOWN, _LONGEST_WORD = 2**18, 100, 3, 60
_FEW_SLIPS = 0.1
_WORD = re.compile(
    rb"[A-Za-z]{0,20}(?:[\x80-\xff][@-{}~]?)[A-Za-z\x80-\xff]*(?:(?<=[\x80-\xff])[@-{}~][A-Za-z\x80-\xff]*)*"
)
_SIGNS = "®™©°€£¥–—‘’“”„«»…´·•¡¿ºª\xa0・、。「」（）"
_NOT_AT_ANY_WORD = re.compile(r"^[²³½¼¾×µ§±]$|^[a-z]{0,2}[²³×][a-z]?$|^µ[a-z]$")
# Turkish read wrongly has letters of Icelandic, Czech or Romanian, with none of their others.
_FOR_TURKISH, _IN_THEIR_COMPANY = set("ýþðţđ"), set("áíóúăčšž")
_SCRIPTS_TOGETHER = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK", "IDEOGRAPHIC": "CJK"}


def to_utf8(data: bytes, decisions: Decisions) -> bytes:
    from charset_normalizer import from_bytes

    excerpt = _excerpt(data)
    best = from_bytes(excerpt, cp_isolation=["utf_8", "utf_16", _WESTERN]).best()
    guess, question = best.encoding if best else _WESTERN, ""
    words = [] if guess.startswith("utf") else list(dict.fromkeys(_WORD.findall(excerpt)))[:_WORDS_JUDGED]
    words.sort(key=lambda word: _is_legible(word, _WESTERN))
    legible = [name for name in ENCODINGS if not name.startswith("utf") and _are_legible(words, name)]
    if _WESTERN not in legible:
        guess = legible[0] if legible else _WESTERN if _shown(words, _WESTERN) else "latin_1"
        question = "The file does not say how its letters are stored. Which of these spells its words rightly?"
    answers = [
        Option(name, f"{', '.join(shown)} – {ENCODINGS[name]}") for name in ENCODINGS if (shown := _shown(words, name))
    ]
    options = [Option(*pair) for pair in ENCODINGS.items()]
    examples = _shown(words, decisions.given.get("encoding", guess))
    if b"\0" in excerpt and not best and "encoding" not in decisions.given:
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
        return (
            [word.decode(encoding)[:_LONGEST_WORD] for word in words][:_WORDS_SHOWN]
            if not encoding.startswith("utf_16")
            else []
        )
    except (LookupError, ValueError):
        return []


def _are_legible(words: list[bytes], encoding: str) -> bool:
    slips = sum(not _is_legible(word, encoding) for word in words)
    letters = set(b"".join(words).decode(encoding, "replace").lower())
    if letters & _FOR_TURKISH and not letters & _IN_THEIR_COMPANY:
        return False
    return not words or (bool(_shown(words, encoding)) and slips <= _FEW_SLIPS * len(words))


def _is_legible(word: bytes, encoding: str) -> bool:
    """Mas³o has a sign among its letters, and ×àé is all accents. That is cause to ask."""
    text = word.decode(encoding, "replace")
    if _NOT_AT_ANY_WORD.search(text):
        return True
    for part in re.split(f"[{_SIGNS}@[-`{{-~]", text):
        scripts = [unicodedata.name(letter, "?").split()[0] for letter in part]
        kinds = {_SCRIPTS_TOGETHER.get(script, script) for script in scripts}
        if part and (not part.isalpha() or "HALFWIDTH" in kinds or len(kinds - {"LATIN", "FULLWIDTH"}) > 1):
            return False
        if kinds == {"LATIN"} and re.search(r"[^\0-\x7f]{4}|^[^\0-\x7f]{3}$|[a-z][À-Þ]|ƒ", part):
            return False
        cased = kinds & {"CYRILLIC", "GREEK"}
        if cased and ("LATIN" in kinds or not (part.islower() or part.isupper() or part.istitle())):
            return False
        if "LATIN" in kinds and kinds & {"HEBREW", "ARABIC"}:
            return False
    return True
