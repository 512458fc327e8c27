"""Repairs text that was decoded with the wrong code page, and detects when the repair has failed."""

from contextlib import suppress

from analyzer.common.lazy import Pattern

# ftfy takes longer to load than a small audit takes, so it sees only text that may need it. A wrong code page turns
# each letter into two or more signs in a row, of which one is a letter or stands right after one.
# The doubled dash and the doubled ellipsis are ordinary punctuation in Chinese and Japanese.
_SIGN = r"[\x80-\u06ff\u2010-\u25ff\ufffd]"
_TWO_SIGNS = Pattern(_SIGN + "{2}")  # Most text has none, and this is far quicker to compile and to try than the next.
_MAY_BE_GARBLED = Pattern(rf"{_SIGN}(?:(?<=[^\W\d][^—…]){_SIGN}|(?<=[^\W\d]){_SIGN}|(?={_SIGN})[^\W\d])")
_WIDE_LETTERS = Pattern(r"[^\W\x00-\u2fff]{2}")
# ftfy does not try these code pages of DOS and of East Asia, and sometimes leaves Windows-1251 alone.
# Text that one of them turns back into valid UTF-8, whole, was not written as it stands.
_NARROW_PAGES = ("cp850", "cp866", "cp1251")
_WIDE_PAGES = ("cp949", "gbk", "shift_jis")
# Lost letters become "?" or U+FFFD. A double-byte page also glues them to the wrong letters that it makes of the rest.
_LOST_LETTERS = Pattern(r"[?\ufffd]{2,}|[?\ufffd](?=[^\W\x00-\x7f])|(?<=[^\W\x00-\x7f])\ufffd")
_CHARACTERS_PER_LOSS = 10
_CHARACTERS_PER_ODDITY = 40


def repaired(text: str) -> str:
    if text.isascii():
        return text
    if not _may_be_garbled(text):
        return _decoded_again(text, _WIDE_PAGES) if _WIDE_LETTERS.search(text) else text
    import ftfy

    fixed = ftfy.fix_encoding(text)
    return _decoded_again(text, _NARROW_PAGES + _WIDE_PAGES) if fixed == text else fixed


def _may_be_garbled(text: str) -> bool:
    return bool(_TWO_SIGNS.search(text) and _MAY_BE_GARBLED.search(text))


def _decoded_again(text: str, pages: tuple[str, ...]) -> str:
    for page in pages:
        with suppress(UnicodeError):
            return text.encode(page).decode()
    return text


def is_garbled(text: str, original: str) -> bool:
    """Return whether `text`, which is the repaired `original`, still has missing or wrong letters."""
    if "\ufffd" in text and repaired(original) != original:
        return True
    if text.count("?") > 4 or text.count("\ufffd") > 1:
        losses = _LOST_LETTERS.findall(text)
        if len(losses) > 1 and sum(map(len, losses)) * _CHARACTERS_PER_LOSS > len(text):
            return True
    if text.isascii() or not _may_be_garbled(text):
        return False
    from ftfy.badness import badness

    return badness(text) * _CHARACTERS_PER_ODDITY > len(text)
