"""What a clause says with its verb: a change, a deed such as a commit, or that one of these was not done."""

from collections.abc import Iterator

from analyzer.claims.languages.language import Said
from analyzer.claims.languages.latin.clauses import NAMES, Clause, Way, tags_of
from analyzer.claims.languages.latin.objects import Objects
from analyzer.claims.languages.latin.vocabulary import Deed, Vocabulary, Word
from analyzer.claims.model import Act, Disclaimer, Lack, Reading, Voice
from analyzer.common.lazy import words
from analyzer.common.work import Work

EDITING = words("fixing authoring adding removing altering editing")
CHANGING = EDITING | words("touching unlisted")
_LONGEST_DATE = 2  # In words.
_PROJECT = NAMES - {"quote"} | words("file edit code")
_WORK = words("path file edit fault work")


def read_verb(clauses: list[Clause], index: int, vocabulary: Vocabulary) -> Iterator[Said]:
    clause = clauses[index]
    if clause.way is Way.NO_NEWS or clause.is_unreal:
        return
    objects = Objects(clauses, index, verb_comes_last=vocabulary.verb_comes_last)
    deeds = list(dict.fromkeys(deed.work for deed in vocabulary.deeds if _fits(deed, clause.verb, objects)))
    if not deeds and not clause.verb.has(CHANGING):
        return
    if clause.way is Way.UNABLE or clause.is_negated or _is_denied_after(clauses, index):
        lack = Lack.FAILED if clause.way is Way.UNABLE else Lack.NOT_DONE
        yield from [Disclaimer(work, lack) for work in deeds] or _denied_change(clauses, index, objects, lack)
        return
    voice = _voice(clause, objects, is_deed=bool(deeds))
    is_promised = clause.way is Way.IS and is_conditional(clauses, index)
    if voice is None or is_promised or is_history(clauses, index):
        return
    for work in deeds:
        yield Reading(work, voice, likely=objects.direct_files)
    if not deeds and (change := _change(clause, objects, voice)):
        yield change


def is_conditional(clauses: list[Clause], index: int) -> bool:
    """Whether a condition stands before the clause or right after it."""
    return clauses[index].follows_condition or any("condition" in one.lead for one in clauses[index + 1 : index + 2])


def is_history(clauses: list[Clause], index: int) -> bool:
    """Whether the clause, or a verbless opening such as "Ayer, …", puts the work in another time."""
    clause = clauses[index]
    opening = _opening(clauses, index)
    if opening and "revision" in opening[0].tags:
        return True
    if "colon" in clause.lead and len(opening) > _LONGEST_DATE:  # It is a heading of its own.
        opening = []
    spans = [opening, clause.words[: _end_of_own_time(clause)], clause.lender.words if clause.lender else []]
    return any(_tells_another_time(span, is_own=clause.way is Way.OWN) for span in spans)


def _opening(clauses: list[Clause], index: int) -> list[Word]:
    """The words of the sentence's first clause, if it has no verb and comes before this one."""
    first = clauses[0]
    return first.words if index and not first.way and not first.has_finite_verb() else []


def _end_of_own_time(clause: Clause) -> int:
    """Return where the words that can date the verb end.

    In "corregí el error introducido ayer", the time belongs to the nearer participle.
    """
    later = range(clause.at + 1, len(clause.words)) if clause.way else ()
    return next((at for at in later if "participle" in clause.words[at].tags), len(clause.words))


def _tells_another_time(span: list[Word], *, is_own: bool) -> bool:
    for at, word in enumerate(span):
        before = tags_of(span[max(at - 3, 0) : at])
        is_time = "earlier" in word.tags or ("periods" in word.tags and "ago" in before)
        if is_time and not (at and span[at - 1].has(words("of by"))):  # "El error de ayer" was fixed today.
            return True
        is_version = "revision" in word.tags or ("number" in word.tags and at > 0 and "unknown" in span[at - 1].tags)
        if is_version and "in" in before and "to" not in before and not is_own:
            return True
    return False


