"""Splits the words of a simple command into flags and operands."""

import re
from collections.abc import Collection
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.common.paths import basename, is_glob
from analyzer.evidence.effects import Action, Doubt, Effect, Reach, Replacement, Write
from analyzer.evidence.shell.steps import UNKNOWN, locate

LABEL_CHARS = 200
_SUBSTITUTION = Pattern(r"(?<![a-z])s([/|#,@!:])(?P<old>(?:\\.|(?!\1)[^\\])*+)\1(?P<new>(?:\\.|(?!\1)[^\\])*+)\1")
_NOT_LITERAL = Pattern(r"\\[\dnt]|\$\{?\d\}?|(?<!\\)&|[\0\n]")
_NOT_LITERAL_IN_PATTERN = Pattern(r"\\[^./-]|\[[^\]]{0,100}\]|.[*+?]|(?<!\\)[$^(){}|]")
_SPECIAL = re.compile(r"""[\s&;|<'"`]""")


class Invocation(NamedTuple):
    program: str  # The program's name, without its folder or version.
    arguments: list[str]
    cwd: str | None
    stdin: str | None = None

    @property
    def label(self) -> str:
        """The command, shortened for display. It is never cut inside a word, so masking can still find a secret."""
        label = self.program[:LABEL_CHARS]
        for word in map(_quoted, self.arguments[:20]):
            if len(label) + len(word) >= LABEL_CHARS:
                label += " …"
                break
            label += f" {word}"
        return label.replace(UNKNOWN, "…")

    def operands(self, value_flags: Collection[str] = ()) -> list[str]:
        found: list[str] = []
        words = iter(self.arguments)
        for word in words:
            if word == "--":
                found += words
            elif word in value_flags:
                next(words, None)
            elif word and not word.startswith("-"):
                found.append(word)
        return found

    def has(self, *flags: str) -> bool:
        return any(word.partition("=")[0] in flags for word in self.arguments)

    def has_letter(self, letter: str) -> bool:
        """Whether a short flag is given, alone or in a cluster such as `-rf`."""
        return any(word[:1] == "-" and word[1:].isalpha() and letter in word for word in self.arguments)

    def value(self, *flags: str) -> str | None:
        for word, following in zip(self.arguments, [*self.arguments[1:], None], strict=False):
            name, equals, attached = word.partition("=")
            if name in flags:
                return attached if equals else following
        return None

    def write(self, word: str, action: Action = Action.EDIT) -> Effect:
        """Return a write to the path that a word names, or a doubt if it is a glob or has an unknown part."""
        path = locate(word, self.cwd)
        if is_glob(path):
            return Doubt(f"`{self.label}`", Reach.FILES, (path,), is_edit=action is not Action.DELETE)
        return Write(path, action=action)

    def replace_in(self, word: str, script: str = "", report: str | None = None) -> Effect:
        """Return the write of a search and replace, which may have matched nothing.

        `script` is in the syntax of sed, and says what new text to expect.
        """
        effect, blind = self.write(word), _replacement(script)._replace(report=report)
        if isinstance(effect, Write):
            return effect._replace(blind=blind, text=blind.new)
        return effect._replace(blind=blind) if isinstance(effect, Doubt) else effect

    def doubt(self, reach: Reach = Reach.ALL, scope: tuple[str, ...] | None = None) -> Doubt:
        return Doubt(f"`{self.label}`", reach, scope)

    def below(self, word: str) -> str:
        """A glob of everything in a folder."""
        return locate(word, self.cwd).removesuffix("/...").removesuffix(".").rstrip("/") + "/*"


def _replacement(script: str) -> Replacement:
    """Return the longest literal part of each side of a substitution that is not also in the other side."""
    if (found := _SUBSTITUTION.search(script[:2000])) is None:
        return Replacement()

    def longest(pieces: list[str], other_side: str) -> str | None:
        texts = (piece.replace("\\", "").strip() for piece in pieces)
        other = other_side.replace("\\", "")
        return max((text for text in texts if len(text) > 1 and text not in other), key=len, default=None)

    old, new = found["old"], found["new"]
    return Replacement(longest(_NOT_LITERAL_IN_PATTERN.split(old), new), longest(_NOT_LITERAL.split(new), old))


def needs_quotes(word: str) -> bool:
    return _SPECIAL.search(word) is not None


def _quoted(word: str) -> str:
    if not needs_quotes(word):
        return word
    name, equals, value = word.partition("=")
    head, rest = (name + equals, value) if equals and not needs_quotes(name) else ("", word)
    quote = '"' if "'" in rest else "'"
    return f"{head}{quote}{rest}{quote}"


def has_suffix(word: str) -> bool:
    """Whether a word looks like a file rather than a folder."""
    stem, _, suffix = basename(word).rpartition(".")
    return bool(stem) and suffix.isalnum()
