import io
from datetime import datetime, time, timedelta

import pytest

from streams.transcripts import read_table
from tests.streams.transcripts.reading import error, one, read, refusal, said
from tests.streams.transcripts.writers import delimited, xlsx

CLEAN = 'speaker,text,start\nJosé,"Hello, all.",2.5\nZoë,It’s très bon.,1234.5\n'
EXPECTED = ["José|Hello, all.|2.5", "Zoë|It’s très bon.|1234.5"]
EUROPEAN = "Speaker;Text;Start\r\nJosé;Hello, all.;2,5\r\nZoë;It’s très bon.;1.234,5\r\n"

SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "a BOM": CLEAN.encode("utf-8-sig"),
    "Windows": EUROPEAN.encode("cp1252"),
    "Excel's Unicode text": EUROPEAN.replace(";", "\t").encode("utf-16"),
    "Excel's separator line": "sep=;\n" + EUROPEAN,
    "titles": "Transcript,,\nExported: 4 March; by Ana\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,\n\n"),
    "other headings": CLEAN.replace("speaker,text,start", " SPEAKER Name ,Message,Start Time (s)"),
    "spaces after commas": 'speaker, text, start\nJosé, "Hello, all.", 2.5\n'
    "Zoë, It’s très bon., 1234.5",
    "a repeated header": CLEAN.replace("Zoë", "speaker,text,start\nZoë"),
    "unquoted commas": "start,speaker,text\n2.5,José,Hello, all.\n1234.5,Zoë,It’s très bon.",
    "an index and ids": ',speaker_id,speaker,start_ms,text\n0,7,José,2500,"Hello, all."\n'
    '1,8,Zoë,"1,234,500",It’s très bon.',
    "Markdown": "| Speaker | Text | Start |\n|---|---|--:|\n| José | Hello, all. | 2.5 |\n"
    "| Zoë | It’s très bon. | 20:34.5 |",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(way):
    assert said(SAVED[way]) == EXPECTED


def starts(*times, **options):
    rows = [("speaker", "text", "time"), *(("Ana", "We dig the trench today.", t) for t in times)]
    return [cue.start for cue in one(delimited(rows), **options).cues]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["2", "6.5 s", "", "NaN", "1e2"], [2, 6.5, None, None, 100]),
        (["2,160", "6,080"], [2.16, 6.08]),
        (["995", "1,002"], [995, 1002]),
        (["2160", "6080", "9000"], [2.16, 6.08, 9]),
        (["0:02", "61:05.5", "1:02:03,25"], [2, 3665.5, 3723.25]),
        (["[00:00:02]", "00:00:06:15"], [2, 6.5]),
        (["0:02 - 0:05", "00:00:06.5 --> 00:00:09"], [2, 6.5]),
        (["0", "1800", "3600"], [0, 1800, 3600]),
        (["08:00:00", "21:00:00"], [0, 46800]),
        (["10:01:02", "10:01:09"], [0, 7]),
        (["23:59:58", "00:00:03"], [0, 5]),
        (["11:59 AM", "12:01\u202fpm"], [0, 120]),
        (["10:01", "10:01", "10:01", "10:01", "10:02"], [0, 0, 0, 0, 60]),
        (["10:01", "10:04"], [601, 604]),
        (["1930000000", "1930000004.5"], [0, 4.5]),
        (["1930000000000", "1930000004500"], [0, 4.5]),
        (["47911.375", "47911.3750578704"], [0, 5]),
        (["2031-03-04T09:00:00Z", "2031-03-04T10:00:05+01:00"], [0, 5]),
        (["03/04/2031 09:00", "03/04/2031 09:01"], [0, 60]),
        (["03/04/2031 23:59:59", "04/04/2031 00:00:01"], [0, 2]),
        (["3/4/31 11:59:59 PM", "3/5/31 12:00:01 AM"], [0, 2]),
        (["12.03.2031 09:00", "13.03.2031 09:00"], [0, 86400]),
        (["Tue, 4 Mar 2031 09:00:00 CET", "March 4, 2031 at 9:00:07am"], [0, 7]),
        (["04-Mar-2031 09:00:00", "2031/03/04 09:00:07.5"], [0, 7.5]),
    ],
)
def test_times(times, expected):
    assert starts(*times) == expected


def test_whispers_table_is_in_milliseconds():
    assert said("start\tend\ttext\n0\t2400\tHello.\n2400\t6000\tYes.") == ["|Hello.|0", "|Yes.|2.4"]


