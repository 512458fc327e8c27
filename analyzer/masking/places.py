"""Secrets that are known by where they stand: in a URL, a header, a command, a sentence or a file of credentials."""

from analyzer.common.lazy import Pattern, Sieve, Terms
from analyzer.masking.tokens import Spans
from analyzer.masking.values import is_placeholder

_WORD = r"""(?P<secret>"[^"\n]++"|'[^'\n]++'|[^\s"'`]++)"""
_LATIN_WORD = r"""(?P<secret>"[^"\n]++"|'[^'\n]++'|`[^`\n]++`|[!#-&(-+\--:=-_a-{}~]{4,}+)"""
_ARGUMENTS = r"(?:[^\n|;]{0,200}? )?"
_PASSWORD_IN_CJK = "비밀번호|비번|패스워드|パスワード|密码|密碼"

# Each is matched against lower-case text, and its group `secret` is masked.
_PLACES = (
    # A password may hold a "/", but what follows a port is a path.
    Terms("://", after=r"""[^\s/:@"']{0,200}+:(?!\d{1,5}[/?#])(?P<secret>(?:(?!://)[^\s"'<>])+)@(?=[\w\[${])"""),
    Terms("://", after=r"(?!git@)(?P<secret>(?=[^\s/:@]{0,200}\d)[\w.~%+=-]{5,}+)@"),
    Terms("@tcp(", r"(?<![\w.-])[\w.-]{1,60}+:(?P<secret>[^\s:\"']{1,200}?)"),
    Terms(
        "hooks.slack.com/|discord.com/api/webhooks/|discordapp.com/api/webhooks/|webhook.office.com/"
        "|api.softlayer.com/soap/",
        after=r"(?P<secret>[\w/@.-]{12,}+)",
    ),
    Terms("sig=|signature=", "[?&](?:x-amz-|x-goog-)?", r"(?P<secret>[\w%+/=-]{16,}+)"),
    Terms("bearer ", after=r"(?![a-z_-]{0,19}+(?![\w~+/=]|\.\w))(?P<secret>[a-z0-9_.~+/=-]{8,}+)"),
    Terms(
        "authorization",
        after=r"""[\\"'\]]{0,4} ?[:=,] ?[\\"']{0,4}(?:basic|bearer|token|bot|apikey|api-key|digest|negotiate) """
        r"(?!token\b|header|credentials|auth)(?P<secret>[a-z0-9_.~+/=-]{6,}+)",
    ),
    Terms("password is |password to |key is |token is ", after=rf"(?=[\"']|[^\s`]{{0,60}}\d){_WORD}"),
    Terms("identified by ", after=rf"(?=[\"']){_WORD}"),
    Terms("curl ", after=rf"{_ARGUMENTS}(?:-u ?|--user[ =]|--proxy-user )[\"']?[^\s:]{{0,100}}:{_WORD}"),
    Terms("mysql|mariadb", after=rf"[\w-]{{0,6}} {_ARGUMENTS}-p{_WORD}"),
    Terms("sshpass -p", after=f" ?{_WORD}"),
    Terms(" login |mongosh ", after=rf"{_ARGUMENTS}-p {_WORD}"),
    Terms("redis-cli ", after=rf"{_ARGUMENTS}-a {_WORD}"),
    Terms(" pass:", "-pass(?:in|out)?", _WORD),
    Terms(" login ", r"machine \S{1,200}+\s{0,9}?", rf"\S{{1,200}}+\s++password {_WORD}"),  # .netrc
    Terms(":5432:|:*:", r"^[+-]?[\w.*-]{1,200}+", r"[\w*-]++:[\w*-]++:(?P<secret>\S++)$"),  # .pgpass
    Terms(
        f"{_PASSWORD_IN_CJK}|암호|토큰|시크릿|api 키|액세스 키|トークン|令牌",
        after=r"\*{0,2}(?:[은는이가は是为]|\*{0,2} ?[:：=|])\*{0,2} ?"
        rf"(?=[\"'`]?[!-~]{{0,60}}[a-z])(?=[\"']|[!-~]{{0,60}}\d){_LATIN_WORD}",
    ),
    Terms(_PASSWORD_IN_CJK, after=r"\*{0,2}(?:[은는は是]|\*{0,2} ?[:：=|])\*{0,2} ?`?(?P<secret>\d{4,}+)"),
)
_SIEVE = Sieve(place.words for place in _PLACES)
_COOKIES = Terms("cookie", after=r"""[\\"']{0,4}[: =] ?[\\"']{0,4}(?P<pairs>(?:[\w.-]++=[^\s;"'\\]*+(?:; ?)?)++)""")
_COOKIE = Pattern(r"(?<![\w.-])(?!path=|domain=|expires=|max-age=|samesite=)[\w.-]++=(?P<secret>[^\s;]{4,}+)")
_KUBERNETES_SECRET = Terms("kind: secret", after=r"[ \t\r]*$")
_DATA_BLOCK = Pattern(r"^[+ -]?(?P<indent> *+)(?:string)?data: *+\r?\n(?P<rows>(?:[+ -]?(?P=indent) ++\S.*+\n?)++)")
_DATA_ROW = Pattern(r"^[+-]? ++(?:[\w.-]++: ++)?(?P<secret>[^\s|>][^\r\n]*+)")


def placed_secrets(text: str, lowered: str) -> Spans:
    found = [match for index in _SIEVE.passing(lowered) for match in _PLACES[index].finditer(lowered)]
    for header in _COOKIES.find_all(lowered):
        found += _COOKIE.finditer(lowered, *header.span("pairs"))
    for document in _kubernetes_secrets(lowered):
        for block in _DATA_BLOCK.finditer(lowered, *document):
            found += _DATA_ROW.finditer(lowered, *block.span("rows"))
    for match in found:
        start, end = match.span("secret")
        if text[start] in "\"'`" and text[end - 1] == text[start]:
            start, end = start + 1, end - 1
        if not is_placeholder(text[start:end]):
            yield start, end


def _kubernetes_secrets(lowered: str) -> Spans:
    """Find the YAML documents whose `data` is secret under any name."""
    if not _KUBERNETES_SECRET.find(lowered):
        return
    start = 0
    for document in lowered.split("---"):
        if _KUBERNETES_SECRET.find(document):
            yield start, start + len(document)
        start += len(document) + len("---")
