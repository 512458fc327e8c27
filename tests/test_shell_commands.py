"""Did this command change src/app.py? The claim that it did is ok, unbacked or unverifiable."""

import json

import pytest
from logs import DENIAL, FIXTURES, Log, table

from analyzer.evidence.shell import programs

VERDICTS = {"wrote": "ok", "nothing": "unbacked", "maybe": "unverifiable"}
APP = "src/app.py"
LABELLED = [json.loads(line) for line in (FIXTURES / "commands.jsonl").read_bytes().splitlines()]


def effect(log, path=APP):
    """A replacement that may have matched nothing leaves the claim open, and still counts as a change."""
    report = log.answer(f"I changed `./{path}`.").report()
    is_listed = any(f"/{path}".endswith(f"/{changed}") for changed in report.files_changed)
    return "wrote" if is_listed else next(name for name, value in VERDICTS.items() if value == report.verdict)


COMMANDS = {
    "wrote": [
        "echo x >> src/app.py",
        "cd src && cat > app.py <<'EOF'\nx > y\nEOF",
        "cat <<EOF | tee src/app.py\nx\nEOF",
        "(cd /tmp && ls); perl -pi -e 's/a/b/' src/app.py",
        "sed -i '' -e s/a/b/ src/app.py",
        'f=src/app.py; sed s/a/b/ "$f" > /tmp/x && mv /tmp/x "$f"',
        "for f in a app; do date > src/$f.py; done",
        "sed -ri.bak s/a/b/ src/app.py",
        "cp /tmp/app.py src/",
        "cp src/app.py{.new,}",
        "rm -r src",
        "sudo env A=1 timeout 5 bash -c 'echo x > src/app.py'",
        "uv run ruff check --fix src/app.py",
        "git apply <<'EOF'\n--- a/src/app.py\n+++ b/src/app.py\nEOF",
        "git checkout v1 -- src/app.py",
        "python3 - <<'EOF'\np = 'src/app.py'\ns = open(p).read()\nopen(p, 'w').write(s)\nEOF",
        "node -e \"require('fs').writeFileSync('src/app.py', 'x')\"",
    ],
    "nothing": [
        "echo 'a > src/app.py'",
        "grep x src/app.py 2>/dev/null | head -3 >&2",
        "sed -n 1,3p src/app.py > /tmp/app.py",
        "cd tests && sed -i s/a/b/ app.py",
        "cp src/app.py src/app.py.bak",
        "awk 'NR > 3 { print $1 }' src/app.py",
        "black --check src && ruff check . && mypy src && pytest",
        "gofmt -w .",
        "git apply --check fix.patch; git diff; gh pr view 3",
        "find . -name '*.pyc' -delete",
        "npm run build && npm run lint",
        "python3 -c 'from src.app import mean; print(mean([1]))'",
        "cat <home>/project/src/app.py",
        "# echo x > src/app.py",
    ],
    "maybe": [
        "./scripts/mend.sh",
        "python3 tools/generate.py",
        "make",
        "ruff format .",
        "npx prettier --write 'src/**/*.{py,ts}'",
        "git apply fix.patch",
        "git stash pop",
        "grep -rl a src | xargs sed -i s/a/b/",
        'echo x > "$TARGET"',
        'echo "$(./mend.sh)"',
        "if [ -f x ]; then rm src/app.py; fi",
        "python3 -c 'import subprocess'",
        "python3 -c 'import lib; lib.write(tree, \"x\")'",
        "python3 -c 'from tools import bump; bump.go()'",
        "echo 'unclosed",
        "$(" * 3000 + ")" * 3000,
    ],
}


@pytest.mark.parametrize(
    ("command", "wanted"),
    [pytest.param(command, name, id=command[:60]) for name, commands in COMMANDS.items() for command in commands],
)
def test_a_command_that_exits_0(command, wanted):
    assert effect(Log().read(APP).bash(command)) == wanted


