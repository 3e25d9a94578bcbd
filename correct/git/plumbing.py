"""Git for the gate, which cannot afford to import GitPython. Only plumbing: it ignores config."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from correct.errors import CorrectError

ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}


class GitError(CorrectError):
    pass


def git(root: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            ["git", "-C", root, *arguments],
            input=stdin,
            capture_output=True,
            check=False,
            env=os.environ | ENVIRONMENT,
        )
    except FileNotFoundError as error:
        raise CorrectError("git is not on PATH. Install it.") from error
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed: {os.fsdecode(done.stderr).strip()}")
    return done.stdout


def find_root(start: Path = Path()) -> Path:
    """The top of the working tree that holds `start`."""
    try:
        return Path(os.fsdecode(git(start, "rev-parse", "--show-toplevel")).removesuffix("\n"))
    except GitError as error:
        raise CorrectError(f"{start.resolve()} is not in a git working tree ({error})") from error


def read_blobs(root: Path, blobs: Iterable[str]) -> Iterator[bytes | None]:
    """The content of each blob in turn, or None for one that this clone lacks."""
    output = git(root, "cat-file", "--batch", stdin="".join(f"{b}\n" for b in blobs).encode())
    position = 0
    while position < len(output):
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        if size.isdigit():
            yield output[start : start + int(size)]
            position = start + int(size) + 1
        else:
            yield None
            position = start
