"""How the graph algorithms are compiled.

Compiled code allocates nothing and shares nothing: its Python caller hands it every array. That
spares it reference counting (`_nrt`), and lets any number of threads run it at once.
"""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

_F = TypeVar("_F", bound=Callable[..., object])
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _F) -> _F:
    """A function that Python calls: compiled on first use, kept on disk, run without the GIL."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable, so every process has to compile
        compiled._cache = _Cache(function)
    return cast(_F, compiled)


def helper(function: _F) -> _F:
    """A function that kernels in its folder call, and that is compiled into them."""
    return cast(_F, register_jitable(**_OPTIONS)(function))


def inline(function: _F) -> _F:
    """A helper that is copied into its callers, as one that returns an iterator must be."""
    return cast(_F, numba.njit(inline="always")(function))


class _Cache(FunctionCache):  # type: ignore[misc]
    """What `cache=True` gives, but quicker to load and aware of helpers in other files."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        sources = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
        self._sources = zlib.crc32(b"".join(map(Path.read_bytes, sources)))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that it can compile, and SciPy, which takes far longer.
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), self._sources
