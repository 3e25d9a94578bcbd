"""A repeat becomes a check, or widens one, as files for the working tree. Nothing is committed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from correct.classes.advice.codebase import codebase_of
from correct.classes.incidents import group_incidents
from correct.classes.prose import WRITTEN, evidence_of
from correct.git.changes import commit_of
from correct.git.snapshots import CommitSnapshot, DiskSnapshot, MemorySnapshot, Snapshot
from correct.pipeline.noting.repeats import Match
from correct.proof.replay import prove_on, replay
from correct.records.evidence import Evidence, Site
from correct.records.example import Example
from correct.records.finding import Finding
from correct.records.mistake import Declined, MistakeClass
from correct.records.noted import Enforcement
from correct.records.remedy import DeclinedError, Files
from correct.records.rule import LEVELS, Rule
from correct.remedies.trimming import trimmed
from correct.rulebook.baseline import Debt, baseline_path, dump_baseline, load_baselines
from correct.rulebook.fixtures import fixture_files, load_fixtures
from correct.rulebook.rules import dump_rule, rule_path
from correct.rulebook.subjects import NAME_KEYS, asks_the_same, subjects
from correct.scan.engine import evaluate
from correct.scan.gate import GateOptions, run_gate
from correct.scan.ratchet import debts_of
from correct.settings import Settings, load_settings
from correct.syntax.layout import Layout


def enforce(
    prose: Rule,
    match: Match,
    snapshot: DiskSnapshot,
    verify: str | None,
    progress: Callable[[str], None],
) -> Enforcement:
    """Climbs the ladder in a scratch worktree, which holds the last commit."""
    from correct.git.worktree import scratch_worktree
    from correct.pipeline.fix.bench import Bench
    from correct.pipeline.fix.climb import Climb
    from correct.remedies.ladder import summarise

    mistake, note = match.mistake, match.note
    if mistake.rule is None:
        why = "The words name no code that a check could look for. Try: use A, not B."
        return Enforcement(declined=[Declined("lint", why)])
    if (head := commit_of(snapshot.root, "HEAD")) is None:
        return Enforcement(declined=[Declined("lint", "The repository needs a first commit.")])
    with scratch_worktree(snapshot.root, head) as worktree:
        bench = Bench(worktree, verify, progress)
        climb = Climb(_as_class(prose, mistake, mistake.rule, snapshot), bench)
        for remedy in climb.remedies(LEVELS[:-1]):
            if edited := _edited(remedy.files, bench.project.snapshot, snapshot):
                why = f"It would change {edited}, which has changes that are not committed."
                climb.refusals[remedy.level].append(DeclinedError(why))
            elif remedy.rule:
                rule = replace(remedy.rule, id=prose.id, level=remedy.level)
                rule = replace(rule, seen=prose.seen, last_seen=prose.last_seen)
                changed = MemorySnapshot(remedy.files, snapshot)
                result = _adopted(rule, remedy.examples, note, changed, snapshot)
                files = {**remedy.files, **result.files}
                return replace(result, files=files, proof=remedy.proof, declined=remedy.declined)
        return Enforcement(declined=summarise(climb.refusals)[0])


def widen(rule: Rule, match: Match, snapshot: DiskSnapshot, settings: Settings) -> Enforcement:
    """The least change that catches this mistake, and still passes each fixture's fix."""
    note = match.note
    assert note.example
    examples = [note.example, *load_fixtures(snapshot, settings, rule.id)]
    for wider in _wider(rule, match.check, note.site.path):
        if all(replay(wider, each) == "caught" for each in examples):
            proof = ["It fires on this mistake, and still holds on its earlier fixtures."]
            result = _adopted(wider, [note.example], note, snapshot, snapshot, narrower=rule)
            return replace(result, proof=proof)
    why = f"No wider rule was found that catches this. Edit {rule_path(settings, rule.id)}."
    return Enforcement(declined=[Declined(rule.level, why)])


def _wider(rule: Rule, check: Rule | None, path: str) -> Iterator[Rule]:
    """Each step keeps those before it. An excluded file stays so: it is the owner."""
    if not rule.covers(path) and replace(rule, paths=()).covers(path):
        folder = path.rpartition("/")[0]
        rule = replace(rule, paths=(*rule.paths, f"{folder}/**" if folder else f"/{path}"))
        yield rule
    if check is None or check.kind != rule.kind or rule.kind not in NAME_KEYS:
        return
    if (new := [e for e in subjects(check) if e not in subjects(rule)]) and asks_the_same(
        rule, check
    ):
        options = {**rule.options, NAME_KEYS[rule.kind]: [*subjects(rule), *new]}
        options.pop("replacement", None)  # it was a drop-in for the old names only
        exclude = tuple(dict.fromkeys((*rule.exclude, *check.exclude)))
        rule = replace(rule, options=options, says=f"{rule.says} {check.says}", exclude=exclude)
        yield rule
    for key in ("in_async", "at_load"):
        if rule.options.get(key) and not check.options.get(key):
            options = {name: value for name, value in rule.options.items() if name != key}
            rule = replace(rule, options=options, says=check.says, instead=check.instead)
            yield rule


