"""Which subagents will be able to edit."""

import json
import os
import subprocess

import pytest
from logs import FIXTURES, table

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
        {".claude/agents/a.md": definition(tools="Read, Edit"), ".claude/settings.json": json.dumps(settings)}, *flags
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


def settings(path=".claude/settings.json", **values):
    return {path: json.dumps(values)}


def permissions(**values):
    return settings(permissions=values)


def fixer(**fields):
    return {".claude/agents/a.md": definition(**{"tools": "Read, Edit", **fields})}


BLOCKS_EDIT = {"hooks": {"PreToolUse": [{"matcher": "Edit"}]}}
SKIP, AUTO = ["--dangerously-skip-permissions"], ["--permission-mode", "auto"]
TRUSTS = {"projects": {"/home/dev/calc": {"hasTrustDialogAccepted": True}}}
SET_UPS = {
    "plain": ({}, ACCEPT, True),
    "a pattern in disallowedTools": (fixer(disallowedTools="Edit(docs/**)"), ACCEPT, False),
    "the same for the shell": (fixer(tools="Bash", disallowedTools="Bash(git push *)"), ACCEPT, False),
    "a project's auto": (permissions(defaultMode="auto"), [], False),
    "a project's bypass": (permissions(defaultMode="bypassPermissions"), [], False),
    "a project's acceptEdits": (permissions(defaultMode="acceptEdits"), [], True),
    "auto": ({}, AUTO, None),
    "auto with haiku": ({}, [*AUTO, "--model", "claude-haiku-4-5-20251001"], False),
    "auto, disabled": (permissions(disableAutoMode="disable"), AUTO, False),
    "bypass, disabled": (permissions(disableBypassPermissionsMode="disable"), SKIP, False),
    "bypass in a sandbox": (settings(env={"IS_SANDBOX": "1"}), SKIP, True),
    "bypass": ({}, SKIP, os.geteuid() != 0),
    "trusted": (permissions(allow=["Edit"]) | {"../.claude.json": json.dumps(TRUSTS)}, [], True),
    "a mode in an invalid file": (
        settings(permissions={"defaultMode": "acceptEdits"}, cleanupPeriodDays="x"),
        [],
        False,
    ),
    "a denial in an invalid file": (settings(permissions={"deny": ["Edit"]}, cleanupPeriodDays="x"), ACCEPT, True),
    "Read denied": (permissions(deny=["Read"]), ACCEPT, False),
    "a secret's Read denied": (permissions(deny=["Read(./.env)"]), ACCEPT, True),
    "a folder's Read denied": (permissions(deny=["Read(src/**)"]), ACCEPT, None),
    "a glob denied": (permissions(deny=["Ed*"]), ACCEPT, False),
    "ask on Agent": (permissions(ask=["Agent"]), ACCEPT, False),
    "a hook on Agent": (settings(hooks={"PreToolUse": [{"matcher": "Agent"}]}), ACCEPT, None),
    "a plugin's hook": (settings("p/hooks/hooks.json", **BLOCKS_EDIT), [*ACCEPT, "--plugin-dir", "p"], None),
    "Edit without Read": (fixer(tools="Edit"), ACCEPT, False),
    "memory, turned off": (fixer(tools="Read", memory="project") | settings(autoMemoryEnabled=False), ACCEPT, False),
    "a managed drop-in": (
        settings("../managed/managed-settings.d/a.json", permissions={"deny": ["Edit"]}),
        ACCEPT,
        False,
    ),
    "only managed rules": (
        settings("../managed/managed-settings.json", allowManagedPermissionRulesOnly=True),
        ["--allowedTools", "Edit"],
        False,
    ),
    "Monitor": (fixer(tools="Read, Monitor"), ["--allowedTools", "Monitor,Bash"], True),
    "a setting that is not modelled": (settings(sandbox={"enabled": True}), ACCEPT, None),
    "a variable that is not modelled": (settings(env={"CLAUDE_CODE_NEW": "1"}), ACCEPT, None),
    "a flag that is not modelled": ({}, [*ACCEPT, "--restricted"], None),
    "a source left out": (
        settings(".claude/settings.local.json", permissions={"deny": ["Edit"]}),
        [*ACCEPT, "--setting-sources", "project"],
        True,
    ),
}


@pytest.mark.parametrize(("files", "flags", "can_edit"), **table(SET_UPS))
def test_a_set_up(ask, files, flags, can_edit):
    assert ask(fixer() | files, *flags)[0]["fixer"]["can_edit"] is can_edit


def test_the_repository_bounds_trust_and_lends_its_local_settings(ask, own_home):
    trusts_parent = {"projects": {os.path.realpath(own_home): {"hasTrustDialogAccepted": True}}}
    files = fixer() | permissions(allow=["Edit"]) | {"../.claude.json": json.dumps(trusts_parent), "sub/a": ""}
    assert "trusted" in ask(files)[0]["fixer"]["reason"]
    denial = settings(".claude/settings.local.json", permissions={"deny": ["Edit"]})
    assert ask(denial, *ACCEPT, cwd=own_home / "calc/sub")[0]["fixer"]["can_edit"] is False


def test_a_worktree_needs_a_repository(cli):
    defined = json.dumps({"a": {"description": "x", "prompt": "x", "isolation": "worktree"}})
    assert "needs a git repository" in cli("agents", "--agents", defined, *ACCEPT).out


def test_agents_come_from_a_manifest_and_an_added_folder_and_go_by_the_settings_env(ask):
    env = {"CLAUDE_CODE_SUBAGENT_MODEL": "opus", "CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS": "1"}
    files = settings("p/.claude-plugin/plugin.json", agents=["./team/a.md"]) | settings(env=env)
    files |= {"p/team/a.md": definition(), "../more/.claude/agents/b.md": definition("other")}
    agents, _ = ask(files, "--plugin-dir", "p", "--add-dir", "../more")
    assert {name: agent["model"] for name, agent in agents.items()} == {"p:fixer": "opus", "other": "opus"}


@pytest.mark.parametrize(
    ("flags", "can_edit"),
    [
        ("--allowedTools Read Edit", True),
        ("--allowedTools Read Edit .", True),
        (". --tools Agent Read --permission-mode acceptEdits", False),
        ("--tools Agent --tools Read Edit --allowedTools=Edit", True),
        ("-p fix --max-turns 3 --mcp-config a.json b.json --verbose --allowedTools Edit --resume", True),
        ("--permission-prompt-tool mcp__auth__ask", None),
        ("--allowedTools Edit --worktree", None),
    ],
)
def test_the_flags_of_claude_are_taken_as_it_takes_them(ask, flags, can_edit):
    assert ask(fixer(), *flags.split())[0]["fixer"]["can_edit"] is can_edit


@pytest.mark.parametrize("flags", ["--allowedTool Edit", "--tools", "nowhere"])
def test_a_mistake_in_the_flags_is_still_refused(cli, flags):
    assert cli("agents", *flags.split()).returncode == 2


def test_safe_mode_turns_off_the_projects_agents(ask):
    found, warnings = ask(fixer(), "--safe-mode", *ACCEPT)
    assert ("fixer" in found, "general-purpose" in found, "--safe-mode" in warnings) == (False, True, True)
