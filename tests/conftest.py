import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import need

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


def pytest_asyncio_loop_factories():
    """Servers in the tests' own process run on the same kind of loop as a real one."""
    from streams.server.process import new_loop

    return {"loop": new_loop}


@pytest.fixture(scope="session")
def corpora():
    """The folder with the AMI archive, `ami/`, `icsi/` and `splits.json`."""
    folder = os.environ.get("MEETING_CORPORA")
    need(folder and Path(folder).is_dir(), "MEETING_CORPORA does not name the corpora's folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def encoder():
    from assistant.encoders import load_encoder

    return load_encoder()


@pytest.fixture
async def server(tmp_path):
    from tests.streams.servers import serving

    async with serving(tmp_path / "data") as address:
        yield address
