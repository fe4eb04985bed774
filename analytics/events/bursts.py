"""Finding events with no words given: words that burst together in the same posts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analytics.arrays import Flags, Floats, Ints, top_indexes
from analytics.epoch import Epoch
from analytics.events.copies import best_distinct
from analytics.events.sampling import Sample, sample_epochs
from analytics.events.surprise import surprise

BASELINE_EPOCHS = 14
MIN_LIFT = 2.0
MIN_SURPRISE = 12.0
MIN_AUTHORS = 4.0
COMMON_WORDS = 200
BURSTING_WORDS = 300
MIN_AFFINITY = 1.5
MIN_AFFINITY_SURPRISE = 3.0
MIN_OVERLAP = 0.5
WORDS_TOGETHER = 2
TOP_WORDS = 20
SEEDS = 3
SEED_LIFT = 5.0
# An event lasts while it stands above its usual level by this part of its height.
SPAN_HEIGHT = 0.2
TELLING_PRIOR_WORDS = 10


@dataclass(frozen=True)
class DetectedEvent:
    words: list[str]  # the most surprising first
    seeds: list[str]  # the few to start tracking from
    score: float  # original posts on the event from start to end, beyond the usual number
    start: int  # epoch indexes; `end` is the event's last epoch
    peak: int
    end: int
    post_id: str  # a telling post of the peak epoch
    text: str


@dataclass(frozen=True)
class _Burst:
    """Words that burst together in one sample, the most surprising first."""

    place: int
    words: Ints
    evidence: Floats
    lift: Floats


@dataclass(frozen=True)
class _Course:
    """A burst followed through the samples, which `start`, `peak` and `end` index."""

    burst: _Burst
    score: float
    start: int
    peak: int
    end: int


def detect_events(epochs: Iterable[Epoch], count: int) -> list[DetectedEvent]:
    """Up to `count` events, the largest first. Reads the epochs once, one at a time."""
    words, samples = sample_epochs(epochs)
    if len(samples) < 2:
        return []
    bursts = [burst for place in range(len(samples)) for burst in _bursts(samples, place)]
    courses: list[_Course] = []
    for burst in sorted(bursts, key=lambda burst: -burst.evidence.sum()):
        if not any(_continues(burst, course, samples) for course in courses):
            courses.append(_course(burst, samples))
    ranked = sorted((course for course in courses if course.score > 0), key=lambda course: -course.score)
    return [_described(course, samples, words) for course in ranked[: max(count, 0)]]


def _baseline(samples: list[Sample], place: int) -> list[Sample]:
    """The epochs before; at the start of the data, where they say too little, those after as well."""
    before = samples[max(place - BASELINE_EPOCHS, 0) : place]
    if 4 * sum(map(len, before)) >= len(samples[place]):
        return before
    return before + samples[place + 1 : place + 1 + BASELINE_EPOCHS]


def _bursts(samples: list[Sample], place: int) -> Iterator[_Burst]:
    sample, baseline = samples[place], _baseline(samples, place)
    if not baseline:
        return
    seen, usual = sample.posts_by_word(), np.sum([other.posts_by_word() for other in baseline], axis=0)
    # When a great event ends, every ordinary word gains share. The median common word shows how much.
    common = top_indexes(usual, COMMON_WORDS)
    growth = max(seen.sum() / usual.sum(), float(np.median(seen[common] / usual[common])))
    lift = seen / (growth * (usual + 0.5))

    # An author's repeated uses are not independent: the design effect turns posts into authors.
    effect = sample.design_effect()
    evidence = surprise(seen, growth, usual, 1.0)
    bursting = (lift >= MIN_LIFT) & (seen >= MIN_AUTHORS * effect) & (evidence >= MIN_SURPRISE * effect**0.5)
    words = top_indexes(evidence * bursting, BURSTING_WORDS)
    for group in _groups(sample.holds, words):
        if len(group) >= WORDS_TOGETHER:
            top = words[group[:TOP_WORDS]]
            yield _Burst(place, top, evidence[top], lift[top])


def _groups(holds: sparse.csr_array, words: Ints) -> list[list[int]]:
    """Places in `words`, grouped by average linkage on how much more than by chance they share posts."""
    if not len(words):
        return []
    chosen = holds[:, words].astype(float)
    together = (chosen.T @ chosen).toarray()
    # A long post holds any two words more often, so chance is reckoned from the words around each use.
    around = chosen.T @ (np.diff(holds.indptr) - 1.0)
    chance = np.outer(around, around) / max(np.sum(np.diff(holds.indptr) * (np.diff(holds.indptr) - 1.0)), 1)
    groups = [[place] for place in range(len(words))]
    while True:
        affinity = together / (chance + 1)
        joinable = (affinity >= MIN_AFFINITY) & np.triu(np.ones(affinity.shape, bool), 1)
        if not joinable.any():
            return [sorted(group) for group in groups]
        first, second = divmod(int(np.argmax(affinity * joinable)), len(groups))
        groups[first] += groups.pop(second)
        together, chance = (_merged(table, first, second) for table in (together, chance))


def _merged(table: Floats, first: int, second: int) -> Floats:
    table[first] += table[second]
    table[:, first] += table[:, second]
    return np.delete(np.delete(table, second, axis=0), second, axis=1)


def _on_event(sample: Sample, words: Ints) -> Flags:
    return sample.words_held(words) >= WORDS_TOGETHER


def _continues(burst: _Burst, course: _Course, samples: list[Sample]) -> bool:
    """Whether the burst is part of an event already found: at its time, and in its words or posts."""
    if not course.start - 1 <= burst.place <= course.end + 1:
        return False
    if burst.evidence[np.isin(burst.words, course.burst.words)].sum() >= MIN_OVERLAP * burst.evidence.sum():
        return True
    own, known = (_on_event(samples[burst.place], words) for words in (burst.words, course.burst.words))
    return bool(np.sum(own & known) >= MIN_OVERLAP * own.sum())


def _course(burst: _Burst, samples: list[Sample]) -> _Course:
    posts = np.array([np.sum(_on_event(sample, burst.words)) for sample in samples])
    sizes = np.array([len(sample) for sample in samples])
    baseline = _baseline(samples, burst.place)
    usual = np.median([np.mean(_on_event(sample, burst.words)) for sample in baseline])
    # One standard error off the share keeps a thin epoch from being the peak by luck.
    height = (posts - np.sqrt(posts)) / sizes - usual
    start, end = _span(height, burst.place)
    peak = start + int(np.argmax(height[start : end + 1]))
    start, end = _span(height, peak)
    start, end = min(start, burst.place), max(end, burst.place)
    excess = (posts / sizes - usual) * [sample.population for sample in samples]
    return _Course(burst, float(excess[start : end + 1].sum()) if height[peak] > 0 else 0.0, start, peak, end)


def _span(height: Floats, place: int) -> tuple[int, int]:
    low = np.flatnonzero(height < SPAN_HEIGHT * height[place])
    return int(low[low < place].max(initial=-1)) + 1, int(low[low > place].min(initial=len(height))) - 1


def _described(course: _Course, samples: list[Sample], words: list[str]) -> DetectedEvent:
    burst, sample = course.burst, samples[course.peak]
    # A seed should mean the event wherever it occurs, so it must be rare at other times.
    specific = burst.words[burst.lift >= min(SEED_LIFT, burst.lift[:SEEDS].max() / 1.5)]
    scores = sample.holds[:, burst.words] @ np.sqrt(burst.evidence)
    post = best_distinct(sample.holds, scores / (np.diff(sample.holds.indptr) + TELLING_PRIOR_WORDS), 1)[0]
    return DetectedEvent(
        words=[words[word] for word in burst.words],
        seeds=[words[word] for word in specific[:SEEDS]],
        score=course.score,
        start=samples[course.start].epoch,
        peak=sample.epoch,
        end=samples[course.end].epoch,
        post_id=sample.post_ids[post],
        text=sample.texts[post],
    )
