"""How long work tells a listener where it stands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Says nothing; the terminal has a subclass that does."""

    @contextmanager
    def task(self, description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
        """Yields a function to call with each amount of work done."""
        yield lambda amount: None

    def notice(self, message: str) -> None:
        pass
