"""Short quotations from a log, with tokens and passwords masked. Reports get posted."""

from analyzer.lazy import Pattern

MASK = "[masked]"
_PREFIXES = (
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "npm_",
    "hf_",
    "pypi-",
    "whsec_",
    "AIza",
    "eyJ",
)
_NAMES = ("passw", "passphrase", "pwd", "secret", "token", "api_key", "api-key", "apikey", "access_key", "private_key")
_NAMES += ("credential", "비밀번호", "토큰", "パスワード", "密码")
_VALUE = r"""(?:"[^"\n]{1,200}+"|'[^'\n]{1,200}+'|`[^`\n]{1,200}+`|[^\s"'`,;&]++)"""
# Each pattern has what comes before the secret as its first group, and is tried only if a sign of it is there.
_SECRETS = (
    (
        (*(prefix.lower() for prefix in _PREFIXES), "akia", "asia"),
        Pattern(rf"(?a)()(?<![A-Za-z0-9])(?:(?:{'|'.join(_PREFIXES)})(?=[\w.-]{{0,60}}[A-Z\d]|\w{{20}})[\w.-]{{12,}}+|A[KS]IA[A-Z0-9]{{12,}}+)"),
    ),
    (("private key",), Pattern(r"(?s)(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----).*?(?=-----END|\Z)")),
    (("://",), Pattern(r"(://[^\s/:@]{0,200}+:)[^\s/]{1,200}(?=@)")),
    (("bearer", "authorization"), Pattern(r"(?ia)(bearer |authorization: ?(?:basic |token )?(?!bearer))[\w.~+/=-]{8,}+")),
    (
        _NAMES,
        Pattern(
            rf"""(?i)((?:{"|".join(_NAMES)})(?:o?rd|[_-]?(?:access_)?key)?["'`]? ?(?:=|: (?=["'`]|\S{{0,60}}\d)|:(?=[^\s:*])) ?"""
            rf"|--(?:password|token|api-key|secret) (?!-)|password (?:is|to) (?=[\"'`]|\S{{0,60}}\d)){_VALUE}"
        ),
    ),
    (("curl", "mysql"), Pattern(r"(curl [^\n]{0,200}?(?:-u|--user) [^\s:]{1,100}:|mysql\w{0,5} (?:[^\n]{0,200}? )?-p)\S++")),
)


def mask(text: str) -> str:
    lowered = text.lower()
    for signs, pattern in _SECRETS:
        for sign in signs:
            if sign in lowered:
                text = pattern.sub(rf"\1{MASK}", text)
                break
    return text


def excerpt(text: str, most: int = 200) -> str:
    """The opening of a text, on one line. It is masked before it is cut, so no half of a secret is left."""
    line = " ".join(mask(text[: most * 3 + 300]).split())
    return line if len(line) <= most and len(text) <= most * 3 + 300 else line[: most - 1].rstrip() + "…"


def listing(names: list[str] | tuple[str, ...], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
