"""Who is sent nothing, so that an experiment can show what the lists add."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class ControlGroup:
    share: float = 0.0
    seed: int = 0

    def holds(self, ids: np.ndarray) -> np.ndarray:
        """A mask that depends on the id and the seed alone, so nobody changes sides in next month's export."""
        return pd.util.hash_array(ids, hash_key=f"{self.seed:016}") / 2.0**64 < self.share


NO_CONTROL = ControlGroup()
