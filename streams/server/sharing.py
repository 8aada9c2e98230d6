"""What `serve --share` tells the person who started it."""

from streams.server.services import Services

_ADMIN_SECONDS = 7 * 24 * 3600

_ADDRESSES = """
Open this on your computer. Keep it to yourself: it opens every meeting, for a week.

    {url}/#token={token}

Start a meeting there, and show its QR code. Phones on the same network then reach {share_url}
"""
_WARNING = """
Each browser will warn once that the connection is "not private". It is encrypted, but this server
made its own certificate, which browsers do not know. Choose "Advanced" or "Show details", and go on
to the site. To be sure that it is this server, compare the certificate's SHA-256 fingerprint:

    {fingerprint}
"""


async def sharing_notice(services: Services) -> str:
    authority, site = services.authority, services.site
    token = await authority.token(await authority.grant("admin", None, None, _ADMIN_SECONDS))
    notice = _ADDRESSES.format(url=site.url, token=token, share_url=site.share_url)
    if services.settings.tls_cert is None:
        from streams.server.certificate import fingerprint

        notice += _WARNING.format(fingerprint=fingerprint(services.settings.folder))
    return notice
