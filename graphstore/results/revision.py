"""The changes that turn stored result nodes into new ones of the same key, so that only those are written."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from graphstore import database as limits
from graphstore.database import Database, Row, Transaction, batches
from graphstore.results.subgraph import DIGESTS, EDGES, Edge, EdgeBatch

# All the changes are made in one transaction. A node whose edges would take it past so many batches is
# replaced instead, which needs no large transaction.
MOST_BATCHES = 5


class StoredNode(NamedTuple):
    element: str
    epoch: int  # the first that it belongs to
    edges: int = 0  # to users and posts


class Revision:
    def __init__(self, database: Database, former: dict[str, StoredNode]) -> None:
        self._database = database
        self.former = former  # the stored nodes that have not been kept so far
        self.kept: dict[str, str] = {}  # element ids by key
        self._changed_nodes: list[tuple[str, Row]] = []
        self._changed_edges: list[tuple[str, Row]] = []
        self._stale_edges: list[str] = []
        self._room = MOST_BATCHES * limits.BATCH

    def keep(self, nodes: Mapping[str, Row], edges: Sequence[EdgeBatch]) -> list[EdgeBatch]:
        """Keeps those of the nodes that it can. Returns the edges to users and posts that they still lack."""
        by_node = defaultdict(list)
        for batch in edges:
            by_node[batch.node].append(batch)
        known = [node for node in nodes if node in self.former]
        stored = self._database.value(
            "results/stored_nodes", elements=[self.former[n].element for n in known]
        )
        differing, room = [], self._room
        for node, properties in zip(known, stored, strict=True):
            changes = _changes(properties, nodes[node])
            # A community that now ends here has no batch of members, against which to find the stale ones.
            if changes is None or len(properties.get(DIGESTS, ())) != len(by_node[node]):
                continue
            is_whole = self.former[node].edges == properties.get(EDGES, 0)
            same = set(properties.get(DIGESTS, ())) if is_whole else set()
            unlike = [batch for batch in by_node[node] if batch.digest not in same]
            at_worst = self.former[node].edges + nodes[node].get(EDGES, 0) if unlike else 0
            if at_worst <= room:
                room -= at_worst
                differing += unlike
                self.kept[node] = self.former.pop(node).element
                self._changed_nodes += [(self.kept[node], changes)] if changes else []
        queries = dict.fromkeys(batch.query for batch in differing)
        return [
            missing
            for query in queries
            for missing in self._compare([batch for batch in differing if batch.query == query])
        ]

    def _compare(self, alike: list[EdgeBatch]) -> list[EdgeBatch]:
        """For batches of one type of edge."""
        names, lacking = alike[0].names, []
        states = [self.kept[batch.node] for batch in alike]
        stored = self._database.value("results/stored_edges", states=states, type=alike[0].type, names=names)
        before = len(self._changed_edges) + len(self._stale_edges)
        for batch, edges in zip(alike, stored, strict=True):
            places = {id: place for place, id in enumerate(batch.ids)}
            rows = list(map(list, zip(*(column.tolist() for column in batch.columns), strict=True)))
            for id, element, values in edges:
                if (place := places.pop(id, None)) is None:
                    self._stale_edges.append(element)
                elif values != rows[place]:
                    self._changed_edges.append((element, dict(zip(names, rows[place], strict=True))))
            lacking.append(batch.at(list(places.values())))
            self._room -= len(places)
        self._room -= len(self._changed_edges) + len(self._stale_edges) - before
        return lacking

    def lacking(self, edges: Sequence[Edge]) -> list[Edge]:
        """Of all the new edges between result nodes, those that are not stored. Call it once, at the end."""
        wanted = {edge[:3]: edge for edge in edges}
        keys = {element: node for node, element in self.kept.items()}
        for elements in batches(list(keys)):
            for start, type, end, element, stored in self._database.value("results/links", elements=elements):
                if end not in keys:
                    continue
                if (edge := wanted.pop((keys[start], type, keys[end]), None)) is None:
                    self._stale_edges.append(element)
                elif any(stored.get(name) != value for name, value in edge.properties.items()):
                    self._changed_edges.append((element, edge.properties))
        return list(wanted.values())

    def apply(self, transaction: Transaction) -> None:
        for query, rows in (("change_nodes", self._changed_nodes), ("change_edges", self._changed_edges)):
            for some in batches(rows):
                transaction.run(f"results/{query}", rows=some)
        for elements in batches(self._stale_edges):
            transaction.run("results/delete_edges", elements=elements)


def _changes(stored: Row, wanted: Row) -> dict[str, Any] | None:
    """None if the node stands for another time, or if it is unclear which of its properties are cotide's."""
    own = {name: value for name, value in wanted.items() if value is not None}
    is_named = "cotideModelLabel" in stored
    # As results/create_drafts and names/show count them.
    if stored.get("cotideProperties") != len(own) + 2 + is_named or not own.keys() <= stored.keys():
        return None
    if "start" in own and stored["start"] != own["start"]:
        return None
    if "label" in own:
        # A name, and a label that someone has edited, stay.
        label = own.pop("label")
        own["cotideModelLabel" if is_named else "cotideLabel"] = label
        if not is_named and stored["label"] == stored.get("cotideLabel"):
            own["label"] = label
    return {name: value for name, value in own.items() if stored.get(name) != value}
