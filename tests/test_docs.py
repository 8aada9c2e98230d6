"""The docs' examples run, their commands parse, and their links lead somewhere."""

import asyncio
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from assistant.alerts import load_alert_settings
from streams.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"(?<!<!-- not run -->\n)```{language}\n(.*?)```", re.DOTALL)
    return [
        pytest.param(block, id=page.stem)
        for page in PAGES
        for block in pattern.findall(page.read_text("utf-8"))
    ]


@pytest.mark.parametrize("example", blocks("python"))
async def test_python_examples_run(example, server, tmp_path):
    command = [sys.executable, "-c", example.replace("ws://127.0.0.1:8765", server.url)]
    result = await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.parametrize("example", blocks("toml"))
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
