import pytest

from tests.streams.servers import serving


@pytest.fixture
async def server(tmp_path):
    async with serving(tmp_path / "data") as address:
        yield address
