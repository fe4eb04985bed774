"""Opens a file as a source of records."""

import csv
import gzip
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from graphstore.readers.mentions import links_in
from graphstore.readers.options import ReadOptions
from graphstore.records import Account, BadRow, Link, Record, Source


def _records(rows: Iterable[dict[str, Any]], names: dict[str, str]) -> Iterator[Record | BadRow]:
    for line, row in enumerate(rows, 1):
        cells = {**row, **{role: row.get(name) for role, name in names.items()}}
        try:
            moment = datetime.fromisoformat(cells["time"])
            at = round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1e6)
            key = str(cells.get("id", f"row:{line}"))
            if "target" in cells:
                weight = float(cells.get("weight", 1))
                link = Link(cells.get("kind", "link"), Account(cells["target"]), None, weight)
                yield Record(key, Account(cells["source"]), at, None, (link,))
            else:
                yield Record(key, Account(cells["author"]), at, cells["text"], links_in(cells["text"]))
        except (KeyError, ValueError) as error:
            yield BadRow(line, str(error))


@contextmanager
def open_source(path: Path, options: ReadOptions) -> Iterator[Source]:
    names = options.named_columns()
    with gzip.open(path, "rt", newline="") if path.suffix == ".gz" else path.open(newline="") as file:
        if ".jsonl" in path.suffixes:
            yield Source("JSON Lines", names, _records(map(json.loads, file), names))
        else:
            yield Source("CSV", names, _records(csv.DictReader(file), names))
