"""Cues written as each tool would save them. Every writer returns the file's bytes."""

import csv
import html
import io
import json
import zipfile
from datetime import datetime, timedelta


def stamp(seconds, point="."):
    return f"{clock(seconds)}{point}{round(seconds % 1 * 1000):03}"


def clock(seconds):
    whole = int(seconds)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"


def short(seconds):
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def span(cue, point="."):
    return f"{stamp(cue.start, point)} --> {stamp(cue.end, point)}"


def unpadded(cue):
    times = (int(cue.start), int(cue.end))
    return " --> ".join(f"{t // 3600}:{t // 60 % 60}:{t % 60}.0" for t in times)


def lines(entry, head="", between="\n\n"):
    def write(cues):
        return (head + between.join(entry(n, c) for n, c in enumerate(cues, 1)) + "\n").encode()

    return write


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(body):
    return zipped(
        {"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'}
    )


def paragraph(text):
    runs = "<w:br/>".join(f"<w:t>{html.escape(line)}</w:t>" for line in text.split("\n"))
    return f"<w:p><w:r>{runs}</w:r></w:p>"


def xlsx(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def dumped(document):
    return lambda cues: json.dumps(document(cues)).encode()


def numbered(cues):
    names = list(dict.fromkeys(cue.speaker for cue in cues))
    return [(names.index(cue.speaker), cue) for cue in cues]


def deepgram_words(cues):
    words = [
        {"word": w.lower(), "punctuated_word": w, "start": start, "end": end, "speaker": n}
        for n, cue in numbered(cues)
        for w, start, end in cue.words
    ]
    return {"results": {"channels": [{"alternatives": [{"words": words}]}]}}


def aws(cues):
    segments, items = [], []
    for n, cue in numbered(cues):
        times = [{"start_time": str(a), "end_time": str(b)} for _, a, b in cue.words]
        whole = {"start_time": str(cue.start), "end_time": str(cue.end)}
        segments.append({"speaker_label": f"spk_{n}", "items": times, **whole})
        for (word, _, _), time in zip(cue.words, times, strict=True):
            bare = word.rstrip(".,?!")
            items.append({"alternatives": [{"content": bare}], **time})
            items += [{"alternatives": [{"content": mark}]} for mark in word[len(bare) :]]
    return {"results": {"speaker_labels": {"segments": segments}, "items": items}}


def table(cues):
    return [("speaker", "text", "start", "end"), *cues]


def toolkit(cues):
    begun = datetime(2031, 3, 4, 23, 59)
    rows = [(1, c.speaker, c.text, begun + timedelta(seconds=c.start)) for c in cues]
    return [("conversation_num", "speaker_nickname", "message", "timestamp"), *rows]


_VTT = "WEBVTT\n\n"
_GUID = "7c1e52aa-90b3-4d6f-8e21-5a0c3f9d4b17"

WRITERS = {
    "zoom.vtt": lines(lambda n, c: f"{n}\n{span(c)}\n{c.speaker}: {c.text}", _VTT),
    "teams.vtt": lines(
        lambda n, c: f"{_GUID}/{n}-0\n{span(c)}\n<v {c.speaker}>{html.escape(c.text)}</v>", _VTT
    ),
    "teams_old.vtt": lines(lambda n, c: f"{unpadded(c)}\n<v {c.speaker}>{c.text}</v>", _VTT),
    "webex.vtt": lines(lambda n, c: f'{n} "{c.speaker}" (1024)\n{span(c)}\n{c.text}', _VTT),
    "meet.vtt": lines(lambda n, c: f"{span(c)}\n({c.speaker})\n{c.text}", _VTT),
    "named.srt": lines(lambda n, c: f"{n}\n{span(c, ',')}\n{c.speaker}: {c.text}"),
    "whisperx.srt": lines(lambda n, c: f"{n}\n{span(c, ',')}\n[{c.speaker}]: {c.text}"),
    "named.sbv": lines(
        lambda n, c: f"{stamp(c.start)[1:]},{stamp(c.end)[1:]}\n{c.speaker}: {c.text}"
    ),
    "zoom_captions.txt": lines(
        lambda n, c: f"[{c.speaker}] {clock((c.start + 86340) % 86400)}\n{c.text}"
    ),
    "teams.txt": lines(lambda n, c: f"{c.speaker} {short(c.start)}\n{c.text}", between="\n"),
    "teams_old.txt": lines(lambda n, c: f"{unpadded(c)}\n{c.speaker}\n{c.text}", between="\n"),
    "otter.txt": lines(lambda n, c: f"{c.speaker}  {short(c.start)}  \n{c.text}"),
    "meet.md": lines(
        lambda n, c: (
            ("" if n % 8 != 1 else f"### {clock(c.start)}\n\n") + f"**{c.speaker}:** {c.text}"
        ),
        "## Garden Sync \\- Transcript\n\n",
    ),
    "leading_time.txt": lines(
        lambda n, c: f"[{clock(c.start)}] {c.speaker}: {c.text}", between="\n"
    ),
    "name_time.txt": lines(lambda n, c: f"{c.speaker} ({short(c.start)}.0)\n{c.text}"),
    "teams.docx": lambda cues: docx(
        "".join(paragraph(f"\n{c.speaker}   {short(c.start)}\n{c.text}") for c in cues)
    ),
    "whisperx.json": dumped(lambda cues: {"segments": [cue._asdict() for cue in cues]}),
    "deepgram.json": dumped(deepgram_words),
    "assemblyai.json": dumped(
        lambda cues: {
            "audio_duration": 1,
            "utterances": [
                {"speaker": "ABC"[n], "text": c.text, "start": c.start * 1000, "end": c.end * 1000}
                for n, c in numbered(cues)
            ],
        }
    ),
    "aws.json": dumped(aws),
    "fireflies.json": dumped(
        lambda cues: [
            {"sentence": text, "startTime": short(a), "endTime": short(b), "speaker_name": speaker}
            for speaker, text, a, b in cues
        ]
    ),
    "table.csv": lambda cues: delimited(table(cues)),
    "toolkit.tsv": lambda cues: delimited(toolkit(cues), "\t"),
    "toolkit.xlsx": lambda cues: xlsx(Talk=toolkit(cues)),
    "messages.jsonl": lines(lambda n, c: json.dumps(c._asdict()), between="\n"),
}
