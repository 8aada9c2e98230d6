import pytest

from tests.streams.transcripts.reading import one, said

TURNS = [("Ana", "Shall we start?"), ("Bo", "Yes."), ("Ana", "The beds are dug."), ("Bo", "Bye.")]
LAYOUTS = {
    "prefixed": "".join(f"{name}: {text}\n\n" for name, text in TURNS),
    "headed": "".join(f"{name}  0:0{n}\n{text}\n\n" for n, (name, text) in enumerate(TURNS)),
}


def turns(text):
    return [(cue.speaker, cue.text) for cue in one(text).cues]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "footer",
    [
        "What happened\nThe team agreed that the beds are ready.",
        "Podsumowanie\n\nZespół uzgodnił, że grządki są gotowe.\n\nZadania\nBo: zamówić nasiona",
        "In this meeting, Ana and Bo discussed the beds.",
        "notes.example.com",
        "---------\nCHAT MESSAGES\n---------\n\nCy: late",
        "00:32:54 より後に文字起こしが終了しました\n\nこの文字起こしは自動で作られました。",
    ],
)
def test_what_follows_the_last_turn_is_not_its_speech(layout, footer):
    assert turns(LAYOUTS[layout] + footer) == TURNS
    assert "passed over" in one(LAYOUTS[layout] + footer).notes[0]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "more",
    [
        "And the seeds are in the shed.",
        "Ana and Bo can do it, I think.",
        "One more thing\nWe should order the seeds by Friday.",
    ],
)
def test_the_last_turn_may_have_more_paragraphs(layout, more):
    assert turns(LAYOUTS[layout] + more)[-1] == ("Bo", f"Bye. {' '.join(more.split())}")


def test_talk_that_goes_on_below_a_title_is_kept():
    text = LAYOUTS["prefixed"] + "Part Two\nThe group moved to the shed.\n\nAna: Here it is."
    assert turns(text)[-1] == ("Ana", "Here it is.")


def test_a_last_turn_about_the_transcript_is_no_notice():
    text = "[Bo] 10:00:00\nBye.\n\n[Mirela Quandt] 10:00:05\nI will send the transcript."
    assert said(text)[-1] == "Mirela Quandt|I will send the transcript.|5"
