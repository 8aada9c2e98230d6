"""Model files: named arrays of numbers in one `.npz`, which can run no code."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from numpy.lib.format import read_array
from numpy.typing import NDArray

FORMAT = 2  # raised, with a step in migration.py, whenever features or outputs are added
MAX_BYTES = 100_000_000  # unpacked; the shipped model is under a hundredth of this

_HEADER = {"format", "method", "features"}

Arrays = Mapping[str, NDArray[Any]]


def write_arrays(path: Path, arrays: Arrays) -> None:
    """Write beside the file and then swap, so that a failure leaves any older file whole."""
    path = path.resolve()  # or the swap would replace a link, and not what it points to
    if path.exists() and not path.is_file():
        raise OSError(f"{path} is not a regular file")
    with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
        unfinished = Path(file.name)
    try:
        with unfinished.open("wb") as output:
            np.savez(output, allow_pickle=False, **arrays)
        unfinished.chmod(0o644)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def read_arrays(path: Path) -> Arrays:
    """Raises ValueError for a file that is damaged or of another kind."""
    try:
        with zipfile.ZipFile(path) as file:
            if sum(entry.file_size for entry in file.infolist()) > MAX_BYTES:
                raise ValueError("it is too large")
            return {
                name.removesuffix(".npy"): read_array(BytesIO(file.read(name)), allow_pickle=False)
                for name in file.namelist()
                if name.endswith(".npy")
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError) as error:
        raise ValueError("it is damaged, or not a .npz file") from error


def write_model(path: Path, method: str, features: Sequence[str], arrays: Arrays) -> None:
    header = {"format": FORMAT, "method": method, "features": features}
    write_arrays(path, {**{name: np.array(value) for name, value in header.items()}, **arrays})


def read_model(path: Path) -> tuple[str, Arrays]:
    """A model's method and arrays. Raises ValueError where the file is no usable model."""
    arrays = read_arrays(path)
    if not arrays.keys() >= _HEADER:
        raise ValueError("it was not made by `train`")
    if arrays["format"].tolist() not in range(1, FORMAT + 1):
        raise ValueError("it was made by another release, which is later than this one")
    return str(arrays["method"]), arrays


def is_model(path: Path) -> bool:
    """Whether `train` made this file, in this release or another."""
    try:
        return read_arrays(path).keys() >= _HEADER
    except ValueError:
        return False


def check_features(arrays: Arrays, features: Sequence[str]) -> None:
    if arrays["features"].tolist() != list(features):
        raise ValueError("it was made by another release, with other features; train it again")


def numbers(arrays: Arrays, name: str, *shape: int | None) -> NDArray[Any]:
    """One array, checked to be finite and of a shape in which None stands for any size."""
    array = arrays.get(name, np.empty(0))
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for size, wanted in zip(array.shape, shape, strict=True)
    )
    if not (fits and array.size and array.dtype.kind in "fi" and np.isfinite(array).all()):
        raise ValueError(f"its `{name}` is missing or damaged")
    return array
