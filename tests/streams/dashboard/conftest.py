import itertools

import pytest
import pytest_asyncio

from tests.streams.browser import browser, tabs  # noqa: F401
from tests.streams.servers import serving

_NUMBERS = itertools.count()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(tmp_path_factory):
    async with serving(tmp_path_factory.mktemp("data")) as address:
        yield address


@pytest.fixture
def m():
    """A meeting id that the module's server has not seen."""
    return f"m{next(_NUMBERS)}"
