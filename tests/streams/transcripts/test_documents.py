import pytest

from tests.streams.transcripts.reading import one, refusal, said
from tests.streams.transcripts.writers import docx, paragraph

TWO_TURNS = ["Ana Li|Hello there.|3", "Bo|Yes.|65"]


@pytest.mark.parametrize(
    "form",
    [
        "**{0}** {1}\n{2}", "**{0}**   {1}\n{2}", "{0}\t{1}\n{2}", "{0}\u00a0\u00a0{1}\n{2}",
        "{0} [{1}]\n{2}", "{0} ({1}):\n{2}", "{0}: ({1})\n{2}", "{0} - {1}\n{2}", "{0}: {1}\n{2}",
        "{1} {0}\n{2}", "[{1}] {0}\n{2}", "@{1} - {0}\n  {2}", "{0}\n{1}\n{2}", "### {0} {1}\n{2}",
        "{1}\n{0}: {2}", "{1} {0}: {2}", "({1}) {0}: {2}", "[{1}]{0}: {2}", "{1} - {0}: {2}",
        "{0} ({1}): {2}", "{0} [{1}]: {2}", "{0}: [{1}] {2}", "{1}\t{0}:\t{2}", "[{1}] {0}:\n{2}",
        "[{1} --> 9:00] {0}: {2}", "[{1}] **{0}:** {2}", "**{0}** [{1}](https://example.org): {2}",
        "[{1}] [{0}]: {2}", "{1}\n{0}\n{2}", "{0} | {1}\n{2}",
        "[{0}] {1}\n{2}", "[{1} - 9:00] {0}\n{2}",
    ],
)  # fmt: skip
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_ways_to_write_a_name_and_a_time(form, between):
    turns = [("Ana Li", "0:03", "Hello there."), ("Bo", "1:05", "Yes.")]
    assert said(between.join(form.format(*turn) for turn in turns)) == TWO_TURNS


@pytest.mark.parametrize(
    "form",
    [
        "{0}:\n{1}",
        "{0}:{1}",
        "{0} : {1}",
        "- {0}: {1}",
        "__{0}__: {1}",
        "<{0}> {1}",
        "{0}:\t{1}",
        "*{0}*: {1}",
    ],
)
def test_ways_to_write_a_name(form):
    text = "\n".join(form.format(*turn) for turn in [("Ana Li", "Hello there."), ("Bo", "Yes.")])
    assert said(text) == ["Ana Li|Hello there.|", "Bo|Yes.|"]


