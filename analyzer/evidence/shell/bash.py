"""Parses a bash command with tree-sitter, and turns it into a list of steps."""

import re
from collections.abc import Callable

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from analyzer.common import paths
from analyzer.common.paths import is_glob
from analyzer.evidence.shell.steps import UNKNOWN, Link, Step, UnreadableError, locate

MAX_COMMAND_CHARS = 1_000_000
_MOST_PIPES = 500  # The parser's time grows with the square of a pipeline's length.
_LONG_COMMAND = 8192
_MOST_READINGS = 50
_MOST_STEPS = 2000
_MOST_ROUNDS = 30  # The limit for a loop over a list of words.
_LONGEST_VALUE = 4096  # `a=$a$a`, repeated, would double without end.
_PARSER = Parser(Language(tree_sitter_bash.language()))
_LINKS = {"&&": Link.AND, "||": Link.OR, "|": Link.PIPE, "|&": Link.PIPE}
_WRITING_REDIRECTS = frozenset({">", ">>", "&>", "&>>", ">|", ">&"})
_BRANCHES = frozenset({"if_statement", "case_statement", "while_statement", "c_style_for_statement"})
_GROUPS = _BRANCHES | {"subshell", "compound_statement", "for_statement"}
_SUBSTITUTIONS = frozenset({"command_substitution", "process_substitution"})
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_REDACTED_FOLDER = re.compile(r"<(\w{1,30})>(?=/)")  # `<home>/x` is a path, not two redirects.
_QUOTED_ESCAPE = re.compile(r'\\([$`"\\])')
_BRACES = re.compile(r"\{([\w./-]*+(?:,[\w./-]*+)++)\}")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


def parse_bash(command: str, cwd: str | None, home: str | None) -> tuple[list[Step], str | None]:
    """Return the steps, and the directory that the shell is left in."""
    if len(command) > MAX_COMMAND_CHARS or (command.count("|") > _MOST_PIPES and _pipes(command) > _MOST_PIPES):
        raise UnreadableError
    if ">/" in command:
        command = _REDACTED_FOLDER.sub(r"‹\1›", command)
    source = command.encode()
    if len(source) > _LONG_COMMAND and _is_reread_without_end(source):
        raise UnreadableError
    root = _PARSER.parse(source).root_node
    if root.has_error:
        raise UnreadableError
    walker = _Walker(cwd, home)
    try:
        walker.walk(root)
    except RecursionError:
        raise UnreadableError from None
    return walker.steps, walker.cwd


def _is_reread_without_end(source: bytes) -> bool:
    """Return whether parsing this source would take far too long.

    The parser recovers from some errors, such as a run of `<`, by reading the rest again at every byte.
    """
    budget = _MOST_READINGS * len(source)

    def read(offset: int, _point: object) -> bytes:
        nonlocal budget
        chunk = source[offset : offset + 256] if budget > 0 else b""
        budget -= len(chunk)
        return chunk

    _PARSER.parse(read)
    return budget <= 0


def _pipes(command: str) -> int:
    """Count the pipes in a command, leaving out the rows of Markdown tables in a here-document."""
    return sum(line.count("|") for line in command.split("\n") if not (line.startswith("|") and line.endswith("|")))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _braces_expanded(word: str) -> list[str]:
    found = _BRACES.search(word) if len(word) < _LONGEST_VALUE else None
    return [word[: found.start()] + part + word[found.end() :] for part in found[1].split(",")] if found else [word]


def _runs_something(node: Node) -> bool:
    text = node.text or b""
    return b"(" in text or b"`" in text


