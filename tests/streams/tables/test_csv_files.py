import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import Meeting
from assistant.events import UtteranceEvent, WindowEvent
from streams.report.analysed import Analysed
from streams.tables.csv_files import CsvTable
from streams.tables.own_columns import laid_out
from streams.tables.rows import rows_of
from tests.streams.servers import undisturbed
from tests.support import invented_utterances


def written(name, events):
    file = io.StringIO(newline="")
    table = CsvTable(name, file)
    for _, row in rows_of(Analysed(Meeting(), events), [name]):
        table.write(laid_out(name, row, None))
    table.close()
    file.seek(0)
    return file


def saying(text):
    flows = {"forward_flow": 0.5, "forward_flow_pairwise": 0.5}
    return UtteranceEvent(
        id=text, speaker=text, text=text, start=None, end=None, acts=1, words=1, **flows
    )


def test_the_windows_table_holds_every_feature_exactly():
    events = undisturbed("m", invented_utterances(45))
    rows = list(csv.DictReader(written("windows", events)))
    windows = [event for event in events if isinstance(event, WindowEvent)]
    assert len(rows) == 2 * 3
    for row in rows:
        window = windows[int(row["window"])]
        features = window.features[row["speaker"]]
        assert int(row["acts"]) == window.counts[row["speaker"]]
        assert {name: float(row[name]) for name in list(row)[-25:]} == features


@pytest.mark.parametrize("text", ['She said "no", twice.', "two\nlines", "1 + 1 = 2; well-known"])
def test_ordinary_text_comes_back_unchanged(text):
    [row] = csv.DictReader(written("utterances", [saying(text)]))
    assert (row["text"], row["start"]) == (text, "")


@given(st.text('=+-@＝a;,\t\r\n "', min_size=1), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whatever_the_spreadsheets_separator(text, separator):
    for row in csv.reader(written("utterances", [saying(text)]), delimiter=separator):
        assert not [cell for cell in row if cell.lstrip(" ").startswith(tuple("=+-@＝"))]
