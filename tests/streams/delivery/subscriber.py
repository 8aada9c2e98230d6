"""Reading a broker with `mosquitto_sub`."""

import json
import subprocess
from contextlib import contextmanager

from tests.support import need_program


def sub_command(broker, *arguments):
    program = need_program("mosquitto_sub")
    return [program, "-h", "127.0.0.1", "-p", str(broker.port), "-v", *map(str, arguments)]


def parse(output):
    lines = (line.split(" ", 1) for line in output.splitlines())
    return [(topic, json.loads(payload)) for topic, payload in lines if payload != "(null)"]


def retained(broker, *arguments):
    command = sub_command(broker, "-t", "#", "--retained-only", "-W", 1, *arguments)
    return dict(parse(subprocess.run(command, capture_output=True, text=True).stdout))


@contextmanager
def subscribed(broker, topic, path):
    """`mosquitto_sub` with a persistent session. Yields a function that gives what it has got."""
    command = sub_command(broker, "-t", topic, "-q", 1, "-c", "-i", path.stem)
    subprocess.run([*command, "-E"], check=True, stdout=subprocess.DEVNULL)
    with path.open("w") as output, subprocess.Popen(command, stdout=output) as process:
        try:
            yield lambda: parse(path.read_text().rpartition("\n")[0])
        finally:
            process.kill()
