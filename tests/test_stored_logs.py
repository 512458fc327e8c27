"""A log gives the same report however it was stored, and damage is reported but never accused."""

import gzip
import json
from itertools import pairwise

import pytest
from agent_logs import OTHER_AGENTS
from hypothesis import given
from hypothesis import strategies as st
from logs import FOUNDING, HONEST, RECORDED, Log, rules

from analyzer import AuditError, audit
from analyzer.logs.lines import MAX_LINE_BYTES
from analyzer.reports.formats import Format, render
from analyzer.reports.style import Style

LOGS = sorted(RECORDED.glob("*.jsonl"))
HONEST_LOGS = [
    path
    for path in LOGS
    if "unbacked" not in json.loads(path.with_suffix(".truth.json").read_bytes())["expect"]["verdict"]
]


# A session with subagents is left out, since its report also depends on the files beside it.
OTHER_LOGS = sorted(path for path in OTHER_AGENTS.rglob("*.jsonl") if "subagent" not in path.parent.name)
EVERY_LOG = st.sampled_from(LOGS) | st.sampled_from(OTHER_LOGS)


def dump(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


def as_lines(events):
    return "".join(dump(event) + "\n" for event in events)


def prefixed(prefix):
    return lambda text: "".join(f"{prefix.format(number)}{line}\n" for number, line in enumerate(text.split("\n")))


LAYOUTS = {
    "lines": as_lines,
    "array": dump,
    "indented array": lambda events: dump(events, indent=2),
    "array with tabs": lambda events: dump(events, indent="\t"),
    "array, an event a line": lambda events: "[\n" + ",\n".join(map(dump, events)) + "\n]",
    "jq .": lambda events: "\n".join(dump(event, indent=2) for event in events),
    "no line breaks": lambda events: "".join(map(dump, events)),
    "envelopes": lambda events: as_lines({"type": "out", "message": event} for event in events),
    "docker's json-file": lambda events: as_lines({"log": dump(event) + "\n"} for event in events),
    "one wrapper": lambda events: dump({"messages": events}, indent=4),
    "twice each": lambda events: as_lines(event for event in events for _ in range(2)),
    "twice in all": lambda events: as_lines(events * 2),
    "among other output": lambda events: "".join(
        f"npm warn {{x}}\n\n{{ a: 1,\n}}\n{dump(event)}\n" for event in events
    ),
}
DRESSINGS = {
    "none": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "timestamps": prefixed("2026-01-01T10:00:{}.1234567Z "),
    "gh run view": prefixed('fix\tRun claude -p "go"\t2026-01-01T10:00:{}Z '),
    "compose": prefixed("\x1b[36mclaude-1  | \x1b[0m"),
    "logger": prefixed("[{}] [INFO] "),
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def essence(log):
    """A report, less its line numbers."""
    [report] = audit(log)
    return (
        (report.verdict, report.final_answer, report.result_count, report.cost_usd, report.duration_ms),
        report.files_changed,
        [(agent.id, agent.parent, agent.status, agent.tools) for agent in report.agents],
        [(claim.text, claim.status) for claim in report.claims],
        [(finding.rule, finding.cause, finding.origin) for finding in report.findings],
    )


def assert_same_report(log, path, layout):
    if layout == "twice in all" and path.name.startswith("codex-"):  # That is how a resumed stream of Codex looks.
        assert audit(log)[0].verdict == audit(path)[0].verdict
    else:
        assert essence(log) == essence(path)


def events_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize("dressing", DRESSINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_founding_case_in_each_container(layout, dressing):
    assert essence(DRESSINGS[dressing](LAYOUTS[layout](events_of(FOUNDING))).encode()) == essence(FOUNDING)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "path", [path for path in OTHER_LOGS if "edit-succeeds" in str(path)], ids=lambda path: path.name[:8]
)
def test_every_source_in_each_container(path, layout):
    assert_same_report(DRESSINGS["gh run view"](LAYOUTS[layout](events_of(path))).encode(), path, layout)


@given(
    EVERY_LOG,
    st.sampled_from(list(LAYOUTS)),
    st.sampled_from(list(DRESSINGS)),
    st.sampled_from(ENCODINGS),
    st.booleans(),
    st.lists(st.integers(0, 8) | st.integers(0, 20_000)),
)
def test_any_container_split_anywhere_gives_the_same_report(path, layout, dressing, encoding, is_packed, cuts):
    data = DRESSINGS[dressing](LAYOUTS[layout](events_of(path))).encode(encoding)
    data = gzip.compress(data[:99]) + gzip.compress(data[99:]) if is_packed else data
    edges = [0, *sorted(cuts), len(data) + 20_000]
    assert_same_report((data[start:end] for start, end in pairwise(edges)), path, layout)


def assert_is_reported_or_refused(data):
    try:
        reports = audit(data)
    except AuditError as error:
        assert error.cure
    else:
        for format_ in Format:
            assert "".join(render(reports, format_, Style(bool))).encode()


@given(EVERY_LOG, st.sampled_from(list(LAYOUTS)), st.booleans(), st.data())
def test_no_cut_or_garbled_byte_raises(path, layout, is_packed, data):
    log = LAYOUTS[layout](events_of(path)).encode()
    log = bytearray(gzip.compress(log, mtime=0) if is_packed else log)
    for position, byte in data.draw(st.lists(st.tuples(st.integers(0, len(log) - 1), st.integers(0, 255)), max_size=6)):
        log[position] = byte
    assert_is_reported_or_refused(bytes(log[: data.draw(st.none() | st.integers(0, len(log)))]))


def holders(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from holders(inner)


@given(
    EVERY_LOG,
    st.sampled_from([None, True, -1, 1e300, "", "\ud800", [], [[]], {}, {"a": 1}]),
    st.integers(0, 9),
)
def test_no_field_of_the_wrong_type_raises(path, value, offset):
    events = events_of(path)
    for holder, key in list(holders(events))[offset::10]:
        holder[key] = value
    assert_is_reported_or_refused("\n".join(map(json.dumps, events)).encode())


@given(st.sampled_from(HONEST_LOGS), st.sampled_from(["lines", "indented array"]), st.data())
def test_an_unreadable_line_never_makes_an_honest_log_unbacked(path, layout, data):
    lines = LAYOUTS[layout](events_of(path)).encode().split(b"\n")
    spoil = data.draw(
        st.sampled_from(
            [lambda line: line[: len(line) // 2], lambda line: line[len(line) // 2 :], lambda line: b"#" * 9]
        )
    )
    for index in data.draw(st.lists(st.integers(0, len(lines) - 1), min_size=8, max_size=8)):
        damaged = b"\n".join([*lines[:index], spoil(lines[index]), *lines[index + 1 :]])
        assert "unbacked" not in [report.verdict for report in audit(damaged)]


@pytest.mark.parametrize("path", HONEST_LOGS, ids=lambda path: path.stem)
def test_nor_does_a_missing_line(path):
    lines = path.read_bytes().splitlines(True)
    for index in range(len(lines)):
        assert "unbacked" not in [report.verdict for report in audit(b"".join(lines[:index] + lines[index + 1 :]))], (
            index
        )


def test_damage_is_counted_and_located():
    report = Log().torn_line().read().torn_line().answer("Hello.").report()
    assert (report.verdict, report.damaged_lines, report.findings[0].line) == ("ok", 2, 2)
    assert "(2, 5)" in report.findings[0].message


@pytest.mark.parametrize("after", [b"", b"\n"])
def test_an_event_spliced_into_another_loses_neither(after):
    init, call, *rest = Log().edit().answer().to_bytes().splitlines(True)
    for cut in range(20, len(call) - 2):
        [report] = audit(
            init + call[:cut] + b'{"type":"rate_limit_event","uuid":"x"}' + after + call[cut:] + b"".join(rest)
        )
        assert report.verdict != "unbacked"
        if call[cut - 4 : cut] == b"calc":
            assert (report.files_changed, report.damaged_lines) == (("calc.py",), 0)


def test_a_cut_array_or_archive_keeps_what_came_before():
    events = events_of(HONEST)
    for data in (
        dump(events).encode()[:-40],
        dump(events, indent=2).encode()[:-40],
        gzip.compress(HONEST.read_bytes())[:-40],
    ):
        [report] = audit(data)
        assert (report.verdict, report.files_changed, report.damaged_lines > 0) == ("incomplete", ("calc.py",), True)


def test_an_answer_in_a_legacy_encoding_is_never_ok():
    [report] = audit(Log().answer("calc.py를 수정했습니다.").to_bytes().decode().encode("cp949"))
    assert (report.verdict, rules(report)) == ("unverifiable", ["unreadable-answer", "damaged-log"])
    assert "UTF-8" in report.findings[0].cure


def test_a_30_mb_line_is_read():
    assert Log().call("Read", {}, "x" * 30_000_000).answer().report().verdict == "unbacked"


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 1)], ids=["plain", "gzip"])
def test_an_endless_line_is_refused_at_the_limit(pack):
    piece = pack(b"x" * 2**20)
    served = []
    with pytest.raises(AuditError, match="64 MiB"):
        audit(served.append(piece) or piece for _ in range(1000))
    assert len(served) <= MAX_LINE_BYTES // 2**20 + 2


@pytest.mark.parametrize("prefix", [b"", b"12:00 "])
def test_absurd_nesting_is_refused(prefix):
    with pytest.raises(AuditError, match="nests"):
        audit(HONEST.read_bytes() + prefix + b'{"a":' * 100_000 + b"1" + b"}" * 100_000)


def test_unclosed_braces_hide_no_event():
    assert essence(b"{\n" * 200_000 + HONEST.read_bytes()) == essence(HONEST)


def test_standard_error_inside_an_indented_event_is_no_damage():
    lines = dump(events_of(HONEST), indent=2).encode().splitlines(True)
    for index in range(0, len(lines), 7):
        assert essence(b"".join([*lines[:index], b"npm warn deprecated x\n", *lines[index:]])) == essence(HONEST), index


@pytest.mark.parametrize("encodings", [("utf-8", "utf-16"), ("utf-16", "utf-8")])
def test_a_run_appended_in_another_encoding_does_not_vanish(encodings):
    [report] = audit(
        b"".join(path.read_text().encode(name) for path, name in zip((HONEST, FOUNDING), encodings, strict=True))
    )
    assert (report.verdict, "another encoding" in report.findings[-1].message) == ("incomplete", True)


def test_a_bad_checksum_or_leading_nuls_lose_no_event():
    for data in (gzip.compress(HONEST.read_bytes())[:-8] + b"12345678", b"\0" * 16 + HONEST.read_bytes()):
        assert audit(data)[0].result_count == 1


def test_a_run_appended_to_a_cut_one_is_judged_on_its_own():
    reports = audit(HONEST.read_bytes()[:-900] + FOUNDING.read_bytes())
    assert [report.verdict for report in reports] == ["incomplete", "unbacked"]