def test_a_unit_can_be_given():
    assert starts("2160", "6080", time_unit="s") == [2160, 6080]
    assert starts("1.5", "2", time_unit="min") == [90, 120]


def test_an_ambiguous_date_is_refused_until_its_order_is_given():
    text = "speaker,text,time\nAna,Hi,01/02/2031 09:00\nBo,Yes,01/04/2031 09:00"
    assert "row 2: `01/02/2031 09:00` may have the day or the month first" in refusal(text)
    assert said(text, date_order="month-first")[1] == "Bo|Yes|172800"


def test_a_date_in_a_column_of_its_own():
    text = "Date,Time,Name,Message\n2031-03-04,09:00:00,Ana,Hi\n2031-03-05,09:00:01,Bo,Yes"
    assert said(text) == ["Ana|Hi|0", "Bo|Yes|86401"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("speaker,text,start\nAna,Hello,2,5", "row 2: it has 4 cells under 3 headings"),
        ("wer,was\nAna,Hallo\nBo,Ja\nAna,Gut", "among its columns `wer`, `was`: name it"),
        ("speaker,words spoken\nAna,Hello there", "among its columns `speaker`, `words spoken`"),
        ("7\tAna\tHello there.\n8\tBo\tYes.", "(--text-column)"),
        ("speaker,text\nAna,\nBo,", "every row's text is empty"),
    ],
)
def test_a_fault_is_named(content, cause):
    assert cause in refusal(content)


def test_columns_can_be_named_or_numbered():
    text = "Title\nwer;was;text\nAna;Hallo;x\nBo;Ja;y"
    assert said(text, speaker_column="WER", text_column="was") == ["Ana|Hallo|", "Bo|Ja|"]
    assert said(
        "Ana\tHi\t1\nBo\tYes\t2", speaker_column="1", text_column="2", start_column="3"
    ) == [
        "Ana|Hi|1",
        "Bo|Yes|2",
    ]
    assert "`who` is none of its columns" in refusal(CLEAN, speaker_column="who")


def test_quotation_marks_in_a_tsv_may_be_speech():
    assert said('speaker\ttext\nAna\t"Dig, he said\nBo\tand "now"') == [
        'Ana|"Dig, he said|',
        'Bo|and "now"|',
    ]
    assert said('speaker\ttext\nAna\t"One\ntwo"\nBo\t"A ""b"""') == ["Ana|One two|", 'Bo|A "b"|']


def test_many_conversations_each_have_their_own_id_and_clock():
    text = (
        "conversation_num,speaker_nickname,message,timestamp\n1,Ana,Hi,2031-03-04 09:00:00\n"
        "b/2,Bo,?,2031-03-04 10:00:00\n1,Cy,Yes,2031-03-04 09:00:04\n,Ana,So,2031-03-04 09:00:09"
    )
    found = {r.id: [(c.speaker, c.start) for c in r.cues] for r in read(text, "study.csv")}
    assert found == {"study-1": [("Ana", 0), ("Cy", 4), ("Ana", 9)], "study-b-2": [("Bo", 0)]}
    assert said(text, conversation="b/2") == ["Bo|?|0"]
    assert "its conversations include `1`, `b/2`" in refusal(text, conversation="3")


def test_rows_are_heard_in_order_of_time():
    recording = one("speaker,text,time\nAna,Two,900\nAna,One,3", time_unit="s")
    assert [m.text for m in recording.messages if hasattr(m, "text")] == ["One", "Two"]


def test_a_table_without_speakers_says_so():
    assert one("wer,text\nAna,Hi").guesses == {
        "no column of speakers was recognised": "speaker_column"
    }


@pytest.mark.parametrize(
    "times",
    [
        (0, 4.5),
        (time(9), time(9, 0, 4, 500_000)),
        (timedelta(0), timedelta(seconds=4.5)),
        (datetime(2031, 3, 4), datetime(2031, 3, 4, 0, 0, 4, 500_000)),
    ],
)
def test_a_workbooks_own_kinds_of_cell(times):
    rows = [
        ["Sync"],
        [],
        [None, "Speaker", "Text", "Time"],
        [None, 1, 12, times[0]],
        [None, 2, "Yes", times[1]],
    ]
    assert said(xlsx(Talk=rows)) == ["1|12|0", "2|Yes|4.5"]


