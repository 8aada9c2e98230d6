"""Finding, checking, caching and choosing models."""

import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from assistant.encoders import load_encoder, model_cache, published
from assistant.encoders.model_cache import open_model
from assistant.errors import InputError
from tests.support import need_module

TEXTS = ["Shall we start with the budget?"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setattr(model_cache, "user_cache_path", lambda *_, **__: folder)
    yield folder
    shutil.rmtree(tmp_path, ignore_errors=True)  # pytest would keep each copy of the model


@pytest.fixture
def folder(tmp_path, cache):
    """The published files, as a user would copy them."""
    (tmp_path / "model").mkdir()
    for path in published.ENGLISH.download():
        shutil.copyfile(path, tmp_path / "model" / path.name)
    return tmp_path / "model"


@pytest.fixture
def offline(tmp_path):
    """An environment with an empty hub cache, whose hub is a local port that takes no calls."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "no_proxy": "127.0.0.1",
        }


def run_python(code, environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def assert_works(model, encoder):
    np.testing.assert_allclose(model.encode(TEXTS), encoder.encode(TEXTS), atol=1e-6)


@pytest.mark.usefixtures("encoder")
def test_a_warm_start_needs_no_network_and_no_heavy_import(offline):
    done = run_python(
        "import sys; from assistant.encoders import load_encoder; load_encoder().encode(['Hi']);"
        "print({'huggingface_hub', 'onnx', 'torch'} & set(sys.modules))",
        offline,
    )
    assert done.stdout == "set()\n"


def test_no_network_and_no_model_says_what_to_do_without_retrying(offline):
    done = run_python(
        "from assistant.encoders.published import ENGLISH; ENGLISH.download()", offline
    )
    assert "InputError: cannot download the language model" in done.stderr
    assert "--encoder FOLDER" in done.stderr
    assert "Retrying" not in done.stderr


def test_a_home_that_cannot_be_written_to_is_named_as_the_cause(offline, tmp_path):
    (tmp_path / "hub").touch()  # unlike a folder's permissions, this stops root too
    done = run_python(
        "from assistant.encoders.published import ENGLISH; ENGLISH.download()", offline
    )
    complaint = done.stderr.splitlines()[-1]
    assert f"cannot save the language model all-MiniLM-L6-v2 in {tmp_path / 'hub'}" in complaint
    assert "HF_HOME" in complaint
    assert "network" not in complaint


def test_a_folder_is_read_without_the_hub_and_not_hashed_at_every_start(
    encoder, folder, monkeypatch
):
    monkeypatch.delattr(published.Published, "download")
    assert_works(load_encoder(folder), encoder)
    open_model(source=folder)
    monkeypatch.delattr(published.Published, "verify")
    assert_works(open_model(source=folder), encoder)


@pytest.mark.parametrize("warm", [False, True])
def test_a_model_with_another_checksum_is_refused(folder, warm):
    if warm:
        open_model(source=folder)
    with (folder / "model.onnx").open("ab") as model:
        model.write(b"\0")
    with pytest.raises(InputError, match=r"model\.onnx is damaged or is not from all-MiniLM"):
        open_model(source=folder)


def test_a_folder_without_the_model_names_what_is_missing(tmp_path):
    (tmp_path / "tokenizer.json").touch()
    with pytest.raises(InputError, match=r"has no model\.onnx"):
        load_encoder(tmp_path)


@pytest.mark.parametrize("name", ["./no-such-folder", "~/no-such-folder", __file__])
def test_a_path_that_is_no_folder_is_not_taken_for_a_name(name):
    with pytest.raises(InputError, match="is not a folder"):
        load_encoder(name)


@pytest.mark.parametrize("name", ["graph.weights", "words.npy"])
def test_a_damaged_cache_is_rebuilt(encoder, cache, name):
    open_model()
    [damaged] = cache.glob(f"*/{name}")
    os.truncate(damaged, 1000)
    assert_works(open_model(), encoder)


def test_first_starts_at_the_same_moment_leave_one_whole_cache(encoder, cache):
    with ThreadPoolExecutor(2) as pool:
        for model in pool.map(open_model, [published.ENGLISH] * 2):
            assert_works(model, encoder)
    assert len(list(cache.iterdir())) == 1


def test_a_cache_that_cannot_be_written_is_done_without(encoder, cache):
    cache.touch()
    assert_works(open_model(), encoder)


def test_every_name_of_the_default_model_gives_one_encoder_without_pytorch(encoder, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert load_encoder("all-MiniLM-L6-v2") is encoder
    assert_works(load_encoder("Xenova/all-MiniLM-L6-v2"), encoder)


def test_another_model_without_the_extra_says_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match="`sbert` extra"):
        load_encoder("all-mpnet-base-v2")


def test_a_sentence_transformers_folder_gives_unit_vectors_of_its_own_size(tmp_path):
    library = need_module("sentence_transformers")
    tokenizer = need_module("tokenizers").Tokenizer.from_file(
        str(published.ENGLISH.download().tokenizer)
    )
    words = library.sentence_transformer.modules.StaticEmbedding(tokenizer, embedding_dim=8)
    library.SentenceTransformer(modules=[words]).save(str(tmp_path))
    vectors = load_encoder(tmp_path).encode(TEXTS)
    assert vectors.shape == (1, 8)
    assert np.linalg.norm(vectors) == pytest.approx(1)


def test_a_name_that_sentence_transformers_refuses_is_an_input_error():
    need_module("sentence_transformers")
    with pytest.raises(InputError, match="cannot load the encoder"):
        load_encoder("not/a/model/name")
