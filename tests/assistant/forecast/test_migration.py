"""`format-1/` holds a model that release 0.1 trained, and what it forecast for one meeting."""

from pathlib import Path

import msgspec
import numpy as np
import pytest

from assistant import InputError, as_recorded
from assistant.evaluation.dataset import own_dataset
from assistant.evaluation.training import adapt
from assistant.evaluation.workers import Workers
from assistant.events import ForecastEvent
from assistant.forecast import load_ensemble, load_forecaster
from assistant.forecast.storage import read_arrays, write_arrays
from tests.assistant.forecast.talk import bursts, forecasts_of
from tests.support import read_jsonl

FOLDER = Path(__file__).with_name("format-1")


def numbers(forecast):
    return np.array([list(map(msgspec.structs.astuple, own)) for own in forecast.speakers.values()])


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_model_of_the_first_release_gives_the_forecasts_that_it_gave(saved_again, tmp_path):
    model = load_forecaster(FOLDER / "model.npz")
    if saved_again:
        model.save(tmp_path / "again.npz")
        model = load_forecaster(tmp_path / "again.npz")
    stored = (FOLDER / "forecasts.jsonl").read_bytes()
    then = msgspec.json.Decoder(ForecastEvent).decode_lines(stored)
    now = forecasts_of(read_jsonl(FOLDER / "meeting.jsonl"), model)
    assert len(now) == len(then) == 7
    for new, old in zip(now, then, strict=True):
        assert numbers(new) == pytest.approx(numbers(old), abs=1e-4)
        assert new.p_quiet == pytest.approx(old.p_quiet, abs=1e-4)
        assert new.reasons == old.reasons


def test_it_can_still_be_adapted():
    start = load_ensemble(FOLDER / "model.npz")
    adapted = adapt(start, own_dataset([as_recorded(bursts(300))], Workers()), Workers())
    assert forecasts_of(bursts(40), adapted) != forecasts_of(bursts(40), start)


@pytest.mark.parametrize("name", ["mean", "first", "direct", "last_bias"])
def test_a_damaged_one_is_refused(name, tmp_path):
    arrays = {**read_arrays(FOLDER / "model.npz"), name: np.zeros((1, 2, 3))}
    write_arrays(tmp_path / "model.npz", arrays)
    with pytest.raises(InputError, match=f"`{name}` is missing or damaged"):
        load_forecaster(tmp_path / "model.npz")
