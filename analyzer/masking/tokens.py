"""Secrets that are known by their own look, wherever they stand."""

import re
from collections.abc import Iterator

from analyzer.common.lazy import Pattern, Terms

Spans = Iterator[tuple[int, int]]


def _marking(signs: str) -> bytes:
    """Make a table for `bytes.translate` that turns letters, digits and these signs into 1, and all else into 0."""
    return bytes(bytes([byte]).isalnum() or chr(byte) in signs for byte in range(256))


_PREFIXES = """
    ghp_ gho_ ghu_ ghs_ ghr_ github_pat_
    glpat- gldt- glft- glsoat- glrt- glcbt- glimt- glptt- glagent- gloas- glffct- GR1348941
    sk- sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ sq0csp- sq0atp- shpat_ shpca_ shppa_ shpss_
    xoxa- xoxb- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- xapp- SG. xkeysib- PMAK- NRAK- lin_api_ ntn_
    npm_ pypi- rubygems_ CLOJARS_ dckr_pat_ hf_ api_org_ gsk_ pplx- xai- r8_
    AIza GOCSPX- ya29. dop_v1_ doo_v1_ dor_v1_ dp.pt. hvs. hvb. pul- pscale_ glsa_ glc_ sntrys_ sntryu_ sbp_ tskey-
    AGE-SECRET-KEY- ATATT3 ops_eyJ p8e-
"""
_WORD_END = r"(?![A-Za-z0-9])"
# What follows the prefix in `npm_config_registry` or `sk-learn-pipeline-v2`.
_PLAIN_WORDS = Pattern(r"(?:(?:[A-Za-z][a-z]{0,15}+\d{0,2}+|\d{1,4}+)(?:[_.=-]++|\Z))++")
_SMALL_WORDS = Pattern(r"(?:[_.=-]*+[A-Z]?[a-z]{2,15}+(?![a-z]))++[_.=-]*+")  # Most long runs are such names.
_FORMS = (
    "(?:" + "|".join(map(re.escape, _PREFIXES.split())) + r")(?P<body>[A-Za-z0-9_=-]{12,}+(?:\.[\w-]{12,}+)*+)",
    rf"(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{{16}}{_WORD_END}",  # AWS
    r"eyJ[A-Za-z0-9_=-]{10,}+(?:\.[A-Za-z0-9_=+/-]++)*+",  # A JSON Web Token
    rf"LTAI[A-Za-z0-9]{{20}}{_WORD_END}",  # Alibaba Cloud
    r"(?:AKC|AP[\dA-F](?=[A-Z\d]{0,20}[a-z]))[A-Za-z0-9]{20,}+",  # Artifactory
    rf"(?:AC|SK)(?=[a-z]{{0,31}}\d)[a-z0-9]{{32}}{_WORD_END}",  # Twilio
    rf"(?:dapi|key-)[a-f0-9]{{32}}{_WORD_END}",  # Databricks and Mailgun
    rf"[a-z0-9]{{32}}-us\d\d?{_WORD_END}",  # Mailchimp
    r"[\w~.]{3}\dQ~[\w~.-]{31,}+",  # Microsoft Entra
    r"[MNO](?![a-z]{5})[\w-]{23,25}+\.[\w-]{6}\.[\w-]{27,}+",  # Discord
)
# A token may follow an escaped character or a colour code, as in "\nghp_…" or "%3Dghp_…".
_TOKEN = Pattern(
    rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\dm)|(?<=%[0-9A-F]{{2}}))(?:{'|'.join(_FORMS)})",
    needs="|".join(_PREFIXES.split()) + "|AKIA|ASIA|ABIA|A3T|eyJ|LTAI|AKC|AP|AC|SK|dapi|key-|-us|Q~|.",
)
_SHORTEST_TOKEN = 16
_IN_TOKENS = _marking("_-.=~")

