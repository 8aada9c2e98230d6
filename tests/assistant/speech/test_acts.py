import json
import random
import statistics
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.evaluation.ami import AmiArchive
from assistant.messages import Utterance
from assistant.speech.acts import ActSplitter
from assistant.speech.words import words_of
from scripts.score_acts import STYLES, as_event, errors

SPEECH = (
    "I walked the whole plot this morning, and the drainage is worse than we thought. "
    "Dr. Quandt counted 12.5 puddles by 9 a.m. on Tuesday. Should we ask Tobin about a trench? "
    "If the soil test comes back under six, we add lime before the growers arrive, but I doubt "
    "that it will, because the north plot was fine."
)


def split(splitter, said):
    return splitter.split(as_event(said, said.text), None, whole=not said.split)


def acts(*cues):
    """Each act as `speaker: text`, from cues written the same way or as utterances."""
    splitter, found = ActSplitter(), {}
    for cue in cues:
        for part in split(
            splitter, Utterance(*cue.split(": ", 1)) if isinstance(cue, str) else cue
        ):
            assert part.opens == (part.act not in found)
            found[part.act] = f"{found.get(part.act, part.speaker + ':')} {part.text}"
    assert list(found) == list(range(len(found)))
    return list(found.values())


def captions(text, sizes, timed=True):
    words, at = text.split(), 0
    while at < len(words):
        size = next(sizes)
        times = (0.4 * at, 0.4 * (at + size)) if timed else ()
        yield Utterance("A", " ".join(words[at : at + size]), *times)
        at += size


def test_a_speech_is_its_sentences():
    assert [act.split()[1] for act in acts(f"A: {SPEECH}")] == ["I", "Dr.", "Should", "If"]


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_the_same_speech_makes_the_same_acts_however_it_is_cut(seed, timed):
    rng = random.Random(seed)
    sizes = iter(lambda: rng.randint(1, 3 + seed), 0)
    assert acts(*captions(SPEECH, sizes, timed)) == acts(f"A: {SPEECH}")


def test_a_sentence_carries_on_past_someone_elses_reply():
    assert acts("A: Shall we start with the greenhouse", "B: Yeah.", "A: order? Good.") == [
        "A: Shall we start with the greenhouse order?",
        "B: Yeah.",
        "A: Good.",
    ]


def test_interleaved_crosstalk_makes_one_act_each():
    cues = [
        "A: So the glass",
        "B: Can we borrow",
        "A: arrives on",
        "B: some frames?",
        "A: Tuesday.",
    ]
    assert acts(*cues) == ["A: So the glass arrives on Tuesday.", "B: Can we borrow some frames?"]


@pytest.mark.parametrize(
    "later",
    [
        [Utterance("A", "What about lunch?", 3, 4)],
        [Utterance("A", "maybe not.", 60, 61)],
        [Utterance("B", "No, " + "listen to me " * 12), Utterance("A", "fine.")],
    ],
)
def test_an_abandoned_sentence_stays_abandoned(later):
    assert acts(Utterance("A", "I was wondering", 0, 2), *later)[0] == "A: I was wondering"


@pytest.mark.parametrize("style", [str, str.capitalize])
def test_chat_messages_are_an_act_each(style):
    chat = ["ok sounds good", "when do we meet?", "i can do friday", "pizza works", "lol"] * 5
    chat = [f"A: {style(text)}" for text in chat]
    assert acts(*chat) == chat


def test_unpunctuated_captions_carry_on_where_they_hang():
    assert acts("A: so what i wanted to raise is", "B: yeah", "A: whether the shed leaks") == [
        "A: so what i wanted to raise is whether the shed leaks",
        "B: yeah",
    ]


@pytest.mark.parametrize("size", [3, 7, 20, 10_000])
def test_unpunctuated_speech_makes_about_as_many_acts_however_it_is_cut(size):
    bare = " ".join(words_of(SPEECH) * 10)
    whole = len(acts(f"A: {bare}"))
    assert 40 <= whole <= 80
    assert len(acts(*captions(bare, iter(lambda: size, 0)))) == pytest.approx(whole, rel=0.15)


@pytest.mark.parametrize("word", ["bla ", "Bla, ", "the ", "我", "ก็", "a-"])
def test_no_act_is_endless(word):
    assert len(acts("A: " + word * 1000)) >= 9
    assert len(acts(*(Utterance("A", word * 4, n, n + 1) for n in range(250)))) >= 9


def test_a_verbatim_run_on_is_cut_at_its_clauses():
    assert acts("A: Um, so uh we uh tried it, but it broke, and we gave up.") == [
        "A: Um, so uh we uh tried it,",
        "A: but it broke,",
        "A: and we gave up.",
    ]


def test_japanese_and_chinese():
    assert acts("A: はい。ガラスは火曜日に", "B: ええ。", "A: 届きます。次は？") == [
        "A: はい。",
        "A: ガラスは火曜日に 届きます。",
        "B: ええ。",
        "A: 次は？",
    ]
    assert acts("A: 好的。玻璃星期二到，", "B: 嗯。", "A: 但是框架晚了。") == [
        "A: 好的。",
        "A: 玻璃星期二到， 但是框架晚了。",
        "B: 嗯。",
    ]


def test_an_unsplit_utterance_is_exactly_one_act():
    whole = Utterance("A", "one. Two. And the", split=False)
    assert acts("A: Start of the", whole, "A: rest.") == [
        "A: Start of the",
        "A: one. Two. And the",
        "A: rest.",
    ]


def test_no_words_or_no_speaker_make_no_act():
    assert acts("A: …", Utterance(None, "Hello."), "A: 👍. Fine! ?! Go. 👍") == [
        "A: 👍. Fine! ?!",
        "A: Go. 👍",
    ]


def test_time_is_shared_out_by_words():
    fragments = split(ActSplitter(), Utterance("A", "Yes. We will go.", 10, 14))
    assert [(part.start, part.end) for part in fragments] == [(10, 11), (11, 14)]


PIECES = [*'ßİ語ก,.?…"-3\n   ', "the", "and", "we", "um", "yeah", "Dr.", "So"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=150).map("".join) | st.text()


@given(st.lists(st.tuples(st.sampled_from("AB"), TEXTS.filter(str.strip), st.booleans())))
def test_every_word_lands_in_one_fragment_in_order(cues):
    splitter, owners = ActSplitter(), []
    for speaker, text, divisible in cues:
        fragments = split(splitter, Utterance(speaker, text, 1, 2, divisible))
        assert [word for part in fragments for word in part.words] == words_of(text)
        assert all(part.words and 1 <= part.start <= part.end <= 2 for part in fragments)
        assert all(a.end == b.start for a, b in pairwise(fragments))
        for part in fragments:
            owners += [speaker] * part.opens
            assert owners[part.act] == speaker


def test_counts_are_close_to_the_annotators_on_held_out_meetings(corpora):
    archive = AmiArchive(corpora / "ami_public_manual_1.6.2.zip")
    held_out = json.loads((corpora / "splits.json").read_text())["paper_sized_test"]
    meetings = [archive.read(f"{group}b") for group in held_out]
    for style in STYLES.values():
        assert statistics.median(map(abs, errors(meetings, style))) < 0.15
