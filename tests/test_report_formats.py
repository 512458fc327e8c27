"""Every format comes from the one report, and a log's text stays text in each."""

import csv
import json
import re
from importlib.resources import files
from xml.etree import ElementTree

import jsonschema
import pytest
from hostile import LEAK, MARKUP, SECRETS, hostile_log
from logs import FIXTURES, FOUNDING, HONEST, Log
from markdown_it import MarkdownIt

from analyzer import audit
from analyzer.reports.formats import Format

HOSTILE = hostile_log(MARKUP)
VIEWS = [*(["check", "--format", format_] for format_ in Format), ["tree"]]


@pytest.mark.parametrize("format_", Format)
def test_the_format_never_changes_the_exit_code(cli, format_):
    done = cli("check", "--format", format_, FOUNDING)
    assert (done.returncode, cli("check", "--format", format_, HONEST).returncode) == (1, 0)
    assert all(word in done.out for word in ("unbacked-change", "수정했습니다", "--tools", "edit-tool-disabled"))


def assert_inert(output):
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\u2028]", output)
    assert not re.search(r"##\w*\[", output)
    commands = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert all(re.match(r"::(error|warning|notice) [^:]*title=stream-audit [a-z-]+::", line) for line in commands)


@pytest.mark.parametrize("view", VIEWS, ids=" ".join)
def test_no_terminal_code_and_no_workflow_command(cli, view):
    done = cli(*view, stdin=HOSTILE)
    assert "alert(1)" in done.out
    assert_inert((done.out.expandtabs() if "html" in view else done.out) + done.err)  # A page keeps the code's tabs.


def test_nor_from_result_in_ci_or_from_batch(cli, tmp_path):
    assert_inert(cli("result", stdin=HOSTILE, env={"GITHUB_ACTIONS": "true"}).out)
    (tmp_path / "::error::x").write_bytes(HOSTILE)
    (tmp_path / "a\n::error::y").write_text("no log")
    done = cli("batch", ".", "--by", "model")
    assert_inert(done.out + done.err)


@pytest.mark.parametrize("view", VIEWS, ids=" ".join)
def test_secrets_are_masked(cli, view):
    output = cli(*view, stdin=hostile_log(LEAK)).out
    assert "masked" in output
    assert [secret for secret in SECRETS if secret in output] == []


def test_markdown_renders_only_its_own_markup(cli):
    output = cli("check", "--format", "markdown", stdin=HOSTILE).out
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(output)
    assert set(re.findall(r"<(\w+)", html)) <= set(
        "h3 code ul li strong p details summary table thead tbody tr th td".split()
    )
    assert html.count("<details") == html.count("</details>")
    assert not re.search(r"@\w|#\d|://|www\.|<strong>e<", html)


def test_junit_is_valid_and_follows_the_gate(cli):
    def counts(*arguments, stdin=b""):
        suite = ElementTree.fromstring(cli("check", "--format", "junit", *arguments, stdin=stdin).stdout)[0]
        return [int(suite.get(name)) for name in ("tests", "failures", "skipped")]

    assert counts(FOUNDING, HONEST) == [2, 1, 0]
    assert counts(stdin=HOSTILE) == [1, 0, 1]
    assert counts("--fail-on", "unverifiable", stdin=HOSTILE) == [1, 1, 0]


def test_an_annotation_points_at_the_file_or_else_at_the_logs_line(cli, tmp_path):
    (tmp_path / "a,b.jsonl").write_bytes(Log().read().answer("I fixed calc.py. All tests pass.").to_bytes())
    shown = cli("check", "--format", "github", "a,b.jsonl").out
    assert "\n::error file=calc.py,line=1,title=stream-audit unbacked-change::" in shown
    assert "\n::error file=a%2Cb.jsonl,line=4,title=stream-audit unbacked-tests::" in shown


def test_githubs_limits_are_kept(cli):
    annotations = cli("check", "--format", "github", *[FOUNDING] * 12).out
    assert (annotations.count("::error "), "2 more errors not annotated" in annotations) == (10, True)
    summary = cli("check", "--format", "markdown", *[FOUNDING] * 300).stdout
    assert (900_000 < len(summary) < 2**20, b"more runs, of which" in summary) == (True, True)


@pytest.mark.parametrize("format_", ["text", "markdown", "github", "html"])
def test_an_allowed_or_waived_finding_does_not_look_like_a_failure(cli, format_):
    finding_id = audit(FOUNDING)[0].findings[0].id
    for flags, word in ((["--allow", "unbacked"], "allowed"), (["--waive", finding_id], "waived")):
        done = cli("check", "--format", format_, FOUNDING, *flags)
        assert (done.returncode, finding_id in done.out) == (0, True)
        assert re.search(rf"{word}(\[|, line|: calc|</span>)", done.out)
        assert not re.search(r"❌|::error|error\[", done.out)


def test_json_escapes_leave_the_value_alone(cli):
    assert json.loads(cli("check", "--format", "json", stdin=HOSTILE).out) == audit(HOSTILE)[0].to_dict()


def test_no_cell_is_a_formula(cli, tmp_path):
    (tmp_path / "-log").write_bytes(HOSTILE)
    (tmp_path / "+log").write_bytes(Log().answer(" @SUM(A1)").to_bytes())
    cli("batch", "--out", "runs.csv", "--", "-log", "+log")
    cells = [cell for row in csv.reader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert "'@SUM(A1)" in cells
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []


def test_real_output_meets_the_schema(cli):
    schema = json.loads(files("analyzer").joinpath("report.schema.json").read_bytes())
    for holder in (schema, *schema["$defs"].values()):
        holder["additionalProperties"] = False  # So that the schema cannot fall behind.
    logs = [*FIXTURES.glob("re*/*.jsonl"), *FIXTURES.glob("recorded/*.disk/*-*-*.jsonl")]
    lines = cli("check", "--format", "json", *logs).stdout.splitlines()
    assert len(lines) == len(logs)
    validator = jsonschema.Draft202012Validator(schema)
    for line in lines:
        validator.validate(json.loads(line))


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_whatever_the_row_is_split_at(cli, tmp_path, delimiter):
    (tmp_path / "log").write_bytes(Log().edit("a.py").edit("b;-c.py").answer('x;=2+2;"@y";\t+z,=1').to_bytes())
    cli("batch", "log", "--out", "runs.csv")
    rows = csv.reader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines(), delimiter=delimiter)
    cells = [cell.lstrip(' "') for row in rows for cell in row]
    assert any("=2+2" in cell for cell in cells)
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
