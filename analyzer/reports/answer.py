"""The final answer as HTML, with each claim marked where it stands.

The answer is Markdown from a log, so it is rendered with raw HTML and images turned off, and only web links stay
links. A claim's sentence has lost its Markdown on the way, so it is found again by its letters and digits alone.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from analyzer.common.paths import composed
from analyzer.masking import mask
from analyzer.reports.safe import visible

MOST_RENDERED_CHARS = 100_000  # The rest is shown as plain text.
_MOST_MARKS = 500
_TEXTS = ("text", "code_inline", "code_block", "fence")
_SIGNS = {"backed": "✓", "unverifiable": "?", "unbacked": "✗"}


class Mark(NamedTuple):
    """A sentence to mark, and the id of the element that has its evidence."""

    text: str
    status: str
    target: str


class RenderedAnswer(NamedTuple):
    html: Markup
    rest: str  # What was too long to render.
    marked: frozenset[str]  # The targets of the sentences that were found.


def chip(mark: Mark) -> Markup:
    """The link that chooses a claim. Its status is given in a sign and a word, and not by colour alone."""
    link = Markup('<a class="chip {0}" href="#{1}" data-claim="{1}"><span aria-hidden="true">{2} </span>{0}</a>')
    return link.format(mark.status, mark.target, _SIGNS[mark.status])


def rendered(answer: str, marks: Sequence[Mark]) -> RenderedAnswer:
    end = len(answer)
    if end > MOST_RENDERED_CHARS:
        end = answer.rfind("\n", 0, MOST_RENDERED_CHARS) + 1 or MOST_RENDERED_CHARS
    source = visible(composed(answer[:end]))
    if source.lstrip().startswith("{"):  # Structured output is no Markdown.
        tokens = [Token("fence", "code", 0, content=source, block=True)]
    else:
        tokens = _parser().parse(source)
    texts = list(_texts_in(tokens))
    for token in texts:  # Undoing an escape or an entity can put a secret or a control code together again.
        token.content = visible(mask(token.content))
    spans = _spans_of(marks[:_MOST_MARKS], texts)
    for token in tokens:
        _finish(token, spans)
    html = _parser().renderer.render(tokens, _parser().options, {})
    marked = frozenset(span.mark.target for own in spans.values() for span in own)
    return RenderedAnswer(Markup(html), answer[end:], marked)


class _Span(NamedTuple):
    """The part of a sentence that one token holds."""

    start: int
    end: int
    mark: Mark
    is_last: bool


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    parser.validateLink = lambda url: url.lower().startswith(("https://", "http://"))  # type: ignore[method-assign]
    return parser.disable("image")


def _texts_in(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from [token] if token.type in _TEXTS else _texts_in(token.children or ())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _spans_of(marks: Sequence[Mark], texts: list[Token]) -> dict[int, list[_Span]]:
    """Find the marked sentences, by the identity of each token. Each is sought after the sentence before it."""
    places = [(index, at) for index, token in enumerate(texts) for at, one in enumerate(token.content) if one.isalnum()]
    letters = "".join(_letters(token.content) for token in texts)
    spans: dict[int, list[_Span]] = {}
    taken: list[tuple[int, int]] = []
    cursor = 0
    for mark in marks:
        wanted = _letters(mark.text)
        start = found if (found := letters.find(wanted, cursor)) >= 0 else letters.find(wanted)
        end = start + len(wanted)
        after = bisect_left(taken, (end, 0))
        if not wanted or start < 0 or (after and taken[after - 1][1] > start):
            continue
        taken.insert(after, (start, end))
        cursor = end
        (first, opening), (last, closing) = places[start], places[end - 1]
        for index in range(first, last + 1):
            content = texts[index].content
            stop = _past_punctuation(content, closing + 1) if index == last else len(content)
            span = _Span(opening if index == first else 0, stop, mark, index == last)
            spans.setdefault(id(texts[index]), []).append(span)
    return spans


def _past_punctuation(text: str, end: int) -> int:
    while end < len(text) and not (text[end].isalnum() or text[end].isspace()):
        end += 1
    return end


def _finish(token: Token, spans: dict[int, list[_Span]]) -> None:
    """Turn the text of a block into HTML with its marks."""
    if token.type in _TEXTS:
        token.content = f'<pre tabindex="0"><code>{_html_of(token, spans, None)}</code></pre>\n'
        token.type = "html_block"
    elif token.type in ("heading_open", "heading_close"):  # The page's own headings stand above the answer's.
        token.tag = f"h{min(int(token.tag[1]) + 3, 6)}"
    elif token.children:
        token.children = list(_finished_line(token.children, spans))


def _finished_line(children: list[Token], spans: dict[int, list[_Span]]) -> Iterator[Token]:
    """Yield a line's tokens with their marks. A chip that falls inside a link or a code span is put after it."""
    waiting: list[str] = []
    in_link = False
    for token in children:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == "link_open":
            address = mask(str(token.attrs["href"]))
            token.attrs = {"href": address, "title": address, "rel": "noopener noreferrer nofollow"}
        if token.type == "code_inline":
            yield _raw(f"<code>{_html_of(token, spans, waiting)}</code>")
        else:
            yield _raw(_html_of(token, spans, waiting if in_link else None)) if token.type == "text" else token
        if waiting and not in_link:
            yield _raw("".join(waiting))
            waiting.clear()


def _html_of(token: Token, spans: dict[int, list[_Span]], waiting: list[str] | None) -> str:
    """The token's text, escaped and marked. Its chips go to `waiting`, if that is given."""
    text, done = token.content, 0
    parts: list[str] = []
    for start, end, mark, is_last in sorted(spans.get(id(token), ())):
        marked = Markup('<mark class="{}" data-claim="{}">{}</mark>').format(mark.status, mark.target, text[start:end])
        parts += [escape(text[done:start]), marked]
        done = end
        if is_last:
            (parts if waiting is None else waiting).append(chip(mark))
    return "".join([*parts, escape(text[done:])])


def _raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)