CASES = {
    "speech that ends in a time, with single spaces": (
        "Ana 0:03\nWhen?\nTuesday 9:30\nBo 0:09\n9:30\nAna 0:12\nFine.\nSee you at 0:15\nBye.",
        ["Ana|When? Tuesday 9:30|3", "Bo|9:30|9", "Ana|Fine. See you at 0:15 Bye.|12"],
    ),
    "colons under headers": (
        "Ana  0:03\nBo: that is your job.\n\nBo  0:09\nFine.\n\nAna  0:12\nGood.",
        ["Ana|Bo: that is your job.|3", "Bo|Fine.|9", "Ana|Good.|12"],
    ),
    "a name with a colon": (
        "Room 4: Orchard  0:03\nHi.\n\nBo  0:09\nFine.",
        ["Room 4: Orchard|Hi.|3", "Bo|Fine.|9"],
    ),
    "times without names": (
        "0:03  \nHello there.\nAll well?\n\n1:05  \nYes.\n\nTranscribed by https://otter.ai",
        ["|Hello there. All well?|3", "|Yes.|65"],
    ),
    "a date above the turns": (
        "Sync\n4 March 2031, 00:01\nAna Li 0:03\nHello there.\nBo 1:05\nYes.",
        TWO_TURNS,
    ),
    "a clock that steps back in crosstalk": (
        "16:02:02 Okay\n16:02:06 Yes\n16:02:04 Right\n16:02:09 Okay",
        ["|Okay|0", "|Yes|4", "|Right|2", "|Okay|7"],
    ),
    "Zoom's chat": (
        "10:01:02 From Ana Li to Everyone:\n\tHello there.\n10:01:07\t From  Bo : Yes.",
        ["Ana Li|Hello there.|0", "Bo|Yes.|5"],
    ),
    "a dated chat": (
        "[3/4/31, 11:59:58 PM] Ana: Hi\n[3/5/31, 12:00:03 AM] Bo: Yes",
        ["Ana|Hi|0", "Bo|Yes|5"],
    ),
    "notes above Meet's transcript": (
        "# Notes\n**Summary**\nAna Li spoke.\n* **Glass**: It is late.\n* **Frames**: Also.\n"
        "# Transcript\nMar 4, 2031\n## Sync \\- Transcript\n### 00:00:00 {#00:00:00}\n"
        "**Ana Li:** Hi.",
        ["Ana Li|Hi.|0"],
    ),
    "a Teams document turned into Markdown": (
        "**Sync-Meeting Recording**\n\n47m 45s\n\n**  \nAna Li** started transcription\n\n"
        '![A face](media/1.png){width="1in"}**\\\nAna Li** 0:03\\\nHello there.\n\n'
        "<!-- image -->\n\n![][image1]**Bo** 1:05  \nYes.\n\n[image1]: <data:image/png;base64,AA>",
        TWO_TURNS,
    ),
    "a turn that goes on past a marker": (
        "00:00:00\nAna: One\n00:01:00\nand two.\nBo: Yes.",
        ["Ana|One|0", "Ana|and two.|60", "Bo|Yes.|"],
    ),
    "a moderator who is named, and one who speaks": (
        "Title: Sync\nModerator: Ana Li\nRoom: 4B\n\nModerator 2: Welcome.\nBo: Thanks.",
        ["Moderator 2|Welcome.|", "Bo|Thanks.|"],
    ),
    "a moderator who is both": (
        "Date: 4 March\nModerator: Ana Li\n\nModerator: Welcome.\nBo: Thanks.\nModerator: Go on.",
        ["Moderator|Welcome.|", "Bo|Thanks.|", "Moderator|Go on.|"],
    ),
    "a first speaker who never speaks again": (
        "Date: 4 March\nCy: hello all\nAna: hi\nBo: hey\nAna: so",
        ["Cy|hello all|", "Ana|hi|", "Bo|hey|", "Ana|so|"],
    ),
    "speech above the first name": (
        "Sync\nIs this thing on?\nAna: Yes.\nBo: Good.",
        ["|Is this thing on?|", "Ana|Yes.|", "Bo|Good.|"],
    ),
    "colons and times inside a turn": (
        "Ana: Two things.\nNote: it rains.\nStep 1: dig.\n10:30 is fine.\n"
        "Bo: Meet at 10:30: sharp.",
        [
            "Ana|Two things. Note: it rains. Step 1: dig. 10:30 is fine.|",
            "Bo|Meet at 10:30: sharp.|",
        ],
    ),
    "an answer that is only a time": (
        "Ana: When?\nBo: 10:30\nAna: Fine.\nBo: Or\n11:00\nAna: No.",
        ["Ana|When?|", "Bo|10:30|", "Ana|Fine.|", "Bo|Or 11:00|", "Ana|No.|"],
    ),
    "a title that names a column": (
        "Transcript, 4 March\nAna: Hi, all.\nBo: Yes, hi.",
        ["Ana|Hi, all.|", "Bo|Yes, hi.|"],
    ),
    "speech beside its time range": (
        "00:00:03.000 --> 00:00:04.000 Ana Li: Hello there.\n"
        "00:01:05.000 --> 00:01:06.000 Bo: Yes.",
        TWO_TURNS,
    ),
    "Teams says who joined": (
        "Ana Li started transcription\nAna Li   0:03\nHello there.\n\nCy Oak joined the meeting\n\n"
        "Bo   1:05\nYes.\n[END OF TRANSCRIPT]",
        TWO_TURNS,
    ),
    "Zoom's captions with no name, no text, or only a time": (
        "[Bo] 10:01:06\n10:30\n\n[] 10:01:08\nWho?\n\n[Bo] 10:01:09\n\n[Ana] 10:01:10\nMe.",
        ["Bo|10:30|0", "|Who?|2", "Ana|Me.|4"],
    ),
    "someone says who left": (
        "Ana  0:03\nTobin left the meeting",
        ["Ana|Tobin left the meeting|3"],
    ),
    "a summary above the turns, in any language": (
        "Kokous\nYhteenveto\nRyhmä päätti maalata vajan.\nTikkaat tuodaan.\nAna: Hei.\nBo: Moi.",
        ["Ana|Hei.|", "Bo|Moi.|"],
    ),
    "tasks below the turns": (
        "Ana: One.\nBo: Two.\nAna: Three.\nBo: Four.\n\nAction items\nAna: Buy paint.",
        ["Ana|One.|", "Bo|Two.|", "Ana|Three.|", "Bo|Four.|"],
    ),
    "notes below the turns, in any language": (
        "**Ana:** Hei.\n**Bo:** Moi.\n## Yhteenveto\nRyhmä päätti maalata vajan.",
        ["Ana|Hei.|", "Bo|Moi.|"],
    ),
    "a turn that goes on under a heading": (
        "**Ana:** One.\n## Budget\nTwo.\n- [slides](https://example.org)\n**Bo:** Three.",
        ["Ana|One. Two.|", "Bo|Three.|"],
    ),
    "labels above a table of attendees": (
        "# Sync\nDelegates: use your initials!\n\n| Name | Plot |\n|-|-|\n| Ana | 4 |\n\n"
        "AL: One.\nBO: Two.\nAL: Three.",
        ["AL|One.|", "BO|Two.|", "AL|Three.|"],
    ),
    "a chat pasted below the turns": (
        "**Ana Li (0:03) -** Hello there.\n**Bo (1:05) -** Yes.\n\n"
        "10:00:49 From  Cy  to  Everyone: hi\n10:00:59 From  Cy  to  Bo(Direct Message): psst",
        TWO_TURNS,
    ),
    "Meet's last words in Spanish": (
        "Ana: Vale.\nBo: Chao.\n\nLa transcripción finalizó después de 01:15:46\n\n"
        "Esta transcripción editable se generó por computadora.",
        ["Ana|Vale.|", "Bo|Chao.|"],
    ),
    "names on lines of their own": (
        "Ana\nOne.\n\nBo Li\nTwo.\nOkay\n\nAna\nThree.\n\nBo Li\nFour.",
        ["Ana|One.|", "Bo Li|Two. Okay|", "Ana|Three.|", "Bo Li|Four.|"],
    ),
    "names before a dash": (
        "Ana - One - or two.\nBo - Two.\nAna - Three.",
        ["Ana|One - or two.|", "Bo|Two.|", "Ana|Three.|"],
    ),
    "a transcriber's time marks": (
        "I: Wie [inaudible 00:00:02] geht es? #00:00:05-2#\nB: Gut. #00:00:09-8#",
        ["I|Wie geht es?|", "B|Gut.|5"],
    ),
    "a chat over several days": (
        "[03/04/2031, 10:00] Ana: Hi\n[04/04/2031, 10:00] Bo: Yes",
        ["Ana|Hi|0", "Bo|Yes|86400"],
    ),
    "a script's times in seconds": (
        "[3.00s - 4.20s] Ana Li: Hello there.\n[65.00s - 66.00s] Bo: Yes.",
        TWO_TURNS,
    ),
    "a time between the name and the speech": (
        "Ana Li    00:00:03    Hello there.\nBo    00:01:05    Yes.",
        TWO_TURNS,
    ),
    "numbered lines": (
        "1\tAna:\tshall we\n2\t\tdig\n3\tBo:\tyes\n4\tAna:\tgood",
        ["Ana|shall we dig|", "Bo|yes|", "Ana|good|"],
    ),
    "names as headings, and someone who speaks once": (
        "# Sync\n## Ana\nOne.\n## Bo\nTwo.\n## Ana\nThree.\n## Cy\nFour.\n## Bo\nFive.",
        ["Ana|One.|", "Bo|Two.|", "Ana|Three.|", "Cy|Four.|", "Bo|Five.|"],
    ),
    "a list below the turns, in any language": (
        "Ana Li 0:03\nHello there.\n\nBo 1:05\nYes.\n\nItens de ação\n- Bo: comprar tinta",
        TWO_TURNS,
    ),
    "a link below the turns": (
        "Ana: One.\nBo: Two.\n\nRecording: https://example.org/x",
        ["Ana|One.|", "Bo|Two.|"],
    ),
    "a chat app's notices": (
        "20/06/2031, 20:21 - Ana: Hi\n20/06/2031, 20:22 - Ana added Bo\n"
        "20/06/2031, 20:22 - Bo: <Media omitted>\n20/06/2031, 20:23 - Bo: Yes",
        ["Ana|Hi|0", "Bo|Yes|120"],
    ),
    "reactions listed under a message": (
        "10:01:02 From Ana to Everyone:\n\tHi\n\tBo, Cy:👍",
        ["Ana|Hi|0"],
    ),
    "questions and answers": ("Q: Why?\nA: Rain.", ["Q|Why?|", "A|Rain.|"]),
    "a name in two cases": (
        "Ana: One.\nBo: Two.\nana: Three.",
        ["Ana|One.|", "Bo|Two.|", "Ana|Three.|"],
    ),
    "a recogniser's unknown speaker": (
        "[SPEAKER_00]: One.\nTwo.\n[SPEAKER_01]: Three.",
        ["SPEAKER_00|One.|", "|Two.|", "SPEAKER_01|Three.|"],
    ),
    "no names at all": (
        "Well, we met.\nSo, it rained.\nMy point, then: stay in.",
        ["|Well, we met.|", "|So, it rained.|", "|My point, then: stay in.|"],
    ),
    "speech about a transcript": (
        "Ana: I have started transcription\nBo: Send the\ntranscript\nAna: Yes.",
        ["Ana|I have started transcription|", "Bo|Send the transcript|", "Ana|Yes.|"],
    ),
    "speech about a transcript, under a header": (
        "Ana 0:03\nOkay, I just started transcription\nBo 0:09\nGood.",
        ["Ana|Okay, I just started transcription|3", "Bo|Good.|9"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_documents(case):
    content, expected = CASES[case]
    assert said(content) == expected


def test_what_is_passed_over_is_noted():
    notes = one("# Sync\nDate: 4 March\n\n**Ana:** Hi.\n## Budget\n**Bo:** Yes.").notes
    assert notes == ["passed over as a heading or notes, not speech: lines 1, 2, 5"]


def test_word_gives_its_text_once_without_deletions_or_tab_stops():
    body = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Ana:</w:t><w:tab/><w:t>A two</w:t>"
        "<w:noBreakHyphen/><w:delText>no</w:delText><w:t>day job.</w:t></w:r>"
        "<mc:Fallback><w:t>again</w:t></mc:Fallback></w:p>"
    )
    assert said(docx(body + paragraph("Bo: Yes."))) == ["Ana|A two-day job.|", "Bo|Yes.|"]


def test_a_table_in_word():
    rows = [
        ("Time", "Speaker", "Text"),
        ("0:03", "Ana Li", "Hello\nthere."),
        ("1:05", "Bo", "Yes."),
    ]
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    assert said(docx("".join(f"<w:tr>{row}</w:tr>" for row in cells))) == TWO_TURNS


def test_a_damaged_document_is_refused():
    assert "not an intact" in refusal(docx(paragraph("Ana: Hi."))[:-30])
    assert "not an intact" in refusal(docx("<w:p>"))
