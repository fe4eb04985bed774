"""Starting partitions: k-means on a spectral embedding of links beside one of words."""

import warnings

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq

from analytics.arrays import Floats, Ints
from analytics.communities.evidence import Evidence

POWER_STEPS = {"links": 12, "words": 3}
SPARE_DIMENSIONS = 6
KMEANS_SAMPLE = 5000
KMEANS_STARTS = 3


def embed(evidence: Evidence, dimensions: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Each user's place by links and by words; users with little evidence stay near the origin."""
    # Adding the mean degree keeps dangling chains of users from taking the leading directions.
    scale = sparse.diags_array(
        (1 / np.sqrt(evidence.degree + evidence.degree.mean() + 1e-9)).astype(np.float32)
    )
    ties = (scale @ evidence.ties @ scale).tocsr()
    # The shift favours groups that link within over groups that link across.
    by_links = _leading(
        ties + sparse.eye_array(len(evidence), dtype=np.float32) / 2, dimensions, "links", random
    )

    words = evidence.words.copy()
    users_of_word = np.bincount(words.indices, minlength=words.shape[1])
    words.data = (np.sqrt(words.data) * np.log((len(evidence) + 1) / users_of_word[words.indices])).astype(
        np.float32
    )
    norms = np.sqrt(words.power(2).sum(axis=1))
    words = (sparse.diags_array((1 / (norms + norms.mean() / 4 + 1e-9)).astype(np.float32)) @ words).tocsr()
    by_words = _leading(words, dimensions, "words", random)
    return by_links * (evidence.degree > 0)[:, None], by_words * (norms > 0)[:, None]


def _leading(matrix: sparse.csr_array, dimensions: int, kind: str, random: np.random.Generator) -> Floats:
    """Leading left singular vectors by subspace iteration, which unlike Lanczos never fails to return."""
    basis = random.standard_normal((matrix.shape[0], dimensions + SPARE_DIMENSIONS), np.float32)
    for _ in range(POWER_STEPS[kind]):
        basis = _orthonormal(matrix @ (matrix.T @ basis))
    projected = matrix.T @ basis
    _, directions = np.linalg.eigh((projected.T @ projected).astype(np.float64))
    return basis @ directions[:, ::-1][:, :dimensions].astype(np.float32)


def _orthonormal(vectors: Floats) -> Floats:
    wide = vectors.astype(np.float64)
    values, directions = np.linalg.eigh(wide.T @ wide)
    kept = values > 1e-10 * values.max(initial=0)
    return vectors @ (directions[:, kept] / np.sqrt(values[kept])).astype(np.float32)


def _on_sphere(points: Floats) -> Floats:
    norms = np.linalg.norm(points, axis=1, keepdims=True)
    return points / (norms + norms.mean() / 10 + 1e-12)


def cluster(
    by_links: Floats, by_words: Floats, emphasis: float, count: int, random: np.random.Generator
) -> Ints:
    """The tightest of a few k-means partitions, with at most `count` parts. `emphasis` weighs the words."""
    points = np.hstack((_on_sphere(by_links), emphasis * _on_sphere(by_words)))
    sample = points[random.permutation(len(points))[:KMEANS_SAMPLE]].astype(np.float64)
    count = min(count, len(np.unique(sample.round(4), axis=0))) if sample.size else 1
    if count == 1:
        return np.zeros(len(points), np.int64)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an empty cluster is only a smaller partition
        tried = [kmeans2(sample, count, iter=15, minit="++", rng=random)[0] for _ in range(KMEANS_STARTS)]
    centres = min(tried, key=lambda centres: float((vq(sample, centres)[1] ** 2).sum()))
    return vq(points.astype(np.float64), centres)[0].astype(np.int64)