def _as_class(prose: Rule, mistake: MistakeClass, check: Rule, snapshot: Snapshot) -> MistakeClass:
    """The rule is written down by now, so one real violation proves its check."""
    check = replace(check, id=prose.id, paths=prose.paths or check.paths)
    check = replace(check, exclude=tuple(dict.fromkeys((*check.exclude, *prose.exclude))))
    evidence = evidence_of(mistake)
    findings = evaluate(snapshot, [check], settings=load_settings(snapshot)).findings
    is_shown = any(each.example and replay(check, each.example) == "caught" for each in evidence)
    breach = _example_at(findings[0], snapshot) if findings and not is_shown else None
    # It shares an occasion with the newest evidence, since it is no incident of its own.
    occasions = evidence[-1].occasions | {WRITTEN}
    written = Evidence("instruction", prose.last_seen, Site(None, "", 0), occasions, example=breach)
    incidents = group_incidents([*evidence, written])
    right = codebase_of(snapshot).resolve(mistake.right) or mistake.right
    is_swap = check.options.keys() == {"name"} and right
    return replace(
        mistake,
        id=prose.id,
        mistake=check.says,
        instead=check.instead,
        incidents=incidents,
        shape="swap" if is_swap else mistake.shape,
        right=right if is_swap else mistake.right,
        rule=check,
        proof=prove_on(check, incidents),
        open=findings,
    )


def _example_at(finding: Finding, snapshot: Snapshot) -> Example:
    code = snapshot.text(finding.path).replace("\r\n", "\n")
    module = Layout(snapshot.paths).module_of(finding.path)
    return trimmed(
        Example(finding.path, code, lines=(finding.line, finding.end_line), module=module)
    )


def _edited(files: Files, committed: Snapshot, disk: Snapshot) -> str | None:
    def content(snapshot: Snapshot, path: str) -> bytes | None:
        return snapshot.read(path).replace(b"\r\n", b"\n") if path in snapshot else None

    return next((path for path in files if content(committed, path) != content(disk, path)), None)


def _adopted(
    rule: Rule,
    examples: Sequence[Example],
    note: Evidence,
    changed: Snapshot,
    disk: DiskSnapshot,
    narrower: Rule | None = None,
) -> Enforcement:
    """The rule with its fixtures and its debt: what was committed, but for the line just noted."""
    settings = load_settings(disk)

    def debt_in(snapshot: Snapshot, judge: Rule, spare: Site | None = None) -> Debt:
        failing = run_gate(snapshot, settings, [judge], GateOptions(quick=True), debts={}).failing
        return debts_of(each for each in failing if not _is_at(each.finding, spare))[rule.id]

    head = commit_of(disk.root, "HEAD")
    committed = CommitSnapshot(disk.root, head) if head else MemorySnapshot({})
    debt = debt_in(changed, rule, note.site) & debt_in(committed, rule)
    if narrower:
        debt = (debt - debt_in(changed, narrower)) + load_baselines(disk, settings).get(
            rule.id, Debt()
        )
    kept = load_fixtures(disk, settings, rule.id)
    files: dict[str, bytes | None] = {rule_path(settings, rule.id): dump_rule(rule)}
    for example in (each for each in examples if each not in kept):
        dated = replace(example, date=example.date or note.date)
        files |= _new_fixture(dated, rule.id, MemorySnapshot(files, disk), settings)
    if debt:
        files[baseline_path(settings, rule.id)] = dump_baseline(debt)
    verdict = run_gate(changed, settings, [rule], GateOptions(quick=True), debts={rule.id: debt})
    failing = [each for each in verdict.findings if each.rule == rule.id]
    return Enforcement(rule, files, known=len(verdict.known), failing=failing)


def _is_at(finding: Finding, site: Site | None) -> bool:
    return (
        site is not None
        and finding.path == site.path
        and finding.line <= site.line <= finding.end_line
    )


def _new_fixture(example: Example, rule_id: str, snapshot: Snapshot, settings: Settings) -> Files:
    """Under the first name that no fixture has. `fixture_files` numbers those that look alike."""
    taken = len(load_fixtures(snapshot, settings, rule_id))
    files = fixture_files(settings, rule_id, [example] * (taken + 1))
    return next({path: data} for path, data in files.items() if path not in snapshot)
