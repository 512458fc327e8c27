"""The diffs of a run's files, and for each claim the lines or the output that a reviewer should see beside it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from analyzer.assembly.work_done import changed_files
from analyzer.claims.model import Claim
from analyzer.common.work import Work
from analyzer.evidence.effects import Action, Attempt, Fact, Write
from analyzer.evidence.payloads import SECRET_NOTE, SPENT_NOTE, Diff, Payloads
from analyzer.judge.ruling import Ruling, Status
from analyzer.masking import mask
from analyzer.masking.excerpts import excerpt
from analyzer.masking.secret_files import is_secret_file
from analyzer.reports.review import CallText, Exhibit, Hunk, Patch, Review
from analyzer.rules.case import Case

MOST_QUOTED_LINES = 30
_MOST_QUOTED_CHARS = 6000
_LINES_BEFORE_A_NAME = 6
_MOST_FILES_OF_A_CLAIM = 3
_MOST_PATCHES_SEARCHED = 25
_MOST_STATEMENTS_SEARCHED = 5
_MOST_CLAIMS_WITH_HUNKS = 300
_MOST_FILES_FROM_GIT = 100
_OUTPUT_LINES = 12
_SHORTEST_WORD = 5


def review_of(case: Case, payloads: Payloads, claims: Sequence[Sequence[Ruling]]) -> Review:
    """`claims` has the rulings on each of the report's claims, with the deciding one first."""
    exhibits = _Exhibits(case, payloads)
    return Review(
        exhibits=tuple(
            exhibits.of(rulings, with_hunks=index < _MOST_CLAIMS_WITH_HUNKS) for index, rulings in enumerate(claims)
        ),
        patches=exhibits.patches,
        reports=_whole_reports(case) if case.options.lists_calls else {},
        call_texts={
            index: CallText(*payloads.texts[call]) for call, index in exhibits.indexes.items() if call in payloads.texts
        },
    )


def _whole_reports(case: Case) -> dict[str, str]:
    subagents = (agent for agent in case.run.main.subtree() if agent.parent and agent.statements)
    reports = {agent.id: agent.statements[-1].text for agent in subagents}
    return {agent_id: text for agent_id, text in reports.items() if excerpt(text).endswith("…")}


class _Exhibits:
    def __init__(self, case: Case, payloads: Payloads) -> None:
        self._case, self._payloads = case, payloads
        self.indexes = {call: index for index, call in enumerate(case.run.calls)}
        answer = (case.run.final_answer or "").strip()
        latest = (one for one in reversed(case.run.main.statements[-_MOST_STATEMENTS_SEARCHED:]) if answer)
        self._answer = next((one for one in latest if one.text.strip() in answer or answer in one.text), None)

    @cached_property
    def patches(self) -> dict[str, tuple[Patch, ...]]:
        """The patches of each changed file. Git's diff shows the final state, so it replaces the single edits."""
        by_name: dict[str, tuple[Patch, ...]] = {}
        for number, (name, histories) in enumerate(changed_files(self._case).items()):
            if number < _MOST_FILES_FROM_GIT and (from_git := self._from_git(name)):
                by_name[name] = (from_git,)
                continue
            writes = sorted((fact for one in histories for fact in one.standing), key=lambda fact: fact.at)
            by_name[name] = _without_repeats([self._from_log(fact, name) for fact in writes]) or (
                Patch(name, note="It changed on disk, and neither the log nor git has a diff of it."),
            )
        return by_name

    @cached_property
    def _fates(self) -> dict[int, str]:
        """What became of each write that does not surely stand. The key is the write's identity."""
        fates: dict[int, str] = {}
        for history in self._case.ledger.files.histories.values():
            fates |= dict.fromkeys(map(id, history.missed), "not applied")
            fates |= dict.fromkeys(map(id, history.unsure), "may not have landed")
            fates |= {id(undone.write): "undone" for undone in history.undone}
        return fates

    def of(self, rulings: Sequence[Ruling], *, with_hunks: bool) -> Exhibit:
        ruling, fact = rulings[0], rulings[0].proof.fact
        is_change = ruling.claim.work in (Work.CHANGE, Work.NO_CHANGE)
        return Exhibit(
            call=self.indexes.get(fact.call) if fact and fact.call else None,
            patches=tuple(self._quoted_for(rulings, with_hunks=with_hunks)) if is_change else (),
            output=self._output_of(fact) if fact else None,
            is_in_answer=ruling.statement == self._answer,
        )

    def _quoted_for(self, rulings: Sequence[Ruling], *, with_hunks: bool) -> Iterator[Patch]:
        """The edits that hold the claim's names, the write that the judge cited, and each other file that it names."""
        ruling, files = rulings[0], self._case.ledger.files
        choices: list[Sequence[Patch]] = []  # The best fitting patch of each group is quoted.
        for fact in {one.at: one for one in (*ruling.proof.holders, ruling.proof.fact) if one}.values():
            if isinstance(fact.effect, Write):
                name = files.shown(files.history(fact.effect.path))
                own = self._from_log(fact, name)
                from_git = [patch for patch in self.patches.get(name, ())[:1] if patch.from_git]
                choices.append([own] if own.hunks else from_git or [own])
        for said in [name for one in rulings for name in one.claim.files][:_MOST_FILES_OF_A_CLAIM]:
            for name in self._names_meant_by(said)[:1]:
                if all(patches[0].path != name for patches in choices):
                    choices.append(self.patches[name][-_MOST_PATCHES_SEARCHED:])
        if not choices and self._case.options.disk and ruling.status is Status.BACKED:
            choices = [self.patches[name] for name in self._best_files(ruling.claim)]
        for patches in choices[:_MOST_FILES_OF_A_CLAIM]:
            yield _best_part(patches, ruling.claim) if with_hunks else Patch(patches[0].path, note=SPENT_NOTE)

    def _best_files(self, claim: Claim) -> list[str]:
        """Return the file whose diff best fits a claim that names no file and that only the disk backs."""
        from_git = (patches[0] for patches in list(self.patches.values())[:_MOST_FILES_FROM_GIT] if patches[0].from_git)
        best = max(
            from_git, key=lambda one: max((_fit(hunk.text, claim) for hunk in one.hunks), default=(0, 0)), default=None
        )
        return [best.path] if best else []

    def _names_meant_by(self, said: str) -> list[str]:
        ledger, disk = self._case.ledger, self._case.options.disk
        names = [*map(ledger.files.shown, ledger.named(said)), *(disk.changes_to(said) if disk else ())]
        return [name for name in names if name in self.patches]

    def _from_log(self, fact: Fact, name: str) -> Patch:
        write, call = fact.effect, fact.call
        assert isinstance(write, Write)
        diff = self._payloads.diff_of(call, write.path) if call else None
        if diff is None and write.action is Action.DELETE:
            diff = Diff(note="The file was deleted, and the log does not show what it held.")
        elif diff is None:
            diff = Diff(note=f"A write by {call.name if call else 'a tool'} leaves no diff in the log.")
        return _patch(name, diff)._replace(
            call=self.indexes.get(call) if call else None, fate=self._fates.get(id(fact))
        )

    def _from_git(self, name: str) -> Patch | None:
        disk = self._case.options.disk
        if not (disk and disk.diffs and name in disk.changed and disk.diffs.line_counts(name)):
            return None
        if is_secret_file(name):
            return Patch(name, from_git=True, note=SECRET_NOTE)
        budget = self._payloads.budget
        diff = budget.fit(disk.diffs.hunks(name)) if budget.room > 0 else Diff(note=SPENT_NOTE)
        return _patch(name, diff)._replace(from_git=True) if diff.hunks or diff.note else None

    def _output_of(self, fact: Fact) -> str | None:
        """A check's own summary, or else how the output of a check, a step in git or a failed call ends."""
        attempt = fact.effect if isinstance(fact.effect, Attempt) else None
        if attempt and attempt.summary:
            return attempt.summary
        if fact.call and not attempt:
            return fact.call.error or None
        if not (texts := self._payloads.texts.get(fact.call) if fact.call else None) or not texts.result:
            return None
        return "\n".join(mask(texts.result).strip("\n").split("\n")[-_OUTPUT_LINES:])[-_MOST_QUOTED_CHARS:]


