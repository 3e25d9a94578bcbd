"""Runs a rule on a past mistake and on its fix, and judges the site, not the file."""

from collections.abc import Sequence

from correct.git.snapshots import MemorySnapshot
from correct.records.evidence import Incident
from correct.records.example import Example, Lines
from correct.records.proof import Outcome, Proof, Replay, Verdict
from correct.records.rule import Rule
from correct.scan.engine import evaluate
from correct.syntax.layout import Layout

INCIDENTS_TO_PROVE = 2


def replay(rule: Rule, example: Example) -> Outcome:
    fired = _fires(rule, example, example.before, example.lines)
    if not fired:
        return "inconclusive" if fired is None else "missed"
    if example.after is None:
        return "caught"
    fires_again = _fires(rule, example, example.after, example.fixed_lines)
    if fires_again is None:
        return "inconclusive"
    return "unfixed" if fires_again else "caught"


def prove_on(rule: Rule, incidents: Sequence[Incident]) -> Proof:
    replays = [
        [Replay(each, replay(rule, each.example)) for each in incident.evidence if each.example]
        for incident in incidents
    ]
    outcomes = [{each.outcome for each in incident} for incident in replays]
    caught = sum("caught" in each for each in outcomes)
    missed = sum("caught" not in each and bool(each - {"inconclusive"}) for each in outcomes)
    # Breaking a rule that was already written down is itself a repeat.
    written = any(each.source == "instruction" for i in incidents for each in i.evidence)
    verdict: Verdict = "refuted" if missed else "inconclusive"
    if caught >= (1 if written else INCIDENTS_TO_PROVE):
        verdict = "proven"
    return Proof(verdict, caught, missed, tuple(each for incident in replays for each in incident))


def _fires(rule: Rule, example: Example, text: str, lines: Lines | None) -> bool | None:
    """None where the rule could not look."""
    files = {path: each.encode() for path, each in {**example.context, example.path: text}.items()}
    modules = {example.path: example.module} if example.module else {}
    result = evaluate(MemorySnapshot(files), [rule], layout=Layout(files, modules, example.renames))
    if result.unchecked:
        return None
    return any(
        lines is None
        or (each.path == example.path and each.line <= lines[1] and lines[0] <= each.end_line)
        for each in result.findings
    )