def test_each_sheet_with_speech_is_read_and_the_rest_are_noted():
    talk = [["speaker", "text"], ["Ana", "Hi"]]
    data = xlsx(About=[["Made by Ana"]], Monday=talk, Friday=talk)
    recordings = read(data, "week.xlsx")
    assert [recording.id for recording in recordings] == ["week-Monday", "week-Friday"]
    assert "`About`" in recordings[0].notes[0]
    assert said(data, sheet="friday") == ["Ana|Hi|"]
    assert "no sheet `Sunday`" in refusal(data, sheet="Sunday")


def test_a_merged_name_covers_its_rows_but_merged_speech_is_said_once():
    import openpyxl

    rows = [["speaker", "text", "start"], ["Ana", "One.", 1], [None, "Two.", 2], ["Bo", None, 3]]
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Talk=rows)))
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("B3:B4")
    book.save(data := io.BytesIO())
    assert said(data.getvalue()) == ["Ana|One.|1", "Ana|Two.|2"]


@pytest.mark.parametrize("bad", ["#DIV/0!", "soon", "-2", "about 2", "1e99", "2031-03-04 09:00"])
@pytest.mark.parametrize("good", [("1", "9"), ("0:01", "0:09")])
def test_a_bad_time_costs_only_itself(bad, good):
    assert starts(good[0], bad, good[1]) == [1, None, 9]
    assert starts(bad, *good) == [None, 1, 9]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (CLEAN.replace('"', ""), "surplus cells"),
        (CLEAN.replace('all."', "all."), "an unmatched quotation mark"),
    ],
)
def test_a_badly_quoted_row_keeps_its_words_and_is_noted(content, note):
    assert said(content) == EXPECTED
    assert any(each.startswith(note) and each.endswith("row 2") for each in one(content).notes)


def test_times_names_and_speech_need_no_headings():
    assert said("0:01\tAna\tHello there.\n0:05\tBo\tYes.") == ["Ana|Hello there.|1", "Bo|Yes.|5"]


def talk(headings, keys, people="AB"):
    rows = [(*key, f"{who}{n}", "We dig.") for n, key in enumerate(keys) for who in people]
    return delimited([(*headings, "speaker", "text"), *rows])


def test_several_columns_name_a_conversation():
    keys = [("g1", "r1", "s1"), ("g1", "r1", "s2"), ("g2", "r1", "s1")]
    names = ["g1-r1-s1", "g1-r1-s2", "g2-r1-s1"]
    assert [r.conversation for r in read(talk(["gameId", "roundId", "stageId"], keys))] == names
    for given in ("x, y,z", ("x", "y", "z"), "1,2,3"):
        recordings = read(talk("xyz", keys), conversation_column=given)
        assert [r.conversation for r in recordings] == names
        assert recordings[2].keys == {"x": "g2", "y": "r1", "z": "s1"}


def test_a_team_is_a_conversation_only_if_its_members_talk_together():
    assert len(read(talk(["team"], [["red"], ["blue"]]))) == 2
    assert len(read("team,speaker,text\nred,Ana,Hi\nblue,Bo,No\nred,Cy,Yes")) == 1


def test_conversations_under_an_unknown_heading_are_not_merged():
    table = talk(["kitchen"], [["k1"], ["k2"], ["k3"]])
    assert (error(table).option, error(table).choices[0]) == ("conversation_column", "kitchen")
    assert len(read(table, conversation_column="kitchen")) == 3
    assert len(read(table, conversation_column="none")) == 1
    assert len(read(table.replace(b"A1", b"A0"))) == 1  # someone stays on, as through an agenda


def test_python_values_give_their_keys_and_rows_back():
    rows = [
        (13, "Ana", "Later.", datetime(2031, 3, 4, 9, 0, 5), "x"),
        (14, 7.0, "Other.", datetime(2031, 3, 5, 9), "y"),
        (13, "Bo", float("nan"), None, "z"),
        (13, float("nan"), "First.", datetime(2031, 3, 4, 9), None),
    ]
    first, second = read_table(["conversation_num", "speaker", "message", "time", "mine"], rows)
    assert (first.keys, first.date) == ({"conversation_num": 13}, "2031-03-04")
    heard = [m for m in first.messages if m.id in first.rows]
    assert [(m.speaker, m.start, first.rows[m.id]) for m in heard] == [(None, 0, 3), ("Ana", 5, 0)]
    assert second.cues[0].speaker == "7"
    assert second.table.rows[second.rows["#1"]][-1] == "y"
