"""Everything that an operator can set. `serve --help` says what each setting means."""

from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from streams.audio.settings import AudioSettings


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8765
    data: Path | None = None
    nats: str | None = field(default=None, repr=False)

    encoder: str | None = None
    model: str | None = None
    alerts: Path | None = None
    language: str | None = None
    speech_model: str = AudioSettings.speech_model
    voice_model: Path | None = None

    share: bool = False
    allow_origin: tuple[str, ...] = ()
    allow_host: tuple[str, ...] = ()
    require_tokens: bool = False
    tls_cert: Path | None = None
    tls_key: Path | None = None

    recall_secret: str | None = field(default=None, repr=False)
    zoom_client_id: str | None = None
    zoom_client_secret: str | None = field(default=None, repr=False)
    zoom_secret_token: str | None = field(default=None, repr=False)

    mqtt: str | None = field(default=None, repr=False)
    mqtt_prefix: str = "meeting-assistant"
    mqtt_ca: Path | None = None
    mqtt_text: bool = False

    webhook: tuple[str, ...] = field(default=(), repr=False)
    webhook_secret: str | None = field(default=None, repr=False)
    webhook_names: bool = False

    max_meetings: int = 5_000
    max_connections: int = 20_000
    max_audio_streams: int = AudioSettings.max_streams
    idle_after: float = 600
    end_after: float = 7200
    stall_after: float = 20

    @property
    def folder(self) -> Path:
        """For uploads and the certificate, also where the journal is on NATS."""
        return self.data or user_data_path("meeting-assistant", appauthor=False)

    @property
    def audio(self) -> AudioSettings:
        return AudioSettings(
            self.speech_model, self.voice_model, self.language, self.max_audio_streams
        )
