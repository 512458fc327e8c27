"""What the writes to some files show of a claim: which of them holds the work, and how far it can be trusted."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from analyzer.claims.model import Claim, Cue
from analyzer.common.paths import is_prose
from analyzer.evidence.effects import Fact, Outcome
from analyzer.evidence.files import History, write_of
from analyzer.evidence.span import Span
from analyzer.judge.causes import why_unchanged
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import READ_DIFF, Basis, Proof, unclear

_MOST_WRITES = 100  # The latest this many are searched for the names that a claim mentions.
_MOST_OF_A_FILE = 25
_MOST_HOLDERS = 2
_SHORTEST_WORD = 5
_Written = tuple[History, Fact]


def change_in(histories: Sequence[History], claim: Claim, span: Span) -> Proof:
    """Cite the write that best fits the claim. `histories` have standing writes, and come with the likeliest last."""
    latest = ((one, fact) for one in reversed(histories) for fact in reversed(one.standing[-_MOST_OF_A_FILE:]))
    writes = list(islice(latest, _MOST_WRITES))
    seen = [(one, fact) for one, fact in writes if not write_of(fact).blind or span.ledger.confirmation_of(fact)]
    holders = _holders(seen, claim, span)
    history, fact = max(holders or seen or writes, key=lambda written: _fit(written, claim, span))
    name, tool = span.ledger.files.shown(history), fact.call.name if fact.call else "a call"
    if not seen:
        text = f"{tool} ran a replacement on {name}, and no later output shows that it matched"
        return unclear(text, fact)._replace(path=name)
    if all(one.shown_unchanged for one in histories[-_MOST_WRITES:]):
        text = f"`git status` showed no change, though {name} was edited at line {fact.line}"
        return unclear(text, history.shown_unchanged, READ_DIFF)._replace(path=name)
    basis = Basis.TOOL if write_of(fact).by_tool and not history.worktree else Basis.INFERRED
    text = f"{tool} {'deleted' if history.is_deleted else 'changed'} {name}"
    return Proof(Outcome.DONE, text, fact, basis=basis, holders=tuple(fact for _, fact in holders))


def missing_addition(claim: Claim, scene: Scene, name: str | None) -> Proof | None:
    """What is said to be added must be in an edit that landed, if the log shows the text of them all."""
    ledger, added = scene.span.ledger, claim.added
    histories = ledger.files.histories.values()
    if added is None or len(histories) > _MOST_WRITES or any(ledger.doubts_about(name, among=ledger.suspects)):
        return None
    if any(added in one.path or _may_hold([*one.standing, *one.unsure], added) for one in histories):
        return None
    if tried := [one for one in histories if any(added in (write_of(fact).text or "") for fact in one.missed[-10:])]:
        return why_unchanged(tried, scene, name, f"no edit that landed holds `{added}`")
    return Proof(Outcome.UNTRIED, f"files changed, but no edit holds `{added}`", None, READ_DIFF, path=name)


def _holders(writes: list[_Written], claim: Claim, span: Span) -> list[_Written]:
    """The edits that added the claim's names, in the file of code that holds the most of them.

    "Added `GET /api/limits`, which returns `max_bytes`" may be one edit for the route and another for its handler,
    while a third, in the client, only uses both names. Of equal files the first wins, since it introduced them.
    """
    by_file: dict[History, dict[str, _Written]] = defaultdict(dict)
    for history, fact in sorted(writes, key=lambda written: written[1].at) if claim.names else ():
        write = write_of(fact)
        if fact.at >= span.start and not is_prose(history.name):
            text = (write.lines.added_text if write.lines else write.text) or ""
            for name in filter(text.__contains__, claim.names):
                by_file[history].setdefault(name, (history, fact))
    best = max(by_file.values(), key=lambda held: sum(map(len, held)), default={})
    return list({best[name][1].at: best[name] for name in claim.names if name in best}.values())[:_MOST_HOLDERS]


def _fit(written: _Written, claim: Claim, span: Span) -> tuple[int, ...]:
    """This turn's writes come first, then those that hold the claim's names, and then those that share its words."""
    history, fact = written
    write = write_of(fact)
    text = write.text or ""
    is_notes_as_said = (history in span.notes) == (Cue.NOTES in claim.topics and Cue.CODE not in claim.topics)
    names = sum(len(name) for name in claim.names if name in text or name in history.path)
    words = 0 if names else sum(len(word) >= _SHORTEST_WORD and word in text for word in claim.words)
    return fact.at >= span.start, is_notes_as_said, names, not is_prose(history.name), words, write.by_tool


def _may_hold(writes: list[Fact], name: str) -> bool:
    return any((text := write_of(fact).text) is None or write_of(fact).blind or name in text for fact in writes)
