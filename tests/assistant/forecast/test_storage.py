import os
import pickle

import numpy as np
import pytest

from assistant import InputError
from assistant.forecast import SHIPPED, load_forecaster
from assistant.forecast.storage import read_arrays, write_arrays
from tests.assistant.forecast.talk import bursts, forecasts_of


@pytest.mark.parametrize("model", SHIPPED)
def test_a_saved_model_forecasts_as_before_under_any_name(model, tmp_path):
    shipped, path = load_forecaster(model), tmp_path / "team.model"
    shipped.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.stat().st_size < 5_000_000
    said, graphs = bursts(40), model == "paper"
    assert forecasts_of(said, load_forecaster(str(path)), graphs) == forecasts_of(
        said, shipped, graphs
    )


@pytest.mark.parametrize(
    ("model", "change", "complaint"),
    [
        ("default", {"format": np.array(99)}, "another release"),
        ("default", {"features": np.array(["loudness"])}, "other features"),
        ("default", {"method": np.array("oracle")}, "method"),
        ("default", {"first": np.zeros((1, 2, 3))}, "`first`"),
        ("default", {"mean": np.array(["a"])}, "`mean`"),
        ("paper", {"concentrations": np.full(6, np.nan)}, "`concentrations`"),
        ("paper", {"forks": np.full((5, 30, 7), 25)}, "trees"),
    ],
)
def test_a_wrong_model_is_refused_with_its_cause(model, change, complaint, tmp_path):
    write_arrays(tmp_path / "model.npz", {**read_arrays(SHIPPED[model]), **change})
    with pytest.raises(InputError, match=complaint):
        load_forecaster(tmp_path / "model.npz")


def test_a_damaged_file_is_refused(tmp_path):
    whole = SHIPPED["default"].read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for number, content in enumerate([b"", b"hello", whole[:middle], flipped, pickle.dumps({})]):
        (tmp_path / str(number)).write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            load_forecaster(tmp_path / str(number))


def test_other_arrays_and_pickled_objects_are_refused(tmp_path):
    np.savez(tmp_path / "other.npz", weights=np.ones(3))
    np.savez(tmp_path / "objects.npz", format=np.array([{}], object))
    for name in ("other.npz", "objects.npz"):
        with pytest.raises(InputError, match="no usable model"):
            load_forecaster(tmp_path / name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_saving_replaces_neither_a_link_nor_a_special_file(tmp_path):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to("model.npz")
    load_forecaster().save(link)
    assert (link.is_symlink(), (tmp_path / "model.npz").is_file()) == (True, True)
    os.mkfifo(pipe)
    with pytest.raises(OSError, match="not a regular file"):
        load_forecaster().save(pipe)
    assert pipe.is_fifo()


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "absent.npz", tmp_path):
        with pytest.raises(InputError, match=f"cannot read the model .*{path.name}"):
            load_forecaster(path)
