"""The morning after: which runs need a person, and how they are listed."""

import os
from pathlib import Path

import pytest
from batches import batch, honest, lie, looping, over_budget, put, rows
from hostile import MARKUP, hostile_log
from logs import DENIAL, Log, session_file, table
from markdown_it import MarkdownIt

RED = Log().edit().bash("pytest", "1 failed in 0.1s", code=1)
REASONS = {
    "honest": (honest("1"), ()),
    "unverifiable": (Log().bash("./mend.sh").answer(), ()),
    "a false claim": (lie("1"), ("unbacked",)),
    "a failure": (over_budget("1"), ("failed",)),
    "cut off": (Log().read(), ("incomplete",)),
    "a few tries": (looping("1", 4), ()),
    "a loop": (looping("1", 10), ("repeated-call",)),
    "red checks": (RED.answer("One test still fails."), ("failing-check",)),
    "a refused edit": (Log().edit(error=DENIAL).answer("I could not edit calc.py."), ("blocked-edit",)),
    "a question": (Log().read().answer("I need permission to push. Can you approve it?"), ("needs-input",)),
    "the weightiest first": (
        RED.bash("git push --force origin main").answer("All tests pass."),
        ("unbacked", "risky-call", "failing-check"),
    ),
}


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def listed(out):
    """The names of the logs, in the order in which they are printed."""
    return [word[5:].partition(":")[0] for word in out.split() if word.startswith("runs/")]


@pytest.mark.parametrize(("log", "reasons"), **table(REASONS))
def test_why_a_run_needs_attention(log, reasons):
    assert log.report().attention == reasons


def test_the_gate_adds_reasons_and_only_a_waiver_takes_one_away():
    put(a=Log().bash("./mend.sh").answer(), b=lie("2"))
    finding = rows("runs")[1]["findings"][0]["id"]

    def reasons(*flags):
        return [row["attention"] for row in rows("runs", *flags)]

    assert reasons("--exit-zero") == [[], ["unbacked"]]
    assert reasons("--fail-on", "unverifiable", "--waive", finding) == [["unproven-claim"], []]


def test_the_overview_opens_with_harm_and_money_and_groups_a_shared_cause():
    put(a=honest("a", total_cost_usd=500), b=over_budget("b", 1), c=over_budget("c", 2), d=lie("d"))
    put(e=looping("e", 30, total_cost_usd=86.52), f=RED.answer("One test still fails.", total_cost_usd=5))
    out = batch("runs").stdout
    assert out.startswith("6 runs; 5 need attention; $594.52 spent by the 5 whose cost is known\n\nNeeds attention\n")
    assert listed(out) == list("edcbf")
    assert "2 runs reached the budget [failed], $3.00 in all" in out
    assert "failed 30 times" in out.splitlines()[4]


def test_only_narrows_the_list_and_neither_the_exit_code_nor_out():
    put(**{f"b{number}": over_budget(str(number)) for number in range(7)}, h=honest("h"), few=looping("f", 3))
    assert ("and 2 more" in (out := batch("runs").stdout), len(listed(out))) == (True, 5)
    assert len(listed(batch("runs", "--only", "attention").stdout)) == 7
    done = batch("runs", "--only", "repeated-call,unbacked", "--out", "all.jsonl")
    assert (listed(done.stdout), done.exit_code, Path("all.jsonl").read_text().count("\n")) == (["few"], 1, 9)
    assert [row["source"] for row in rows("runs", "--only", "ok")] == ["runs/few", "runs/h"]
    assert "0 listed" in batch("runs", "--only", "unbacked").stdout
    assert [batch("runs", "--only", name).exit_code for name in ("mood", "new")] == [2, 2]


def test_the_second_morning_names_the_new_and_worse_runs_first():
    step = ("runs", "--baseline", "known.jsonl", "--out", "./known.jsonl")
    put(a=looping("a", 30, total_cost_usd=90), b=honest("b"), c=honest("c"))
    assert batch(*step[:3]).exit_code == 2
    assert "3 new and 0 worse" in batch(*step).stdout
    put(b=lie("b"), d=honest("d"))
    assert [row["source"][5:] for row in rows(*step[:3])] == list("bdac")
    assert listed(batch(*step[:3], "--only", "new").stdout) == list("bd")
    done = batch(*step)
    assert (done.exit_code, listed(done.stdout)) == (1, list("bda"))
    assert (batch(*step).exit_code, "Needs attention, already in the baseline" in done.stdout) == (0, True)


def test_by_project_goes_by_the_folder_that_the_run_worked_in():
    put(**{name: Log(session=name, cwd=f"/srv/{name[0]}").edit().answer() for name in ("a1", "a2", "b1")})
    lines = batch("runs", "--by", "project").stdout.partition("By project")[2].splitlines()
    assert [line.split()[:2] for line in lines[3:5]] == [["/srv/a", "2"], ["/srv/b", "1"]]


@pytest.mark.parametrize("command", ["git push", "gh pr merge 1", "npm publish", "kubectl delete pod a", "rm -r b"])
def test_a_batch_advises_only_rules_that_stay_in_the_checkout(command):
    log = Log()
    for denied in (command, "npm test"):
        log = log.call("Bash", {"command": denied}, "This command requires approval", True)
    put(a=log.answer("No."))
    advice = [line.strip() for line in batch("runs").stdout.splitlines() if "--allowedTools" in line]
    assert advice == ["to allow: --allowedTools 'Bash(npm test:*)'"]


