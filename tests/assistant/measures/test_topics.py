import pytest

from assistant.measures.communities import greedy_communities
from assistant.measures.topics import window_topics
from assistant.speech.language import detect_language
from assistant.speech.words import words_of
from tests.assistant.measures.talk import grown


def topics_of(script):
    graph = grown(script)
    tokens = graph.tokens()
    of_acts = greedy_communities(tokens)[tokens.speakers :][: tokens.acts]
    language = detect_language(" ".join(words) for _, words in script)
    return window_topics(tokens, list(graph.words), of_acts, language)


def conversation(lines, acts=20):
    """Two people by turns, going round the lines."""
    return [("AB"[act % 2], words_of(lines[act % len(lines)])) for act in range(acts)]


def names(topics):
    return {word for topic in topics for word in topic.words}


def test_two_subjects_are_two_topics_and_the_larger_comes_first():
    garden = [("Ana", words_of("Um, I think the compost needs seedlings."))] * 7
    money = [("Bo", words_of("Well, that invoice would break our budget."))] * 10
    topics = topics_of([*garden, *[("Cy", ["yeah"])] * 3, *money])
    assert [set(topic.words) for topic in topics] == [
        {"invoice", "break", "budget"},
        {"compost", "seedlings"},
    ]
    assert 10 >= topics[0].acts > topics[1].acts == 7


def test_small_talk_has_no_topic():
    lines = ["Yeah.", "Mm-hmm, okay.", "Hmmmm, I don't know.", "Maybe 12, actually.", "Sure."]
    assert topics_of(conversation(lines)) == []


def test_topics_are_named_from_this_window_alone():
    earlier = conversation(["The compost needs seedlings.", "Compost and rainwater, yes."])
    later = conversation(["The invoice breaks the budget.", "Budget or invoice, yes."])
    assert (
        {"invoice", "budget"}
        <= names(topics_of(earlier + later))
        <= {"invoice", "budget", "breaks"}
    )


def test_forms_of_one_word_name_a_topic_once():
    (topic,) = topics_of([("Ana", ["button", "buttons", "colour", "colours", "rubber"])] * 20)
    assert sorted(word[:6] for word in topic.words) == ["button", "colour", "rubber"]


@pytest.mark.parametrize(
    ("lines", "wanted", "unwanted"),
    [
        (
            ["Pues creo que la factura del proveedor es alta.", "Sí, claro, porque sí."],
            {"factura", "proveedor"},
            {"pues", "que", "del", "claro", "porque"},
        ),
        (  # "joo" is on no list
            ["No niin, se on se budjetti ja aikataulu.", "Joo, niin on, joo."],
            {"budjetti", "aikataulu"},
            {"niin", "joo", "se", "on"},
        ),
        (
            ["我的预算。", "嗯。", "你的合同，", "对。", "预算和合同。"],
            {"预算", "合同"},
            {"的", "嗯", "对"},
        ),
        (["ガラスの予算です。", "はい。", "そうですね。"], {"ガラス", "予算"}, {"です", "はい"}),
    ],
)
def test_other_languages_are_named_by_content_words(lines, wanted, unwanted):
    script = [(f"s{len(words) > 1}", words) for _, words in conversation(lines)]
    found = names(topics_of(script))
    assert wanted <= found
    assert not found & unwanted


@pytest.mark.parametrize("name", ["ES2013d", "Bmr001"])
def test_real_windows_have_a_few_short_names_without_fillers(real_script, name):
    script = real_script(name)
    windows = [topics_of(script[:acts]) for acts in range(20, 761, 20)]
    assert sum(map(bool, windows)) > 0.9 * len(windows)
    for topics in windows:
        sizes = [topic.acts for topic in topics]
        assert len(topics) <= 5
        assert sizes == sorted(sizes, reverse=True)
        assert sum(sizes) <= 20
        assert all(2 <= len(topic.words) <= 3 for topic in topics)
        assert not names(topics) & {"the", "yeah", "uh", "um", "okay", "that's", "think", "because"}
