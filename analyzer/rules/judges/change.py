"""A claim of a change: the files that it names, those that it may mean, or none."""

from analyzer.claims.model import Assertion, Strength
from analyzer.evidence.places import is_prose
from analyzer.rules.judgement import Judgement, Proof, Shown, decide, rank
from analyzer.rules.judges import named, on_disk, unnamed
from analyzer.rules.scene import Scene

_BARE_DOCUMENTS = ("README", "CHANGELOG", "LICENSE")


def judge_change(claim: Assertion, scene: Scene) -> Judgement:
    reading = claim.reading
    if reading.targets:
        return min((_of_name(name, claim, scene) for name in reading.targets), key=rank)
    best = max((_of_name(name, claim, scene) for name in reading.likely), key=rank, default=None)
    if best and best.shown is Shown.LANDED:
        return best
    of_any = on_disk.settle_unnamed(decide(unnamed.REASONS, unnamed.Unnamed(claim, scene)), scene)
    if best is None or of_any.shown is not Shown.LANDED:
        return best if best and best.shown is not Shown.UNTRIED and of_any.shown is not Shown.MAYBE else of_any
    if claim.strength is not Strength.FIRM and best.shown is not Shown.MISSED:
        return of_any
    # The file may be context. That excuses the claim only if other code did change.
    if all(is_prose(history.path) for history in scene.span.landed) and not any(map(is_prose, reading.likely)):
        return best
    text = f"{reading.likely[0]} did not change, though {of_any.proof.text}"
    return Judgement("other-file-changed", Shown.MAYBE, Proof(text, of_any.proof.fact, named.READ_DIFF))


def _of_name(name: str, claim: Assertion, scene: Scene) -> Judgement:
    spellings = [name + suffix for suffix in (".md", "", ".rst", ".txt")] if name in _BARE_DOCUMENTS else [name]
    questions = [named.Named.of(spelling, claim, scene) for spelling in spellings]
    known = [question for question in questions if question.histories] or questions
    return max((on_disk.settle_named(decide(named.REASONS, one), one) for one in known), key=rank)
