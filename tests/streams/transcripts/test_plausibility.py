import pytest

from assistant.messages import Utterance
from tests.streams.transcripts.reading import error, one, refusal, said

NO_TRANSCRIPTS = {
    "a picture": '<svg xmlns="http://www.w3.org/2000/svg">\n<text>Ana: Hi.</text>\n</svg>',
    "a readme": "# Shed\n\nA tool that plans sheds.\n\n## Use\n\n```sh\nshed plan\n```\n\n- Fast",
    "a readme with labels": "# Shed\n\nPlans sheds.\n\n## Install\n\nLinux: run the script.\n\n"
    "Windows: run the installer.\n\n## Features\n\n- Fast\n- Small\n\nLicense: MIT",
    "a shopping list": "milk\neggs\ntwo loaves of bread\napples",
    "a shopping list with amounts": "Milk: 2 litres\nEggs: 12\nBread: 1 loaf",
    "a shopping list with a title": "Shopping list\n- milk\n- eggs\n- bread",
    "an essay": "The shed is the oldest building on the site.\nThe roof of the shed is felt.",
    "settings": "name: shed\nversion: 2\nservices:\n  web:\n    image: shed\n    port: 80",
    "a program": "import os\n\ndef main():\n    size = 3\n    print(size)\n",
    "a log": "10:00:01 INFO: started the server.\n10:00:02 ERROR: it fell over.",
    "a recipe": "Ingredients: flour, eggs\nServes: 4\nOven: 180 C\nMethod:\n1. Mix\n2. Bake",
    "a table of sales": "item,price\nmilk,2\neggs,3\nmilk,4",
    "a package": '{"name": "shed", "scripts": {"test": "run"}, "files": ["a", "b"]}',
}


@pytest.mark.parametrize("what", NO_TRANSCRIPTS)
def test_what_is_no_transcript_is_refused(what):
    assert refusal(NO_TRANSCRIPTS[what])


def test_any_text_is_read_once_it_is_said_to_be_text():
    assert error("milk\neggs").option == "input_format"
    assert said("milk\neggs", input_format="text") == ["|milk|", "|eggs|"]


def test_a_file_that_is_mostly_in_nobodys_turn_is_refused():
    text = "We talked about the shed for a long time.\n" * 30 + "Ana: Yes.\nBo: No.\nAna: So."
    assert "270 of its 273 words are in nobody's turn" in refusal(text)


def test_turns_in_a_second_layout_are_not_given_to_the_last_speaker():
    first = "".join(f"{name}  0:0{n}\nHello.\n\n" for n, name in enumerate(["Ana", "Bo"] * 3))
    assert "in another" in refusal(first + "Ana: One.\nBo: Two.\nAna: Three.\nBo: Four.")


@pytest.mark.parametrize("label", ["Unknown Speaker", "UNKNOWN", "Unidentified Speaker", "UU"])
def test_nobody_in_particular_is_no_person(label):
    assert said(f"Ana: Hi.\n{label}: Yes.\nUnknown Speaker 2: No.") == [
        "Ana|Hi.|",
        "|Yes.|",
        "Unknown Speaker 2|No.|",
    ]


@pytest.mark.parametrize("label", ["Ana Li's Presentation", "Audio shared by Ana Li"])
def test_shared_sound_counts_for_its_sharer(label):
    messages = one(f"Ana Li: Look.\n{label}: Welcome.").messages
    assert [m.speaker for m in messages if isinstance(m, Utterance)] == ["Ana Li", "Ana Li"]


def test_a_head_count_that_cannot_be_right_offers_a_pattern_that_works():
    text = "speaker,text\n" + "".join(f"{(n % 2 and 'Pink') or 'Blue'}_{n},Hi\n" for n in range(30))
    found = error(text)
    assert found.option == "speaker_pattern"
    cues = one(text, speaker_pattern=found.choices[0]).cues
    assert {cue.speaker for cue in cues} == {"Pink", "Blue"}


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(", "not a usable"), ("Zed", "fits no"), ("(a{9999}){9999}", "too large")],
)
def test_a_bad_pattern_is_named(pattern, cause):
    assert cause in refusal("Ana: Hi.", speaker_pattern=pattern)
