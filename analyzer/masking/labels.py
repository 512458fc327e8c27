"""Finds the values that code, a settings file, a command or a table gives to a name such as `password`."""

import re

from analyzer.common.lazy import Pattern, Terms
from analyzer.masking.tokens import Spans
from analyzer.masking.values import Secrecy, is_secret_literal, is_secret_word, looks_generated, secrecy_of

_SIGNS = (
    # The name and the value are two fields, as in Kubernetes, in JSON and in XML.
    r"""(?P<field>,?\s{1,40}+(?:[+-][ \t]{1,40}+)?["']?value["']?[ \t]?[:=])""",
    r"(?P<comparison>[ \t]{0,40}+[=!]==?)",
    # A type may come first, as in `password: str = "…"` and `var password string = "…"`.
    r"(?P<assignment>(?:\??: ?[&\w\[\]<>|.' ]{1,40}?| string)?(?:[ \t]{0,40}+)(?::=|=>|\?=|\|\|=|<-|=(?![=>])))",
    r"(?P<colon>[ \t]{0,40}+:(?!:)|[ \t]{1,40}+\|(?!\|)|>)",
    r"(?P<argument>[,(])",
    r"(?P<space>[ \t])",
)
_NAME_END = r"""(?P<rest>[a-zñ0-9_-]{0,40}+)(?:\\{0,7}+["'`]|\*\*)?\]?"""
_BEFORE_VALUE = r"(?:\*\*)?(?:[ \t]|\x1b\[[\d;]{1,20}m){0,40}+"
_LABEL = Terms(
    "pass|pwd|_pw|secret|token|key|credential|cookie|auth|contrase",
    after=f"{_NAME_END}(?:{'|'.join(_SIGNS)}){_BEFORE_VALUE}",
)
_NAME = Pattern(r"(?<![\wñ-])(?:(?i:api|access|secret|private) )?[A-Za-zñ0-9_-]*+\Z")
_LONGEST_NAME = 100
_SETTERS = ("ENV ", "ARG ", " set ", "setenv ", "setx ")

_OPENING_QUOTE = Pattern(r"""(?:\r?\n[+-]?[ \t]++(?="[^"\n]*+"[;,]?$))?[bru@]?(?P<quote>"{3}|'{3}|\\{0,7}+["'`])""")
_INSIDE_QUOTES = {quote: Pattern(rf"(?:[^{quote}\\\n]|\\.)*+") for quote in "\"'`"}
_LONGEST_BLOCK = 20_000
_BLOCK = Pattern(r"[|>][+-]?[ \t]*+\r?(?=\n)")
_INDENT = Pattern(r"[+-]?[ \t]*+")
# A bare value ends where the next field of a URL or of a connection string begins, or where East Asian prose resumes.
_WORD_CHARACTER = r"""(?:(?![&;,][\w.-]{1,40}+=|&&|</|\\[nr"'])[^\s"'`\x1b\u2e80-\uffff])"""
_WORD_OPENING = Pattern(_WORD_CHARACTER + "{1,200}+")
_WORD_REST = Pattern(_WORD_CHARACTER + "*+")
_ONE_RUN = Pattern(r"[A-Za-z0-9][\w+/=-]{7,}+")
_LINE_END = Pattern(r"[ \t]*+(?:[#|<\"'`]|\\[nr]|\r?$)")


def labelled_secrets(text: str, lowered: str) -> Spans:
    position, has_labels = 0, _LABEL.may_match(lowered)
    while has_labels and (label := _LABEL.search(lowered, position)):
        position = label.end("rest")
        name = _NAME.search(text, max(position - _LONGEST_NAME, 0), position)
        secrecy = secrecy_of(name[0]) if name else None
        if name and secrecy and (span := _secret_after(text, label, name, secrecy)):
            yield span
            position = span[1]


