import io
import json
import random

import pytest
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.fields import MEETING_ID
from assistant.limits import MAX_SPEAKERS
from assistant.messages import Describe, End, Join, Utterance
from assistant.transcript import Transcript
from streams.transcripts import (
    MAX_FILE_BYTES,
    ReadError,
    ReadOptions,
    cues_so_far,
    pace,
    read_recordings,
    stream_messages,
)
from streams.transcripts.jsonl import to_line
from streams.transcripts.limits import MAX_LINE_BYTES, MAX_LINES, MAX_UNPACKED_BYTES
from tests.mistakes import with_mistakes
from tests.streams.one_meeting import CUES
from tests.streams.transcripts.reading import error, one, read, refusal, said
from tests.streams.transcripts.writers import WRITERS, docx, xlsx, zipped

HELLO = {"speaker": "Ana", "text": "Hello."}


def jsonl(*messages):
    return "".join(json.dumps(message) + "\n" for message in messages)


def heard(content):
    return [message.text for message in one(content).messages if isinstance(message, Utterance)]


def test_a_recording_announces_its_speakers_and_ends():
    messages = one("Ana: Hi.\nBo: Yes.").messages
    assert [type(message) for message in messages] == [
        Describe,
        Join,
        Join,
        Utterance,
        Utterance,
        End,
    ]


def test_ids_are_valid_and_stay_distinct():
    names = [
        "定例会議",
        "週次会議",
        "встреча 1",
        "собрание 1",
        "a b",
        "..",
        "x" * 200,
        "x" * 201,
        "🌱",
    ]
    ids = [one("Ana: Hi.", name=f"{name}.txt").id for name in names]
    assert all(MEETING_ID.fullmatch(each) and each.strip(".") for each in ids)
    assert len(set(ids)) == len(names)
    assert one("Ana: Hi.", name="a/Réunion du 4 mars.v2.txt").id == "Reunion-du-4-mars.v2"


def test_captions_are_heard_by_start_time_and_jsonl_in_its_own_order():
    assert heard("[0:05] Ana: c\n[0:03] Bo: a\n[0:03] Ana: b\n[0:09] Bo: d") == list("abcd")
    assert heard(jsonl({**HELLO, "start": 5}, {**HELLO, "text": "Yes.", "start": 3})) == [
        "Hello.",
        "Yes.",
    ]


