"""A score taken apart: its largest terms, all of them, and the sum with its numbers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recsys_core.data import Words
from recsys_core.explain.grounds import item_names
from recsys_core.explain.people import user_name
from recsys_core.explain.space import axis_ends
from recsys_core.models import BiasModel, FactorModel, Model, NeighbourModel, Term

PERSONAL = ("factor", "neighbour")
_SHORT_LABELS = {"fallback": "Fallback", "own past": "Had it before", "trend": "Trend"}
_SHOWN_TERMS = 6
_DESCRIBED_FACTORS = 2


@dataclass(frozen=True, eq=False)
class Arithmetic:
    model: Model
    terms: list[Term]
    is_gap: bool = False  # between two scores

    @property
    def total(self) -> float:
        return sum(term.contribution for term in self.terms)

    @property
    def steps(self) -> list[tuple[str, float]]:
        """The largest terms and the rest lumped together; they sum to `total`."""
        return _steps(self.model, self.terms, self.model.train.words)

    @property
    def details(self) -> pd.DataFrame:
        return _details(self.model, self.terms, self.model.train.words)

    @property
    def formula(self) -> str:
        """LaTeX with numbers only."""
        if not self.is_gap:
            return _formula(self.model, self.terms, self.total)
        parts = _sum_of([f"{term.contribution:+.3f}" for term in _by_size(self.terms)])
        return rf"x_{{uij}} = x_{{ui}} - x_{{uj}} = {parts} = {self.total:.3f}"

    @property
    def factor_notes(self) -> list[str]:
        """What the largest factors stand for. They describe the factor, and claim nothing of the user."""
        notes = []
        for term in [term for term in _by_size(self.terms) if term.role == "factor"][:_DESCRIBED_FACTORS]:
            low, high = (item_names(self.model, end) for end in _ends(self.model, term, 1))
            notes.append(f"{term.term} runs from {low} to {high}.")
        return notes


def _ends(model: Model, term: Term, n: int) -> tuple[np.ndarray, np.ndarray]:
    assert isinstance(model, FactorModel)
    return axis_ends(model.item_factors[:, term.position], model.train.item_counts, n)


def _label(model: Model, term: Term, words: Words) -> str:
    if term.role == "neighbour":
        return user_name(term.term, words) if isinstance(model, NeighbourModel) and model.by_users else term.term
    return _SHORT_LABELS.get(term.role) or term.term.replace("user", words.user).replace("item", words.item)


def _by_size(terms: list[Term]) -> list[Term]:
    """Biases in their order, then the personal terms, largest first."""
    return sorted(terms, key=lambda term: (term.role in PERSONAL, -abs(term.contribution) * (term.role in PERSONAL)))


def _steps(model: Model, terms: list[Term], words: Words) -> list[tuple[str, float]]:
    ordered = _by_size(terms)
    cut = _SHOWN_TERMS + sum(term.role not in PERSONAL for term in terms)
    shown, rest = (ordered, []) if len(ordered) <= cut + 1 else (ordered[:cut], ordered[cut:])
    steps = [(_label(model, term, words), term.contribution) for term in shown]
    if rest:
        steps.append((f"{len(rest)} smaller {rest[0].role}s", sum(term.contribution for term in rest)))
    return steps


def _details(model: Model, terms: list[Term], words: Words) -> pd.DataFrame:
    def row(term: Term) -> dict[str, object]:
        if term.role == "factor":
            low, high = (item_names(model, end) for end in _ends(model, term, 2))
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
    base = [f"{term.contribution:+.3f}" for term in ordered if term.role not in PERSONAL]
    personal = [term for term in ordered if term.role in PERSONAL]
    products = _sum_of([rf"+({term.weight:.3f})({term.value:.3f})" for term in personal], 1 if len(personal) > 2 else 2)
    general = model.algorithm.formula
    if isinstance(model, NeighbourModel) and not model.predicts_ratings:
        general = r"x_{ui} = \sum_v s_{uv}" if model.by_users else r"x_{ui} = \sum_j s_{ij}"
        products = _sum_of([f"{term.contribution:+.3f}" for term in personal])
    elif isinstance(model, NeighbourModel):
        weight = sum(abs(term.weight) for term in personal)
        products = rf"\frac{{{products}}}{{{weight:.3f} + {model.algorithm.damping:g}}}"
    lines = [line for line, parts in ((_sum_of(base), base), (products, personal)) if parts]
    numbers = r" \\ &\quad + ".join(lines) or "0"
    if terms and terms[0].role == "fallback":
        return rf"\text{{fallback}} = {total:.3g}"
    left, right = general.split("=", 1)
    if not isinstance(model, BiasModel):
        right += "".join(rf" + \text{{{term.role}}}" for term in ordered if term.role in ("own past", "trend"))
    return rf"\small\begin{{aligned}}{left} &= {right} \\ &= {numbers} \\ &= {total:.3f}\end{{aligned}}"
