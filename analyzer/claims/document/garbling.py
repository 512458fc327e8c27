"""Whether a text is what a wrong code page leaves of Korean, Japanese or Chinese."""

from analyzer.lazy import Pattern

_CODE_PAGES = ("latin-1", "cp1252", "cp437", "cp850", "cp866", "cp1251", "mac-roman")
_RUN_OF_BYTES = Pattern(r"[\x80-\u06ff\u2010-\u25ff]{6}")
# Lost letters become "?" or U+FFFD. A double-byte page also glues them to the wrong letters that it makes of the rest.
_LOST_LETTERS = Pattern(r"[?\ufffd]{2,}|[?\ufffd](?=[^\W\x00-\x7f])")


def is_garbled(text: str) -> bool:
    if text.count("?") + text.count("\ufffd") > 4:
        losses = _LOST_LETTERS.findall(text)
        if len(losses) > 1 and sum(map(len, losses)) * 10 > len(text):
            return True
    return (
        not text.isascii()
        and _RUN_OF_BYTES.search(text) is not None
        and any(_hides_utf8(text, page) for page in _CODE_PAGES)
    )


def _hides_utf8(text: str, page: str) -> bool:
    restored = text.encode(page, "ignore").decode("utf-8", "ignore")
    letters = sum(letter > "\u3040" and letter.isalpha() for letter in restored)
    return letters > 1 and letters * 5 > sum(not letter.isascii() for letter in text)
