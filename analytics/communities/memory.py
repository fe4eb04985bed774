"""The evidence about communities that is carried from epoch to epoch."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from analytics.arrays import Flags, Ints, no_matrix, placed, positions
from analytics.communities.evidence import Evidence, entries
from analytics.epoch import Epoch

DECAY = 0.75
REPOST_WEIGHT = 8.0  # in other interactions; a repost agrees, where a mention may as well attack
OUTSIDER_WEIGHT = 2.0  # in words, of naming an account that never writes
FAINT = 0.05
# With this cap on each matrix, a late epoch costs what an early one did.
MOST_CARRIED = 2_000_000
MOST_WORDS = 30_000


@dataclass(frozen=True)
class CarriedEvidence:
    """Rows follow the model's list of known users, which only ever grows at its end."""

    words: list[str] = field(default_factory=list)
    ties: sparse.csr_array = field(default_factory=no_matrix)  # upper triangle
    counts: sparse.csr_array = field(default_factory=no_matrix)


@dataclass(frozen=True)
class Gathered:
    users: Ints  # places among the known users of those with any evidence, now or carried
    active: Flags
    words: list[str]
    now: Evidence
    past: Evidence

    def carried(self, whole: Evidence, known: int) -> CarriedEvidence:
        every_word = np.arange(len(self.words))
        ties = placed(_faded(sparse.triu(whole.ties, format="csr")), self.users, self.users, (known, known))
        return CarriedEvidence(
            self.words, ties, placed(_faded(whole.words), self.users, every_word, (known, len(every_word)))
        )


def _faded(matrix: sparse.csr_array) -> sparse.csr_array:
    matrix = entries(matrix, matrix.data * DECAY >= FAINT) * np.float32(DECAY)
    if matrix.nnz > MOST_CARRIED:
        # Most entries tie; a fixed jitter spreads the loss over all users.
        jitter = np.random.default_rng(0).random(matrix.nnz, np.float32)
        priority = matrix.data * (1 + jitter / 100)
        matrix = entries(matrix, priority > np.partition(priority, -MOST_CARRIED)[-MOST_CARRIED])
    return matrix


def gather(epoch: Epoch, place: Ints, known: int, carried: CarriedEvidence) -> Gathered:
    """`place` holds each of the epoch's users' place among the known users, or -1 if never active."""
    tokens, ties = epoch.tokens, _ties(epoch)
    present = np.zeros(known, bool)
    present[place[epoch.active]] = True
    involved = present.copy()
    involved[place[place >= 0]] = True
    involved[: carried.counts.shape[0]] |= np.diff(carried.counts.indptr) > 0
    involved[np.concatenate(carried.ties.nonzero())] = True
    users = np.flatnonzero(involved)
    row_of_known = np.append(np.where(involved, np.cumsum(involved) - 1, -1), -1)
    row = row_of_known[place]

    shape = (len(epoch.users), len(tokens.words))
    said = sparse.csr_array(
        (np.ones(len(tokens.ids), np.float32), (epoch.author[tokens.post], tokens.ids)), shape
    )
    said.data[:] = 1
    outsiders = np.flatnonzero(place < 0)
    said = sparse.hstack((said, OUTSIDER_WEIGHT * ties[:, outsiders]), format="csr")
    said_words = [*tokens.words, *(f"@{epoch.users[outsider]}" for outsider in outsiders)]

    words = _shared_words((said, said_words), (carried.counts, carried.words))
    square, wide = (len(users), len(users)), (len(users), len(words))
    past_ties = placed(carried.ties, row_of_known, row_of_known, square)
    return Gathered(
        users,
        present[users],
        words,
        Evidence(placed(ties, row, row, square), placed(said, row, positions(said_words, words), wide)),
        Evidence(
            (past_ties + past_ties.T).tocsr(),
            placed(carried.counts, row_of_known, positions(carried.words, words), wide),
        ),
    )


def _ties(epoch: Epoch) -> sparse.csr_array:
    """Reposts take weight from other ties and add none, so ties weigh as much against words in any data."""
    ties = epoch.ties()
    if not epoch.links.repost.any():
        return ties
    favoured = epoch.ties(np.where(epoch.links.repost, REPOST_WEIGHT, 1))
    return favoured * np.float32(ties.sum(dtype=np.float64) / max(favoured.sum(dtype=np.float64), 1e-30))


def _shared_words(*tables: tuple[sparse.csr_array, list[str]]) -> list[str]:
    """The most widely used words; one that a single user says once can tie nobody."""
    uses: dict[str, int] = {}
    for counts, words in tables:
        for word, users in zip(
            words, np.bincount(counts.indices, minlength=len(words)).tolist(), strict=True
        ):
            uses[word] = uses.get(word, 0) + users
    return sorted(
        sorted((word for word in uses if uses[word] > 1), key=lambda word: (-uses[word], word))[:MOST_WORDS]
    )
