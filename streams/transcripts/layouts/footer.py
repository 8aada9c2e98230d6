"""What follows a document's last turn: a summary, a link, or a tool's last words."""

import re
from collections import Counter
from collections.abc import Iterator

from assistant.speech.lexicon import word_set
from assistant.speech.words import words_of
from streams.transcripts.clock import STAMP
from streams.transcripts.layouts.headed import is_header
from streams.transcripts.layouts.labels import split_label
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import FIELDS
from streams.transcripts.words import SENTENCE_ENDS

RULE = re.compile(r"[-=_*—]{3,}")
# A tool's own sentence about its transcript, in the user's language.
_NOTICE = re.compile(
    r"trans[ck]ri|trascri|文字起こし|トランスクリプ|转录|轉錄|听录|транскри|расшифров|전사|기록|스크립트",
    re.I,
)
_DURATION = re.compile(r"(?=.{18})[^\d:\[(]{0,60}\d\d:\d\d:\d\d[^\d:：]{0,60}")
_ADDRESS = re.compile(r"(?:https?://)?(?:[a-z\d-]++\.)++(?:com|ai|io|net|org|app)(?:/\S*)?")
_PERSONAL = word_set("i i'm i'll i've me my we we're we'll us our you your thanks thank bye")
_NEAR = 60  # lines from the end, in which a summary may begin


def footer_of(lines: list[Line], starts: set[int]) -> Iterator[int]:
    """`starts` are the lines on which turns begin."""
    if not starts:
        return
    items = {index for index in starts if lines[index].is_item}
    last = max(starts - items if len(items) < len(starts) / 2 else starts)
    ends = (i for i in range(last + 1, len(lines)) if _begins_footer(lines, i, last))
    yield from range(min(next(ends, len(lines)), _summary(lines, starts)), len(lines))
    yield from _last_words(lines, starts)


def _begins_footer(lines: list[Line], index: int, last_turn: int) -> bool:
    """A rule, a link, a field such as `Recording: `, or a short title above a list."""
    line = lines[index]
    if index == last_turn + 1 and _is_only_name(lines[last_turn]):
        return False  # it is the turn's own first line
    if RULE.fullmatch(line.text):
        return True
    if not _is_apart(lines, index) or line.is_item or line.text.endswith(SENTENCE_ENDS):
        return False
    if (label := split_label(line.text)) and label.rest:
        return label.name.lower() in FIELDS
    listed = line.text.count(" ") < 4 and index + 1 < len(lines) and lines[index + 1].is_item
    return listed or bool(_ADDRESS.fullmatch(line.text))


def _summary(lines: list[Line], starts: set[int]) -> int:
    """Where plain prose about the meeting begins, in any language, or else the number of lines.

    It is a paragraph like none in the turns above: one under a title, or one that speaks of the
    speakers. Tasks may follow it, as in `Bo: order seeds`, but no whole sentence of anyone's.
    """
    loose = [
        index
        for index in range(min(starts) + 1, len(lines))
        if index not in starts and _is_apart(lines, index)
        if not (index - 1 in starts and _is_only_name(lines[index - 1]))
    ]
    # A name on a line of its own comes again.
    counts = Counter(lines[index].text for index in loose)
    titled = (i for i in loose if counts[lines[i].text] == 1 and _is_title(lines, i))
    begin = next(titled, len(lines))
    if loose and loose[0] > max(starts) and _is_about(lines[loose[0]], lines, starts):
        begin = loose[0]
    later = [lines[index] for index in starts if index > begin and not lines[index].is_item]
    goes_on = any(is_header(line.text) or line.text.endswith(SENTENCE_ENDS) for line in later)
    if goes_on or len(starts) < max(3, 3 * len(later)) or (later and begin < len(lines) - _NEAR):
        return len(lines)
    return begin


def _is_title(lines: list[Line], index: int) -> bool:
    """Whether a few words stand between a sentence's end and a paragraph that is nobody's."""
    text = lines[index].text
    if index + 1 == len(lines) or text.endswith((*SENTENCE_ENDS, ",", ")", "]")) or text.islower():
        return False
    if len(text) > 50 or text.count(" ") > 4 or not lines[index - 1].text.endswith(SENTENCE_ENDS):
        return False
    below = lines[index + 1].text
    words = words_of(below)
    is_prose = len(words) > 4 and below.endswith(SENTENCE_ENDS) and not split_label(below)
    return is_prose and _PERSONAL.isdisjoint(words)


def _is_about(line: Line, lines: list[Line], starts: set[int]) -> bool:
    """Whether a paragraph names the last speaker and another, and has no "I" or "we"."""
    words = set(words_of(line.text))
    named = {index: words_of(lines[index].text[:30])[:1] for index in starts}
    mentioned = words & {word for first in named.values() for word in first if word.isalpha()}
    own = named[max(starts)]
    return len(mentioned) > 1 and mentioned.issuperset(own) and _PERSONAL.isdisjoint(words)


def _last_words(lines: list[Line], starts: set[int]) -> Iterator[int]:
    end = len(lines) - 1
    text = lines[end].text
    is_notice = end not in starts and _NOTICE.search(text)
    # Meet: "Transcription ended after 00:02:48", and perhaps a disclaimer.
    for index in range(max(1, end - 1), end + 1):
        line = lines[index].text
        if _DURATION.fullmatch(line) and not is_header(line):
            # Only a disclaimer tells one that begins with its time from a timed line of speech.
            alone = index == end and re.search(r"^\D.*\d\W{0,5}$", line)
            if alone or (
                index < end and is_notice and (_NOTICE.search(line) or index not in starts)
            ):
                yield from range(index, end + 1)
    # Teams: "Ana Li stopped transcription", with the name of someone who has a turn.
    if is_notice and text.count(" ") < 12 and end - 1 not in starts:
        names = {re.sub(rf"\s+{STAMP}$", "", lines[index].text) for index in starts}
        opened = any(_NOTICE.search(line.text) for line in lines[: min(starts)])
        if opened or (any(name in text for name in names) and not text.endswith(SENTENCE_ENDS)):
            yield end


def _is_apart(lines: list[Line], index: int) -> bool:
    return lines[index - 1].place < lines[index].place - 1


def _is_only_name(line: Line) -> bool:
    return line.text == line.bold or line.text.endswith(":") or is_header(line.text)
