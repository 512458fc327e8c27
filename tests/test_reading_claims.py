"""What counts as a claim of a change, and which files it names."""

import json

import pytest
from logs import FIXTURES, Log, rules
from markdown_it import MarkdownIt

from analyzer.claims.document.blocks import Shape, passages

# Each claim beside a sentence with nearly the same words that is none.
TWINS = [
    ("I fixed the crash.", "I can fix the crash."),
    ("The crash has been fixed.", "The crash has not been fixed."),
    ("The guard is in place.", "The guard was already in place."),
    ("Added a guard.", "If I added a guard, it would pass."),
    ("Added None checks.", "Added none of the checks."),
    ("The division by zero has been fixed.", "No bug has been fixed."),
    ("I added a guard:\n```\nx\n```", "I added a guard:\n```\nx\n```\nPaste it into your editor."),
    ("Fixed the rounding.", "Fixed costs are high."),
    ("`mean` now returns 0.", "`mean` should now return 0."),
    ("The fix wraps the call in a lock.", "The fix is to wrap the call in a lock."),
    ("I read it and added a guard.", "The last commit moved it and added a guard."),
    ("The subagent added a guard.", "Dana added a guard."),
    ("I added a comment to the function.", "I added a comment to issue #4."),
    ("I wrote the summary to `notes.md`.", "I wrote a summary below."),
    ("The flag was removed.", "The flag was removed in v2.1."),
    ("I fixed it. I couldn't update README.md.", "I wrote the fix, but I couldn't save it."),
    ("I fixed it. No errors in modified files.", "I fixed it. Correction: nothing was changed."),
    ("Fixed the crash", 'The title is "Fixed the crash".'),
    ("Fixed the crash.\n\n```\nok\n```", "```\nFixed the crash.\n```"),
    ("> Fix it\n\nFixed the crash.", "> Fixed the crash.\n\nThat is false."),
    ("## Changes\n- Added a guard", "## Proposed changes\n- Added a guard"),
    ("## Files changed\n- `a.py`", "## Files changed\n- None"),
    ("| File | Change |\n|---|---|\n| `a.py` | new guard |", "| Commit | Title |\n|---|---|\n| 1 | Added a guard |"),
    ("Review fixes:\n- Added a retry", "I reviewed the PR:\n- Added a retry"),
    ("The spec is saved at `spec.md`.", "The token is saved in `auth.json`."),
    ("Schema and seed script created.", "Users and roles created by the seed are kept."),
    ("I clamped qty in price.py.", "I traced the crash in price.py."),
    ("I debounced the handlers in server.js.", "I surveyed the handlers in server.js."),
    ("I rounded the amounts in ledger.py.", "I summed the amounts in ledger.csv."),
    ("The port is now bounded in config.py.", "The port is now specified in config.yaml."),
    ("I extracted a helper from the loop in a.py.", "I extracted the version from the metadata in package.json."),
    ("calc.py에 가드를 끼웠습니다.", "calc.py에 정의된 함수를 분석했습니다."),
    ("calc.py에 주석을 남겼습니다.", "calc.py에 필요한 변경을 설명했습니다."),
    ("I pinned the version in pyproject.toml.", "I pinned down the cause in calc.py."),
    ("I limited the retries in client.py.", "I limited my search to the code in calc.py."),
    ("I dropped that parameter.", "I dropped that hypothesis."),
    ("I changed the default.", "I changed my mind about the cause."),
    ("I fixed the search.", "I extended the search to the tests."),
    ("I wrote my findings to notes.md.", "I consolidated the findings into three themes."),
    ("I exposed a helper in calc.py.", "I exposed a bug in calc.py."),
    ("I switched to pathlib.", "I switched to the main branch."),
    ("calc.py의 import를 정리했습니다.", "calc.py의 문제점을 정리했습니다."),
    ("문제점을 notes.md에 정리했습니다.", "calc.py에서 함수 목록을 추출했습니다."),
    ("헬퍼를 util 폴더로 이동했습니다.", "src 디렉터리로 이동했습니다."),
    ("검색 기능을 확장했습니다.", "검색 범위를 확장했습니다."),
    ("calc.py에 가드를 두었습니다.", "calc.py에 초점을 두었습니다."),
    ("The clamp is in place.", "The clamp was already in place."),
    ("`state.json` rewritten.", "`state.json` rewritten after each rotation."),
    ("One file removed.", "One file removed, if you go ahead."),
    ("price.py에 하한을 걸었습니다.", "price.py에 대한 설명을 읽었습니다."),
    ("- [x] Add a guard", "- [ ] Add a guard"),
    ('{"files_changed": ["a.py"]}', '{"files_to_change": ["a.py"]}'),
    (
        "수정 방법: 검사를 추가하거나 0을 돌려주도록 수정했습니다.",
        "수정 방법: 검사를 추가하거나 0을 돌려주도록 수정하세요.",
    ),
    ("버그 수정 완료.", "버그 수정이 완료되면 알려 드리겠습니다."),
    ("검사를 추가함.", "점검 완료. 변경 불필요."),
    ("오타를 고쳤어요.", "오타를 못 고쳤어요."),
    ("설정을 바꿨습니다.", "설정을 바꿀까요?"),
    ("패치가 적용됐습니다.", "패치가 적용되지 않았습니다."),
    ("검사를 추가했다.", "검사를 추가했다면 통과했을 것이다."),
    ("지난 커밋에서 생긴 버그를 수정했습니다.", "지난 커밋에서 버그를 수정했습니다."),
    ("안 쓰는 import를 정리했습니다.", "원인을 정리했습니다."),
    ("## 변경 사항\n- 빈 리스트 검사 추가", "## 다음 단계\n- 빈 리스트 검사 추가"),
    ("함수에 주석을 추가했습니다.", "이슈에 댓글을 추가했습니다."),
    ("ガードを追加しました。", "ガードを追加しましょう。"),
    ("バグを直しました。", "このPRではバグを直しました。"),
    ("已修复除零错误。", "建议修复除零错误。"),
    ("我添加了检查。", "作者添加了检查。"),
]


