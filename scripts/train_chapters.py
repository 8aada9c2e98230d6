"""Train the shipped chapter models: `python scripts/train_chapters.py CORPORA [CACHE]`."""

import sys
from pathlib import Path

from assistant.chapters.model import SHIPPED
from assistant.evaluation.chapters import train_chapters
from assistant.evaluation.corpora import AMI, CALLS
from assistant.evaluation.workers import Workers
from streams.cli.learning import open_corpora


def main(corpora: Path, cache: Path | None = None) -> None:
    meetings = open_corpora(corpora, only=[AMI, CALLS])
    for name, model in train_chapters(meetings, Workers(), cache).items():
        model.save(SHIPPED / f"{name}.npz")
        print(SHIPPED / f"{name}.npz")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
