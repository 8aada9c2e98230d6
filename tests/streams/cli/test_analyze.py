import csv
import json
import os
import subprocess
import threading
from contextlib import suppress

import pytest
from click.testing import CliRunner

from assistant.events import decode_event
from streams.cli import main
from streams.transcripts import read_recordings
from tests.streams.servers import assert_same_events, undisturbed
from tests.support import COMMAND

LINES = [
    {"speaker": "Ana" if number % 4 else "Bo", "text": f"Point {number} is about soil."}
    for number in range(44)
]
JSONL = "".join(json.dumps(line) + "\n" for line in LINES)


@pytest.fixture
def transcript(tmp_path):
    path = tmp_path / "Weekly sync.jsonl"
    path.write_text(JSONL)
    return path


def analyze(*arguments, **options):
    return CliRunner().invoke(main, ["analyze", *map(str, arguments)], **options)


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_jsonl_is_the_events_of_the_meeting(transcript):
    printed = list(map(decode_event, analyze(transcript, "--format", "jsonl").stdout.splitlines()))
    [recording] = read_recordings(transcript)
    assert_same_events(printed, undisturbed("Weekly-sync", recording.messages))


def test_the_default_is_a_summary_for_a_person(transcript):
    words = " ".join(analyze(transcript).stdout.split())
    assert words.startswith("Weekly sync 2 people · 44 remarks")
    assert "● Ana 75% 75%" in words


def test_a_bad_file_loses_none_of_the_others(transcript, tmp_path):
    bad = tmp_path / "bad.jsonl"
    bad.write_text('{"speaker": "Ana", "text": ""}\n')
    result = analyze(transcript, bad, transcript, "--format", "csv", "-o", tmp_path / "tables")
    assert result.exit_code == 1
    assert f"Error: {bad}" in result.stderr
    meetings = [row["meeting"] for row in rows(tmp_path / "tables" / "utterances.csv")]
    assert meetings == 44 * ["Weekly-sync"] + 44 * ["Weekly-sync-2"]
    assert len(rows(tmp_path / "tables" / "windows.csv")) == 2 * 2 * 2
    assert len(rows(tmp_path / "tables" / "forecasts.csv")) == 2 * 2 * 2 * 5


def test_the_outputs_ending_picks_the_format(transcript, tmp_path):
    analyze(transcript, "-o", tmp_path / "report.HTML")
    assert (tmp_path / "report.HTML").read_text("utf-8").startswith("<!doctype html>")
    analyze(transcript, "-o", tmp_path / "ahead.csv", "--table", "forecasts")
    assert rows(tmp_path / "ahead.csv")[-1]["target_window"] == "6"


def test_several_meetings_are_reported_as_a_series_under_their_peoples_own_names(tmp_path):
    for day, label in [("05", "Jane Roe"), ("12", "JRoe")]:
        (call := tmp_path / "garden" / f"2026-03-{day}").mkdir(parents=True)
        (call / "transcript.jsonl").write_text(JSONL.replace("Ana", label))
    analyze(tmp_path / "garden", "-o", page := tmp_path / "series.html")
    assert "2 meetings, from 5 March 2026 to 12 March 2026" in page.read_text("utf-8")
    assert "<bdi>Jane Roe</bdi> = <bdi>JRoe</bdi>" in page.read_text("utf-8")

    (aliases := tmp_path / "aliases.txt").write_text("# Who is who\n\nJane Roe = jroe\n")
    analyze(tmp_path / "garden", "--aliases", aliases, "--format", "html", "-o", tmp_path / "out")
    pages = {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert "JRoe" not in "".join(pages.values())
    series = pages.pop("series.html")
    assert "Spoke in 2, at most 75%" in series
    assert [f'href="{name}"' in series for name in pages] == [True, True]


def test_aliases_may_lie_among_the_transcripts_and_an_unused_one_is_noted(transcript, tmp_path):
    (aliases := tmp_path / "aliases.txt").write_text("Ana Li = ana = anna\nBo = bob\n")
    result = analyze(tmp_path, "--aliases", aliases)
    assert (result.exit_code, "Ana Li" in result.stdout) == (0, True)
    assert result.stderr.rstrip().endswith("check their spelling: `anna`, `bob`")


def test_tables_follow_the_corrected_transcript(transcript, tmp_path):
    fixes = [{"type": "retract", "utterance": "#1"}, {"type": "rename", "speaker": "Bo", "to": "B"}]
    transcript.write_text(JSONL + "".join(json.dumps(fix) + "\n" for fix in fixes))
    analyze(transcript, "--format", "csv", "-o", tmp_path / "out")
    speakers = [(row["speaker"], row["acts"]) for row in rows(tmp_path / "out" / "speakers.csv")]
    assert sorted(speakers) == [("Ana", "33"), ("B", "10")]
    assert {row["speaker"] for row in rows(tmp_path / "out" / "utterances.csv")} == {"Ana", "B"}


@pytest.mark.parametrize("output_format", ["csv", "jsonl", "summary"])
def test_speech_cannot_drive_a_terminal(transcript, output_format):
    hostile = "\x1b[2J\x9b2J\u202e"
    transcript.write_text(json.dumps({"speaker": "Ana", "text": f"Hello {hostile} there."}))
    ours, theirs = os.openpty()
    command = [*COMMAND, "analyze", transcript, "--format", output_format]
    with subprocess.Popen(command, stdout=theirs), os.fdopen(ours, "rb", 0) as terminal:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how a terminal says that the program has closed it
            while more := terminal.read(4096):
                shown += more
    assert "there." in shown.decode()
    assert not [mark for mark in ("\x1b[2J", "\x9b", "\u202e") if mark in shown.decode()]


@pytest.mark.parametrize("way", ["by name", "by link", "as a table", "as a report"])
def test_an_input_is_never_overwritten(tmp_path, way):
    source = tmp_path / ("talk.html" if way == "as a report" else "utterances.csv")
    source.write_text(JSONL)
    (tmp_path / "link").hardlink_to(source)
    output = {
        "by name": ["-o", source],
        "by link": ["-o", tmp_path / "link"],
        "as a table": ["--format", "csv", "-o", tmp_path],
        "as a report": ["--format", "html", "-o", tmp_path],
    }[way]
    assert "is an input" in analyze(source, "--input-format", "jsonl", *output).stderr
    assert source.read_text() == JSONL


def test_a_failure_leaves_an_earlier_result_alone(tmp_path):
    (earlier := tmp_path / "events.jsonl").write_text("kept")
    assert analyze(tmp_path / "missing.vtt", "-o", earlier).exit_code == 1
    assert earlier.read_text() == "kept"


def test_standard_input_is_answered_as_it_arrives():
    command = [*COMMAND, "analyze", "-", "--format", "jsonl"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        watchdog = threading.Timer(120, process.kill)  # a missing answer must not hang the tests
        watchdog.start()
        for line in LINES[:2]:
            process.stdin.write(json.dumps(line).encode() + b"\n")
            assert decode_event(process.stdout.readline()).text == line["text"]
        rest, errors = process.communicate(b'oops\n{"type": "leave", "speaker": "Nobody"}\n', 60)
    watchdog.cancel()
    assert decode_event(rest).type == "ended"
    assert b"line 3: malformed JSON" in errors
    assert b"neither joined nor spoken" in errors
    assert process.returncode == 1


def test_standard_input_takes_other_formats_whole():
    result = analyze("-", input="Ana: Shall we begin?\nBo: Yes, do.\nAna: Good.\nBo: Go on.\n")
    assert "2 people · 4 remarks" in result.stdout
