import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.speech.words import placed_words, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't, WON’T 'tis dogs'", ["don't", "won't", "tis", "dogs"]),
        ("T_V_ costs 12.50", ["t_v_", "costs", "12", "50"]),
        ("Straße STRASSE", ["strasse", "strasse"]),
        (unicodedata.normalize("NFD", "Café déjà"), ["café", "déjà"]),
        ("मैं हिन्दी बोलती हूँ।", ["मैं", "हिन्दी", "बोलती", "हूँ"]),
        ("我们用Zoom开会", ["我", "们", "用", "zoom", "开", "会"]),
        ("サーバーを直します。", ["サーバー", "を", "直", "します"]),
        ("วันนี้เรามา", ["วัน", "นี้", "เรา", "มา"]),
        ("안녕하세요 여러분", ["안녕하세요", "여러분"]),
        ("❤️ … 👍🏽 ・", []),
    ],
)
def test_words(text, words):
    assert words_of(text) == words
    assert [word for _, word in placed_words(text)] == words


@given(st.text(st.characters(categories=["Lu", "Ll", "Lo", "Nd", "Po", "Zs"])))
def test_composed_and_decomposed_text_have_the_same_words(text):
    composed = unicodedata.normalize("NFC", text)
    assert words_of(unicodedata.normalize("NFD", text)) == words_of(composed)
