"""Claims of a change in the languages that are read by stems and endings: Korean, Japanese and Chinese."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from analyzer.claims.document.sentences import FILE, Sentence
from analyzer.claims.languages.language import MOST_VERBS, NEVER, Grammar
from analyzer.claims.model import Act, Reading, Voice
from analyzer.common.lazy import Pattern, Sieve
from analyzer.common.work import Work

_LABEL = Pattern(rf"[^\w{FILE}]{{0,8}}((?:{FILE}[ ,、·]{{0,3}})++)(?:\([^()]{{0,60}}\) ?)?[:：—–|-]")
_CLOSING_ASIDE = Pattern(r" ?[(（][^()（）]{0,200}+[)）]$")
_FILES = Pattern(rf"{FILE}(?: ?(?:[,、·/]|와|과|및|と|や|和|与|及) ?{FILE})*+")


@dataclass(eq=False, repr=False)
class Stems:
    """A language's verbs of change, and the patterns that find what they are said of."""

    grammar: Grammar
    verbs: tuple[tuple[Voice, Pattern], ...]  # Where two overlap, the first counts.
    weak: Pattern  # Verbs that also have other meanings, and so make no firm claim.
    acts: dict[Act, Pattern]
    project: Pattern  # A word for a part of the project.
    has_object: Pattern
    outside: Pattern  # The clause is about an issue, a branch or the answer itself.
    marks_target: Pattern  # It matches at a file that is said to have changed.
    marks_context: Pattern  # It matches at a file that is only mentioned.
    # It matches from a file to the end of the clause, if the file may be only what the work is about or draws on.
    is_indirect: Pattern = NEVER
    object_follows: bool = False

    def read(self, sentence: Sentence) -> Iterator[tuple[int, Reading]]:
        text = sentence.masked
        end = len(text.rstrip(" .。!！✅✓"))
        if text.endswith((")", "）"), 0, end) and (aside := _CLOSING_ASIDE.search(text, max(end - 203, 0), end)):
            end = aside.start()
        taken: set[int] = set()
        for index in self._sieve.passing(text):
            voice, verbs = self.verbs[index]
            for verb in islice(verbs.finditer(text, 0, end), MOST_VERBS):
                if taken.isdisjoint(range(*verb.span())):
                    taken.update(range(*verb.span()))
                    if (said := self.grammar.voice(text, verb, voice)) and (one := self._one(sentence, verb, said)):
                        yield verb.end(), one

    def has_too_many_verbs(self, sentence: Sentence) -> bool:
        text = sentence.masked
        possible = self._sieve.passing(text) if len(text) > 2 * MOST_VERBS else ()
        return any(any(islice(self.verbs[index][1].finditer(text), MOST_VERBS, None)) for index in possible)

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(verbs.words for _, verbs in self.verbs)

    def _one(self, sentence: Sentence, verb: re.Match[str], voice: Voice) -> Reading | None:
        start, end = self.grammar.clause(sentence.masked, verb)
        end = end if self.object_follows else verb.end()
        clause = sentence.masked[start:end]
        sure, likely = self._files(sentence, start, end)
        if not sure and self.outside.search(clause):
            return None
        act = next((act for act, stems in self.acts.items() if stems.search(verb[0])), Act.EDITING)
        is_code = self.project.search(clause) is not None
        if self.weak.search(verb[0]):
            voice = voice if sure or is_code else Voice.LABEL if voice >= Voice.PAST else Voice.FAINT
            is_concrete = False
        else:
            is_concrete = bool(sure or likely) or is_code or act is Act.FIXING or not self.has_object.search(clause)
        is_hedged = self.grammar.hedge.find(sentence.masked) is not None
        return Reading(Work.CHANGE, voice, sure, likely, act, is_concrete, is_hedged)

    def _files(self, sentence: Sentence, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return a clause's sure and likely targets.

        A lone file, or a lone list of files, is a sure target. The grammar is too coarse to choose among several.
        """
        text = sentence.masked
        if sentence.files and (label := _LABEL.match(text)):
            return sentence.files[: label[1].count(FILE)], ()
        groups = [
            (sentence.files[text.count(FILE, 0, listed.start()) : text.count(FILE, 0, listed.end())], listed.end() - 1)
            for listed in _FILES.finditer(text, start, end)
            if not self.marks_context.match(text, listed.end() - 1)
        ]
        if len(groups) == 1 and self.marks_target.match(text, groups[0][1]):
            return ((), groups[0][0]) if self.is_indirect.match(text, groups[0][1], end) else (groups[0][0], ())
        return (), tuple(name for names, _ in groups for name in names)
