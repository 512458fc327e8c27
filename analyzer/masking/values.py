"""Decides whether a name is that of a secret, and whether its value is the secret itself or only code."""

from enum import IntEnum
from functools import lru_cache

from analyzer.common.lazy import Pattern, words


class Secrecy(IntEnum):
    """How surely a name stands for a secret. The surer it is, the less the value has to look like one."""

    KEY = 1  # A `key` is mostly that of a dictionary.
    TOKEN = 2  # A `token` may be a parser's.
    PASSWORD = 3  # A password may be any word.


_NAME_PART = Pattern(r"[A-Z]?[a-zñ]+|[A-Z]+")
_PASSWORDS = ("password", "passwd", "passphrase", "pwd", "contraseña", "contrasena", "secret", "requirepass")
_SHORT_PASSWORDS = words("dbpass keypass storepass sshpass masterauth")
_KINDS_OF_PASS = words("db database key store user admin root smtp mail ftp redis mysql proxy auth")
_TOKENS = ("token", "credential", "credentials", "cookie", "authorization")
_KINDS_OF_KEY = words(
    "api access private priv secret account signing encryption license master auth service client db database app"
)
_ABOUT_A_SECRET = words(
    """count limit type name path file dir url uri endpoint len length size id ids budget usage field hash ttl expiry
    header prefix label placeholder error message hint pattern regex policy env var ref arn method mode"""
)

_PLACEHOLDERS = (
    r"\$(?:[A-Z_][A-Z0-9_]*+|[a-z_]++|[a-z]++(?:[A-Z][a-z]++)++|\d)(?![A-Za-z0-9$!@#%^*])",  # $TOKEN
    r"\$[({]|\{[{%]|<[%?]|#?\{[\w.\[\]\"'!: ]*+\}",  # Templates
    r"%(?:\w++%|\(|[sdvqr](?!\w))",  # %TOKEN% and %s
    r"<[\w .-]++(?:>?\Z|>/)|[*x.:…•_-]++\Z|(?i:your[_ -]|\[?redacted)|\[masked",
)
_PLACEHOLDER = Pattern("|".join(_PLACEHOLDERS))
_KEYWORDS = words(
    """none null nil true false undefined required optional str string text bytes int integer number bool boolean any
    object unknown varchar await new lambda function async return yield include omit same-origin inherit write read"""
)
_LOCATION = Pattern(r"(?:~|\.\.?)?/[a-z._][\w.-]*+(?:/[\w.-]*+)*+\Z|[a-z]{2,10}://|[A-Z]:\\|[\w/.-]+\.[a-z]{1,4}:\d")
_SMALL_WORD = r"(?:[A-Z]?[a-z]++|[A-Z]++)"
# A name in code is words, each of which may end in a small number: `user_id2`, `sha256Digest`, `self.apiKey`.
_IDENTIFIER = rf"_*+(?:{_SMALL_WORD}(?:\d{{1,3}}+(?![a-z\d]))?[_-]*+|\d{{1,2}}+(?![A-Za-z\d])_*+)++"
_PLAIN_NAME = Pattern(rf"{_IDENTIFIER}(?:[./: ]++{_IDENTIFIER})*+\Z")
_EXPRESSION = Pattern(
    rf"[&*!@:(\[{{-]{{0,3}}{_IDENTIFIER}(?:!?[(\[<]|(?:\??\.|->|::|[+*]){_IDENTIFIER}(?:[(\[<.!?+*,)-]|::|\Z))"
    r"|[a-z_][a-z0-9_]*+(?:\.\w++)*+\(|[a-z_]++\.[A-Z0-9_]++\Z"
    rf"|[&*!@:(\[{{]{{1,3}}(?:{_IDENTIFIER})?(?:[,)\]]|\Z)"
)
_SECRET_WORD = Pattern(r"(?i)pass|pw|secret|token|key|hash|cred")
_SHORTEST = 4
_SHORTEST_KEY = 16
_JUDGED_CHARS = 200


