import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from assistant.encoders.repeats import RepeatCache


class Lengths:
    """An encoder that records what it is asked."""

    name = "lengths"

    def __init__(self):
        self.asked = []

    def encode(self, texts):
        self.asked += texts
        return np.float32([[len(text), sum(map(ord, text))] for text in texts])


def test_a_repeat_is_embedded_once_within_and_across_calls():
    cache = RepeatCache(Lengths())
    cache.encode(["Yeah.", "No.", "Yeah."])
    cache.encode(["No.", "Maybe."])
    assert cache.model.asked == ["Yeah.", "No.", "Maybe."]


def test_the_least_recently_used_text_is_forgotten():
    cache = RepeatCache(Lengths(), size=2)
    for text in "abacab":
        cache.encode([text])
    assert cache.model.asked == list("abcb")


def test_changing_a_result_does_not_change_later_ones():
    cache = RepeatCache(Lengths())
    cache.encode(["a"])[:] = 0
    assert cache.encode(["a"]).tolist() == [[1, 97]]


@given(st.lists(st.lists(st.text("abc", max_size=2), max_size=9), max_size=9))
def test_answers_are_the_models_own(batches):
    cache = RepeatCache(Lengths(), size=3)
    for texts in batches:
        assert cache.encode(texts).tolist() == Lengths().encode(texts).tolist()
