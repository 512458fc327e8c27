"""Hides tokens and passwords in text from a log, because reports get posted. Code that only names them is kept."""

import re
from collections.abc import Iterator
from typing import Any

from analyzer.lazy import Pattern, Sieve, Terms, words

MASK = "[masked]"
_DEEPEST = 100  # Levels of JSON that are shown.
_PREFIXES = (
    "sk-|sk_live_|sk_test_|rk_live_|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|xoxb-|xoxp-|xoxa-|npm_|hf_|pypi-|whsec_"
    "|aiza|eyj|akia|asia"
)
_VALUE = r"""(?P<secret>"[^"\n]{1,200}+"|'[^'\n]{1,200}+'|`[^`\n]{1,200}+`|[^\s"'`,;&|<]++)"""
_LATIN_VALUE = r"""(?P<secret>"[^"\n]{1,200}+"|'[^'\n]{1,200}+'|`[^`\n]{1,200}+`|[!#-&(-+\--:=-_a-{}~]{4,}+)"""
# Each is matched against lower-case text, and the group `secret` is masked.
_BY_SHAPE = (
    Terms(_PREFIXES, r"(?<![a-z0-9])(?=(?P<secret>[a-z0-9_.-]{16,}+))", r"(?=[\w.-]{0,60}\d|[a-z_]{20})[\w.-]{12}"),
    Terms("private key-----", "-----begin [a-z ]{0,20}", r"(?P<secret>(?s:.*?))(?=-----end|\Z)"),
    Terms("://", after=r"(?:[^\s/:@]{0,200}+:|(?!git@)(?=[^\s/:@]{5}))(?P<secret>[^\s/]{1,200})(?=@)"),
    Terms("hooks.slack.com/|discord.com/api/webhooks/|discordapp.com/api/webhooks/", after=r"(?P<secret>[\w/-]{12,}+)"),
    Terms("bearer |authorization:", after=r" ?(?:basic |token )?(?!bearer|token|auth)(?P<secret>[a-z0-9_.~+/=-]{8,}+)"),
    Terms("--password |--token |--api-key |--secret ", after=f"(?![-$]){_VALUE}"),
    Terms("password is |password to |key is |token is ", after=rf"(?=[\"']|\S{{0,60}}\d){_VALUE}"),
    Terms("curl ", after=r"[^\n]{0,200}?(?:-u|--user) [^\s:]{1,100}:(?P<secret>\S++)"),
    Terms("mysql|sshpass", after=r"(?:(?<=ass) -p ?|\w{0,5} (?:[^\n]{0,200}? )?-p)(?P<secret>\S++)"),
    Terms(" login ", after=r"(?:[^\n]{0,200}? )?-p (?P<secret>[^\s$]\S*+)"),
    Terms(
        "비밀번호|비번|암호|패스워드|토큰|시크릿|api 키|액세스 키|パスワード|トークン|密码|密碼|令牌",
        after=r"\**(?:(?:[은는이가は是为]|\** ?[:：="
        rf"|])\**) ?(?=[\"'`]?[!-~]{{0,60}}[a-z])(?=[\"']|[!-~]{{0,60}}\d){_LATIN_VALUE}",
    ),
    Terms("비밀번호|비번|패스워드|パスワード|密码", after=r"\**(?:[은는は是]|\** ?[:：=|])\** ?`?(?P<secret>\d{4,}+)"),
)
_SHAPES_SIEVE = Sieve(_BY_SHAPE)
# A name and its value, as an assignment, a field, a Markdown label, a table row or an element.
_LABELLED = Terms(
    "pass|pwd|secret|token|key|credential|cookie",
    after=r"""(?P<rest>[a-z0-9_-]{0,40}+)["'`*]{0,2} {0,20}"""
    rf"""(?P<sign>=(?![=>])|:(?!:)|\||>)\*{{0,2}} {{0,20}}{_VALUE}""",
)
_NAME = Pattern(r"(?:(?i:api|access|secret|private) )?[A-Za-z0-9_-]{0,60}\Z")
_NAME_PART = Pattern(r"[A-Z]?[a-z]+|[A-Z]+")
_PASSWORDS = words("password passwd passphrase pwd pgpassword")
_SECRET_NAMES = _PASSWORDS | words("secret token apikey credential credentials cookie")
_KINDS_OF_KEY = words("api access private secret account signing encryption license master auth")
_ABOUT_A_SECRET = words("count limit type name path file url len length id budget usage field hash ttl expiry header")
_NO_VALUE = Pattern(r"(?i)[$<{%*]|\[masked|(?:none|null|nil|true|false|str|string|required|optional|undefined)\W*$")
_EXPRESSION = Pattern(r"[A-Za-z_][\w.]*[(\[]|[A-Za-z_]+(?:[.+*][A-Za-z_]+)+\W*$|await$|new$")


def mask(text: str) -> str:
    lowered = text.replace("İ", "i").lower()  # The one letter that grows, which would shift every position.
    parts, done = [], 0
    for start, end in sorted(found.span("secret") for found in _secrets(text, lowered)):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join(parts) + text[done:]


def mask_json(value: Any, label: str = "", depth: int = 0) -> Any:
    """A value is masked beside its name, or the flag before it, which may be all that marks it as a secret."""
    if isinstance(value, dict | list) and depth > _DEEPEST:
        return "…"
    if isinstance(value, dict):
        inner = {key: label if key == "value" else f"{key}: " for key in value}
        return {mask(key): mask_json(item, inner[key], depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        flags = [f"{item} " if isinstance(item, str) and item.startswith("--") else label for item in value]
        return [mask_json(item, before, depth + 1) for before, item in zip([label, *flags], value, strict=False)]
    if type(value) not in (str, int):
        return value
    labelled = mask(f"{label}{value}")
    masked = mask(labelled.removeprefix(label) if labelled.startswith(label) else str(value))
    return value if masked == str(value) else masked


def _secrets(text: str, lowered: str) -> Iterator[re.Match[str]]:
    for index in _SHAPES_SIEVE.passing(lowered):
        yield from _BY_SHAPE[index].finditer(lowered)
    position, is_labelled = 0, _LABELLED.may_match(lowered)
    while is_labelled and (found := _LABELLED.search(lowered, position)):
        position = found.end("rest")
        name = _NAME.search(text, max(found.start() - 40, 0), position)
        if name and _is_secret(name[0], found["sign"], text[found.start("secret") : found.end()]):
            yield found
            position = found.end()


def _is_secret(name: str, sign: str, value: str) -> bool:
    parts = [part.lower() for part in _NAME_PART.findall(name)]
    is_variable = name.isupper() and len(parts) > 1
    is_password = not _PASSWORDS.isdisjoint(parts) or (is_variable and parts[-1] == "pass")
    is_key = "key" in parts[1:] and (is_variable or not _KINDS_OF_KEY.isdisjoint(parts))
    if not (is_password or is_key or not _SECRET_NAMES.isdisjoint(parts)) or parts[-1] in _ABOUT_A_SECRET:
        return False
    bare = value.strip("\"'`")
    if _NO_VALUE.match(bare) or (bare == value and _EXPRESSION.match(bare)) or not bare.isascii():
        return False
    is_mixed = any(map(str.isdigit, bare)) and any(map(str.isalpha, bare))
    if is_mixed or value[0] in "\"'" or (name.isupper() and sign == "="):
        return len(bare) > 3
    return len(bare) >= (6 if is_password else 20) and bare.lower() not in (name.lower(), *_SECRET_NAMES)
