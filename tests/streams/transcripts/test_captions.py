import pytest

from tests.streams.transcripts.reading import one, said


def srt(*texts):
    return "\n\n".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{t}" for n, t in enumerate(texts, 1)
    )


def speakers(*texts):
    return [cue.speaker for cue in one(srt(*texts)).cues]


CASES = {
    "a blank line before the text, and no header": (
        "00:00:01.000 --> 00:00:02.000\n\nHello there.\n\n00:00:03.000 --> 00:00:04.000\n\nYes",
        ["|Hello there.|1", "|Yes|3"],
    ),
    "no blank lines": (
        "1\n00:00:01,000 --> 00:00:02,000\nAna: Hi\n2\n00:00:03,000 --> 00:00:04,000\nBo: 12",
        ["Ana|Hi|1", "Bo|12|3"],
    ),
    "times edited by hand": (
        "1\n00:29:00,00 -> 00:29:01,5\nAna: Hi\n\n2\n00:29:02:250-->0:29:3\nBo: Yes",
        ["Ana|Hi|1740", "Bo|Yes|1742.25"],
    ),
    "the speaker as the id": (
        "WEBVTT\n\nAna\n0:01.0 --> 0:02.0\nHi\n\nBo\n0:03.0 --> 0:04.0\nNote: no\n\n"
        "Ana\n0:05.0 --> 0:06.0\nOh",
        ["Ana|Hi|1", "Bo|Note: no|3", "Ana|Oh|5"],
    ),
    "a comment between cues, and speech like one": (
        "WEBVTT\n\n0:01.0 --> 0:02.0\nNOTE the gate.\n\nNOTE\nunsaid\n\n0:03.0 --> 0:04.0\nYes.",
        ["|NOTE the gate.|1", "|Yes.|3"],
    ),
    "webex without numbers": (
        'WEBVTT\n\n1 "Ana "AJ" Li"\n0:01.0 --> 0:02.0\nHi\n\n2\n0:03.0 --> 0:04.0\nBo: no',
        ['Ana "AJ" Li|Hi|1', "|Bo: no|3"],
    ),
    "old Teams with account ids, and a cue without one": (
        "0:0:1.0 --> 0:0:2.0\n1a2b-3c@4d5e-6f\nHi.\n0:0:3.5 --> 0:0:4.0\nAnyone?\n"
        "0:0:5.0 --> 0:0:6.0\n1a2b-3c@4d5e-6f\nNo.",
        ["1a2b-3c@4d5e-6f|Hi.|1", "|Anyone?|3.005", "1a2b-3c@4d5e-6f|No.|5"],
    ),
    "two speakers in a cue": (
        srt("- Ana: Who has it?\n- Bo: I do.", "Bo: Here."),
        ["Ana|Who has it?|1", "Bo|I do.|1", "Bo|Here.|2"],
    ),
    "markup, and what only looks like it": (
        srt('{\\an8}<font color="red">Ana: a <b>big</b> one</font>', "Bo: x <3, y > 2, cut&copy"),
        ["Ana|a big one|1", "Bo|x <3, y > 2, cut&copy|2"],
    ),
    "silence": (srt("Ana: Hi", "...", "Bo:", "Bo: ♪"), ["Ana|Hi|1"]),
    "a name in brackets": (srt("[Ana] Hi", "[Bo] Yes"), ["Ana|Hi|1", "Bo|Yes|2"]),
    "a wide colon": (srt("花子：はい。", "太郎：どうぞ。"), ["花子|はい。|1", "太郎|どうぞ。|2"]),
}


@pytest.mark.parametrize("case", CASES)
def test_captions(case):
    content, expected = CASES[case]
    assert said(content) == expected


@pytest.mark.parametrize(
    "texts",
    [
        ["Reminder: bring gloves.", "We start at 10:30.", "Here is why: rain.", "Fine."],
        ["So we went", "to the shed.", "Then", "Tuesday: that was it.", "Paris: lovely.", "Yes."],
        [
            "Thank you\nall for coming",
            "Okay\nlet us start",
            "We have\ntwo things",
            "So\nhere it is",
        ],
        ["(laughter)\nThat is true.", "Yes.", "[Music] And so", "we go on."],
    ],
)
def test_captions_without_speakers_gain_none(texts):
    recording = one(srt(*texts))
    assert [(c.speaker, c.text) for c in recording.cues] == [
        (None, t.replace("\n", " ")) for t in texts
    ]
    assert "no forecast" in recording.notes[-1]


@pytest.mark.parametrize(
    "name",
    [
        "john smith", "Will Smith", "So Yeon Kim", "Maria de la Cruz", "iPhone (2)", "Ana's iPad",
        "Dr. A. Li, Ph.D.", "+1 555-010-0199", "Conference room",
        "Ana Li - Head of the Garden Club",
        "Audio shared by Ana Li", "Ana | Dig It!",
        "ana.li@example.org", "Ana (she/her, in the car)", "Call-in User_1", "A", "My Nguyen",
        "Ana Li she/her", "Ana Li, Fernwick County Parks and Recreation Department", "Ana Li 2031",
    ],
)  # fmt: skip
def test_someone_who_speaks_once_keeps_their_name(name):
    assert speakers("Bo: One.", "Bo: Two.", f"{name}: Three.", "Cy: Four.")[2] == name


def test_any_label_that_keeps_coming_back_is_a_name():
    assert speakers(*["guy in the back: Hi.", "Bo: Yes."] * 2) == ["guy in the back", "Bo"] * 2


def test_an_unnamed_change_of_speaker_is_not_given_to_the_last():
    texts = [">> ANA: One", "two.", ">> Three.", ">> BO: Four", "five."]
    assert speakers(*texts) == ["ANA", "ANA", None, "BO", "BO"]


def test_a_broken_timing_keeps_its_words_and_is_noted():
    text = srt("Ana: Hi", "Bo: Yes").replace("00:00:02,000", "00:0x:02,000")
    assert said(text) == ["Ana|Hi|1", "Bo|Yes|"]
    assert one(text).notes[0].endswith("its words kept: line 6")


def test_a_caption_that_was_saved_as_it_grew_counts_once():
    drafts = ["Ana: We", "Ana: We dig", "Ana: We dig today.", "Bo: Fine,", "Bo: Fine, go on."]
    assert said(srt(*drafts)) == ["Ana|We dig today.|1", "Bo|Fine, go on.|4"]


def test_people_who_repeat_each_other_are_not_taken_for_rolling_captions():
    assert len(one(srt("Yes.", "Yes.", "Yes.", "No.", "No.")).cues) == 5


def test_an_end_before_its_start_is_left_out_with_a_note():
    recording = one("00:05.0 --> 00:04.0\nAna: Hi")
    assert (recording.cues[0].end, "line 1" in recording.notes[0]) == (None, True)
