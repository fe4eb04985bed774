"""Records a released cotide's graph, answers and export: python record.py FILE.json.gz

Run it with PYTHONPATH set to a checkout of the release.
"""

import gzip
import json
import sys
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from analytics.progress import Progress
from graphstore.database import connect
from graphstore.local.server import LocalServer
from tests.driving import Cotide
from tests.graph.corpus import COLUMNS, FIT, TRACK, with_reposts, write_table


def rows():
    """In the third week a cook goes over to the riders. One reply answers a post of the fourth."""
    moved = [
        (f"moved-{hour}", "cook1", f"2024-01-16T{hour:02}:00:00Z", f"saddle pedal gravel @rider{hour % 5}")
        for hour in range(24)
    ]
    waiting = ("early", "cook0", "2024-01-21T12:00:00Z", "garlic butter", "3-0")
    return [*((*row, "") for row in with_reposts(0, 1, 2) + moved), waiting]


def tagged(value):
    if isinstance(value, bytes | bytearray):
        return {"base64": b64encode(value).decode()}
    return {"datetime": value.to_native().isoformat()}


def record(folder):
    cotide = Cotide(folder)
    cotide.run("ingest", write_table(folder / "posts.csv", rows(), (*COLUMNS, "parent_id")))
    cotide.run(*FIT, "--model", "paper", "--run", "published")
    cotide.run(*FIT)
    cotide.run(*TRACK)
    cotide.run("select", "--topics", "2,4", "--communities", 3, "--epoch", "week", "--sweeps", 10)
    questions = [
        ["query", question["name"], *(["--param", f"run={run}"] if run else [])]
        for question in cotide.rows("query")
        for run in (None, "published")
        if run is None or "run" in question["parameters"]
    ]
    cotide.run("export", folder / "export", "--only", "csv")
    with connect(LocalServer(folder, Progress()).start()) as database, database.session() as session:
        nodes = session.run("MATCH (n) RETURN elementId(n), labels(n), properties(n)").values()
        edges = session.run("MATCH (a)-[r]->(b) RETURN elementId(a), elementId(b), type(r), properties(r)")
        place = {element: place for place, (element, *_) in enumerate(nodes)}
        return {
            "nodes": [node for _, *node in nodes],
            "edges": [[place[start], place[end], *edge] for start, end, *edge in edges.values()],
            "answers": [[question, cotide.rows(*question)] for question in questions],
            "export": {path.name: path.read_text("utf-8") for path in (folder / "export").glob("*.csv")},
        }


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        try:
            recorded = record(Path(name))
        finally:
            LocalServer(Path(name), Progress()).stop()
    text = json.dumps(recorded, default=tagged).replace(name, "")
    Path(sys.argv[1]).write_bytes(gzip.compress(text.encode(), mtime=0))
