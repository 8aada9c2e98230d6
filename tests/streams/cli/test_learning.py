"""`train` and `evaluate` on a user's own transcripts."""

from importlib import import_module

import msgspec
import pytest
from click.testing import CliRunner

from assistant.evaluation import training
from assistant.evaluation.corpora import AMI, CALLS, CorpusMeeting
from assistant.forecast import SHIPPED, load_forecaster
from assistant.forecast.learning import Recipe
from assistant.forecast.paper import PaperForecaster
from streams.cli import main
from tests.assistant.forecast.talk import bursts, spoken_by
from tests.support import run_command


def write(path, said):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(msgspec.json.Encoder().encode_lines(said))
    return path


def invoke(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--jobs", "1"])


@pytest.fixture
def meeting(tmp_path):
    return write(tmp_path / "meetings" / "monday.jsonl", bursts(300))


def test_a_trained_model_is_served_and_scored(meeting, tmp_path):
    model = tmp_path / "team.npz"
    trained = run_command("train", meeting.parent, "-o", model, "--jobs", "2")
    assert (trained.returncode, trained.stdout.split(".")[0]) == (0, "Learnt from 13 windows")
    assert model.read_bytes() != SHIPPED["default"].read_bytes()

    scored = invoke("evaluate", meeting, "--model", model)
    for method in ("default", "--model", "the paper's method", "same share as so far"):
        assert f"| {method} " in scored.stdout
    assert (
        '"type":"forecast"'
        in CliRunner()
        .invoke(main, ["analyze", str(meeting), "--format", "jsonl", "--model", str(model)])
        .stdout
    )


def test_the_papers_method_can_be_trained(tmp_path):
    files = [write(tmp_path / f"{seed}.jsonl", bursts(240, seed=seed)) for seed in range(10)]
    assert invoke("train", *files, "--method", "paper", "-o", tmp_path / "p.npz").exit_code == 0
    assert isinstance(load_forecaster(tmp_path / "p.npz"), PaperForecaster)


def test_one_short_meeting_can_be_scored(tmp_path):
    result = invoke("evaluate", write(tmp_path / "short.jsonl", bursts(65)))
    assert (result.exit_code, "nan" in result.output) == (0, False)
    assert "R² on 1 " in result.stdout


@pytest.mark.parametrize(
    ("said", "options", "complaint"),
    [
        (bursts(5), [], "found 0 of the 10"),
        (bursts(100), [], "found 3 of the 10"),
        (spoken_by(["Ana"] * 400), [], "two or more people"),
        (bursts(300), ["--from-scratch"], "of the 1,000"),
        (bursts(300), ["--from", "paper"], "cannot be adapted"),
        (bursts(300), ["--from", "default", "--from-scratch"], "--from goes with"),
    ],
)
def test_train_refuses_clearly_and_writes_nothing(said, options, complaint, tmp_path):
    model = tmp_path / "model.npz"
    result = invoke("train", write(tmp_path / "a.jsonl", said), "-o", model, *options)
    assert result.exit_code != 0
    assert complaint in result.stderr
    assert not model.exists()


def test_train_learns_from_all_files_or_none(meeting, tmp_path):
    (meeting.parent / "tuesday.jsonl").write_text('{"speaker": "Ana", "text": 7}')
    result = invoke("train", meeting.parent, "-o", tmp_path / "model.npz")
    assert (result.exit_code, "tuesday.jsonl" in result.stderr) == (1, True)
    assert not (tmp_path / "model.npz").exists()


def test_train_overwrites_nothing_but_a_model(meeting, tmp_path):
    before = meeting.read_bytes()
    assert "is not a model" in invoke("train", meeting, "-o", meeting).stderr
    assert meeting.read_bytes() == before
    assert "no folder" in invoke("train", meeting, "-o", tmp_path / "absent" / "model.npz").stderr


def test_the_corpora_are_learnt_from_and_scored_through_the_cache(tmp_path, monkeypatch):
    groups = [(AMI, str(fold)) for fold in range(5)] + [(CALLS, "weekly")]
    meetings = [
        CorpusMeeting(group, corpus, group, number % 5, bursts(140, seed=number))
        for number, (corpus, group) in enumerate(groups)
    ]
    for command in ("evaluate", "train"):
        monkeypatch.setattr(
            import_module(f"streams.cli.{command}"), "open_corpora", lambda _: meetings
        )
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(training, "RECIPE", Recipe(steps=10, moments=8, hidden=8, mixed=4))
    monkeypatch.setattr(training, "LEAST_FROM_SCRATCH", 10)
    (archive := tmp_path / "ami.zip").touch()
    assert invoke("train", archive, "-o", tmp_path / "new.npz").exit_code == 0
    first = invoke("evaluate", archive, "--only", "unseen").stdout
    monkeypatch.delattr(training, "fit_network")
    assert invoke("evaluate", archive, "--only", "unseen").stdout == first
    assert first.count("| calls ") == 3
    meetings.pop()
    assert "Skipped `unseen`" in invoke("evaluate", archive, "--only", "unseen").stderr


def test_evaluate_says_what_does_not_go_together(meeting, tmp_path):
    archive = tmp_path / "ami.zip"
    archive.write_text("not an archive")
    assert "not the AMI archive" in invoke("evaluate", archive).stderr
    assert "corpora alone" in invoke("evaluate", archive, meeting).stderr
    assert "scored on the corpora" in invoke("evaluate", archive, "--model", "paper").stderr
    assert "--only goes with" in invoke("evaluate", meeting, "--only", "paper").stderr
