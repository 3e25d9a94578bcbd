"""Which commit wrote a line."""

import codecs
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from correct.git.plumbing import git

ENTRY = re.compile(
    rb"^(?P<commit>[0-9a-f]{40,64}) (?P<then>\d+) (?P<now>\d+).*\n"
    rb"author (?P<author>.*)\n.*\nauthor-time (?P<time>\d+)\n"
    rb"author-tz (?P<sign>[-+])(?P<hours>\d+)(?P<minutes>\d\d)\n"
    rb"(?:[^\t].*\n)*?filename (?P<path>.*)\n",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Origin:
    commit: str
    date: str
    author: str
    path: str  # these two as they were in that commit
    line: int


def blame(root: Path, commit: str, path: str, lines: Collection[int]) -> dict[int, Origin]:
    """The origin of each line, seeing through changes of indentation and renames of the file."""
    # Blame has no plumbing, so each setting that would alter its answer is overridden.
    fixed = ("--line-porcelain", "--no-textconv", "--encoding=UTF-8", "--no-ignore-revs-file")
    ranges = (f"-L{line},{line}" for line in sorted(lines))
    output = git(root, "blame", "-w", *fixed, *ranges, commit, "--", path)
    return {int(entry["now"]): _origin(entry) for entry in ENTRY.finditer(output)}


def _origin(entry: re.Match[bytes]) -> Origin:
    zone = timedelta(hours=int(entry["hours"]), minutes=int(entry["minutes"]))
    local = datetime.fromtimestamp(int(entry["time"]), UTC)
    local += zone if entry["sign"] == b"+" else -zone
    path = entry["path"]
    if path.startswith(b'"'):
        path = codecs.decode(path[1:-1], "unicode_escape").encode("latin-1")
    author = entry["author"].decode(errors="replace")
    return Origin(
        entry["commit"].decode(),
        local.date().isoformat(),
        author,
        os.fsdecode(path),
        int(entry["then"]),
    )
