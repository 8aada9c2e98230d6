import functools

import pytest

from assistant.evaluation.ami import AmiArchive
from tests.assistant.measures.talk import script_of
from tests.support import read_jsonl


@pytest.fixture(scope="session")
def real_script(corpora):
    """Reads an AMI or ICSI meeting by its id."""
    archive = AmiArchive(corpora / "ami_public_manual_1.6.2.zip")

    @functools.cache
    def read(name):
        if name in archive.ids:
            return script_of(archive.read(name).acts)
        return script_of(read_jsonl(corpora / "icsi" / f"{name}.jsonl"))

    return read
