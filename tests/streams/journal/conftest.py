import pytest

from streams.journal import open_journal
from tests.streams.brokers import nats_nodes


@pytest.fixture(params=["sqlite", "nats", "nats 2.9"])
def where(request, tmp_path):
    if request.param == "sqlite":
        yield {"data": tmp_path / "data"}
    else:
        with nats_nodes(tmp_path, old=request.param != "nats") as (_, url):
            yield {"nats": url}


@pytest.fixture
async def journal(where):
    async with open_journal(**where, serving=True) as opened:
        yield opened
