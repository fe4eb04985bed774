"""How long work tells a listener where it stands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

COMPILING = "compiling, once after installing"

_shown: list[tuple[str, Callable[[str], object]]] = []


class Progress:
    """Says nothing; the terminal has a subclass that does."""

    @contextmanager
    def task(self, description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
        """Yields a function to call with each amount of work done."""
        yield lambda amount: None

    def notice(self, message: str) -> None:
        pass


@contextmanager
def showing_compiling(description: str, describe: Callable[[str], object]) -> Iterator[None]:
    """A task stands still while a kernel is compiled, so `describe` is given a description that says why."""
    _shown.append((description, describe))
    try:
        yield
    finally:
        _shown.remove((description, describe))


def tell_of_compiling(is_under_way: bool) -> None:
    for description, describe in _shown.copy():
        describe(f"{description} ({COMPILING})" if is_under_way else description)
