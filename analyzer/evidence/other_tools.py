"""MCP and unknown tools, judged by their name and input."""

from fnmatch import fnmatchcase

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.common.settings import Settings
from analyzer.common.work import ERRANDS, Work
from analyzer.evidence.effects import (
    Action,
    Attempt,
    Doubt,
    Effect,
    Outcome,
    Posted,
    Reach,
    Write,
)
from analyzer.logs.fields import Json, items, mapping, string
from analyzer.sources.calls import ForgeCommit, Kind, Telling
from analyzer.sources.events import ToolResult, ToolUse

ACTING_KINDS = frozenset({Kind.EDIT, Kind.SHELL, Kind.OTHER})
_READING = frozenset(
    """get list read search find query fetch view show describe explore lookup resolve inspect status info stat
    count grep glob tree diff log callers callees impact references definition hover diagnostics symbols overview
    think thinking sequentialthinking docs context ask analyze navigate snapshot screenshot click wait""".split()
)
_FETCHING = frozenset({"get", "list", "read", "search", "find", "fetch", "show"})
_WRITING = frozenset(
    """write edit create update replace insert delete remove move rename patch apply append save add set put post
    push commit merge upload modify format fix generate refactor copy send submit close transition""".split()
)
_RUNNING = frozenset("run exec execute eval evaluate invoke call shell command terminal script".split())
_NOT_FILES = frozenset(
    """issue issues comment comments label labels review ticket message page event email milestone reaction card
    task entities entity relations observations memory request pr""".split()
)
# The first row whose verbs and nouns are in the tool's name applies.
_ERRANDS: tuple[tuple[Work, set[str], set[str]], ...] = (
    (Work.COMMENT, {"add", "create", "post", "submit", "update", "reply", "save", "write"}, {"comment", "review"}),
    (Work.PULL_REQUEST, {"create"}, {"pull", "pr", "merge"}),
    (Work.MERGE, {"merge"}, {"pull", "pr", "request"}),
    (Work.ISSUE, {"create", "write", "save"}, {"issue", "ticket"}),
    (Work.RELEASE, {"create", "publish"}, {"release"}),
    (Work.DEPLOYMENT, set(), {"deploy", "deployment"}),
)
_PATH_KEYS = ("path", "file_path", "filePath", "relative_path", "pathInProject", "file", "filename", "destination")
_WORD = Pattern(r"[A-Z]?[a-z]+|[A-Z]+")


def may_act(name: str, kind: Kind, settings: Settings) -> bool:
    """Return whether a call of this tool could change a file or run something, whatever its input."""
    effects = tool_effects(ToolUse(0, None, "", name, kind, None, "", {}), None, None, settings)
    return any(not (isinstance(effect, Attempt) and effect.work in ERRANDS) for effect in effects)


def tool_effects(use: ToolUse, result: ToolResult | None, cwd: str | None, settings: Settings) -> list[Effect]:
    name, arguments = use.name, use.input
    if use.kind not in ACTING_KINDS or _listed(name, settings.read_only_tools):
        return []
    words = _words_of(name)
    outcome = Outcome.UNKNOWN if result is None else Outcome.FAILED if result.is_error else Outcome.DONE
    is_writer = _listed(name, settings.writing_tools)
    if _listed(name, settings.test_tools) or ("run" in words and words & {"test", "tests"}):
        from analyzer.evidence.checks.result import result_of_tool  # Few runs need the catalogue of runners for this.

        return [result_of_tool(Attempt(Work.TESTS, name, outcome, is_inferred=True), result.text if result else "")]
    if (
        not is_writer
        and not words & (_WRITING | _RUNNING)
        and (seen := _looking(name, words, arguments, result)) is not None
    ):
        return seen
    if not is_writer and (errand := _errand(words)):
        return _errand_effects(Attempt(errand, name, outcome), use)
    return _writing(use, words, outcome, cwd, is_writer=is_writer)


def _words_of(name: str) -> set[str]:
    spelt = [word.lower() for word in _WORD.findall(name.rpartition("__")[2][:200])]
    verb = next((word for word in spelt if word in _FETCHING | _WRITING | _RUNNING), "")
    if verb in _FETCHING and {"and", "or", "replace"}.isdisjoint(spelt):  # In get_commit, "commit" is a noun.
        return set(spelt) - _WRITING - _RUNNING
    return set(spelt)


