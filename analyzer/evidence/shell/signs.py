"""Finds the signs that an unknown program did some kind of work.

A failure that the log shows stands until a later call gives a sign of the same work. Closing a ticket with an unknown
program is no such sign, and neither is text that the program only echoes from its arguments.

A script of the project can do anything, unless its arguments and its output show that it did something else. An
installed program gives a sign only of the work that its arguments or its output name.
"""

from itertools import pairwise

from analyzer.common import paths
from analyzer.common.lazy import Pattern, Terms, words
from analyzer.common.long_text import both_ends
from analyzer.evidence.effects import Doubt, Reach
from analyzer.evidence.shell.arguments import has_suffix
from analyzer.evidence.shell.steps import UNKNOWN, Step, locate

_AGENTS = words("claude codex gemini opencode aider amp cursor-agent goose qwen copilot")
_RUN_THE_PROJECT = words(
    """bash sh zsh dash source . eval python python3 py node bun deno tsx ts-node ruby perl php java
    npm pnpm yarn make gmake just task rake composer gradle gradlew mvn mvnw turbo nx poe mise tox nox uv poetry
    pipenv bundle pre-commit lefthook xargs git pwsh powershell"""
)
# These run the project's code only with a subcommand such as `run`. Their other subcommands are installed programs.
_TOOLCHAINS = words("go cargo dotnet swift")
_RUNNING = words("run generate xtask make script")
_INSTALLED = Pattern(r"venv/bin/|node_modules/\.bin/|vendor/bin/")
_PREFIXES = words("env sudo time nohup timeout exec command nice")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1", ".bat", ".cmd")
_TAKES_A_COMMAND = words("-c -lc -e --run --command --eval exec")
_ONLY_READS = words(
    "show list ls view get status stats search find log logs help info ready cat describe query version"
)
_SERVES = words("dev start serve server preview watch")
_BY_ARGUMENT = {
    Reach.FILES: Pattern(
        r"(?<![a-z])(?:fix|autofix|gen|generate|codegen|codemod|patch|migrat|write|rewrite|replace|refactor|apply"
        r"|scaffold|in-?place|edit-?file)"
    ),
    Reach.TESTS: Pattern(
        r"test|(?<![a-z])(?:specs?|jest|check|verify|validate|ci|lint|build|e2e|accept|smoke)(?![a-z])"
    ),
    Reach.COMMIT: Pattern(r"commit|(?<![a-z])(?:release|ship|land|save|checkpoint|snapshot-?work|describe)(?![a-z])"),
    Reach.PUSH: Pattern(r"push|(?<![a-z])(?:release|ship|land|publish|submit|upload)(?![a-z])"),
    Reach.ERRAND: Pattern(r"(?<![a-z])(?:release|deploy|publish|submit|post|comments?|issues?|create|pr|mr|merge|api)"),
}
_BY_OUTPUT = {
    Reach.TESTS: (
        Terms("test|spec|suite|check", after=r"s?\b[^\n]{0,40}\b(?:pass|ok\b|succe)"),
        Terms("pass", r"\b", r"ed\b|[ :]+\w"),
        Terms(": pass", after=r"\b"),
    ),
    Reach.COMMIT: (
        Terms("committed|committing|created commit|new commit", r"\b", r"\b"),
        Terms("] ", r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}"),
    ),
    Reach.PUSH: (
        Terms("pushed|pushing", r"\b", r"\b"),
        Terms("..", after=r"(?<=[0-9a-f]{7}\.\.)[0-9a-f]{7}"),
        Terms("[new branch]"),
    ),
    Reach.ERRAND: (Terms("http://|https://"), Terms("posted|deployed|published|merged", r"\b", r"\b")),
}
_FORMATS = Pattern(r"fmt|format|lint|prettier|ruff|black|isort|clippy|biome|rubocop")
_NEVER_STARTED = Pattern(r"sh: (?:line \d+: )?\S+: (?:command not found|No such file|not found|Permission denied)")
_WROTE = Pattern(r"\b(?:wrote|writ(?:ten|ing)|rewr|updat|patch|replac|fix|chang|modif|generat|sav|appl|creat|edit)")
_FILE = Pattern(r"(?<![\w./-])[\w./-]{1,200}\.[a-z]{1,6}(?![\w/])")
_OUTPUT_CHARS = 2000  # This much of each end of the output is read.
_TELLING_OUTPUT = 40  # Shorter output, such as "done", does not show what a script did.
_MOST_NAMED = 20


