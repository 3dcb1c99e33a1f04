"""Dates in the usual spellings, as epoch numbers, or as a spreadsheet's day numbers."""

import re
import warnings
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import Column, as_text, cast_or_none, encode, matches, tidy
from recsys_core.data.reading.decisions import Decisions, Option

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = (
    rf"(?:[a-z]{{3,9}},? )?(?:\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}|\d{{1,2}}[-/.] ?\d{{1,2}}[-/.] ?\d{{2,4}}"
    rf"|\d{{4}}-\d\d|\d\d \d{{1,2}}, \d{{4}}|(?:{_DAY}[-. ]+)?{_MONTH}[- ](?:{_DAY},? )?\d{{2,4}})"
    r"(?:[t ,].*|:.*)?"
)
_CLOCK = (
    r"(?i)^(?P<day>.*?)(?:T|,? +(?:at )?)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"[\s\x{202f}]*(?:(?P<half>[ap])\.?m\.?)? *[a-z]{0,4}"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d?):?(?P<zone_minute>\d\d)?)?(?P<year> \d{4})?$"
)
_NUMERIC_DAY = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)")
_ORDERS = (Option(True, "Day first, as in 31/12/2025"), Option(False, "Month first, as in 12/31/2025"))
_NO_TIME = np.datetime64("NaT", "s")
_DAY_SECONDS, _SPREADSHEET_EPOCH = 86_400, 25_569
_BLOCK = 100_000  # cells split at a time, to bound memory
_MOST_DAYS = 100_000  # with more, the clock was not understood, and parsing each would take minutes
_FARTHEST = 9e9  # seconds from 1970 that pandas can still show


def read_times(column: Column, decisions: Decisions) -> np.ndarray:
    """Seconds, in UTC where the file gives an offset. NaT where a cell is no date."""
    if pa.types.is_timestamp(column.type):
        return column.to_numpy(zero_copy_only=False).astype("datetime64[s]")
    if pa.types.is_dictionary(column.type):
        codes, distinct = encode(column)
        return read_times(distinct, decisions)[codes]
    if (times := _read_clean(column)) is not None:
        return times
    numbers, seconds, days = np.empty(len(column)), np.empty(len(column), "timedelta64[s]"), []
    for start in range(0, len(column), _BLOCK):
        block = slice(start, start + _BLOCK)
        text = tidy(as_text(column[block]))
        numeric = pa.array(matches(text, r"-?\d+([.,]\d+)?(e\+?\d\d?)?"))
        numbers[block] = pc.replace_substring(pc.if_else(numeric, text, "nan"), ",", ".").cast(pa.float64())
        day, seconds[block] = _split_off_clock(text)
        days.append(day)
    # Days are few even when moments are many, so each is parsed once.
    codes, distinct = encode(pa.chunked_array(days))
    times = _read_days(distinct, decisions)[codes] + seconds
    numeric = ~np.isnan(numbers)
    times[numeric] = _from_numbers(numbers[numeric])
    return times


def _read_clean(column: Column) -> np.ndarray | None:
    for number in (pa.int64(), pa.float64()):
        if (numbers := cast_or_none(column, number)) is not None:
            return _from_numbers(numbers)
    for stamp in (pa.timestamp("s"), pa.timestamp("ns"), pa.timestamp("ns", "UTC")):
        if (times := cast_or_none(column, stamp)) is not None:
            times = times.astype("datetime64[s]")
            return np.where(np.abs(times.view(np.int64)) < _FARTHEST, times, _NO_TIME)
    return None


