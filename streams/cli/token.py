"""`token`: make an access token."""

import re
from pathlib import Path
from typing import Any

import click

from streams.cli.options import journal_options

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


@click.command()
@click.argument(
    "role", type=click.Choice(["admin", "publisher", "host", "participant"]), required=False
)
@click.option("--meeting", metavar="ID", help="The meeting, for every role but admin.")
@click.option("--speaker", metavar="NAME", help="Who the participant is.")
@click.option("--expires", default="24h", show_default=True, help="As in 90m, 12h or 30d.")
@click.option("--revoke-all", is_flag=True, help="First make every earlier token useless.")
@journal_options
def token(
    role: Any,
    meeting: str | None,
    speaker: str | None,
    expires: str,
    revoke_all: bool,
    data: Path | None,
    nats: str | None,
) -> None:
    """Print an access token.

    It is for the server that uses the same --data or --nats.
    """
    import asyncio

    from streams.access.authority import Authority
    from streams.access.tokens import new_grant
    from streams.journal import open_journal

    if not (role or revoke_all):
        raise click.UsageError("name a role, as in `meeting-assistant token admin`")
    seconds = _seconds(expires)
    if role:
        new_grant(role, meeting, speaker, seconds)  # a mistake must not cost every earlier token

    async def issue() -> None:
        async with open_journal(data, nats, create=not revoke_all) as journal:
            authority = Authority(journal)
            signer = authority.signer
            await (signer.revoke_all() if revoke_all else signer.refresh())
            if revoke_all:
                click.echo("Every earlier token is revoked.", err=True)
            if role:
                grant = await authority.grant(role, meeting, speaker, seconds)
                click.echo(await authority.token(grant))

    asyncio.run(issue())


def _seconds(duration: str) -> int:
    found = re.fullmatch(r"([1-9][0-9]{0,8}) ?([smhd])", duration.lower())
    if not found:
        raise click.BadParameter("give a time such as 90m, 12h or 30d", param_hint="--expires")
    return int(found[1]) * _UNIT_SECONDS[found[2]]
