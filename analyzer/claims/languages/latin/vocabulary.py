"""A language's word lists, read from its file in `vocabularies/`, and a sentence as words that know their lists.

A word's tags are the names of the lists that hold it. In Spanish, "corregí" has the tags `fixing` and `i_did`: the
first from the list of verbs, the second from the table that conjugates them. A listed phrase, such as "sin errores",
counts as one word.
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.claims.document.sentences import (
    BUILD_COMMAND,
    CODE,
    FILE,
    LINT_COMMAND,
    QUOTE,
    TEST_COMMAND,
    TYPE_COMMAND,
    Sentence,
)
from analyzer.common.lazy import words
from analyzer.common.work import Work

Tags = frozenset[str]

FOLDER = Path(__file__).with_name("vocabularies")
_TOKEN = re.compile(r"v?\d[\w.]*(?:,\d+)?(?<!\.)|[^\W\d_]\w*'?|[\x01-\x07,;:()|¿—–→✅✓✔]|(?<= )-(?= )")
_REVISION = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}|v\d[\w.]*|\d+\.\d[\d.]*|(?:19|20)\d\d")
_ACCENTS = re.compile("[\u0300-\u036f]")
_VOWELS = frozenset("aeiou")
_SHORTEST_STEM = 3
_SHORT_WORD = 4  # In letters. The beginning or the ending of so short a word says nothing about its language.
_IRREGULAR_FORMS = ("infinitive", "participle", "i_did", "it_did", "it_did")  # No rule tells "it" from "they".
_VARIANTS = {"participle": "agreement", "infinitive": "infinitives"}  # The table that has a form's further endings.
# These signs are written alike in every language.
_SIGNS = {
    FILE: "path",
    CODE: "span",
    QUOTE: "quote",
    TEST_COMMAND: "span tests",
    BUILD_COMMAND: "span build",
    LINT_COMMAND: "span lint",
    TYPE_COMMAND: "span types",
    ",": "comma",
    ":": "colon",
    "|": "colon",
    "(": "open",
    ")": "close",
    **dict.fromkeys(";¿—–-→", "stop"),
    **dict.fromkeys("✅✓✔", "adverbs"),
    **dict.fromkeys(words("pytest jest vitest rspec phpunit"), "tests"),
    **dict.fromkeys(words("eslint ruff clippy flake8 rubocop"), "lint"),
    **dict.fromkeys(words("tsc mypy pyright"), "types"),
}


class Word(NamedTuple):
    text: str
    tags: Tags
    offset: int  # In the masked sentence.
    file: str = ""  # The file that it names.

    def has(self, tags: Tags) -> bool:
        return not self.tags.isdisjoint(tags)


class Deed(NamedTuple):
    """A row of `[[deeds]]`, as the tags that its lists give. A list that the row leaves out is None."""

    work: Work
    verbs: str
    objects: str | None
    along_with: str | None
    unless: str | None


@cache
def entries(text: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in text.split(",") if entry.strip())


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


class Vocabulary:
    def __init__(self, source: dict[str, Any]) -> None:
        self.source = source
        self.name: str = source["name"]
        self.verb_comes_last: bool = source["verb_comes_last"]
        self._respelling = str.maketrans(source["spellings"])
        self._tags: dict[str, Tags] = {}
        for table in ("grammar", "checks", "admissions"):
            for tag, listed in source[table].items():
                self._add(entries(listed), tag)
        for tag, listed in source["nouns"].items():
            self._add_nouns(listed, tag, "noun")
        for tag, listed in source["verbs"].items():
            self._add_verbs(listed, tag)
        self.deeds = [self._add_deed(number, row) for number, row in enumerate(source["deeds"])]
        self._spread_beginnings()
        self._accented, self._unaccented = self._tables()
        starred = {key: tags for key, tags in self._accented.items() if "*" in key}
        self._beginnings = {key[:-1]: tags for key, tags in starred.items() if key.endswith("*")}
        self._endings = {key[1:]: tags for key, tags in starred.items() if key.startswith("*")}
        self._tied = {key for key in self._accented if key[:1] == "-"}

    def spellings(self, text: str) -> set[str]:
        """The text as it should be written, and as it is typed without accents."""
        if text.isascii() or (text.startswith("*") and len(text) <= _SHORT_WORD):  # "*é" must not become "*e".
            return {text}
        respelt = text.translate(self._respelling) if self._respelling else text
        return {text, without_accents(text)} if respelt == text else {text, *map(without_accents, (text, respelt))}

    def knows(self, word: str) -> bool:
        """Whether any list holds the word, alone or in a phrase. The language is recognised by this."""
        return word in self._all_words

    def knows_shape(self, word: str) -> bool:
        """Whether an entry with a * fits the word."""
        has_own_letters = all(letter.isascii() or letter in self.source["letters"] for letter in word)
        return len(word) > _SHORT_WORD and has_own_letters and bool(self._tags_by_affix(word))

    def has_only_by_rule(self, word: str) -> bool:
        """Return whether the language has this word only as the present tense of a verb.

        The Spanish "listo" is such a word in Portuguese.
        """
        tags = self._accented.get(word, frozenset())
        return "present" in tags and tags <= {"present", *self.source["verbs"]}

    @cached_property
    def _all_words(self) -> frozenset[str]:
        texts = [*self.source["headings"].values(), *self.source["cues"].values()]
        listed = (spelling for text in texts for entry in entries(text) for spelling in self.spellings(entry))
        phrases = [phrase for phrase in (*self._accented, *listed) if "*" not in phrase and phrase not in self._tied]
        parts = set(" ".join(phrases).split(" "))
        plain = frozenset(filter(str.isalpha, parts))
        return plain.union(_TOKEN.findall(" ".join(parts - plain)))

    @cached_property
    def _openers(self) -> set[str]:
        """The first words of each phrase."""
        return {key[:at] for key in self._accented if " " in key for at, sign in enumerate(key) if sign == " "}

    def words(self, sentence: Sentence) -> list[Word]:
        text = sentence.masked.replace("’", "'")
        table = self._unaccented if without_accents(text) == text else self._accented
        matches, files = list(_TOKEN.finditer(text)), iter(sentence.files)
        # A hyphen separates words, unless a list has the word with its hyphen, such as the Portuguese "-se".
        tokens = [tied if (tied := text[one.start() - 1 : one.end()]) in self._tied else one[0] for one in matches]
        found, at = [], 0
        while at < len(tokens):
            phrase, end = self._longest_phrase(tokens, at)
            tags = table.get(phrase) or self._tags_by_shape(phrase)
            found.append(Word(phrase, tags, matches[at].start(), next(files, "") if phrase == FILE else ""))
            at = end
        return found

    def _longest_phrase(self, tokens: list[str], at: int) -> tuple[str, int]:
        """The phrase that starts at this token, and the index of the token after it."""
        phrase, end = tokens[at], at + 1
        longest = phrase, end
        while phrase in self._openers and end < len(tokens):
            phrase, end = f"{phrase} {tokens[end]}", end + 1
            if phrase in self._accented:
                longest = phrase, end
        return longest

    def _tags_by_shape(self, token: str) -> Tags:
        if token in _SIGNS:
            return words(_SIGNS[token])
        if _REVISION.fullmatch(token):
            return words("number revision")
        if token[0].isdigit():
            return words("number" if token.strip("0") else "number zero")
        listed = self._tags_by_affix(token)
        if listed - {"common"}:
            return listed
        return self._guess_verb(token) or words("unknown")

    def _tags_by_affix(self, token: str) -> Tags:
        fitting = [tags for ending, tags in self._endings.items() if token.endswith(ending)]
        fitting += [tags for beginning, tags in self._beginnings.items() if token.startswith(beginning)]
        return frozenset().union(*fitting)

    def _guess_verb(self, token: str) -> Tags:
        """Guess the tags of a verb that is in no list from its regular ending."""
        forms = set()
        for form, ending in self._regular_endings:
            stem = token.removesuffix(ending)
            # The Romance future adds the ending of the past to the whole infinitive: "cantaré" beside "canté".
            is_future = form == "i_did" and stem[-2:] in self.source["conjugation"]
            # Too many other words end in one plain vowel, so it counts only after a long stem that ends in a consonant.
            is_weak = ending in _VOWELS and (len(stem) <= _SHORTEST_STEM or stem[-1] in _VOWELS)
            if _SHORTEST_STEM <= len(stem) < len(token) and not (is_future or is_weak):
                forms.add(form)
        return frozenset({"unlisted", *forms} if forms else ())

    @cached_property
    def _regular_endings(self) -> set[tuple[str, str]]:
        """Pairs of a form's name and its ending. Participles and infinitives come from the table's first row."""
        rows = self.source["conjugation"]
        infinitive, first = next(iter(rows.items()))
        participles = _variants(first["participle"], self.source["agreement"])
        # The German "ich wartete" cannot be told from "ich arbeite" without knowing the verb.
        pasts = [row["i_did"] for row in rows.values() if "i_did" in row and not self.verb_comes_last]
        return {
            ("infinitive", infinitive),
            *(("participle", one) for one in participles),
            *(("i_did", one) for one in pasts),
        }

    def _add(self, listed: Iterable[str], *names: str) -> None:
        """Tag the words of a list. They share one set of tags, until another list adds a tag to one of them."""
        tags, table = frozenset(names), self._tags
        for entry in listed:
            key = entry if entry.isalpha() else _key_of(entry)
            table[key] = table[key] | tags if key in table else tags

    def _add_nouns(self, listed: str, *tags: str) -> None:
        for ending in ("", *entries(self.source["plural_endings"])):
            # A made-up plural must not shadow a real word, as "pr" and "es" would the French "près".
            self._add([noun + ending for noun in entries(listed) if len(noun) > 3 or ending in ("", "s")], *tags)

    def _add_verbs(self, listed: str, tag: str) -> None:
        by_form: dict[str, list[str]] = defaultdict(list)
        for entry in entries(listed):
            for form, texts in self._conjugate(entry).items():
                by_form[form] += texts
        for form, texts in by_form.items():
            if form in _VARIANTS:
                texts = [variant for text in texts for variant in _variants(text, self.source[_VARIANTS[form]])]
            self._add(texts, tag, form)

    def _add_deed(self, number: int, row: dict[str, str]) -> Deed:
        tags = {key: f"deed {number} {key}" for key in row if key != "work"}
        self._add_verbs(row["verbs"], tags["verbs"])
        for key in tags.keys() - {"verbs"}:
            self._add_nouns(row[key], tags[key], *(["noun"] if key == "objects" else []))
        return Deed(Work(row["work"]), tags["verbs"], tags.get("objects"), tags.get("with"), tags.get("unless"))

    def _conjugate(self, entry: str) -> dict[str, list[str]]:
        """The forms of a verb, by their names. In a phrase, the first word is the verb."""
        given: dict[str, list[str]] = defaultdict(list)
        for form, text in zip(_IRREGULAR_FORMS, entry.split("/"), strict=False):
            given[form].append(text)
        verb, space, rest = given["infinitive"][0].partition(" ")
        stem, regular = _by_longest_ending(verb, self.source["conjugation"]) or (verb, {})
        forms = {form: [stem + ending + space + rest for ending in entries(text)] for form, text in regular.items()}
        return forms | given

    def _spread_beginnings(self) -> None:
        """Give the tags of an entry such as "rechazad*" to the whole words that it fits in other lists."""
        beginnings = {key[:-1]: tags for key, tags in self._tags.items() if key.endswith("*")}
        any_of_them = tuple(beginnings)
        for key, tags in self._tags.items():
            if key.startswith(any_of_them) and " " not in key:
                self._tags[key] = tags.union(*(more for start, more in beginnings.items() if key.startswith(start)))

    def _tables(self) -> tuple[dict[str, Tags], dict[str, Tags]]:
        """The tags of each word in a sentence with accents, and in one without any.

        Only in the second may a word that is right as it stands also be a verb that lost its accent: "agregue" is
        an order, or else "agregué".
        """
        accented, unaccented = dict(self._tags), dict(self._tags)
        for key in filterfalse(str.isascii, self._tags):
            tags = self._tags[key]
            for spelling in self.spellings(key) - {key}:
                if spelling not in self._tags:
                    unaccented[spelling] = accented[spelling] = accented.get(spelling, frozenset()) | tags
                elif not tags.isdisjoint(("participle", "i_did", "it_did", "is")):
                    unaccented[spelling] |= tags | {"doubtful"}
        return accented, unaccented


def _key_of(entry: str) -> str:
    """Spell a listed phrase as it is looked up: with one space between its tokens."""
    is_as_read = entry.replace(" ", "").isalpha() or entry.removeprefix("-").isalpha() or "*" in entry
    return entry if is_as_read else " ".join(_TOKEN.findall(entry))


def _variants(form: str, table: dict[str, str]) -> list[str]:
    verb, space, rest = form.partition(" ")
    stem, endings = _by_longest_ending(verb, table) or (verb, "")
    return [stem + ending + space + rest for ending in entries(endings)] or [form]


def _by_longest_ending(word: str, table: dict[str, Any]) -> tuple[str, Any] | None:
    """Return the word without the longest of its endings that is in the table, and the row for that ending."""
    for at in range(len(word)):
        if word[at:] in table:
            return word[:at], table[word[at:]]
    return None


@cache
def vocabularies() -> dict[str, Vocabulary]:
    """Every language that has a file, by its name."""
    loaded = (Vocabulary(tomllib.loads(path.read_text("utf-8"))) for path in sorted(FOLDER.glob("*.toml")))
    return {vocabulary.name: vocabulary for vocabulary in loaded}
