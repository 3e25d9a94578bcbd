"""Which files a scan is asked about."""

import os
from collections.abc import Sequence
from pathlib import Path

from correct.errors import CorrectError
from correct.git.changes import staged_paths
from correct.git.snapshots import Snapshot
from correct.scan.opening import shapes_every_verdict
from correct.settings import Settings


def named_paths(
    root: Path, snapshot: Snapshot, settings: Settings, arguments: Sequence[str]
) -> list[str]:
    """The files at or under the arguments. Naming a rule or a baseline adds every tracked file."""
    files: set[str] = set()
    for argument in arguments:
        path = _inside(root, argument)
        prefix = "" if path == "." else f"{path}/"
        found = [path] if path in snapshot else [p for p in snapshot.paths if p.startswith(prefix)]
        if not found and not os.path.lexists(argument):
            raise CorrectError(f"{argument} does not exist.")
        files.update(found)
    if any(shapes_every_verdict(settings, path) for path in files):
        files.update(filter(snapshot.is_tracked, snapshot.paths))
    return sorted(files)


def staged_targets(root: Path, settings: Settings) -> list[str] | None:
    """The files that the commit changes. None, for all, where that would be too few to trust."""
    staged = staged_paths(root)
    renames_modules = any(p.endswith("__init__.py") and staged[p] in "AD" for p in staged)
    if not staged or renames_modules or any(shapes_every_verdict(settings, p) for p in staged):
        return None
    return list(staged)


def _inside(root: Path, argument: str) -> str:
    """A symlink stands for its target, unless that is outside."""
    parent, name = os.path.split(os.path.abspath(argument))
    for real in (os.path.realpath(argument), os.path.join(os.path.realpath(parent), name)):
        if Path(real).is_relative_to(root):
            return Path(real).relative_to(root).as_posix()
    raise CorrectError(
        f"{argument} is outside this repository ({root}). Run the scan from its own."
    )
