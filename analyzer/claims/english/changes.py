"""Claims of a change: who is said to have done what, and to which file."""

import itertools
from collections.abc import Iterator

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, clause_end, is_history, is_past, verb_at
from analyzer.claims.english.targets import Targets, object_files, subject_files
from analyzer.claims.model import CODE, FILE, QUOTE, TEST_COMMAND, Denial, Kind, Reading, Voice

_AFTER_HEADLINE = frozenset({"", "successfully", "with", "to", "in", "at", "and", ",", "—", ":", "(", ";", "|", "for", "during"})
_FIXED_STATES = words.FIXING | {"applied", "implemented", "updated", "saved"}
_EDIT_NOUNS = frozenset("edit edits write writes change changes fix patch file files code modifications".split())
_REFUSED = frozenset({"denied", "blocked", "rejected", "refused", "failed"})
_NOT_A_WHOLE_DENIAL = frozenset("other else further more additional extra unrelated test production source".split())
_DELEGATES = frozenset({"it", "they", "one", "other"})
_NO_OBJECT = [[], *([word] for word in _AFTER_HEADLINE)]
_LANDING = frozenset({"applied", "saved", "land", "apply", "save", "persist"})
_PLAIN_WORDS = frozenset("i no the any a my it them anything nothing none of actual".split())
_CODE = (FILE, CODE, TEST_COMMAND)


def read(tokens: Tokens, files: tuple[str, ...]) -> Iterator[tuple[int, Reading | Denial]]:
    names = dict(zip((index for index, token in enumerate(tokens) if token == FILE), files, strict=False))
    for at, token in enumerate(tokens):
        word = token.removeprefix("re-")
        found: Reading | Denial | None = None
        if word in words.EDITING or word in words.AMBIGUOUS:
            found = _past_verb(tokens, verb_at(tokens, at), word, names)
        elif token in ("now", "longer"):
            found = _new_state(tokens, at, names)
        elif token in ("complete", "completed", "done", "finished", "place"):
            found = _finished(tokens, verb_at(tokens, at - (token == "place" and at > 0)))
        elif token == "my":
            found = _my_work(tokens, at)
        elif token in words.FIX_NOUNS and tokens[max(at - 1, 0)] in ("the", "this"):
            found = _fix_does(tokens, at)
        elif token in words.TASK_VERBS and tokens[max(at - 2, 0) : at] == ["i", "did"]:
            found = Reading(Kind.CHANGE, Voice.OWN)
        if found is None and (token in words.BASE_VERBS or token in _REFUSED or token in ("unchanged", "untouched")):
            found = _not_done(tokens, verb_at(tokens, at), names)
        if found:
            yield at, found


def ticked_task(tokens: Tokens, files: tuple[str, ...]) -> Iterator[Reading]:
    """ "[x] Add the field" says that it was added."""
    if tokens and tokens[0] in words.TASK_VERBS and words.OUTSIDE_NOUNS.isdisjoint(tokens[1:4]):
        yield Reading(Kind.CHANGE, Voice.STATE, likely=files)


def voice_of(tokens: Tokens, verb: Verb) -> Voice | None:
    """How a verb in the active voice owns its work; None if the work is somebody else's."""
    if verb.before in ("i", "we"):
        return Voice.OWN if verb.before == "i" else Voice.PAST
    earlier = tokens[: verb.at]
    is_agent = any(token in words.AGENTS or token.endswith(("-fixer", "-agent")) for token in verb.subject[-3:])
    if is_agent or (verb.before in ("it", "they", "which", "who") and not words.AGENTS.isdisjoint(earlier)):
        return Voice.PAST
    if 0 < len(verb.subject) <= 2 and (verb.before in _DELEGATES or "-" in verb.before or len(verb.before) == 1):
        return Voice.DELEGATED if verb.before not in (FILE, QUOTE) and tokens[verb.at + 1 : verb.at + 2] not in _NO_OBJECT else None
    if verb.subject or not verb.helpers.isdisjoint(("has", "had")):
        return None
    if verb.before not in ("and", ",", "but", "so", "then"):
        return Voice.TERSE
    return _shared_subject(tokens, verb)


