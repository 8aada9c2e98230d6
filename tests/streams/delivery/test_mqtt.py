import asyncio
import json
import signal
import subprocess
from contextlib import closing, suppress

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from assistant import End, InputError, Join, Leave, Rename, Utterance
from streams.delivery import dispatcher
from streams.delivery.mqtt import Broker, destination
from streams.delivery.mqtt.topics import topic_level
from streams.journal import open_journal
from tests.streams.brokers import mosquitto, nats_nodes
from tests.streams.delivery.subscriber import retained, sub_command, subscribed
from tests.streams.delivery.talk import stretch
from tests.streams.servers import ServerProcess, eventually, serving
from tests.support import invented_utterances, need_program

ROOT = "meeting-assistant/meetings/m"
PEOPLE = ["Ana", "Bo", "Cy", "Di"]


def takeover(by, number):
    """A stretch that raises an alert, and one that clears it."""
    return [*stretch(2 * number - 2, [by]), *stretch(2 * number - 1, PEOPLE)]


@pytest.fixture
def broker(tmp_path):
    with mosquitto(tmp_path) as running:
        running.url = f"mqtt://127.0.0.1:{running.port}"
        yield running


async def test_topics_are_flat_without_text_and_cleared_at_the_end(tmp_path, broker):
    talk = invented_utterances(45, ["Ana", "a/+#", "Cy", "Di"])
    with subscribed(broker, f"{ROOT}/#", tmp_path / "all") as received:
        async with serving(tmp_path, mqtt=broker.url) as server:
            await server.until("mqtt_connected")
            await server.publish("m", [*talk, Rename("Cy", "Cyd"), Leave("Di")])
            names = {f"{ROOT}/forecast/{level}" for level in ("Ana", "a%2F%2B%23", "Cyd")}
            names |= {f"{ROOT}/people/{level}" for level in ("Ana", "a%2F%2B%23", "Cyd", "Di")}
            topics = {"meeting-assistant/status", f"{ROOT}/state", *names}
            state = json.loads((await server.fetch("/v1/meetings/m/state"))[2])
            await eventually(
                lambda: retained(broker).get(f"{ROOT}/state", {}).get("seq") == state["seq"]
            )
            held = retained(broker)
            assert held.keys() == topics
            await server.publish("m", [End()])
            await eventually(lambda: retained(broker).keys() == {"meeting-assistant/status"})
            events = await server.events("m")
        messages = received()

    window = [event for event in events if event.type == "window"][-1]
    assert held[f"{ROOT}/forecast/Cyd"]["acts_now"] == window.counts["Cy"]
    assert held[f"{ROOT}/forecast/Cyd"]["acts_3"] == state["forecast"]["speakers"]["Cyd"][2]["acts"]
    for person in state["people"]:
        figures = held[f"{ROOT}/people/{topic_level(person['name'])}"]
        for field in ("share", "words", "silent_seconds", "silent_acts", "present"):
            assert figures[field] == person[field]
    group = held[f"{ROOT}/state"]
    assert (group["balance"], group["speakers"], group["windows"]) == (state["balance"], 3, 2)
    assert group["chapter"] == (len(state["chapters"]) or None)
    assert "chapter_title" not in group
    assert held["meeting-assistant/status"]["status"] == "online"
    assert retained(broker)["meeting-assistant/status"]["status"] == "offline"
    assert messages[-1][1]["state"] == "ended"
    for _, payload in messages:
        assert {"meeting", "seq", "time"} <= payload.keys()
        assert "text" not in payload
        assert not any(isinstance(value, dict | list) for value in payload.values())
    flows = [payload["forward_flow"] for topic, payload in messages if topic == f"{ROOT}/flow"]
    assert flows[-20:] == [e.forward_flow for e in events if e.type == "utterance"][-20:]


async def test_figures_wait_their_turn_while_flow_does_not(tmp_path, broker, monkeypatch):
    monkeypatch.setattr(destination, "_LEAST_REST", 600)
    monkeypatch.setattr(destination, "_LONGEST_REST", 600)

    def counts():
        return [payload["utterances"] for topic, payload in received() if topic.endswith("state")]

    with subscribed(broker, f"{ROOT}/#", tmp_path / "all") as received:
        async with serving(tmp_path, mqtt=broker.url) as server:
            await server.until("mqtt_connected")
            for said in invented_utterances(5):
                await server.publish("m", [said])
                await eventually(counts)
            await eventually(lambda: sum(topic.endswith("flow") for topic, _ in received()) == 5)
            assert counts() == [1]
        await eventually(lambda: counts() == [1, 5])  # a server that stops leaves the latest


