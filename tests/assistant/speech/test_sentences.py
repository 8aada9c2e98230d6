import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.speech.sentences import ends_between, sentences_of

CUT = [
    "Yes. |The glass arrives on Tuesday, but the frames are late.",
    "Really?! |I had no idea. |ok. |sure.",
    "Dr. Quandt met Mrs. Pellham and Prof. A. Ashgrove.",
    "J. R. R. Tolkien and J. A. Smith and George W. Bush came.",
    "Ask John F. Kennedy. |He knows.",
    "It costs 3.50, or $1,200.75 a year, in v2.1.3.",
    "We need 40. |Then we are done.",
    "We sold it in 2030. |Sales fell.",
    "1. Order the glass. |2. Borrow frames.",
    "Bring tools, e.g. The Big Spade, i.e. mine.",
    "The U.S. Army and the U.K. government agree.",
    "We moved to the U.S. |Then we left.",
    "Meet at 5 p.m. on Jan. 5 at St. Mary's. |Bring gloves, hats, etc. |We start at 9 a.m. Monday.",
    "That is plan B. |We have no other.",
    "It takes 20 ms. |We can ask Dr. He.",
    "So do I. |Tobin agrees.",
    "See No. 5 and Fig. 2. |No. |I will not.",
    "Acme Inc. sells it at example.org/a?b=1 or a.b@example.org. |Try it.",
    'She said "Stop." |We stopped. |"Why?" she asked.',
    "Well... maybe. |I think… I do. |Hmm... |No.",
    "Wir treffen uns am 3. März, z.B. Im Garten. |Gut.",
    "¿Vienes? |¡Sí!",
    "はい。|始めましょう！|いいですか？|「行く。」と言った。",
    "价格是3.5元。|好的!|你呢?|可以",
    "यह ठीक है। |चलो।",
    "هل نبدأ؟ |نعم.",
    "좋아요. |네. |시작합시다.",
]


@pytest.mark.parametrize("marked", CUT)
def test_text_is_cut_where_a_person_would_cut_it(marked):
    assert sentences_of(marked.replace("|", "")) == marked.split("|")


@pytest.mark.parametrize(
    ("before", "after", "ended"),
    [
        ("It leaks.", "so we fix it", True),
        ("Ask Dr.", "Quandt about it.", False),
        ("It came at 5 p.m.", "We were out.", True),
        ("on Tuesday and…", "the frames", False),
        ("there were 12.", "Really", True),
        ("Great! 👍", "so we dig", True),
        ("on Tuesday,", "but", None),
    ],
)
def test_a_mark_at_the_end_of_a_caption_is_read_with_the_next(before, after, ended):
    assert ends_between(before, after) is ended


@given(st.text('aIB1 .?!…。．"\n,»é語'))
def test_nothing_is_lost(text):
    assert "".join(sentences_of(text)) == text
