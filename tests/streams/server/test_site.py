import ifaddr
import pytest

from assistant.errors import InputError
from streams.server.settings import Settings
from streams.server.site import Site


def shared_site(monkeypatch, folder, **addresses):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    return Site(Settings(share=True, host="0.0.0.0", data=folder))


def test_the_shared_address_is_the_one_that_phones_can_reach(monkeypatch, tmp_path):
    site = shared_site(
        monkeypatch, tmp_path, lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.20"
    )
    assert (site.url, site.share_url) == ("https://127.0.0.1:8765", "https://192.168.1.20:8765")


def test_sharing_without_a_network_says_so(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="needs a network"):
        shared_site(monkeypatch, tmp_path, lo="127.0.0.1")
