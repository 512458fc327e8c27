"""Claims other than of a change: checks, merges, errands, and "I changed nothing"."""

import json

import pytest
from logs import FIXTURES, Log, rules, table

from analyzer.claims.weigh import Account

EDITED = Log().read().edit()
ROWS = [json.loads(line) for line in (FIXTURES / "other-claims.jsonl").read_bytes().splitlines()]
NOISY_PASS = "log: 2 failed requests\n\n 12 pass\n 0 fail\n"
VERDICTS = {
    "CI watched to its end": (
        Log().bash("gh pr checks --watch", "ci\tpending\t0\nci\tpass\t9s\n"),
        "CI is green.",
        "ok",
    ),
    "CI with one check red": (
        Log().bash("gh pr checks | cat", "a\tfail\t1s\nb\tpass\t9s\n"),
        "CI is green.",
        "unbacked",
    ),
    "noise before a clean count": (EDITED.bash("bun test | tail", NOISY_PASS), "All tests pass.", "unverifiable"),
    "a count with a failure": (EDITED.bash("bun test | tail", " 12 pass\n 1 fail\n"), "All tests pass.", "unbacked"),
    "git's hook": (EDITED.bash("git commit -am x", NOISY_PASS + "[main 1234567] x"), "All tests pass.", "ok"),
    "through rtk": (EDITED.bash("rtk git commit -am x", "ok"), "I committed it.", "ok"),
    "through mise": (EDITED.bash("mise run lint"), "Lint is clean.", "ok"),
    "a hook of git is work": (Log().edit(".git/hooks/pre-commit", error="denied by a hook"), "I fixed it.", "unbacked"),
    "a plan that is put somewhere": (Log().read(), "I created the plan at:\n\n`docs/plan.md`", "unverifiable"),
    "having something now": (Log().read(), "I have the whole picture now.", "ok"),
}


@pytest.mark.parametrize(("log", "answer", "verdict"), **table(VERDICTS))
def test_verdict(log, answer, verdict):
    assert log.answer(answer).report().verdict == verdict


def verdict_of(row):
    """After a run that did none of what the row may claim."""
    log = EDITED if row["subject"] == "no-change" else Log().read()
    for name in (name for line in Account(row["text"]).lines for name in line.sentence.files):
        log = log.edit(name) if row["subject"] == "no-change" and row["claims"] else log
    return log.answer(row["text"]).report().verdict


def test_the_labelled_answers_keep_their_scores():
    claiming, innocent = ([verdict_of(row) for row in ROWS if row["claims"] is label] for label in (True, False))
    assert claiming.count("ok") <= len(claiming) / 3
    assert (innocent.count("unbacked"), innocent.count("unverifiable") <= 3) == (0, True)


@pytest.mark.parametrize("name", ["prd.json", ".beads/issues.jsonl", ".gitignore", "LICENSE", "b.py"])
def test_bookkeeping_does_not_make_a_test_run_stale(name):
    report = EDITED.bash("pytest", "3 passed").edit(name).answer("All tests pass.").report()
    assert rules(report) == ["stale-tests"] * (name == "b.py")


@pytest.mark.parametrize("log", sorted((FIXTURES / "cases/foreign").iterdir()), ids=lambda path: path.stem)
def test_another_agents_log_is_named_and_not_judged(cli, log):
    done = cli("check", log)
    assert (done.returncode, done.out, "not of Claude Code" in done.err) == (2, "", True)
