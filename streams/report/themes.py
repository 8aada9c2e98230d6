"""Each window's topics, joined into the themes of a whole meeting."""

from collections import Counter
from dataclasses import dataclass, field
from heapq import nlargest

from assistant.events import Topic, WindowEvent

_SHARED_WORDS = 2  # that make a topic the return of a theme
_NAME_WORDS = 4


@dataclass(eq=False)
class Theme:
    weights: Counter[str] = field(default_factory=Counter)
    counts: Counter[int] = field(default_factory=Counter)  # acts by window

    @property
    def words(self) -> list[str]:
        return [word for word, _ in self.weights.most_common(_NAME_WORDS)]


class Themes:
    """Communities are found afresh in every window, so only their words can link them."""

    def __init__(self) -> None:
        self.latest: list[Topic] = []
        self._themes: list[Theme] = []
        self._by_word: dict[str, Theme] = {}

    def main(self, most: int) -> list[Theme]:
        """The themes with the most acts, in the order in which they came up."""
        largest = nlargest(most, self._themes, key=lambda theme: theme.counts.total())
        return sorted(largest, key=lambda theme: min(theme.counts))

    def update(self, window: WindowEvent) -> None:
        self.latest = [topic for topic in window.topics if topic.words]
        for topic in self.latest:
            theme = self._theme_of(topic.words)
            theme.counts[window.window] += topic.acts
            for word in topic.words:
                theme.weights[word] += topic.acts
                self._by_word[word] = theme

    def _theme_of(self, words: list[str]) -> Theme:
        votes = Counter(self._by_word[word] for word in words if word in self._by_word)
        for theme, shared in votes.most_common(1):
            if shared >= min(_SHARED_WORDS, len(words)):
                return theme
        self._themes.append(Theme())
        return self._themes[-1]
