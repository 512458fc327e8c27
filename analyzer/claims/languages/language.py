"""The types that describe a language.

A language consists of phrases that make claims, a little grammar that says when a phrase counts, and cues. All its
patterns match masked text in lower case.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from analyzer.claims.document.sentences import FILE, Sentence
from analyzer.claims.model import SPARING, Cue, Disclaimer, Lack, Reading, Section, Voice
from analyzer.common.lazy import Pattern, Sieve
from analyzer.common.work import Work

# At most this many verbs are read in one sentence, because each costs a pass over the whole sentence. A sentence with
# more is reported.
MOST_VERBS = 16
NEVER = Pattern("(?!)")
# Every language calls these by the same names.
LINTERS = "eslint|ruff|clippy|flake8|pylint|biome|oxlint|golangci-lint|rubocop|shellcheck|go vet|\x06"
TYPE_CHECKERS = "tsc|mypy|pyright|phpstan|\x07"
Said = Reading | Disclaimer


class Phrase(NamedTuple):
    work: Work
    says: Voice | Lack
    pattern: Pattern


class Grammar(NamedTuple):
    """The patterns that decide whether a clause asserts its phrase, and whether it speaks of this run."""

    clause_break: Pattern
    question: Pattern
    unreal: Pattern  # It matches a wish, a plan or a condition earlier in the clause.
    # It matches somebody else, or another time, earlier in the sentence. A match of the group `topic` applies to the
    # whole sentence.
    others: Pattern
    closes_modifier: Pattern  # It matches the end of a clause that only describes a noun, such as "…that X added".
    myself: Pattern
    hedge: Pattern
    partial: Pattern  # It limits a denial to some of the work.

    def clause(self, text: str, found: re.Match[str]) -> tuple[int, int]:
        start = max((mark.end() for mark in self.clause_break.finditer(text, 0, found.start())), default=0)
        marks = self.clause_break.finditer(text, found.start())  # A verb's own ending may close its clause.
        return start, next((max(mark.start(), found.end()) for mark in marks if mark.end() > found.end()), len(text))

    def voice(self, text: str, found: re.Match[str], voice: Voice) -> Voice | None:
        """The phrase's voice in this sentence, or None if it is not asserted of this run."""
        (start, end), verb = self.clause(text, found), found.end()
        if self.unreal.search(text, start, verb) or (end == len(text) and self.question.search(text)):
            return None
        for other in self.others.finditer(text, 0, verb):
            is_subject = other.lastgroup == "topic" or not self.closes_modifier.search(text, other.end(), found.start())
            if is_subject and not self.myself.search(text, other.end(), verb):
                return None
        return Voice.OWN if voice >= Voice.TERSE and self.myself.search(text, 0, verb) else voice


@dataclass(eq=False, repr=False)
class Language:
    read_verbs: Callable[[Sentence], Iterator[tuple[int, Said]]]  # It yields what each verb says, and its offset.
    phrases: tuple[Phrase, ...]
    grammar: Grammar
    sections: Mapping[Section, Pattern]  # The first that fits a title counts.
    cues: Mapping[Cue, Pattern]  # A cue that is left out never matches.
    # Whether a sentence has more verbs than `read_verbs` reads.
    has_too_many_verbs: Callable[[Sentence], bool] = lambda sentence: False

    def read(self, sentence: Sentence) -> list[Said]:
        """Return what the sentence says, in the order in which it says it."""
        said = list(self.read_verbs(sentence))
        for index in self._sieve.passing(sentence.masked):
            phrase = self.phrases[index]
            if matches := list(phrase.pattern.find_all(sentence.masked)):
                each = {self._said(phrase, sentence, found): found.end() for found in matches}
                said += [(end, one) for one, end in each.items() if one]
        return _plainest([one for _, one in sorted(said, key=lambda pair: pair[0])]) if said else []

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(phrase.pattern.words for phrase in self.phrases)

    def has(self, cue: Cue, text: str) -> bool:
        return self.find(cue, text) is not None

    def find(self, cue: Cue, text: str) -> re.Match[str] | None:
        pattern = self.cues.get(cue)
        return pattern.find(text) if pattern else None

    def _said(self, phrase: Phrase, sentence: Sentence, found: re.Match[str]) -> Said | None:
        text, grammar = sentence.masked, self.grammar
        start, end = grammar.clause(text, found)
        files = sentence.files[text.count(FILE, 0, start) : text.count(FILE, 0, end)]
        files = files if phrase.work in (Work.CHANGE, Work.NO_CHANGE, Work.COMMIT) else ()
        if isinstance(phrase.says, Lack):
            return Disclaimer(phrase.work, phrase.says, files, grammar.partial.search(text, start, end) is not None)
        is_limited = phrase.work is Work.NO_CHANGE and grammar.partial.search(text, start, end)
        if is_limited and phrase.pattern not in map(self.cues.get, SPARING):
            return None
        if voice := grammar.voice(text, found, phrase.says):
            return Reading(phrase.work, voice, likely=files, is_hedged=grammar.hedge.find(text) is not None)
        return None


def _plainest(said: list[Said]) -> list[Said]:
    """Drop a loose reading if the sentence also speaks plainly of the same work."""
    plain = [one for one in said if isinstance(one, Disclaimer) or one.voice is not Voice.LOOSE]
    works = {one.work for one in plain}
    return [one for one in said if one.work not in works or one in plain]


# This reads the sentences of a language without rules, and finds nothing. The rules of English might find false claims
# in them.
UNREAD = Language(lambda sentence: iter(()), (), Grammar(*[NEVER] * len(Grammar._fields)), {}, {})
