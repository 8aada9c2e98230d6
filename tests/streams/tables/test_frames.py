import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

from assistant import InputError, Meeting
from streams.tables import analyze
from tests.support import invented_utterances

KEYS = ["batch_num", "round_num"]


@pytest.fixture(scope="module")
def study():
    said = [
        {
            "batch_num": 13,
            "round_num": n % 2,
            "speaker_id": int(u.speaker),
            "message": u.text,
            "words": -n,
        }
        for n, u in enumerate(invented_utterances(90, ["7", "8", "9"]))
    ]
    said[4]["message"] = None
    return pd.DataFrame(said, index=[f"row {n}" for n in range(90)])


@pytest.fixture(scope="module")
def tables(study):
    return analyze(study, speaker_column="speaker_id", progress=False)


def test_the_users_rows_index_and_columns_come_back_unchanged(study, tables):
    pd.testing.assert_frame_equal(tables.utterances[study.columns], study)
    spoken = tables.utterances.dropna(subset="message")
    assert list(spoken.words_measured) == [len(text.split()) for text in spoken.message]
    assert np.isnan(tables.utterances.forward_flow["row 4"])
    for table in (tables.speakers, tables.windows, tables.forecasts):
        assert len(study.merge(table, on=[*KEYS, "speaker_id"])) > 0
        assert list(table.speaker_id.astype(str)) == list(table.speaker)
    assert tables.conversations[KEYS].to_numpy().tolist() == [[13, 0], [13, 1]]
    assert all(list(table.columns[:2]) == KEYS for table in tables)


def test_summaries_equal_those_of_pandas_and_networkx_over_the_whole_conversation(tables):
    spoken = tables.utterances.dropna(subset="message")
    by_speaker = spoken.groupby([*KEYS, "speaker_id"]).forward_flow
    speakers = tables.speakers.set_index([*KEYS, "speaker_id"]).sort_index()
    for ours, theirs in {"mean": "mean", "max": "max", "min": "min", "stdev": "std"}.items():
        assert list(speakers[f"forward_flow_{ours}"]) == pytest.approx(list(by_speaker.agg(theirs)))

    for (_, row), (keys, own) in zip(
        tables.conversations.iterrows(), spoken.groupby(KEYS), strict=True
    ):
        assert row.acts == own.acts.sum()
        assert row.forward_flow_stdev == pytest.approx(np.std(own.forward_flow))
        words = own.groupby("speaker_id").words_measured.sum().to_numpy()
        gaps = np.abs(np.subtract.outer(words, words)).mean()
        assert row.gini_words == pytest.approx(gaps / words.mean() / 2)
        order = own.speaker_id[own.acts > 0]
        follows = pd.crosstab(order.to_numpy()[:-1], order.to_numpy()[1:]).stack()
        graph = nx.DiGraph((a, b, {"cost": 1 / n}) for (a, b), n in follows.items() if a != b and n)
        closeness = nx.closeness_centrality(graph, distance="cost")
        assert speakers.loc[keys].close.to_dict() == pytest.approx(closeness)


def test_polars_a_path_and_keys_in_the_index_give_the_same_figures(study, tables, tmp_path):
    study.to_csv(path := tmp_path / "study.csv", index=False)
    expected = list(tables.speakers.forward_flow_mean)
    for data, kind in [(pl.read_csv(path), pl), (path, pd), (study.set_index(KEYS), pd)]:
        found = analyze(data, speaker_column="speaker_id", progress=False)
        assert all(isinstance(table, kind.DataFrame) for table in found)
        assert list(found.speakers["forward_flow_mean"]) == pytest.approx(expected, abs=1e-5)
        assert list(found.conversations["batch_num"]) == [13, 13]


def test_a_frame_given_to_a_meeting_is_sent_to_the_right_call(study):
    with pytest.raises(TypeError, match=r"streams\.tables\.analyze"):
        list(Meeting().run(study))


def test_a_files_own_numbers_come_back_as_numbers(tmp_path):
    (path := tmp_path / "study.csv").write_text(
        "speaker,text,score,item,code\nAna,Hi.,2.5,1.1,007\nBo,Yes.,3,1.10,8\n"
    )
    own = analyze(path, progress=False).utterances[["score", "item", "code"]]
    assert own.to_dict("list") == {"score": [2.5, 3], "item": ["1.1", "1.10"], "code": ["007", "8"]}


def test_columns_may_be_numbered_and_a_mistake_names_the_argument(tmp_path):
    frame = pd.DataFrame([["Ana", "Hi."], ["Bo", "Yes."]])
    tables = analyze(frame, speaker_column=0, text_column=1, progress=False)
    assert list(tables.speakers.speaker) == ["Ana", "Bo"]
    with pytest.raises(InputError, match="text_column="):
        analyze(frame)
    with pytest.raises(InputError, match="only s, ms, min"):
        analyze(frame, time_unit="seconds")
    with pytest.raises(InputError, match="holds no transcript"):
        analyze(tmp_path)


@pytest.mark.parametrize("kind", [pd, pl])
def test_tables_without_rows_or_times_can_still_be_joined_and_added_up(kind, study, tmp_path):
    study.to_csv(path := tmp_path / "long.csv", index=False)
    study.head(4).to_csv(short := tmp_path / "short.csv", index=False)
    for read in (kind.read_csv, str):
        full, empty = (
            analyze(read(file), backend=kind.__name__, progress=False) for file in (path, short)
        )
        assert len(empty.windows) == 0
        assert list(empty.windows.columns) == list(full.windows.columns)
        for name in (*KEYS, "meeting", "speaker", "window"):
            assert empty.windows[name].dtype == full.windows[name].dtype
        assert full.speakers["seconds"].dtype == full.speakers["share"].dtype


def test_each_row_may_be_one_act():
    frame = pd.DataFrame({"speaker": ["Ana", "Bo"], "text": ["Hello. Shall we start?", "Yes."]})
    assert list(analyze(frame, progress=False).utterances.acts) == [2, 1]
    assert list(analyze(frame, acts="utterances", progress=False).utterances.acts) == [1, 1]
