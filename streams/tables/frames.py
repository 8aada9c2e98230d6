"""Tables as pandas or Polars frames. Neither library is needed until a user brings it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from assistant.errors import InputError
from streams.report.analysed import Analysed, analysed
from streams.tables.columns import COLUMNS
from streams.tables.own_columns import free_name, laid_out
from streams.tables.rows import rows_of
from streams.terminal import tell
from streams.transcripts import ReadOptions, Recording, read_recordings, read_table

if TYPE_CHECKING:
    import narwhals as nw

    from assistant.alerts import AlertSettings
    from assistant.encoders import Encoder
    from assistant.forecast import Forecaster

_Columns = dict[str, list[Any]]
_MEASURED = "meeting", "id", "acts", "words", "forward_flow", "forward_flow_pairwise"
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")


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

    options = ReadOptions(**read_options)
    new_meeting = partial(Meeting, encoder=encoder, forecaster=forecaster, alerts=alerts)
    bar = partial(tqdm, unit=" conversations", disable=not progress)
    if isinstance(data, str | PathLike):
        kind = backend or _installed_backend()
        tables = _from_files(analysed(bar(_noted(_read(Path(data), options))), new_meeting))
        return Tables(
            **{name: nw.from_dict(t, backend=kind).to_native() for name, t in tables.items()}
        )

    given = nw.from_native(data)
    frame = given.collect() if isinstance(given, nw.LazyFrame) else given
    whole = _with_index(frame)
    recordings = read_table([str(column) for column in whole.columns], whole.rows(), options)
    meetings = analysed(bar(_noted(recordings), total=len(recordings)), new_meeting)
    return Tables(
        **{name: t.to_native() for name, t in _from_frame(meetings, frame, whole).items()}
    )


def _installed_backend() -> Literal["pandas", "polars"]:
    if not (find_spec("pandas") or find_spec("polars")):
        raise InputError("missing_extra", "data frames need pandas or Polars: install either")
    return "pandas" if find_spec("pandas") else "polars"


def _read(path: Path, options: ReadOptions) -> Iterator[Recording]:
    from streams.transcripts.folders import transcript_files
    from streams.transcripts.naming import UniqueIds

    ids, folder = UniqueIds(), path if path.is_dir() else None
    for file in transcript_files(path) if folder else [path]:
        for recording in read_recordings(file, options, within=folder):
            recording.id = ids.claim(recording.id)
            yield recording


def _noted(recordings: Iterable[Recording]) -> Iterator[Recording]:
    told: set[str] = set()
    for recording in recordings:
        for note in recording.notes:
            if note not in told:
                tell(f"Note: {recording.id}: {note}")
                told.add(note)
        yield recording


def _with_index(frame: "nw.DataFrame[Any]") -> "nw.DataFrame[Any]":
    """The frame with its named index as columns, since a key is often kept there."""
    import narwhals as nw

    index = nw.maybe_get_index(frame)
    names = [] if index is None else [n for n in index.names if n and n not in frame.columns]
    return nw.from_native(frame.to_native().reset_index(names), eager_only=True) if names else frame


def _from_files(meetings: Iterable[Analysed]) -> dict[str, _Columns]:
    tables: dict[str, _Columns] = {name: {c: [] for c in COLUMNS[name]} for name in COLUMNS}
    for each in meetings:
        for name, row in rows_of(each, COLUMNS):
            table, cells = tables[name], laid_out(name, row, each.recording)
            rows = len(table["meeting"])
            table |= {column: [None] * rows for column in cells if column not in table}
            for column, values in table.items():
                values.append(cells.get(column))
    return {
        name: {c: values if c in COLUMNS[name] else _typed(values) for c, values in table.items()}
        for name, table in tables.items()
    }


def _typed(cells: list[Any]) -> list[Any]:
    """A file's cells are text, but a key such as 13 has to join with the user's own number."""
    if all(cell in (None, "") or _WHOLE.fullmatch(str(cell)) for cell in cells):
        return [None if cell in (None, "") else int(cell) for cell in cells]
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
        return nw.from_dict(table, backend=whole.implementation)
    columns = [place for place, column in enumerate(whole.columns) if str(column) in own]
    return _beside(nw.maybe_reset_index(whole[:, columns][list(sources), :]), table)


def _beside(frame: "nw.DataFrame[Any]", columns: _Columns) -> "nw.DataFrame[Any]":
    import narwhals as nw

    ours = nw.from_dict(columns, backend=frame.implementation)
    return frame.with_columns(
        ours[name].alias(free_name(name, frame.columns, "measured")) for name in columns
    )
