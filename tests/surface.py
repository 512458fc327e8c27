"""The public surface of the installed release, as lists of plain entries. Run as a script, it prints them."""

import dataclasses
import enum
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import yaml

import analyzer
from analyzer.rules.catalogue import RULES

COMMANDS = ("check", "result", "tree", "batch", "run", "hook", "agents")


def printed(*arguments):
    command = [Path(sys.executable).with_name("stream-audit"), *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


def flags():
    for command in COMMANDS:
        yield from (
            f"{command} {flag}" for flag in re.findall(r"(?:^  |, )(--[\w-]+)", printed(command, "--help"), re.M)
        )


def parameters():
    for name in analyzer.__all__:
        value = getattr(analyzer, name)
        if callable(value) and not isinstance(value, enum.EnumType):
            yield from ((name, *pair) for pair in enumerate(inspect.signature(value).parameters.values()))


def members():
    for name in analyzer.__all__:
        if isinstance(value := getattr(analyzer, name), enum.EnumType):
            yield from (f"{name}.{member.name}={member.value}" for member in value)
        elif isinstance(value, type):
            yield from (f"{name}.{member}" for member in vars(value) if not member.startswith("_"))


def fields(value, prefix=""):
    for key, inner in value.items():
        yield prefix + key
        for item in inner if isinstance(inner, list) else ():
            yield from fields(item, f"{prefix}{key}.") if isinstance(item, dict) else ()


def surface(project):
    logs = sorted((project / "fixtures/recorded").glob("*.jsonl"))
    reports = [report for log in logs for report in analyzer.audit(log)]
    frames = analyzer.to_frames(reports)._asdict()
    action = yaml.safe_load((project / "action.yml").read_text())
    parts = {
        "flags": flags(),
        "names": analyzer.__all__,
        "members": members(),
        "arguments": (f"{name}({one.name})" for name, _, one in parameters()),
        "positions": (f"{name}({at}: {one.name})" for name, at, one in parameters() if one.kind < one.KEYWORD_ONLY),
        "required arguments": (f"{name}({one.name})" for name, _, one in parameters() if one.default is one.empty),
        "report fields": (field for report in reports for field in fields(report.to_dict())),
        "agents fields": json.loads(printed("agents", "--format", "json").splitlines()[0]),
        "columns": (f"{name}.{column}" for name, frame in frames.items() for column in frame),
        "rules": (f"{rule.name} ({rule.severity})" for rule in RULES),
        "settings": (field.name for field in dataclasses.fields(analyzer.Settings)),
        "inputs": action["inputs"],
        "required inputs": (name for name, about in action["inputs"].items() if about.get("required")),
        "outputs": action.get("outputs", ()),
    }
    return {part: sorted(set(entries)) for part, entries in parts.items()}


if __name__ == "__main__":
    print(json.dumps(surface(Path(sys.argv[1])), indent=1))
