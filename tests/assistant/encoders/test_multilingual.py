"""The multilingual model against sentence-transformers."""

import sys

import numpy as np
import pytest

from assistant.encoders import ENGLISH, MULTILINGUAL, encoder_for, load_encoder, published
from tests.assistant.encoders.test_minilm import AWKWARD, flows
from tests.support import need_module, read_jsonl


@pytest.fixture(scope="module")
def oracle():
    need_module("sentence_transformers")
    return load_encoder(published.MULTILINGUAL.repository)


def test_every_language_but_english_gets_it_without_pytorch(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert [encoder_for(code).name for code in ("en", None, "ja")] == [ENGLISH] * 2 + [MULTILINGUAL]
    budget, same, other = encoder_for("ja").encode(
        ["予算が足りません。", "No hay bastante dinero.", "チューリップが好きです。"]
    )
    assert budget @ same > budget @ other + 0.3


def test_vectors_match_sentence_transformers(oracle):
    texts = [*AWKWARD, "ＡＢＣ ｶﾀｶﾅ ①", "مرحبا بالجميع", "สวัสดีครับ", "<s> </s> <mask> <pad>"]
    np.testing.assert_allclose(encoder_for("ja").encode(texts), oracle.encode(texts), atol=5e-6)


@pytest.mark.parametrize("corpus", ["fredsum", "archive-tw"])
def test_flow_in_a_real_meeting_matches_sentence_transformers(oracle, corpora, corpus):
    texts = [said.text for said in read_jsonl(min((corpora / corpus).iterdir()))][:30]
    assert np.abs(flows(encoder_for("fr").encode(texts)) - flows(oracle.encode(texts))).max() < 1e-5


def test_its_two_files_can_be_given_in_a_folder(tmp_path):
    for path in published.MULTILINGUAL.download():
        (tmp_path / path.name).symlink_to(path)
    assert load_encoder(tmp_path).name == MULTILINGUAL
