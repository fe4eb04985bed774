"""The numba settings of every kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

SHARED: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
INNER: dict[str, Any] = SHARED | {"no_cpython_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile on first call and keep the code on disk.

    Fast-math stays off: it lets sums be reordered to suit the processor, and a seed would then give
    different results on different machines.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, **SHARED)(function))


def helper(function: Function) -> Function:
    """A part of kernels. It allocates nothing and Python cannot call it, which makes it quick to compile."""
    return cast(Function, numba.njit(forceinline=True, **INNER)(function))