def test_two_recordings_in_one_file_are_not_shuffled_together():
    text = "[0:01] Ana: a\n[9:00] Ana: b\n[0:02] Ana: c\n[8:00] Bo: d"
    assert heard(text) == list("abcd")
    assert "the clock goes back at line 3" in one(text).notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (jsonl(HELLO, {"text": "Hi."}), "line 2: Object missing required field `speaker`"),
        (jsonl(HELLO) + "\nHello\n", "line 3: malformed JSON"),
        (jsonl(HELLO, {"type": "end"}, HELLO), "line 3: the meeting has ended"),
        (jsonl({**HELLO, "id": "a"}, {"type": "end", "id": "a"}), "line 2: this `id`"),
        (
            jsonl({"type": "join", "speaker": "Ana"}, {"type": "leave", "speaker": "Bo"}),
            "line 2: `speaker` has neither joined nor spoken",
        ),
        ("".join(f"P{n}: Hi.\n" for n in range(MAX_SPEAKERS + 1)), "a meeting holds 500 speakers"),
        ("Ana: Hi.\nBo: " + "la " * 40_000, "line 2: `text` is over 100,000 characters"),
        ("a\n" * (MAX_LINES + 1), "more than 2,000,000 lines"),
        ("", "no speech"),
        ("WEBVTT\n", "no speech"),
        (b"%PDF-1.7\n", "it is a PDF"),
        (b"\0\0\0\x20ftypisom" + bytes(50), "audio or video"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "it is a picture"),
        (zipped({"a.txt": "Ana: Hi."}), "neither .docx nor .xlsx"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_fault_is_named_with_its_file(content, cause):
    message = refusal(content, name="talk.txt")
    assert message.startswith("talk.txt: ")
    assert cause in message


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.vtt: No such file"):
        read_recordings(tmp_path / "gone.vtt")


def test_a_repeated_message_is_no_fault():
    assert len(one(jsonl({**HELLO, "id": "a"}, {"type": "end"}, {**HELLO, "id": "a"})).cues) == 3


def test_the_format_can_be_overruled():
    assert said("speaker,text\nAna,Hi", input_format="text") == ["|speaker,text|", "|Ana,Hi|"]
    assert "no timing lines" in refusal("Ana: Hi.", input_format="srt")


def test_a_guessed_encoding_is_noted_and_can_be_overruled():
    assert "read as cp1252" in one("José: It’s here.".encode("cp1252")).notes[0]
    assert said("Őrs: Jó.".encode("cp1250"), encoding="cp1250") == ["Őrs|Jó.|"]
    assert "line 2: this is not utf-8" in refusal(b"A: Hi\nB: J\xf3", encoding="utf-8")
    assert "not a known text encoding" in refusal("A: Hi", encoding="klingon")


def test_a_western_code_page_with_a_few_accents_reads_right():
    rng = random.Random(1)
    words = "très café José Zoë naïve Müller señor São déjà Søren à £5 it’s – ½ où Þór".split()
    for _ in range(100):
        texts = [cue.text for cue in rng.choices(CUES, k=rng.choice([2, 5, 40]))]
        for word in rng.sample(words, rng.randint(1, 3)):
            texts[rng.randrange(len(texts))] += f" That is {word} indeed."
        data = "\n".join(f"{'Ana' if n % 2 else 'Bo'}: {t}" for n, t in enumerate(texts))
        assert [cue.text for cue in one(data.encode("cp1252")).cues] == texts


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Добрый день, начнём? Да, я готов."),
        ("koi8-r", "Добрый день, начнём? Да, я готов."),
        ("euc-jp", "おはようございます。予算について話しましょう。"),
        ("iso-2022-jp", "おはようございます。予算について話しましょう。"),
        ("cp1254", "Başlayalım mı?"),
        ("cp1250", "Dzień dobry, możemy?"),
        ("cp1250", "Děkuji."),
        ("cp1250", "Jó reggelt, először a költségvetésről beszéljünk."),
        ("cp1253", "Καλημέρα, ξεκινάμε;"),
    ],
)
def test_another_alphabets_code_page_is_recognised(encoding, text):
    assert said(f"Ana: {text}".encode(encoding)) == [f"Ana|{text}|"]


@pytest.mark.parametrize("name", ["Małgorzata", "Łukasz", "Paweł", "Zdeněk"])
def test_the_code_page_of_english_with_a_garbled_name_is_asked_for(name):
    data = "\n".join([f"{name}: Hello.", *(f"Bo: {cue.text}" for cue in CUES[:20])])
    data = data.encode("cp1250", "ignore")
    assert error(data).option == "encoding"
    assert "cp1250" in error(data).choices
    assert said(data, encoding="cp1250")[0] == f"{name}|Hello.|"


def test_an_accent_is_the_same_whether_it_is_a_mark_of_its_own_or_not():
    assert said("Zoe\u0308: Le cafe\u0301.") == ["Zo\xeb|Le caf\xe9.|"]


def test_japanese_saved_on_windows_is_recognised():
    assert said("花子: 始めましょう。".encode("cp932")) == ["花子|始めましょう。|"]


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(1000 * MAX_FILE_BYTES)
    with pytest.raises(InputError, match="over 100 MB"):
        read_recordings(tmp_path / "huge.txt")


def test_a_zip_that_says_it_unpacks_too_far_is_refused():
    data = bytearray(docx(""))
    size = data.index(b"PK\x01\x02") + 24
    data[size : size + 4] = (MAX_UNPACKED_BYTES + 1).to_bytes(4, "little")
    assert "unpacks to more than" in refusal(bytes(data))


@pytest.mark.parametrize(
    "content",
    [
        "[" * 100_000,
        '{"data":' * 100_000,
        jsonl(HELLO) + '{"a":' * 100_000,
        docx("<w:p>" * 100_000),
    ],
    ids=["lists", "objects", "jsonl", "xml"],
)
def test_deep_nesting_is_refused(content):
    assert "nested too deeply" in refusal(content)


def test_xml_entities_are_refused():
    document = '<!DOCTYPE d [<!ENTITY a "Ana: Hi.">]><d><t>&a;</t></d>'
    assert "DOCTYPE" in refusal(zipped({"word/document.xml": document}))