def _secret_after(text: str, label: re.Match[str], name: re.Match[str], secrecy: Secrecy) -> tuple[int, int] | None:
    is_setting = bool(label["space"]) and (name[0].startswith("--") or text.endswith(_SETTERS, 0, name.start()))
    is_given = bool(label["field"] or label["assignment"] or label["colon"] or is_setting)
    if opening := _OPENING_QUOTE.match(text, label.end()):
        start, end = opening.end(), _closing_quote(text, opening)
        value = text[start:end]
        if _closes_a_string(text, name.start(), opening):
            return None
        is_sql = label["space"] and secrecy is Secrecy.PASSWORD and opening["quote"] == "'"
        is_compared = label["comparison"] and secrecy is Secrecy.PASSWORD
        is_quoted_code = opening["quote"] == "`" and not is_secret_word(secrecy, value, ends_line=False)
        if (is_given or is_sql or is_compared or looks_generated(value)) and not is_quoted_code:
            return (start, end) if is_secret_literal(secrecy, value) else None
        return None
    if label["colon"] and secrecy > Secrecy.KEY and (block := _BLOCK.match(text, label.end())):
        return block.end(), _end_of_block(text, name.start(), block.end())
    if label["argument"] or label["comparison"] or not (word := _WORD_OPENING.match(text, label.end())):
        return None
    value = word[0].rstrip(",;.:)}]") or word[0]
    ends_line = value == word[0] and _LINE_END.match(text, word.end()) is not None
    if is_given:
        # A shell, an .env file and a connection string write a literal where code would write a variable.
        is_joined = label["assignment"] == "=" and label.end() == label.end("assignment")
        is_literal = is_setting or (is_joined and (name[0].isupper() or name[0][0] == "-" or _has_more(text, word)))
        is_secret = is_secret_word(secrecy, value, is_literal=is_literal, ends_line=ends_line)
    else:
        is_secret = secrecy > Secrecy.KEY and bool(_ONE_RUN.fullmatch(value)) and looks_generated(value)
    if not is_secret:
        return None
    rest = _WORD_REST.match(text, word.end())
    return word.start(), rest.end() if rest and rest[0] else word.start() + len(value)


def _has_more(text: str, word: re.Match[str]) -> bool:
    """Whether the value is one field among those of a URL or a connection string."""
    return text.startswith((";", "&"), word.end()) or word[0].endswith(";")


def _closing_quote(text: str, opening: re.Match[str]) -> int:
    """A value whose quote never closes was cut short, and runs to the end of its line."""
    quote, start = opening["quote"], opening.end()
    if len(quote) > 1:
        end = text.find(quote, start)
        return min(len(text), start + _LONGEST_BLOCK) if end < 0 else end
    inside = _INSIDE_QUOTES[quote].match(text, start)
    end = inside.end() if inside else start
    if text.startswith("\n", end) and text[opening.start() - 1] == "=":
        # In a shell and in an .env file, a quoted value may go on for several lines.
        later = text.find(quote, end, end + _LONGEST_BLOCK)
        return later if later >= 0 and text[later + 1 : later + 2] in ("", "\r", "\n") else end
    return end


def _closes_a_string(text: str, name_start: int, opening: re.Match[str]) -> bool:
    """Whether the quote ends a string that holds the name, as in `input("Password: ")`."""
    before = text[max(name_start - 200, 0) : opening.start("quote")].rpartition("\n")[2]
    return before.count(opening["quote"]) % 2 == 1 and not text[opening.end() : opening.end() + 1].isalnum()


def _end_of_block(text: str, name_start: int, start: int) -> int:
    """A YAML block holds the lines that are indented further than its name."""
    column = len(text[max(name_start - 200, 0) : name_start].rpartition("\n")[2])
    end = start
    while (indent := _INDENT.match(text, end + 1)) and end < len(text) and len(indent[0]) > column:
        line_end = text.find("\n", end + 1)
        end = len(text) if line_end < 0 else line_end
    return end
