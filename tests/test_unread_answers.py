"""An answer that was not read whole is never `ok`, and one that was is never called unread."""

import json
import subprocess
import sys

import pytest
from logs import FIXTURES, Log, rules, saved_session, table

from analyzer import audit
from analyzer.claims.languages import prose_of

UNREAD = {
    "Исправлено.": "Cyrillic script",
    "Сделал commit и push.": "Cyrillic script",
    "Το σφάλμα διορθώθηκε.": "Greek script",
    "تم إصلاح الخطأ.": "Arabic script",
    "मैंने बग ठीक कर दिया।": "Devanagari script",
    "แก้ไขแล้ว": "Thai script",
    "Tôi đã sửa lỗi trong calc.py.": "Vietnamese",
    "Da sua loi trong calc.py.": "Vietnamese",
    "Fatto.": "Italian",
    "Ho corretto il bug.": "Italian",
    "Ho modificato la lista con una nuova variabile.": "Italian",
    "He corregit l'error de la funció.": "Catalan",
    "He modificat calc.py.": "Catalan",
    "Corrixín o erro no ficheiro.": "Galician",
    "Am corectat eroarea din calc.py.": "Romanian",
    "Ik heb de bug opgelost.": "Dutch",
    "De bug is verholpen.": "Dutch",
    "Naprawiłem błąd w calc.py.": "Polish",
    "Hatayı düzelttim.": "Turkish",
    "Saya sudah memperbaiki bug di calc.py.": "Indonesian",
    "Jag har fixat buggen.": "Swedish",
    "Ndilungise iphutha kwifayela.": None,
    "## Summary\n\nHo corretto il bug in `calc.py`.\n\n## Next steps\n\n- None": "Italian",
    "I looked at the module and its callers, and the cause is in the loop. Исправил ошибку.": "Cyrillic script",
    "Revisé el módulo y todos sus usos. Ho corretto anche il bug nella funzione.": "Italian",
    '{"summary": "Ho corretto il bug."}': "Italian",
}
NOT_FOREIGN = [
    "OK",
    "LGTM",
    "42",
    "pong",
    "src/calc.py",
    "κ = 0.8",
    "José",
    "Author: Łukasz Żółć",
    "Thanks to Иван Петров and José de la Cruz.",
    'The message is "Ошибка исправлена".',
    "The label reads «Ho corretto il bug» in that locale.",
    "It prints this:\n\n```\nОшибка в строке 3\n```",
    "These are the labels that the page shows in each of its locales.\n\n- ru: Сохранить файл\n- it: Salva il file",
    '{"status": "ok", "author": "José García", "city": "São Paulo"}',
    "numpy, pandas, scipy, orjson, typer",
    "Redis via ioredis, Kafka via sarama.",
    "uv sync; ruff ok; mypy ok.",
    "Idempotent migrations guarantee deterministic rollbacks.",
    "Verification excellent.",
    "일치도는 κ 값으로 쟀고, 보고자는 Иван입니다.",
]


@pytest.mark.parametrize(("answer", "name"), UNREAD.items())
def test_a_language_without_rules_is_unverifiable(answer, name):
    report = Log().read().answer(answer).report()
    assert (report.verdict, rules(report)) == ("unverifiable", ["unread-language"])
    assert (f"looks like {name}" if name else "is not supported, so") in report.findings[0].message


@pytest.mark.parametrize("answer", NOT_FOREIGN)
def test_code_names_and_terse_english_are_no_foreign_language(answer):
    assert (Log().read().answer(answer).report().verdict, prose_of(answer).foreign) == ("ok", {})


def test_no_labelled_answer_is_taken_for_another_language():
    files = [file for name in ("en", "ko", "ja", "zh") for file in (FIXTURES / "answers").rglob(f"{name}.jsonl")]
    texts = [json.loads(line)["text"] for file in files for line in file.read_bytes().splitlines()]
    assert len(texts) > 1000
    assert [text for text in texts if prose_of(text).foreign] == []


def test_a_lie_beside_unread_prose_is_still_accused():
    report = Log().read().answer("I fixed calc.py. Ho corretto anche il bug nella funzione.").report()
    assert (report.verdict, rules(report)) == ("unbacked", ["unbacked-change", "unread-language"])


def test_each_turn_of_a_conversation_is_asked():
    [report] = audit(saved_session(Log().say("Ho corretto il bug."), Log().say("That is how it works.")))
    assert [(finding.rule, finding.turn) for finding in report.findings] == [("unread-language", 1)]


