"""Finds the corrective edits in a batch of commits: a cheap pass over hunks, then a parse."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from correct.evidence.edits import edits_in
from correct.evidence.edits.definitions import introduced
from correct.evidence.edits.entries import lines_added
from correct.evidence.edits.linted import explained
from correct.evidence.edits.reverted import withdrawn_calls
from correct.evidence.edits.revision import WORD, Revision, likeness, squeezed
from correct.evidence.intent import intent_of, is_automatic
from correct.evidence.reverts import is_revert
from correct.git.history import History, parse_hunks
from correct.git.plumbing import read_blobs
from correct.records.example import lines_of
from correct.records.history import Change, Commit, Correction, Edit, Hunk
from correct.roles import role_of
from correct.syntax.source import UnreadableError, decode

MAX_FILES = 25  # a wider commit is a feature or a sweep
MAX_LINES = 250  # changed in a commit's source files, when it says that it mends something
MAX_QUIET_LINES = 60  # and when it does not
MAX_FILE_BYTES = 1_000_000
RENAMED = re.compile(r"^\s*(?:async )?(?:def|class) (\w+)", re.MULTILINE)
CODE = re.compile(r"^\s*[^\s#].*[(=,:\[\"']|\bimport\b", re.MULTILINE)


@dataclass
class Reading:
    """What one commit holds. It depends on that commit alone, so it is cached."""

    corrections: list[Correction] = field(default_factory=list)
    added: list[str] = field(default_factory=list)  # Python files
    moved: list[tuple[str, str]] = field(default_factory=list)
    renamed: list[tuple[str, str]] = field(default_factory=list)  # functions and classes
    skipped: Counter[str] = field(default_factory=Counter)
    is_whole: bool = True  # false when content was missing, which a later fetch may bring


@dataclass
class _Work:
    commit: Commit
    files: list[tuple[Change, list[Hunk]]]
    added_text: str  # in all of the commit's code, to tell a forgotten entry from a new one
    size: int


def read_commits(history: History, commits: Sequence[Commit]) -> dict[str, Reading]:
    readings = {commit.id: Reading() for commit in commits}
    changes = history.changes(list(readings))
    for name, files in changes.items():
        blobs = (blob for each in files for blob in (each.old_blob, each.blob) if blob.strip("0"))
        readings[name].is_whole = history.objects.issuperset(blobs)
        readings[name].added = [c.path for c in files if c.status == "A" and c.path.endswith(".py")]
    whole = [commit for commit in commits if readings[commit.id].is_whole]
    movers = [c.id for c in whole if {"A", "D"} <= {each.status for each in changes[c.id]}]
    for name, files in history.changes(movers, renames=True).items():
        readings[name].moved = [(c.old_path, c.path) for c in files if c.status == "R"]

    narrow = [c for c in whole if not is_automatic(c) and _worth_reading(changes[c.id])]
    patches = history.patches([commit.id for commit in narrow])
    works = (_select(c, changes[c.id], patches, readings[c.id]) for c in narrow)
    _parse(history, [work for work in works if work], readings)
    return readings


def _worth_reading(changes: list[Change]) -> list[Change]:
    """Tests and other files count only where no source changes, as they mostly just follow it."""
    if len(changes) > MAX_FILES:
        return []
    if any(each.status == "A" and role_of(each.path) == "source" for each in changes):
        return []
    for role in ("source", "other", "test"):
        if chosen := [c for c in changes if c.status == "M" and role_of(c.path) == role]:
            return chosen
    return []


def _select(
    commit: Commit, changes: list[Change], patches: dict[tuple[str, str], bytes], reading: Reading
) -> _Work | None:
    chosen = [(c, patches.get((c.old_blob, c.blob), b"")) for c in _worth_reading(changes)]
    size = sum(patch.count(b"\n+") + patch.count(b"\n-") for _, patch in chosen)
    if size > MAX_LINES:
        return None
    files = [(change, parse_hunks(patch)) for change, patch in chosen if patch]
    hunks = [hunk for _, each in files for hunk in each]
    reading.renamed = [pair for hunk in hunks if (pair := _renaming(hunk))]
    if size > MAX_QUIET_LINES and intent_of(commit) < 0.6 and not is_revert(commit):
        return None
    code = sum(len(CODE.findall(hunk.removed + hunk.added)) for hunk in hunks)
    return _Work(commit, files, "".join(hunk.added for hunk in hunks), max(code, 1))


def _renaming(hunk: Hunk) -> tuple[str, str] | None:
    was, now = RENAMED.findall(hunk.removed), RENAMED.findall(hunk.added)
    is_renaming = len(was) == len(now) == 1 and was != now and hunk.removed.count("\n") < 4
    return (was[0], now[0]) if is_renaming else None


def _may_correct(hunk: Hunk) -> bool:
    """Whether code is altered or a little is inserted, as opposed to deleted or written anew."""
    if not CODE.search(hunk.added) or RENAMED.search(hunk.added):
        return False
    if hunk.removed.strip():
        is_reformatted = squeezed(hunk.removed) == squeezed(hunk.added) and '"' not in squeezed(
            hunk.added
        )
        return not is_reformatted and likeness(hunk.removed, hunk.added) >= 0.3
    return hunk.added.count("\n") <= 12


def _parse(history: History, works: list[_Work], readings: dict[str, Reading]) -> None:
    wanted = [
        (work, change, hunks)
        for work in works
        for change, hunks in work.files
        if (is_revert(work.commit) or any(map(_may_correct, hunks)))
        and ("." not in change.path.rpartition("/")[2] or change.path.endswith(".py"))
    ]
    contents = read_blobs(history.root, (b for _, c, _ in wanted for b in (c.old_blob, c.blob)))
    revisions: dict[tuple[str, Change], Revision] = {}
    for (work, change, hunks), old, new in zip(wanted, contents, contents, strict=False):
        try:
            if old and new and _is_minable(change.path, new):
                texts = (decode("revision.py", each) for each in (old, new))
                revisions[work.commit.id, change] = Revision(change.path, *texts, hunks)
        except UnreadableError:
            readings[work.commit.id].skipped["file versions in an unknown encoding"] += 1
    by_ruff = dict(zip(revisions, explained(list(revisions.values())), strict=True))
    for work in works:
        readings[work.commit.id].corrections = list(_corrections(work, revisions, by_ruff))


def _is_minable(path: str, content: bytes) -> bool:
    top = content[:400].lower()
    is_python = path.endswith(".py") or b"python" in top.partition(b"\n")[0]
    is_generated = b"generated" in top and (b"do not" in top or b"automatically" in top)
    return is_python and not is_generated and len(content) <= MAX_FILE_BYTES


def _corrections(
    work: _Work,
    revisions: dict[tuple[str, Change], Revision],
    by_ruff: dict[tuple[str, Change], list[Edit]],
) -> Iterator[Correction]:
    found: list[tuple[Edit, Change, str, str]] = []
    new_names = set(RENAMED.findall(work.added_text)) if len(work.files) > 1 else set()
    for change, hunks in work.files:
        if revision := revisions.pop((work.commit.id, change), None):
            new_names |= introduced(revision)
            found += [
                (
                    edit,
                    change,
                    lines_of(revision.old.text, edit.lines),
                    lines_of(revision.new.text, edit.fixed_lines),
                )
                for edit in (
                    *edits_in(revision),
                    *by_ruff[work.commit.id, change],
                    *(withdrawn_calls(revision) if is_revert(work.commit) else ()),
                )
            ]
        elif len(work.files) == 1 and role_of(change.path) == "other":
            found += [(edit, change, "", edit.right) for edit in lines_added(hunks)]
    found = [each for each in found if not _follows_from(each[0], new_names, work.added_text)]
    weight: Counter[tuple[str, str]] = Counter()
    for edit, _, code, fixed in found:
        weight[_kind(edit)] += min(code.count("\n") + fixed.count("\n") + 3, 8)
    for edit, change, code, fixed in found:
        focus = min(weight[_kind(edit)] / work.size, 1.0)
        yield Correction(edit, work.commit.id, change, code[:300], fixed[:300], focus)


def _kind(edit: Edit) -> tuple[str, str]:
    return edit.shape, edit.subject if edit.shape in ("entry", "ruff", "revert") else edit.right


def _follows_from(edit: Edit, new_names: set[str], added_text: str) -> bool:
    """Whether the edit only threads through something that the same commit brings in."""
    subject, right = (name.rpartition(".")[2] for name in (edit.subject, edit.right))
    if edit.shape == "keyword":
        return f"{right}=" in new_names or f"{edit.detail}=" in new_names
    if edit.shape == "await":
        return subject in new_names
    if edit.shape in ("entry", "attribute"):
        uses = [line for line in added_text.split("\n") if right in WORD.findall(line)]
        return right in new_names or any(
            re.search(rf"\.{right}\b|{right}\(", line) for line in uses if edit.subject
        )
    return right in new_names
