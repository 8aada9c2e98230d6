"""The docs' examples run, their commands parse, and their links lead somewhere."""

import asyncio
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from assistant.alerts import load_alert_settings
from streams.cli import main
from streams.demo import MEETING
from streams.transcripts import read_recordings
from tests.streams.servers import serving
from tests.support import need_program

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SAMPLES = ROOT / "tests" / "streams" / "transcripts" / "samples"

# A server gets a port and a folder of its own, and is stopped once it is ready.
# `listen` needs a microphone and `demo` takes minutes, so only their options are checked here.
COMMANDS = r"""
meeting-assistant() {
    case "$1" in
    listen | demo) "$PYTHON" -m streams "$@" --help ;;
    serve)
        MEETING_ASSISTANT_DATA=spare "$PYTHON" -m streams "$@" --port 0 > serving 2>&1 &
        until grep -q "://.*:[0-9]" serving; do
            kill -0 $! && sleep 0.1 || { cat serving >&2; exit 1; }
        done
        kill $! && wait $! && rm serving ;;
    *) "$PYTHON" -m streams "$@" ;;
    esac
}
scripts/run() { meeting-assistant "$@"; }
scripts/test() { :; }
"""


def blocks(page, language):
    pattern = rf"(<!-- not run -->\n)? *```{language}\n(.*?)```"
    found = re.findall(pattern, page.read_text("utf-8"), re.DOTALL)
    return [block for is_skipped, block in found if not is_skipped]


def examples(language):
    return [pytest.param(block, id=page.stem) for page in PAGES for block in blocks(page, language)]


@pytest.fixture
def folder(tmp_path):
    """The files that the examples mention."""
    shutil.copy(SAMPLES / "zoom.vtt", tmp_path / "standup.vtt")
    (tmp_path / "calls").mkdir()
    for day in ("05", "12"):
        shutil.copy(MEETING, tmp_path / "calls" / f"2026-03-{day}.jsonl")
    for name in ("transcripts", "later-transcripts"):
        shutil.copytree(tmp_path / "calls", tmp_path / name)
    rows = (f"{n // 4},{'AB'[n % 2]},Point {n} is about the soil." for n in range(8))
    (tmp_path / "study.csv").write_text(
        "\n".join(["conversation_num,speaker_nickname,message", *rows])
    )
    (tmp_path / "aliases.txt").write_text("Daniel = Dan\n")
    (tmp_path / "alerts.toml").write_text("")
    return tmp_path


async def run(command, folder, **environment):
    environment = os.environ | {"PYTHONPATH": str(ROOT), **environment}
    result = await asyncio.to_thread(
        subprocess.run, command, cwd=folder, env=environment, capture_output=True, timeout=600
    )
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.parametrize("example", examples("python"))
async def test_python_examples_run(example, server, folder):
    await run([sys.executable, "-c", example.replace("ws://127.0.0.1:8765", server.url)], folder)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.stem)
async def test_shell_examples_run(page, folder):
    need_program("curl")
    async with serving(folder / "data") as server:
        await server.publish("standup", read_recordings(folder / "standup.vtt")[0].messages)
        script = "".join(blocks(page, "sh")).replace("http://127.0.0.1:8765", server.http)
        await run(
            [need_program("bash"), "-e", "-c", COMMANDS + script],
            folder,
            PYTHON=sys.executable,
            MEETING_ASSISTANT_URL=server.url,
            MEETING_ASSISTANT_DATA=str(folder / "data"),
        )


@pytest.mark.parametrize("example", examples("toml"))
def test_alert_settings_load(example, tmp_path):
    (tmp_path / "alerts.toml").write_text(example)
    assert load_alert_settings(tmp_path / "alerts.toml").build()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_commands_use_options_that_exist(page):
    text = page.read_text("utf-8").replace("\\\n", " ")
    for line in re.findall(
        r"(?:^|[`|] ?)(?:meeting-assistant|scripts/run) ([^`\n>|]+)", text, re.M
    ):
        words, command = shlex.split(line, comments=True), main
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(None, words.pop(0))
            assert command, line
        known = {name for option in command.params for name in option.opts} | {"--help", "-"}
        assert {word for word in words if word.startswith("-")} <= known, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
