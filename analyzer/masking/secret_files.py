"""Files such as `.env`, in which any line may be a secret. Their contents are never shown, masked or not."""

from analyzer.common.lazy import Pattern, Terms

NOT_SHOWN = "[not shown, since the file may hold secrets]"
WITHHELD_COMMAND = "[not shown: a command that writes"  # The file's name and a bracket follow.

_NAME = (
    r"(?:\.env(?:[.-][\w.*-]{1,40}|rc|\*)?|(?!process\.|import\.meta\.)[\w.-]{1,60}\.(?:env|pem|p12|pfx|tfvars|tfstate)"
    r"|(?:server|client|private|master|secret|signing|production|tls|ssl|ca)\.key|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.(?:netrc|pgpass|npmrc|pypirc|htpasswd|git-credentials|dev\.vars)|(?<=\.aws/)credentials"
    r"|\.?(?:credentials|secrets?)\.(?:json|ya?ml|toml|ini))"
)
# A template holds no real value, and a source file such as .env.d.ts only declares the names.
_FILE = rf"(?<![\w.-]){_NAME}(?<!example)(?<!sample)(?<!template)(?<!\.dist)(?<!\.ts)(?![\w./-])"
_MARKS = Terms("env|.pem|.p12|.pfx|.tf|.key|id_|netrc|pgpass|npmrc|pypirc|htpasswd|credentials|.vars|secret")
_PATH = Pattern(rf"{_FILE}\Z")
_NAMED = Pattern(_FILE)
_PRINTING = Pattern(
    r"\b(?:cat|bat|head|tail|less|more|nl|[ef]?grep|rg|sed|awk|cut|sort|diff|show|strings|jq|yq|base64|xxd|open"
    r"|readFileSync|Get-Content)\b"
)
_WRITING = Pattern(r""">\s*["']?[^\s"']{0,200}\Z|\b(?:tee|sed\s+-i|perl|Set-Content|Add-Content)\b""")
_SEARCH_HIT = Pattern(rf"^([^\s:]{{0,200}}?{_NAME}(?:-\d+-|:)).+")
_DIFF_HEADER = "diff --git "
_LOOK_BACK = 300


def is_secret_file(path: str) -> bool:
    return _MARKS.may_match(end := path[-120:]) and _PATH.search(end.replace("\\", "/")) is not None


def secret_file_written_by(command: str) -> str | None:
    """Return the file of secrets that a command writes, if any. Such a command holds the file's new contents."""
    return _first_named_after(_WRITING, command)


def prints_secret_file(command: str) -> bool:
    return _first_named_after(_PRINTING, command) is not None


def without_secret_files(output: str) -> str:
    """Leave out what a search or a diff over many files shows of a secret one."""
    if not (_MARKS.may_match(output) and _NAMED.search(output.replace("-", " "))):
        return output
    opening, *diffs = _SEARCH_HIT.sub(rf"\1{NOT_SHOWN}", output).split(_DIFF_HEADER)
    for index, diff in enumerate(diffs):
        header = diff.partition("\n")[0]
        diffs[index] = f"{header}\n{NOT_SHOWN}\n" if is_secret_file(header.rstrip('"\r')) else diff
    return _DIFF_HEADER.join([opening, *diffs])


def _first_named_after(sign: Pattern, command: str) -> str | None:
    for found in _NAMED.finditer(command) if _MARKS.may_match(command) else ():
        before = command[max(found.start() - _LOOK_BACK, 0) : found.start()]
        if sign.search(before.rpartition("\n")[2].rpartition("&&")[2]):
            return found[0]
    return None