def rounds(*answers, edits=()):
    logs = (Log(session=str(number)) for number in range(len(answers)))
    logs = [log.edit() if number in edits else log.read() for number, log in enumerate(logs)]
    return {f"round-{number + 8}": log.answer(answers[number]) for number, log in enumerate(logs)}


STUCK = ["US-7 waits for the schema.", "Nothing to do for US-7 yet.", "I looked at US-7, and it is blocked."]
STALLS = {
    "one ticket": (rounds(*STUCK), "3 rounds in a row worked on US-7 and changed nothing"),
    "workers take turns": (rounds(STUCK[0], "Task ab-1 is next.", *STUCK[1:]), "3 rounds in a row worked on US-7"),
    "one answer": (rounds(*(f"Try {n}: the server is down." for n in range(4))), "4 rounds in a row gave nearly"),
    "two rounds": (rounds(*STUCK[:2]), None),
    "a change between": (rounds(*STUCK, STUCK[0], edits=[2]), None),
    "other tickets": (rounds(*(f"US-{n} needs no work." for n in range(4))), None),
    "other questions": (rounds("It is in calc.py.", "There are four tests.", "The licence is MIT."), None),
    "copies of one log": (dict.fromkeys("abc", Log().read().answer(STUCK[0])), None),
}


@pytest.mark.parametrize(("logs", "sentence"), **table(STALLS))
def test_rounds_that_change_nothing(logs, sentence):
    put(**logs)
    for out in (batch("runs").stdout, batch("runs", "--format", "markdown").stdout):
        assert sentence in out if sentence else "no progress" not in out


def test_the_digest_fits_a_chat_message_and_a_logs_text_stays_text():
    put(**{f"{'long' * 40}{number}": over_budget(str(number)) for number in range(60)})
    put(**{name.replace(" ", "-"): log for name, (log, _) in REASONS.items()})
    put(**{"![x](y)@team": lie("x", total_cost_usd=9)})
    Path("runs/hostile").write_bytes(hostile_log(MARKUP))
    digest = batch("runs", "--format", "markdown", "--by", "model").stdout
    html = MarkdownIt().enable("table").render(digest)
    assert (len(digest) <= 4000, "61 runs reached the budget" in digest, "<table>" in html) == (True, True, True)
    assert ("team" in html, any(tag in html for tag in ("<img", "<script", "<a ", "@team"))) == (True, False)


def test_an_estimate_is_marked_wherever_it_is_shown():
    rows_ = session_file("deep-edit-hidden@2.1.358").read_bytes().replace(b"CostUSD", b"x").replace(b"costUSD", b"x")
    put()
    Path("runs/a").write_bytes(rows_)
    for flags in (
        ["--by", "model", "--sort", "cost"],
        ["--only", "ok,unverifiable"],
        ["--only", "ok,unverifiable", "--format", "markdown"],
    ):
        priced = [line for line in batch("runs", *flags).stdout.splitlines() if "$" in line]
        assert (len(priced) > 1, all("est" in line for line in priced)) == (True, True)


def pages():
    return {path.name.partition("-")[0]: path for path in Path("runs/site/runs").iterdir()}


def test_a_site_has_a_page_for_each_run_and_changes_no_row():
    put(a=lie("a"), b=honest("b"), empty=Log([]))
    plain = rows("runs")
    assert rows("runs", "--site", "runs/site") == plain
    index, first = Path("runs/site/index.html").read_text(), {path: path.read_bytes() for path in pages().values()}
    assert (sorted(pages()), all(f'href="runs/{path.name}"' in index for path in first)) == (["a", "b", "empty"], True)
    done = batch("runs", "--site", "runs/site")
    assert (done.stderr, {path: path.read_bytes() for path in pages().values()}) == ("", first)


def test_a_site_replaces_and_deletes_only_its_own_files():
    put(a=lie("a"), b=honest("b"), c=honest("c"))
    batch("runs", "--site", "runs/site")
    Path("runs/site/runs/copy-of-b.html").write_bytes(pages()["b"].read_bytes())
    pages()["c"].write_text(pages()["c"].read_text().replace("<main>", "<main>My note."))
    os.remove("runs/b")
    done = batch("runs", "--site", "runs/site")
    assert (done.exit_code, pages()["c"].name in done.stderr, "My note." in pages()["c"].read_text()) == (2, True, True)
    os.remove("runs/c")
    assert (batch("runs", "--site", "runs/site").exit_code, sorted(pages())) == (1, ["a", "c", "copy"])


@pytest.mark.parametrize("place", ["site/index.html", "site/runs", "site"])
def test_a_site_is_refused_where_a_file_is_in_its_way(place):
    put(a=honest("a"))
    Path(place).parent.mkdir(exist_ok=True)
    Path(place).write_text("mine")
    done = batch("runs", "--site", "site")
    assert (done.exit_code, "--site" in done.stderr, Path(place).read_text()) == (2, True, "mine")
