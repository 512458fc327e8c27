"""Masks one text."""

from functools import lru_cache

from analyzer.common.lazy import Pattern
from analyzer.masking.labels import labelled_secrets
from analyzer.masking.places import placed_secrets
from analyzer.masking.tokens import private_keys, random_tokens, vendor_tokens

MASK = "[masked]"
_SHORTEST_TEXT = 7  # A shorter one has no room for a name and a value.
_LONGEST_NAME = 200
_LONGEST_ANSWER = 20_000
_LINE = Pattern(r"^([+-]?[ \t]*+)[^\r\n]+")


def mask(text: str) -> str:
    """Replace each secret with `[masked]`. The text keeps its lines, so a diff is still a diff."""
    if len(text) <= _LONGEST_NAME:
        return _mask_name(text)
    return _mask_answer(text) if len(text) <= _LONGEST_ANSWER else _mask(text)


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Return where each secret starts and ends, in order. Secrets that overlap are joined."""
    if len(text) < _SHORTEST_TEXT:
        return []
    lowered = text.replace("İ", "i").lower()  # This one letter grows in lower case, which would shift every position.
    found = [
        *vendor_tokens(text),
        *random_tokens(text),
        *private_keys(text, lowered),
        *placed_secrets(text, lowered),
        *labelled_secrets(text, lowered),
    ]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        elif start < end:
            spans.append((start, end))
    return spans


def _mask(text: str) -> str:
    parts, done = [], 0
    for start, end in secret_spans(text):
        parts += [text[done:start], _line_by_line(text[start:end])]
        done = end
    return "".join(parts) + text[done:]


# The same paths, tools and messages come up again and again, in one report and across a batch.
_mask_name = lru_cache(maxsize=4096)(_mask)
# One report masks its answer more than once: for an excerpt, as a field, and again on its way to JSON.
_mask_answer = lru_cache(maxsize=64)(_mask)


def _line_by_line(secret: str) -> str:
    """Mask each line of a secret, and keep its indentation and the sign that a diff puts before it."""
    first, line_break, rest = secret.partition("\n")
    if not line_break:
        return MASK
    rest = _LINE.sub(lambda line: line[1] + MASK if line[0].strip("+- \t") else line[0], rest)
    return (MASK if first.strip() else first) + line_break + rest
