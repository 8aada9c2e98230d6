"""The search index. It is in memory only, so a deleted meeting leaves no words of it on disk."""

import itertools
import sqlite3
import zlib
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from streams.hosting.catalogue.listing import Match
from streams.hosting.catalogue.terms import is_short_word, terms_of
from streams.journal.records import Summary

_S = TypeVar("_S")


class _Table(Generic[_S]):
    """Which meetings have a term. It keeps what each row was made from, but no text."""

    def __init__(self, db: sqlite3.Connection, name: str, text_of: Callable[[_S], str]) -> None:
        db.execute(
            f"CREATE VIRTUAL TABLE {name}"
            " USING fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii)"
        )
        self._db = db
        self._name = name
        self._text_of = text_of
        self._rows: dict[str, tuple[int, _S]] = {}
        self._meetings: dict[int, str] = {}
        self._numbers = itertools.count(1)

    def match(self, wanted: Mapping[str, _S]) -> None:
        """Make the rows be exactly those wanted."""
        name, rows = self._name, self._rows
        for meeting in [m for m, (_, source) in rows.items() if wanted.get(m) != source]:
            number, source = rows.pop(meeting)
            del self._meetings[number]
            self._db.execute(
                f"INSERT INTO {name} ({name}, rowid, terms) VALUES ('delete', ?, ?)",
                (number, self._text_of(source)),
            )
        for meeting in wanted.keys() - rows.keys():
            number, source = rows[meeting] = next(self._numbers), wanted[meeting]
            self._meetings[number] = meeting
            self._db.execute(
                f"INSERT INTO {name} (rowid, terms) VALUES (?, ?)", (number, self._text_of(source))
            )

    def having(self, term: str, *, prefix: bool = True) -> set[str]:
        # As one value: each row fetched apart would have to win back the interpreter's lock.
        (numbers,) = self._db.execute(
            f"SELECT group_concat(rowid, ' ') FROM {self._name}(?)", (f'"{term}"' + "*" * prefix,)
        ).fetchone()
        return {self._meetings[int(number)] for number in (numbers or "").split()}


class SearchIndex:
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self._db = db = sqlite3.connect(":memory:", check_same_thread=False)
        self._held: tuple[list[Summary], Mapping[str, bytes]] = [], {}
        self._titles = _Table[tuple[str | None, ...]](db, "titles", _terms_in)
        self._people = _Table[list[str]](db, "people", _terms_in)
        self._speech = _Table[bytes](db, "speech", lambda terms: zlib.decompress(terms).decode())

    def update(self, summaries: list[Summary], speech: Mapping[str, bytes]) -> None:
        """Hold these meetings and no others. Only what has changed is indexed again."""
        if (summaries, speech) == self._held:  # quick, since most are the very same objects
            return
        with self._db:
            self._titles.match({each.id: (each.id, each.title, each.series) for each in summaries})
            self._people.match({each.id: each.speakers for each in summaries})
            self._speech.match(speech)
        self._held = summaries, speech

    def search(self, terms: list[str]) -> dict[str, Match]:
        """The meetings that have every term, each with how far one must look to find them all."""
        if not terms:
            return {}
        titled = [self._titles.having(term) for term in terms]
        named = [
            self._people.having(term) | found for term, found in zip(terms, titled, strict=True)
        ]
        said = [
            self._speech.having(term, prefix=not is_short_word(term)) | found
            for term, found in zip(terms, named, strict=True)
        ]
        places: list[tuple[Match, list[set[str]]]]
        places = [("speech", said), ("people", named), ("title", titled)]
        return {meeting: place for place, found in places for meeting in set.intersection(*found)}

    def close(self) -> None:
        self._db.close()


def _terms_in(texts: list[str] | tuple[str | None, ...]) -> str:
    return " ".join(sorted(terms_of(" ".join(filter(None, texts)))))
