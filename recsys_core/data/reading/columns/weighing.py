"""Chooses the order, the user and the item together: each possible trio gets points from headings and content."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from recsys_core.data.reading.columns.evidence import Evidence, agreement
from recsys_core.data.reading.columns.headings import WEAK_USER
from recsys_core.data.reading.columns.profiles import NEARLY_ALL, Profile, best_named

# Points for a heading, by its rank. Content alone can outweigh only a vague one.
_HEADING = {"user": (9, 8, 7, 6, 3.2, 2), "item": (9, 8, 7, 6, 4.5, 3.8)}
_MOST_FROM_CONTENT, _ORDER_AS_USER, _UNNAMED_ORDER_AS_USER = 5.5, 3.2, 1.5
# Points for what the content shows.
_EMAILS, _LOOKS_RIGHT, _ONE_PER_ORDER, _ONE_PER_MOMENT, _IN_RUNS = 5, 3, 3, 2, 0.8
_ADDRESS_OVER_NAME = 0.5
_HAS_A_PRICE, _HAS_A_NAME, _IS_WORDY, _IS_AN_ORDER, _USER_FIRST, _PER_PLACE = 2.5, 1, 0.3, 1.5, 0.4, 0.001
# Points lost. Those for gaps are for a column with nothing in it.
_GAPS, _IS_LINE_ID, _IS_LINE_NUMBER, _IS_CONSTANT, _SAME_THING = 7, 7, 5, 4, 6
_NEVER_RETURNS, _IS_NO_ID, _IS_A_GROUP, _IS_A_COPY, _FEW_VALUES = 2, 4, 2.5, 3, 2.5
# The lead over any other reading that makes a question needless.
_LEAD_OF_HEADING, _LEAD_OF_CONTENT = 0.45, 3.5
_SOME_ROWS, _MANY_ROWS = 0.02, 0.1  # shares of the table
_FEW, _ROWS_TO_JUDGE, _MOST_CANDIDATES, _MOST_ORDERS, _PLAIN_WIDTH = 5, 10, 24, 3, 4
_COPIES = 1.3  # of a title, on average
_VAGUE = 2  # from this rank on, a heading may name a device or one copy of a book


class Points(NamedTuple):
    support: float
    faults: float
    by_heading: bool

    @property
    def net(self) -> float:
        return self.support - self.faults


@dataclass(frozen=True)
class Trio:
    evidence: Evidence  # it has the order
    ids: dict[str, Profile]  # the user and the item
    points: dict[str, Points]
    total: float


class Weighed(NamedTuple):
    ids: dict[str, Profile]
    evidence: Evidence
    questions: dict[str, str]


def weigh(
    columns: list[Profile], spare: list[Profile], fixed: dict[str, Profile | None], time: Profile | None
) -> Weighed | None:
    """`spare` may get a role and `fixed` have theirs. None if there are not columns enough."""
    candidates = {role: [column] if (column := fixed.get(role)) else _candidates(spare, role) for role in _HEADING}
    orders = [fixed["order"]] if "order" in fixed else _possible_orders(columns, spare, fixed, time)
    trios = [trio for order in orders for trio in _trios(Evidence(columns, order), candidates, time)]
    if not trios:
        return None
    trios.sort(key=lambda trio: -trio.total)
    best, questions = trios[0], {}
    ids = dict(best.ids)
    for role in [role for role in ("item", "user") if role not in fixed]:
        others = [column for column in spare if column not in ids.values()]
        ids[role] = _fullest_twin(ids[role], others, best.evidence)
        if question := _why_unsure(role, trios) or _rows_lost(role, ids[role], others, best.evidence):
            questions[role] = question
    return Weighed(ids, best.evidence, questions)


def could_be_ids(column: Profile) -> bool:
    return not (column.is_empty or column.is_date or column.is_fractional or column.is_prose)


def _candidates(spare: list[Profile], role: str) -> list[Profile]:
    other = "item" if role == "user" else "user"
    named = [column for column in spare if role in column.roles]
    unnamed = [c for c in spare if c not in named and c.roles.get(other, WEAK_USER) >= WEAK_USER and not c.is_empty]
    unnamed = [column for column in unnamed if "order" not in column.roles]
    return (named + sorted(unnamed, key=lambda c: (not could_be_ids(c), c.is_sparse)))[:_MOST_CANDIDATES]


def _possible_orders(
    columns: list[Profile], spare: list[Profile], fixed: dict[str, Profile | None], time: Profile | None
) -> list[Profile | None]:
    pool = [column for column in (*spare, fixed.get("user")) if column and not column.is_empty]
    plain = Evidence(columns)
    people = [user] if (user := fixed.get("user")) else best_named([c for c in pool if _names_person(c)], "user")
    named = [
        column
        for column in pool
        if "order" in column.roles
        and not column.is_date
        and not (people and all(plain.fails_to_determine(column, person) for person in people))
    ]
    if named:
        with_several_lines = [column for column in named if not column.never_repeats and not column.is_sparse]
        return [*best_named(with_several_lines or named, "order")[:_MOST_ORDERS]]
    unnamed = [c for c in pool[:_MOST_CANDIDATES] if not _names_person(c) and "item" not in c.roles and could_be_ids(c)]
    found = [column for column in unnamed if looks_like_order(column, columns, people or pool, time)]
    return [None, *sorted(found, key=lambda column: -column.variety)[:_MOST_ORDERS]]


def looks_like_order(column: Profile, columns: list[Profile], people: list[Profile], time: Profile | None) -> bool:
    """Its rows have one date, or they follow each other and have one customer, who comes back."""
    evidence = Evidence(columns, column)
    if column.is_small_scale or evidence.fill(column) < NEARLY_ALL or column.share_of_emails > 1 / 2:
        return False
    if time is not None and evidence.agreement(column, time) < NEARLY_ALL:
        return False
    customers = [c for c in people[:_MOST_CANDIDATES] if (could_be_ids(c) and not c.is_small_scale) or _names_person(c)]
    has_customer = any(evidence.is_finer(column, customer) for customer in customers)
    has_date = time is not None and evidence.determines(column, time)
    if all(map(_names_person, people)) and people:
        return (has_customer and (has_date or _in_runs(evidence.codes(column)))) or (
            has_date and column.is_numbered_with_hash
        )
    return has_date or (has_customer and _in_runs(evidence.codes(column)))


def _names_person(column: Profile) -> bool:
    return column.roles.get("user", WEAK_USER) < WEAK_USER


def _in_runs(codes: np.ndarray) -> bool:
    """Whether equal cells mostly follow each other."""
    codes = codes[codes >= 0]
    distinct = len(np.unique(codes))
    return (
        1 < distinct < len(codes)
        and (np.diff(codes) == 0).sum() > (len(codes) - distinct) / 2 + len(codes) / distinct / 2
    )


def _trios(evidence: Evidence, candidates: dict[str, list[Profile]], time: Profile | None) -> list[Trio]:
    order, columns = evidence.order, evidence.columns
    peers = [c for c in dict.fromkeys(candidates["user"] + candidates["item"]) if c is not order and could_be_ids(c)]
    users = {c: _user_points(c, peers, evidence, time) for c in _contenders(candidates["user"], "user", evidence)}
    items = {
        c: _item_points(c, peers, evidence) for c in _contenders(candidates["item"], "item", evidence) if c is not order
    }
    trios = []
    for user, item in product(users, items):
        if user is item:
            continue
        total = users[user].net + items[item].net - _PER_PLACE * (columns.index(user) + columns.index(item))
        total += _USER_FIRST * (columns.index(user) < columns.index(item))
        total -= _SAME_THING * (evidence.determines(item, user) or evidence.determines(user, item))
        if order is not None and order is not user:
            total += -_SAME_THING if evidence.fails_to_determine(order, user) else _IS_AN_ORDER
        elif order is not None and "order" in order.roles:
            total += _IS_AN_ORDER
        trios.append(Trio(evidence, {"user": user, "item": item}, {"user": users[user], "item": items[item]}, total))
    return trios


def _contenders(candidates: list[Profile], role: str, evidence: Evidence) -> list[Profile]:
    """Beside a well named, full and sound column, those with no such heading need not be weighed."""
    sound = any(
        column.roles.get(role, _VAGUE) < _VAGUE and not _faults(column, evidence) and not column.never_repeats
        for column in candidates
    )
    return [column for column in candidates if role in column.roles] if sound else candidates


def _faults(column: Profile, evidence: Evidence) -> float:
    constant = column.distinct == 1 and len(column.sample) >= _ROWS_TO_JUDGE
    gaps = 1 - evidence.fill(column)
    return (
        _GAPS * gaps * (gaps > _SOME_ROWS) + _IS_CONSTANT * constant + _IS_LINE_NUMBER * evidence.is_line_number(column)
    )


def _faults_of_unnamed(column: Profile, peers: list[Profile], evidence: Evidence) -> float:
    few = column.distinct <= _FEW and len(column.filled) > _FEW * column.distinct
    is_group = any(evidence.is_finer(peer, column) for peer in peers)
    return (
        _IS_NO_ID * (not could_be_ids(column) or "row" in column.roles or column.is_small_scale)
        + _FEW_VALUES * few
        + _IS_A_GROUP * is_group
    )


def _user_points(column: Profile, peers: list[Profile], evidence: Evidence, time: Profile | None) -> Points:
    faults, rank = _faults(column, evidence), column.roles.get("user")
    if column is evidence.order:
        named = "order" in column.roles or column.is_numbered_with_hash
        return Points(_ORDER_AS_USER if named else _UNNAMED_ORDER_AS_USER, faults, named)
    addresses = [peer for peer in peers if peer.share_of_emails > 1 / 2]
    heading = 0 if rank is None else _HEADING["user"][rank]
    if rank is not None and rank < WEAK_USER:
        # Many people use one till.
        shared = rank >= _VAGUE and any(peer.distinct > 2 * column.distinct for peer in addresses)
        heading += _ADDRESS_OVER_NAME * (column in addresses and rank > _VAGUE)
        return Points(heading, faults + _IS_A_GROUP * shared + _NEVER_RETURNS * column.never_repeats, True)
    content = (
        _EMAILS * any(evidence.are_twins(column, peer) for peer in addresses)
        - _LOOKS_RIGHT * column.item_likeness
        + _ONE_PER_ORDER * evidence.holds_for_order(column)
        + _ONE_PER_MOMENT
        * (not evidence.order and time is not None and time.has_clock and evidence.determines(time, column))
        + _IN_RUNS * _in_runs(evidence.codes(column))
    )
    faults += _NEVER_RETURNS * column.never_repeats
    if rank is None:
        faults += _faults_of_unnamed(column, peers, evidence) + _NEVER_RETURNS * column.never_repeats
        return Points(min(content, _MOST_FROM_CONTENT), faults, False)
    return Points(max(heading, min(content, _MOST_FROM_CONTENT)), faults, True)


def _item_points(column: Profile, peers: list[Profile], evidence: Evidence) -> Points:
    faults, rank = _faults(column, evidence), column.roles.get("item")
    faults += _IS_LINE_ID * (column.never_repeats and not column.list_separator)
    faults += _SAME_THING * evidence.holds_for_order(column)
    if rank is not None:
        titles = (peer for peer in peers if peer.roles.get("name", _VAGUE) < _VAGUE and "item" in peer.roles)
        is_copy = rank == _VAGUE and any(
            evidence.is_finer(column, title) and column.distinct > _COPIES * title.distinct for title in titles
        )
        return Points(_HEADING["item"][rank], faults + _IS_A_COPY * is_copy, True)
    prices = [other for other in evidence.columns[:_MOST_CANDIDATES] if other.is_fractional or "price" in other.roles]
    content = (
        _LOOKS_RIGHT * column.item_likeness
        + _HAS_A_PRICE * any(evidence.determines(column, price) for price in prices)
        + _HAS_A_NAME
        * (not column.is_wordy and any(peer.is_wordy and evidence.are_twins(column, peer) for peer in peers))
        + _IS_WORDY * column.is_wordy
        + _LOOKS_RIGHT * bool(column.list_separator)
    )
    return Points(min(content, _MOST_FROM_CONTENT), faults + _faults_of_unnamed(column, peers, evidence), False)


def _fullest_twin(column: Profile, others: list[Profile], evidence: Evidence) -> Profile:
    """A column that tells the same things apart, in more of the rows. A guest id tells nobody apart."""
    codes = _without_placeholders(column, evidence)
    if (codes >= 0).mean() > 1 - _SOME_ROWS:
        return column

    def is_better(other: Profile) -> bool:
        theirs = _without_placeholders(other, evidence)
        gained = (codes < 0) & (theirs >= 0)
        # Where 0 is somebody's id, its rows have one address.
        tells_more = (column.codes[gained] < 0).any() or len(np.unique(theirs[gained])) > 1
        fuller = (theirs >= 0).mean() > (codes >= 0).mean() + _SOME_ROWS
        return (
            fuller
            and tells_more
            and agreement(codes, theirs) > NEARLY_ALL
            and agreement(theirs, codes) > NEARLY_ALL
            and evidence.is_as_varied(column, other)
        )

    twins = [other for other in others if other is not evidence.order and could_be_ids(other) and is_better(other)]
    named = [other for other in twins if other.roles.keys() & column.roles.keys() or other.share_of_emails > 1 / 2]
    return max(
        named or twins, key=lambda other: (round(evidence.fill(other), 2), other.share_of_emails), default=column
    )


def _without_placeholders(column: Profile, evidence: Evidence) -> np.ndarray:
    codes = evidence.codes(column)
    return np.where(np.isin(codes, column.codes[column.placeholders]), -1, codes)


def _why_unsure(role: str, trios: list[Trio]) -> str:
    """The item is asked about first, so a doubt about the user is one that remains once the item is known."""
    best = trios[0]
    column, points, same = best.ids[role], best.points[role], best.evidence.are_twins
    rivals = (
        trio
        for trio in trios
        if not same(trio.ids[role], column) and (role == "item" or same(trio.ids["item"], best.ids["item"]))
    )
    rival = next(rivals, None)
    trusted = points.by_heading and points.faults < _IS_LINE_NUMBER
    if rival is not None and best.total - rival.total < (_LEAD_OF_HEADING if trusted else _LEAD_OF_CONTENT):
        return (
            f"It is not clear which column holds the {role}. Is it {column.describe()} or {rival.ids[role].describe()}?"
        )
    if not points.by_heading and points.net < _HAS_A_PRICE and len(best.evidence.columns) > _PLAIN_WIDTH:
        return f"Does {column.describe()} hold the {role}?"
    return ""


def _rows_lost(role: str, column: Profile, others: list[Profile], evidence: Evidence) -> str:
    fill = evidence.fill(column)
    if column is evidence.order:
        people = [other for other in others if _names_person(other) and other.distinct > 1]
        return (
            f"Few rows have a user in {people[0].describe()}. Should each order stand for one instead?"
            if people
            else ""
        )
    rivals = [
        c for c in others if (_names_person(c) or c.share_of_emails > 1 / 2 if role == "user" else role in c.roles)
    ]
    rivals = [rival for rival in rivals if rival.distinct > 1 and evidence.fill(rival) > fill + _MANY_ROWS]
    if role == "user" and evidence.order is not None and fill < evidence.fill(evidence.order) / 2:
        rivals.append(evidence.order)
    if not rivals:
        return ""
    return (
        f"{column.describe()} is empty in about {1 - fill:.0%} of the rows, which would be left out, and "
        f"{rivals[0].describe()} would keep more. Which column holds the {role}?"
    )
