"""What a claim is about: the code that it names, its topics, and the figures that the log can confirm."""

from analyzer.claims.document.sentences import CODE_MARKS, FILE
from analyzer.claims.model import SPARING, Act, Claim, Cue
from analyzer.claims.reader import Line
from analyzer.common.lazy import Pattern
from analyzer.common.paths import is_prose
from analyzer.common.work import CHECKS, Work

_TOPICS = (Cue.CODE, Cue.NOTES, Cue.STYLE, Cue.TRACKER)
_NAME = Pattern(r"[/@-]{0,2}[A-Za-z_][A-Za-z0-9_/-]{2,100}")
_IDENTIFIER = Pattern(r"(?<![\w./-])(?:[A-Za-z][a-z0-9]++[A-Z_]|[A-Z]++_|--)\w[\w-]{0,100}+(?!\.\w|: )")
_WORD = Pattern(r"[a-z][a-z0-9]++")
_HASH = Pattern(r"(?<![\w/#.-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}(?![\w-])")
_MOST_NAMES = 12


def with_object(claim: Claim, line: Line) -> Claim:
    if claim.work is Work.CHANGE:
        return _of_change(claim, line)
    sentence = line.sentence
    if claim.work in CHECKS:
        is_tests = claim.work is Work.TESTS
        return claim._replace(
            likely=sentence.files,
            names=sentence.codes,
            words=frozenset(_WORD.findall(" ".join([*line.titles[-1:], sentence.text]).lower())),
            topics=_topics(line, Cue.WHOLE_SUITE),
            covers_all=line.has(Cue.ALL_TESTS) if is_tests else not (sentence.files or line.has(Cue.SOME)),
            is_partial=line.has(Cue.SOME),
            part=_detail(line, Cue.TESTS_OF) if is_tests else None,
            number=_number(line, Cue.TEST_COUNT) if is_tests else 0,
        )
    if claim.work is Work.NO_CHANGE:
        return claim._replace(topics=_topics(line, *SPARING))
    if claim.work is Work.COMMIT:
        return claim._replace(hashes=tuple(_HASH.findall(sentence.masked)), covers_all=line.has(Cue.ALL_COMMITTED))
    return claim._replace(branch=_detail(line, Cue.BRANCH)) if claim.work is Work.PUSH else claim


def _of_change(claim: Claim, line: Line) -> Claim:
    sentence = line.sentence
    names = [name for code in sentence.codes for name in _NAME.findall(code)] + _IDENTIFIER.findall(sentence.text)
    added = (_detail(line, Cue.ADDED_CODE) or "").partition("(")[0]
    is_fix_of_code = claim.act is Act.FIXING and not all(map(is_prose, sentence.files))
    return claim._replace(
        act=Act.DELETING if claim.files and claim.files == _deleted_files(line) else claim.act,
        names=tuple(dict.fromkeys(names))[:_MOST_NAMES],
        words=frozenset(_WORD.findall(sentence.masked)),
        topics=_topics(line, *_TOPICS).union([Cue.CODE] if is_fix_of_code else []),
        added=added if added.isidentifier() else None,
        number=_number(line, Cue.FILE_COUNT),
    )


def _topics(line: Line, *cues: Cue) -> frozenset[Cue]:
    return frozenset(filter(line.has, cues))


def _deleted_files(line: Line) -> tuple[str, ...]:
    masked, files = line.sentence.masked, line.sentence.files
    if (found := line.language.find(Cue.DELETES_FILES, masked)) is None:
        return ()
    return files[masked.count(FILE, 0, found.start()) : masked.count(FILE, 0, found.end())]


def _number(line: Line, cue: Cue) -> int:
    digits = (_detail(line, cue) or "").replace(",", "")
    return int(digits) if digits.isdecimal() else 0


def _detail(line: Line, cue: Cue) -> str | None:
    """The number, name or code span that the cue marks in the sentence."""
    masked, codes = line.sentence.masked, line.sentence.codes
    if (found := line.language.find(cue, masked)) is None:
        return None
    if found["detail"] not in CODE_MARKS:
        return found["detail"]
    is_aligned = sum(map(masked.count, CODE_MARKS)) == len(codes)
    return codes[sum(map(masked[: found.start("detail")].count, CODE_MARKS))] if is_aligned else None
