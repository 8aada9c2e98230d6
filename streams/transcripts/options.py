"""What a user may say about a file where its content does not."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, Self

from streams.transcripts.errors import ReadError, quoted

FORMATS = (
    "jsonl", "json", "vtt", "srt", "sbv", "text", "docx", "csv", "tsv", "xlsx",
    "eaf", "textgrid", "cha", "stm",
)  # fmt: skip
CHOICES = {
    "input_format": FORMATS,
    "date_order": ("day-first", "month-first"),
    "time_unit": ("s", "ms", "min"),
    "acts": ("sentences", "utterances"),
}
NO_COLUMN = "none"  # in place of a column's name: the table has no such column
_LONGEST_VALUE = 200


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Whatever is left as None is found from the file itself."""

    input_format: str | None = None  # one of FORMATS
    encoding: str | None = None
    conversation: str | None = None  # the only one to read, where a file has many
    sheet: str | None = None
    speaker_column: str | None = None  # a column's heading, or its number from 1
    text_column: str | None = None
    start_column: str | None = None
    end_column: str | None = None
    conversation_column: str | tuple[str, ...] | None = None  # several may also be "a,b"
    date_order: Literal["day-first", "month-first"] | None = None
    time_unit: Literal["s", "ms", "min"] | None = None  # of times that are bare numbers
    speaker_pattern: str | None = None  # finds the name in a label: its first group, or its match
    acts: Literal["sentences", "utterances"] | None = None  # what one dialogue act is
    language: str | None = None
    attendees: str | Path | None = None  # an attendance report, or a list of names
    people: int | None = None  # how many speak in a shared recording
    speech_model: str | None = None
    voice_model: str | Path | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise _invalid(name, getattr(self, name))

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        """The options that a remote user may set. Other keys, and empty values, are ignored.

        Raises:
            ReadError: A value is too long, or none of its option's choices.
        """
        given: dict[str, Any] = {name: query[name] for name in QUERY_OPTIONS if query.get(name)}
        for name, value in given.items():
            if len(value) > _LONGEST_VALUE:
                raise _invalid(name, value)
        return cls(**given)


def _invalid(name: str, value: object) -> ReadError:
    choices = CHOICES.get(name, ())
    allowed = f", only {', '.join(choices)}" if choices else ""
    return ReadError(
        "invalid_option", f"`{name}` cannot be {quoted(value)}{allowed}", name, choices
    )


# Texts that name no file on this computer.
QUERY_OPTIONS = tuple(
    each.name
    for each in fields(ReadOptions)
    if each.name not in ("attendees", "people", "speech_model", "voice_model")
)