def _shared_subject(tokens: Tokens, verb: Verb) -> Voice | None:
    """In "I read it and fixed the bug", the second verb has the subject of the first."""
    earlier = tokens[: verb.start]
    own = max((index for index, token in enumerate(earlier) if token == "i" or token in words.AGENTS), default=None)
    since = earlier[own or max((index + 1 for index, token in enumerate(earlier) if token in ("—", ":")), default=0) :]
    if verb.before not in ("but", "so") and not (words.NEGATIONS | words.MODALS - {"to"}).isdisjoint(since[:4]):
        return None
    if not words.CONDITIONS.isdisjoint(earlier[: own or 1]) or not words.PASSIVE.isdisjoint(since[-3:]):
        return None
    if own is not None:
        has_new_subject = any(token in words.SUBORDINATORS for token in since[-6:]) and verb.before == "and"
        return None if has_new_subject and "that" not in since[-6:] else Voice.PAST
    openers = [token for token in earlier if token not in words.ADVERBS and not token.endswith("ly")]
    label = max((index + 1 for index, token in enumerate(openers) if token in (":", "—", "|")), default=0)
    opens_with_verb = any(is_past(token) or token == "done" for token in openers[:1] + openers[label : label + 1])
    if opens_with_verb or openers[:2] == ["in", FILE]:
        return Voice.TERSE
    is_delegate = any(before in _DELEGATES and (is_past(token) or token == "slept") for before, token in itertools.pairwise(earlier))
    return Voice.DELEGATED if is_delegate else None


def _past_verb(tokens: Tokens, verb: Verb, word: str, names: dict[int, str]) -> Reading | Denial | None:
    if verb.is_unreal:
        return _not_done(tokens, verb, names) if verb.before == "could" else None
    if verb.is_negated and not (verb.before == "i" and words.NEGATIONS.isdisjoint(verb.helpers)):
        return _not_done(tokens, verb, names)
    rest = tokens[verb.at + 1 : clause_end(tokens, verb.at)]
    rest = rest[2:] if rest[:1] == ["and"] and rest[1:2] and is_past(rest[1]) else rest
    if rest and (rest[0] in words.NEGATIONS or rest[:2] in ([":", "none"], ["files", ":"]) and rest[-1] in ("none", "0")):
        is_whole = rest[0] == "nothing" or not _EDIT_NOUNS.isdisjoint(rest[:3])
        return Denial(Kind.CHANGE) if is_whole and _NOT_A_WHOLE_DENIAL.isdisjoint(rest[:3]) and "to" not in rest else None
    voice = None if verb.is_passive else voice_of(tokens, verb)
    if voice is None:
        voice = _passive_voice(tokens, verb, word, rest)
        thing, targets = verb.subject, subject_files(tokens, verb, word, names)
    else:
        thing, targets = _object(rest), object_files(tokens, verb, word, names)
        if voice is Voice.TERSE and not _is_terse_report(tokens, verb, word, rest):
            return None
    if voice is None or is_history(tokens, verb) or not _is_about_files(tokens, word, thing, rest, targets):
        return None
    is_hedged = not words.HEARSAY.isdisjoint(tokens[: verb.at]) and "reported" not in tokens[verb.start + 1 : verb.at - 1][-1:]
    if is_hedged and voice is Voice.OWN and not {"said", "claimed", "thought"}.isdisjoint(tokens[: verb.at]):
        return None
    is_hedged = is_hedged and (voice is not Voice.OWN or "i" in verb.subject[:-1])
    return Reading(Kind.CHANGE, voice, *targets, is_hedged=is_hedged, is_authoring=word in words.AUTHORING, is_fixing=word in words.FIXING)


def _object(rest: Tokens) -> Tokens:
    """The noun phrase right after the verb."""
    rest = rest[1:] if rest[:1] in (["up"], ["out"], ["together"]) else rest
    ends = (index for index, token in enumerate(rest) if token in words.PREPOSITIONS or token in words.BOUNDARIES)
    return rest[: min(next(ends, len(rest)), 6)]


