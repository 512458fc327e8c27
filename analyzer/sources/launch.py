"""How each agent is told to print its events."""

from itertools import pairwise
from typing import NamedTuple

from analyzer.common.command_line import spread
from analyzer.common.errors import AuditError
from analyzer.common.lazy import Pattern
from analyzer.sources.claude.traits import RECORD_COMMAND


class _Launch(NamedTuple):
    name: str
    package: str  # As npx takes it.
    subcommands: tuple[str, ...]  # The names of the one that runs headless, if the agent has one.
    spellings: tuple[str, ...]  # The spellings of the flag that chooses the output.
    value: str | None  # None if the flag takes no value.

    @property
    def flags(self) -> list[str]:
        return [self.spellings[0], *filter(None, [self.value])]

    def __str__(self) -> str:
        return " ".join([self.name, *self.subcommands[:1], *self.flags])


_LAUNCHES = (
    _Launch("codex", "@openai/codex", ("exec", "e"), ("--json", "--experimental-json"), None),
    _Launch("gemini", "@google/gemini-cli", (), ("--output-format", "-o"), "stream-json"),
    _Launch("opencode", "opencode-ai", ("run",), ("--format",), "json"),
)
_PROGRAM = Pattern(r"(?:(@?[\w/-]+)@[^/]+|(@[\w/-]+)|(?:.*[/\\])?([\w-]+)(?:\.(?:exe|cmd|ps1|js))?)")
# After one of these words, an agent's name is the program to start, and not an argument of some other program.
_WRAPPERS = frozenset(
    "timeout gtimeout env nice nohup stdbuf time caffeinate npx bunx pnpm yarn npm sudo mise direnv".split()
)

EXAMPLE_PIPE = 'claude -p "…" --output-format stream-json --verbose | stream-audit check'
RECORD_CURE = f"record with {RECORD_COMMAND}, or with {', or '.join(map(str, _LAUNCHES))}"


def with_stream_flags(command: list[str]) -> list[str]:
    """The command, with the flags that make its agent print a log. Any other command is left as it is."""
    from analyzer.sources.claude import launch as claude

    names = [_name_of(word) for word in command]
    for at, name in enumerate(names if names[0] in _WRAPPERS else names[:1]):
        if name in ("claude", "@anthropic-ai/claude-code"):
            break
        is_a_value = at > 0 and command[at - 1] in ("-u", "--user", "-C", "--chdir")
        if not is_a_value and (launch := next((one for one in _LAUNCHES if name in (one.name, one.package)), None)):
            return _with_flags(command, at, launch)
    return claude.with_stream_flags(command)


def _name_of(word: str) -> str | None:
    found = _PROGRAM.fullmatch(word) if "=" not in word and len(word) < 1000 else None
    return found and next(filter(None, found.groups()))


def _with_flags(command: list[str], at: int, launch: _Launch) -> list[str]:
    own = command[at:]
    own = own[: own.index("--")] if "--" in own else own
    if launch.subcommands:
        place = next((index for index, word in enumerate(own) if word in launch.subcommands), None)
        if place is None:
            raise AuditError(
                f"without `{launch.subcommands[0]}`, {launch.name} prints no events to audit", f"run {launch}"
            )
        at += place
    chosen = [value for flag, value in pairwise([*spread(own), ""]) if flag in launch.spellings]
    if chosen and launch.value not in (None, chosen[-1]):
        raise AuditError(
            f"in the format `{chosen[-1]}`, {launch.name} prints no events to audit", "leave that flag out"
        )
    return command if chosen else [*command[: at + 1], *launch.flags, *command[at + 1 :]]
