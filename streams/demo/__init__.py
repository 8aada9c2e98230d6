"""An invented meeting: five people plan a bike scheme, Daniel takes over and Priya fades."""

from pathlib import Path

MEETING = Path(__file__).with_name("meeting.jsonl")
SPEED = 8.0  # the first forecast comes within seconds, and the end in a little over two minutes
