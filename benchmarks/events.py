"""Event tracking and detection beside simple baselines: python -m benchmarks.events --help"""

import argparse
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, product
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from analytics.arrays import Flags, Floats, positions, rows_at
from analytics.epoch import Epoch
from analytics.events.bursts import detect_events
from analytics.events.interest import Belief, update_interest
from analytics.events.tracking import EventFit, EventMemory, track_epoch
from analytics.periods import UNITS
from benchmarks.corpora import read_epochs
from benchmarks.diffusion import Plan, plant_diffusion

# Words that stand in for the truth on real data. Tracking never sees them. Model-labelled.
RELATED = {
    "ukraine": "putin russia russian kyiv zelensky zelenskyy nato invasion sanctions ukrainian ukrainians",
    "barrett": "amy coney judge scotus #scotus supreme court nominee nomination confirmation",
}
HIDDEN = 0.2
DRAWS = 3


def track(epochs: Sequence[Epoch], seed: str) -> list[EventFit]:
    memory, fits = EventMemory(), []
    for epoch in epochs:
        fit, memory = track_epoch(epoch, [seed], memory)
        fits.append(fit)
    return fits


def interest_of(users: list[str], fits: Sequence[EventFit]) -> Floats:
    """Epochs by users, with 0 for a user not yet known."""
    return np.array([rows_at(fit.interest, positions(users, fit.users)) for fit in fits])


def word_counts(users: list[str], epochs: Sequence[Epoch], words: list[str] | None = None) -> Floats:
    """Epochs by users: their uses of the words, or of all words."""
    rows = []
    for epoch in epochs:
        tokens = epoch.tokens
        counted = slice(None) if words is None else np.isin(tokens.ids, positions(words, tokens.words))
        counts = np.bincount(epoch.author[tokens.post[counted]], minlength=len(epoch.users))
        rows.append(rows_at(counts, positions(users, epoch.users)))
    return np.array(rows, float)


def word_shares(users: list[str], epochs: Sequence[Epoch], words: list[str]) -> Floats:
    return word_counts(users, epochs, words) / np.maximum(word_counts(users, epochs), 1)


def without_links(epochs: Sequence[Epoch]) -> list[Epoch]:
    unlinked = [replace(epoch, links=epoch.links.at(np.zeros(0, int))) for epoch in epochs]
    for old, new in zip(epochs, unlinked, strict=True):
        vars(new)["tokens"] = old.tokens  # the texts are the same, and tokenising is most of the work
    return unlinked


def without_posts(epoch: Epoch, users: list[str]) -> Epoch:
    """The epoch without these users' posts. Their links stay."""
    shown = (positions(epoch.users, users) < 0)[epoch.author]
    ids, texts = (list(compress(column, shown)) for column in (epoch.post_ids, epoch.texts))
    links = replace(epoch.links, post=np.full(len(epoch.links), -1))
    return Epoch(
        epoch.users, ids, texts, epoch.author[shown], links, np.argsort(np.argsort(epoch.by_time)[shown])
    )


def delayed(values: Floats) -> Floats:
    return np.concatenate((np.zeros_like(values[:1]), values[:-1]))


def correlation(estimate: Floats, truth: Floats) -> float:
    return float(np.corrcoef(estimate.ravel(), truth.ravel())[0, 1]) if estimate.std() > 0 else 0.0


def estimates(users: list[str], epochs: Sequence[Epoch], seed: str) -> dict[str, Floats]:
    alone = interest_of(users, track(without_links(epochs), seed))
    return {
        "cotide": interest_of(users, track(epochs, seed)),
        "no network": alone,
        "last epoch": delayed(alone),
        "keyword": word_shares(users, epochs, [seed, "#" + seed]),
    }


def hidings(shape: tuple[int, ...], draw: int) -> Iterator[tuple[str, Flags]]:
    hidden = np.random.default_rng(draw).random(shape) < HIDDEN
    yield "same fifth throughout", np.broadcast_to(hidden[0], shape)
    yield "new fifth each epoch", hidden


def hidden_fifth(
    users: list[str], epochs: Sequence[Epoch], seed: str, truth: Floats, known: Flags, draw: int
) -> Iterator[tuple[str, dict[str, float]]]:
    """Where posts were hidden: correlation with the truth, and distance from the estimate they give."""
    unhidden = interest_of(users, track(without_links(epochs), seed))
    for name, hidden in hidings(truth.shape, draw):
        shown = [
            without_posts(epoch, list(compress(users, row)))
            for epoch, row in zip(epochs, hidden, strict=True)
        ]
        found = estimates(users, shown, seed)
        del found["keyword"]  # there are no words to count
        writers = known & ~hidden
        mean = (found["no network"] * writers).sum(axis=1) / np.maximum(writers.sum(axis=1), 1)
        found["others' mean"] = np.broadcast_to(mean[:, None], truth.shape)
        scored = hidden & known
        yield name, {method: correlation(value[scored], truth[scored]) for method, value in found.items()}
        truths = within_epochs(truth, scored)
        yield (
            f"{name}, within epochs",
            {method: correlation(within_epochs(value, scored), truths) for method, value in found.items()},
        )
        errors = {method: np.abs(value - unhidden)[scored] for method, value in found.items()}
        yield f"{name}, RMS error", {method: np.sqrt(np.mean(error**2)) for method, error in errors.items()}
        yield f"{name}, mean error", {method: np.mean(error) for method, error in errors.items()}


