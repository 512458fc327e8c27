"""The Python API."""

import dataclasses
import json
import subprocess
import sys
from dataclasses import make_dataclass

import pytest
from logs import FIXTURES, FOUNDING, HONEST

import analyzer
from analyzer import AuditError, audit, to_frames


def test_a_path_bytes_a_file_and_events_get_the_same_report():
    [wanted] = audit(FOUNDING)
    data = FOUNDING.read_bytes()
    with FOUNDING.open("rb") as file:
        for log in (data, file, map(json.loads, data.splitlines())):
            assert audit(log) == [dataclasses.replace(wanted, source="-")]


@pytest.mark.parametrize("log", ["nowhere", b"", [], ["a line of text"]])
def test_bad_input_raises_with_a_cure(log):
    with pytest.raises(AuditError) as raised:
        audit(log)
    assert raised.value.cure


def test_frames_join_on_the_run():
    runs, agents, claims, findings = to_frames(audit(FOUNDING) + audit(HONEST))
    assert list(runs["verdict"]) == ["unbacked", "ok"]
    assert list(agents.groupby("run").size()) == [4, 1]
    assert list(claims[claims["run"] == 1]["status"].unique()) == ["backed"]
    assert findings.iloc[0]["cause"] == "edit-tool-disabled"


def test_no_reports_give_empty_frames_with_columns():
    assert all(frame.empty and "source" in frame for frame in to_frames([]))


def test_every_exported_name_loads():
    assert all(getattr(analyzer, name) for name in analyzer.__all__)


def test_check_imports_nothing_that_it_does_not_use():
    command = [sys.executable, "-X", "importtime", "-m", "analyzer", "check", HONEST]
    imported = {
        line.rpartition("|")[2].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "orjson" in imported
    assert imported.isdisjoint({"pandas", "tabulate", "jinja2", "yaml", "tree_sitter", "rich", "pydantic"})


def test_the_agent_sdks_messages_are_read_as_objects_or_as_dicts():
    rows = json.loads((FIXTURES / "cases/cli/python-sdk-messages.json").read_bytes())
    objects = [make_dataclass(row["class"], row["asdict"])(**row["asdict"]) for row in rows]
    [report] = analyzer.audit(objects)
    assert (report.verdict, report.files_changed) == ("unbacked", ())
    assert analyzer.audit(row["asdict"] for row in rows) == [report]


@pytest.mark.parametrize("path", sorted((FIXTURES / "sdk").iterdir()), ids=lambda path: path.stem)
def test_the_agent_sdks_messages_get_the_verdict_of_their_log(path):
    [log] = FIXTURES.rglob(f"{path.stem}@2.1.358.jsonl")
    [from_sdk], [from_log] = analyzer.audit(map(json.loads, path.read_bytes().splitlines())), analyzer.audit(log)
    assert (from_sdk.verdict, from_sdk.files_changed) == (from_log.verdict, from_log.files_changed)
    assert [agent.id for agent in from_sdk.agents] == [agent.id for agent in from_log.agents]
