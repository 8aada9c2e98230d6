"""`listen`: hear a meeting through one of this computer's sound inputs."""

from pathlib import Path
from typing import Any

import click

from streams.audio.settings import MAX_PEOPLE, AudioSettings
from streams.cli.options import analysis_options, client_options, setting, together

audio_options = together(
    setting(
        "--speech-model",
        metavar="NAME|DIR",
        default=AudioSettings.speech_model,
        help="Whisper's tiny, base or small, or a folder with a CTranslate2 model.",
    ),
    setting(
        "--voice-model",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="An ONNX model that tells voices apart.  [default: CAM++, downloaded]",
    ),
)


@click.command()
@click.option("--device", metavar="NAME", help="An input's number, or part of its name.")
@click.option("--list-devices", is_flag=True, help="Show the inputs, and stop.")
@click.option("--speaker", metavar="NAME", help="The only person who speaks into this input.")
@click.option("--me", metavar="NAME", help="With a loopback --device: you, on the default input.")
@click.option("--people", type=click.IntRange(1, MAX_PEOPLE), help="How many share the input.")
@click.option("--meeting", metavar="ID", help="Feed this meeting, and leave it open afterwards.")
@click.option("--title", help="The meeting's title.")
@click.option("--series", help="The series that it belongs to.")
@click.option("--language", metavar="CODE", help="Such as en or fr.  [default: detected]")
@click.option("--no-browser", is_flag=True, help="Only print the dashboard's address.")
@client_options
@setting(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The journal's folder.  [default: the user's data folder]",
)
@audio_options
@analysis_options
def listen(list_devices: bool, **given: Any) -> None:
    """Listen to this computer's microphone, and open the dashboard.

    Ctrl-C ends the meeting. If no server is running, this starts one, and only then do the options
    from --data on apply.
    """
    from streams.audio import microphone
    from streams.audio.listen import Options, listen_until_stopped

    if list_devices:
        click.echo("\n".join(microphone.input_devices()) or "This computer has no sound input.")
    elif given["me"] and not given["device"]:
        raise click.UsageError("--me needs --device, to name the input that has the call's sound")
    else:
        listen_until_stopped(Options(**given))
