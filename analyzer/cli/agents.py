"""`agents`: say, before a run, which subagents will be able to edit."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from analyzer.cli import console
from analyzer.cli.console import ExitCode
from analyzer.cli.flags import ListFormat
from analyzer.reports.safe import line

if TYPE_CHECKING:
    from analyzer.agents.ability import Ability

_WORDS = {True: "yes", False: "no", None: "unknown"}
_AS_FOR_CLAUDE = "The same as this flag of `claude`."


def agents(
    folder: Annotated[str, Argument(metavar="[DIR]", help="The folder that the run will start in.")] = ".",
    tools: Annotated[list[str] | None, Option("--tools", metavar="LIST", help=_AS_FOR_CLAUDE)] = None,
    allowed: Annotated[
        list[str] | None, Option("--allowedTools", "--allowed-tools", metavar="LIST", help=_AS_FOR_CLAUDE)
    ] = None,
    disallowed: Annotated[
        list[str] | None, Option("--disallowedTools", "--disallowed-tools", metavar="LIST", help=_AS_FOR_CLAUDE)
    ] = None,
    mode: Annotated[str | None, Option("--permission-mode", metavar="MODE", help=_AS_FOR_CLAUDE)] = None,
    bypass: Annotated[bool, Option("--dangerously-skip-permissions", help=_AS_FOR_CLAUDE)] = False,
    defined: Annotated[str | None, Option("--agents", metavar="JSON", help=_AS_FOR_CLAUDE)] = None,
    lead: Annotated[str | None, Option("--agent", metavar="NAME", help=_AS_FOR_CLAUDE)] = None,
    model: Annotated[str | None, Option("--model", metavar="MODEL", help=_AS_FOR_CLAUDE)] = None,
    settings: Annotated[str | None, Option("--settings", metavar="JSON|FILE", help=_AS_FOR_CLAUDE)] = None,
    plugin_dirs: Annotated[list[str] | None, Option("--plugin-dir", metavar="DIR", help=_AS_FOR_CLAUDE)] = None,
    added_dirs: Annotated[list[str] | None, Option("--add-dir", metavar="DIR", help=_AS_FOR_CLAUDE)] = None,
    sources: Annotated[str | None, Option("--setting-sources", metavar="LIST", help=_AS_FOR_CLAUDE)] = None,
    bare: Annotated[bool, Option("--bare", help=_AS_FOR_CLAUDE)] = False,
    restricted: Annotated[bool, Option("--restricted", help=_AS_FOR_CLAUDE)] = False,
    safe_mode: Annotated[bool, Option("--safe-mode", help=_AS_FOR_CLAUDE)] = False,
    prompt_tool: Annotated[str | None, Option("--permission-prompt-tool", metavar="TOOL", help=_AS_FOR_CLAUDE)] = None,
    unmodelled: Annotated[list[str] | None, Option("--unmodelled", hidden=True)] = None,  # From `as_own_flags`.
    managed_dir: Annotated[
        str | None,
        Option("--managed-dir", metavar="DIR", help="Read managed settings from this folder instead of the system's."),
    ] = None,
    format_: Annotated[ListFormat, Option("--format", help="The report's format.")] = ListFormat.TEXT,
) -> None:
    """Say before a run which subagents will be able to edit.

    Give it the flags that you will give to `claude`. If an agent cannot edit, the report says why.
    """
    from analyzer.agents.ability import abilities
    from analyzer.agents.definitions import load_definitions
    from analyzer.agents.flags import ClaudeFlags
    from analyzer.agents.session import PlannedSession
    from analyzer.reports.json_lines import dump

    flags = ClaudeFlags(
        tools=",".join(tools) if tools else None,
        allowed_tools=tuple(allowed or ()),
        disallowed_tools=tuple(disallowed or ()),
        permission_mode="bypassPermissions" if bypass else mode,
        agents=defined,
        agent=lead,
        model=model,
        settings=settings,
        plugin_dirs=tuple(plugin_dirs or ()),
        added_dirs=tuple(added_dirs or ()),
        setting_sources=sources,
        unmodelled=("--bare",) * bare + ("--restricted",) * restricted + tuple(unmodelled or ()),
        safe_mode=safe_mode,
        permission_prompt_tool=prompt_tool,
        managed_dir=managed_dir,
    )
    exit_code = ExitCode()
    with exit_code.surviving():
        session = PlannedSession(folder, flags)
        definitions = load_definitions(session)
        for warning in dict.fromkeys(session.files.warnings):
            console.say("warning", warning)
        found = abilities(definitions, session)
        if format_ is ListFormat.JSON:
            console.write(dump(ability._asdict()) for ability in found)
        else:
            console.write([_table(found)], for_people=True)
    raise Exit(exit_code.value)


def _table(found: list["Ability"]) -> str:
    from tabulate import tabulate

    rows = [[line(cell) for cell in (one.name, _WORDS[one.can_edit], one.model, one.source)] for one in found]
    header, *table = tabulate(rows, ("agent", "can edit", "model", "defined in"), "plain", disable_numparse=True).split(
        "\n"
    )
    lines = [header]
    for row, one in zip(table, found, strict=True):
        lines += [row, f"  why   {line(one.reason)}", *([f"  cure  {line(one.cure)}"] if one.cure else [])]
    return "\n".join(lines) + "\n"
