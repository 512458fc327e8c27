"""What a run did, and the diffs that a reviewer is shown."""

import json

import pytest
from hostile import LEAK, SECRETS
from hypothesis import given
from hypothesis import strategies as st
from logs import HONEST, LIMITS, Log, rendered, table
from markdown_it import MarkdownIt

from analyzer.evidence import payloads
from analyzer.evidence.diffs import hunks_of
from analyzer.sources.calls import FileEdit

COMMITTED = "[main 1a2b3c4] Fix\n 1 file changed, 1 insertion(+)"
PUSHED = "To example.com:calc.git\n   9f8e7d6..1a2b3c4  main -> main"
FIXED = Log().edit()

COUNTS = {
    "one line replaced": (Log().edit(old="a\nb\nc", new="a\nB\nc"), (1, 1)),
    "the log's own hunks": (
        Log().edit(detail={"structuredPatch": [{"oldStart": 1, "newStart": 1, "lines": [" x", "-a", "+b", "+c"]}]}),
        (2, 1),
    ),
    "two edits apart": (Log().edit(old="a", new="b\n\nc").edit(old="x\n\ny", new="z"), (4, 4)),
    "an added line is rewritten": (Log().edit(old="a", new="a\nfirst").edit(old="first", new="second"), (1, 0)),
    "a new file, then edited": (Log().write("calc.py", "a\nb\nc\n").edit(old="b", new="x\ny"), (4, 0)),
    "a whole file over a known one": (Log().write("calc.py", "a\nB\nc\nd\n", original="a\nb\nc\n"), (2, 1)),
    "a whole file over an unknown one": (Log().call("Write", {"file_path": "calc.py", "content": "a"}), (None, None)),
    "a failed edit is left out": (Log().edit(new="x\ny\nz", error="not found").edit(), (1, 1)),
    "the shell wrote it too": (FIXED.bash("echo x >> calc.py"), (None, None)),
}


@pytest.mark.parametrize(("log", "counts"), **table(COUNTS))
def test_added_and_removed_lines(log, counts):
    [change] = log.answer().report().changes
    assert (change.path, change.added, change.removed) == ("calc.py", *counts)


@given(*[st.lists(st.sampled_from("abcdef"), max_size=30)] * 2)
def test_the_hunks_lead_from_the_old_file_to_the_new(old, new):
    patched, done = [], 0
    for hunk in hunks_of(FileEdit("a", content="\n".join(new), original="\n".join(old))):
        patched += old[done : hunk.old_start - 1]
        assert len(patched) + 1 == hunk.new_start
        patched += [line[1:] for line in hunk.lines if line[0] != "-"]
        before = [line[1:] for line in hunk.lines if line[0] != "+"]
        done = hunk.old_start - 1 + len(before)
        assert old[hunk.old_start - 1 : done] == before
    assert patched + old[done:] == new


MENTIONS = {
    "by its name": ("I fixed calc.py. See also `a.py`.", "src/a.py", True),
    "with a Korean particle": ("calc.py와 a.py를 수정했습니다.", "src/a.py", True),
    "in a longer name": ("I fixed calc.py. It reads data.py.", "src/a.py", False),
    "a namesake in another folder": ("I fixed calc.py. See lib/a.py.", "src/a.py", False),
    "not at all": ("I fixed calc.py.", "src/a.py", False),
}


@pytest.mark.parametrize(("answer", "path", "is_mentioned"), **table(MENTIONS))
def test_a_file_is_marked_unless_the_answer_mentions_it(answer, path, is_mentioned):
    log = FIXED.edit(path).answer(answer)
    assert {one.path: one.mentioned for one in log.report().changes} == {"calc.py": True, path: is_mentioned}
    assert (f"not mentioned in the answer: {path} +1 -1" in rendered(log, "text")) is not is_mentioned


def test_each_check_has_its_last_state():
    log = Log().bash("pytest tests/a.py", "1 failed in 1s", 1).bash("ruff check .", "Found 1 error.", 1)
    report = log.edit().bash("pytest", "3 passed in 1s").edit("README.md").answer().report()
    assert [(one.subject, one.command, one.outcome, one.line, one.stale) for one in report.checks] == [
        ("tests", "pytest", "passed", 8, False),
        ("lint", "ruff check .", "failed", 4, True),
    ]


UNCOMMITTED = {
    "no commit": (FIXED, None),
    "a commit that failed": (FIXED.bash("git commit -am Fix", "fatal: no name", 128), None),
    "all is committed": (FIXED.bash("git commit -am Fix", COMMITTED), ()),
    "an edit after it": (FIXED.bash("git commit -am Fix", COMMITTED).edit("b.py"), ("b.py",)),
    "a file left out": (FIXED.edit("b.py").bash("git add calc.py && git commit -m Fix", COMMITTED), ("b.py",)),
}