def within_epochs(values: Floats, scored: Flags) -> Floats:
    """The scored values less their epoch's mean, which leaves only the differences between users."""
    centred = [
        row[chosen] - row[chosen].mean() for row, chosen in zip(values, scored, strict=True) if chosen.any()
    ]
    return np.concatenate(centred).round(12)


def print_means(results: Sequence[tuple[str, dict[str, float]]]) -> None:
    for name in dict(results):
        rows = [row for other, row in results if other == name]
        means = [f"{method} {np.mean([row[method] for row in rows]):.3f}" for method in rows[0]]
        print(f"  {name:<38}", "  ".join(means), flush=True)


def planted() -> None:
    for spread, unit, posts in product(("cascade", "smooth"), ("post", "word"), (8, 2)):
        print(f"Planted {spread}, drawn by {unit}, {posts} posts a user: correlation with the true interest")
        results = []
        for draw in range(DRAWS):
            world = plant_diffusion(Plan(spread=spread, unit=unit, posts=posts), draw)
            given = (world.users, world.epochs, world.seed_word)
            found = estimates(*given)
            results.append(("all posts", {name: correlation(found[name], world.interest) for name in found}))
            if posts == 8:
                results.extend(
                    hidden_fifth(*given, world.interest, np.ones(world.interest.shape, bool), draw)
                )
        print_means(results)


def corpus(path: Path, unit: str) -> None:
    labels = []
    epochs = []
    for period, epoch in read_epochs(path, unit):
        labels.append(period.label)
        epochs.append(epoch)
    print(f"{path.name} by {unit}: events (score, start, peak, end, words)")
    for event in detect_events(epochs, 10):
        print(
            f"  {event.score:6.0f}",
            *(labels[at] for at in (event.start, event.peak, event.end)),
            *event.words[:6],
        )
    users = sorted({epoch.users[user] for epoch in epochs for user in np.unique(epoch.author)})
    uses = {seed: word_counts(users, epochs, [seed]).sum() for seed in RELATED}
    if max(uses.values()):
        tracking(users, epochs, labels, max(uses, key=uses.__getitem__))


def tracking(users: list[str], epochs: list[Epoch], labels: list[str], seed: str) -> None:
    fits, related, words = track(epochs, seed), RELATED[seed].split(), word_counts(users, epochs)
    popularity = np.array([fit.popularity for fit in fits])
    occurs = [fit for fit in fits if fit.seed_posts]
    print(
        f"Tracking {seed}: peak {labels[int(popularity.argmax())]}, among the top ten words in",
        f"{sum(seed in fit.words[:10] for fit in occurs)} of the {len(occurs)} epochs where it occurs",
    )
    share, keyword = (
        word_counts(users, epochs, counted).sum(axis=1) / np.maximum(words.sum(axis=1), 1)
        for counted in (related, [seed, "#" + seed])
    )
    alone = np.array([fit.popularity for fit in track(without_links(epochs), seed)])
    series = {"cotide": popularity, "no network": alone, "last epoch": delayed(alone), "keyword": keyword}
    print("Correlation with the share of related words")
    truth, wrote = word_shares(users, epochs, related), words > 0
    found = estimates(users, epochs, seed)
    results = [
        ("popularity", {name: correlation(series[name], share) for name in series}),
        ("each writer's interest", {name: correlation(found[name][wrote], truth[wrote]) for name in found}),
    ]
    for draw in range(DRAWS):
        results.extend(hidden_fifth(users, epochs, seed, truth, wrote, draw))
    print_means(results)


def scale(users: int = 1_000_000, ties: int = 10_000_000) -> None:
    random = np.random.default_rng(0)
    ends = random.integers(users, size=(2, ties))
    sent = sparse.csr_array((random.uniform(1, 4, ties), (ends[0], ends[1])), (users, users))
    past = Belief(random.beta(0.5, 4, users), random.random(users))
    words = random.poisson(20, users)
    on_event = random.binomial(words, past.interest).astype(float)
    start = time.perf_counter()
    update_interest(past, (sent + sent.T).tocsr(), on_event, words - on_event)
    print(
        f"Interest model, {users:,} users and {ties:,} ties: {time.perf_counter() - start:.1f} s", flush=True
    )

    world = plant_diffusion(Plan(users=users // 2, epochs=2, onset=0, posts=2))
    memory = EventMemory()
    for epoch in world.epochs:
        start = time.perf_counter()
        _, memory = track_epoch(epoch, [world.seed_word], memory)
        print(
            f"Whole epoch with tokenising, {len(epoch.texts):,} posts, {len(epoch.users):,} users and",
            f"{len(epoch.links):,} links: {time.perf_counter() - start:.1f} s",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="With no arguments, scores tracking on planted diffusion.")
    parser.add_argument("corpora", nargs="*", type=Path, help=".csv.gz files of id, author, time, text")
    parser.add_argument("--epoch", choices=UNITS, default="week")
    parser.add_argument("--scale", action="store_true", help="time 1M users and 10M ties")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for path in arguments.corpora:
            corpus(path, arguments.epoch)
        if arguments.scale:
            scale()
        elif not arguments.corpora:
            planted()


if __name__ == "__main__":
    main()
