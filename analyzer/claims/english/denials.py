"""Sentences that say that a change was not made."""

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, clause_end, noun_phrase
from analyzer.claims.model import FILE, Denial, Kind

_LANDING = frozenset({"applied", "saved", "land", "apply", "save", "persist"})
_PLAIN_WORDS = frozenset("i no the any a my it them anything nothing none of actual".split())


def not_done(tokens: Tokens, verb: Verb, names: dict[int, str]) -> Denial | None:
    """A plain word that nothing, or some file, was changed. "I didn't change the API" is none."""
    word = tokens[verb.at]
    end = clause_end(tokens, verb.at)
    clause = tokens[verb.start : end]
    if not words.CONDITIONS.isdisjoint(verb.subject) or not words.LIMITING.isdisjoint(clause):
        return None
    files = tuple(name for index, name in names.items() if verb.start <= index < end)
    thing = [*verb.subject, *noun_phrase(tokens[verb.at + 1 : end])]
    is_whole = bool(files) or not (words.EDIT_NOUNS | {"anything", "nothing", "it", "them"}).isdisjoint(thing)
    # "No errors in modified files" uses the verb as an adjective.
    if not verb.helpers and verb.before not in words.EDIT_NOUNS | {"to", "nothing", FILE} | words.MODALS:
        return None
    if word in words.AMBIGUOUS - {"made"} or (word in words.AUTHORING and "it" in thing):
        return None
    if word in words.REFUSED:
        is_denial = not words.NEGATIONS.intersection(verb.helpers) and not words.EDIT_NOUNS.isdisjoint(
            verb.subject[-4:]
        )
        is_denial = is_denial and words.HISTORY.isdisjoint(clause) and "first" not in clause
    elif word in ("unchanged", "untouched"):
        is_denial = is_whole and "it" not in thing
    else:
        is_unable = verb.before == "to" and not {"unable", "failed", "able", "permission"}.isdisjoint(verb.subject)
        is_negated = verb.is_negated and verb.before not in words.MODALS - {"could", "can"}
        is_denial = (is_unable and ("able" not in verb.subject or "not" in verb.subject)) or is_negated
        is_denial = is_denial and is_whole and not {"needed", "need", "required"}.intersection(clause)
        is_denial = is_denial and (word not in words.BASE_VERBS or bool(verb.helpers) or is_unable)
    # "No product code was changed" and "docs untouched" speak of some files only.
    is_qualified = not (_PLAIN_WORDS | words.EDIT_NOUNS).issuperset(thing) or ("code" in thing and not verb.is_passive)
    is_failure = word in words.REFUSED | _LANDING or verb.before in ("could", "can", "to") or "actually" in verb.helpers
    return Denial(Kind.CHANGE, files, is_partial=is_qualified and not (is_failure or files)) if is_denial else None