class _Walker:
    def __init__(self, cwd: str | None, home: str | None) -> None:
        self.steps: list[Step] = []
        self.cwd = cwd
        self._home = home or UNKNOWN
        self._link = Link.THEN
        self._is_optional = False
        self._functions: set[str] = set()
        self._variables = {"HOME": "~", "TMPDIR": "/tmp", "RUNNER_TEMP": "/tmp", "CLAUDE_PROJECT_DIR": self._home}
        self._budget = _MOST_STEPS * 10

    def walk(self, node: Node) -> None:
        self._budget -= 1
        if self._budget < 0 or len(self.steps) > _MOST_STEPS:
            raise UnreadableError
        kind = node.type
        if visit := _VISITS.get(kind):
            visit(self, node)
        elif kind in _BRANCHES:
            self._optionally(node)
        else:
            self._children(node)

    def _children(self, node: Node) -> None:
        self._each(node.children)

    def _each(self, nodes: list[Node]) -> None:
        for child in nodes:
            if child.is_named:
                self.walk(child)
            elif link := _LINKS.get(child.type):
                self._link = link
            elif child.type == "&" and self.steps:
                self.steps[-1].reports_status = False

    def _optionally(self, node: Node) -> None:
        was_optional, self._is_optional = self._is_optional, True
        self._children(node)
        self._is_optional = was_optional

    def _add(self, words: list[str]) -> Step:
        step = Step(words, self._link, self.cwd, is_optional=self._is_optional)
        self.steps.append(step)
        self._link = Link.THEN
        return step

    def _command(self, node: Node) -> None:
        words: list[str] = []
        redirects = []
        for child in node.children:
            kind = child.type
            if kind == "command_name":
                words.append(self._word(child.children[0]))
            elif kind == "variable_assignment":
                self._substitutions(child)
            elif kind.endswith("_redirect"):
                redirects.append(child)
            elif kind == "concatenation":
                words += _braces_expanded(self._word(child))
            else:
                words.append(self._word(child))
        if words and words[0] in self._functions:
            words = [":"]  # Its body has been walked.
        step = self._add(words)
        if words[:1] in (["echo"], ["printf"], ["exit"]):
            step.source = _text(node)
        for redirect in redirects:
            self._redirect(redirect, step)
        if words[:1] in (["cd"], ["pushd"], ["popd"]):
            self._change_directory(words)

    def _change_directory(self, words: list[str]) -> None:
        target = words[-1] if len(words) > 1 else "~" if words[0] == "cd" else "-"
        path = locate(target, self.cwd)
        is_known = target != "-" and (not is_glob(path) or path.startswith("/tmp/"))
        self.cwd = path.replace("*", "tmp") if is_known and (self.cwd or paths.is_absolute(path)) else None

    def _chain(self, node: Node) -> None:
        """Walk a chain of commands. The grammar nests it one level for each `&&` and redirect, so this uses a loop,
        where recursion could overflow the stack.
        """
        count, levels = len(self.steps), []
        while node.type in ("list", "redirected_statement"):
            levels.append(node)
            node = node.children[0]
        if not node.type.endswith("_redirect"):
            self.walk(node)
        for level in reversed(levels):
            children = level.children
            if level.type == "list":
                self._each(children[1:])
                continue
            # The grammar attaches a redirect to a whole list or pipeline, but it belongs to the last command.
            step = self.steps[-1] if len(self.steps) > count else self._add([":"])
            for child in children if children[0].type.endswith("_redirect") else children[1:]:
                self._redirect(child, step)

    def _redirect(self, node: Node, step: Step) -> None:
        if node.type == "file_redirect":
            parts = [child for child in node.children if child.type != "file_descriptor"]
            words = [self._word(child) for child in parts[1:]]
            if words and parts[0].type in _WRITING_REDIRECTS and not (words[0].isdigit() or words[0] == "-"):
                step.outputs.append(words[0])
                is_errors = _text(node).startswith("2")
                step.hides_output |= not is_errors
                step.hides_errors |= is_errors or parts[0].type.startswith("&")
            step.words += words[1:]
        elif node.type == "herestring_redirect":
            step.stdin = self._word(node.children[-1])
        elif node.type == "heredoc_redirect":
            self._heredoc(node, step)

    def _heredoc(self, node: Node, step: Step) -> None:
        """Walk a here-document. Its node also holds the rest of the opening line, such as `| tee f` or `&& make`."""
        for child in node.children:
            kind = child.type
            if kind == "heredoc_body":
                step.stdin = _text(child)
                self._substitutions(child)
            elif kind.endswith("_redirect"):
                self._redirect(child, step)
            elif kind in _LINKS:
                self._link = _LINKS[kind]
            elif kind in ("word", "string", "raw_string", "concatenation", "number"):
                step.words.append(self._word(child))
            elif child.is_named and not kind.startswith("heredoc_"):
                self.walk(child)

    def _subshell(self, node: Node) -> None:
        cwd = self.cwd
        self._children(node)
        self.cwd = cwd

    def _substitution(self, node: Node) -> None:
        link, count = self._link, len(self.steps)
        self._link = Link.AND if link is Link.AND else Link.THEN
        self._subshell(node)
        for step in self.steps[count:]:
            step.reports_status = False
            step.is_captured = True
        self._link = link

    def _pipeline(self, node: Node) -> None:
        """Walk a pipeline. A pipe after a group or a loop hides all its exit codes, and filters all its output."""
        first, *rest = node.children
        count = len(self.steps)
        self.walk(first)
        body = first.children[0] if first.type == "redirected_statement" else first
        if body.type in _GROUPS:
            for later, step in enumerate(reversed(self.steps[count:])):
                if later and not step.piped_with and self.steps[-later].link is not Link.PIPE:
                    step.piped_with, step.reports_status = later, False
        self._each(rest)

    def _substitutions(self, node: Node) -> None:
        if node.type in _SUBSTITUTIONS:
            self._substitution(node)
        elif node.child_count and _runs_something(node):
            for child in node.named_children:
                self._substitutions(child)

    def _negated(self, node: Node) -> None:
        self._children(node)
        if self.steps:
            self.steps[-1].reports_status = False

    def _test(self, node: Node) -> None:
        self._substitutions(node)
        self._add(["test"])

    def _assignment(self, node: Node) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        text = self._word(value) if value else ""
        if name:
            is_known = not self._is_optional and len(text) < _LONGEST_VALUE
            self._variables[_text(name)] = text if is_known or text.startswith("/tmp/") else UNKNOWN
        self._add([":"]).source = _text(node)[:_LONGEST_VALUE]

    def _function(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name and body:
            self._functions.add(_text(name))
            cwd = self.cwd
            self._optionally(body)
            self.cwd = cwd

    def _loop(self, node: Node) -> None:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        values = [self._word(value) for value in node.children_by_field_name("value")]
        if variable and body:
            for value in values if 0 < len(values) <= _MOST_ROUNDS else [UNKNOWN]:
                self._variables[_text(variable)] = value
                count = len(self.steps)
                self.walk(body)
                if UNKNOWN in value or is_glob(value):
                    for step in self.steps[count:]:
                        step.is_repeated = True

    def _word(self, node: Node) -> str:
        kind = node.type
        if kind == "word" or kind == "number":
            text = _text(node)
            return _ESCAPE.sub(r"\1", text) if "\\" in text else text
        if kind == "raw_string":
            return _text(node)[1:-1]
        if kind == "string":
            return self._string(node)
        if kind == "concatenation":
            return "".join(map(self._word, node.children))
        if kind == "ansi_c_string":
            return _text(node)[2:-1]
        if kind in ("simple_expansion", "expansion") and (name := _VARIABLE.fullmatch(_text(node).strip())):
            return (self.cwd or UNKNOWN) if name[1] == "PWD" else self._variables.get(name[1], UNKNOWN)
        if not node.is_named:  # The grammar splits some expansions, leaving a lone "$".
            return UNKNOWN if kind == "$" else _text(node)
        count = len(self.steps)
        self._substitutions(node)
        if len(self.steps) == count + 1 and self.steps[-1].words == ["cat"] and self.steps[-1].stdin:
            return self.steps[-1].stdin  # "$(cat <<EOF … EOF)"
        return self._printed(_text(node)[:80]) if kind == "command_substitution" else UNKNOWN

    def _string(self, node: Node) -> str:
        """Return a string's value. Only its expansions are read from the tree, which omits some white space."""
        text, start, done = node.text or b"", node.start_byte, 1
        parts = []
        if b"$" in text or b"`" in text:
            for child in node.named_children:
                if child.type != "string_content":
                    parts += [text[done : child.start_byte - start].decode(errors="replace"), self._word(child)]
                    done = child.end_byte - start
        parts.append(text[done:-1].decode(errors="replace"))
        value = "".join(parts)
        return _QUOTED_ESCAPE.sub(r"\1", value) if "\\" in value else value

    def _printed(self, substitution: str) -> str:
        command = substitution.strip("$()` ")
        if command.startswith("mktemp"):
            return f"/tmp/{UNKNOWN}"
        if command == "pwd":
            return self.cwd or UNKNOWN
        return self._home if command == "git rev-parse --show-toplevel" else UNKNOWN


_VISITS: dict[str, Callable[[_Walker, Node], None]] = {
    "command": _Walker._command,
    "list": _Walker._chain,
    "redirected_statement": _Walker._chain,
    "pipeline": _Walker._pipeline,
    "subshell": _Walker._subshell,
    "command_substitution": _Walker._substitution,
    "process_substitution": _Walker._substitution,
    "negated_command": _Walker._negated,
    "test_command": _Walker._test,
    "variable_assignment": _Walker._assignment,
    "function_definition": _Walker._function,
    "for_statement": _Walker._loop,
}
