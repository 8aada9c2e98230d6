"""The real curl, as a user would run it."""

import asyncio
import json
import subprocess

from tests.support import need_program


async def curl(*arguments):
    command = [need_program("curl"), "--silent", "--noproxy", "*", *map(str, arguments)]
    return await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)


async def answer_to(*arguments):
    return json.loads((await (await curl(*arguments)).communicate())[0])


async def sse(server, path, *headers):
    options = [part for header in headers for part in ("-H", header)]
    return await curl("-iN", "-H", "Accept: text/event-stream", *options, server.http + path)


def fields(stream, name):
    return [line.split(": ", 1)[1] for line in stream.decode().split("\n") if line.startswith(name)]