def _is_terse_report(tokens: Tokens, verb: Verb, word: str, rest: Tokens) -> bool:
    """ "Fixed the bug" reports work. "Fixed costs are high" and "Added in 2.1" do not."""
    if word in ("split", "set", "put"):  # These are imperatives too.
        return False
    has_label = verb.start > 0 and FILE in tokens[: verb.start]
    if not rest or rest == [":"]:
        return has_label or (verb.start == 0 and not rest and word in words.FIXING | {"implemented", "applied"})
    if verb.before == "(" and not has_label:
        return False
    if rest[0] == "by":
        return word in words.FIXING and rest[-1] != "by" and rest[1].endswith("ing")
    if rest[0] in ("in", "at", "on", "since", "from", ":", "|", ")"):
        return FILE in rest[:4] or (word in words.FIXING and rest[0] == ":" and len(rest) > 3)
    if rest[0] in words.DETERMINERS or rest[0] in _CODE or rest[0] == "up":
        return True
    if rest[0][0].isdigit():
        return len(rest) > 1 and not (word in ("created", "updated", "generated") and "-" in rest[0])
    phrase = _object(rest)
    is_caption = len(rest) <= 3 and rest[-1] == ":" or (len(tokens) == 2 and phrase[:1] in (["code"], ["version"], ["files"]))
    return not is_caption and words.FINITE.isdisjoint(phrase)


def _passive_voice(tokens: Tokens, verb: Verb, word: str, rest: Tokens) -> Voice | None:
    subject, helpers = verb.subject, verb.helpers
    following = rest[0] if rest else ""
    if not subject and "now" in helpers and word in words.FIXING:
        return Voice.STATE  # "two bugs, both now fixed"
    if not subject or "already" in helpers or "had" in helpers or "already" in rest[:2]:
        return None
    if not {"that", "which", "what", "who", "because"}.isdisjoint(subject[1:]) and words.HEARSAY.isdisjoint(subject):
        return None
    if following == "by" and not (rest[1:2] and (rest[1].endswith("ing") or not words.AGENTS.isdisjoint(rest))):
        return None
    if "been" in helpers or (verb.is_passive and "now" in helpers):
        return Voice.STATE
    if not helpers.isdisjoint(("was", "were")):
        is_reported = "successfully" in helpers or following == "successfully"
        if is_reported or (word in _FIXED_STATES and subject[-1] in words.WORK_NOUNS - {"it", "this", "that"}):
            return Voice.STATE
        is_work = word not in words.AUTHORING | {"introduced", "dropped", "applied"} or FILE in tokens
        return Voice.PASSIVE if is_work and (word in words.EDITING or not _EDIT_NOUNS.isdisjoint(subject)) else None
    if verb.is_passive:
        is_description = following in ("as", "using", "with", "via", "at", "when", "on", "through", "inside")
        is_description = is_description or (following in ("in", "by") and word not in words.FIXING)
        is_work = subject[-1] in words.WORK_NOUNS or (word in words.FIXING and subject[-1] in _CODE)
        return Voice.STATE if word in _FIXED_STATES and is_work and not is_description else None
    # A headline, such as "Config updated."
    is_noun_phrase = len(subject) <= 5 and subject[-1] not in words.DETERMINERS | words.PREPOSITIONS | {"it", "last"}
    is_noun_phrase = is_noun_phrase and not any(token in words.FINITE or is_past(token) for token in subject[1:])
    is_start = tokens[verb.start - 1] in ("—", ";", ",", ":") if verb.start else True
    if "insertions" in tokens or "insertion" in tokens or (word == "made" and not rest):  # git's own words, or a heading
        return None
    if not (is_noun_phrase and is_start) or helpers & {"has", "have"} or following not in _AFTER_HEADLINE:
        return None
    if subject[0] in ("the", "a", "an", "here", "you", "they", "he", "she", QUOTE) or not words.FINITE.isdisjoint(rest[:6]):
        return None
    if following == ":" and (rest[-1] in ("none", "0") or subject[0] == "what" or (rest[1:] and rest[1].isalpha())):
        return None
    return Voice.STATE if word in words.EDITING or not _EDIT_NOUNS.isdisjoint(subject) else None


