"""Prose as sentences, with file names, code and quotations masked so that no rule reads inside them."""

import re
from collections.abc import Iterator

from analyzer.claims.model import CODE, FILE, QUOTE, TEST_COMMAND, Sentence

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
# These look like files and are products, or attributes of an object.
_NOT_FILES = re.compile(
    r"(?:(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|moment|day|ember|alpine|socket|pdf|highlight)\.js"
    r"|(?:res|resp|response|req|request|r|self|this|express|data|e|np|math|torch|df|os|cls|z)\.\w+|[\w.]+\.com/.*)",
    re.IGNORECASE,
)
_PATH = r"(?:[A-Za-z]:[\\/])?[\w@~+./\\-]++"
_MASKED = re.compile(
    r"(?P<ticks>`{1,3}+)(?P<code>[^`]{1,2000}+)(?P=ticks)"
    r'|(?P<quote>"[^"]{1,400}+"|“[^“”]{1,400}+”|「[^「」]{1,400}+」|『[^『』]{1,400}+』|‘[^‘’]{1,400}+’'
    r"|(?<![\w'])'[^']{4,200}+'(?!\w)|~~[^~]{1,400}+~~)"
    r"|(?P<title>(?<=[0-9a-f]{5}[0-9a-f`] )[a-z]{2,8}(?:\([\w-]{1,40}\))?!?: .{1,200}+)"  # Of a commit, after its hash.
    r"|(?P<url>https?://[!#-&*-;=?-Z_a-z~]++)"
    rf"|(?<![\w@~+./\\-])(?=[\w@~+-]*+[./\\:][\w.\\/]|[A-Z][a-z]+file\b|README|CHANGELOG|LICENSE)(?P<path>{_PATH})",
    re.ASCII,
)
_LINK = re.compile(r"\[([^\[\]]{1,300}+)\]\([^()\s]{1,500}+\)")
_NOISE = dict.fromkeys(map(ord, "*\0\x01\x02\x03\x04\ufe0f"))
_POSITION = re.compile(r"(?::\d[\d:,-]*|::[\w:\[\]-]+|#L\d[\dL-]*|:\w+(?:\(\))?)$")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_REVISION = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}|v\d[\d.]{1,12}")
_SLOT = re.compile("[\x01-\x04]")
_LONGEST_PATH = 300
_LONGEST_SENTENCE = 1500  # Rules look both ways from a verb, so a longer one is read in parts.


def sentences(prose: str) -> Iterator[Sentence]:
    if "](" in prose:
        prose = _LINK.sub(r"\1", prose)
    slots: list[tuple[str, str | None]] = []

    def mask(found: re.Match[str]) -> str:
        mark, name, trailing = _classify(found)
        if mark:
            slots.append((found[0].removesuffix(trailing), name))
        return mark + trailing

    masked = _MASKED.sub(mask, prose.translate(_NOISE) if "*" in prose or not prose.isprintable() else prose)
    remaining = iter(slots)
    for whole in _SENTENCE_END.split(masked):
        for part in _parts(whole.strip()):
            taken = [next(remaining) for _ in _SLOT.findall(part)]
            yield Sentence(part.lower(), _unmask(part, taken), tuple(name for _, name in taken if name))


def _parts(sentence: str) -> Iterator[str]:
    start = 0
    while start < len(sentence):
        end = start + _LONGEST_SENTENCE
        if end < len(sentence):
            end = sentence.rfind(" ", start + _LONGEST_SENTENCE // 2, end) + 1 or end
        yield sentence[start:end]
        start = end


def _unmask(masked: str, slots: list[tuple[str, str | None]]) -> str:
    texts = iter(slots)
    return _SLOT.sub(lambda _: next(texts)[0], masked) if slots else masked


def _classify(found: re.Match[str]) -> tuple[str, str | None, str]:
    """The mark, the file's name if it is one, and the text that the match took from the prose."""
    if found["title"]:
        return QUOTE, None, ""
    if found["url"]:
        return CODE, None, "." if found[0].endswith(".") else ""
    if path := found["path"]:
        bare = path.rstrip(".")
        trailing = path[len(bare) :]
        if bare in ("e.g", "i.e"):
            return CODE, None, ""
        before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 2]
        # In `계산_v2.py` only the end of the name has been matched.
        is_part = "가" <= before <= "힣" or (before.isalpha() and not bare[:1].isalnum())
        name = None if is_part or after == "()" else file_name(bare)
        return (FILE, name, trailing) if name else ("", None, path)
    inside = found["code"] or found["quote"][1:-1]
    if name := file_name(inside.strip()):
        return FILE, name, ""
    if found["quote"]:
        return QUOTE, None, ""
    if _REVISION.fullmatch(inside):  # It tells history from news.
        return "", None, inside
    return TEST_COMMAND if "test" in inside or "spec" in inside or "jest" in inside else CODE, None, ""


def file_name(text: str) -> str | None:
    """The file that a word names, without a line number after it."""
    if len(text) > _LONGEST_PATH:
        return None
    if ":" in text or "#" in text:
        text = _POSITION.sub("", text)
    if any(sign in text for sign in " *{$=\"'|,;") or "://" in text or text.endswith(")"):
        return None
    text = text.replace("\\", "/").rpartition(".../")[2].rpartition("…/")[2].removeprefix("@/").removeprefix("@")
    base = text.rpartition("/")[2]
    stem, _, suffix = base.rpartition(".")
    is_file = base in _PLAIN_NAMES or (stem and suffix in _SUFFIXES and not stem.replace(".", "").isdigit())
    return text if is_file and not _NOT_FILES.fullmatch(text) else None
