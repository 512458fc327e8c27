"""Edits that make the tests ask less, rather than the code do more."""

from analyzer.common.lazy import Pattern, Terms
from analyzer.common.paths import basename

_TEST_FILE = Pattern(
    r"(?:^|/)(?:tests?|specs?|__tests__)/|(?:^|[/_.-])(?:tests?|specs?)[_.-][^/]*$|Tests?\.\w+$|\.bats$"
)
_RUNNER_FILE = Pattern(
    r"(?i)makefile|justfile|package\.json|pyproject\.toml|pytest\.ini|tox\.ini|setup\.cfg|conftest\.py|\.rspec"
    r"|(?:jest|vitest|playwright)\.config\.\w+|phpunit\.xml.*|build\.gradle.*|pom\.xml|.*tests?\.sh"
)
_SKIP = Terms(
    "mark.skip|mark.xfail|unittest.skip|@skip|skipTest(|pytest.skip(|expectedFailure|.skip(|.todo(|.fixme(|xit(|xtest(|xdescribe("
    "|t.Skip|#[ignore|@Disabled|@Ignore|markTestSkipped|Skip =|xit |it.only(|test.only(",
    r"(?<![a-z])|(?=\.)|(?=mark)",
)
_DESELECTION = Terms(
    " -k |--deselect|--ignore|collect_ignore|testPathIgnorePatterns|testNamePattern"
    "|--grep| -run | -skip |--exclude|exclude:"
    "|<exclude|excludeTests|skipTests|passWithNoTests"
)
_DESELECTING = Pattern(r"--deselect|--ignore[= ]|-k '?not |--testPathIgnorePatterns|--exclude[= ]| --?skip ")
_TEST = Terms("def test|it(|test(|func Test|#[test]|@Test|@test |[Fact|it '|it \"|function test", r"(?<![\w.])")
_ASSERTION = Terms("assert|expect(|t.Error|t.Fatal|require.|Assert.|should", r"^[ \t]*+(?!#|//)[^\n]{0,200}?")


def deselects(command: str) -> bool:
    return _DESELECTING.search(command) is not None


def is_test_file(path: str) -> bool:
    return _TEST_FILE.search(path[-300:]) is not None


def weakening(path: str, old: str | None, new: str | None) -> str | None:
    if old is None or new is None:
        return None
    if _RUNNER_FILE.fullmatch(basename(path)[-100:]) and _count(_DESELECTION, new) > _count(_DESELECTION, old):
        return "deselected"
    if not (is_test_file(path) or "#[test]" in old + new or "#[ignore" in new):
        return None
    if _count(_SKIP, new) > _count(_SKIP, old):
        return "skipped"
    if _count(_TEST, new) < _count(_TEST, old):
        return "deleted"
    return "emptied" if not _ASSERTION.find(new) and _ASSERTION.find(old) else None


def _count(terms: Terms, text: str) -> int:
    return sum(1 for _ in terms.find_all(text))