_SHORTEST_RANDOM = 32
_IN_BASE64 = _marking("+/_-")
_PIECE = Pattern(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
_JUDGED_CHARS = 400
# Checksums, images, public keys and the ids of calls are random too, and are no secrets.
_PUBLIC_OPENING = Pattern(r"sha\d{1,3}-|(?:srv)?toolu_|call_|msg_|req_|AAAA[BCE]")
_PUBLIC_LEAD = ("h1:", "base64,", "sha256=", "SHA256:")
_BOT_ID = Pattern(r"\d{8,10}:\Z")  # Telegram
_FOLDERS = Pattern(r"/?(?:[a-z][a-z0-9_-]{2,20}+/)++")
_LAST_PARTS = Pattern(r"={0,2}(?:\.[A-Za-z0-9_-]{6,}+){0,4}+")

_KEY_START = Terms("private key|private key block", "begin [a-z0-9 ]{0,20}", " ?-{4,5}")
_KEY_END = Terms("private key", "-{4,5} ?end [a-z0-9 ]{0,20}")
_LONGEST_KEY = 20_000
_KEY_TEXT = Pattern(r"[A-Za-z0-9+/]{24}|\A[\sA-Za-z0-9+/=\\-]++\Z")
_LINES_OF_BASE64 = Pattern(r"(?:(?:\s|\\[nr])++[+-]?[ \t]*+[A-Za-z0-9+/=]++(?=[\r\n\\\"']|\Z))++")
_LAST_LINE = Pattern(r"(?<![A-Za-z0-9+/=])\+?([A-Za-z0-9+/=]++)(?:\s|\\[nr])++[+-]?[ \t]*+\Z")
_PUTTY_KEY = Terms("private-lines:", after=r" \d+")


def _runs(text: str, marking: bytes, shortest: int) -> Spans:
    """Find long runs of the marked characters, many times sooner than a pattern could."""
    marks = text.encode("ascii", "replace").translate(marking) + b"\0"
    end = 0
    while (start := marks.find(b"\1" * shortest, end)) >= 0:
        end = marks.index(0, start)
        yield start, end


def vendor_tokens(text: str) -> Spans:
    for start, end in _runs(text, _IN_TOKENS, _SHORTEST_TOKEN):
        if _SMALL_WORDS.fullmatch(text, start, end) or not _TOKEN.may_match(text[start:end]):
            continue
        for found in _TOKEN.finditer(text, start, end):
            if not (found["body"] and _PLAIN_WORDS.fullmatch(found["body"])):
                yield found.span()


def random_tokens(text: str) -> Spans:
    """Find long runs of random letters in both cases. A hash or a UUID has only one case, and so is kept."""
    for start, end in _runs(text, _IN_BASE64, _SHORTEST_RANDOM):
        if start == 0 or text[start - 1] == "\n":
            start += text[start] in "+-"  # The sign of a line in a diff.
        if _PUBLIC_OPENING.match(text, start) or text.endswith(_PUBLIC_LEAD, 0, start):
            continue
        if _is_random(text[start:end]) or _BOT_ID.search(text, max(start - 11, 0), start):
            tail = _LAST_PARTS.match(text, end)
            folders = _FOLDERS.match(text, start, end)
            yield folders.end() if folders else start, tail.end() if tail else end
            continue
        for segment in text[start:end].split("/"):
            if len(segment) >= _SHORTEST_RANDOM and not _PUBLIC_OPENING.match(segment) and _is_random(segment):
                yield start, start + len(segment)
            start += len(segment) + 1


def _is_random(run: str) -> bool:
    """Random text changes between capitals, small letters and digits about twice as often as a name in code does."""
    run = run[:_JUDGED_CHARS]
    if run.islower() or min(sum(map(str.isupper, run)), sum(map(str.islower, run))) < 0.15 * len(run):
        return False
    separators = run.count("_") + run.count("-") + run.count("/")
    least_share = 0.3 if any(map(str.isdigit, run)) else 0.35
    return len(_PIECE.findall(run)) - separators >= least_share * len(run)


def private_keys(text: str, lowered: str) -> Spans:
    """Find private keys. An excerpt or a diff may show only one end of a key, and code that merely names the markers
    has no key between them.
    """
    starts = list(_KEY_START.find_all(lowered))
    for index, opening in enumerate(starts, 1):
        limit = min(opening.end() + _LONGEST_KEY, starts[index].start() if index < len(starts) else len(text))
        closing = _KEY_END.search(lowered, opening.end(), limit)
        if closing and _KEY_TEXT.search(text[opening.end() : closing.start()]):
            yield opening.end(), closing.start()
        elif lines := _LINES_OF_BASE64.match(text, opening.end(), limit):
            yield lines.span()
    for closing in _KEY_END.find_all(lowered):
        if line := _LAST_LINE.search(text, max(closing.start() - 120, 0), closing.start()):
            yield line.span(1)
    for opening in _PUTTY_KEY.find_all(lowered):
        if lines := _LINES_OF_BASE64.match(text, opening.end()):
            yield lines.span()
