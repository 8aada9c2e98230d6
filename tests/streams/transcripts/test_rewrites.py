import pytest

from tests.streams.transcripts.reading import one, said

TURNS = [("Ana", "Shall we start?", 1), ("Bo", "Yes, do.", 4), ("Ana", "The beds are dug.", 6)]


@pytest.mark.parametrize(
    "form",
    [
        "00;00;0{s};00 - 00;00;09;00\n{name}\n{text}\n\n",
        "[00:00:0{s}:00] {name}: {text}\n",
        "[ 00:00:0{s}.000 -->  00:00:09.000] {name}: {text}\n",
        "<00:00:0{s}> {name}: {text}\n",
        "{s}.00 9.00 {name}: {text}\n",
        "{name} [{s}.00s - 9.00s]: {text}\n",
        "{name} (0m {s}s): {text}\n",
        "{name}（00:0{s}）：{text}\n",
        "【00:0{s}】{name}：{text}\n",
        "Speaker: {name}\nTime: 00:0{s}\nText: {text}\n\n",
        "{name} - 00:0{s} - {text}\n",
        "{name} @ 00:0{s}: {text}\n",
        "{name} • 00:0{s}\n{text}\n\n",
        "**{name}** _(00:0{s})_\n\n{text}\n\n",
        "`00:0{s}` **{name}**: {text}\n",
        "[00:0{s}] **{name}** {text}\n\n",
        "> [!quote] {name} (00:0{s})\n> {text}\n\n",
        "{name}   0:0{s}{text}\n",
        "00:00:0{s} [{name}]\n{text}\n",
        "{s}\n00:00:0{s},000 --> 00:00:09,000 [{name}]\n{text}\n\n",
        "{name}\t{name}\t00:00:0{s}.000\t{s}.0\t00:00:09.000\t9.0\t{text}\n",
    ],
)
def test_a_way_to_write_times_and_names(form):
    text = "".join(form.format(name=name, text=text, s=s) for name, text, s in TURNS)
    assert said(text) == [f"{name}|{text}|{s}" for name, text, s in TURNS]


def test_a_scripts_speaker_labels_need_no_colon():
    text = "0.50 3.20 SPEAKER_00 Hi all.\n3.50 5.00 SPEAKER_01 Hello."
    assert said(text) == ["SPEAKER_00|Hi all.|0.5", "SPEAKER_01|Hello.|3.5"]


def test_times_spelled_out_beside_their_digits():
    assert said("0:033 secondsso we dig\n1:071 minute, 7 secondsand plant") == [
        "|so we dig|3",
        "|and plant|67",
    ]


def test_turns_that_share_a_line():
    text = "Ana: Ready? Bo: Yes. Note: it rains. Ana: Good. Bo: So we dig. Ana: Thanks."
    assert said(text) == [
        "Ana|Ready?|", "Bo|Yes. Note: it rains.|", "Ana|Good.|", "Bo|So we dig.|", "Ana|Thanks.|",
    ]  # fmt: skip


def test_timed_notices_of_joining_and_leaving_are_not_speech():
    text = (
        "People present at 10:00:00 AM:\nAna\n<10:00:02 AM> Bo joined the conference\n"
        "<10:00:05 AM> Ana: Cy has left the meeting\n<10:00:09 AM> Bo: so we dig\n"
        "<10:00:19 AM> Bo left the conference"
    )
    assert said(text) == ["Ana|Cy has left the meeting|0", "Bo|so we dig|4"]


def test_captions_timed_by_the_wall_clock_count_from_the_first():
    text = "23:59:58 --> 23:59:59\nAna: Hi.\n\n00:00:02 --> 00:00:04\nBo: Hello."
    assert [(cue.start, cue.end) for cue in one(text).cues] == [(0, 1), (4, 6)]


def test_fathoms_links_in_markdown_are_not_speech():
    text = (
        "**Ana Li**  0:01\nLook.\n\n**SCREEN SHARING: Ana started screen sharing - "
        "[WATCH](https://example.com/a)**\n\nHere.\n\n**Bo Chen**  0:09\nYes."
    )
    assert said(text) == ["Ana Li|Look. Here.|1", "Bo Chen|Yes.|9"]


def test_chats_marks_are_not_words():
    text = "@UTF8\n@Begin\n*ANA:\toh ‡ how_about a rose+bed +...\n@End\n"
    assert said(text) == ["ANA|oh how about a rose bed ...|"]


@pytest.mark.parametrize(
    "form",
    [
        "[{name}]:\n{text}\n\n",
        "> **{name}:** {text}\n>\n",
        "_{name}:_ {text}\n\n",
        "<b>{name}:</b> {text}<br>\n",
        "{name} >> {text}\n",
        "Speaker: {name}\n{text}\n\n",
    ],
)
def test_a_way_to_write_names(form):
    text = "".join(form.format(name=name, text=text) for name, text, _ in TURNS * 2)
    assert said(text) == [f"{name}|{text}|" for name, text, _ in TURNS * 2]


def test_times_with_a_zone():
    text = "2031-03-04T10:00:01Z Ana: Hi.\n2031-03-04T10:00:04.5Z Bo: Hello."
    assert said(text) == ["Ana|Hi.|0", "Bo|Hello.|3.5"]


def test_a_timed_paragraph_goes_on_from_a_name_in_bold():
    text = "[0:01] **Ana:** One.\n\n[0:02] Two.\n\n[0:03] **Bo:** Yes.\n\n[0:04] **Bo:** So."
    assert said(text) == ["Ana|One.|1", "Ana|Two.|2", "Bo|Yes.|3", "Bo|So.|4"]


def test_underscores_in_words_are_not_emphasis():
    text = "**Ana:** Call _load_all or my_own_one.\n\n**Bo:** It is _so_ slow."
    assert said(text, input_format="text") == [
        "Ana|Call _load_all or my_own_one.|",
        "Bo|It is so slow.|",
    ]


def test_a_turn_under_a_name_in_brackets_may_have_paragraphs():
    text = "[Ana]\nOne.\n\nTwo.\n\n[Bo]\nYes.\n\n[Ana]\nGood.\n\n[Bo]\nBye."
    assert said(text) == ["Ana|One. Two.|", "Bo|Yes.|", "Ana|Good.|", "Bo|Bye.|"]


def test_a_wide_comma_may_follow_the_time():
    text = "00:00:00-00:00:10，speaker0：\n\n开始吧。\n\n00:00:10-00:00:19，speaker1：\n\n好的。"
    assert said(text) == ["speaker0|开始吧。|0", "speaker1|好的。|10"]


def test_a_picture_may_come_before_a_name_in_brackets():
    assert said("[0:01] 👤 [Ana]: Hi.\n[0:02] 🖥 [Bo]: Yes.") == ["Ana|Hi.|1", "Bo|Yes.|2"]
