"""Which commit wrote a line."""

import codecs
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from correct.git.plumbing import GitError, git

# Blame has no plumbing, so each setting that would alter its answer is overridden.
BLAME = "blame -w --line-porcelain --no-textconv --encoding=UTF-8 --no-ignore-revs-file".split()  # noqa: SIM905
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


class Blame:
    def __init__(self, root: Path, head: str, known: dict[Any, Any]) -> None:
        """`known` holds the answers of earlier runs, which last until history is rewritten."""
        self._root, self._head, self._known = root, head, known
        if len(known) > 1 and known["head"] != head and not self._descends_from(known["head"]):
            known.clear()
        known["head"] = head

    def lines(self, path: str, blob: str, lines: Collection[int]) -> dict[int, Origin]:
        """The origin of each line, through changes of indentation and renames of the file."""
        origins: dict[int, Origin] = self._known.setdefault((path, blob), {})
        if ranges := [f"-L{line},{line}" for line in sorted(lines) if line not in origins]:
            try:
                output = git(self._root, *BLAME, *ranges, self._head, "--", path)
            except GitError:
                # A partial clone lacks the old versions. All we know is that the head has the line.
                ask = ("rev-list", "-1", "--no-commit-header", "--format=%as", self._head)
                today = git(self._root, *ask).decode().strip()
                return {line: Origin(self._head, today, "", path, line) for line in lines}
            origins.update({int(each["now"]): _origin(each) for each in ENTRY.finditer(output)})
        return origins

    def _descends_from(self, commit: str) -> bool:
        try:
            git(self._root, "merge-base", "--is-ancestor", commit, self._head)
        except GitError:
            return False
        return True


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
