"""(snapshot, rules) -> findings, before any waiver or baseline."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from correct.git.snapshots import Snapshot
from correct.records.finding import Finding
from correct.records.rule import Rule
from correct.scan.kinds import compile_rule
from correct.syntax.layout import Layout, is_python
from correct.syntax.names import Module
from correct.syntax.source import Source, UnreadableError, decode


@dataclass(frozen=True)
class Unchecked:
    """A place where a rule could not look."""

    rule: str
    path: str
    line: int
    reason: str


@dataclass(frozen=True)
class Evaluation:
    findings: tuple[Finding, ...]
    unchecked: tuple[Unchecked, ...]


def evaluate(
    snapshot: Snapshot,
    rules: Sequence[Rule],
    *,
    paths: Iterable[str] | None = None,
    layout: Layout | None = None,
) -> Evaluation:
    checks = [compile_rule(rule) for rule in rules]
    layout = layout or Layout(snapshot.paths)
    chosen = list(filter(is_python, snapshot.paths if paths is None else paths))
    findings, unchecked = [], []
    for path, data in zip(chosen, snapshot.read_many(chosen), strict=True):
        module = None
        for check in (each for each in checks if each.rule.covers(path)):
            rule = check.rule
            if not layout.renames and not any(word.encode() in data for word in check.words):
                continue
            try:
                module = module or Module(
                    Source(path, decode(path, data)), layout.module_of(path), layout.renames
                )
                for node in check.violations(module):
                    start, end = node.range().start, node.range().end
                    findings.append(
                        Finding(
                            path,
                            start.line + 1,
                            start.column + 1,
                            rule.id,
                            end.line + 1,
                            end.column + 1,
                            rule.says,
                            rule.instead,
                            module.source.lines[start.line],
                        )
                    )
            except UnreadableError as error:
                unchecked.append(Unchecked(rule.id, path, error.line, str(error)))
    return Evaluation(tuple(sorted(findings)), tuple(unchecked))
