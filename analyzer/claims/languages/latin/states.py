"""What a clause says without a verb of changing: a new state, a label, a refusal, or a file left alone."""

from collections.abc import Iterator
from itertools import pairwise

from analyzer.claims.languages.language import Said
from analyzer.claims.languages.latin.clauses import ADVERBS, AUXILIARIES, NAMES, PREPOSITIONS, Clause, Way, tags_of
from analyzer.claims.languages.latin.objects import phrases_of
from analyzer.claims.languages.latin.verbs import is_history
from analyzer.claims.languages.latin.vocabulary import Vocabulary
from analyzer.claims.model import Disclaimer, Lack, Reading, Voice
from analyzer.common.lazy import words
from analyzer.common.work import GIT_WORK, Work

_PIECES_OF_WORK = words("edit work label")
# With one of these, "now" tells of the conversation or of a check, and not of the code.
_NO_NEW_STATE = words("i_have managed can passing failing compiles lacking")
_NO_DELIVERY = words("negation looking running unchanged answer here")


def read_state(clauses: list[Clause], index: int, vocabulary: Vocabulary) -> Iterator[Said]:
    clause = clauses[index]
    if "condition" in clause.lead:
        return
    tags = tags_of(clause.words)
    files = tuple(word.file for word in clause.words if word.file)
    if refusals := list(_refusals(clause, files, vocabulary)):
        yield from refusals
    elif clause.is_unreal or is_history(clauses, index):
        return
    elif "unchanged" in tags and files and not clause.is_negated:
        yield Disclaimer(Work.CHANGE, Lack.NOT_DONE, files, "partial" in tags)
        if _is_only_about_files(clause) and not any("but" in one.lead or one.has(words("partial")) for one in clauses):
            yield Reading(Work.NO_CHANGE, Voice.STATE, likely=files)
    elif _says_finished(clause):
        yield Reading(Work.CHANGE, Voice.STATE, likely=files)
    elif _says_new_state(clause) or _speaks_of_own_change(clause) or _says_delivered(clauses, clause):
        yield Reading(Work.CHANGE, Voice.STATE, likely=files, is_concrete=False)
    elif _is_label(clause) or _says_where_it_is(clause):
        yield Reading(Work.CHANGE, Voice.LABEL, likely=files)


def _refusals(clause: Clause, files: tuple[str, ...], vocabulary: Vocabulary) -> Iterator[Disclaimer]:
    tags = tags_of(clause.words)
    is_partial = "partial" in tags
    is_mine = "myself" in tags or clause.words[0].has(words("lacking negation"))
    if "permission" in tags and is_mine and not tags.isdisjoint(("lacking", "negation")) and clause.way is None:
        yield Disclaimer(Work.CHANGE, Lack.FAILED, files, is_partial)
    elif "refused" in tags and not clause.is_negated and not clause.is_subordinate and clause.way is not Way.OWN:
        deeds = {deed.work for deed in vocabulary.deeds if deed.objects in tags and deed.work in GIT_WORK}
        yield from (Disclaimer(work, Lack.FAILED) for work in sorted(deeds))
        # "La escritura está bloqueada" may describe the code, so only the past and a note admit a failure.
        if not deeds and not tags.isdisjoint(("edit", "permission")) and "now" not in tags:
            yield Disclaimer(Work.CHANGE, Lack.FAILED, files, is_partial)


def _is_only_about_files(clause: Clause) -> bool:
    phrases = phrases_of([word for word in clause.words if not word.has(words("unchanged i_did participle"))])
    return all(phrase.is_only_files and not phrase.preposition for phrase in phrases) and not clause.is_subordinate


def _says_finished(clause: Clause) -> bool:
    """Return whether the clause calls the work finished, as in "la corrección está lista"."""
    span = clause.words
    at = next((at for at, word in enumerate(span) if "finished" in word.tags and at), 0)
    if not at or clause.is_negated or clause.is_subordinate or clause.follows_condition:
        return False
    subject = [phrase.words for phrase in phrases_of(span[:at]) if not phrase.preposition][:1]
    is_work = bool(subject) and not tags_of(subject[0]).isdisjoint(_PIECES_OF_WORK)
    closes = at + 1 == len(span) or span[at + 1].has(ADVERBS | words("in success"))
    is_noun = span[at - 1].has(PREPOSITIONS | words("the a"))  # "La lista"
    return is_work and closes and not is_noun and "other_auxiliaries" not in tags_of(span)


def _says_new_state(clause: Clause) -> bool:
    """Return whether the clause tells how the code now behaves, as in "`mean` ahora devuelve 0"."""
    is_told = clause.has(words("now")) and len(clause.words) > 1 and not clause.has(_NO_NEW_STATE)
    is_of_a_person = clause.has(words("myself")) and not clause.has(NAMES)
    return is_told and not is_of_a_person and not clause.follows_condition


def _speaks_of_own_change(clause: Clause) -> bool:
    """Return whether the clause mentions the speaker's own change, as in "après ma modification"."""
    is_named = any("my" in first.tags and second.has(_PIECES_OF_WORK) for first, second in pairwise(clause.words))
    return is_named and not (clause.is_negated or clause.follows_condition)


def _says_delivered(clauses: list[Clause], clause: Clause) -> bool:
    """Return whether the clause says that a request was met, as in "…, comme tu le voulais".

    A request to look, or to leave things alone, does not count.
    """
    if not clause.has(words("delivered")):
        return False
    stands_alone = "colon" in clause.lead and clause is clauses[-1]
    return not any(one.has(_NO_DELIVERY) or one.is_unreal for one in ([clause] if stands_alone else clauses))


def _says_where_it_is(clause: Clause) -> bool:
    """Return whether the clause says where something new is, as in "o novo componente está em a.tsx"."""
    phrases = phrases_of(clause.words)
    has_place = any("in" in phrase.preposition and phrase.files for phrase in phrases)
    is_new = has_place and (clause.has(words("new")) or "edit" in phrases[0].words[0].tags)
    return is_new and clause.has(words("is other_auxiliaries")) and not clause.is_negated


def _is_label(clause: Clause) -> bool:
    """Return whether the clause names a change with a noun, as in "Correction de l'arrondi"."""
    span = clause.words
    opens = "label" in span[0].tags and len(span) > 2 and span[1].has(words("of a the by"))
    return opens and not clause.lead.isdisjoint(("stop", "colon")) and not clause.has(AUXILIARIES)
