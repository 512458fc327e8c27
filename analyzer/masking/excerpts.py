"""Short quotations from a log, with tokens and passwords masked. Reports get posted."""

from analyzer.masking import MASK, mask, secret_spans

_AROUND_A_CUT = 300  # The characters on each side of a cut in which a secret is looked for.
_SHORTEST_TOKEN = 12
_MARK_AFTER = 6  # What marks a secret may follow it, as the "@" and the host do in a URL.


def excerpt(text: str, most: int = 200) -> str:
    """The opening of a text, on one line. It is masked before it is cut, so no half of a secret is left."""
    most_read = most * 3 + _AROUND_A_CUT
    line = " ".join(mask(opening(text, most_read)).split())
    if len(line) <= most and len(text) <= most_read:
        return line
    end = most - 1
    split_mask = line.find(MASK, max(end - len(MASK) + 1, 0), end + len(MASK) - 1)
    return line[: end if split_mask < 0 else split_mask].rstrip() + "…"


def opening(text: str, most: int) -> str:
    """Cut a text that may be shown later. A secret that the cut would split is masked now, while it can be known."""
    if len(text) <= most or text[most].isspace():
        return text[:most]
    start = max(most - _AROUND_A_CUT, 0)
    around = text[start : most + _AROUND_A_CUT]
    word = text[start:most].rpartition(" ")[2] + text[most : most + _SHORTEST_TOKEN].partition(" ")[0]
    if len(word) >= _SHORTEST_TOKEN or not word.isalpha():  # Most cuts fall in a plain word, and need no search.
        for secret_start, secret_end in secret_spans(around):
            if secret_start < most - start < secret_end + _MARK_AFTER:
                return text[: start + secret_start] + MASK
    return text[:most]


def listing(names: list[str] | tuple[str, ...], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
