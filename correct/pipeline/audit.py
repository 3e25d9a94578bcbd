"""history -> evidence -> classes -> proof -> level."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from correct.classes.head import Head
from correct.classes.lineage import Lineage
from correct.classes.ranking import Vocabulary
from correct.classes.slips import slips_of
from correct.evidence.fixes import Reading
from correct.evidence.motives import motives_of
from correct.git.history import History
from correct.git.snapshots import CommitSnapshot
from correct.globs import matcher
from correct.memo import Memo
from correct.pipeline.census import HeadScanner
from correct.pipeline.judging import Judge
from correct.pipeline.mining import read_history
from correct.records.history import Commit
from correct.records.mistake import Audit, MistakeClass
from correct.remedies.ladder import assess
from correct.roles import role_of
from correct.rulebook.dismissed import load_dismissed
from correct.settings import Settings, load_settings
from correct.storage import cache_folder

Progress = Callable[[str, int, int], None]  # the stage, the steps done and the steps in all


@dataclass(frozen=True)
class AuditOptions:
    rev: str | None = None
    since: str | None = None  # an ISO date
    cache: bool = True
    progress: Progress = lambda stage, done, total: None


def audit(root: Path, options: AuditOptions = AuditOptions()) -> Audit:  # noqa: B008 - it is frozen
    history = History(root, options.rev or "HEAD")
    snapshot = CommitSnapshot(history.root, history.head)
    settings = load_settings(snapshot)
    memo = Memo(cache_folder(history.root) / "audit" if options.cache else None)
    commits = history.commits()
    chosen = [each for each in commits if each.date >= (options.since or "")]
    readings = read_history(
        history, [c for c in chosen if len(c.parents) < 2], memo, options.progress
    )
    options.progress("Replaying the candidates", 0, 0)
    rejected: Counter[str] = Counter()
    classes = _mined(history, snapshot, settings, commits, readings, memo, rejected)
    memo.save()
    dismissed = load_dismissed(snapshot, settings)
    rejected["dismissed"] = sum(each.id in dismissed for each in classes)
    kept = (each for each in classes if each.id not in dismissed)
    return Audit(
        repository=history.root.name,
        head=history.head,
        commits=len(chosen),
        classes=tuple(assess(each, snapshot, settings) for each in kept),
        read={"corrective edits": sum(len(each.corrections) for each in readings.values())},
        skipped=_skipped(history, readings),
        rejected=dict(+rejected),
    )


def _mined(
    history: History,
    snapshot: CommitSnapshot,
    settings: Settings,
    commits: Sequence[Commit],
    readings: dict[str, Reading],
    memo: Memo,
    rejected: Counter[str],
) -> list[MistakeClass]:
    excluded = matcher(settings.exclude)
    paths = [
        p
        for p in snapshot.paths
        if p.endswith(".py") and role_of(p) != "foreign" and not excluded(p)
    ]
    texts = (each.decode("utf-8", "replace") for each in snapshot.read_many(paths))
    head = Head(snapshot, dict(zip(paths, texts, strict=True)))
    ordered = [(order, readings[c.id]) for order, c in enumerate(commits) if c.id in readings]
    lineage = Lineage(
        head,
        paths=(path for _, each in ordered for path in each.added),
        moves=((order, *move) for order, each in ordered for move in each.moved),
        renamed=(pair for _, each in ordered for pair in each.renamed),
    )
    corrections = [each for _, reading in ordered for each in reading.corrections]
    motives = motives_of(commits, {each.commit for each in corrections})
    slips = [each for each in slips_of(corrections, motives, lineage) if not excluded(each.path)]
    scanner = HeadScanner(snapshot, paths, memo)
    return Judge(history, head, lineage, scanner, Vocabulary(commits), memo, rejected).classes(
        slips
    )


def _skipped(history: History, readings: dict[str, Reading]) -> dict[str, int]:
    skipped: Counter[str] = Counter()
    for reading in readings.values():
        skipped.update(reading.skipped)
    skipped["commits whose content this clone lacks"] = sum(
        not r.is_whole for r in readings.values()
    )
    return dict(+skipped)
