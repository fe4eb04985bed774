"""Counts that outlast an epoch, kept by name because each epoch numbers its words and users afresh."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from scipy import sparse

from analytics.arrays import Floats, no_matrix, placed, positions, similarity

FAINT = 0.05
SHARE_SCALE = 1000.0  # shares are kept as counts of so many, lest small ones be dropped as faint


@dataclass(frozen=True)
class Ledger:
    """Names (words, users) by ids (of topics, communities)."""

    names: list[str] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    counts: sparse.csr_array = field(default_factory=no_matrix)

    @classmethod
    def of(cls, names: Sequence[str], ids: Sequence[int], counts: Floats | sparse.csr_array) -> "Ledger":
        """Faint counts are dropped, so that a ledger does not grow with the number of epochs."""
        kept = sparse.csr_array(counts, dtype=np.float32, copy=True)
        kept.data[kept.data < FAINT] = 0
        kept.eliminate_zeros()
        used = np.diff(kept.indptr) > 0
        return cls(list(compress(names, used)), list(ids), kept[np.flatnonzero(used)])

    def _arranged(self, names: Sequence[str], ids: Sequence[int]) -> sparse.csr_array:
        return placed(
            self.counts, positions(self.names, names), positions(self.ids, ids), (len(names), len(ids))
        )

    def read(self, names: Sequence[str], ids: Sequence[int]) -> Floats:
        """A dense table, with zeros for what is unknown."""
        return self._arranged(names, ids).toarray()

    def totals(self, ids: Sequence[int]) -> Floats:
        return np.append(self.counts.sum(axis=0, dtype=np.float64), 0)[positions(ids, self.ids)]

    def lengths(self, ids: Sequence[int]) -> Floats:
        """The Euclidean length of each id's counts, less what Poisson noise adds to it."""
        squares = self.counts.power(2).sum(axis=0)
        return np.append(np.sqrt(np.maximum(squares - self.counts.sum(axis=0), squares / 4)), 0)[
            positions(ids, self.ids)
        ]

    def updated(self, new: "Ledger", decay: float, resting: Sequence[int] = ()) -> "Ledger":
        """The new ids get their decayed counts plus the new ones, resting ids keep theirs, and others go."""
        names, ids = list(dict.fromkeys([*self.names, *new.names])), [*new.ids, *resting]
        kept = np.array([decay] * len(new.ids) + [1.0] * len(resting), np.float32)
        return Ledger.of(
            names, ids, self._arranged(names, ids).multiply(kept).tocsr() + new._arranged(names, ids)
        )

    def similarities(self, other: "Ledger", pairs: Sequence[tuple[int, int]]) -> list[float]:
        """1 − Jensen-Shannon for each pair of an id here and an id in the other ledger."""
        names = list(dict.fromkeys([*self.names, *other.names]))
        here = self._arranged(names, self.ids).tocsc()
        there = other._arranged(names, other.ids).tocsc()
        return [
            similarity(here[:, self.ids.index(id)].toarray(), there[:, other.ids.index(other_id)].toarray())
            for id, other_id in pairs
        ]
