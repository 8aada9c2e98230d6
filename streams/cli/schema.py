"""`schema`: print the protocol's JSON Schema."""

import json

import click

from streams.protocol import json_schema


@click.command()
def schema() -> None:
    """Print the JSON Schema of messages, replies and events."""
    click.echo(json.dumps(json_schema(), indent=2))
