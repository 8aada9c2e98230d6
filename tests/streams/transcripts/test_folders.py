import json
import shutil

import pytest

from assistant.messages import Chat, Describe, Utterance
from streams.cli.inputs import Inputs
from streams.transcripts import ReadOptions, read_recordings, transcript_files
from tests.streams.audio.speech import audio_settings, conversation_wav
from tests.streams.transcripts.reading import one

TALK = "WEBVTT\n\n0:01.0 --> 0:02.0\nAna: Hello.\n"
CHAT = "00:00:05\tCy:\tHi\n"


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(CHAT if "chat" in name.lower() else TALK)


def described(*paths):
    with Inputs(paths, ReadOptions()) as inputs:
        return [(r.id, r.title, r.date, r.series) for r in inputs]


def has_chat(path):
    return any(isinstance(message, Chat) for message in read_recordings(path)[0].messages)


def test_a_folder_for_each_call_gives_a_series(tmp_path):
    calls = [f"board/{call}" for call in ("2031-03-04_1", "2031-03-11_2")]
    fill(tmp_path, *(f"{call}/{name}" for call in calls for name in ("transcript.vtt", "chat.txt")))
    expected = [
        ("board-2031-03-04_1", "board 2031-03-04 1", "2031-03-04", "board"),
        ("board-2031-03-11_2", "board 2031-03-11 2", "2031-03-11", "board"),
    ]
    files = [tmp_path / call / "transcript.vtt" for call in calls]
    assert described(tmp_path / "board") == described(tmp_path) == described(*files) == expected
    assert has_chat(files[0])


def test_a_folder_of_files_is_a_series_and_a_file_alone_is_none(tmp_path):
    fill(tmp_path, "定例/定例会議 2031年3月4日.vtt", "定例/README.md")
    ((_, *facts),) = described(tmp_path / "定例")
    assert facts == ["定例会議 2031年3月4日", "2031-03-04", "定例"]
    assert described(*transcript_files(tmp_path))[0][3] is None


def test_a_calls_other_files_are_no_meetings(tmp_path):
    zoom = "GMT20310304-100000_Recording"
    best = [
        f"a/{zoom}.transcript.vtt",
        "b/Audio Record/audioAna11234567890.m4a",
        "c/audio1234567890.m4a",
    ]
    fill(tmp_path, *best, f"a/{zoom}.cc.vtt", f"a/{zoom}_640x360.mp4", f"a/{zoom}newChat.txt")
    fill(tmp_path, "b/Audio Record/audioBo21234567890.m4a", "b/video1234567890.mp4", "d/chat.txt")
    (tmp_path / "c/video1234567890.mp4").write_text(TALK * 2)
    assert transcript_files(tmp_path) == [tmp_path / name for name in best]
    assert has_chat(tmp_path / best[0])


def test_a_transcript_saved_in_several_formats_is_one_meeting(tmp_path, capsys):
    fill(tmp_path, *(f"Sync.{ending}" for ending in ("txt", "json", "vtt", "tsv")), "chat.txt")
    assert transcript_files(tmp_path) == [tmp_path / "Sync.vtt"]
    assert len(described(tmp_path)) == 1
    assert "other formats were passed over (.json, .tsv, .txt)" in capsys.readouterr().err
    assert has_chat(tmp_path / "Sync.txt")


def test_a_transcript_may_be_called_a_chat(tmp_path):
    fill(tmp_path, "GMT20310304-100000_RecordingnewChat.txt")
    (tmp_path / "Coffee chat.txt").write_text("Ana: Hello.\nBo: Hi.")
    assert transcript_files(tmp_path) == [tmp_path / "Coffee chat.txt"]


def test_a_folders_meetings_come_in_order_of_date(tmp_path):
    names = ["Sync 25 February 2031.vtt", "Sync 4 March 2031.vtt", "Sync 11 March 2031.vtt"]
    fill(tmp_path, *names)
    assert [file.name for file in transcript_files(tmp_path)] == names


def test_a_chat_is_not_given_to_one_of_several_transcripts(tmp_path):
    fill(tmp_path, "Monday.vtt", "chat.txt")
    assert has_chat(tmp_path / "Monday.vtt")
    fill(tmp_path, "Friday.vtt")
    assert not has_chat(tmp_path / "Monday.vtt")


@pytest.mark.parametrize(
    ("name", "date"),
    [("Sync 4 March 2031", "2031-03-04"), ("Sync 03-04-2031", None), ("Sync 12 March", None)],
)
def test_a_date_in_a_name_counts_if_it_is_certain(name, date):
    assert one(TALK, name=f"{name}.vtt").date == date


@pytest.mark.parametrize("text", ["Date: 03/04/2031\n\nAna: Hi.", "[03/04/2031, 9:00] Ana: Hi."])
def test_the_order_of_day_and_month_applies_to_a_documents_own_dates(text):
    dates = [one(text, date_order=order).date for order in (None, "day-first", "month-first")]
    assert dates == [None, "2031-04-03", "2031-03-04"]


def test_the_first_message_describes_the_meeting_and_its_own_date_wins():
    first = one("Date: 5 March 2031\n\nAna: Hi.", name="2031-04-01.txt", language="fr").messages[0]
    assert isinstance(first, Describe)
    assert (first.date, first.language) == ("2031-03-05", "fr")
    same, renamed = (one(TALK, name=name).messages[0].recording for name in ("a.vtt", "b.vtt"))
    other = one(json.dumps({"speaker": "Ana", "text": "Hi"})).messages[0].recording
    assert same == renamed != other


def test_audio_is_transcribed_wherever_a_transcript_goes(tmp_path):
    settings = audio_settings()
    options = ReadOptions(speech_model=settings.speech_model, voice_model=settings.voice_model)
    file = shutil.copy(conversation_wav(), tmp_path / "Sync 2031-03-04.wav")
    (recording,) = read_recordings(file, options)
    assert (recording.title, recording.date) == ("Sync 2031-03-04", "2031-03-04")
    assert len({m.speaker for m in recording.messages if isinstance(m, Utterance)} - {None}) == 3
