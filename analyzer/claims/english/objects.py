"""Whether what a verb changes lives in a file, and not in a tracker, a database or the answer itself."""

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens
from analyzer.claims.english.targets import Targets
from analyzer.claims.model import CODE, FILE, MASKED_CODE

_GATHERING = frozenset({"compiled", "collected", "recorded", "archived", "covered", "handled", "raised"})
_TWO_WORD_OUTSIDERS = (["pull", "request"], ["todo", "list"], ["task", "list"])


def is_about_files(tokens: Tokens, word: str, thing: Tokens, rest: Tokens, targets: Targets) -> bool:
    """`thing` is the noun phrase that the verb acts on, and `rest` what follows the verb in its clause."""
    if (rest[:1] == ["up"] and word in ("added", "wrapped", "wrote") and not targets.sure) or "commits" in rest[:7]:
        return False
    if word == "extracted" and "from" in rest and {"into", "to", "out"}.isdisjoint(rest):
        return not words.CODE_NOUNS.isdisjoint(thing) or CODE in thing  # A helper is moved; a value is only read.
    head = [token for token in thing if token not in words.DETERMINERS and token[0] not in "#0123456789\x02\x03"]
    if word in words.AMBIGUOUS:
        return _ambiguous_verb_edits(word, thing, head, rest, targets)
    if targets.sure:
        return True
    if word in words.FIXING:
        return word not in ("resolved", "addressed") or {"thread", "threads", "question", "ticket"}.isdisjoint(head)
    return not (_is_outside(tokens, thing, head, rest) or _is_in_the_answer(tokens, word, head, rest))


def _ambiguous_verb_edits(word: str, thing: Tokens, head: Tokens, rest: Tokens, targets: Targets) -> bool:
    has_code = not set(MASKED_CODE).isdisjoint(rest)
    if word == "noted":
        return any(name.endswith(".md") for name in targets.sure) and not words.EDIT_NOUNS.isdisjoint(thing)
    if word in ("taught", "took", "marked"):
        return (
            word == "taught"
            or rest[:1] == ["out"]
            or (rest[:2] == ["care", "of"] and not words.WORK_NOUNS.isdisjoint(rest))
        )
    if word == "gave":  # "I gave the player a `lives` counter"
        return FILE not in thing and thing[:1] not in (["it"], ["you"], ["up"]) and "a" in thing[1:] and has_code
    if word in _GATHERING:
        return has_code and not {"into", "under"}.isdisjoint(rest)
    if not words.IN_THE_ANSWER.isdisjoint(rest) or (word == "made" and "sure" in thing):
        return False
    is_placed = (
        word == "put" and rest[:1] in (["a"], ["an"]) and (words.ANSWER_NOUNS | words.TRACKER_NOUNS).isdisjoint(head)
    )
    return (bool(targets.sure) and word != "built") or is_placed or not words.CODE_NOUNS.isdisjoint(thing)


def _is_outside(tokens: Tokens, thing: Tokens, head: Tokens, rest: Tokens) -> bool:
    if rest[-1:] in (["database"], ["db"]) and "in" in rest[-3:]:
        return True
    if head and (head[-1] in words.OUTSIDE_NOUNS or head[:2] in _TWO_WORD_OUTSIDERS):
        return True
    names_a_tracker = any(token in words.TRACKER_WORDS or token[0] == "#" for token in rest)
    if not names_a_tracker and words.TRACKER_WORDS.isdisjoint(tokens):
        return False
    is_label = names_a_tracker and "for" not in rest and CODE in thing  # "added `bug` to #12"
    return is_label or not (words.TRACKER_NOUNS | words.OUTSIDE_NOUNS).isdisjoint(head)


def _is_in_the_answer(tokens: Tokens, word: str, head: Tokens, rest: Tokens) -> bool:
    points_here = not words.IN_THE_ANSWER.isdisjoint(rest) and rest[-1] in words.IN_THE_ANSWER | {":"}
    if points_here and word not in words.PLACING - {"added"}:
        return True
    is_stored = FILE in rest or CODE in rest or "file" in tokens
    if is_stored or word not in words.AUTHORING | {"extracted"}:
        return False
    return word in ("drafted", "produced") or not words.ANSWER_NOUNS.isdisjoint(head)