async def test_every_alert_arrives_through_restarts_of_broker_and_server(tmp_path, broker):
    with subscribed(broker, f"{ROOT}/alerts", tmp_path / "alerts") as received:
        async with serving(tmp_path, mqtt=broker.url) as server:
            await server.publish("m", [*map(Join, PEOPLE), *takeover("Ana", 1)])
            await eventually(received)
            broker.stop()
            await server.publish("m", takeover("Bo", 2))
            broker.start()
            await eventually(lambda: retained(broker).get(f"{ROOT}/state", {}).get("windows") == 32)
            broker.stop()
            await server.publish("m", [*takeover("Cy", 3), End()])
            alerts = await server.events("m", types=["alert"])
        broker.start()
        async with serving(tmp_path, mqtt=broker.url):
            wanted = [alert.seq for alert in alerts]
            await eventually(lambda: [*dict.fromkeys(p["seq"] for _, p in received())] == wanted)
            await eventually(lambda: retained(broker).keys() == {"meeting-assistant/status"})
    assert {"Ana", "Bo", "Cy"} <= {alert.speaker for alert in alerts}


async def test_a_kill_leaves_the_will_and_a_deletion_meanwhile_is_cleared(tmp_path, broker):
    with ServerProcess(tmp_path, "--mqtt", broker.url, "--mqtt-prefix", "org/floor/") as server:
        await server.publish("m", invented_utterances(25))
        await eventually(lambda: len(retained(broker)) == 8)
        server.kill()
        await eventually(lambda: retained(broker)["org/floor/status"]["status"] == "offline")
        async with serving(server.data) as without_mqtt:
            await without_mqtt.fetch("/v1/meetings/m", method="DELETE")
        server.start()
        await eventually(lambda: retained(broker).keys() == {"org/floor/status"})


async def test_a_cursor_of_release_0_1_is_taken_up_where_it_stood(tmp_path, broker):
    async with serving(tmp_path) as server:
        await server.publish("m", [*map(Join, PEOPLE), *takeover("Ana", 1), End()])
        first, *others = await server.events("m", types=["alert"])
    old = f"{ROOT}/forecast/Ana"
    async with open_journal(tmp_path) as journal:
        started_at = (await journal.summary("m")).started_at
        cursor = {"started_at": started_at, "alerts_sent": first.seq, "retained": [old]}
        await journal.set_note("mqtt/m", json.dumps(cursor).encode())
    publish = [
        need_program("mosquitto_pub"),
        *sub_command(broker)[1:-1],
        "-t",
        old,
        "-r",
        "-m",
        "{}",
    ]
    await asyncio.to_thread(subprocess.run, publish, check=True)
    with subscribed(broker, f"{ROOT}/alerts", tmp_path / "alerts") as received:
        async with serving(tmp_path, mqtt=broker.url):
            await eventually(lambda: retained(broker).keys() == {"meeting-assistant/status"})
        assert [payload["seq"] for _, payload in received()] == [one.seq for one in others]


