"""Graphs that a released cotide wrote, each from `with_reposts(0, 1)` by FIT and TRACK."""

import gzip
import json
from base64 import b64decode
from datetime import datetime
from pathlib import Path

import pytest

from graphstore.schema import FORMAT
from tests.graph.corpus import FIT, TRACK, with_reposts
from tests.graph.snapshots import snapshot, visible_results

GRAPHS = Path(__file__).parent / "released"
RESTORE = """
    UNWIND $nodes AS row CREATE (node:$(row[0])) SET node = row[1]
    WITH collect(node) AS nodes UNWIND $edges AS row
    WITH nodes[row[0]] AS start, nodes[row[1]] AS end, row
    CREATE (start)-[edge:$(row[2])]->(end) SET edge = row[3]
"""


def typed(value):
    if value.keys() == {"datetime"}:
        return datetime.fromisoformat(value["datetime"])
    return b64decode(value["base64"]) if value.keys() == {"base64"} else value


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_released_graph_is_kept_and_continued(format, cotide, load, cypher, database):
    path = GRAPHS / f"format-{format}.json.gz"
    cypher(RESTORE, **json.loads(gzip.decompress(path.read_bytes()), object_hook=typed))
    released = visible_results(snapshot(database))
    assert load(with_reposts(0, 1, 2))["posts"] == 60
    for job in (FIT, TRACK):
        assert "Fitted 1 of 3 epochs" in cotide.run(*job).err
    assert visible_results(snapshot(database), epochs=2) == released
    continued = cypher(
        """MATCH (before {epoch: 1})-[:STATE_OF]->(one)<-[:STATE_OF]-(after {epoch: 2})
        WHERE (before)-[:EVOLVES_TO]->(after) RETURN DISTINCT labels(one)[0]"""
    )
    assert set(continued) == {("Topic",), ("Community",), ("Event",)}
