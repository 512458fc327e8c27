"""Edit, MultiEdit, Write and NotebookEdit."""

from analyzer import paths
from analyzer.evidence.effects import Action, Doubt, Effect, Outcome, Reach, Write
from analyzer.evidence.weakening import weakening
from analyzer.stream.events import Json, ToolResult
from analyzer.stream.fields import string

EDIT_TOOLS = frozenset({"Edit", "MultiEdit", "Write", "NotebookEdit"})


def edit_effect(name: str, arguments: Json, result: ToolResult | None, cwd: str | None, *, keeps_text: bool) -> Effect:
    detail = result.detail if result else {}
    spellings = (detail.get("filePath"), *map(arguments.get, ("file_path", "notebook_path", "path")))
    path = next(filter(string, spellings), None)
    if path is None:
        failed = result is not None and result.is_error
        return Write("?", Outcome.FAILED) if failed else Doubt(f"a call of {name} that names no file", Reach.FILES)
    old, new = string(arguments.get("old_string")), string(arguments.get("new_string"))
    content, original = string(arguments.get("content")), string(detail.get("originalFile"))
    is_new = result is not None and (detail.get("type") == "create" or result.text.startswith("File created"))
    if result is None:
        outcome = Outcome.UNKNOWN
    elif result.is_error or detail.get("error"):
        outcome = Outcome.FAILED
    elif detail.get("staged"):
        outcome = Outcome.HELD
    elif not is_new and ((content is not None and content == original) or (old is not None and old == new)):
        outcome = Outcome.EMPTY
    else:
        outcome = Outcome.DONE
    return Write(
        paths.resolve(path, cwd),
        outcome,
        Action.CREATE if is_new else Action.EDIT,
        by_tool=True,
        swap=None if old is None or new is None else (hash(old), hash(new)),
        before=hash(original) if original else None,
        after=None if content is None else hash(content),
        text=(new if content is None else content) if keeps_text else None,
        weakens=weakening(path, old if content is None else original, new if content is None else content),
    )
