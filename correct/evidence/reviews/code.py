"""The code that a review comment is about, and that code once its suggestion is applied."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from correct.evidence.reviews.comments import Comment
from correct.evidence.reviews.remarks import suggestion
from correct.git.plumbing import GitError, read_blobs
from correct.git.snapshots import Snapshot
from correct.records.example import Example, Lines, lines_of
from correct.syntax.excerpt import excerpt
from correct.syntax.imports import read_imports
from correct.syntax.layout import Layout, is_python
from correct.syntax.source import Source

HUNK_HEADER = re.compile(r"@@ -\d+(?:,\d+)? \+(\d{1,6})(?:,\d+)? @@")
COMMIT = re.compile(r"[0-9a-f]{7,64}")
BATCH = 200  # files in memory at once
NEARBY = 8  # lines kept round the site, in a file that is not Python


def examples(root: Path, head: Snapshot, comments: Sequence[Comment]) -> Iterator[Example | None]:
    """From the reviewed file where this clone has it, or else from the comment's hunk."""
    layout = Layout(head.paths)

    @cache
    def imported(path: str) -> dict[str, str]:
        source = Source(path, excerpt(head.text(path), []) if path in head else "")
        return {each.local: each.meaning for each in read_imports(source, layout.module_of(path))}

    for comment, reviewed in zip(comments, _reviewed_files(root, comments), strict=True):
        example = _example(comment, reviewed)
        if example and is_python(example.path):
            example = replace(example, module=layout.module_of(example.path))
            if "import " not in example.before:
                example = _with_imports(example, imported(example.path))
        yield example


def _reviewed_files(root: Path, comments: Sequence[Comment]) -> Iterator[str]:
    """Empty where a squash or a force-push has left the reviewed commit out of the clone."""
    for start in range(0, len(comments), BATCH):
        names = [_blob_name(each) for each in comments[start : start + BATCH]]
        asked = sorted(set(filter(None, names)))
        try:
            blobs = dict(zip(asked, read_blobs(root, asked), strict=True))
        except GitError:  # a partial clone dies where a whole one answers "missing"
            blobs = {}
        texts = ((blobs.get(name) or b"").decode("utf-8-sig", "replace") for name in names)
        yield from (each.replace("\r\n", "\n") for each in texts)


def _blob_name(comment: Comment) -> str:
    is_needed = is_python(comment.path) or not comment.diff_hunk
    is_plain = comment.path.isprintable() and not comment.path.startswith(("./", "../"))
    is_named = is_plain and COMMIT.fullmatch(comment.commit)
    return f"{comment.commit}:{comment.path}" if is_needed and is_named else ""


def _example(comment: Comment, reviewed: str) -> Example | None:
    if comment.side == "LEFT" or comment.subject_type == "file":
        return None
    known, last = _hunk(comment.diff_hunk) if comment.diff_hunk else ("", comment.line or 0)
    if not last:
        return None
    span = comment.line - comment.start_line if comment.line and comment.start_line else 0
    site = (max(last - max(span, 0), 1), last)
    suggested = suggestion(comment.body)
    if suggested and not comment.diff_hunk:
        site = (max(last - suggested[1], 1), last + suggested[2])
    if suggested and comment.suggestions and not known:
        known = "\n" * (site[0] - 1) + comment.suggestions[0].from_content.removesuffix("\n")
    if reviewed and (not known or lines_of(known, site) == lines_of(reviewed, site)):
        known = _near(comment.path, reviewed, site)
    if not lines_of(known, site).strip():
        return None
    example = Example(comment.path, known, lines=site, date=comment.date)
    return _applied(example, suggested[0]) if suggested else example


def _hunk(diff: str) -> tuple[str, int]:
    """The new side of a hunk at its own line numbers, and its last line.

    A hunk stops at the commented line, though its header counts on, so diff parsers refuse it.
    """
    header, *rows = diff.removesuffix("\n").split("\n")
    start = HUNK_HEADER.match(header)
    rows = [each for each in rows if not each.startswith("\\")]
    if not start or not rows or rows[-1].startswith("-"):
        return "", 0
    lines = [""] * (int(start[1]) - 1) + [each[1:] for each in rows if not each.startswith("-")]
    return "\n".join(lines), len(lines)


def _near(path: str, text: str, site: Lines) -> str:
    if is_python(path):
        return excerpt(text, [site])
    first = max(site[0] - NEARBY, 1)
    return "\n" * (first - 1) + lines_of(text, (first, site[1] + NEARBY))


def _applied(example: Example, code: str) -> Example:
    assert example.lines
    first, last = example.lines
    lines, new = example.before.split("\n"), code.split("\n")[:-1]
    after = "\n".join([*lines[: first - 1], *new, *lines[last:]])
    return replace(example, after=after, fixed_lines=(first, first + len(new) - 1))


def _with_imports(example: Example, imported: dict[str, str]) -> Example:
    """A hunk seldom reaches up to the imports, so read its names as the file reads them today."""
    code = lines_of(example.before, example.lines)
    code += "\n" + lines_of(example.after or "", example.fixed_lines)
    words = sorted(imported.keys() & re.findall(r"\w+", code))
    return replace(example, renames={w: imported[w] for w in words if imported[w] != w})
