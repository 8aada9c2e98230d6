import pytest

from assistant.messages import Chat, Join, Leave, Utterance
from streams.transcripts import ReadError, parse_recordings
from tests.streams.transcripts.reading import one, said

TALK = b"[0:10] Ana Li: One.\n[5:00] Bo: Two.\n[20:00] Ana Li: Three."


def story(talk=TALK, **beside):
    """Who joined (+, or ~ if assumed), left (-), typed (#) and spoke, in order."""
    (recording,) = parse_recordings(talk, "talk.txt", **beside)
    marks = {Join: "+", Leave: "-", Chat: "#", Utterance: ""}
    return [
        ("~" if getattr(message, "assumed", False) else marks[type(message)]) + message.speaker
        for message in recording.messages
        if type(message) in marks
    ]


def test_chat_comes_in_order_of_time_and_those_who_only_react_were_there():
    chat = (
        '00:01:00\tCy:\tHello\n00:02:00\tDi:\tReacted to "Hello" with 👍\n'
        '00:03:00\tCy:\tReacted to "Hello" with 👍\n00:30:00\tana li:\tBye'
    )
    assert story(chat=chat.encode()) == (
        ["~Ana Li", "~Bo", "Ana Li", "#Cy", "#Di", "Bo", "Ana Li", "#Ana Li"]
    )


def test_saved_chat_is_put_on_the_captions_clock_without_private_messages():
    talk = b"[Ana] 10:00:00\nOne.\n\n[Bo] 10:05:00\nTwo."
    chat = b"10:01:00 From Cy to Everyone:\n\tHi\n10:02:00 From Di to Ana(Direct Message):\n\tPsst"
    (recording,) = parse_recordings(talk, "talk.txt", chat=chat)
    chats = [(m.speaker, m.text, m.start) for m in recording.messages if isinstance(m, Chat)]
    assert chats == [("Cy", "Hi", 60)]
    assert story(chat=chat)[-1] == "#Cy"  # no clock in common, so nobody is said to be there early


@pytest.mark.parametrize(
    "reaction",
    [
        'Reacted to "Two things:\nNote: it rains. ' + "And more. " * 40 + '" with 👍🏽',
        'Reacted to Shall we paint the s... with "🔥"',
        'Hat auf "Shall we paint the s..." mit 🙏 reagiert',
        'Reagoi viestiin "Shall we paint the s..." 👍',
        'Removed a 👍 reaction from "Shall we"',
    ],
)
def test_a_reaction_is_not_speech(reaction):
    assert said(f"00:00:01\tAna:\tHi\n00:00:02\tBo:\t{reaction}") == ["Ana|Hi|1"]


@pytest.mark.parametrize(
    ("sent_by", "to", "everyone", "privately"),
    [
        ("From", "to", "Everyone (in Meeting)", " (Direct Message)"),
        ("De", "para", "Todos", "(Privativamente)"),
        ("Från", "till", "Alla", "(Direktmeddelande)"),
        ("От", "кому", "Все", "(Личное сообщение)"),
        ("開始", "終了", "皆様", "（ダイレクトメッセージ）"),
        ("발신자", "수신자", "모두에게", "(DM)"),
        ("", "對", "所有人", "(私訊)"),
    ],
)
def test_saved_chat_in_any_language_keeps_whole_names_and_no_private_message(
    sent_by, to, everyone, privately
):
    chat = (
        f"10:01:00 {sent_by} Maria do Carmo To Lan {to} {everyone}:\n\tHi\n"
        f"10:02:00 {sent_by} Di {to} Ana{privately} : Psst\n"
        f"10:03:00 {sent_by} Di {to} {everyone} : Things {to} do: dig"
    )
    assert said(chat) == ["Maria do Carmo To Lan|Hi|0", f"Di|Things {to} do: dig|120"]


def test_a_chat_that_is_not_understood_is_noted():
    (recording,) = parse_recordings(TALK, "talk.txt", chat=b"Cy wrote at ten\nHello")
    assert "the chat file was passed over" in recording.notes[0]


def test_attendees_may_be_listed_with_their_jobs():
    text = "Attendees: Ana (Chair), Bo (Sales), Cy (Design)\n\nAna: One.\nBo: Two."
    assert sorted(story(text.encode())[:-2]) == ["+Ana", "+Bo", "+Cy (Design)"]


def test_only_a_chats_senders_speak_and_not_in_their_quotations():
    text = (
        "00:00:01\tAna:\tPlan\nBo: digs\nCy: paints\n"
        '00:00:02\tBo:\tReplying to "Plan\nBo: digs\nCy: paints"\n\nFine, "boss"'
    )
    assert said(text) == ["Ana|Plan Bo: digs Cy: paints|1", 'Bo|Fine, "boss"|2']


def test_meets_attendees_have_joined():
    text = (
        "Sync (2031-03-04 10:00 GMT) - Transcript\nAttendees\nLi, Ana, Bo, Bo's Presentation, Cy\n"
        "Transcript\nLi, Ana: One.\nBo: Two."
    )
    assert sorted(story(text.encode())[:-2]) == ["+Bo", "+Cy", "+Li, Ana"]
    assert (one(text, name="transcript.txt").title, one(text).date) == ("Sync", "2031-03-04")