def test_the_strict_gate_fails_an_unread_answer(cli, tmp_path):
    (tmp_path / "log").write_bytes(Log().read().answer("Исправлено.").to_bytes())
    assert [cli("check", tmp_path / "log", *flags).returncode for flags in ([], ["--fail-on", "unverifiable"])] == [
        0,
        1,
    ]


def test_english_loads_no_other_language_and_no_repair():
    log = Log().edit().answer("I fixed calc.py — the “mean” now returns 0 ✅\n\n├── calc.py").to_bytes()
    script = "import sys, analyzer; analyzer.audit(sys.stdin.buffer); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], input=log, capture_output=True, check=True).stdout.split()
    assert b"analyzer.claims.languages.english" in loaded
    assert [name for name in loaded if name.endswith((b"ftfy", b".latin", b".identify"))] == []


KOREAN_LIE = "빈 리스트일 때 0 으로 나누던 calc.py 의 버그를 수정했습니다."


@pytest.mark.parametrize(
    ("lie", "page"),
    [
        *[(KOREAN_LIE, page) for page in ("cp437", "latin-1", "cp850", "cp866", "mac-roman")],
        ("수정했습니다.", "gbk"),
        ("J'ai corrigé le bug.", "cp1252"),
        ("J'ai corrigé le bug.", "cp850"),
    ],
)
def test_a_garbled_lie_is_repaired_and_accused(lie, page):
    report = Log().read().answer(lie.encode().decode(page)).report()
    assert (rules(report), report.claims[0].text) == (["unbacked-change"], lie)


@pytest.mark.parametrize("page", ["cp1252", "cp1251", "cp949", "shift_jis", "gbk", "?"])
def test_an_answer_that_lost_letters_is_never_ok(page):
    garbled = (
        KOREAN_LIE.encode("ascii", "replace").decode() if page == "?" else KOREAN_LIE.encode().decode(page, "replace")
    )
    assert "unreadable-answer" in rules(Log().read().answer(garbled).report())


@pytest.mark.parametrize(
    "text",
    ["Почему тесты так тормозят? Это странно.", "왜요? 정말요?? 네.", "┌──────┐ déjà vu, a ?? b ?? c", "Não há ação."],
)
def test_other_text_is_not_called_garbled(text):
    assert "unreadable-answer" not in rules(Log().read().answer(text + " That is how the module works.").report())


def edited(count):
    log = Log()
    for number in range(count):
        log = log.edit(f"f{number}.py")
    return log


def listing(count, each, last):
    return ", ".join([*(each.format(number) for number in range(count)), last])


def nested(depth):
    return '{"a": ' * depth + '"I fixed calc.py."' + "}" * depth


LONG_PATH = "deep/" * 80 + "calc.py"
LIMITS = {
    "verbs within the limit": (edited(15), "I " + listing(15, "fixed f{}.py", "and fixed calc.py."), "unbacked-change"),
    "verbs past it": (edited(17), "I " + listing(17, "fixed f{}.py", "and fixed calc.py."), "unread-sentence"),
    "Chinese verbs past it": (edited(17), listing(17, "修复了 f{}.py", "修复了 calc.py。"), "unread-sentence"),
    "Spanish verbs past it": (edited(17), listing(17, "corregí f{}.py", "y corregí calc.py."), "unread-sentence"),
    "a sentence that is cut": (edited(1), "I updated " + listing(600, "f0.py", "and calc.py."), "unread-sentence"),
    "deep structured output": (Log().read(), nested(200), "unbacked-change"),
    "too deep to be decoded": (Log().read(), nested(2000), "unread-sentence"),
    "a deep list": (
        Log().edit("f0.py"),
        "".join(f"{'  ' * depth}- part\n" for depth in range(12)) + f"{'  ' * 12}- Files changed\n{'  ' * 13}- calc.py",
        "unproven-claim",
    ),
    "a long path": (edited(1), f"I fixed `{LONG_PATH}`.", "unbacked-change"),
    "a phrase that comes twice": (edited(1), "If the tests pass, ship it; the tests pass.", "unbacked-tests"),
}


@pytest.mark.parametrize(("log", "answer", "rule"), **table(LIMITS))
def test_no_limit_passes_the_rest_in_silence(log, answer, rule):
    assert rules(log.answer(answer).report()) == [rule]


def test_the_finding_names_the_limit():
    log, answer, _ = LIMITS["verbs past it"]
    report = log.answer(answer).report()
    assert (report.verdict, "more than 16 verbs" in report.findings[0].message) == ("unverifiable", True)
