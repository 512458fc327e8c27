"""The calls of an agent's own edit tools, as writes."""

from collections.abc import Iterator

from analyzer.common import paths
from analyzer.evidence.diffs import line_change
from analyzer.evidence.effects import Action, Doubt, Effect, Outcome, Reach, Write
from analyzer.evidence.weakening import weakening
from analyzer.sources.calls import Edit, FileEdit
from analyzer.sources.events import ToolResult


def edit_effects(
    tool: str, edit: Edit, result: ToolResult | None, cwd: str | None, *, keeps_text: bool
) -> Iterator[Effect]:
    outcome = _outcome(edit, result)
    if not edit.files:
        has_failed = result is not None and result.is_error
        yield Write("?", Outcome.FAILED) if has_failed else Doubt(f"a call of {tool} that names no file", Reach.FILES)
    for file in edit.files:
        if file.moved_from:
            yield Write(paths.resolve(file.moved_from, cwd), outcome, Action.DELETE, by_tool=True)
        yield _write(file, outcome, cwd, keeps_text=keeps_text)


def _outcome(edit: Edit, result: ToolResult | None) -> Outcome:
    if result is None:
        return Outcome.UNKNOWN
    if result.is_error or edit.has_failed:
        return Outcome.FAILED
    return Outcome.HELD if edit.is_held else Outcome.DONE


def _write(file: FileEdit, outcome: Outcome, cwd: str | None, *, keeps_text: bool) -> Write:
    old, new = _replaced_text(file)
    content, original = file.content, file.original
    is_same = (content is not None and content == original) or (old is not None and old == new)
    action = Action.DELETE if file.is_deleted else Action.CREATE if file.is_new or file.moved_from else Action.EDIT
    return Write(
        paths.resolve(file.path, cwd),
        Outcome.EMPTY if outcome is Outcome.DONE and action is Action.EDIT and is_same else outcome,
        action,
        by_tool=True,
        swap=None if old is None or new is None else (hash(old), hash(new)),
        before=hash(original) if original else None,
        after=None if content is None else hash(content),
        text=(new if content is None else content) if keeps_text else None,
        lines=line_change(file, keeps_text=keeps_text) if outcome is Outcome.DONE else None,
        weakens=weakening(file.path, old if content is None else original, new if content is None else content),
    )


def _replaced_text(file: FileEdit) -> tuple[str | None, str | None]:
    """Return all the text that the edit removed, and all that it added."""
    if file.replacements:
        olds, news = zip(*file.replacements, strict=True)
        return _joined(olds), _joined(news)
    if not file.hunks or file.content is not None:
        return None, None
    lines = [line for hunk in file.hunks for line in hunk.lines]
    old = "\n".join(line[1:] for line in lines if not line.startswith("+"))
    return old, "\n".join(line[1:] for line in lines if not line.startswith("-"))


def _joined(texts: tuple[str | None, ...]) -> str | None:
    known = [text for text in texts if text is not None]
    return "\n".join(known) if len(known) == len(texts) else None
