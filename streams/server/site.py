"""Where a server can be reached, and the TLS that it is reached with."""

import ssl
from ipaddress import ip_address

from assistant.errors import InputError
from streams.access.gate import hostname
from streams.server.settings import Settings

_ANY_ADDRESS = {"": "localhost", "0.0.0.0": "127.0.0.1", "::": "::1"}
# Adapters of containers, virtual machines and VPNs, which a phone in the room cannot reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "wg", "tailscale")


class Site:
    """`port` is set once the server listens."""

    def __init__(self, settings: Settings) -> None:
        self.port = settings.port
        self._host = _ANY_ADDRESS.get(settings.host, settings.host)
        self._shared_hosts = _reachable_hosts(settings) if settings.share else []
        self.tls = self._tls(settings)

    @property
    def url(self) -> str:
        """The address on this machine."""
        return self._url(self._host)

    @property
    def share_url(self) -> str | None:
        """With --share, the address for other devices."""
        return self._url(self._shared_hosts[0]) if self._shared_hosts else None

    def _url(self, host: str) -> str:
        host = f"[{host}]" if ":" in host else host
        return f"{'https' if self.tls else 'http'}://{host}:{self.port}"

    def _tls(self, settings: Settings) -> ssl.SSLContext | None:
        chain = settings.tls_cert
        if chain is None and settings.tls_key:
            raise InputError("invalid_setting", "--tls-key needs --tls-cert")
        if chain is None and settings.share:
            from streams.server.certificate import own_certificate

            chain = own_certificate(settings.folder, self._shared_hosts)
        if chain is None:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(chain, settings.tls_key)
        except ssl.SSLError as error:
            raise InputError(
                "invalid_setting",
                f"--tls-cert and --tls-key are not a PEM certificate and its key: {error}",
            ) from None
        return context


def _reachable_hosts(settings: Settings) -> list[str]:
    """The names and addresses by which other devices can come, the likeliest first."""
    own = network_addresses() if settings.host in _ANY_ADDRESS else [settings.host]
    if not (hosts := [*map(hostname, settings.allow_host), *own]):
        raise InputError("invalid_setting", "--share needs a network, and this computer is on none")
    return hosts


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses. Those of a home or office network come first."""
    import ifaddr

    ranked = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        is_virtual = name.startswith(_VIRTUAL) or "virtual" in name
        addresses = (ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str))
        ranked += [
            (is_virtual, not address.is_private, str(address))
            for address in addresses
            if not (address.is_loopback or address.is_link_local)
        ]
    return [address for *_, address in sorted(ranked, key=lambda entry: entry[:2])]
