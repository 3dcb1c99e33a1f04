"""Why a user gets a score for an item: a sentence, the terms, and the sum with its numbers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recsys_core.data import Words, listed
from recsys_core.explain.evidence import Evidence
from recsys_core.explain.space import axis_ends
from recsys_core.models import FactorModel, Model, NeighbourModel, Term

_SHOWN_TERMS = 6
_PERSONAL = ("factor", "neighbour")


@dataclass(frozen=True, eq=False)
class Reason:
    sentence: str  # plain text that holds names from the data
    steps: list[tuple[str, float]]  # the largest terms and the rest lumped together; they sum to `total`
    total: float
    details: pd.DataFrame  # every term
    formula: str  # LaTeX with numbers only
    evidence: str = ""  # resemblance, where that is not the calculation


def person(model: Model, user: int, words: Words) -> str:
    """A bare number is no name, so it gets its noun."""
    return "you" if model.newcomer is not None else user_name(model.users.labels[user], words)


def user_name(label: str, words: Words) -> str:
    return f"{words.user} {label}" if label[:1].isdigit() else label


def item_names(model: Model, items: np.ndarray | list[int]) -> str:
    return listed([f"“{label}”" for label in model.items.labels[items]])


def why(model: Model, user: int, item: int, words: Words) -> Reason:
    terms = model.terms(user, item)
    total = sum(term.contribution for term in terms)
    who, what = person(model, user, words), item_names(model, [item])
    if terms and terms[0].role == "fallback":
        sentence = f"The score of {what} for {who} is not personal. {terms[0].term}."
    elif model.predicts_ratings:
        sentence = _rating_sentence(model, terms, total, who, what, words)
    else:
        sentence = _ranking_sentence(model, terms, who, what, words)
    evidence = ""
    if model.informed_items[item] and not (isinstance(model, NeighbourModel) and not model.by_users):
        closest = Evidence(model, np.array([item])).closest_liked(user, np.array([item]), 3)[0][0]
        if (closest >= 0).any():
            evidence = f"It is close to {item_names(model, closest[closest >= 0])}, which {who} liked."
    steps = _steps(model, terms, words)
    return Reason(sentence, steps, total, _details(model, terms, words), _formula(model, terms, total), evidence)


def outranks(model: Model, user: int, first: int, second: int, words: Words) -> Reason:
    """The difference between two scores, term by term. The higher-scoring item is named first."""
    sides = [(item, model.terms(user, item)) for item in (first, second)]
    (winner, ahead), (loser, behind) = sorted(sides, key=lambda side: -sum(term.contribution for term in side[1]))
    gaps = {(term.role, term.position): term for term in ahead}
    for term in behind:
        own = gaps.get((term.role, term.position), term._replace(contribution=0.0, value=0.0))
        gap = own._replace(contribution=own.contribution - term.contribution, value=own.value - term.value)
        gaps[term.role, term.position] = gap
    terms = [term for term in gaps.values() if term.contribution]
    total, who = sum(term.contribution for term in terms), person(model, user, words)
    sentence = f"For {who}, {item_names(model, [winner])} and {item_names(model, [loser])} score the same."
    if terms:
        largest = max(terms, key=lambda term: term.contribution)
        sentence = (
            f"For {who}, {item_names(model, [winner])} outranks {item_names(model, [loser])}. "
            f"The largest part of the gap: {_cause(model, largest, words)}."
        )
    parts = _sum_of([f"{term.contribution:+.3f}" for term in _by_size(terms)])
    formula = rf"x_{{uij}} = x_{{ui}} - x_{{uj}} = {parts} = {total:.3f}"
    return Reason(sentence, _steps(model, terms, words), total, _details(model, terms, words), formula)


def _by_size(terms: list[Term]) -> list[Term]:
    """Biases in their order, then the personal terms, largest first."""
    return sorted(terms, key=lambda term: (term.role in _PERSONAL, -abs(term.contribution) * (term.role in _PERSONAL)))


def _leaning(model: Model, term: Term, side: float, n: int = 2) -> np.ndarray:
    """The items at one end of a factor."""
    assert isinstance(model, FactorModel)
    return axis_ends(model.item_factors[:, term.position], model.train.item_counts, n)[int(side > 0)]


def _cause(model: Model, term: Term, words: Words) -> str:
    if term.role == "factor":
        return f"a taste for {words.items} like {item_names(model, _leaning(model, term, term.weight))}"
    if term.role == "neighbour":
        return f"what is known of {_label(model, term, words)}"
    if term.role in ("trend", "own past"):
        return f"how much in demand the {words.item} is now" if term.role == "trend" else "what they had before"
    return f"the {words.item}'s general appeal" if term.role == "item bias" else "the fallback"


def _neighbours(model: NeighbourModel, terms: list[Term], words: Words) -> str:
    if model.by_users:
        return listed([user_name(term.term, words) for term in terms])
    return item_names(model, [term.position for term in terms])


def _strongest(terms: list[Term], sign: float, n: int) -> list[Term]:
    pushing = [term for term in terms if term.role in _PERSONAL and term.contribution * sign > 0]
    return sorted(pushing, key=lambda term: -abs(term.contribution))[:n]


def _rating_sentence(model: Model, terms: list[Term], total: float, who: str, what: str, words: Words) -> str:
    shown = float(model.clipped(np.array(total)))
    opening = f"The model expects {who} to rate {what} {shown:.2f}"
    opening += f" ({total:.2f} before it is kept within the scale)" if abs(shown - total) >= 0.005 else ""
    personal = sum(term.contribution for term in terms if term.role in _PERSONAL)
    leading, base = _strongest(terms, personal, 2), total - personal
    if not leading:
        return f"{opening}, from averages alone: nothing in it is personal taste."
    if not any(term.role in ("user bias", "item bias") for term in terms) and isinstance(model, FactorModel):
        return f"{opening}, mostly from {_cause(model, leading[0], words)}."
    move = f"{'raises' if personal > 0 else 'lowers'} that by {abs(personal):.2f}"
    if isinstance(model, NeighbourModel):
        source = f"what like-minded {words.users} thought" if model.by_users else f"the rating of similar {words.items}"
        cause = f"{source}, above all {_neighbours(model, leading, words)},"
        return f"{opening}: averages alone suggest {base:.2f}, and {cause} {move}."
    cause = _cause(model, leading[0], words)
    return f"{opening}: averages alone suggest {base:.2f}, and personal taste {move}, above all {cause}."


def _ranking_sentence(model: Model, terms: list[Term], who: str, what: str, words: Words) -> str:
    leading = _strongest(terms, 1, 2)
    if any(term.role == "own past" for term in terms):
        return f"{what} is something that {who} had before."
    count = sum(term.role == "neighbour" for term in terms)
    if isinstance(model, NeighbourModel) and leading:
        names = _neighbours(model, leading, words)
        if model.by_users:
            return f"{what} was chosen by {count} of the {words.users} most like {who}, above all {names}."
        return f"{what} goes with {count} of the {words.items} that {who} chose, above all {names}."
    appeal = sum(term.contribution for term in terms if term.role == "item bias")
    personal = sum(term.contribution for term in terms if term.role in _PERSONAL)
    if not any(term.role in _PERSONAL for term in terms):
        return f"{what} scores by popularity alone, the same for {who} as for anybody."
    if personal <= 0:
        against = _strongest(terms, -1, 1)
        taste = f": it runs against {_cause(model, against[0], words)}" if against else ""
        return f"{what} is a poor match for {who}{taste}."
    assert isinstance(model, FactorModel)
    # The largest factor is mostly the taste that everybody shares, which would give every list one reason.
    trained = model.trained or model
    assert isinstance(trained, FactorModel)
    usual = trained.user_factors.mean(0)
    shared = np.abs(usual) > trained.user_factors.std(0)
    telling = max(_strongest(terms, 1, len(terms)), key=lambda term: (not shared[term.position], term.contribution))
    general = appeal + sum(usual[term.position] * term.value for term in terms if term.role == "factor")
    mostly_general = general > appeal + personal - general
    if mostly_general and telling.contribution < 0.1 * (appeal + personal):
        little = f"{_cause(model, telling, words)} adds only a little"
        return f"{what} suits {who} mainly because it appeals to most people; {little}."
    opening = "appeals to most people, and " if mostly_general else ""
    return f"{what} {opening}suits {who} in particular through {_cause(model, telling, words)}."


def _label(model: Model, term: Term, words: Words) -> str:
    if term.role == "factor":
        return f"{term.term}: likes {model.items.labels[_leaning(model, term, term.weight, 1)[0]]}"
    if term.role == "neighbour":
        return user_name(term.term, words) if isinstance(model, NeighbourModel) and model.by_users else term.term
    return "Fallback" if term.role == "fallback" else term.term.replace("user", words.user).replace("item", words.item)


def _steps(model: Model, terms: list[Term], words: Words) -> list[tuple[str, float]]:
    ordered = _by_size(terms)
    cut = _SHOWN_TERMS + sum(term.role not in _PERSONAL for term in terms)
    shown, rest = (ordered, []) if len(ordered) <= cut + 1 else (ordered[:cut], ordered[cut:])
    steps = [(_label(model, term, words), term.contribution) for term in shown]
    if rest:
        steps.append((f"{len(rest)} smaller {rest[0].role}s", sum(term.contribution for term in rest)))
    return steps


def _details(model: Model, terms: list[Term], words: Words) -> pd.DataFrame:
    def row(term: Term) -> dict[str, object]:
        if term.role == "factor":
            low, high = (item_names(model, _leaning(model, term, side)) for side in (-1, 1))
            extra = {words.user.title(): term.weight, words.item.title(): term.value, "Low end": low, "High end": high}
            return {"Term": term.term, "Contribution": term.contribution, **extra}
        shared = {"Term": _label(model, term, words), "Contribution": term.contribution}
        if term.role != "neighbour":
            return shared
        rated = {"Rating less its centre": term.value} if model.predicts_ratings else {}
        return shared | {"Similarity": term.weight, "Overlap": term.overlap, **rated}

    return pd.DataFrame([row(term) for term in _by_size(terms)])


def _sum_of(parts: list[str], most: int = 4) -> str:
    return (" ".join(parts[:most]) + (r" + \dots" if len(parts) > most else "")).removeprefix("+") or "0"


def _formula(model: Model, terms: list[Term], total: float) -> str:
    ordered = _by_size(terms)
    base = [f"{term.contribution:+.3f}" for term in ordered if term.role not in _PERSONAL]
    personal = [term for term in ordered if term.role in _PERSONAL]
    products = _sum_of([rf"+({term.weight:.3f})({term.value:.3f})" for term in personal], 2)
    general = model.algorithm.formula
    if isinstance(model, NeighbourModel) and not model.predicts_ratings:
        general = r"x_{ui} = \sum_v s_{uv}" if model.by_users else r"x_{ui} = \sum_j s_{ij}"
        products = _sum_of([f"{term.contribution:+.3f}" for term in personal])
    elif isinstance(model, NeighbourModel):
        weight = sum(abs(term.weight) for term in personal)
        products = rf"\frac{{{products}}}{{{weight:.3f} + {model.algorithm.damping:g}}}"
    lines = [_sum_of(base)] * bool(base) + [products] * bool(personal)
    numbers = r" \\ &\quad + ".join(lines) or "0"
    if terms and terms[0].role == "fallback":
        return rf"\text{{fallback}} = {total:.3g}"
    left, right = general.split("=", 1)
    return rf"\small\begin{{aligned}}{left} &= {right} \\ &= {numbers} \\ &= {total:.3f}\end{{aligned}}"