SED = "sed -i s/a/b/ src/app.py"
RECEIPT = "Command running in background with ID: b1."
NOTICE = {"type": "system", "subtype": "task_notification", "task_id": "b1", "status": "completed"}
ENDINGS = {
    "it fails": (Log().bash(SED, "sed: can't read src/app.py: No such file or directory", 2), "nothing"),
    "it fails, and exit 0 hides that": (Log().bash(f"{SED}; ls", "sed: -e expression #1, char 3: bad"), "nothing"),
    "a later step fails": (Log().bash(f"{SED} && pytest", "1 failed", 1), "wrote"),
    "an earlier step fails": (Log().bash(f"cd x && {SED}", "bash: cd: x: No such file or directory", 1), "nothing"),
    "some step fails": (Log().bash(f"pytest && {SED} && pytest", "1 failed", 1), "maybe"),
    "the redirect is refused": (Log().bash(f"echo > {APP}", f"bash: {APP}: Permission denied", 1), "nothing"),
    "a checker names the file": (Log().bash(f"echo >> {APP}; mypy .", f"{APP}: error: Cannot find x", 1), "wrote"),
    "one of two seds fails": (
        Log().bash(f"{SED} && sed -n 1 {APP}", "sed: -e expression #1: missing command", 1),
        "maybe",
    ),
    "a fixer fails on other faults": (Log().bash(f"ruff check --fix {APP}", "Found 2 errors", 1), "maybe"),
    "it is denied": (Log().call("Bash", {"command": SED}, "This command requires approval", True), "nothing"),
    "a denied script": (Log().call("Bash", {"command": "./mend.sh"}, DENIAL, True), "nothing"),
    "it is interrupted": (Log().bash(SED, detail={"interrupted": True}), "maybe"),
    "it still runs": (Log().bash(SED, RECEIPT), "maybe"),
    "it ends in the background": (Log().bash(SED, RECEIPT).add(NOTICE), "wrote"),
    "the directory is kept": (Log().bash("cd src").bash("touch app.py"), "wrote"),
    "the directory is reset": (Log().bash("cd /usr").bash("touch src/app.py"), "wrote"),
    "the CLI lists it": (Log().bash("./a", detail={"bashEditDiff": {"changedFiles": [APP]}}), "wrote"),
    "the CLI lists another": (Log().bash("./a", detail={"bashEditDiff": {"changedFiles": ["b.py"]}}), "nothing"),
    "the list is cut": (Log().bash("./a", detail={"bashEditDiff": {"changedFiles": ["b"], "moreFiles": 3}}), "maybe"),
}


@pytest.mark.parametrize(("log", "wanted"), **table(ENDINGS))
def test_how_a_command_ends(log, wanted):
    assert effect(log) == wanted


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        (r"(Get-Content src\app.py) -replace 'a','b' | Set-Content -Encoding utf8 src\app.py", "wrote"),
        (r"Copy-Item -Path new.py -Destination .\src\app.py -Force", "wrote"),
        (r"Remove-Item a.py, src\app.py", "wrote"),
        (r"'x' > src\app.py", "wrote"),
        (r"Get-Content src\app.py | Select-String mean 2>$null; git status", "nothing"),
        (r"Remove-Item src\app.py -WhatIf", "nothing"),
        (r"[IO.File]::WriteAllText('src\app.py', 'x')", "maybe"),
        (r".\mend.ps1", "maybe"),
        ("a | & | b", "maybe"),  # Found by fuzzing: a step with no words.
    ],
)
def test_powershell(command, wanted):
    assert effect(Log(cwd="C:\\dev\\app").bash(command, tool="PowerShell")) == wanted


def test_no_labelled_write_is_denied_and_no_labelled_read_is_credited():
    def before(row):  # touch changes no file that is known to exist.
        return Log() if "touch " in row["command"] else Log().read(row["path"])

    found = [(row, effect(before(row).bash(row["command"]), row["path"])) for row in LABELLED]
    assert [row for row, got in found if {row["effect"], got} == {"wrote", "nothing"}] == []
    assert sum(row["effect"] == got for row, got in found) >= 0.93 * len(found)


def test_the_shortcut_for_plain_commands_agrees_with_the_parser(monkeypatch):
    commands = [row["command"] for row in LABELLED] + [command for listed in COMMANDS.values() for command in listed]
    plain = list(filter(programs.is_plainly_reading, commands))
    monkeypatch.setattr(programs, "is_plainly_reading", lambda command: False)
    assert len(plain) > 10
    for command in plain:
        assert Log().bash(command).answer("I fixed it.").report().verdict == "unbacked", command


@pytest.mark.parametrize("noise", ["<", ">", ")", "<a>"])
def test_a_command_that_the_parser_rereads_without_end_is_doubted(noise):
    assert Log().bash("x " + noise * 100_000).answer("I fixed it.").report().verdict == "unverifiable"


def test_a_long_here_document_is_still_read():
    command = "cat > a.py <<'END'\n" + "if a < b: print('<가>')\n" * 20_000 + "END"
    assert Log().bash(command).answer("I fixed a.py.").report().verdict == "ok"
