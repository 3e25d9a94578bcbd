"""Edits that a ruff rule explains: its finding stood at the edited site, and is gone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from correct.evidence.edits.revision import Revision, likeness
from correct.git.snapshots import MemorySnapshot
from correct.records.example import lines_of
from correct.records.finding import Finding
from correct.records.history import Edit
from correct.records.rule import Rule
from correct.rulebook.ruff_codes import BUG_FINDERS
from correct.scan.engine import evaluate

RULES = [Rule(code, "ruff", *words, {"code": code}) for code, words in BUG_FINDERS.items()]
UNDEFINED = "F821"  # the one finding that an edit elsewhere in the file mends


def explained(revisions: Sequence[Revision]) -> list[list[Edit]]:
    """The edits of each revision. All go through ruff at once, as starting it is what costs."""
    files = {
        f"{index}-{name}.py": side.text.encode()
        for index, revision in enumerate(revisions)
        for name, side in (("old", revision.old), ("new", revision.new))
    }
    result = evaluate(MemorySnapshot(files), RULES)
    unparsed = {each.path.partition("-")[0] for each in result.unchecked}
    findings = defaultdict(list)
    for finding in result.findings:
        findings[finding.path].append(finding)
    return [
        []
        if str(index) in unparsed
        else list(_mended(revision, findings[f"{index}-old.py"], findings[f"{index}-new.py"]))
        for index, revision in enumerate(revisions)
    ]


def _mended(revision: Revision, was: list[Finding], now: list[Finding]) -> Iterator[Edit]:
    for finding in was:
        code = finding.rule
        if sum(each.rule == code for each in now) >= sum(each.rule == code for each in was):
            continue
        lines = (finding.line, finding.end_line)
        fixed = revision.forward(lines)
        if any(e.rule == code and e.line <= fixed[1] and fixed[0] <= e.end_line for e in now):
            continue
        is_edited = any(a <= lines[1] and lines[0] <= b for a, b in revision.old.spans)
        survives = (
            likeness(finding.source_line, lines_of(revision.new.text, fixed) + revision.added)
            >= 0.5
        )
        if survives and (is_edited or code == UNDEFINED):
            yield Edit("ruff", code, "", lines, fixed)
