"""The globs of the gate mean what they would mean in .gitignore."""

import pytest
from logs import Log

from analyzer import AuditError
from analyzer.rules import globs

PATHS = "a.py src/a.py src/lib/b.py src/lib/c.md docs/src/d.md tests/lib .github/ci.yml 한글/e.py".split()


PATTERNS = "* ** *.py /*.py a.py /a.py src src/ /src lib/ src/* src/** src/*.py **/lib src/**/*.py ?.md [ab].py [!a].py"


@pytest.mark.parametrize("pattern", PATTERNS.split())
def test_a_glob_matches_what_git_would_ignore(repo, pattern):
    (repo.path / ".gitignore").write_text(pattern)
    ignored = repo.sh(f"git -c core.quotePath=false check-ignore --no-index {' '.join(PATHS)}").split()
    assert [path for path in PATHS if globs.matches(path, pattern)] == ignored


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("src/a.py", "./src"),
        ("src/a.py", "."),
        ("src/a.py", "src\\*.py"),
        ("app/[id]/page.tsx", "app/[id]/*.tsx"),
        ("#notes", "#notes"),
        ("a\nb/c.py", "*.py"),
        ("/etc/hosts", "**"),
        ("/etc/hosts", "/etc/*"),
    ],
)
def test_a_path_as_people_type_it_matches_too(path, pattern):
    assert globs.matches(path, pattern)


@pytest.mark.parametrize("pattern", [" ", "!docs/**", "[z-a].py"])
def test_a_glob_that_could_forbid_nothing_is_refused(pattern):
    with pytest.raises(AuditError):
        Log().edit().answer().report(forbid_change=[pattern])
