"""A corpus of posts as epochs in memory, for benchmarks of the models alone."""

import csv
import gzip
from datetime import datetime
from pathlib import Path

from analytics.epoch import Epoch
from analytics.periods import Calendar, Period
from graphstore.readers.mentions import links_in


def read_epochs(path: Path, unit: str) -> list[tuple[Period, Epoch]]:
    calendar = Calendar(unit)
    with gzip.open(path, "rt", newline="") as file:
        rows = [(datetime.fromisoformat(row["time"]), row) for row in csv.DictReader(file)]
    periods = calendar.periods(min(at for at, _ in rows), max(at for at, _ in rows))
    columns: list[list[list]] = [[[] for _ in range(7)] for _ in periods]
    for at, row in rows:
        ids, authors, texts, *link_columns = columns[calendar.number(at) - calendar.number(periods[0].start)]
        author = row["author"].casefold()
        ids.append(row["id"])
        authors.append(author)
        texts.append(row["text"])
        for link in links_in(row["text"]):
            values = (author, link.target.handle.casefold(), link.weight, row["id"])
            for column, value in zip(link_columns, values, strict=True):
                column.append(value)
    return [(period, Epoch.from_columns(*found)) for period, found in zip(periods, columns, strict=True)]