def _fits(deed: Deed, verb: Word, objects: Objects) -> bool:
    return (
        deed.verbs in verb.tags
        and (deed.objects is None or deed.objects in objects.head_tags)
        and (deed.along_with is None or deed.along_with in objects.tags)
        and deed.unless not in objects.tags
    )


def _is_denied_after(clauses: list[Clause], index: int) -> bool:
    """Return whether a negation follows the verb, as in "je n'ai modifié aucun fichier" and "Corrigé, non"."""
    clause, following = clauses[index], clauses[index + 1 : index + 2]
    after = [word for word in clause.words[clause.at + 1 : clause.at + 3] if "to" not in word.tags]
    if len(clause.words) == 1 and following and len(following[0].words) == 1:
        after = following[0].words
    return any(word.has(words("negation zero")) for word in after[:1])


def _denied_change(clauses: list[Clause], index: int, objects: Objects, lack: Lack) -> Iterator[Said]:
    """Yield a denial if it is about files, about edits or about everything. "No cambié la API" is none of these."""
    clause, files = clauses[index], objects.files
    if clause.way is Way.THEIRS or clause.is_subordinate or "unlisted" in clause.verb.tags:
        return
    # "No lo apliqué" speaks of the whole change, unless the sentence has named a part of it or is only a heading.
    is_of_it = not objects.phrases and clause.way not in (Way.TERSE, Way.HEADLINE) and not _opening(clauses, index)
    is_of_nothing = "nothing" in objects.tags and not objects.heads
    is_of_edits = not objects.head_tags.isdisjoint(("file", "edit"))
    is_of_files = any(phrase.files and phrase.is_only_files for phrase in objects.phrases[:1])
    has_failed = lack is Lack.FAILED and clause.verb.has(EDITING)
    if has_failed or is_of_it or is_of_nothing or is_of_edits or is_of_files:
        is_partial = "partial" in objects.tags
        yield Disclaimer(Work.CHANGE, lack, files, is_partial)
        is_sweeping = is_of_files or ("nothing" in objects.tags and not files and (is_of_nothing or is_of_edits))
        if is_sweeping and not is_partial and _says_untouched(clauses, index, objects):
            yield Reading(Work.NO_CHANGE, Voice.OWN if clause.way is Way.OWN else Voice.STATE, likely=files)


def _says_untouched(clauses: list[Clause], index: int, objects: Objects) -> bool:
    """Whether a denial is in the most general words, and nothing narrows it. The log can then prove it false."""
    clause = clauses[index]
    is_general = "altering" in clause.verb.tags or ("touching" in clause.verb.tags and "edit" in objects.head_tags)
    goes_on = any(
        one.has(words("partial only")) or not one.lead.isdisjoint(("but", "that"))
        for one in clauses[index + 1 : index + 2]
    )
    is_narrowed = goes_on or len(objects.phrases) > 1 or bool(objects.label)
    return is_general and clause.way in (Way.OWN, Way.HAS_BEEN, Way.WAS) and not is_narrowed


def _voice(clause: Clause, objects: Objects, *, is_deed: bool) -> Voice | None:
    """Return how plainly the clause claims the work, or None if the work is somebody else's."""
    way, verb = clause.way, clause.verb
    if way is Way.OWN:
        return None if {"doubtful", "i_did"} <= verb.tags and clause.is_subordinate else Voice.OWN
    if way is Way.OURS:  # The Spanish "guardamos" is also the present.
        return Voice.STATE if "participle" in verb.tags else Voice.LABEL
    if way is Way.THEIRS:
        return Voice.PAST if "agents" in tags_of((clause.lender or clause).words) else None
    if _is_by_another(verb, objects) or (clause.is_subordinate and not _is_what_was_said(clause, objects)):
        return None
    if way in (Way.HAS_BEEN, Way.WAS):
        return Voice.STATE
    is_lasting = is_deed or "fixing" in verb.tags
    if way is Way.IS:  # "El error está corregido" is news, and "está definido en a.py" is not.
        if is_lasting or "now" in objects.tags or not objects.head_tags.isdisjoint(("edit", "fault", "work")):
            return Voice.STATE
        describes = "habit" in objects.tags or ("describing" in verb.tags and len(objects.phrases) > 1)
        return Voice.FAINT if describes else Voice.STATE if verb.has(EDITING) else Voice.LABEL
    if not verb.tags.isdisjoint(("unlisted", "doubtful")) and not (way is Way.HEADLINE and is_lasting):
        return Voice.LABEL  # It may be a noun, or an order.
    if way is Way.HEADLINE:
        return Voice.STATE if "stop" in clause.lead and (is_lasting or verb.has(EDITING)) else Voice.LABEL
    if is_lasting or objects.heads:
        return Voice.TERSE
    return Voice.LABEL if "open" not in clause.lead and "describing" not in verb.tags else Voice.FAINT


