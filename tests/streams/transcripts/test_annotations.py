from tests.streams.transcripts.reading import one, refusal, said


def textgrid(**tiers):
    """Praat's short form. Each annotation lasts a second."""
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "",
        0,
        9,
        "<exists>",
        len(tiers),
    ]
    for name, texts in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, 9, len(texts)]
        lines += [part for n, text in enumerate(texts) for part in (n, n + 1, f'"{text}"')]
    return "\n".join(map(str, lines))


def test_aligned_words_make_utterances_and_other_tiers_are_noted():
    text = textgrid(
        Ana_words=["we", "dig", "<laugh>", "today", "", "", ""],
        Ana_phones=["W", "IY"],
        Bo_words=["", "", "", "", "yes", "we", "do"],
    )
    assert said(text) == ["Ana|we dig today|0", "Bo|yes we do|4"]
    assert "`Ana_phones`" in one(text).notes[0]


def test_chat_gives_what_was_heard_with_its_times_and_date():
    text = (
        "@UTF8\n@Begin\n@Participants:\tANA Ana Adult, UNK Unknown_speaker Unidentified\n"
        "@Date:\t04-MAR-2031\n*ANA:\t&-um we (.) dig [=! laughs]\n\txxx . \x151000_2500\x15\n"
        "*UNK:\t0 .\n*UNK:\tyes .\n@End\n"
    )
    assert said(text) == ["ANA|um we dig .|1", "|yes .|"]
    assert one(text).date == "2031-03-04"


def test_a_damaged_file_is_named_by_its_format():
    assert "not an intact TextGrid" in refusal(textgrid(Ana=["Hi"])[:-9])
    assert "not an intact ELAN" in refusal("<ANNOTATION_DOCUMENT><TIER></ANNOTATION_DOCUMENT>")


def test_a_textgrid_keeps_every_letter():
    assert said(textgrid(Zoë=["Très bien &amp; 予算"]).encode("utf-16")) == [
        "Zoë|Très bien &amp; 予算|0"
    ]