def with_signs(doubt: Doubt, step: Step, output: str, home: str | None, *, has_failed: bool) -> Doubt:
    """Return the doubt about a step, with the kinds of work that the step gives a sign of."""
    if doubt.reach is Reach.FILES and not doubt.is_edit:  # A formatter changes files, and does no other work.
        return doubt._replace(signs=Reach(0)) if _FORMATS.search(" ".join(step.words[:8])[:300]) else doubt
    if doubt.reach is not Reach.ALL or doubt.scope is not None:
        return doubt
    line = [word for word in step.words if "=" not in word.partition(" ")[0] or word.startswith("-")]
    while line[1:] and (line[0] in _PREFIXES or line[0][:1] == "-" or line[0][:1].isdigit()):
        line = line[1:]
    if not line or UNKNOWN in line[0] or paths.basename(line[0]) in _AGENTS:
        return doubt
    is_project = _is_the_projects(line, step.cwd, home)
    code = [word for before, word in pairwise(line) if before in _TAKES_A_COMMAND and " " in word]
    code += [step.stdin] if step.stdin and is_project else []
    plain = [word for word in line if " " not in word]
    if has_failed and _NEVER_STARTED.search(output[:_OUTPUT_CHARS]):
        return doubt._replace(signs=Reach(0))
    if not is_project and (has_failed or not _ONLY_READS.isdisjoint(plain[1:3])):
        return doubt._replace(signs=Reach(0))
    arguments = " ".join([paths.basename(plain[0]), *_without_inputs(plain[1:]), *code] if plain else code).lower()
    printed = _without_echoes(output, line)
    if is_project and not _did_something_else(plain, code, printed, step):
        return doubt
    lowered = printed.lower()
    signs = Reach(sum(reach for reach, pattern in _BY_ARGUMENT.items() if pattern.search(arguments)))
    signs |= Reach(sum(reach for reach, patterns in _BY_OUTPUT.items() if any(one.find(lowered) for one in patterns)))
    if is_project and code:  # Inline code that writes has a doubt of its own, and its words say little.
        signs &= ~Reach.FILES
    if is_project and any(_tells_of_writing(told) for told in lowered.split("\n")):
        signs |= Reach.FILES
    return doubt._replace(signs=signs, named=_files_named(plain, code, printed, step.cwd))


def _is_the_projects(line: list[str], cwd: str | None, home: str | None) -> bool:
    program = line[0]
    if paths.basename(program) in _TOOLCHAINS:
        return not _RUNNING.isdisjoint(line[1:4])
    if paths.basename(program).rstrip("0123456789.") in _RUN_THE_PROJECT or program in _RUN_THE_PROJECT:
        return True
    is_path = ("/" in program or "\\" in program) and not _INSTALLED.search(program)
    return program.endswith(_SCRIPT_SUFFIXES) or (is_path and ("/bin/" not in program or _is_near(program, cwd, home)))


def _is_near(program: str, cwd: str | None, home: str | None) -> bool:
    return not paths.is_absolute(program) or bool(home and paths.is_inside(locate(program, cwd), home))


def _did_something_else(plain: list[str], code: list[str], printed: str, step: Step) -> bool:
    """Return whether the step starts a server, or is a script that takes arguments and reports what it found."""
    if not _SERVES.isdisjoint(paths.basename(word) for word in plain[:3]):
        return True
    operands = [word for word in plain[1:] if word != "run"][paths.basename("".join(plain[:1])) in _RUN_THE_PROJECT :]
    return bool(operands or code) and (len(printed) >= _TELLING_OUTPUT or not step.reports_status)


def _tells_of_writing(line: str) -> bool:
    """Return whether a line tells of writing and names no file, as "Updated 3 files" does. Comments do not."""
    return bool(_WROTE.search(line)) and not _FILE.search(line) and not line.lstrip("+- ").startswith(("#", "//"))


def _without_inputs(arguments: list[str]) -> list[str]:
    """Drop the file names after `--`. They are inputs of the program that is run, and say nothing of the work."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [word for at, word in enumerate(arguments) if at < end or not has_suffix(word)]


def _without_echoes(output: str, line: list[str]) -> str:
    text = both_ends(output, _OUTPUT_CHARS)
    for prose in (word for word in line[:50] if " " in word):
        for part in prose.replace(UNKNOWN, "\n").split("\n", 50):
            text = text.replace(part.strip(), "") if len(part) > 8 else text
    return text.removeprefix("Exit code").strip()


def _files_named(plain: list[str], code: list[str], printed: str, cwd: str | None) -> tuple[str, ...]:
    """The files among its arguments, and those that its output says were written."""
    told = (line for line in printed.split("\n") if "." in line and _WROTE.search(line.lower()))
    names = [word.rpartition("=")[2] for word in plain[1:] if has_suffix(word) and "://" not in word]
    names += [name for text in (*code, *told) for name in _FILE.findall(text[:_OUTPUT_CHARS])]
    return tuple(dict.fromkeys(locate(name, cwd if "/" in name else None) for name in names[:_MOST_NAMED]))