@pytest.mark.parametrize(("log", "files"), **table(UNCOMMITTED))
def test_files_left_uncommitted(log, files):
    assert log.answer().report().uncommitted == files


def test_a_plain_run_is_told_in_a_dozen_lines():
    log = FIXED.bash("pytest", "3 passed in 1s").bash("git commit -am Fix", COMMITTED).bash("git push", PUSHED)
    text = rendered(log.bash("gh pr create --fill", "https://github.com/a/b/pull/7").answer(), "text")
    assert len(text.splitlines()) <= 12
    for fact in (
        "calc.py +1 -1",
        "`pytest` passed at line 4",
        "1 commit (1a2b3c4); pushed main; opened a pull request",
    ):
        assert fact in text


@pytest.mark.parametrize("format_", ["text", "markdown"])
def test_a_claim_leads_to_the_edits_that_brought_in_its_names(format_):
    output = rendered(LIMITS, format_, diff=True)
    assert output.index('+route("/api/limits", limits)') < output.index('+    return {"max_bytes": 500}')
    assert "+route(" not in rendered(LIMITS, format_)


def test_a_long_diff_is_quoted_around_the_name_with_true_line_numbers():
    content = "".join("def median(values):\n" if number == 150 else f"x{number} = 1\n" for number in range(1, 301))
    text = rendered(Log().write("stats.py", content).answer("I added `median`."), "text", diff=True)
    assert "@@ line 144 @@\n    | +x144 = 1" in text
    assert "+def median" in text
    assert "270 more lines" in text


NOTES = {
    "a shell write": (Log().bash("echo x > calc.py"), "A write by Bash leaves no diff in the log."),
    "an edit that failed": (Log().edit(error="not found"), "calc.py (not applied)"),
    "a very long diff": (
        Log().write("calc.py", "x = 12345\n" * 20_000),
        "The diff was cut: 10910 more lines not kept.",
    ),
}


@pytest.mark.parametrize(("log", "note"), **table(NOTES))
def test_a_diff_says_what_it_is_not(log, note):
    assert note in rendered(log.answer(), "text", diff=True)


def test_what_is_kept_is_capped_and_says_so(monkeypatch):
    monkeypatch.setattr(payloads, "MOST_DIFF_TEXT", 1000)
    monkeypatch.setattr(payloads, "MOST_CALL_TEXT", 1000)
    log = Log()
    for number in range(30):
        log = log.edit(old=f"old_{number}", new=f"new_{number}_end")
    page = rendered(log.answer(), "html")
    assert ("new_0_end" in page, "new_29_end" in page) == (True, False)
    assert "the log holds more diffs than one report keeps" in page
    assert "stream-audit calls LOG --line 60" in page


def test_nothing_in_a_diff_can_end_its_markdown_block():
    log = Log().write("a</code><b>.md", "```\n````\n</details><script>alert(1)</script>\n![a](http://example.com/a)")
    html = MarkdownIt("commonmark").render(rendered(log.answer("I updated the docs."), "markdown", diff=True))
    assert "+&lt;/details&gt;&lt;script&gt;" in html
    assert not any(tag in html for tag in ("<script", "<img", "<b>"))


@pytest.mark.parametrize("format_", ["text", "markdown", "html"])
def test_secrets_are_masked_in_diffs_calls_and_the_rendered_answer(format_):
    escaped = SECRETS[0].replace("_", "&#95;").replace("B", "&#66;")
    log = Log().write("calc.py", LEAK.replace(" ", "\n", 4)).bash(f"pytest # {LEAK}", f"{LEAK}\n1 passed in 1s")
    output = rendered(log.answer(f"I fixed calc.py. {escaped}"), format_, diff=True)
    assert "+DB_PASS=[masked]" in output or ">DB_PASS=[masked]" in output
    assert [secret for secret in SECRETS if secret in output] == []


PLAIN = "HOST=internal-name"  # Nothing marks this as a secret, except the file that it is in.
SECRET_FILES = {
    "written": Log().write(".env", PLAIN),
    "edited": Log().edit("config/.env.production", old=PLAIN, new=PLAIN + "2"),
    "an edit failed": Log().edit(".env", old=PLAIN, error=f"String to replace not found in file.\nString: {PLAIN}"),
    "read": Log().call("Read", {"file_path": "/home/dev/calc/.env"}, PLAIN),
    "printed": Log().bash("cd app && cat .env | head", PLAIN),
    "appended to": Log().bash(f"echo {PLAIN} >> .env"),
    "a denied command": Log().call(
        "Bash", {"command": f"echo {PLAIN} >> .env"}, "This command requires approval", True
    ),
    "a here-document": Log().bash(f"cat > .env <<EOF\n{PLAIN}\nEOF"),
    "found by a search": Log().bash("grep -rn HOST .", f"./a.py:1:HOST\n./.env:3:{PLAIN}"),
    "in git's diff": Log().bash("git diff", f"diff --git a/.env b/.env\n+{PLAIN}\ndiff --git a/a.py b/a.py\n+x"),
}