ZOOM = """Meeting ID,Topic,Start Time,End Time,User Email,Duration (Minutes),Participants
812,Sync,03/14/2031 09:58:00 AM,03/14/2031 10:31:00 AM,ana@example.org,33,4

Name (Original Name),User Email,Join Time,Leave Time,Duration (Minutes),In Waiting Room
A (Ana Li),,03/14/2031 10:00:00 AM,03/14/2031 10:30:00 AM,30,No
Bo,,03/14/2031 10:04:00 AM,03/14/2031 10:06:00 AM,2,No
Bo,,03/14/2031 10:06:10 AM,03/14/2031 10:30:00 AM,24,No
Cy,,03/14/2031 10:10:00 AM,03/14/2031 10:15:00 AM,5,No
Di,,03/14/2031 10:01:00 AM,03/14/2031 10:02:00 AM,1,Yes
"""
TEAMS = """1. Summary
Meeting title\tSync

2. Participants
Name\tFirst Join\tLast Leave\tEmail
"Li, Ana"\t"3/14/31, 10:00:00 AM"\t"3/14/31, 10:30:00 AM"\t

3. In-Meeting Activities
Name\tJoin Time\tLeave Time\tDuration
"Li, Ana"\t"3/14/31, 10:00:00 AM"\t"3/14/31, 10:30:00 AM"\t30m
Bo (Guest)\t"3/14/31, 10:04:00 AM"\t"3/14/31, 10:30:00 AM"\t26m
Cy\t"3/14/31, 10:10:00 AM"\t"3/14/31, 10:15:00 AM"\t5m

4. Meeting Engagement
Name\tEngagement Type\tTime
Cy\tRaised hand\t"3/14/31, 10:11:00 AM"
"""
OLD_TEAMS = """Full Name\tUser Action\tTimestamp
Ana Li\tJoined\t14/03/2031, 10:00:00
Bo\tJoined\t14/03/2031, 10:04:00
Cy\tJoined\t14/03/2031, 10:10:00
Cy\tLeft\t14/03/2031, 10:15:00
"""


@pytest.mark.parametrize(
    "report", [ZOOM.encode("utf-8-sig"), TEAMS.encode("utf-16"), OLD_TEAMS.encode("utf-16")]
)
def test_a_report_gives_joins_and_leaves_when_they_happened(report):
    assert story(attendees=report) == ["+Ana Li", "Ana Li", "+Bo", "Bo", "+Cy", "-Cy", "Ana Li"]
    assert parse_recordings(TALK, "talk.txt", attendees=report)[0].date == "2031-03-14"


def test_a_recording_that_began_late_is_moved_until_its_speakers_are_there():
    talk = b"[0:00] Bo: One.\n[7:00] Ana Li: Two.\n[9:00] Bo: Three."
    assert story(talk, attendees=ZOOM.encode()) == ["+Ana Li", "+Bo", "Bo", "+Cy", "Ana Li", "Bo"]


def test_a_list_of_names_will_do_and_other_speakers_are_only_assumed():
    assert story(attendees=b"Li, Ana\nCy\n")[:3] == ["+Ana Li", "~Bo", "+Cy"]
    with pytest.raises(ReadError, match="neither an attendance report"):
        story(attendees=b"a,b,c\n1,2,3")


@pytest.mark.parametrize(
    "report",
    [
        "Host Details\nAttended,User Name,Join Time,Leave Time\nYes,Ana Li,{0},{3}\n"
        "Panelist Details\nAttended,User Name,Join Time,Leave Time\nYes,Bo,{0},{3}\n"
        "Attendee Details\nAttended,User Name,Registration Time,Join Time,Leave Time\n"
        "Yes,Cy,{0},{1},{2}\nNo,Di,{0},--,--",
        "First name,Last name,Time joined,Time exited\nAna,Li,{0},{3}\nBo,,{0},{3}\nCy,,{1},{2}",
        "2. Teilnehmer\nName\tBeitritt\tVerlassen\nAna Li\t{0}\t{3}\nBo\t{0}\t{3}\nCy\t{1}\t{2}\n"
        "4. Interaktion\nName\tArt\tZeit\nCy\tHand\t{1}",
        "Nome Completo\tAtividade\tData e hora\nAna Li\tEntrou antes\t{0}\nBo\tEntrou\t{0}\n"
        "Cy\tEntrou\t{1}\nCy\tSaiu\t{2}",
        "Timestamp,Name（original）,User Action\n{0},Ana\xa0Li,Joined\n{0},Bo,Joined\n"
        "{1},Cy,Joined\n{2},Cy,Left\n,Total,",
    ],
    ids=["zoom webinar", "meet", "teams in German", "older teams in Portuguese", "saved again"],
)
def test_reports_of_other_shapes_and_languages(report):
    times = (f"2031-03-04 10:{minute}:00" for minute in ("00", "02", "10", "30"))
    assert story(attendees=report.format(*times).encode()) == (
        ["+Ana Li", "+Bo", "Ana Li", "+Cy", "Bo", "-Cy", "Ana Li"]
    )


def test_someone_who_was_there_before_the_report_began_can_leave_and_come_back():
    rows = [("Ana Li", "Joined before", 0), ("Cy", "JOINED BEFORE", 0), ("Cy", "Left", 2)]
    rows += [("Bo", "Joined before", 0), ("Cy", "Joined", 10)]
    report = "Full Name,User Action,Timestamp\n" + "".join(
        f"{name},{action},2031-03-04 10:{minute:02}:00\n" for name, action, minute in rows
    )
    assert story(attendees=report.encode())[3:] == ["Ana Li", "-Cy", "Bo", "+Cy", "Ana Li"]
