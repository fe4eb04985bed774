"""One epoch's results as nodes and edges, before they are stored."""

import hashlib
import marshal
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from numpy.typing import NDArray

from graphstore.database import Row

# A node's count of edges to users and posts, and a digest for each of their types.
EDGES, DIGESTS = "cotideEdges", "cotideDigests"


def key(label: str, *parts: int) -> str:
    """Names a node among the results of one run or event."""
    return "/".join((label, *map(str, parts)))


class Edge(NamedTuple):
    start: str
    type: str
    end: str
    properties: Row


@dataclass(frozen=True)
class EdgeBatch:
    """Edges between one result node and many users or posts. Columns take far less memory than rows."""

    query: str
    node: str
    to_posts: bool
    ids: Sequence[str]  # of the users or posts
    names: Sequence[str]  # of the properties
    columns: Sequence[NDArray[Any]]  # a masked value is left unset

    @property
    def type(self) -> str:
        return self.query.upper()

    @cached_property
    def digest(self) -> str:
        # This version of the format gives equal bytes for equal values.
        values = marshal.dumps([list(self.ids), *(column.tolist() for column in self.columns)], 2)
        return f"{self.type} {hashlib.blake2b(values, digest_size=12).hexdigest()}"

    def at(self, places: list[int]) -> "EdgeBatch":
        ids = [self.ids[place] for place in places]
        return replace(self, ids=ids, columns=[column[places] for column in self.columns])

    def rows(self, elements: Mapping[str, str], size: int) -> Iterator[list[tuple[Any, ...]]]:
        """So many at a time. Each starts with the element id of its user or post."""
        for start in range(0, len(self.ids), size):
            part = slice(start, start + size)
            ends = map(elements.get, self.ids[part])
            yield list(zip(ends, *(column[part].tolist() for column in self.columns), strict=True))


@dataclass
class Subgraph:
    nodes: dict[str, Row] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    batches: list[EdgeBatch] = field(default_factory=list)

    def node(self, node: str, /, **properties: Any) -> str:
        self.nodes[node] = properties
        return node

    def edge(self, start: str, type: str, end: str, /, **properties: Any) -> None:
        self.edges.append(Edge(start, type, end, properties))

    def described_nodes(self) -> dict[str, Row]:
        """With what shows later whether their edges to users and posts have changed."""
        nodes = {node: dict(row) for node, row in self.nodes.items()}
        for batch in self.batches:
            row = nodes[batch.node]
            row[EDGES], row[DIGESTS] = (
                row.get(EDGES, 0) + len(batch.ids),
                [*row.get(DIGESTS, ()), batch.digest],
            )
        return nodes
