"""Short quotations from a log, with tokens and passwords masked. Reports get posted."""

from analyzer.lazy import Pattern

MASK = "[masked]"
_PREFIXES = """sk- sk_live_ sk_test_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xoxa- npm_ hf_
pypi- whsec_ AIza eyJ""".split()
_NAMES = (
    "passw|passphrase|_pass|cookie|pwd|secret|token|api_key|api-key|apikey|access_key|private_key|credential|비밀번호|토큰"
    "|パスワード|密码"
)
_VALUE = r"""(?:"[^"\n]{1,200}+"|'[^'\n]{1,200}+'|`[^`\n]{1,200}+`|[^\s"'`,;&]++)"""
# What comes before the secret is the first group.
_SECRETS = (
    Pattern(
        rf"(?a)()(?<![A-Za-z0-9])(?:(?:{'|'.join(_PREFIXES)})(?=[\w.-]{{0,60}}[A-Z\d]|\w{{20}})[\w.-]{{12,}}+"
        r"|A[KS]IA[A-Z0-9]{12,}+)",
        signs="sk-|k_live|k_test|ghp_|gho_|ghu_|ghs_|ghr_|_pat_|glpat|xox|npm_|hf_|pypi-|whsec|aiza|eyj|akia|asia",
    ),
    Pattern(r"(?s)(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----).*?(?=-----END|\Z)", signs="-----begin"),
    Pattern(r"(://[^\s/:@]{0,200}+:)[^\s/]{1,200}(?=@)", signs="://"),
    Pattern(
        r"(?ia)(bearer |authorization: ?(?:basic |token )?(?!bearer))[\w.~+/=-]{8,}+", signs="bearer |authorization:"
    ),
    Pattern(
        rf"""(?i)((?:{_NAMES})(?:o?r?d|[_-]?(?:access_)?key|s)?["'`]? ?(?:=|: (?=["'`]|\S{{0,60}}\d)|:(?=[^\s:*])) ?"""
        rf"|--(?:password|token|api-key|secret) (?!-)|password (?:is|to) (?=[\"'`]|\S{{0,60}}\d)){_VALUE}",
        signs=_NAMES,
    ),
    Pattern(
        r"(curl [^\n]{0,200}?(?:-u|--user) [^\s:]{1,100}:|mysql\w{0,5} (?:[^\n]{0,200}? )?-p|sshpass -p ?)\S++",
        signs="curl |mysql|sshpass",
    ),
)
_ACROSS_LINES = _SECRETS[1]


def mask(text: str) -> str:
    lowered = text.lower()
    for pattern in _SECRETS:
        if pattern.may_match(lowered):
            parts = [text] if pattern is _ACROSS_LINES else text.split("\n")
            text = "\n".join(
                [pattern.sub(rf"\1{MASK}", part) if pattern.may_match(part.lower()) else part for part in parts]
            )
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
