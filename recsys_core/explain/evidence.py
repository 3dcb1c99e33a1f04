"""Which of a user's liked items a recommendation resembles. It supports a score; it is not how one is made."""

import numpy as np

from recsys_core.explain.people import liked_items
from recsys_core.models import FactorModel, Model, unit_rows

_RELATED = 300


class Evidence:
    """Prepared once for a set of items, then asked for any number of users."""

    def __init__(self, model: Model, items: np.ndarray) -> None:
        self._model, self._items = model, np.unique(items)
        if isinstance(model, FactorModel):
            self._unit = unit_rows(model.h)
        else:
            self._related = model.related_items(self._items, _RELATED)

    def closest_liked(self, user: int, items: np.ndarray, n: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """Two arrays of items × at most n: liked items (-1 for none) and their similarities, closest first."""
        model = self._model
        liked = liked_items(
            model.known if model.newcomer is None else model.known.subset(model.newcomer.signs > 0), user
        )
        if isinstance(model, FactorModel):
            similarity = np.einsum("ik,jk->ij", self._unit[items], self._unit[liked]) * (items[:, None] != liked)
            candidates = np.broadcast_to(liked, similarity.shape)
        else:
            candidates, similarity = (part[np.searchsorted(self._items, items)] for part in self._related)
            similarity = similarity * np.isin(candidates, liked)
        best = np.argsort(-similarity, axis=1, kind="stable")[:, :n]
        similarity = np.take_along_axis(similarity, best, 1)
        return np.where(similarity > 0, np.take_along_axis(candidates, best, 1), -1), similarity
