"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from analytics.errors import CotideError
from graphstore.readers import limits, streams
from graphstore.readers.columns import HEADER_WITHIN_ROWS, Header, Roles, find_header
from graphstore.readers.options import ReadOptions
from graphstore.readers.tables import Rows, Table
from graphstore.records import BadRow

FORMATS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", " ": "CSV with spaces"}
LINES_IN_A_ROW = 20_000
DIGITS_AS_ZEROS = str.maketrans("123456789", "0" * 9)

csv.field_size_limit(limits.RECORD_CHARACTERS)


def open_table(path: Path, head: bytes, options: ReadOptions) -> Table:
    encoding = options.encoding or _encoding(head)
    top = re.split(r"\r\n?|\n", head.decode(encoding, "replace"), maxsplit=HEADER_WITHIN_ROWS)
    top = top[:HEADER_WITHIN_ROWS]
    top[0] = top[0].lstrip("\ufeff")
    flags = options.named_columns().values()
    if flags and all(flag.isdecimal() for flag in flags):
        skip, separator, header = _numbered_columns(top)
    else:
        readings = [(line, separator) for separator in FORMATS for line in range(len(top))]
        # With spaces, a title such as "source and target by time" would pass for a header.
        readings = [(line, mark) for line, mark in readings if mark != " " or line == 0]
        position, header = find_header((_split(top[line], mark) for line, mark in readings), options)
        skip, separator = readings[position][0] + 1, readings[position][1]
    name = FORMATS[separator] + ("" if encoding == "utf_8" else f" ({encoding})")
    return Table(name, header, partial(_rows, path, encoding, separator, skip, header), separator != ";")


def _encoding(head: bytes) -> str:
    end = head.rfind(b"\n") + 1  # the head may stop inside a character; in UTF-16 a line end has two bytes
    whole_lines = head[: end + (end % 2 and head[end : end + 1] == b"\0")] or head
    best = from_bytes(
        whole_lines, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    return best.encoding if best else "utf_8"


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])[: limits.COLUMNS]


def _numbered_columns(top: list[str]) -> tuple[int, str, Header]:
    """For a file with no header, whose columns the flags give as 1, 2, 3."""
    skip = next((n for n, line in enumerate(top) if line.strip() and line[0] not in "#%"), 0)
    separator = next((mark for mark in FORMATS if len(_split(top[skip], mark)) >= 3), ",")
    return skip, separator, Header(range(1, len(_split(top[skip], separator)) + 1))


def _rows(path: Path, encoding: str, separator: str, skip: int, header: Header, roles: Roles) -> Rows:
    """After a row that does not parse, reading resumes on its second line, so it takes no other row along."""
    lines = islice(streams.lines(path, encoding), skip, None)
    width = max(place for place, name in enumerate(header.names) if name) + 1
    taken: list[str] = []
    again: deque[str] = deque()
    number, repeated = skip + 1, 0
    damage: list[streams.Damaged] = []

    def feed() -> Iterator[str]:
        size = 0
        try:
            for source in (_drained(again), lines):
                for line in source:
                    size = size + len(line) if taken else 0
                    taken.append(line)
                    if size and (size > limits.RECORD_CHARACTERS or len(taken) > LINES_IN_A_ROW):
                        raise csv.Error
                    yield line.lstrip("\ufeff") if line[0] == "\ufeff" else line
        except streams.Damaged as error:
            damage.append(error)

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                fits = len(cells) == width or (len(cells) > width and not "".join(cells[width:]).strip())
                if len(taken) > 1 and (not fits or _holds_rows(cells, separator, roles["time"])):
                    raise csv.Error
                if fits:
                    yield number, cells
                elif "".join(cells).strip():
                    yield BadRow(number, f"{len(cells)} cells, where the header has {width}")
                number += len(taken)
                taken.clear()
            break
        except csv.Error:
            cells = taken[0].rstrip("\n").split(separator)
            if len(cells) == width and _quotes_are_text(cells):
                yield number, cells
            else:
                yield BadRow(number, 'a quote (") is not closed, or is not doubled inside a quoted cell')
            again.extendleft(reversed(taken[1:]))
            number, repeated = number + 1, repeated + len(taken)
            taken.clear()
            if repeated > 50 * (LINES_IN_A_ROW + number):
                raise CotideError(
                    f"quotes are left open all the way to line {number}: save it as CSV again"
                ) from None
    if damage:
        yield damage[0].bad_row(number)


def _drained(lines: deque[str]) -> Iterator[str]:
    while lines:
        yield lines.popleft()


def _holds_rows(cells: list[str], separator: str, time_place: int) -> bool:
    """Whether a cell holds rows of this table, as it does when one stray quote closes another."""
    for cell in cells:
        if "\n" in cell and cell.count(separator) >= time_place:
            for line in cell.split("\n")[1:]:
                parts = line.split(separator, time_place + 1)
                if len(parts) > max(time_place, 1) and _same_shape(parts[time_place], cells[time_place]):
                    return True
    return False


def _same_shape(one: str, other: str) -> bool:
    return len(one) == len(other) >= 8 and one.translate(DIGITS_AS_ZEROS) == other.translate(DIGITS_AS_ZEROS)


def _quotes_are_text(cells: list[str]) -> bool:
    """For a writer that quotes nothing, as is usual in TSV: `"Yes" she said` is then the cell itself."""
    return all(
        cell.count('"') % 2 == 0 and not (cell.startswith('"') and cell.rstrip().endswith('"'))
        for cell in cells
    )
