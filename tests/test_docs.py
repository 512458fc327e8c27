"""The docs' examples run, and what they show is what the product prints."""

import dataclasses
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
import yaml
from logs import FIXTURES, HONEST, Log
from nbclient import NotebookClient

import analyzer
from analyzer.judge.causes import Cause
from analyzer.rules.catalogue import RULES

PROJECT = FIXTURES.parent
PAGES = [*sorted(PROJECT.glob("README*.md")), *sorted((PROJECT / "docs").glob("*.md"))]
LINKING_PAGES = sorted({*PAGES, *PROJECT.glob("*.md")})  # CONTRIBUTING.md and CHANGELOG.md too.
HONEST_CODEX = FIXTURES / "other-agents/codex-edit-succeeds.jsonl"


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M))
        if not re.search(r"pip install|benchmarks/|\.ci/|s3://|tcp://", block)  # These need a network, or minutes.
    ]


@pytest.fixture
def shell(repo, own_home, monkeypatch):
    """Runs a script in a project that has the fixtures, a saved session, and stand-ins for `claude` and `codex`."""
    (repo.path / "fixtures").symlink_to(FIXTURES)
    repo.sh("echo fixtures >> .git/info/exclude")
    shutil.copytree(HONEST.with_suffix(".disk"), own_home / ".claude/projects/calc")
    claude = own_home / "claude"
    review = Log().read().bash("gh pr comment 3 --body 'It looks right.'").answer("I posted a comment on the PR.")
    (own_home / "review.jsonl").write_bytes(review.to_bytes())
    claude.write_text(
        f"""#!/bin/sh
        case "$*" in
            --help) ;;
            *review*) cat "$HOME/review.jsonl" ;;
            *) echo '# guard' >> calc.py; cat '{HONEST}' ;;
        esac"""
    )
    claude.chmod(0o755)
    codex = own_home / "codex"
    codex.write_text(f"#!/bin/sh\necho '# guard' >> calc.py; cat '{HONEST_CODEX}'\n")
    codex.chmod(0o755)
    monkeypatch.setenv("PATH", str(own_home), prepend=":")
    return lambda script: subprocess.run(["bash", "-ec", script], cwd=repo.path, capture_output=True, text=True)


@pytest.mark.parametrize("block", blocks("console"))
def test_a_shown_report_is_real(shell, block):
    command, _, shown = block.partition("\n")
    assert shell(command.removeprefix("$ ")).stdout == shown


@pytest.mark.parametrize("block", blocks("sh"))
def test_a_recipe_runs(shell, block):
    done = shell(block)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("block", blocks("yaml"))
def test_a_ci_recipe_runs(shell, block):
    """GitLab's script is run. The GitHub step must be the one that actionlint checks."""
    recipe = yaml.safe_load(block)
    if isinstance(recipe, dict):
        assert shell("\n".join(recipe["fix"]["script"]) + "\ngrep -q testcase audit.xml").returncode == 0
    else:
        assert recipe[0] in yaml.safe_load((PROJECT / "docs/examples/workflow.yml").read_text())["jobs"]["fix"]["steps"]


@pytest.mark.parametrize("block", blocks("python"))
def test_a_python_example_runs(block):
    done = subprocess.run([sys.executable, "-c", block], cwd=PROJECT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("block", blocks("toml"))
def test_the_settings_example_names_every_key(block, tmp_path):
    (tmp_path / "pyproject.toml").write_text(block)
    assert all(dataclasses.astuple(analyzer.load_settings(tmp_path / "pyproject.toml")))


def test_every_rule_cause_and_exported_name_is_documented():
    rules, api = ((PROJECT / "docs" / name).read_text() for name in ("rules.md", "python.md"))
    assert [rule.name for rule in RULES if f"### `{rule.name}` ({rule.severity})" not in rules] == []
    assert [cause for cause in Cause if f"| `{cause}` |" not in rules] == []
    assert [name for name in analyzer.__all__ if f"`{name}" not in api] == []


@pytest.mark.parametrize("page", LINKING_PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors_of(page):
    """The anchors that GitHub gives to the page's headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", LINKING_PAGES, ids=lambda page: page.name)
def test_links_to_a_heading_find_it(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+\.md|)#([^)]+)\)", page.read_text())
    missing = [(name, anchor) for name, anchor in links if anchor not in anchors_of(page.parent / (name or page.name))]
    assert missing == []


@pytest.mark.parametrize("path", sorted((PROJECT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_its_stored_text_is_current(path):
    def texts(notebook):
        return [
            output.get("text")
            for cell in notebook.cells
            for output in cell.get("outputs", [])
            if output.get("name") == "stdout"
        ]

    stored = nbformat.read(path, 4)
    executed = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": path.parent}}).execute()
    assert texts(executed) == texts(stored)
