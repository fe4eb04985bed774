"""Whether two groups of users are really two, judged on evidence that played no part in forming them."""

import numpy as np
from scipy.special import xlogy

from analytics.arrays import Flags, Floats, Ints, one_hot
from analytics.communities.evidence import Evidence
from analytics.communities.wording import word_field

SIGNIFICANT = 3.5  # standard errors
FREE_MIXING = 0.8  # ties between the groups, as a share of what chance gives
CLEAR_GAP = 4.0  # standard deviations; cutting one bell curve in two gives 2.7, and one flat spread 3.5
ENOUGH_WRITERS = 15
FEW_TIES = 0.1  # for each user
TELLING_TIES = 5.0  # that chance would put between two groups
COHESION = 0.7  # the share of their ties that groups keep among them, if they are one


class Contrast:
    """`distinct` and `same` are tables over pairs of groups; a pair may be neither. Label -1 is left out."""

    def __init__(self, evidence: Evidence, labels: Ints, count: int) -> None:
        membership = one_hot(labels, count)
        mixing, by_chance, apart = _link_contrast(evidence, membership)
        gap, differ, writers = _word_contrast(evidence, membership)
        free = (mixing >= FREE_MIXING) | (apart < SIGNIFICANT / 2)
        links_join = free & ((mixing - 0.5) * np.sqrt(2 * by_chance) > SIGNIFICANT)
        camps = (gap > CLEAR_GAP) & (differ > SIGNIFICANT)
        together = np.maximum(np.maximum(apart, differ), (apart + differ) / np.sqrt(2))
        # Any two sets of posts differ somewhat in their words, so links must agree unless the words leave
        # no doubt, or there are hardly any links.
        linked = evidence.degree.mean() > FEW_TIES
        backed = apart > SIGNIFICANT / 2 if linked else gap > CLEAR_GAP / 2
        self.distinct = camps | ((together > SIGNIFICANT) & backed & ~links_join)
        many = np.minimum.outer(writers, writers) >= ENOUGH_WRITERS
        alike = many & (together < SIGNIFICANT / 2) & (mixing >= FREE_MIXING)
        self.same = (links_join & ~camps) | (alike & (by_chance >= TELLING_TIES) if linked else alike)
        # Two groups that have each scattered also mix no less than chance would have it.
        if linked:
            self.same &= _cohesion(evidence, membership, self.same) >= COHESION


def _cohesion(evidence: Evidence, membership: Floats, mixed: Flags) -> Floats:
    """The share of two groups' ties that stay among them and any others with which both have mixed."""
    between = membership.T @ (evidence.ties @ membership)
    circle = (mixed | np.eye(len(mixed), dtype=bool)).astype(np.float32)
    kept, ends = (between * circle) @ circle, between.sum(axis=1)
    return (kept + kept.T) / (np.add.outer(ends, ends) + 1e-9)


def _link_contrast(evidence: Evidence, membership: Floats) -> tuple[Floats, Floats, Floats]:
    """Ties between two groups relative to chance, that chance number, and the shortfall's signed root G."""
    strengths = evidence.ties.data.astype(np.float64)
    # Unequal ties hold less information than their sum suggests.
    effective = strengths.sum() / max(float(strengths @ strengths), 1e-9)
    between = (membership.T @ (evidence.ties @ membership)).astype(np.float64) * effective
    inside = np.broadcast_to(between.diagonal()[:, None], between.shape)
    ends = inside + between
    total = np.maximum(ends + ends.T, 1e-9)
    by_chance = ends * ends.T / total
    own = xlogy(inside, inside * total / np.maximum(ends**2, 1e-18))
    statistic = own + own.T + 2 * xlogy(between, between / np.maximum(by_chance, 1e-18))
    apart = np.sign(by_chance - between) * np.sqrt(np.maximum(statistic, 0))
    return (between + 1e-3) / (by_chance + 1e-3), by_chance, apart


def _word_contrast(evidence: Evidence, membership: Floats) -> tuple[Floats, Floats, Floats]:
    """How far apart two groups' writers lie along the axis that favours one group's words over the other's.

    Returns that distance in standard deviations and in standard errors, and the writers in each group.
    """
    length = evidence.length[:, None]
    per_word = word_field(evidence, membership) / np.sqrt(length + 1)
    count = membership.shape[1]
    mean, variance, writers = np.zeros((count, count)), np.zeros((count, count)), np.zeros(count)
    for group in range(count):
        rows = per_word[(membership[:, group] > 0) & (evidence.length > 0)]
        writers[group] = len(rows)
        if len(rows) > 1:
            margins = rows[:, [group]] - rows
            mean[group], variance[group] = margins.mean(axis=0), margins.var(axis=0, ddof=1)
    distance = np.where(np.minimum.outer(writers, writers) > 2, mean + mean.T, 0)
    error = variance / np.maximum(writers - 1, 1)[:, None]
    gap = distance / np.sqrt((variance + variance.T) / 2 + 1e-9)
    return gap, distance / np.sqrt(error + error.T + 1e-9), writers
