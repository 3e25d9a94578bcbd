"""A folder that holds a snapshot, for programs that can only read files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from correct.git.changes import has_unstaged_changes
from correct.git.plumbing import git
from correct.git.snapshots import DiskSnapshot, IndexSnapshot, Snapshot

INSTALLED = (".venv", "venv", "node_modules")  # ignored by git, but commands need them


@contextmanager
def on_disk(snapshot: Snapshot) -> Iterator[Path]:
    """The working tree if it is the snapshot, or else a temporary copy."""
    if isinstance(snapshot, DiskSnapshot) or (
        isinstance(snapshot, IndexSnapshot) and not has_unstaged_changes(snapshot.root)
    ):
        yield snapshot.root
        return
    with TemporaryDirectory(prefix="correct-") as folder:
        paths = list(snapshot.paths)
        for path, data in zip(paths, snapshot.read_many(paths), strict=True):
            copy = Path(folder, path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
            if data.startswith(b"#!"):
                copy.chmod(0o755)
        for name in INSTALLED:
            link = Path(folder, name)
            if snapshot.root and (snapshot.root / name).exists() and not link.exists():
                link.symlink_to(snapshot.root / name)
        yield Path(folder)


def environment_outside_hooks(folder: Path) -> dict[str, str]:
    """Without what git gives a hook, which would aim a test's own git at this repository."""
    local = git(folder, "rev-parse", "--local-env-vars").decode().split()
    return {name: value for name, value in os.environ.items() if name not in local}