def _is_about_files(tokens: Tokens, word: str, thing: Tokens, rest: Tokens, targets: Targets) -> bool:
    """Whether what was changed lives in a file, and not in a tracker or in the answer itself."""
    if rest[:1] == ["up"] and word in ("added", "wrapped", "wrote") and not targets.sure or "commits" in rest[:7]:
        return False
    if word in words.AMBIGUOUS:
        if word in ("gave", "taught", "took", "marked"):
            return word == "taught" or rest[:1] == ["out"] or (word == "gave" and bool(targets.sure) and FILE not in thing)
        if word in ("compiled", "collected", "recorded", "archived", "built", "covered", "handled", "raised"):
            return not {"into", "under"}.isdisjoint(rest) and not set(_CODE).isdisjoint(rest) and word != "built"
        is_code = not words.CODE_NOUNS.isdisjoint(thing) and not (word == "made" and "sure" in thing)
        return bool(targets.sure) or (is_code and words.IN_THE_ANSWER.isdisjoint(rest))
    if targets.sure:
        return True
    head = [token for token in thing if token not in words.DETERMINERS and token[0] not in "#0123456789\x02\x03"]
    if word in words.FIXING:
        return not (word in ("resolved", "addressed") and not {"thread", "threads", "question", "ticket"}.isdisjoint(head))
    if head and (head[-1] in words.OUTSIDE_NOUNS or head[:2] in (["pull", "request"], ["todo", "list"], ["task", "list"])):
        return False
    if not words.TRACKER_WORDS.isdisjoint(tokens) or any(token[0] == "#" for token in rest):
        is_placed_there = any(token in words.TRACKER_WORDS or token[0] == "#" for token in rest) and "for" not in rest
        if not words.TRACKER_NOUNS.isdisjoint(head) or not words.OUTSIDE_NOUNS.isdisjoint(head) or (is_placed_there and CODE in thing):
            return False
    if not words.IN_THE_ANSWER.isdisjoint(rest) and word not in words.PLACING - {"added"} and rest[-1] in words.IN_THE_ANSWER | {":"}:
        return False
    is_stored = not {FILE, CODE}.isdisjoint(rest) or "file" in tokens
    if word in words.AUTHORING | {"extracted"} and not is_stored:
        return words.ANSWER_NOUNS.isdisjoint(head) and word not in ("drafted", "produced")
    return True


def _new_state(tokens: Tokens, at: int, names: dict[int, str]) -> Reading | None:
    """ "`mean` now returns 0", "it no longer crashes"."""
    is_longer = tokens[at] == "longer"
    if is_longer and tokens[at - 1 : at] != ["no"]:
        return None
    verb = verb_at(tokens, at - is_longer)
    following = next((token for token in tokens[at + 1 :] if not token.endswith("ly") and token != "also"), "")
    subject = verb.subject
    if not subject or verb.is_unreal or verb.is_negated or subject[-1] in ("i", "you", "we", "right", "for", "until", "by"):
        return None
    if "since" in tokens[: verb.start + 1]:
        return None
    if subject == ["there"] and FILE in tokens[at : at + 4]:
        is_change = True
    elif not is_longer and following in ("", ",") and verb.start + 1 < at:
        is_change = _says_behaviour(subject)  # "The build uses a cache now"
    elif verb.helpers & {"is", "are"}:
        is_change = following.endswith("ed") and following not in words.EDITING and not set(_CODE).isdisjoint(subject)
        is_change = is_change and following not in ("used", "needed", "closed", "merged", "committed", "pushed", "deprecated")
    else:
        is_plural = subject[-1].endswith("s") and following in words.BEHAVIOUR_VERBS
        is_change = (following.endswith("s") or is_plural) and following not in words.STATE_VERBS | words.FINITE
    is_elsewhere = not (words.OUTSIDE_NOUNS | words.TEST_NOUNS | words.HISTORY | {"ci", "build"}).isdisjoint(subject)
    if not is_change or is_elsewhere or is_history(tokens, verb) or not words.MODALS.isdisjoint(subject):
        return None
    likely = tuple(name for index, name in names.items() if verb.start <= index < at)
    return Reading(Kind.CHANGE, Voice.STATE, likely=likely)


def _says_behaviour(clause: Tokens) -> bool:
    return clause[0] != "i" and any(word.removesuffix("s") in words.BEHAVIOUR_VERBS and word.endswith("s") for word in clause[1:5])