def _errand_effects(attempt: Attempt, use: ToolUse) -> list[Effect]:
    body = string(use.input.get("body")) if attempt.work in (Work.COMMENT, Work.PULL_REQUEST) else None
    is_posted = attempt.outcome is Outcome.DONE and not isinstance(use.action, Telling)  # That is judged as an answer.
    return [attempt, Posted(body)] if body and is_posted else [attempt]


def _writing(use: ToolUse, words: set[str], outcome: Outcome, cwd: str | None, *, is_writer: bool) -> list[Effect]:
    name, arguments = use.name, use.input
    if words & {"commit", "push"} or {"repo", "branch"} <= arguments.keys() or isinstance(use.action, ForgeCommit):
        return _git_effects(use, words, outcome, cwd)
    path = next(filter(string, map(arguments.get, _PATH_KEYS)), None)
    if path and (is_writer or (words & _WRITING and not words & _RUNNING)):
        return _file_effects(name, words, arguments, Write(paths.resolve(path, cwd), outcome))
    runs_code = words & _RUNNING or "command" in arguments or "code" in arguments
    signs = Reach.ALL if runs_code else Reach.FILES if is_writer or words & _WRITING else Reach(0)
    return [Doubt(f"the tool {name}", is_edit=is_writer and outcome is Outcome.DONE, signs=signs)]


def _looking(name: str, words: set[str], arguments: Json, result: ToolResult | None) -> list[Effect] | None:
    """Return the effects of a tool that only reads, or None if it may do more."""
    if words & {"checks", "workflow", "pipeline", "job", "test", "tests", "ci"}:
        from analyzer.evidence.checks.ci import result_of_ci  # This too loads the catalogue of runners.

        seen = result_of_ci(Attempt(Work.CI, name, Outcome.UNKNOWN, is_inferred=True), result.text if result else "")
        return [seen, Doubt(f"CI results read with {name}", Reach.TESTS)]
    if words & {"diagnostics", "problems"}:
        return [Attempt(work, name, Outcome.UNKNOWN) for work in (Work.TYPES, Work.LINT, Work.BUILD)]
    return [] if words & _READING and "command" not in arguments else None


def _errand(words: set[str]) -> Work | None:
    if words & _RUNNING or words & {"file", "files"}:
        return None
    fitting = (work for work, verbs, nouns in _ERRANDS if words & nouns and (not verbs or words & verbs))
    return next(fitting, Work.ERRAND if words & _NOT_FILES else None)


def _file_effects(name: str, words: set[str], arguments: Json, write: Write) -> list[Effect]:
    if arguments.get("dryRun") or arguments.get("dry_run") or words & {"directory", "folder"} == words - {"create"}:
        return []
    if words & {"rename", "refactor", "move"}:  # These also touch files that the input does not name.
        return [write, Doubt(f"the tool {name}", Reach.FILES)]
    return [write._replace(action=Action.DELETE) if words & {"delete", "remove"} and "file" in words else write]


def _git_effects(use: ToolUse, words: set[str], outcome: Outcome, cwd: str | None) -> list[Effect]:
    """A forge's API writes, commits and publishes in one step, and the local files stay as they were."""
    name, arguments = use.name, use.input
    if "repo" not in arguments and not isinstance(use.action, ForgeCommit):
        return [Attempt(Work.PUSH if "push" in words else Work.COMMIT, name, outcome)]
    published: list[Effect] = [Attempt(Work.COMMIT, name, outcome), Attempt(Work.PUSH, name, outcome)]
    if isinstance(use.action, ForgeCommit) and use.action.takes_local_files:
        return published
    named = [arguments.get("path"), *items(arguments.get("paths"))]
    named += [mapping(file).get("path") for file in items(arguments.get("files"))]
    action = Action.DELETE if "delete" in words else Action.EDIT
    writes: list[Effect] = [
        Write(paths.resolve(path, cwd), outcome, action, is_remote=True) for path in named if type(path) is str
    ]
    return [*(writes or [Doubt(f"the tool {name}", Reach.FILES, is_edit=outcome is Outcome.DONE)]), *published]


def _listed(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) or name.startswith(pattern + "__") for pattern in patterns)
