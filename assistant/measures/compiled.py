"""How every kernel is compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

_F = TypeVar("_F", bound=Callable[..., object])


def kernel(function: _F) -> _F:
    """Compile on first use and keep the result on disk. Kernels run without the GIL."""
    options = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}
    return cast(_F, numba.njit(cache=True, nogil=True, **options)(function))