async def test_denied_alerts_are_noticed_and_come_once_they_are_allowed(
    tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr(dispatcher, "_RETRY_SECONDS", 0.1)
    rules = tmp_path / "rules"
    rules.write_text(
        f"topic read #\ntopic write meeting-assistant/status\ntopic write {ROOT}/state\n"
    )
    with (
        mosquitto(tmp_path, "allow_anonymous true", f"acl_file {rules}") as broker,
        subscribed(broker, f"{ROOT}/alerts", tmp_path / "alerts") as received,
    ):
        async with serving(tmp_path, mqtt=f"mqtt://127.0.0.1:{broker.port}") as server:
            await server.until("mqtt_connected")
            await server.publish("m", [*map(Join, PEOPLE), *takeover("Ana", 1)])
            await eventually(lambda: retained(broker).get(f"{ROOT}/state", {}).get("windows") == 16)
            assert await server.metric("mqtt_connected") == 0
            denial = "denies meeting-assistant/meetings/+/alerts (Not authorized)"
            assert caplog.text.count(denial) == 1
            rules.write_text("topic readwrite #\n")
            broker.process.send_signal(signal.SIGHUP)
            await server.until("mqtt_connected")
            await server.publish("m", [End()])
            wanted = [alert.seq for alert in await server.events("m", types=["alert"])]
            await eventually(lambda: [payload["seq"] for _, payload in received()] == wanted)
    assert "Ana" not in caplog.text


async def test_a_broker_from_before_mqtt_5_is_spoken_to_in_3_1_1(tmp_path, broker, caplog):
    async def carry(reader, writer, first=b""):
        writer.write(first)
        with suppress(ConnectionError), closing(writer):
            while data := await reader.read(2**16):
                writer.write(data)

    async def older(reader, writer):
        if b"MQTT\x05" in (hello := await reader.read(2**16)):
            writer.write(b"\x20\x02\x00\x01")  # unacceptable protocol version
            writer.close()
        else:
            answers, onward = await asyncio.open_connection("127.0.0.1", broker.port)
            await asyncio.gather(carry(reader, onward, hello), carry(answers, writer))

    async with await asyncio.start_server(older, "127.0.0.1", 0) as front:
        url = f"mqtt://127.0.0.1:{front.sockets[0].getsockname()[1]}"
        async with serving(tmp_path, mqtt=url) as server:
            await server.publish("m", [Utterance("Ana", "Hello.")])
            await eventually(lambda: f"{ROOT}/state" in retained(broker))
    assert "speaks only 3.1.1" in caplog.text


async def test_credentials_and_tls(tmp_path):
    authority, pem, ca = trustme.CA(), tmp_path / "broker.pem", tmp_path / "ca.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(ca)
    passwords = [need_program("mosquitto_passwd"), "-c", "-b", tmp_path / "users", "ma", "p@ss/1"]
    await asyncio.to_thread(subprocess.run, passwords, check=True)
    settings = f"certfile {pem}", f"keyfile {pem}", f"password_file {tmp_path / 'users'}"
    with mosquitto(tmp_path, *settings) as broker:
        url = f"mqtts://ma:p%40ss%2F1@127.0.0.1:{broker.port}"
        async with serving(tmp_path, mqtt=url, mqtt_ca=ca) as server:
            await server.publish("m", [Utterance("Ana", "Hello.")])
            login = "--cafile", ca, "-u", "ma", "-P", "p@ss/1"
            await eventually(lambda: f"{ROOT}/state" in retained(broker, *login))


async def test_a_meeting_that_changes_server_keeps_its_topics(tmp_path, broker):
    with nats_nodes(tmp_path) as (_, url):
        async with serving(tmp_path, nats=url, mqtt=broker.url) as staying:
            async with serving(tmp_path, nats=url, mqtt=broker.url) as leaving:
                await leaving.publish("m", invented_utterances(25))
                await eventually(lambda: len(retained(broker)) == 8)
            await staying.publish("m", [Leave("Ana")])
            await eventually(lambda: len(retained(broker)) == 7)
            await staying.fetch("/v1/meetings/m", method="DELETE")
            held = await eventually(lambda: len(now := retained(broker)) == 1 and now)
            assert held["meeting-assistant/status"]["status"] == "online"


@given(st.lists(st.text(min_size=1) | st.text("é/", min_size=60), unique=True))
def test_names_become_distinct_single_levels(names):
    levels = [topic_level(name) for name in names]
    assert len(set(levels)) == len(names)
    assert all(level.isascii() and not {*level} & {*"/+#$ \0"} for level in levels)


@pytest.mark.parametrize("url", ["http://h", "mqtt://", "mqtt://h:x", "mqtt://u:hunter2/@h"])
def test_a_bad_address_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="--mqtt takes") as refused:
        Broker.parse(url)
    assert "hunter2" not in str(refused.value)


def test_a_wrong_certificate_file_is_named(tmp_path):
    (tmp_path / "ca.pem").write_text("not a certificate")
    with pytest.raises(InputError, match="--mqtt-ca holds no PEM"):
        Broker.parse("mqtts://127.0.0.1", tmp_path / "ca.pem")
