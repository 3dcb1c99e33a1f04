"""Why a user gets a score for an item: a sentence, their own items behind it, and the arithmetic."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from recsys_core.data import listed
from recsys_core.evaluation import Goal
from recsys_core.explain.arithmetic import PERSONAL, Arithmetic
from recsys_core.explain.grounds import ANY_GOAL, Basis, Ground, Grounds, item_names
from recsys_core.explain.people import person, user_name
from recsys_core.models import Model, NeighbourModel, Term

_SOURCES = 5


@dataclass(frozen=True, eq=False)
class Reason:
    """All text is plain, and holds names from the data."""

    sentence: str
    arithmetic: Arithmetic
    notes: list[str] = field(default_factory=list)
    sources: pd.DataFrame = field(default_factory=pd.DataFrame)  # the user's own items: name, weight and value
    about_sources: str = ""


def why(model: Model, user: int, item: int, goal: Goal = ANY_GOAL) -> Reason:
    """For an item that is on the user's list."""
    terms, grounds = model.terms(user, item), Grounds(model, goal)
    (ground,) = grounds.of(np.array([user]), np.array([[item]]), np.array([[_is_fallback(terms)]]), _SOURCES)
    notes = [
        _expectation(model, user, item, terms),
        _neighbours_note(model, user, terms),
        _standing_note(grounds, ground),
        _trend_note(terms) if ground.rising else "",
        f"{terms[0].term}." if _is_fallback(terms) else "",
    ]
    reason = Reason(f"{grounds.line(ground, asides=False)}.", Arithmetic(model, terms), [*filter(None, notes)])
    count, known = np.count_nonzero(ground.weights), model.known
    if _is_fallback(terms) or not count:
        return reason
    shown = ground.raising[:count]
    sources = pd.DataFrame({"name": model.items.labels[shown], "weight": ground.weights[:count]}, index=shown)
    if known.kind == "ratings" and (model.newcomer is None or model.predicts_ratings):
        sources["value"] = known.value[known.rows_of(user)][np.searchsorted(known.item[known.rows_of(user)], shown)]
    how = "" if model.influences_are_exact else " (for this method, an estimate)"
    about = f"What {_they(model)} {grounds.verb}, by how much it raises the score{how}:"
    return replace(reason, sources=sources, about_sources=about)


def why_cell(model: Model, user: int, item: int, place: int | None, goal: Goal = ANY_GOAL) -> Reason:
    """For any pair, however low its score. `place` is the item's on the user's list, if it may be offered."""
    reason = why(model, user, item, goal)
    if model.predicts_ratings:
        return replace(reason, sentence=reason.notes[0], notes=reason.notes[1:])
    what, who = item_names(model, [item]), person(model, user, model.train.words)
    if place is not None:
        return replace(reason, sentence=f"{what} is in place {place:,} on the list of {who}.")
    if not model.informed_items[item]:
        cause = "the model has never seen it"
    else:
        cause = (
            "they have it already"
            if item in model.known.item[model.known.rows_of(user)]
            else "a rule keeps it off every list"
        )
    return replace(reason, sentence=f"{what} has no place on the list of {who}: {cause}.")


def outranks(model: Model, user: int, first: int, second: int, goal: Goal = ANY_GOAL) -> Reason:
    """The difference between two scores, term by term. The higher-scoring item is named first."""
    sides = [(item, model.terms(user, item)) for item in (first, second)]
    (winner, ahead), (loser, behind) = sorted(sides, key=lambda side: -sum(term.contribution for term in side[1]))
    gaps = {(term.role, term.position): term for term in ahead}
    for term in behind:
        own = gaps.get((term.role, term.position), term._replace(contribution=0.0, value=0.0))
        gap = own._replace(contribution=own.contribution - term.contribution, value=own.value - term.value)
        gaps[term.role, term.position] = gap
    arithmetic = Arithmetic(model, [term for term in gaps.values() if term.contribution], is_gap=True)
    who, upper, lower = person(model, user, model.train.words), item_names(model, [winner]), item_names(model, [loser])
    if unseen := [item for item in (first, second) if not model.informed_items[item]]:
        sentence = f"The model has never seen {item_names(model, unseen)}, so it cannot compare the two by taste."
        return Reason(sentence, arithmetic)
    if arithmetic.total <= 0:
        return Reason(f"For {who}, {upper} and {lower} score the same.", arithmetic)
    if _is_fallback(ahead) or _is_fallback(behind):
        lacking = [item for item, terms in sides if _is_fallback(terms)]
        cause = f"The model has no personal score for {item_names(model, lacking)}."
    else:
        cause = _largest_part(model, user, np.array([winner, loser]), arithmetic.terms, goal)
    return Reason(f"For {who}, {upper} outranks {lower}. {cause}", arithmetic)