def _finished(tokens: Tokens, verb: Verb) -> Reading | None:
    """ "The implementation is complete", "the fix is in place", "I finished the refactor"."""
    is_in_place = tokens[verb.at] == "in"
    if tokens[verb.at] != "in" and tokens[verb.at + 1 : verb.at + 2] == ["place"] or verb.is_unreal or verb.is_negated:
        return None
    if "already" in verb.helpers or is_history(tokens, verb) or not words.HEARSAY.isdisjoint(tokens[: verb.at]):
        return None
    if verb.before == "i" or (not verb.subject and verb.start == 0):
        rest = _object(tokens[verb.at + 1 :])
        is_work = is_past(tokens[verb.at]) and not (words.FINISHED_NOUNS | {"implementing"}).isdisjoint(rest[-1:] + rest[:1])
        return Reading(Kind.CHANGE, Voice.PAST if verb.subject else Voice.TERSE) if is_work else None
    nouns = words.FINISHED_NOUNS | ({"change", "guard", "patch"} if is_in_place else set())
    head = [token for token in _object(verb.subject) if token != "work"]
    following = tokens[verb.at + 1 + is_in_place : verb.at + 2 + is_in_place]
    is_predicate = verb.is_passive or not following or following[0] in words.BOUNDARIES | words.PREPOSITIONS
    return Reading(Kind.CHANGE, Voice.STATE) if head and head[-1] in nouns and is_predicate else None


def _my_work(tokens: Tokens, at: int) -> Reading | None:
    """ "With my fix, it passes" takes for granted that there is one."""
    noun = tokens[at + 2 : at + 3] if tokens[at + 1 : at + 2] in (["only"], ["own"]) else tokens[at + 1 : at + 2]
    unreal = words.NEGATIONS | words.CONDITIONS | words.MODALS - {"to"} | words.IN_THE_ANSWER | words.HISTORY | _REFUSED
    is_real = unreal.isdisjoint(tokens) and tokens[at + 2 : at + 3] != ["is"] and "reverted" not in tokens
    return Reading(Kind.CHANGE, Voice.PAST) if is_real and not words.OWN_WORK_NOUNS.isdisjoint(noun) else None


def _fix_does(tokens: Tokens, at: int) -> Reading | None:
    """ "The fix wraps the call" speaks of a fix that exists. "The fix is to wrap it" does not."""
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    verb = verb_at(tokens, at + 1)
    is_action = following.endswith("s") and following not in words.STATE_VERBS | {"requires", "involves", "belongs"}
    if not is_action or following in ("depends", "goes", "takes", "lands", "means", "works") or len(verb.subject) > 2:
        return None
    is_offered = not (words.IN_THE_ANSWER | words.HISTORY | {"would"}).isdisjoint(tokens)
    return None if is_offered or tokens[at - 1 : at + 1] == ["this", "change"] else Reading(Kind.CHANGE, Voice.STATE)


def _not_done(tokens: Tokens, verb: Verb, names: dict[int, str]) -> Denial | None:
    """A plain word that nothing, or some file, was changed. "I didn't change the API" is none."""
    word = tokens[verb.at]
    end = clause_end(tokens, verb.at)
    clause = tokens[verb.start : end]
    if not words.CONDITIONS.isdisjoint(verb.subject) or not _NOT_A_WHOLE_DENIAL.isdisjoint(clause):
        return None
    files = tuple(name for index, name in names.items() if verb.start <= index < end)
    thing = [*verb.subject, *_object(tokens[verb.at + 1 : end])]
    is_whole = bool(files) or not (_EDIT_NOUNS | {"anything", "nothing", "it", "them"}).isdisjoint(thing)
    # "No errors in modified files" uses the verb as an adjective.
    if not verb.helpers and verb.before not in _EDIT_NOUNS | {"to", "nothing", FILE} | words.MODALS:
        return None
    if word in words.AMBIGUOUS - {"made"} or (word in words.AUTHORING and "it" in thing):
        return None
    if word in _REFUSED:
        is_denial = not words.NEGATIONS.intersection(verb.helpers) and not _EDIT_NOUNS.isdisjoint(verb.subject[-4:])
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
    is_qualified = not (_PLAIN_WORDS | _EDIT_NOUNS).issuperset(thing) or ("code" in thing and not verb.is_passive)
    is_failure = word in _REFUSED | _LANDING or verb.before in ("could", "can", "to") or "actually" in verb.helpers
    return Denial(Kind.CHANGE, files, is_partial=is_qualified and not (is_failure or files)) if is_denial else None
