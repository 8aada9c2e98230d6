"""Cutting and titling, on the real encoders and the shipped models."""

import numpy as np
import pytest

from assistant import End, Meeting, Utterance
from assistant.analysis.attendance import Attendance
from assistant.chapters import Chapters
from assistant.encoders import ENGLISH, MULTILINGUAL, load_encoder
from assistant.events import UtteranceEvent
from assistant.speech.words import words_of
from streams.demo import MEETING
from streams.transcripts import read_recordings
from tests.assistant.alerts.test_idea_kinds import GARDEN, SERVERS, STUCK

PEOPLE = ["Ana Lind", "Bo", "Katarzyna"]
TALK = [
    *GARDEN,
    "Thanks. Let's move on to the next item, the database server.",
    *SERVERS * 2,
    *STUCK,
    *STUCK[:10],
]
FIRSTS = [0, 30, 67]


def lines_of(texts, timed=True):
    return [
        UtteranceEvent(
            id=f"#{n}", speaker=PEOPLE[n % 4 % 3], text=text,
            start=4.0 * n if timed else None, end=4.0 * n + 3.5 if timed else None,
            forward_flow=0, forward_flow_pairwise=0, acts=1, words=1,
        )
        for n, text in enumerate(texts)
    ]  # fmt: skip


def empty(encoder=ENGLISH, language="en"):
    attendance = Attendance()
    for person in PEOPLE:
        attendance.admit(person)
    return Chapters(attendance, encoder, language)


def heard(lines, model=ENGLISH, name=None, language="en"):
    chapters = empty(name or model, language)
    for line, vector in zip(
        lines, load_encoder(model).encode([x.text for x in lines]), strict=True
    ):
        chapters.update(line, vector)
    return chapters


def title_of(*texts, language="en"):
    chapters = empty(language=language)
    for line in lines_of(texts):
        chapters.update(line, np.ones(1, np.float32))
    [chapter] = chapters.chapters(final=True)
    return chapter.title


@pytest.mark.parametrize("final", [False, True])
@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize(
    ("model", "name"), [(ENGLISH, None), (MULTILINGUAL, None), (ENGLISH, "some-other-model")]
)
def test_chapters_begin_where_the_subject_changed(model, name, timed, final):
    chapters = heard(lines_of(TALK, timed), model, name).chapters(final)
    assert [chapter.first_line for chapter in chapters] == pytest.approx(FIRSTS, abs=1)
    assert [chapter.number for chapter in chapters] == [1, 2, 3]
    assert chapters[1].start == (4.0 * chapters[1].first_line if timed else None)
    assert "database" in chapters[1].title.lower()
    assert "price" in chapters[2].title.lower()


def test_the_demos_items_are_found_though_they_are_announced_tersely():
    meeting = Meeting(graphs=False)
    list(meeting.run(read_recordings(MEETING)[0].messages))
    lines = meeting.history().lines
    openings = [lines[chapter.first_line].text for chapter in meeting.state().chapters]
    assert {"Next is pricing.", "Last thing, the docking stations."} <= set(openings)


def test_one_subject_is_one_chapter():
    assert len(heard(lines_of(GARDEN * 4)).chapters(final=True)) == 1


def test_shares_agree_with_a_count_of_the_words():
    lines = lines_of(TALK)
    first, second, _ = heard(lines).chapters(final=True)
    own = lines[: second.first_line]
    words = {p: sum(len(words_of(x.text)) for x in own if x.speaker == p) for p in PEOPLE}
    assert first.shares == pytest.approx({p: n / sum(words.values()) for p, n in words.items()})
    assert (first.lead, first.start, first.end) == ("Ana Lind", 0, own[-1].end)


def test_asking_along_the_way_changes_nothing_and_live_chapters_never_move():
    lines = lines_of(TALK)
    chapters, firsts = empty(), []
    for line, vector in zip(lines, load_encoder().encode(TALK), strict=True):
        chapters.update(line, vector)
        chapters.chapters(final=True)
        now = [chapter.first_line for chapter in chapters.chapters()]
        assert now[: len(firsts)] == firsts
        firsts = now
    assert chapters.chapters() == heard(lines).chapters()
    assert chapters.chapters(final=True) == heard(lines).chapters(final=True)


def test_a_meeting_shows_them_in_its_state():
    meeting = Meeting(graphs=False)
    assert meeting.state().chapters == []
    list(
        meeting.run(
            [*(Utterance(x.speaker, x.text, x.start, x.end) for x in lines_of(TALK)), End()]
        )
    )
    assert [chapter.start for chapter in meeting.state().chapters] == pytest.approx(
        [0, 120, 268], abs=4
    )


@pytest.mark.parametrize("texts", [[""], ["…"], ["Yeah."] * 400, ["word " * 3000] * 3])
def test_talk_without_a_subject(texts):
    lines = lines_of(texts)
    for line in lines:
        line.speaker = None
    chapter = heard(lines).chapters(final=True)[0]
    assert (chapter.first_line, chapter.lead, chapter.shares) == (0, None, {})


class TestTitles:
    def test_identifiers_stay_whole_however_they_are_written(self):
        title = title_of("So, EIP-7702 is next.", "Is EIP 7702 in v1.2?", "EIP-7702 is, in v1.2.")
        assert title == "EIP-7702, v1.2"

    def test_names_and_fillers_are_no_titles(self):
        texts = ["Um, yeah, Katarzina, like, basically.", "Thanks, Quentin. Mm-hmm, Lind's budget."]
        assert title_of(*texts * 4) == "Budget"

    def test_nothing_telling_gives_no_title(self):
        assert title_of("Okay, yeah.", "Sounds good, thanks.") == ""

    def test_french(self):
        texts = ["Alors, euh, l'assurance chômage, voilà.", "Donc oui, pour l'assurance chômage."]
        assert title_of(*texts, language="fr") == "Assurance chômage"

    def test_an_article_stays_inside_a_phrase_and_hides_no_name(self):
        assert title_of(*["Des milliards d’euros."] * 3, language="fr") == "Milliards d’euros"
        assert title_of(*["Le budget d'Ana."] * 3, language="fr") == "Budget"

    def test_a_word_gives_way_to_its_numbered_form(self):
        assert title_of(*["The DevNet is up."] * 5, *["Is it DevNet 7?"] * 2) == "DevNet 7"

    def test_a_stray_word_names_no_stretch_of_small_talk(self):
        assert title_of("Oh, the printer.") == "Printer"
        assert title_of("Oh, the printer.", *["Okay, yeah, I think so."] * 20) == ""

    def test_chinese_words_for_anything_at_all_are_no_titles(self):
        assert title_of(*["東西，學校。", "東西。"] * 3, language="zh") == "學校"

    def test_chinese(self):
        texts = ["我們覺得開放資料很好。", "那個開放資料的問題。", "然後就是開放資料。"]
        assert title_of(*texts, language="zh") == "開放資料"

    def test_japanese(self):
        texts = [
            "予算について話します。",
            "予算は足りますか。",
            "サーバーが高いです。",
            "サーバーですね。",
        ]
        assert set(title_of(*texts, language="ja").split(", ")) == {"予算", "サーバー"}