def _largest_part(model: Model, user: int, pair: np.ndarray, gaps: list[Term], goal: Goal) -> str:
    parts: dict[str, float] = {}
    for term in gaps:
        role = "taste" if term.role in PERSONAL else term.role
        parts[role] = parts.get(role, 0) + term.contribution
    largest, they = max(parts, key=parts.__getitem__), _they(model)
    if largest == "own past":
        return f"The largest part of the gap comes from what {they} {model.train.words.acted} before."
    if largest == "trend":
        return "The largest part of the gap comes from how demand for the two has changed lately."
    if largest != "taste":
        return "The largest part of the gap is not personal: the first does better with people in general."
    grounds, own = Grounds(model, goal), model.known.item[model.known.rows_of(user)]
    ahead, behind = grounds.weights(np.array([user]), pair[None])[0, :, : len(own)]
    lead = (ahead - behind) * ~np.isin(own, pair)
    if not (lead > 0).any():
        return "The largest part of the gap is personal taste."
    telling = item_names(model, own[[lead.argmax()]])
    return f"The largest part of the gap is taste, above all that {they} {grounds.verb} {telling}."


def _they(model: Model) -> str:
    return "they" if model.newcomer is None else "you"


def _is_fallback(terms: list[Term]) -> bool:
    return bool(terms) and terms[0].role == "fallback"


def _expectation(model: Model, user: int, item: int, terms: list[Term]) -> str:
    if not model.predicts_ratings:
        return ""
    total = sum(term.contribution for term in terms)
    shown, who = float(model.clipped(np.array(total))), person(model, user, model.train.words)
    opening = f"The model expects {who} to rate {item_names(model, [item])} {shown:.2f}"
    opening += f" ({total:.2f} before it is kept within the scale)" if abs(shown - total) >= 0.005 else ""
    personal = sum(term.contribution for term in terms if term.role in PERSONAL)
    if abs(personal) < 0.005:
        return f"{opening}, from averages alone."
    if not isinstance(model, NeighbourModel) and not any(term.role in ("user bias", "item bias") for term in terms):
        return f"{opening}."
    move = f"{'raises' if personal > 0 else 'lowers'} that by {abs(personal):.2f}"
    return f"{opening}: averages alone suggest {total - personal:.2f}, and personal taste {move}."


def _neighbours_note(model: Model, user: int, terms: list[Term]) -> str:
    if not isinstance(model, NeighbourModel) or not model.by_users:
        return ""
    words, votes = model.train.words, [term for term in terms if term.role == "neighbour"]
    sign = np.sign(sum(term.contribution for term in votes))
    leading = sorted((term for term in votes if term.contribution * sign > 0), key=lambda t: -abs(t.contribution))[:2]
    if not leading:
        return ""
    names, who = listed([user_name(term.term, words) for term in leading]), person(model, user, words)
    return f"Of the {words.users} most like {who}, {len(votes)} {words.acted} it. The most weight goes to {names}."


def _standing_note(grounds: Grounds, ground: Ground) -> str:
    if ground.basis not in (Basis.HISTORY, Basis.HAD_BEFORE):
        return ""
    weight = ", which counts for more here than personal taste" if ground.popular else ""
    return f"In all, {grounds.standing(ground.item)}{weight}."


def _trend_note(terms: list[Term]) -> str:
    if not any(term.role == "trend" and term.contribution > 0 for term in terms):
        return ""
    return "It is more in demand lately than it used to be, which raises its score."
