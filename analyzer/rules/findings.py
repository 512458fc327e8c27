"""Turns the rules' hits into findings, each with its id, its turn, and whether it fails the gate."""

import sys
from _blake2 import blake2b  # This is `hashlib.blake2b`. Importing it from there would also load OpenSSL.
from collections import Counter
from collections.abc import Iterator

from analyzer.masking.excerpts import excerpt
from analyzer.reports.model import Finding
from analyzer.rules.case import Case
from analyzer.rules.catalogue import RULES
from analyzer.rules.policy import Policy
from analyzer.rules.rule import file_of

_ID_BYTES = 5


def findings_of(case: Case, policy: Policy) -> Iterator[Finding]:
    seen: Counter[object] = Counter()
    for rule in RULES:
        for hit in rule.check(case):
            # The id leaves out the line, the source and the proof, which vary with how the log was saved and with the
            # disk.
            about = (case.run.session_id, rule.name, hit.agent, hit.claim or hit.message, hit.path)
            seen[about] += 1
            finding_id = _digest((*about, seen[about]))
            turn = (
                case.turn_at(sys.maxsize if hit.at is None else hit.at)
                if len(case.run.requests) > case.run.saved
                else None
            )
            prompt = case.run.requests[turn - 1].as_typed if turn else ""
            is_waived = policy.waives(rule, finding_id)
            yield Finding(
                rule=rule.name,
                severity=rule.severity,
                message=excerpt(hit.message, 500),
                line=case.run.ending.line if hit.line is None else hit.line,
                file=hit.file,
                cause=hit.cause,
                origin=hit.origin,
                agent=hit.agent,
                claim=hit.claim,
                proof=hit.proof and excerpt(hit.proof, 400),
                cure=hit.cure,
                chain=hit.chain,
                id=finding_id,
                path=hit.path,
                evidence_line=hit.evidence.line if hit.evidence else None,
                evidence_file=file_of(hit.evidence) if hit.evidence else None,
                # A stream has no request for its first turn.
                turn=turn if turn is None or case.run.saved else turn + 1,
                prompt=excerpt(prompt, 60) or None,
                count=hit.times,
                waived=is_waived,
                fails_gate=policy.rejects(rule) and not is_waived,
            )


def _digest(parts: tuple[object, ...]) -> str:
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=_ID_BYTES).hexdigest()
