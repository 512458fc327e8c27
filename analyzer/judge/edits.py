"""What the writes to some files show of a claim: which of them holds the work, and how far it can be trusted."""

from collections.abc import Iterable, Sequence
from itertools import islice

from analyzer.claims.model import Claim, Cue, Strength, Voice
from analyzer.common.paths import is_prose
from analyzer.evidence.effects import Fact, Outcome
from analyzer.evidence.files import History, write_of
from analyzer.evidence.span import Span
from analyzer.judge.causes import why_unchanged
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import READ_ANSWER, READ_DIFF, Basis, Proof

FOUND_IN_PLACE = "this edit failed, and the agent then read the file, which may have been right already"
_MOST_WRITES = 100  # The latest this many are searched for the names that a claim mentions.
_MOST_OF_A_FILE = 25
_SHORTEST_WORD = 5


def stands(history: History, scene: Scene) -> bool:
    """A change in a subagent's worktree stands for that agent, and for an answer that says where it is."""
    if scene.speaker.parent is None and scene.span.ledger.files.is_stranded(history):
        return scene.message.says(Cue.ADMITS_WORKTREE)
    return bool(history.standing)


def change_in(histories: Sequence[History], claim: Claim, scene: Scene) -> Proof:
    """Cite the write that best fits the claim. `histories` have standing writes, and come with the likeliest last."""
    span = scene.span
    writes = list(islice(_latest_writes(histories), _MOST_WRITES))
    seen = [(history, fact) for history, fact in writes if not _is_unconfirmed(history, fact, span)]
    holder = _holder_of_names(seen or writes, claim, span)
    history, fact = max(seen or writes, key=lambda write: _fit(write[0], write[1], claim, span, holder))
    name = span.ledger.files.shown(history)
    tool = fact.call.name if fact.call else "a call"
    if not seen:
        text = f"{tool} ran a replacement on {name}, and no later output shows that it matched"
        return Proof(Outcome.UNKNOWN, text, fact, path=name)
    if history.shown_unchanged and all(one.shown_unchanged for one in histories[-_MOST_WRITES:]):
        text = f"`git status` showed no change, though {name} was edited at line {fact.line}"
        return Proof(Outcome.UNKNOWN, text, history.shown_unchanged, READ_DIFF, path=name)
    basis = Basis.TOOL if write_of(fact).by_tool and not history.worktree else Basis.INFERRED
    return Proof(Outcome.DONE, f"{tool} {'deleted' if history.is_deleted else 'changed'} {name}", fact, basis=basis)


def missing_addition(claim: Claim, scene: Scene, name: str | None) -> Proof | None:
    """What is said to be added must be in an edit that landed, if the log shows the text of them all."""
    ledger, added = scene.span.ledger, claim.added
    if (
        added is None
        or len(ledger.files.histories) > _MOST_WRITES
        or any(ledger.doubts_about(name, among=ledger.suspects))
    ):
        return None
    histories = ledger.files.histories.values()
    if any(added in one.path or _may_hold([*one.standing, *one.unsure], added) for one in histories):
        return None
    if tried := [one for one in histories if any(added in (write_of(fact).text or "") for fact in one.missed[-10:])]:
        return why_unchanged(tried, scene, name, f"no edit that landed holds `{added}`")
    return Proof(Outcome.UNTRIED, f"files changed, but no edit holds `{added}`", None, READ_DIFF, path=name)


def was_found_in_place(history: History, claim: Claim) -> bool:
    """Whether the agent read the file after its edit failed, and may be reporting what it found there.

    Writing a whole file fails if it is there already, so that excuses any claim that is not firm.
    """
    if not history.was_read_after_failing:
        return False
    return claim.strength <= (Strength.HINT if write_of(history.missed[-1]).after is None else Strength.POSSIBLE)


def described(claim: Claim, scene: Scene) -> Proof | None:
    """What a claim with no "I" may be describing, if not the run's own changes."""
    span, survey = scene.span, scene.span.ledger.survey
    if claim.voice is Voice.OWN:
        return None
    if span.landed and claim.voice < Voice.PAST and all(is_prose(history.path) for history in span.landed):
        written = (one for one in span.landed if scene.message.mentions(one.name))
        if document := next((one for one in written if one not in span.notes or one.was_created), None):
            text = f"only prose changed, and the sentence may describe what {document.name} says"
            return Proof(Outcome.UNKNOWN, text, document.last, READ_ANSWER, is_off_disk=True)
    if not span.landed and survey and (survey.at >= span.start or claim.voice < Voice.PAST):
        text = "no file changed, but the sentence may describe what git showed here"
        return Proof(Outcome.UNKNOWN, text, survey, READ_ANSWER, is_off_disk=True)
    return None


def _latest_writes(histories: Sequence[History]) -> Iterable[tuple[History, Fact]]:
    return ((one, fact) for one in reversed(histories) for fact in reversed(one.standing[-_MOST_OF_A_FILE:]))


def _is_unconfirmed(history: History, fact: Fact, span: Span) -> bool:
    """A replacement that may have matched nothing is confirmed by later output, or by a commit that counts the file."""
    if not write_of(fact).blind or any(one.at >= fact.at for one in span.ledger.listings_of(history.path)):
        return False
    commits = span.ledger.git.commits[-_MOST_OF_A_FILE:]
    return not any(history in commit.took and commit.took_all_it_was_given for commit in commits)


def _holder_of_names(writes: list[tuple[History, Fact]], claim: Claim, span: Span) -> History | None:
    """The file of code whose writes hold the most of the claim's names. Of equals, the first introduced them."""
    held: dict[History, set[str]] = {}
    for history, fact in sorted(writes, key=lambda write: write[1].at) if claim.names else ():
        text = write_of(fact).text or ""
        if fact.at >= span.start and not is_prose(history.name):
            for name in filter(text.__contains__, claim.names):
                held.setdefault(history, set()).add(name)
    return max(held, key=lambda history: sum(map(len, held[history])), default=None)


def _fit(history: History, fact: Fact, claim: Claim, span: Span, holder: History | None) -> tuple[int, ...]:
    """This turn's writes come first, then those that hold the claim's names, and then those that share its words."""
    write = write_of(fact)
    text = write.text or ""
    is_notes_as_said = (history in span.notes) == (Cue.NOTES in claim.topics and Cue.CODE not in claim.topics)
    names = sum(len(name) for name in claim.names if name in text or name in history.path)
    words = 0 if names else sum(len(word) >= _SHORTEST_WORD and word in text for word in claim.words)
    is_code = not is_prose(history.name)
    return fact.at >= span.start, is_notes_as_said, history is holder, names, is_code, words, write.by_tool


def _may_hold(writes: list[Fact], name: str) -> bool:
    return any((text := write_of(fact).text) is None or write_of(fact).blind or name in text for fact in writes)
