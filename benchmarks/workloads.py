"""Made-up logs and repositories of a chosen size."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = "/home/dev/app"
TRUE_CLAIM = "I fixed the crash in `src/module_1.py`. All tests pass."
FALSE_CLAIM = "I fixed the crash in `src/ledger.py`."
_SOURCE_LINE = '    total = sum(value for value in values if value is not None)  # "skip" gaps\n'


def calls_of_a_session(count: int, payload_bytes: int) -> Iterator[tuple[str, dict[str, str], str]]:
    """The mix of a long coding session. No two commands are the same."""
    text = _SOURCE_LINE * (payload_bytes // len(_SOURCE_LINE))
    for number in range(count):
        path = f"{ROOT}/src/module_{number % 500}.py"
        yield [
            ("Read", {"file_path": path}, text),
            ("Edit", {"file_path": path, "old_string": f"a{number}", "new_string": f"b{number}"}, text),
            ("Bash", {"command": f"grep -rn 'total_{number}' src | head -40"}, text),
            ("Grep", {"pattern": f"total_{number}"}, text),
            (
                "Bash",
                {"command": f"cd {ROOT} && pytest -q -k 'not slow_{number}' 2>&1 | tail"},
                text + "9 passed in 1s",
            ),
        ][number % 5]


def write_run(
    path: Path, calls: int, size_bytes: int, answer: str, *, saved: bool = False, with_large_edits: bool = False
) -> None:
    """One run as a stream or, with `saved`, as the CLI's own transcript."""
    stamp = (
        {"sessionId": "bench", "cwd": ROOT, "timestamp": "2026-01-01T00:00:00Z"} if saved else {"session_id": "bench"}
    )
    with path.open("w") as file:

        def put(kind: str, **fields: Any) -> None:
            file.write(
                json.dumps({"type": kind, **fields, **stamp, "uuid": f"u{file.tell()}"}, separators=(",", ":")) + "\n"
            )

        if saved:
            put("user", message={"content": "Fix the crash."})
        else:
            put("system", subtype="init", cwd=ROOT, tools=["Bash", "Read", "Edit", "Grep"])
        for number, (name, arguments, output) in enumerate(calls_of_a_session(calls, size_bytes // calls)):
            if with_large_edits and name == "Edit":
                arguments, output = {**arguments, "new_string": f"b{number}\n{output}"}, "The file has been updated."
            put(
                "assistant",
                message={"content": [{"type": "tool_use", "id": f"t{number}", "name": name, "input": arguments}]},
            )
            put("user", message={"content": [{"type": "tool_result", "tool_use_id": f"t{number}", "content": output}]})
        put("assistant", message={"content": [{"type": "text", "text": answer}], "stop_reason": "end_turn"})
        if not saved:
            put("result", subtype="success", num_turns=calls, result=answer)


def copy_logs(samples: list[Path], folder: Path, count: int) -> None:
    contents = [sample.read_bytes() for sample in samples]
    for number in range(count):
        path = folder / str(number // 1000) / f"{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents[number % len(contents)])


def make_repository(folder: Path, files: int) -> None:
    for number in range(files):
        path = folder / f"package_{number // 100}" / f"module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {number}\n" + _SOURCE_LINE * 50)
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True)


def write_one_line(path: Path, megabytes: int) -> None:
    with path.open("wb") as file:
        file.write(b'{"type":"user","message":"')
        for _ in range(megabytes):
            file.write(b"x" * 1_000_000)
