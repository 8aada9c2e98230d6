"""Alerts and a closing summary, posted as Standard Webhooks or to Slack, Discord or Teams."""

import logging
from collections.abc import Sequence

from streams.access.signature import webhook_key
from streams.delivery.webhooks.address import Address
from streams.delivery.webhooks.chat import ChatFormat
from streams.delivery.webhooks.destination import Format, Webhook
from streams.delivery.webhooks.standard import StandardFormat

log = logging.getLogger(__name__)


def webhooks(urls: Sequence[str], secret: str | None, *, names: bool) -> list[Webhook]:
    """One destination for each address. `names` lets chat tools see who an alert is about."""
    key = None if secret is None else webhook_key(secret, "--webhook-secret")
    made: dict[Address, Webhook] = {}
    for number, url in enumerate(urls, 1):
        address = Address.parse(url, number)
        form: Format = (
            StandardFormat(key) if address.kind == "standard" else ChatFormat(address.kind, names)
        )
        name = f"webhook {number} ({address.kind})"
        if address not in made and address.url.scheme == "http" and not address.is_local:
            log.warning("%s is posted to unencrypted: use an https address", name)
        made.setdefault(address, Webhook(address, form, name))
    return list(made.values())