def test_a_sheet_with_a_stray_far_cell_is_refused_but_far_formatting_is_not():
    import openpyxl

    def saved(**far):
        book = openpyxl.load_workbook(io.BytesIO(xlsx(Talk=[["speaker", "text"], ["Ana", "Hi"]])))
        for name, value in far.items():
            setattr(book.active["XFD1048576"], name, value)
        book.save(data := io.BytesIO())
        return data.getvalue()

    assert "span more than" in refusal(saved(value="x"))
    assert len(read(saved(number_format="0.00"))) == 1


def test_a_shared_text_that_would_fill_memory_is_refused():
    cells = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 999))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 10**6}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    assert "MB of text" in refusal(zipped(parts))


def test_a_stream_yields_each_message_before_reading_the_next():
    stream = io.BytesIO(b"\xef\xbb\xbf" + jsonl(HELLO, {"type": "end"}).encode())
    messages = stream_messages(stream)
    assert next(messages) == Utterance(**HELLO)
    assert stream.read() == b'{"type": "end"}\n'


def test_a_stream_names_a_bad_line_or_reports_it_and_goes_on():
    other = {**HELLO, "conversation": "2"}
    data = f"{jsonl(HELLO)}nonsense\n{'x' * (MAX_LINE_BYTES + 9)}\n{jsonl(other, HELLO)}".encode()
    with pytest.raises(InputError, match="standard input: line 2: malformed"):
        list(stream_messages(io.BytesIO(data)))
    errors = []
    assert len(list(stream_messages(io.BytesIO(data), on_error=errors.append))) == 2
    assert [error.message.split(": ")[1] for error in errors] == ["line 2", "line 3", "line 4"]


@pytest.mark.parametrize(
    ("starts", "offsets"),
    [
        ([600, 604, 603, 610], [0, 4, 4, 10]),
        ([None, None, None], [0, 2.3, 4.6]),
        ([None, 300, None, 360], [0, 2.3, 4.6, 62.3]),
        ([0, None, 1], [0, 0.5, 1]),
        ([0, 900, 2, 5], [0, 900, 902.3, 905.3]),
    ],
)
def test_pace(starts, offsets):
    spoken = [Utterance("Ana", "We dig the trench today.", start) for start in starts]
    paced = pace([Join("Ana"), *spoken, End()])
    assert paced[:-1] == [0, *offsets]
    assert paced[-1] == pytest.approx(offsets[-1] + 2.3)


def test_an_export_gives_back_the_same_meeting():
    sent, _ = with_mistakes(3)
    export = list(Transcript.of(sent).messages())
    for messages in (export, [Describe(verbatim=True), *sent]):
        recording = one(b"".join(map(to_line, messages)), name="Other 2031-03-04.jsonl")
        again = Transcript.of(recording.messages).messages()
        assert [replace(m, id=None) for m in again] == [replace(m, id=None) for m in export]


def test_a_caption_file_is_read_wherever_its_writing_has_stopped():
    for name in ("zoom_captions.txt", "zoom.vtt", "named.srt"):
        data = WRITERS[name](CUES[:4])
        for length in range(len(data) + 1):
            *settled, _ = cues_so_far(data[:length]) or [None]
            assert [(c.speaker, c.text, c.start) for c in settled] == [
                cue[:3] for cue in CUES[: len(settled)]
            ], data[:length]
        assert len(cues_so_far(data)) == 4


def test_a_remote_user_can_name_no_file_here():
    query = {"attendees": "/etc/passwd", "voice_model": "x", "sheet": "Talk", "encoding": ""}
    assert ReadOptions.from_query(query) == ReadOptions(sheet="Talk")
    with pytest.raises(ReadError) as caught:
        ReadOptions.from_query({"time_unit": "weeks"})
    assert caught.value.choices == ["s", "ms", "min"]


def test_an_error_offers_its_option_without_a_flag():
    found = error("wer,was\nAna,Hallo\nBo,Ja\nAna,Gut")
    assert (found.option, found.choices) == ("text_column", ["wer", "was"])
    assert "--" not in found.cause
    assert found.message == f"{found.cause} (--text-column)"


def test_a_line_without_text_or_cut_off_at_the_end_costs_only_itself():
    text = jsonl(HELLO, {"speaker": "Bo"}, HELLO).rstrip() + '\n{"speaker": "Bo", "text": "And th'
    recording = one(text)
    assert [cue.text for cue in recording.cues] == [HELLO["text"]] * 2
    assert recording.notes == [
        "passed over for having no text: line 2",
        "passed over for being cut off: line 4",
    ]
    assert "line 4: malformed JSON" in refusal(text + "\n" + jsonl(HELLO))
