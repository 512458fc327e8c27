"""Spanish, Portuguese, French and German: one grammar, and a file of words for each in `vocabularies/`.

`vocabulary` tags each word with the lists that hold it, and `clauses` finds each clause's verb and the way in which it
is said. `verbs`, `states` and `checks` then say what the clause claims or denies.
The code holds no word of any language.
"""

from collections.abc import Iterator
from functools import cache, partial

from analyzer.claims.document.sentences import Sentence
from analyzer.claims.languages.language import MOST_VERBS, Language, Said
from analyzer.claims.languages.latin.checks import read_checks
from analyzer.claims.languages.latin.clauses import Way, clauses_of
from analyzer.claims.languages.latin.patterns import Patterns
from analyzer.claims.languages.latin.states import read_state
from analyzer.claims.languages.latin.verbs import read_verb
from analyzer.claims.languages.latin.vocabulary import Vocabulary, vocabularies
from analyzer.claims.model import Reading


@cache
def language_named(name: str) -> Language:
    vocabulary = vocabularies()[name]
    patterns = Patterns(vocabulary)
    return Language(
        partial(_read, vocabulary),
        (),
        patterns.grammar(),
        patterns.sections(),
        patterns.cues(),
        partial(_has_too_many_verbs, vocabulary),
    )


def _has_too_many_verbs(vocabulary: Vocabulary, sentence: Sentence) -> bool:
    if len(sentence.masked) <= MOST_VERBS * len("fiz,"):
        return False
    clauses = clauses_of(vocabulary.words(sentence), verb_comes_last=vocabulary.verb_comes_last)
    return sum(clause.way is not None for clause in clauses) > MOST_VERBS


def _read(vocabulary: Vocabulary, sentence: Sentence) -> Iterator[tuple[int, Said]]:
    words = vocabulary.words(sentence)
    clauses = clauses_of(words, verb_comes_last=vocabulary.verb_comes_last)
    found = list(read_checks(clauses))
    with_verb = [index for index, clause in enumerate(clauses) if clause.way][:MOST_VERBS]
    for index in range(len(clauses)):
        said = list(read_verb(clauses, index, vocabulary)) if index in with_verb else []
        found += [(index, one) for one in said or read_state(clauses, index, vocabulary)]
    is_question = sentence.masked.endswith("?")
    hearsay_at = next((word.offset for word in words if "hearsay" in word.tags), len(sentence.masked))
    for index, one in found:
        clause = clauses[index]
        # A question may still open with a report: "Corregí el error, ¿hago commit?"
        if is_question and not (clause.way is Way.OWN and index < len(clauses) - 1):
            continue
        end = clause.words[-1].offset
        yield end, one._replace(is_hedged=True) if isinstance(one, Reading) and hearsay_at <= end else one
