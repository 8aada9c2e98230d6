"""How the graph algorithms are compiled.

Compiled code allocates nothing and shares nothing: its Python caller hands it every array. That
spares it reference counting (`_nrt`), and lets any number of threads run it at once.

numba renews a cached kernel only when the kernel's own file changes. After editing a helper that
another file uses, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
from numba.extending import register_jitable

_F = TypeVar("_F", bound=Callable[..., object])
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _F) -> _F:
    """A function that Python calls: compiled on first use, kept on disk, run without the GIL."""
    return cast(_F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def helper(function: _F) -> _F:
    """A function that kernels call, and that is compiled into them."""
    return cast(_F, register_jitable(**_OPTIONS)(function))


def inline(function: _F) -> _F:
    """A helper that is copied into its callers, as one that returns an iterator must be."""
    return cast(_F, numba.njit(inline="always")(function))
