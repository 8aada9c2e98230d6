"""Helpers that tests of both packages share."""

import importlib
import importlib.util
import os
import random
import shutil
import subprocess
import sys

import pytest

from assistant.fields import parse_json
from assistant.messages import Utterance, to_message

COMMAND = [sys.executable, "-m", "streams"]

_WORDS = (
    "we should ship the new garden plan on friday but the budget looks tight and nobody has "
    "checked whether soil water light or seed prices changed since last spring"
).split()


def need(present, reason):
    """Skip on a user's machine, but fail in CI, where nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need_module(name):
    need(importlib.util.find_spec(name), f"{name} is not installed")
    return importlib.import_module(name)


def need_program(name):
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    need(path, f"{name} is not installed")
    return path


def run_command(*arguments, **options):
    """Run the real command line in a process of its own."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=240, **options)


def read_jsonl(path):
    return [to_message(parse_json(line)) for line in path.read_text("utf-8").splitlines()]


def invented_utterances(count, speakers=("Ana", "Bo", "Cy"), seed=0):
    """Seeded nonsense, one act an utterance."""
    rng = random.Random(seed)
    return [
        Utterance(
            rng.choice(speakers),
            " ".join(rng.choices(_WORDS, k=rng.randint(1, 9))).capitalize() + ".",
            start=3.0 * index,
            end=3.0 * index + 2.5,
            split=False,
        )
        for index in range(count)
    ]
