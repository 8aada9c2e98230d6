import pytest_asyncio

from tests.streams.browser import browser, tabs  # noqa: F401
from tests.streams.servers import serving


@pytest_asyncio.fixture(loop_scope="module")
async def server(tmp_path):
    async with serving(tmp_path) as address:
        yield address
