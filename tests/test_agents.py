"""Which subagents will be able to edit."""

import json
import os
import subprocess

import pytest
from logs import FIXTURES

# What Claude Code 2.1.358 really did, when each agent tried Edit, Write and the shell.
OBSERVED = [json.loads(line) for line in (FIXTURES / "agent-abilities.jsonl").read_bytes().splitlines()]
ACCEPT = ["--permission-mode", "acceptEdits"]


def definition(name="fixer", **fields):
    return (
        "---\n"
        + "".join(f"{key}: {value}\n" for key, value in {"name": name, "description": "x", **fields}.items())
        + "---\n"
    )


@pytest.fixture
def ask(cli, own_home, program):
    project = own_home / "calc"

    def run(files, *flags, cwd=project):
        for name, text in {"calc.py": "", **files}.items():
            path = project / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.replace("/home/dev/calc", os.path.realpath(project)).encode())
        subprocess.run(f"{program('git')} init -q && git add .", shell=True, cwd=project, check=True)
        done = cli("agents", "--format", "json", "--managed-dir", own_home / "managed", *flags, cwd=cwd)
        assert done.returncode == 0
        return {row["name"]: row for row in map(json.loads, done.out.splitlines())}, done.err

    return run


@pytest.mark.parametrize("seen", OBSERVED, ids=lambda seen: seen["case"])
def test_the_answer_is_what_the_cli_did(ask, seen):
    agents, warnings = ask(seen["files"], *seen["flags"])
    if seen["agent"] in agents:
        assert agents[seen["agent"]]["can_edit"] is seen["edited"]
    else:
        assert (seen["edited"], "is skipped" in warnings) == (False, True)


def test_the_founding_case_is_seen_coming(ask, cli, own_home):
    agents, _ = ask({".claude/agents/a.md": definition(tools="Read, Edit")}, "--tools", "Agent,Read")
    assert (agents["fixer"]["can_edit"], agents["fixer"]["cure"]) == (
        False,
        "add Edit to --tools; run with --permission-mode acceptEdits",
    )
    assert "--tools lacks Edit" in cli("agents", own_home / "calc", "--tools", "Agent,Read").out


@pytest.mark.parametrize(
    ("settings", "flags", "word"),
    [
        ({"permissions": {"deny": ["Edit(src/**)"]}}, ACCEPT, "Edit(src/**)"),
        ({}, ["--allowedTools", "Edit(docs/**)"], "Edit(docs/**)"),
        ({"hooks": {"PreToolUse": [{"matcher": "Edit|Write"}]}}, ACCEPT, "hook"),
        ({"hooks": {"PermissionRequest": [{}]}}, [], "hook"),
    ],
)
def test_a_path_rule_or_a_hook_leaves_it_unknown(ask, settings, flags, word):
    agents, _ = ask(
        {".claude/agents/a.md": definition(tools="Edit"), ".claude/settings.json": json.dumps(settings)}, *flags
    )
    assert (agents["fixer"]["can_edit"], word in agents["fixer"]["reason"]) == (None, True)


def test_precedence(ask, own_home):
    flag = json.dumps({name: {"description": "x", "prompt": "x", "model": "flag"} for name in "ab"})
    places = {"../managed": "a", "sub": "abc", ".": "abcd", "..": ["d", "e", "Explore"]}
    files = {
        f"{place}/.claude/agents/{name}.md": definition(name, model=place)
        for place, names in places.items()
        for name in names
    }
    agents, warnings = ask(files, "--agents", flag, cwd=own_home / "calc/sub")
    assert [agents[name]["model"] for name in [*"abcde", "Explore"]] == ["../managed", "flag", "sub", ".", "..", ".."]
    assert "duplicate name `c`" in warnings


def test_an_installed_plugin_counts_only_when_enabled(ask, own_home):
    installed = {"plugins": {"kit@shop": [{"installPath": str(own_home / "kit")}]}}
    files = {
        "../kit/agents/a.md": definition(permissionMode="acceptEdits"),
        "../.claude/plugins/installed_plugins.json": json.dumps(installed),
    }
    assert "kit:fixer" not in ask(files)[0]
    agents, warnings = ask({"../.claude/settings.json": '{"enabledPlugins": {"kit@shop": true}}'})
    assert (agents["kit:fixer"]["can_edit"], "ignores `permissionMode`" in warnings) == (False, True)


def test_a_worktree_is_pointed_out(ask):
    agents, _ = ask({".claude/agents/a.md": definition(isolation="worktree")}, *ACCEPT)
    assert (agents["fixer"]["can_edit"], "worktree" in agents["fixer"]["reason"]) == (True, True)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (definition(tools="Read, Edti"), "did you mean `Edit`"),
        (definition(**{"allowed-tools": "Read"}), "write `tools`"),
        (definition(permissionMode="yolo"), "no permission mode"),
        (definition("a:b"), "may not hold"),
        ("---\nname: a\n  b\n- c\n---\n", "not YAML"),
    ],
)
def test_what_the_cli_drops_in_silence_is_named(ask, text, warning):
    _, warnings = ask({".claude/agents/a.md": text})
    assert ".claude/agents/a.md" in warnings
    assert warning in warnings
