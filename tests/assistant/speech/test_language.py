import subprocess
import sys

import pytest

from assistant.speech.language import LanguageDetector, detect_language, stop_words
from tests.support import read_jsonl

ENGLISH = "Shall we start with the greenhouse order? I think that the glass arrives on Tuesday."
OTHERS = {
    "de": "Wir sollten am Dienstag mit der Bestellung anfangen, also erst in einer Woche oder so.",
    "es": "No sé si el vidrio llega a tiempo, pero me parece que tenemos que pedirlo hoy.",
    "fr": "Je ne sais pas si le verre arrive à temps, mais il faut le commander demain.",
    "nl": "Ik denk dat we het glas morgen moeten bestellen, want anders is het te laat.",
    "pt": "Eu não sei se o vidro chega a tempo, mas acho que temos de fazer a encomenda.",
    "pl": "Nie wiem, czy to szkło przyjdzie na czas, ale musimy je zamówić już dzisiaj.",
    "id": "Saya tidak tahu apakah kacanya tiba tepat waktu, tetapi kita harus memesannya.",
    "ru": "Стекло привезут во вторник, если мы закажем его сегодня.",
    "ja": "おはようございます。始めましょう。",
    "zh": "我们今天先讨论温室的预算，然后再看时间。",
    "ko": "오늘은 온실 예산에 대해 먼저 이야기하겠습니다.",
}


def languages_after_each(texts):
    detector = LanguageDetector()
    return [detector.update(text) or detector.language for text in texts]


@pytest.mark.parametrize(("language", "text"), OTHERS.items())
def test_one_full_sentence_names_the_language(language, text):
    assert detect_language(["Okay.", text]) == language


@pytest.mark.parametrize(
    "texts",
    [
        ["Yeah.", "Mm-hmm.", "Okay.", "Hello?"] * 30,
        ["José Álvarez, Søren Kjær, Nguyen Van An, Dmitri Volkov."] * 10,
        ["12 7 2031 4 18 99 100 6 5 3 1"] * 5,
        ["李明华", "Dénes says 你好 to the team", ENGLISH],
        ["kubectl rollout, helm chart, redis cache, nginx ingress, grafana alerts"],
        [ENGLISH, ENGLISH, OTHERS["es"], ENGLISH],
    ],
)
def test_backchannels_names_numbers_and_an_aside_leave_a_meeting_english(texts):
    assert set(languages_after_each(texts)) == {"en"}


@pytest.mark.parametrize(("first", "then"), [("en", "es"), ("es", "en")])
def test_the_language_of_most_of_a_meeting_wins_with_one_change(first, then):
    texts = {"en": ENGLISH, **OTHERS}
    found = languages_after_each([texts[first]] * 3 + [texts[then]] * 20)
    assert found == [first] * found.count(first) + [then] * found.count(then)
    assert found[-1] == then


@pytest.mark.parametrize(
    ("corpus", "language"), [("fredsum", "fr"), ("archive-tw", "zh"), ("cabnc", "en")]
)
def test_real_meetings_have_their_language_from_the_start(corpora, corpus, language):
    for file in sorted((corpora / corpus).iterdir())[:15]:
        found = languages_after_each(said.text for said in read_jsonl(file)[:150])
        assert set(found[8:]) == {language}


def test_an_english_meeting_loads_no_library():
    code = (
        "import sys; from assistant.speech.language import *;"
        f"stop_words(detect_language(['Are we ready?'] * 20 + [{ENGLISH!r}]));"
        "sys.exit(bool({'py3langid', 'stopwordsiso'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_english_without_its_commonest_words_does_not_load_the_large_model():
    code = (
        "import sys; from assistant.speech.language import *;"
        "assert detect_language(['Order compost, seedlings, glass panels.'] * 9) == 'en';"
        "sys.exit('py3langid' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_naming_a_language_needs_no_room_on_disk():
    code = (
        "import tempfile; tempfile.tempdir = __import__('os').devnull;"
        "from assistant.speech.language import *;"
        f"assert detect_language([{OTHERS['de']!r}]) == 'de'"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_stop_words_cover_fillers_and_leave_topics():
    assert {"pues", "vale", "entonces", "okay"} <= stop_words("es")
    assert "presupuesto" not in stop_words("es")
    assert not {"research", "system", "website"} & stop_words("en")
    assert stop_words("xx") >= stop_words("en")
