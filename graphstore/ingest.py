"""Records into the graph, a batch to a transaction. What is already there is left as it is."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import cycle
from typing import NamedTuple

from graphstore.accounts import Accounts, User
from graphstore.database import BATCH, Transaction, batches
from graphstore.lock import LANES, Writer
from graphstore.records import Record, split_time

DATA_LOCK = "the posts"
BATCH_CHARACTERS = 16_000_000 // LANES
SAME_TIME = 60_000_000  # some exports round times to the minute


class Entry(NamedTuple):
    """A record with its accounts resolved: each link's target is a user, or None if it names a post."""

    record: Record
    author: User
    targets: list[User | None]


class Interaction(NamedTuple):
    source: str
    target: str
    kind: str
    weight: float
    post: str | None
    row: str | None  # identifies an interaction that has no post
    at: int


def ingest(writer: Writer, accounts: Accounts, records: Iterable[Record]) -> Counter[str]:
    """Counts of new "users", "posts" and "interactions", and of "known", "differing" and "clashing" posts."""
    counts: Counter[str] = Counter()
    moved: dict[str, str] = {}  # the stored ids of clashing posts, by their ids in these records
    # Neo4j spends one core on a transaction, so a batch is begun while the one before is committed.
    storing: deque[tuple[set[str], Future[Counter[str]]]] = deque()
    with ThreadPoolExecutor(LANES) as pool:
        for lane, batch in zip(cycle(range(LANES)), _batched(records)):
            entries, ids = _entries(accounts, batch), {record.id for record in batch}
            # A batch must find in the graph any earlier record that has one of its ids.
            while len(storing) == LANES or any(not ids.isdisjoint(earlier) for earlier, _ in storing):
                counts += storing.popleft()[1].result()
            counts["users"] += accounts.save(writer, lane)
            work = partial(_store, entries=entries, moved=moved)
            storing.append((ids, pool.submit(writer.writing, work, lane)))
        for _, stored in storing:
            counts += stored.result()
    counts["interactions"] += _resolve_waiting(writer, moved)
    return counts


def _batched(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    rows = characters = 0
    for record in records:
        batch.append(record)
        rows += 1 + len(record.links)
        characters += len(record.text or "")
        if rows >= BATCH // LANES or characters >= BATCH_CHARACTERS:
            yield batch
            batch, rows, characters = [], 0, 0
    if batch:
        yield batch


def _entries(accounts: Accounts, records: list[Record]) -> list[Entry]:
    return [
        Entry(
            record,
            accounts.author(record.author, record.at),
            [accounts.named(link.target) if link.target else None for link in record.links],
        )
        for record in records
    ]


def _store(transaction: Transaction, entries: list[Entry], moved: dict[str, str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    posts, known = _save_posts(
        transaction, [entry for entry in entries if entry.record.text is not None], counts, moved
    )
    rows = [entry for entry in entries if entry.record.text is None]
    links, waiting = _links_of([*posts, *rows])
    counts["interactions"] = _save_links(transaction, links, known)
    if waiting:
        transaction.run("ingest/create_waiting", links=waiting)
    return counts


def _save_posts(
    transaction: Transaction, entries: list[Entry], counts: Counter[str], moved: dict[str, str]
) -> tuple[list[Entry], set[str]]:
    """The entries under the ids that they are stored by, and the ids that were stored before."""
    if not entries:
        return [], set()
    found = transaction.value("ingest/stored_posts", ids=[entry.record.id for entry in entries])
    stored = {id: rest for id, *rest in found}
    known = set(stored)
    by_author = defaultdict(list)
    saved, clashing = [], []
    for entry in entries:
        record, author = entry.record, entry.author.element
        if record.id not in stored:
            stored[record.id] = [author, record.at, record.text]
            by_author[author].append((record.id, record.text, *split_time(record.at)))
            counts["posts"] += 1
        else:
            first_author, at, text = stored[record.id]
            agreeing = (author == first_author) + (text == record.text)
            agreeing += at is not None and abs(at - record.at) <= SAME_TIME
            if agreeing < 2:
                moved[record.id] = _distinct_id(entry)
                clashing.append(entry._replace(record=record._replace(id=moved[record.id])))
                continue
            counts["known"] += 1
            counts["differing"] += agreeing < 3
            if author != first_author:
                continue
        saved.append(entry)
    created = sum(map(len, by_author.values()))
    transaction.create("ingest/create_posts", created, authors=list(by_author.items()))
    counts["clashing"] += len(clashing)
    renamed, known_renamed = _save_posts(transaction, clashing, counts, moved)
    return saved + renamed, known | known_renamed


def _distinct_id(entry: Entry) -> str:
    """Two files that each number their rows from 1 hold different posts, and both are kept."""
    record = entry.record
    return f"{record.id}~{_digest(entry.author.id, record.at, record.text)[:12]}"


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


def _links_of(entries: list[Entry]) -> tuple[list[Interaction], list[tuple[object, ...]]]:
    """Links to users, and links that name only a post."""
    links: list[Interaction] = []
    waiting: list[tuple[object, ...]] = []
    for record, author, targets in entries:
        post, row = (None, record.id) if record.text is None else (record.id, None)
        for link, target in zip(record.links, targets, strict=True):
            if target is None:
                key = _digest(record.id, author.id, link.kind, link.parent)
                waiting.append(
                    (
                        key,
                        link.parent,
                        author.element,
                        link.kind,
                        link.weight,
                        post,
                        row,
                        *split_time(record.at),
                    )
                )
            elif target is not author or post is None:
                assert author.element
                assert target.element
                links.append(
                    Interaction(author.element, target.element, link.kind, link.weight, post, row, record.at)
                )
    return links, waiting


def _save_links(transaction: Transaction, links: Sequence[Interaction], known_posts: set[str]) -> int:
    """Only posts stored before can have links already, so the others need no look-up."""
    rows = list({link.row for link in links if link.row})
    seen = set()
    if known_posts or rows:
        seen = set(map(tuple, transaction.value("ingest/stored_links", posts=list(known_posts), rows=rows)))
    by_source = defaultdict(list)
    for source, target, kind, weight, post, row, at in links:
        if (key := (post or row, kind, source, target)) not in seen:
            seen.add(key)
            by_source[source].append((target, kind, weight, post, row, *split_time(at)))
    created = sum(map(len, by_source.values()))
    if created:
        transaction.create("ingest/create_links", created, sources=list(by_source.items()))
    return created


def _resolve_waiting(writer: Writer, moved: dict[str, str]) -> int:
    """Link each waiting reply whose parent has arrived to that parent's author."""

    def work(transaction: Transaction, replies: Sequence[tuple[str, str]]) -> int:
        [found] = transaction.run("ingest/waiting_links", replies=replies)
        links = [link for link in map(Interaction._make, found["links"]) if link.source != link.target]
        created = _save_links(transaction, links, {link.post for link in links if link.post})
        # Last, since every later look-up in an index would copy the list of all that was deleted.
        transaction.run("ingest/delete_waiting", elements=found["resolved"])
        return created

    ready = [
        (reply, moved.get(parent, parent)) for reply, parent in writer.database.value("ingest/resolvable")
    ]
    return sum(writer.writing(partial(work, replies=replies)) for replies in batches(ready))
