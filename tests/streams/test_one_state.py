"""Every view of a meeting that was corrected shows the figures of the one that was sent right.

MEETING_SEEDS=20 tries more meetings.
"""

import io
import os
import random
from contextlib import AsyncExitStack

import msgspec
import pytest
from rich.console import Console

from assistant import End, Meeting, Rename
from assistant.state.phrases import clock, percent
from streams.cli.watch import _on_screen
from streams.delivery.mqtt.topics import topic_level
from streams.report.live import LiveView
from streams.report.summary import summary
from tests.mistakes import figures, with_mistakes
from tests.streams.brokers import mosquitto
from tests.streams.browser import ONE_LOOP, browser, expect, tabs  # noqa: F401
from tests.streams.dashboard.steps import assert_shares, link_for
from tests.streams.delivery.subscriber import retained
from tests.streams.delivery.talk import stretch
from tests.streams.servers import assert_same_events, eventually, free_port, serving

pytestmark = ONE_LOOP

SEEDS = range(2, 2 + int(os.environ.get("MEETING_SEEDS", "2")))
WIDTH, HEIGHT = 120, 40


def meeting_of(name, messages):
    meeting = Meeting(name, graphs=False)
    list(meeting.run(messages))
    return meeting


def with_takeover(sent, right):
    """Both forms go on until an alert stands about someone, who is then renamed."""
    guest, dana = (stretch(1, [name])[:70] for name in ("Guest", "Dana"))
    return [*sent, *guest, Rename("Guest", "Dana")], [*right, *dana]


def terminal():
    return Console(file=io.StringIO(), width=WIDTH, height=HEIGHT, force_interactive=True)


def printed(renderable):
    console = terminal()
    console.print(renderable)
    return console.file.getvalue()


def row_of(text, name):
    """The words after a person's name, in their row of a table of shares."""
    rows = (line.partition(f" {name}  ")[2].split() for line in text.splitlines())
    return next(row for row in rows if row and row[0].endswith("%"))


async def check_state(server, right):
    got = await server.client().state(right.meeting)
    assert_same_events([figures(got) | {"seq": 0}], [figures(right) | {"seq": 0}])
    return got


async def check_host(page, right):
    await assert_shares(page, msgspec.to_builtins(right))
    for alert in right.alerts:
        await expect(page.locator("#alerts")).to_contain_text(alert.message)


async def check_participant(page, right, name):
    [me] = [person for person in right.people if person.name == name]
    await expect(page.locator("#whose")).to_contain_text(f"Private view for {name}.")
    await expect(page.locator(".gauge")).to_have_text(f"{percent(me.share)}of {right.acts} remarks")
    await expect(page.locator(".mine h2")).to_contain_text(f"made {me.acts} remark")
    await expect(page.locator(".even")).to_contain_text(f" {percent(right.equal_share)}")


async def check_mqtt(held, right, seq):
    topics = await eventually(lambda: (now := held()).get("state", {}).get("seq") == seq and now)
    group = topics.pop("state")
    for field in ("utterances", "acts", "words", "windows", "equal_share", "balance"):
        assert group[field] == pytest.approx(getattr(right, field))
    assert group["active_alerts"] == len(right.alerts)
    for person in right.people:
        if person.present or person.acts:
            own = topics.pop(f"people/{topic_level(person.name)}")
            for field in ("present", "acts", "words", "share", "word_share", "silent_seconds"):
                assert own[field] == pytest.approx(getattr(person, field))
    for name, (soon, *_) in right.forecast.speakers.items():
        assert topics.pop(f"forecast/{topic_level(name)}")["acts_1"] == pytest.approx(
            soon.acts, abs=1e-4
        )
    assert not topics  # none is left under an earlier name


def check_live_terminal(got, right):
    view = LiveView(right.meeting)
    view.state = got
    screen = printed(view)
    for alert in right.alerts:
        assert alert.message in " ".join(screen.split())
    for person in right.people:
        assert row_of(screen, person.name)[0] == percent(person.share)


async def check_last_terminal(server, meeting):
    console, right = terminal(), meeting.state()
    await _on_screen(server.client(), right.meeting, console)
    shown = console.file.getvalue()
    assert shown.endswith(printed(summary(right, meeting.history(), WIDTH)))
    for person in filter(lambda person: person.words, right.people):
        shares = person.share, person.word_share, person.time_share
        assert row_of(shown, person.name)[:3] == [*map(percent, shares)]


async def check_report(page, right):
    speakers = sorted((p for p in right.people if p.words), key=lambda person: -person.words)
    await expect(page.locator(".headline")).to_have_text(right.headline)
    await expect(page.locator(".shares tbody bdi")).to_have_text([p.name for p in speakers])
    cells = [
        f"{percent(share)}{amount}"
        for p in speakers
        for share, amount in (
            (p.share, f"{p.acts:,}"),
            (p.word_share, f"{p.words:,}"),
            (p.time_share, clock(p.seconds)),
        )
    ]
    shown = await page.locator(".shares tbody td").all_text_contents()
    assert ["".join(cell.split()) for cell in shown] == cells


@pytest.mark.parametrize("seed", SEEDS)
async def test_every_view_shows_the_meeting_as_it_should_have_been_sent(seed, tmp_path, tabs):  # noqa: F811
    name = f"m{seed}"
    sent, right = with_takeover(*with_mistakes(seed, ends=False))
    meeting = meeting_of(name, right)
    live = meeting.state()
    assert any(alert.speaker == "Dana" for alert in live.alerts)
    meeting.handle(End())
    over = meeting.state()
    first, second = sorted(random.Random(seed).sample(range(10, len(sent)), 2))
    root, port = f"meeting-assistant/meetings/{name}/", free_port()
    tabs.expect_errors("WebSocket", "ERR_CONNECTION", "503")  # while the server is away

    def held():
        topics = retained(broker).items()
        return {topic.removeprefix(root): fields for topic, fields in topics if root in topic}

    with mosquitto(tmp_path) as broker:
        async with AsyncExitStack() as running:

            async def restart():
                await running.aclose()
                mqtt = f"mqtt://127.0.0.1:{broker.port}"
                return await running.enter_async_context(serving(tmp_path, port=port, mqtt=mqtt))

            server = await restart()
            await server.publish(name, sent[:first])
            host = await tabs.open(f"{server.http}/meetings/{name}")  # open through all the rest
            await expect(host.locator("#content")).to_be_visible()
            for part in (sent[first:second], sent[second:]):
                server = await restart()
                await server.publish(name, part)

            me = min((p for p in live.people if p.acts), key=lambda person: person.acts).name
            participant = await tabs.open((await link_for(server, name, me))["url"], width=390)
            got = await check_state(server, live)
            await check_host(host, live)
            await check_participant(participant, live, me)
            await check_mqtt(held, live, got.seq)
            check_live_terminal(got, live)

            await server.publish(name, [End()])
            await check_state(server, over)
            await check_host(host, over)
            await check_participant(participant, over, me)
            await check_last_terminal(server, meeting)
            await check_report(await tabs.open(f"{server.http}/v1/meetings/{name}/report"), over)
            await eventually(lambda: not held())
            await tabs.close()