def _from_numbers(numbers: np.ndarray) -> np.ndarray:
    """The size of the numbers tells their unit."""
    some = numbers[:: len(numbers) // 1000 + 1]
    some = some[np.isfinite(some) & (some > 0)]
    typical = np.median(some) if len(some) else 0
    for low, high, spelling in ((1900, 2100, "%Y"), (19e6, 21e6, "%Y%m%d"), (19e12, 21e12, "%Y%m%d%H%M%S")):
        if low < typical < high and low < some.min() and some.max() < high:
            stamps = pd.to_datetime(as_text(pa.array(numbers)).to_pandas(), format=spelling, errors="coerce")
            if stamps.notna().mean() > 0.5:
                return stamps.to_numpy("datetime64[s]")
    if len(some) and some.min() > 20_000 and some.max() < 70_000:
        numbers = np.round((np.clip(numbers, -1e6, 1e6) - _SPREADSHEET_EPOCH) * _DAY_SECONDS)
    elif typical > 1e11:
        with np.errstate(invalid="ignore"):
            numbers = numbers // (10**9 if typical > 1e17 else 10**6 if typical > 1e14 else 10**3)
    if numbers.dtype == np.int64 and len(numbers) and -_FARTHEST < numbers.min() <= numbers.max() < _FARTHEST:
        return numbers.view("datetime64[s]")
    valid = (numbers > -_FARTHEST) & (numbers < _FARTHEST)
    times = np.where(valid, numbers, 0).astype(np.int64, copy=False).view("datetime64[s]")
    times[~valid] = _NO_TIME
    return times


def _split_off_clock(text: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Each cell's day, still as text, and its seconds into that day."""
    parts = pc.extract_regex(text, _CLOCK)

    def part(name: str) -> pa.Array:
        return pc.struct_field(parts, name).fill_null("")

    def number(name: str) -> np.ndarray:
        return pc.utf8_lpad(part(name), 1, "0").cast(pa.int64()).to_numpy()

    half = pc.utf8_lower(part("half"))
    hour = np.where(matches(half, ""), number("hour"), number("hour") % 12 + 12 * matches(half, "p"))
    offset = (60 * number("zone_hour") + number("zone_minute")) * np.where(matches(part("sign"), "-"), -1, 1)
    seconds = 60 * (60 * hour + number("minute") - offset) + number("second")
    day = pc.if_else(parts.is_valid(), pc.binary_join_element_wise(part("day"), part("year"), ""), text)
    return day, seconds


def _read_days(text: pa.Array, decisions: Decisions) -> np.ndarray:
    dated = matches(text, DATE)
    times = np.full(len(text), _NO_TIME)
    if dated.sum() <= _MOST_DAYS:
        times[dated] = _parse_days(text.filter(dated).to_pylist(), decisions)
    return times


def _parse_days(days: list[str], decisions: Decisions) -> np.ndarray:
    found = {at: match for at, day in enumerate(days) if (match := _NUMERIC_DAY.fullmatch(day))}
    others = ["" if at in found else day for at, day in enumerate(days)]
    with warnings.catch_warnings(action="ignore"):
        stamps = pd.to_datetime(others, format="mixed", errors="coerce", utc=True).tz_localize(None)
    times = stamps.to_numpy("datetime64[s]").copy()
    if found:
        times[list(found)] = _settle_order(list(found.values()), decisions)
    return np.where(np.abs(times.view(np.int64).astype(float)) < _FARTHEST, times, _NO_TIME)


def _settle_order(days: list[re.Match[str]], decisions: Decisions) -> np.ndarray:
    day_first = np.array([_day(match[3], match[2], match[1]) for match in days])
    month_first = np.array([_day(match[3], match[1], match[2]) for match in days])
    only_day_first = (np.isnat(month_first) & ~np.isnat(day_first)).sum()
    only_month_first = (np.isnat(day_first) & ~np.isnat(month_first)).sum()
    guess, question = bool(only_day_first > only_month_first), ""
    if only_day_first and only_month_first:
        question = "Some dates have the day first and others the month. Which is meant where both would fit?"
    elif not only_day_first and not only_month_first:
        guess = "." in days[0][0]  # nobody puts the month first between points
        unclear = next((match[0] for match in days if int(match[1]) != int(match[2])), None)
        # Models use dates only to tell earlier from later.
        reorders = not np.array_equal(day_first.argsort(kind="stable"), month_first.argsort(kind="stable"))
        if unclear and not guess and reorders:
            question = f"Does the day or the month come first in “{unclear}”?"
        elif unclear and not guess and "day_first" not in decisions.given:
            decisions.notes.append(f"“{unclear}” was read month first. Either way the dates fall in one order.")
    first, second = day_first, month_first
    if not decisions.decide("day_first", guess, _ORDERS, question):
        first, second = second, first
    return np.where(np.isnat(first), second, first)


def _day(year: str, month: str, day: str) -> np.datetime64:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return np.datetime64(date(int(year) + century, int(month), int(day)), "s")
    except ValueError:
        return _NO_TIME
