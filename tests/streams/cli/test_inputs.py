import click
from click.testing import CliRunner

from streams.cli.inputs import Inputs, input_options


@click.command()
@click.argument("paths", nargs=-1)
@input_options
def ids(paths, read_options):
    with Inputs(paths, read_options) as inputs:
        click.echo(" ".join(recording.id for recording in inputs))


def run(*arguments, **options):
    return CliRunner().invoke(ids, list(map(str, arguments)), catch_exceptions=False, **options)


def test_a_folder_is_read_with_progress_and_one_bad_file_loses_nothing(tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("sync.txt", "old/sync.vtt", ".hidden.txt", "~$sync.docx", "slides.key"):
        (tmp_path / name).write_text("Ana: Hi.")
    (tmp_path / "video.mp4").write_text("Ana: Hi.")  # recordings are read too, and this is none
    (tmp_path / "bad.json").write_text('{"segments": [')
    done = run(tmp_path)
    assert (done.exit_code, done.stdout) == (1, "sync sync-2\n")
    for expected in ("[4/4]", "video.mp4: ", "bad.json: malformed JSON", "passed over (.key)"):
        assert expected in done.stderr


def test_an_empty_folder_is_a_failure(tmp_path):
    done = run(tmp_path)
    assert (done.exit_code, "holds no transcript" in done.stderr) == (1, True)


def test_options_reach_the_reader_and_a_shared_note_is_printed_once():
    options = ["--text-column", "was", "--conversation-column", "wo"]
    done = run("-", *options, input="wo,was\na,Hi\nb,Yes\n")
    assert (done.exit_code, done.stdout) == (0, "stdin-a stdin-b\n")
    assert done.stderr.count("no forecast") == 1


def test_a_files_text_cannot_drive_the_terminal():
    assert "\x1b" not in run("-", input="text,time\nHi,\x1b[2J now", color=True).stderr
