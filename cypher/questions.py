"""The library of questions.

A file opens with comments, of which the first is its title, and then a WITH that gives each input a value
on a line of its own. So it runs as it stands in Browser, where an unset $parameter would be an error.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cypher

LAYOUT = re.compile(r"(?P<comments>(?://.*\n)+)(?:WITH\n(?P<inputs>(?:  .*\n)+))?(?P<body>(?s:.*))")
INPUT = re.compile(r"  (\S+) AS (\w+),? +// (.*)")


class Input(NamedTuple):
    default: str  # as Cypher
    meaning: str


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    text: str
    inputs: dict[str, Input]
    body: str

    @property
    def draws(self) -> bool:
        """Whether it returns paths, in one column called path."""
        return self.name.startswith("draw_")

    def bound(self, expressions: Mapping[str, str]) -> str:
        """The query with these Cypher expressions, such as $user, in place of its inputs' defaults."""
        values = [f"{expressions.get(name, own.default)} AS {name}" for name, own in self.inputs.items()]
        return f"WITH {', '.join(values)}\n{self.body}" if values else self.body


@cache
def library() -> dict[str, Question]:
    return {name: _read(name) for name in cypher.names("library")}


def _read(name: str) -> Question:
    text = cypher.load(f"library/{name}")
    parts = LAYOUT.fullmatch(text)
    assert parts, name
    inputs = {key: Input(default, meaning) for default, key, meaning in INPUT.findall(parts["inputs"] or "")}
    return Question(name, text.partition("\n")[0].removeprefix("// "), text, inputs, parts["body"])
