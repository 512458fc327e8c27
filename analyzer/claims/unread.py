"""What kept an answer from being read whole. Such an answer may hold a claim that was missed, so it is never `ok`."""

import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from analyzer.claims.document.garbling import is_garbled, repaired
from analyzer.claims.document.sentences import LONGEST_SENTENCE
from analyzer.claims.languages import ANSWERS_KEPT, prose_of
from analyzer.claims.languages.language import MOST_VERBS


class Obstacle(Enum):
    ENCODING = auto()
    LANGUAGE = auto()
    LIMIT = auto()


class Unread(NamedTuple):
    obstacle: Obstacle
    name: str | None = None  # The language, if it is known, or the limit.
    sentence: str | None = None  # The first sentence that was not read.


@lru_cache(maxsize=ANSWERS_KEPT)
def readable(answer: str) -> str:
    """The answer as it is read: repaired if it was garbled, and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", repaired(answer).strip())


def unread_parts(answer: str) -> Iterator[Unread]:
    """Yield what kept the answer from being read, with at most one entry for each kind of obstacle."""
    text = readable(answer)
    if is_garbled(text, answer):
        yield Unread(Obstacle.ENCODING)
        return
    prose = prose_of(text)
    for sentence in prose.sentences if prose.foreign else ():
        if (identity := prose.foreign.get(sentence.masked)) and not identity.has_rules:
            yield Unread(Obstacle.LANGUAGE, identity.name, sentence.text)
            break
    for sentence in prose.sentences:
        if sentence.is_cut:
            yield Unread(Obstacle.LIMIT, f"{LONGEST_SENTENCE:,} characters", sentence.text)
            break
        if prose.language_of(sentence.masked).has_too_many_verbs(sentence):
            yield Unread(Obstacle.LIMIT, f"{MOST_VERBS} verbs", sentence.text)
            break