@lru_cache(maxsize=1024)
def secrecy_of(name: str) -> Secrecy | None:
    parts = [part.lower() for part in _NAME_PART.findall(name)]
    if not parts or parts[-1] in _ABOUT_A_SECRET or "public" in parts:
        return None
    last, is_variable = parts[-1], name.isupper() and len(parts) > 1
    is_short_password = last in ("pass", "pw") and (is_variable or not _KINDS_OF_PASS.isdisjoint(parts))
    if last.endswith(_PASSWORDS) or last in _SHORT_PASSWORDS or is_short_password:
        return Secrecy.PASSWORD
    is_key = "key" in parts and (is_variable or not _KINDS_OF_KEY.isdisjoint(parts))
    is_joined_key = last.endswith("key") and last.removesuffix("key") in _KINDS_OF_KEY
    if is_key or is_joined_key or last == "auth" or any(part.endswith(_PASSWORDS + _TOKENS) for part in parts):
        return Secrecy.TOKEN
    return Secrecy.KEY if last.endswith(("key", "pass")) or last == "pw" else None


def is_placeholder(value: str) -> bool:
    """Whether the value only stands for a secret, as `$TOKEN`, `{{ token }}` and `<your-token>` do."""
    return _PLACEHOLDER.match(value[:_JUDGED_CHARS]) is not None


def looks_generated(value: str) -> bool:
    """Whether the value mixes letters and digits as no word and no name in code does."""
    value = value[:_JUDGED_CHARS]
    is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return is_mixed and " " not in value and not _PLAIN_NAME.match(value)


def is_secret_literal(secrecy: Secrecy, value: str) -> bool:
    """Judge a value that is known to be text, such as a quoted one."""
    value = value[:_JUDGED_CHARS].strip()
    if len(value) < _SHORTEST or is_placeholder(value) or value.lower() in _KEYWORDS or _LOCATION.match(value):
        return False
    if secrecy is Secrecy.PASSWORD:
        return not _only_names_a_secret(value)
    if secrecy is Secrecy.KEY:
        is_generated = looks_generated(value) or _is_gibberish(value)
        return len(value) >= _SHORTEST_KEY and _is_one_run(value) and is_generated
    if value.isdigit():
        return len(value) >= 10
    is_long_run = len(value) >= _SHORTEST_KEY and value.isalnum() and not _only_names_a_secret(value)
    return looks_generated(value) or is_long_run or (_is_one_run(value) and _has_number(value))


def is_secret_word(secrecy: Secrecy, value: str, *, is_literal: bool = False, ends_line: bool = True) -> bool:
    """Judge a value without quotes, which may also be a variable, a type, an expression or the next word of prose."""
    if value.startswith("-") or (
        _EXPRESSION.match(value) and not (is_literal and "(" not in value and "[" not in value)
    ):
        return False
    if is_literal and secrecy is Secrecy.TOKEN and value.isalpha():
        secrecy = Secrecy.PASSWORD
    if not is_secret_literal(secrecy, value):
        return False
    if is_literal or value.isdigit() or _has_number(value) or not _PLAIN_NAME.match(value):
        return any(map(str.isalnum, value)) and (value.isascii() or is_literal or any(map(str.isdigit, value)))
    # What is left is words. A variable has several, and prose goes on after the first.
    is_one_word = value.isalpha() and value[1:].islower()
    is_passphrase = value.count("-") > 1
    return ends_line and len(value) >= 6 and (is_one_word or is_passphrase or _is_gibberish(value))


def _only_names_a_secret(value: str) -> bool:
    """Whether the value is a variable, a field or a prompt, such as `new_password` or "Enter your password"."""
    is_words = _PLAIN_NAME.match(value.rstrip(".:?! ")) is not None and sum(map(str.isdigit, value)) < 2
    return is_words and _SECRET_WORD.search(value) is not None


def _has_number(value: str) -> bool:
    """Return whether a value has a digit and is not a variable. A short name such as `tok1` is a variable."""
    is_numbered = len(value) >= 6 and any(map(str.isdigit, value))
    return is_numbered and "_" not in value and not _only_names_a_secret(value)


def _is_one_run(value: str) -> bool:
    return all(character.isalnum() or character in "+/=_-" for character in value)


def _is_gibberish(value: str) -> bool:
    """Whether the letters are too many for one word, or change their case too often for a name in code."""
    if len(value) < _SHORTEST_KEY or not (value.isalpha() and value.isascii()):
        return False
    is_one_case = value.islower() or value.isupper()
    return len(value) >= 24 if is_one_case else len(_NAME_PART.findall(value)) >= 0.3 * len(value)
