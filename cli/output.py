"""Results on standard output, as a table, CSV or JSON. Users' text stays text in each."""

import csv
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TextIO

from cli.terminal import UNPRINTABLE, printable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
INTERNAL = re.compile("cotide([A-Z_].*)?")


def plain(value: Any) -> Any:
    """A value from Neo4j in the types of JSON."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    from neo4j.graph import Entity, Path

    if isinstance(value, Entity):
        return {name: plain(item) for name, item in value.items() if not INTERNAL.fullmatch(name)}
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, Path):
        return [plain(node) for node in value.nodes]
    if hasattr(value, "iso_format"):
        return value.iso_format().replace(".000000000", "")
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.hex() if isinstance(value, bytes | bytearray) else str(value)


def sketch(value: Any) -> Any:
    """A path as one line of captions, for a table. Anything else is left as it is."""
    from neo4j.graph import Node, Path

    def caption(node: Node) -> str:
        kinds = ":".join(sorted(label for label in node.labels if not label.startswith("Cotide")))
        name = next((node[key] for key in ("label", "name", "text", "id") if key in node), "")
        epoch = f" in epoch {node['epoch']}" if kinds.endswith("State") and "epoch" in node else ""
        return f"({kinds} {as_text(plain(name))}{epoch})"

    if not isinstance(value, Path):
        return value
    line = caption(value.start_node)
    for edge, node in zip(value.relationships, value.nodes[1:], strict=True):
        line += (f"-[{edge.type}]->" if edge.end_node == node else f"<-[{edge.type}]-") + caption(node)
    return line


def as_text(value: Any) -> str:
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(as_text, value))
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def spreadsheet_cell(value: Any) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if type(value) in (int, float):
        return str(value)
    text = UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in "\t\r\n" else printable(found[0]), as_text(value)
    )
    return f"'{text}" if text.lstrip(" \n").startswith(FORMULA_STARTS) else text


def csv_writer(file: TextIO) -> Callable[[Iterable[Iterable[Any]]], None]:
    """A function that writes rows."""
    writer = csv.writer(file, lineterminator="\r\n")
    return lambda rows: writer.writerows(map(spreadsheet_cell, row) for row in rows)


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str) -> None:
    values = [[plain(sketch(value) if format == "table" else value) for value in row] for row in rows]
    if format == "json":
        objects = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in values)
        lines = (UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) for text in objects)
        print("[" + ",\n ".join(lines) + "]")
    elif format == "csv":
        csv_writer(sys.stdout)([columns, *values])
    elif columns:
        _print_table(columns, values)


def print_records(records: Sequence[Mapping[str, Any]], format: str) -> None:
    print_rows(list(records[0]) if records else [], (list(record.values()) for record in records), format)


def _print_table(columns: Sequence[str], rows: list[list[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: Any) -> Text:
        short = isinstance(value, float) and abs(value) < 1000
        return Text(
            f"{value:.4g}"
            if short
            else printable(as_text(round(value, 1) if isinstance(value, float) else value))
        )

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, column in enumerate(columns):
        numeric = all(isinstance(row[place], int | float | None) for row in rows)
        table.add_column(cell(column), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    # In a pipe a row stays on one line, for grep and its like.
    Console(width=None if sys.stdout.isatty() else 100_000).print(table)
