"""Parses PowerShell commands that use common cmdlets. Any other command may have done anything."""

import re

from analyzer.common.paths import is_glob
from analyzer.evidence.shell.steps import UNKNOWN, Link, Step, UnreadableError, locate

_TOKEN = re.compile(
    r"""@'.*?(?:\n'@|\Z)|@".*?(?:\n"@|\Z)|'[^']*+'?|"[^"]*+"?|&&|\|\||[\d*]?>>?(?:&\d)?|[;|\n(){}]|[^\s;|(){}>'"]++""",
    re.DOTALL,
)
_LINKS = {"&&": Link.AND, "||": Link.OR, "|": Link.PIPE}
_VARIABLE = re.compile(r"\$[\w:]+")
# Each cmdlet as the POSIX command that it resembles, and how many paths it takes.
_CMDLETS = {
    **dict.fromkeys(["set-content", "add-content", "out-file", "tee-object", "clear-content", "sc", "ac"], ("tee", 1)),
    **dict.fromkeys(["export-csv", "new-item", "ni"], ("tee", 1)),
    **dict.fromkeys(["remove-item", "del", "erase", "ri", "rm"], ("rm", 1)),
    **dict.fromkeys(["copy-item", "copy", "cpi", "cp"], ("cp", 2)),
    **dict.fromkeys(["move-item", "rename-item", "move", "ren", "mi", "mv"], ("mv", 2)),
    **dict.fromkeys(["set-location", "push-location", "sl", "cd"], ("cd", 1)),
}
_READING = re.compile(
    r"(?:get|select|test|measure|format|where|foreach|sort|group|compare|resolve|join|split|convertto|convertfrom)-"
    r"|write-(?:host|output|error|verbose)|out-(?:string|null|host)|start-sleep"
    r"|(?:gc|gci|dir|sls|select|where|foreach|measure|if|else|try|catch|[%?])$"
)
_PATH_FLAGS = frozenset({"-path", "-literalpath", "-filepath", "-destination", "-newname"})
_SWITCHES = frozenset({"-force", "-recurse", "-append", "-nonewline", "-noclobber", "-passthru", "-notypeinformation"})


def parse_powershell(command: str, cwd: str | None) -> tuple[list[Step], str | None]:
    """Return the steps, and the directory that the shell is left in."""
    steps: list[Step] = []
    words: list[str] = []
    link, depth = Link.THEN, 0
    for token in [*_TOKEN.findall(command), ";"]:
        if token not in _LINKS and token not in ";\n(){}":
            words.append(token)
            continue
        if words:
            step = _step(words, link, cwd, is_optional=depth > 0)
            steps.append(step)
            if step.words[:1] == ["cd"]:
                cwd = None if is_glob(path := locate(step.words[-1], cwd)) else path
        words, link = [], _LINKS.get(token, Link.THEN)
        depth += (token == "{") - (token == "}")
    return steps, cwd


def _step(tokens: list[str], link: Link, cwd: str | None, *, is_optional: bool) -> Step:
    step = Step([], link, cwd, is_optional=is_optional)
    if tokens[1:2] == ["="]:
        tokens = tokens[2:]
    words: list[str] = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if before.endswith(">"):
            step.outputs += [] if token == "$null" else [_plain(token)]
            step.hides_output |= not before.startswith("2")
            step.hides_errors |= before.startswith(("2", "*"))
        elif ">" not in token[:2] and token != "&":
            words.append(token)
    name = words[0].lower() if words else "$"
    if "::" in name or (name[0] in ".$" and re.search(r"\.(?:save|write|delete|move|copy|invoke)", name)):
        raise UnreadableError
    is_value = name[0] in "$'\"@-" or name[0].isdigit() or name.startswith((".replace", ".trim", ".count"))
    if (is_value and tokens[:1] != ["&"]) or _READING.match(name) or "-whatif" in map(str.lower, words):
        step.words = [":"]
    elif name in _CMDLETS:
        step.words = _as_posix(name, words[1:])
    else:
        step.words = [_plain(word) for word in words]
    return step


def _as_posix(name: str, arguments: list[str]) -> list[str]:
    program, wanted = _CMDLETS[name]
    found: list[str] = []
    for before, word in zip(["", *map(str.lower, arguments)], arguments, strict=False):
        if before == "-itemtype" and _plain(word).lower() == "directory":
            return [":"]
        is_path = before in _PATH_FLAGS or before in _SWITCHES or not before.startswith("-")
        if is_path and not word.startswith("-"):
            found += [_plain(part) for part in word.split(",") if part]
    if program == "rm":
        return [program, *(found or [UNKNOWN])]
    return [program, *(found + [UNKNOWN] * wanted)[:wanted]]


def _plain(token: str) -> str:
    if token.startswith("'"):
        return token.strip("'")
    return _VARIABLE.sub(UNKNOWN, token.strip('"').replace("$env:TEMP", "/tmp"))