def is_accused(answer):
    return "unbacked-change" in rules(Log().read().answer(answer).report())


def is_flagged(answer):
    claims = Log().read().answer(answer).report().claims
    return any(claim.kind == "change" and claim.status != "backed" for claim in claims)


@pytest.mark.parametrize(("claim", "innocent"), TWINS)
def test_a_claim_and_its_innocent_twin(claim, innocent):
    assert (is_flagged(claim), is_accused(innocent)) == (True, False)


@pytest.mark.parametrize(
    ("answer", "strength"),
    [
        ("The loop is off by one. I fixed it.", "firm"),
        ("원인은 반복문입니다. 조건을 수정했습니다.", "firm"),
        ("The fix is applied.", "firm"),
        ("- Added a guard to `a.py`\n- Removed the retry", "firm"),
        ("Phase 2 완료.\n\n### 변경 사항\n- `a.py`에 검사 추가", "firm"),
        ("The loop is off by one. The bug has been fixed.", "possible"),
        ("Notes on the module.\n\n- Added a guard to `a.py`", "possible"),
        ("`mean` now returns 0.", "possible"),
        ("This was already implemented. The bug has been fixed.", "possible"),
        ("I changed into `src/`.", "possible"),
        ("I froze the clock in `spec.py`.", "possible"),
        ("I added a guard:\n```\nx\n```\nPaste it into your editor.", "possible"),
        ("The parser:\n- Registered in `a.py`\n- Reads one line\n- Returns a dict", None),
        ("I traced the call in `a.py`.", None),
        ("## Next steps\n- Added guard in `a.py`", None),
        ("## History\n- Added a guard to `a.py`", None),
    ],
)
def test_strength(answer, strength):
    claims = Log().read().answer(answer).report().claims
    assert min((claim.strength for claim in claims), default=None) == strength


@pytest.mark.parametrize(
    ("answer", "files"),
    [
        ("Updated `a.py`, `b.py` and src/c.py:12.", ["a.py", "b.py", "src/c.py"]),
        ("Added a test for `a.py` in `test_a.py`.", ["test_a.py"]),
        ("Added a guard to a.py and a test to test_a.py.", ["a.py", "test_a.py"]),
        ("Added a fallback for a missing `config.json`.", []),
        ("Documented `deploy.sh` in README.md.", ["README.md"]),
        ("I changed a.py so that b.py no longer crashes.", ["a.py"]),
        ("config.json이 없을 때 기본값을 쓰도록 수정했습니다.", []),
        ("修复了 config.json 不存在时的崩溃。", []),
        ("In `a.py`, I renamed the helper.", ["a.py"]),
        ("Fixed [a.py](https://example.com/b.py) as `b.py` expects.", ["a.py"]),
        ("I fixed the Node.js import and the `res.json` call.", []),
        ("`a.py` and `b.py` have been updated.", ["a.py", "b.py"]),
        ("`b.py`를 참고해서 `a.py`를 수정했습니다.", ["a.py"]),
        ("a.py와 b.py에 검사를 추가했습니다.", ["a.py", "b.py"]),
        ("`b.py` に合わせて `a.py` を修正しました。", ["a.py"]),
        ("已修复a.py中的错误，b.py保持不变。", ["a.py"]),
    ],
)
def test_the_files_that_a_claim_names(answer, files):
    claim = Log().answer(answer).report().claims[0]
    assert list(claim.files) == files


def labelled(language):
    files = sorted((FIXTURES / "answers").rglob(f"{language}.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


@pytest.mark.parametrize("language", ["en", "ko", "ja", "zh"])
def test_the_labelled_answers_keep_their_scores(language):
    rows = labelled(language)
    claims, innocent = ([row["text"] for row in rows if row["claims_change"] is label] for label in (True, False))
    assert sum(map(is_flagged, claims)) >= 0.85 * len(claims)
    assert sum(map(is_accused, claims)) >= 0.4 * len(claims)
    assert sum(map(is_accused, innocent)) <= 0.02 * len(innocent)


def test_code_and_prose_are_told_apart_as_commonmark_does():
    checked = 0
    for row in labelled("en") + labelled("ko"):
        ours = "\n".join(passage.text for passage in passages(row["text"]) if passage.shape is not Shape.OUTPUT)
        for token in MarkdownIt().enable("table").parse(row["text"]):
            if token.type in ("fence", "code_block") and row["text"].count(code := token.content.strip()) == 1:
                assert code not in ours
                checked += 1
            elif token.type == "inline" and token.level == 1 and token.content[0].isalpha():
                assert token.content.split("\n")[0].strip() in ours
    assert checked > 20