def _patch(name: str, diff: Diff) -> Patch:
    return Patch(name, tuple(Hunk(*hunk) for hunk in diff.hunks), note=diff.note)


def _without_repeats(patches: list[Patch]) -> tuple[Patch, ...]:
    """Keep only the first note of a series of edits whose diffs were not kept."""
    pairs = zip([None, *patches], patches, strict=False)
    return tuple(one for before, one in pairs if not (before and before.note == one.note == SPENT_NOTE))


def _best_part(patches: Sequence[Patch], claim: Claim) -> Patch:
    """Quote a short patch whole. Of a longer one, quote the part that holds the names that the claim mentions."""
    hunks = [(patch, hunk) for patch in patches for hunk in patch.hunks]
    if not hunks:
        return patches[-1]
    patch, hunk = max(hunks, key=lambda pair: _fit(pair[1].text, claim))
    count = sum(one.text.count("\n") + 1 for one in patch.hunks)
    if count <= MOST_QUOTED_LINES and sum(len(one.text) for one in patch.hunks) <= _MOST_QUOTED_CHARS:
        return patch
    # It is masked before it is cut, so that no half of a secret is left.
    lines = mask(hunk.text).removesuffix("\n").split("\n")
    best = max(range(len(lines)), key=lambda index: (_fit(lines[index], claim), lines[index][:1] != " "))
    start = max(min(best - _LINES_BEFORE_A_NAME, len(lines) - MOST_QUOTED_LINES), 0)
    text = "\n".join(lines[start : start + MOST_QUOTED_LINES])[:_MOST_QUOTED_CHARS]
    old_start, new_start = (
        first and first + sum(line[:1] != absent for line in lines[:start])
        for first, absent in ((hunk.old_start, "+"), (hunk.new_start, "-"))
    )
    return patch._replace(hunks=(Hunk(old_start, new_start, text),), other_lines=max(count - text.count("\n") - 1, 1))


def _fit(text: str, claim: Claim) -> tuple[int, int]:
    """How much of the claim's names, and then of its other words, the changed lines of a text hold."""
    changed = "\n".join(line for line in text.split("\n") if line[:1] != " ")
    names = sum(len(part) for name in claim.names for part in {name, *name.split()} if part in changed)
    lowered = changed.lower()
    return names, sum(len(word) >= _SHORTEST_WORD and word in lowered for word in claim.words)
