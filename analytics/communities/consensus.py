"""What several partitions of the same users agree on."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from analytics.arrays import Floats, normalised, one_hot


def consensus(memberships: list[Floats], weight: Floats, most: int) -> Floats:
    """Blocks that hold much the same users are joined, and each partition then votes for a user's block.

    A cut that only some partitions make is mostly noise, even where it fits the evidence best.
    """
    blocks = np.hstack(memberships)
    overlap = ((blocks * weight[:, None].astype(np.float32)).T @ blocks).astype(np.float64)
    if len(overlap) < 2:
        return blocks
    lengths = np.sqrt(overlap.diagonal()) + 1e-9
    distance = np.maximum(1 - overlap / np.outer(lengths, lengths), 0)[np.triu_indices(len(overlap), 1)]
    return normalised(blocks @ one_hot(fcluster(linkage(distance, "average"), most, "maxclust") - 1))
