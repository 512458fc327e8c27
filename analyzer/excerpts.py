"""Short quotations from a log, with tokens and passwords masked. Reports get posted."""

import re

from analyzer.lazy import Terms

MASK = "[masked]"
_PREFIXES = (
    "sk-|sk_live_|sk_test_|rk_live_|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|xoxb-|xoxp-|xoxa-|npm_|hf_|pypi-|whsec_"
    "|aiza|eyj|akia|asia"
)
_NAMES = (
    "passw|passphrase|_pass|cookie|pwd|secret|token|api_key|api-key|apikey|access_key|private_key|credential|비밀번호|토큰"
    "|パスワード|密码"
)
_VALUE = r"""(?P<secret>"[^"\n]{1,200}+"|'[^'\n]{1,200}+'|`[^`\n]{1,200}+`|[^\s"'`,;&]++)"""
# Each is matched against lower-case text, and the group `secret` is masked.
_SECRETS = (
    Terms(_PREFIXES, r"(?<![a-z0-9])(?=(?P<secret>[a-z0-9_.-]{16,}+))", r"(?=[\w.-]{0,60}\d|[a-z_]{20})[\w.-]{12}"),
    Terms("private key-----", "-----begin [a-z ]{0,20}", r"(?P<secret>(?s:.*?))(?=-----end|\Z)"),
    Terms("://", after=r"[^\s/:@]{0,200}+:(?P<secret>[^\s/]{1,200})(?=@)"),
    Terms("bearer |authorization:", after=r" ?(?:basic |token )?(?!bearer)(?P<secret>[a-z0-9_.~+/=-]{8,}+)"),
    Terms(
        _NAMES,
        after=rf"""(?:o?r?d|[_-]?(?:access_)?key|s)?["'`]? ?(?:=|: (?=["'`]|\S{{0,60}}\d)|:(?=[^\s:*])) ?{_VALUE}""",
    ),
    Terms("--password |--token |--api-key |--secret ", after=f"(?!-){_VALUE}"),
    Terms("password is |password to ", after=rf"(?=[\"'`]|\S{{0,60}}\d){_VALUE}"),
    Terms("curl ", after=r"[^\n]{0,200}?(?:-u|--user) [^\s:]{1,100}:(?P<secret>\S++)"),
    Terms("mysql|sshpass", after=r"(?:(?<=ass) -p ?|\w{0,5} (?:[^\n]{0,200}? )?-p)(?P<secret>\S++)"),
)


def mask(text: str) -> str:
    lowered = text.replace("İ", "i").lower()  # The one letter that grows, which would shift every position.
    found: list[re.Match[str]] = [one for secret in _SECRETS for one in secret.find_all(lowered)]
    parts, done = [], 0
    for start, end in sorted(one.span("secret") for one in found):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join(parts) + text[done:]


def excerpt(text: str, most: int = 200) -> str:
    """The opening of a text, on one line. It is masked before it is cut, so no half of a secret is left."""
    line = " ".join(mask(text[: most * 3 + 300]).split())
    return line if len(line) <= most and len(text) <= most * 3 + 300 else line[: most - 1].rstrip() + "…"


def listing(names: list[str] | tuple[str, ...], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
