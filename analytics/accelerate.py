"""The numba settings of every kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call and keep the code on disk.

    Fast-math stays off: it lets sums be reordered to suit the processor, and a seed would then give
    different results on different machines.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
