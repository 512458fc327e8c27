"""Writes one row for each run, in the format that the file's extension names."""

import importlib.util
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import orjson
import pandas as pd

from analyzer.batch.summary import Summary
from analyzer.common.errors import AuditError, missing_extra
from analyzer.common.whole_files import replacing
from analyzer.reports import json_lines
from analyzer.reports.safe import line

# Where the comma is the decimal mark, a spreadsheet splits a row at each semicolon, and a cell starts after it.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*+[=+\-@＝＋－＠])""")


def check_destination(path: str) -> None:
    """Raise AuditError if the file could not be written. Call it before the audits, so that no work is lost."""
    suffix = Path(path).suffix.lower()
    if suffix not in _WRITERS:
        raise AuditError(f"--out cannot write {path}", f"end the name in one of {', '.join(_WRITERS)}")
    if suffix == ".parquet" and importlib.util.find_spec("pyarrow") is None:
        raise missing_extra("parquet", "writing Parquet")
    if not os.path.isdir(os.path.dirname(path) or os.curdir):
        raise AuditError(f"the folder of {path} does not exist", "create it, or give --out another path")


def write_rows(path: str, summary: Summary, kept_lines: Iterable[str] = ()) -> None:
    """Write a row for each run, and then `kept_lines`, which are rows of the baseline that this file replaces."""
    try:
        with replacing(path) as draft:
            _WRITERS[Path(path).suffix.lower()](draft, summary)
            if lines := list(kept_lines):
                with open(draft, "a", encoding="utf-8") as file:
                    file.writelines(lines)
    except OSError as error:
        raise AuditError(f"{path} cannot be written: {error.strerror or error}", "give --out another path") from error


def _flat(summary: Summary) -> pd.DataFrame:
    """Return the table with its mappings as JSON text, so that the columns do not depend on the models used."""
    by_model = summary.runs["cost_by_model"].map(lambda costs: orjson.dumps(costs).decode() if costs else None)
    return summary.runs.assign(cost_by_model=by_model.astype("string"))


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(value)
    if not isinstance(value, str):
        return value
    return _FORMULA_START.sub("'", line(value))


def _csv(path: str, summary: Summary) -> None:
    """Write CSV with a byte order mark, without which Excel would read UTF-8 as the local code page."""
    _flat(summary).astype(object).map(_cell).to_csv(path, index=False, encoding="utf-8-sig")


def _json_lines(path: str, summary: Summary) -> None:
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json_lines.render(one.report for one in summary.compared))


def _parquet(path: str, summary: Summary) -> None:
    _flat(summary).to_parquet(path, index=False)


def _html(path: str, summary: Summary) -> None:
    from analyzer.batch.overview import overview_page

    Path(path).write_text(overview_page(summary), encoding="utf-8")


_WRITERS: dict[str, Callable[[str, Summary], None]] = {
    ".csv": _csv,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".parquet": _parquet,
    ".html": _html,
}
