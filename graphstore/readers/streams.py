"""The bytes and lines of a file, compressed or not."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from xopen import xopen

from graphstore.readers import limits
from graphstore.records import BadRow

HEAD_BYTES = 1 << 20


class Damaged(Exception):
    """The file cannot be read past some point. What came before it is good."""

    def bad_row(self, line: int) -> BadRow:
        return BadRow(line, f"the file is cut off or damaged here, and the rest is lost ({self})")


@contextmanager
def _open_bytes(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as packed, xopen(packed, "rb", threads=0) as file:
            yield file
    except Exception as error:  # each decompressor has its own errors, with no common base
        raise Damaged(error) from None


def head(path: Path) -> bytes:
    """The start of the content, from which its format is told."""
    start = bytearray()
    try:
        with _open_bytes(path) as file:
            while len(start) < HEAD_BYTES and (block := file.read1(8192)):
                start += block
    except Damaged:
        if not start:
            raise
    return bytes(start)


def pieces(path: Path, encoding: str, size: int) -> Iterator[str]:
    """The text line by line, with any line end as a line feed. A line longer than `size` comes in parts.

    Bytes that the encoding lacks become surrogates, so that they spoil their own row and no other.
    """
    with _open_bytes(path) as file, io.TextIOWrapper(file, encoding, "surrogateescape") as text:
        yield from iter(partial(text.readline, size), "")


def lines(path: Path, encoding: str) -> Iterator[str]:
    for number, line in enumerate(pieces(path, encoding, limits.RECORD_CHARACTERS + 1), 1):
        if len(line) > limits.RECORD_CHARACTERS:
            raise limits.record_too_large(number)
        yield line