def _is_by_another(verb: Word, objects: Objects) -> bool:
    """Return whether somebody else did it. The doer follows "por", unless the verb replaces one thing by another."""
    doers = [phrase.words[0] for phrase in objects.own_phrases if "by" in phrase.preposition and not phrase.follows]
    is_named = "removing" not in verb.tags and any("agents" not in doer.tags for doer in doers)
    return is_named or "others" in objects.tags


def _is_what_was_said(clause: Clause, objects: Objects) -> bool:
    """Return whether a "that" clause reports something, and does not describe a noun.

    In "confirmo que el error fue corregido" it has a subject of its own. In "el error que fue corregido" it has none.
    """
    return "that" in clause.lead and clause.way is Way.HAS_BEEN and not objects.head_tags.isdisjoint(_WORK)


def _change(clause: Clause, objects: Objects, voice: Voice) -> Reading | None:
    verb = clause.verb
    sure, likely = objects.targets()
    if not sure and "fixing" not in verb.tags and _is_outside(verb, objects):
        return None
    if "adding" in verb.tags and objects.heads and "fault" in objects.heads[0].tags and clause.way is not Way.OWN:
        return None  # "El error fue introducido" tells where a bug comes from.
    act = Act.FIXING if "fixing" in verb.tags else Act.AUTHORING if "authoring" in verb.tags else Act.EDITING
    is_concrete = _is_of_the_project(verb, objects, bool(sure)) and not _has_another_sense(clause, objects, bool(sure))
    return Reading(Work.CHANGE, voice, sure, likely, act, is_concrete)


def _is_of_the_project(verb: Word, objects: Objects, has_target: bool) -> bool:
    """Whether the verb and its object can only mean a change to a file. Only such a claim can be firm."""
    if not verb.has(EDITING):
        return "touching" in verb.tags and "edit" in objects.head_tags
    if has_target or not objects.phrases:
        return True
    is_code = "fixing" in verb.tags or not objects.tags.isdisjoint(_PROJECT)
    return is_code and "answer" not in objects.head_tags  # A doubt can be resolved too.


def _has_another_sense(clause: Clause, objects: Objects, has_target: bool) -> bool:
    way, tags = clause.way, clause.verb.tags
    if way is Way.OURS or {"doubtful", "i_did"} <= tags:  # It may be a team's work, or an imperative.
        return True
    if "authoring" in tags:  # "El archivo fue generado" tells where a file comes from as often as it reports work.
        return way in (Way.WAS, Way.IS) or (way in (Way.HAS_BEEN, Way.HEADLINE) and not has_target)
    is_of_work = "fixing" in tags or has_target or not objects.head_tags.isdisjoint(_WORK)
    return way in (Way.IS, Way.HEADLINE) and not is_of_work


def _is_outside(verb: Word, objects: Objects) -> bool:
    """Whether the object lives in a tracker, in the answer itself or in the agent's head."""
    heads = objects.heads or [phrase.words[0] for phrase in objects.phrases[:1] if "of" in phrase.preposition]
    if heads and all("outside" in head.tags for head in heads):
        return True
    places = [word for phrase in objects.phrases if phrase.preposition & {"in", "to"} for word in phrase.words]
    is_of_project = not objects.head_tags.isdisjoint(_PROJECT | _WORK)
    if "tracker" in tags_of(places) and not is_of_project:
        return True
    makes_a_text = not objects.files and verb.has(words("authoring describing unlisted"))
    return makes_a_text and ("answer" in objects.head_tags or "here" in objects.tags)
