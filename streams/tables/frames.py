"""Tables as pandas or Polars frames. Neither library is needed until a user brings it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from assistant.errors import InputError
from streams.report.analysed import Analysed, analysed
from streams.tables.columns import COLUMNS, COUNTS, TEXT
from streams.tables.own_columns import free_name, laid_out
from streams.tables.rows import rows_of
from streams.terminal import tell
from streams.transcripts import (
    ReadError,
    ReadOptions,
    Recording,
    read_recordings,
    read_table,
    transcript_files,
)
from streams.transcripts.naming import UniqueIds
from streams.transcripts.recording import notes_of

if TYPE_CHECKING:
    import narwhals as nw

    from assistant.alerts import AlertSettings
    from assistant.encoders import Encoder
    from assistant.forecast import Forecaster

_Columns = dict[str, list[Any]]
_MEASURED = "meeting", "id", "acts", "words", "forward_flow", "forward_flow_pairwise"
_NUMBERS = {
    int: re.compile(r"0|-?[1-9][0-9]{0,17}"),
    float: re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][-+]?[0-9]{1,2})?)?"),
}


class Tables(NamedTuple):
    """Seven frames, each with the conversation's own key columns."""

    utterances: Any
    speakers: Any
    conversations: Any
    windows: Any
    forecasts: Any
    alerts: Any
    chapters: Any


def analyze(
    data: Any,
    *,
    encoder: "Encoder | None" = None,
    forecaster: "Forecaster | None" = None,
    alerts: "AlertSettings | None" = None,
    progress: bool = True,
    backend: Literal["pandas", "polars"] | None = None,
    **read_options: Any,
) -> Tables:
    """Analyse every conversation in a data frame, a file or a folder.

    Args:
        data: A pandas or Polars frame with one row for each utterance, or a path.
        encoder, forecaster, alerts: As for `Meeting`.
        progress: Whether to show a progress bar.
        backend: The kind of frame to return for a path. Without it, pandas if that is installed.
        read_options: The command line's options for files, such as `conversation_column`.

    Raises:
        InputError: The data cannot be read. The message names the option that would settle it.
    """
    import narwhals as nw
    from tqdm.auto import tqdm

    from assistant.meeting import Meeting

    new_meeting = partial(Meeting, encoder=encoder, forecaster=forecaster, alerts=alerts)
    bar = partial(tqdm, unit=" conversations", disable=not progress)
    # pandas may have numbers for its columns' names.
    given: dict[str, Any] = {
        name: str(each) if type(each) is int else each for name, each in read_options.items()
    }
    if isinstance(data, str | PathLike):
        kind = backend or _installed_backend()
        with _in_python():
            recordings = _read(Path(data), ReadOptions(**given))
        frames = _from_files(analysed(bar(recordings), new_meeting), kind)
    else:
        frame = nw.from_native(data)
        frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        whole = _with_index(frame)
        with _in_python():
            recordings = read_table(
                list(map(str, whole.columns)), whole.rows(), ReadOptions(**given)
            )
        _tell_notes(recordings, "the frame")
        frames = _from_frame(analysed(bar(recordings), new_meeting), frame, whole)
    return Tables(**{name: each.to_native() for name, each in frames.items()})


def _installed_backend() -> Literal["pandas", "polars"]:
    if not (find_spec("pandas") or find_spec("polars")):
        raise InputError("missing_extra", "data frames need pandas or Polars: install either")
    return "pandas" if find_spec("pandas") else "polars"


def _read(path: Path, options: ReadOptions) -> list[Recording]:
    """Every file at once, so that a bad one is met before the others have taken their time."""
    folder = path if path.is_dir() else None
    recordings = []
    for file in transcript_files(path) if folder else [path]:
        recordings += (found := read_recordings(file, options, within=folder))
        _tell_notes(found, str(file))
    if not recordings:
        raise InputError("no_speech", f"{path}: the folder holds no transcript files")
    ids = UniqueIds()
    for recording in recordings:
        recording.id = ids.claim(recording.id)
    return recordings


def _tell_notes(recordings: list[Recording], source: str) -> None:
    for note in notes_of(recordings, source, "{}=".format):
        tell(note)


@contextmanager
def _in_python() -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        if error.option:
            error.add_note(f"In Python, that option is {error.option}=")
        raise


def _with_index(frame: "nw.DataFrame[Any]") -> "nw.DataFrame[Any]":
    """The frame with its named index as columns, since a key is often kept there."""
    import narwhals as nw

    index = nw.maybe_get_index(frame)
    names = [] if index is None else [n for n in index.names if n and n not in frame.columns]
    return nw.from_native(frame.to_native().reset_index(names), eager_only=True) if names else frame


