"""Codex's shell commands: how they are wrapped, and how their endings are worded."""

import shlex

import orjson

from analyzer.common.lazy import Pattern
from analyzer.common.paths import resolve
from analyzer.logs.fields import integer, items, mapping, string
from analyzer.sources.calls import Command, Edit, Observed
from analyzer.sources.patches import files_of_patch

_WRAPPER = Pattern(
    r"""(?i)(?:["'][^"'\n]{0,200}[/\\]|\S{0,200}[/\\]|["'])?(?:(?:ba|z|da)?sh|(pwsh|powershell))(?:\.exe)?["']?"""
    r"(?: -\w{1,20}){0,3}? -(?:l?c|command) "
)
_PIECE = Pattern(r"""(?s)'([^']*+)'|"((?:[^"\\]++|\\.)*+)"|\\(.)|([^\s'"\\]++)""")
_ESCAPE = Pattern(r"""\\([$`"\\])""")
_PATCH_ALONE = Pattern(r"\s*(?:cd (\S{1,400}) && )?apply_?patch\s")
_HEADER = Pattern(
    r"^(?:(?:Exit code:|Process exited with code) (-?\d{1,9})|Process running with session ID (\w{1,40}))$"
)
_PATCHED = Pattern(r"^Success\. Updated the following files:\n((?:[AMD] .+\n?)+)")
_LONGEST_HEADER = 400


def command_of(value: object, directory: str | None = None) -> Command:
    """`value` is a list of arguments, or those joined and quoted. Most often they start a shell with one script."""
    text = value if type(value) is str else shlex.join(filter(string, items(value)))
    if not (wrapper := _WRAPPER.match(text)):
        return Command(text, directory=directory)
    script = text[wrapper.end() :]
    return Command(_one_word(script) or script, is_powershell=bool(wrapper[1]), directory=directory)


def _one_word(text: str) -> str | None:
    """The text without its quotes, if a shell would read it as one word. Old CLIs did not quote the script."""
    pieces, at = [], 0
    while piece := _PIECE.match(text, at):
        pieces.append(_ESCAPE.sub(r"\1", piece[2]) if piece[2] else piece[1] or piece[3] or piece[4] or "")
        at = piece.end()
    return "".join(pieces) if at == len(text) else None


def as_patch(command: Command) -> Edit | None:
    """Return the edit if the command only applies a patch, which Codex then does itself."""
    opening = _PATCH_ALONE.match(command.text)
    before, ending, rest = command.text.partition("*** End Patch")
    if not (opening and ending) or len(rest.strip("\n'\" ").split()) > 1:
        return None
    patch = before if "<<" in before.partition("\n")[0] else _one_word(command.text[opening.end() :]) or before
    folder = resolve(opening[1].strip("'\""), command.directory) if opening[1] else command.directory
    files = files_of_patch(patch)
    return Edit(tuple(file._replace(path=resolve(file.path, folder)) for file in files))


def ended(command: Command, code: int | None, output: str) -> Command:
    """Complete a command with its exit code, and with the files that a patch in it changed.

    Codex gives the code -1 for a command that it killed.
    """
    if "apply_patch" in command.text and (lists := _PATCHED.findall(output)):
        listed = (line[2:] for found in lists for line in found.splitlines())
        command = command._replace(observed=Observed(tuple(resolve(path, command.directory) for path in listed)))
    return command if code is None or code == -1 else command.exited(code)


def read_output(text: str) -> tuple[int | None, str | None, str]:
    """From what the model was shown: the exit code, the id of a process that still runs, and the output itself."""
    if text.startswith("{"):
        try:
            wrapped = mapping(orjson.loads(text))
        except orjson.JSONDecodeError:
            wrapped = {}
        if (output := string(wrapped.get("output"))) is not None:
            return integer(mapping(wrapped.get("metadata") or wrapped).get("exit_code")), None, output
    if not (header := _HEADER.search(text, 0, _LONGEST_HEADER)):
        return None, None, text
    return int(header[1]) if header[1] else None, header[2], text.partition("\nOutput:\n")[2]
