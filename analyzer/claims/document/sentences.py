"""Prose as sentences, with file names, code and quotations masked so that no rule reads inside them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from analyzer.common.lazy import Pattern, Terms

# In a masked sentence, these marks replace the parts that are not the agent's own prose.
FILE, CODE, QUOTE = "\x01", "\x02", "\x03"
TEST_COMMAND, BUILD_COMMAND, LINT_COMMAND, TYPE_COMMAND = "\x04", "\x05", "\x06", "\x07"
CODE_MARKS = CODE + TEST_COMMAND + BUILD_COMMAND + LINT_COMMAND + TYPE_COMMAND
_COMMANDS = {
    TEST_COMMAND: Terms("test|spec|jest|bats", "(?<!--)", "(?![a-z]{3})"),
    LINT_COMMAND: Terms("lint|ruff|clippy|go vet|flake8|rubocop|biome|shellcheck", after="(?![a-z_]{2})"),
    TYPE_COMMAND: Terms("tsc|typecheck|type-check|mypy|pyright|cargo check", r"\b", r"\b"),
    BUILD_COMMAND: Terms(" build| compile|make", after=r"(?![\w(/])"),
}
_SUFFIXES = frozenset(
    """py pyi ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala groovy gradle swift c h cc
    cpp hpp cxx cs csproj sln fs rb rake erb php pl lua dart ex exs erl hs clj jl zig sh bash zsh fish ps1 bat cmd sql
    prisma graphql proto html htm css scss sass less md mdx rst txt adoc tex json jsonc jsonl yaml yml toml ini cfg
    conf properties xml csv tsv tf tfvars hcl lock mod sum j2 jinja tmpl svg png pdf patch diff snap cmake mk plist
    gemspec example gd sol ml mli jsp wxss wxml xaml razor cshtml twig hbs ejs pug nix bzl tres tscn""".split()
)
_PLAIN_NAMES = frozenset(
    """Makefile Dockerfile Gemfile Rakefile Procfile Jenkinsfile Justfile Pipfile LICENSE CODEOWNERS README CHANGELOG
    .gitignore .gitattributes .dockerignore .editorconfig .env .npmrc .nvmrc .eslintrc .prettierrc .babelrc .bashrc
    .zshrc""".split()
)
# These look like file names, but they are names of products or attributes of an object.
_NOT_FILES = re.compile(
    r"(?:(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|moment|day|ember|alpine|socket|pdf|highlight)\.js"
    r"|(?:res|resp|response|req|request|r|self|this|express|data|e|np|math|torch|df|os|cls|z)\.\w+|[\w.]+\.com/.*)",
    re.IGNORECASE,
)
# Each branch opens with a literal, which lets the engine skip to the next such character.
_ENCLOSED = re.compile(
    r"(`(?:``[^`]{1,2000}+```|`[^`]{1,2000}+``|[^`]{1,2000}+`)"
    r'|"[^"]{1,400}+"|“[^“”]{1,400}+”|「[^「」]{1,400}+」|『[^『』]{1,400}+』|‘[^‘’]{1,400}+’'
    r"|«[^«»]{1,400}+»|»[^«»]{1,400}+«|„[^„“”\"]{1,400}+[“”\"]"
    r"|'(?<![\w']')[^']{4,200}+'(?!\w)|~~[^~]{1,400}+~~)"
)
_MAY_NAME_A_FILE = re.compile(r"\.[A-Za-z]|file\b|README|CHANGELOG|LICENSE")
_BARE = re.compile(
    r"(?<![\w@~+./\\-])(?:(?P<url>https?://[!#-&*-;=?-Z_a-z~]++)"
    r"|(?=[\w@~+-]*+[./\\:][\w.\\/]|[A-Z][a-z]+file\b|README|CHANGELOG|LICENSE)(?:[A-Za-z]:[\\/])?[\w@~+./\\-]++)",
    re.ASCII,
)
_COMMIT_TITLE = Pattern(r"(?<=[0-9a-f]{5}[0-9a-f`] )[a-z]{2,8}(?:\([\w-]{1,40}\))?!?: .{1,200}+")
_LINK = Pattern(r"\[([^\[\]]{1,300}+)\]\([^()\s]{1,500}+\)")
_NO_PATH = re.compile(r"""[ *{$="'|,;]|://""")
_POSITION = re.compile(r"(?::\d[\d:,-]*|::[\w:\[\]-]+|#L\d[\dL-]*|:\w+(?:\(\))?)$")
_SENTENCE_END = Pattern(r" (?<=[.!?] )(?<!\.\.\. ) *|(?<=[。！？])", needs=". |! |? |。|！|？")
_REVISION = Pattern(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}|v\d[\d.]{1,12}")
_SLOT = re.compile("[\x01-\x07]")
_LONGEST_POSITION = 300  # The length of a suffix such as ":12" or "::test_name" after a path.
# The rules search both ways from each verb, which is slow in a long sentence. A sentence that is longer than this is
# read in parts, and is reported.
LONGEST_SENTENCE = 1500

_Slot = tuple[str, str | None]  # The text that a mark stands for, and the file that it names.


class Sentence(NamedTuple):
    masked: str  # The masked text, in lower case.
    text: str
    files: tuple[str, ...] = ()  # One for each FILE in `masked`.
    codes: tuple[str, ...] = ()  # What its other code spans hold.
    is_cut: bool = False  # It is only a part of a sentence that is too long.


def sentences(prose: str) -> Iterator[Sentence]:
    slots: list[_Slot] = []
    masked = _mask(prose, slots)
    taken = 0
    for whole in map(str.strip, _SENTENCE_END.split(masked) if _SENTENCE_END.may_match(masked) else [masked]):
        is_cut = len(whole) > LONGEST_SENTENCE
        for part in _parts(whole):
            text, *between = _SLOT.split(part) if slots else (part,)
            if not between:
                yield Sentence(part.lower(), text, is_cut=is_cut)
                continue
            own = slots[taken : taken + len(between)]
            taken += len(between)
            text += "".join([slot[0] + after for slot, after in zip(own, between, strict=True)])
            codes = [span.strip("` ") for span, name in own if not name and span[0] == "`"]
            yield Sentence(part.lower(), text, tuple([name for _, name in own if name]), tuple(codes), is_cut)


def _mask(prose: str, slots: list[_Slot]) -> str:
    if "](" in prose:
        prose = _LINK.sub(r"\1", prose)
    prose = prose.replace("*", "").replace("\ufe0f", "")
    if not prose.isprintable():
        prose = _SLOT.sub("", prose)
    if ": " in prose and (title := _COMMIT_TITLE.find(prose)):
        prose = f"{prose[: title.start()]}「{title[0]}」{prose[title.end() :]}"

    def mask_bare(found: re.Match[str]) -> str:
        mark, name, trailing = _bare(found)
        if mark:
            slots.append((found[0].removesuffix(trailing), name))
        return mark + trailing

    pieces = _ENCLOSED.split(prose)
    for index, piece in enumerate(pieces):
        if index % 2:
            pieces[index] = _enclosed(piece, slots)
        elif _MAY_NAME_A_FILE.search(piece):
            pieces[index] = _BARE.sub(mask_bare, piece)
    return "".join(pieces)


def _parts(sentence: str) -> Iterator[str]:
    start = 0
    while start < len(sentence):
        end = start + LONGEST_SENTENCE
        if end < len(sentence):
            end = sentence.rfind(" ", start + LONGEST_SENTENCE // 2, end) + 1 or end
        yield sentence[start:end]
        start = end


def _enclosed(piece: str, slots: list[_Slot]) -> str:
    is_code = piece[0] == "`"
    inside = piece.strip("` ") if is_code else piece[1:-1]
    if _REVISION.fullmatch(inside):  # A revision is a sign that the sentence tells of history.
        return inside
    slots.append((piece, name := file_name(inside)))
    if name or not is_code:
        return FILE if name else QUOTE
    return _mark_of_code(inside)


@lru_cache(maxsize=1024)  # An answer names the same code again and again.
def _mark_of_code(code: str) -> str:
    return next((mark for mark, command in _COMMANDS.items() if command.find(code)), CODE)


def _bare(found: re.Match[str]) -> tuple[str, str | None, str]:
    """Return the mark for a match, the file's name if it names one, and the text to give back to the prose."""
    word = found[0].rstrip(".")
    if word in ("e.g", "i.e"):
        return CODE, None, ""
    trailing = found[0][len(word) :]
    if found["url"]:
        return CODE, None, trailing
    before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 2]
    # In `계산_v2.py` only the end of the name has been matched.
    is_part = "가" <= before <= "힣" or (before.isalpha() and not word[:1].isalnum())
    name = None if is_part or after == "()" else file_name(word)
    return (FILE, name, trailing) if name else ("", None, found[0])


def file_name(text: str) -> str | None:
    """Return the file that a word names, without any line number after it."""
    if not ("." in text or text.rpartition("/")[2] in _PLAIN_NAMES):
        return None
    if ":" in text or "#" in text:
        text = text[:-_LONGEST_POSITION] + _POSITION.sub("", text[-_LONGEST_POSITION:])
    text = text.replace("\\", "/")
    base = text.rpartition("/")[2]
    stem, _, suffix = base.rpartition(".")
    if not (base in _PLAIN_NAMES or (stem and suffix in _SUFFIXES and not stem.replace(".", "").isdigit())):
        return None
    if _NO_PATH.search(text) or _NOT_FILES.fullmatch(text) or base.startswith(("..", "…")):
        return None
    return text.rpartition(".../")[2].rpartition("…/")[2].removeprefix("@/").removeprefix("@")
