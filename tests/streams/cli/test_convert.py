import json
import os
import subprocess
import sys
from pathlib import Path

from streams.transcripts import parse_recordings, read_recordings
from tests.support import COMMAND, run_command

SAMPLES = Path(__file__).parents[1] / "transcripts" / "samples"
STUDY = "conversation_num,speaker_nickname,message\n1,Ana,Hi\n2,Bo,Yes\n1,Cy,So\n"


def test_cues_are_utf8_with_every_field_whatever_the_locale():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    done = run_command("convert", SAMPLES / "plain_utf16.txt", env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[1] == (
        '{"type":"utterance","speaker":"Dénes Őrvári","text":"Yes. The glass arrives on Tuesday,",'
        '"start":null,"end":null}'
    )


def test_a_converted_file_makes_the_same_meetings(tmp_path):
    (tmp_path / "study.csv").write_text(STUDY)
    for path in (SAMPLES / "teams_overlap_entities_bom.vtt", tmp_path / "study.csv"):
        converted = parse_recordings(run_command("convert", path).stdout.encode(), path.name)
        # The first message has the fingerprint of its own file.
        assert [(each.id, each.cues, each.messages[1:]) for each in converted] == [
            (each.id, each.cues, each.messages[1:]) for each in read_recordings(path)
        ]


def test_standard_input_may_hold_any_format():
    done = run_command("convert", "-", "--conversation", "2", input=STUDY)
    assert json.loads(done.stdout) == {
        "type": "utterance", "speaker": "Bo", "text": "Yes", "start": None, "end": None,
    }  # fmt: skip


def test_jsonl_on_standard_input_is_converted_as_it_arrives():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "convert", "-"], bufsize=0, **pipes) as process:
        process.stdin.write(b'{"speaker": "Ana", "text": "Hi."}\n')
        assert json.loads(process.stdout.readline())["text"] == "Hi."
    assert process.returncode == 0


def test_notes_and_errors_go_to_standard_error():
    done = run_command("convert", SAMPLES / "zoom_captions_no_speakers.txt")
    assert "no forecast" in done.stderr
    done = run_command("convert", SAMPLES / "zoom.vtt", "--input-format", "json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "zoom.vtt: malformed JSON" in done.stderr


def test_no_model_or_compiler_is_loaded():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "convert", SAMPLES / "zoom.vtt"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {"numpy", "numba", "onnxruntime"} & set(imports.split())
