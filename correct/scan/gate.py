"""The whole gate on a snapshot: the rules, then waivers, then known debt."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from correct.git.snapshots import Snapshot
from correct.records.finding import Finding
from correct.records.rule import Rule
from correct.rulebook.baseline import Debt, baseline_path, dump_baseline, load_baselines
from correct.rulebook.waivers import Waiver
from correct.scan.check import ProjectCheck, Unchecked
from correct.scan.comments import MARK
from correct.scan.engine import Engine
from correct.scan.excuses import apply_waivers
from correct.scan.inspection import (
    Violation,
    files_to_read,
    inspect_files,
    inspect_project,
)
from correct.scan.project import Project
from correct.scan.ratchet import Ratchet, debts_of
from correct.settings import Settings
from correct.syntax.layout import Layout

FILES_WORTH_CACHING = 10  # fewer are judged sooner than the cache is loaded


@dataclass(frozen=True)
class GateOptions:
    paths: Sequence[str] | None = None  # every file when None
    all_waivers: bool = False  # with `paths`: a lapsed waiver fails in other files too
    today: date = field(default_factory=lambda: datetime.now(UTC).date())
    quick: bool = False  # leave out command rules
    cache: bool = False


@dataclass(frozen=True)
class Verdict:
    failing: Sequence[Violation]
    unchecked: Sequence[Unchecked]
    known: Sequence[Violation]  # in the baseline
    waived: Sequence[Violation]
    waivers: Sequence[Waiver]  # those in force, the first to lapse first
    files: int

    @property
    def findings(self) -> list[Finding]:
        return [each.finding for each in self.failing]

    @property
    def exit_code(self) -> int:
        return 2 if self.unchecked else int(bool(self.failing))


def run_gate(
    snapshot: Snapshot,
    settings: Settings,
    rules: Sequence[Rule],
    options: GateOptions | None = None,
    debts: Mapping[str, Debt] | None = None,
) -> Verdict:
    """`debts` stands in for the snapshot's own baselines."""
    options = options or GateOptions()
    project = Project(snapshot, settings, Layout(snapshot.paths))
    engine = Engine(project, rules)
    if options.quick:
        engine.checks = [check for check in engine.checks if check.rule.kind != "command"]
    chosen = set(project.paths if options.paths is None else filter(project.shows, options.paths))
    present = (
        project.paths if options.all_waivers else sorted(filter(snapshot.__contains__, chosen))
    )
    paths = files_to_read(engine, present)
    files = _contents(snapshot, paths, chosen)
    inspection = inspect_project(engine, None if options.paths is None else sorted(chosen))
    if options.cache and snapshot.root and len(chosen) >= FILES_WORTH_CACHING:
        from correct.scan.cache import inspect_with_cache

        each_file = iter(inspect_with_cache(snapshot.root, engine, files))
    else:
        each_file = iter(inspect_files(engine, files))
    for each in each_file:
        inspection.absorb(each)

    across = {check.rule.id for check in engine.checks if isinstance(check, ProjectCheck)}
    blind = {(each.rule, "" if each.rule in across else each.path) for each in inspection.unchecked}

    def was_judged(waiver: Waiver) -> bool:
        looked = blind.isdisjoint([(waiver.rule, waiver.path), (waiver.rule, "")])
        return looked and (waiver.path in chosen or waiver.has_lapsed(options.today))

    def matters(rule: str, path: str) -> bool:
        return rule in across or path in chosen

    ids = [rule.id for rule in rules]
    excused = apply_waivers(inspection, ids, settings.approvers, options.today, was_judged)
    standing = [v for v in excused.standing if v.lapsed or matters(v.finding.rule, v.finding.path)]
    debts = load_baselines(snapshot, settings) if debts is None else debts
    failing, known = Ratchet(snapshot).split(standing, debts)
    return Verdict(
        failing,
        [each for each in inspection.unchecked if matters(each.rule, each.path)],
        known,
        excused.waived,
        sorted(excused.in_force, key=lambda each: (each.until, each.path, each.line)),
        len(chosen.intersection(paths)),
    )


def baseline_files(
    snapshot: Snapshot, settings: Settings, rules: Sequence[Rule]
) -> dict[str, bytes | None]:
    """Today's violations of these rules as debt. None deletes a file that is no longer needed."""
    verdict = run_gate(snapshot, settings, rules, GateOptions(quick=True), debts={})
    debts = debts_of(verdict.failing)
    files = {baseline_path(settings, rule.id): dump_baseline(debts[rule.id]) for rule in rules}
    return {path: data for path, data in files.items() if data or path in snapshot}


def _contents(
    snapshot: Snapshot, paths: Sequence[str], chosen: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    """The chosen files, and any others that may hold a waiver."""
    mark = MARK.encode()
    files = zip(paths, snapshot.read_many(paths), strict=True)
    return ((path, data) for path, data in files if path in chosen or mark in data)
