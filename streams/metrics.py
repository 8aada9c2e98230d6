"""What the server counts, for Prometheus. No label holds a meeting's id or anyone's name."""

from prometheus_client import Counter, Gauge, Histogram

_PREFIX = "meeting_assistant_"
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


def _timer(name: str, meaning: str) -> Histogram:
    return Histogram(_PREFIX + name, meaning, buckets=_SECONDS)


meetings = Gauge(_PREFIX + "meetings", "Meetings in memory")
connections = Gauge(_PREFIX + "connections", "Open WebSocket connections")
mqtt_connected = Gauge(_PREFIX + "mqtt_connected", "1 while the MQTT broker is connected")

replies = Counter(_PREFIX + "replies", "Replies to messages: `ack`, or an error code", ["outcome"])
events = Counter(_PREFIX + "events", "Events stored")
refused_requests = Counter(_PREFIX + "refused_requests", "Requests refused", ["code"])
stalled = Counter(_PREFIX + "stalled_connections", "Connections dropped for not reading")

answer_seconds = _timer("answer_seconds", "From a message's arrival to its answer")
window_seconds = _timer("window_seconds", "Closing a window, the wait for a thread included")
store_seconds = _timer("store_seconds", "Making a batch durable")
