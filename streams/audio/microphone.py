"""This computer's sound inputs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from assistant.errors import InputError
from streams.audio.settings import RATE, require_extra


def input_devices() -> list[str]:
    """A line for each, with the number that chooses it."""
    library = _library()
    default = library.default.device[0]
    return [
        f"{device['index']:>3}  {device['name']}{'  (default)' * (device['index'] == default)}"
        for device in library.query_devices()
        if device["max_input_channels"]
    ]


def find_device(wanted: str | None) -> dict[str, Any]:
    """The input with this number or part of a name, or the default one."""
    library = _library()
    try:
        found: dict[str, Any] = library.query_devices(
            int(wanted) if wanted and wanted.isdecimal() else wanted, "input"
        )
    except (ValueError, library.PortAudioError):
        if not (devices := input_devices()):
            raise InputError("no_microphone", "this computer has no microphone") from None
        problem = f"no single input is called {wanted!r}" if wanted else "no input is the default"
        choices = "; ".join(" ".join(line.split()) for line in devices)
        raise InputError(
            "no_microphone", f"{problem}. Pass --device with one of: {choices}"
        ) from None
    return found


@contextmanager
def capturing(device: dict[str, Any], deliver: Callable[[bytes, bool], None]) -> Iterator[None]:
    """Call `deliver`, on another thread, with PCM and whether any was lost before it."""
    import av
    import numpy as np

    library = _library()
    # Many devices, and loopback ones above all, work only at their own rate.
    rate, channels = round(device["default_samplerate"]), min(2, device["max_input_channels"])
    resampler = av.AudioResampler("s16", "mono", RATE)

    def take(data: Any, _count: int, _time: object, status: Any) -> None:
        samples = np.frombuffer(data, np.int16)[None]
        frame = av.AudioFrame.from_ndarray(samples, "s16", "mono" if channels == 1 else "stereo")
        frame.rate = rate
        pcm = b"".join(part.to_ndarray().tobytes() for part in resampler.resample(frame))
        deliver(pcm, status.input_overflow)

    try:
        stream = library.RawInputStream(
            rate, rate // 10, device["index"], channels, "int16", callback=take
        )
        stream.start()
    except library.PortAudioError as error:
        raise InputError("no_microphone", f"cannot listen to {device['name']}: {error}") from None
    try:
        yield
    finally:
        stream.close()


def _library() -> Any:
    require_extra()
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        raise InputError(
            "no_portaudio",
            f"cannot use microphones ({error}). On Debian or Ubuntu, install libportaudio2.",
        ) from None
    return sounddevice
