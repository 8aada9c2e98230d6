"""What a user may say about a file where its content does not."""

from dataclasses import dataclass
from typing import Literal

FORMATS = ("jsonl", "json", "vtt", "srt", "sbv", "text", "docx", "csv", "tsv", "xlsx")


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
    conversation_column: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    time_unit: Literal["s", "ms", "min"] | None = None  # of times that are bare numbers
