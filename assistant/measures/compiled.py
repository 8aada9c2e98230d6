"""How the graph algorithms are compiled.

Compiled code allocates nothing and shares nothing: its Python caller hands it every array. That
spares it reference counting (`_nrt`), and lets any number of threads run it at once.
"""

import inspect
import os
import zlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable
from platformdirs import user_cache_path

_F = TypeVar("_F", bound=Callable[..., object])
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _F) -> _F:
    """A function that Python calls: compiled on first use, kept on disk, run without the GIL."""
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder(function))
    try:
        compiled = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable, so every process has to compile
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual_folder

    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except Exception:  # a kernel raises nothing, so its cache entry is damaged
            compiled.recompile()
            return compiled(*arguments)

    return cast(_F, call)


def helper(function: _F) -> _F:
    """A function that kernels in its folder call, and that is compiled into them."""
    return cast(_F, register_jitable(**_OPTIONS)(function))


def inline(function: _F) -> _F:
    """A helper that is copied into its callers, as one that returns an iterator must be."""
    return cast(_F, numba.njit(inline="always")(function))


def _cache_folder(function: Callable[..., object]) -> Path:
    """One for each version of a kernel's folder, since numba misses changes to its helpers."""
    sources = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
    version = zlib.crc32(b"".join(map(Path.read_bytes, sources)))
    usual = user_cache_path("meeting-assistant", appauthor=False) / "kernels"
    return Path(os.environ.get("NUMBA_CACHE_DIR") or usual) / f"{version:08x}"
