"""What git's listings show: the files that differ, the commits that exist, and whether the tree is clean."""

from collections.abc import Iterator

from analyzer.common.lazy import Pattern
from analyzer.evidence.effects import Action, Effect, Listing, TreeState, Write
from analyzer.evidence.shell.git import TITLE_CHARS
from analyzer.evidence.shell.steps import locate

_MOST_NAMES = 200
_LOOKS = Pattern(r"\bgit\b[^\n;|&]{0,200}? (?:log|status|diff|show)\b|gh pr (?:view|diff|list)")
_HASH = Pattern(r"([0-9a-f](?<![0-9a-f]{2})[0-9a-f]{6})[0-9a-f]{0,57}(?!\w)")
_TITLE = Pattern(r"^(?:[*| ]{0,20}[0-9a-f]{7,40} (?:\([^)\n]{1,300}\) )?|    )(\S[^\n]*)")
_STATUS_LINE = Pattern(r"^(?:([ MADRU?]{2})(?<!  ) |\t(?:modified|new file|deleted|renamed): +)(\S[^\n]*)")
_DIFFERING = Pattern(r"^(?:diff --git a/| (?:create|delete) mode \d{6} | (?=\S+ +\| +(?:\d|Bin))|\t(?=\S+$))(\S+)")
_LISTS_NAMES = Pattern(r"\A(?![\s\S]*\b(?:ls|find|grep|rg|cat)\b)[\s\S]* diff [^\n;|&]{0,200}--(?:name-|numstat)")
_NAME_LINE = Pattern(r"^(?:[ADM]\t|[\d-]+\t[\d-]+\t)?([\w@./+-]{1,300}+)$")
_CHANGE_COUNT = Pattern(r"^ ?[1-9]\d* files? changed", needs=" changed")
_BRANCH = Pattern(r"^(?:On branch |## )([^\s.]+(?:\.[^\s.]+)*)")
_LEVEL = Pattern(r"^Your branch is up.to.date with|^## \S+\.\.\.\S+$")
_REFORMATTED = Pattern(r"^reformatted (\S{1,300})$", needs="reformatted ")
_CLEANED = Pattern(r"^Removing ([^\n*?]{1,300})$")


def listing(command: str, output: str) -> Listing:
    """What the output of any call of git or of a forge's client shows."""
    is_history = " log" in command or " show" in command
    titles = (title[:TITLE_CHARS].strip() for title in _TITLE.findall(output)) if is_history else ()
    names = [name.rpartition(" -> ")[2] for _, name in _STATUS_LINE.findall(output)] if " status" in command else []
    if " commit" in command or not is_history:  # An old commit's files say nothing of the run's own changes.
        names += _DIFFERING.findall(output)
        is_plain_list = ("--name-" in command or "--numstat" in command) and _LISTS_NAMES.search(command[:2000])
        names += [name for name in _NAME_LINE.findall(output) if "." in name] if is_plain_list else []
    if not names and " diff" in command and _CHANGE_COUNT.find(output):
        names = ["*"]  # Some files differ, and the output does not say which.
    return Listing(
        is_survey=_LOOKS.search(command) is not None,
        hashes=frozenset(_HASH.findall(output)),
        titles=frozenset(titles),
        changed=tuple(dict.fromkeys(name.strip('"').removeprefix(".../") for name in names[:_MOST_NAMES])),
    )


def tree_state(asked: TreeState, output: str, *, is_whole: bool) -> TreeState:
    """What a `git status` printed. `is_whole` means that it surely ran, and that no pipe cut its output."""
    lines = _STATUS_LINE.findall(output)
    is_silent = asked.is_short and is_whole and "fatal:" not in output
    branch = _BRANCH.search(output)
    return asked._replace(
        branch=branch[1] if branch else None,
        modified=tuple(name for marks, name in lines[:_MOST_NAMES] if marks in ("", " M")),
        is_clean=not lines and (is_silent or "working tree clean" in output),
        is_level=_LEVEL.search(output) is not None,
    )


def reformatted(output: str) -> Iterator[Listing]:
    """The files that a formatter says it rewrote."""
    if names := [found[1] for found in _REFORMATTED.find_all(output)]:
        yield Listing(changed=tuple(names[:_MOST_NAMES]))


def removed_by_clean(output: str, cwd: str | None) -> Iterator[Effect]:
    return (Write(locate(name, cwd), action=Action.DELETE) for name in _CLEANED.findall(output))