def _from_files(meetings: Iterable[Analysed], backend: Any) -> "dict[str, nw.DataFrame[Any]]":
    tables: dict[str, _Columns] = {name: {c: [] for c in COLUMNS[name]} for name in COLUMNS}
    for each in meetings:
        for name, row in rows_of(each, COLUMNS):
            table, cells = tables[name], laid_out(name, row, each.recording)
            rows = len(table["meeting"])
            table |= {column: [None] * rows for column in cells if column not in table}
            for column, values in table.items():
                values.append(cells.get(column))
    keys = [column for column in tables["conversations"] if column not in COLUMNS["conversations"]]
    frames = {}
    for name, table in tables.items():
        own = {c: _typed(values) for c, values in table.items() if c not in COLUMNS[name]}
        frames[name] = _frame(table | own, backend)
    no_keys = frames["conversations"].head(0)[keys] if keys else None
    for name, frame in frames.items():
        if no_keys is not None and frame.is_empty():
            frames[name] = frame.with_columns(no_keys[key] for key in keys)
    return frames


def _frame(columns: _Columns, backend: Any) -> "nw.DataFrame[Any]":
    """A column without values has its usual type too, or it could not be joined or added up."""
    import narwhals as nw

    frame = nw.from_dict(columns, backend=backend)
    has_nulls = not frame.is_empty() and frame.implementation.is_pandas_like()
    types: dict[str, Any] = {}
    for name, values in columns.items():
        # Of pandas' plain types, only its floats can be missing.
        if all(value is None for value in values) and not (has_nulls and name in TEXT):
            is_count = name in COUNTS and not has_nulls
            types[name] = nw.String if name in TEXT else nw.Int64 if is_count else nw.Float64
    return frame.with_columns(nw.col(name).cast(kind) for name, kind in types.items())


def _typed(cells: list[Any]) -> list[Any]:
    """A file's cells are text, but a key such as 13 has to join with the user's own number."""
    written = {str(cell) for cell in cells if cell not in (None, "")}
    for kind, form in _NUMBERS.items():
        # `1.1` and `1.10` may be two keys.
        if all(map(form.fullmatch, written)) and len({*map(kind, written)}) == len(written):
            return [None if cell in (None, "") else kind(cell) for cell in cells]
    is_uniform = len({type(cell) for cell in cells if cell is not None}) == 1
    return cells if is_uniform else [None if cell is None else str(cell) for cell in cells]


def _from_frame(
    meetings: Iterable[Analysed], frame: "nw.DataFrame[Any]", whole: "nw.DataFrame[Any]"
) -> "dict[str, nw.DataFrame[Any]]":
    """Keys are copied from rows of the frame itself, so they keep their exact values and types."""
    tables: dict[str, _Columns] = {name: {c: [] for c in COLUMNS[name]} for name in COLUMNS}
    sources: dict[str, list[int]] = {name: [] for name in COLUMNS}  # a row of the frame for each
    keys: list[str] = []
    speaker_column = None
    for each in meetings:
        assert each.recording
        assert each.recording.table
        keys, places = list(each.recording.keys), each.recording.rows
        speaker_column = each.recording.table.roles.get("speaker")
        first, first_of = min(places.values(), default=0), dict[str, int]()
        for name, row in rows_of(each, COLUMNS):
            source = first_of.get(row.get("speaker", ""), first)
            if name == "utterances":
                first_of.setdefault(row["speaker"], source := places[row["id"]])
            sources[name].append(source)
            for column, values in tables[name].items():
                values.append(row.get(column))

    frames = {"utterances": _beside(frame, _by_row(tables.pop("utterances"), sources, len(frame)))}
    for name, table in tables.items():
        own = [*keys]
        if speaker_column and name in ("speakers", "windows", "forecasts"):
            own.append(speaker_column)
            if speaker_column == "speaker":
                del table["speaker"]
        frames[name] = _keyed(whole, own, sources[name], table)
    return frames


def _by_row(utterances: _Columns, sources: dict[str, list[int]], rows: int) -> _Columns:
    """Our measures in the frame's order. A row that holds no speech gets none."""
    place = {row: number for number, row in enumerate(sources["utterances"])}
    return {
        column: [utterances[column][place[row]] if row in place else None for row in range(rows)]
        for column in _MEASURED
    }


def _keyed(
    whole: "nw.DataFrame[Any]", own: list[str], sources: Sequence[int], table: _Columns
) -> "nw.DataFrame[Any]":
    import narwhals as nw

    if not own:
        return _frame(table, whole.implementation)
    columns = [place for place, column in enumerate(whole.columns) if str(column) in own]
    return _beside(nw.maybe_reset_index(whole[:, columns][list(sources), :]), table)


def _beside(frame: "nw.DataFrame[Any]", columns: _Columns) -> "nw.DataFrame[Any]":
    ours = _frame(columns, frame.implementation)
    return frame.with_columns(
        ours[name].alias(free_name(name, frame.columns, "measured")) for name in columns
    )
