"""Each live meeting's figures, forecasts, flow and alerts on an MQTT broker."""

from streams.delivery.mqtt.broker import Broker
from streams.delivery.mqtt.destination import MqttDestination

__all__ = ["Broker", "MqttDestination"]