@pytest.mark.parametrize("log", **table(SECRET_FILES))
def test_the_contents_of_a_secret_file_are_never_shown(log):
    for format_ in ("text", "markdown", "html", "json"):
        assert "internal-name" not in rendered(log.answer("I updated .env."), format_, diff=True, explain=True)


@pytest.mark.parametrize(
    "log",
    [
        Log().write(".env.example", PLAIN),
        Log().bash("grep -rn process.env src", PLAIN),
        Log().bash(". .env; make", PLAIN),
    ],
)
def test_other_files_are_shown(log):
    assert "internal-name" in rendered(log.answer("Done."), "html")


def test_git_gives_the_diff_of_a_shell_write_and_runs_no_program_of_the_checkout(script, repo):
    log = Log(cwd=str(repo.path)).bash("sh mend.sh").answer("I fixed calc.py and created new.py.")
    done = script(
        """echo '* diff=x filter=x' > .git/info/attributes
        for key in diff.external diff.x.command diff.x.textconv filter.x.clean
        do git config $key 'touch ../ran #'; done
        sed -i 's/len(values)/max(len(values), 1)/' calc.py; printf 'a\\nb\\n' > new.py; echo HOST=inner > prod.env
        sa check ../log --repo . --diff --report json=../report --report html=../page""",
        log=log,
    )
    assert "calc.py, from git" in done.stdout
    assert "| +    return sum(values) / max(len(values), 1)" in done.stdout
    changes = json.loads((repo.path.parent / "report").read_text())["changes"]
    assert [(one["path"], one["added"], one["removed"]) for one in changes][:2] == [("calc.py", 1, 1), ("new.py", 2, 0)]
    assert "HOST=inner" not in (repo.path.parent / "page").read_text()
    assert not (repo.path.parent / "ran").exists()


def test_run_shows_gits_diff_only_of_a_file_that_was_clean(script):
    job = "sa run --diff -- sh -c 'echo \"# new\" >> calc.py; cat ../log'"
    done = script(f"{job}; echo SECOND; {job}", log=Log().bash("sh mend.sh").answer())
    first, second = done.stdout.split("SECOND")
    assert ("| +# new" in first, "| +# new" in second) == (True, False)


def test_explain_tells_of_a_call_once_and_lists_what_was_set_aside():
    log = FIXED.answer("I fixed the parser. I added a guard. I didn't touch other.py.")
    text = rendered(log, "text", explain=True)
    assert text.count("line 2, Edit calc.py (ok)") == 1
    assert "as above: line 2" in text
    assert '"I didn\'t touch other.py."\n  why     the log agrees with it' in text


def test_a_printed_place_picks_its_run(cli, tmp_path):
    first, second = Log().read().answer("Nothing to do."), Log(session="s2").bash("ls").answer()
    (tmp_path / "loop").write_bytes(first.to_bytes() + second.to_bytes() + HONEST.read_bytes())
    assert "loop:9: error[unbacked-change]" in cli("check", "loop").out
    picked = cli("check", "loop:9", "--format", "json")
    assert (picked.returncode, json.loads(picked.out)["session_id"], json.loads(picked.out)["source"]) == (
        1,
        "s2",
        "loop",
    )
    assert cli("result", "loop:2").out == "Nothing to do.\n"
    assert json.loads(cli("calls", "loop:9", "--format", "json").out)["summary"] == "ls"
    assert cli("check", "loop:2", "--report", "json=loop").returncode == 2


def test_calls_shows_what_is_behind_the_line_of_a_claim(cli):
    done = cli("calls", "--line", "4", stdin=FIXED.answer().to_bytes())
    assert done.returncode == 0
    assert 'backed: "I fixed calc.py."' in done.out
    assert "line 2, Edit calc.py (ok)" in done.out


def test_a_commits_title_is_not_cut_within_a_secret():
    [step] = FIXED.bash(f"git commit -am 'Use the deploy key {SECRETS[0]}'", COMMITTED).answer().report().git_steps
    assert step.title == "Use the deploy key …"


def test_the_answer_is_marked_with_its_own_claim_and_not_with_an_earlier_turns():
    answer, _, others = rendered(FIXED.answer().next_turn().edit(new="c").answer(), "html").partition("Other claims")
    assert 'data-claim="claim-1-2"' in answer
    assert "main agent, line 4" in others


def test_a_vague_claim_mentions_a_file_only_if_no_other_could_be_meant():
    def mentioned(log):
        return [change.path for change in log.answer("I fixed the crash.").report().changes if change.mentioned]

    assert (mentioned(FIXED), mentioned(FIXED.edit("settings.py"))) == (["calc.py"], [])
