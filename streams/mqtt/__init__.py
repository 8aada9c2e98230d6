"""Forecasts, flow and alerts on an MQTT broker."""

from streams.mqtt.bridge import MqttBridge
from streams.mqtt.broker import Broker

__all__ = ["Broker", "MqttBridge"]
