"""Where the words, phrases and hashtags that name an event occur."""

import html
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex
from scipy import sparse

from analytics.arrays import Ints
from analytics.epoch import Epoch
from analytics.errors import CotideError
from analytics.text import NOT_PROSE, UNSPACED

_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_ADDRESS = regex.compile(r"^@\S+$|://")
_SPACED_LETTER = rf"[\w--{UNSPACED.pattern}]"
_GAP = r"[\s\-‐–,]"


def _folded(text: str) -> str:
    """The text as the tokeniser sees it."""
    plain = unicodedata.normalize("NFKC", html.unescape(text))
    return plain.replace("İ", "i").replace("’", "'").lower()


def clean_seeds(seeds: Sequence[str]) -> list[str]:
    """Each seed in the spelling that is matched and shown."""
    if not seeds:
        raise CotideError("an event needs a seed: give at least one word, phrase or hashtag")
    cleaned = [" ".join(_folded(seed).split()).strip("\"'“”‘ ") for seed in seeds]
    for seed, clean in zip(seeds, cleaned, strict=True):
        if not _LETTER_OR_DIGIT.search(clean):
            raise CotideError(f"the seed {seed!r} has no letter or digit: give a word, phrase or hashtag")
        if _ADDRESS.search(clean):
            raise CotideError(f"the seed {seed!r} is a handle or an address: give a word, phrase or hashtag")
    return cleaned


class SeedFinder:
    """Finds clean seeds in one epoch: among its tokens where that is enough, otherwise in its texts."""

    def __init__(self, epoch: Epoch) -> None:
        self._epoch = epoch

    def spellings(self, seed: str) -> list[int]:
        """The words of the epoch that are this seed: "covid", "#covid" and "covid-19" for "covid"."""
        words = self._epoch.tokens.words
        found: list[int] = []
        for stem in dict.fromkeys((seed, "#" + seed.removeprefix("#").replace(" ", ""))):
            found.extend(range(bisect_left(words, stem), bisect_left(words, stem + "\0")))
            found.extend(range(bisect_left(words, stem + "-"), bisect_left(words, stem + ".")))
        return found

    def counts(self, seeds: Sequence[str]) -> sparse.csr_array:
        """Posts by seeds: how often each post uses each seed."""
        uses = [self._posts_using(seed) for seed in seeds]
        post = np.concatenate(uses)
        seed = np.repeat(np.arange(len(seeds)), [len(found) for found in uses])
        return sparse.csr_array((np.ones(len(post)), (post, seed)), (len(self._epoch.texts), len(seeds)))

    def _posts_using(self, seed: str) -> Ints:
        """A post for each use of the seed."""
        tokens = self._epoch.tokens
        spellings = self.spellings(seed)
        # Scripts without spaces are cut into words by context, so their tokens may hide the seed.
        if any(tokens.words[word] == seed for word in spellings) and not UNSPACED.search(seed):
            return tokens.post[np.isin(tokens.ids, spellings)]
        pattern = _pattern(seed)
        clue = max(seed.split(), key=len)
        posts = [
            post
            for post, text in enumerate(self._texts)
            if clue in text
            for match in pattern.finditer(text)
            if _in_prose(text, *match.span())
        ]
        return np.array(posts, np.int64)

    @cached_property
    def _texts(self) -> list[str]:
        return [_folded(text) for text in self._epoch.texts]


def _pattern(seed: str) -> regex.Pattern[str]:
    pieces = [regex.escape(piece) for piece in seed.split()]
    phrase = (_GAP + ("*" if UNSPACED.search(seed) else "+") + "#?").join(pieces)
    before = "" if UNSPACED.match(seed[0]) else f"(?<!{_SPACED_LETTER})"
    after = "" if UNSPACED.match(seed[-1]) else f"(?!{_SPACED_LETTER})"
    return regex.compile(f"{before}(?:{phrase}|#{''.join(pieces)}){after}", regex.V1)


def _in_prose(text: str, start: int, end: int) -> bool:
    """Whether the match stands outside every URL and handle."""
    left, right = text.rfind(" ", 0, start) + 1, text.find(" ", end)
    around = text[left : right if right >= 0 else None]
    addresses = (found.span() for found in NOT_PROSE.finditer(around) if not found[0].endswith("n't"))
    return not any(first <= start - left and end - left <= last for first, last in addresses)
