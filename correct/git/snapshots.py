"""The files of a repository at one moment: on disk, in the index, in a commit or in memory."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from correct.errors import CorrectError
from correct.git.plumbing import git, read_blobs


class Snapshot(ABC):
    root: Path | None = None  # the repository, where there is one

    @property
    @abstractmethod
    def paths(self) -> Collection[str]:
        """Every file's path from the top of the repository, with forward slashes."""

    @abstractmethod
    def read_many(self, paths: Sequence[str]) -> Iterator[bytes]: ...

    def read(self, path: str) -> bytes:
        return next(self.read_many([path]))

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", "replace")

    def __contains__(self, path: str) -> bool:
        return path in self.paths


class DiskSnapshot(Snapshot):
    """The working tree: every file that git does not ignore, tracked or not."""

    root: Path

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def paths(self) -> Collection[str]:
        listing = git(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        names = os.fsdecode(listing).split("\0")
        return dict.fromkeys(name for name in names if os.path.isfile(f"{self.root}/{name}"))

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes]:
        return ((self.root / path).read_bytes() for path in paths)


class StoredSnapshot(Snapshot):
    """Files whose content is in git's object store."""

    root: Path
    blobs: Mapping[str, str]

    @property
    def paths(self) -> Collection[str]:
        return self.blobs

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes]:
        contents = read_blobs(self.root, (self.blobs[path] for path in paths))
        for path, content in zip(paths, contents, strict=True):
            if content is None:
                raise CorrectError(f"This clone lacks the content of {path}. Fetch it in full.")
            yield content


class IndexSnapshot(StoredSnapshot):
    def __init__(self, root: Path) -> None:
        self.root = root
        self.blobs = _regular_files(git(root, "ls-files", "-z", "--stage"), blob_field=1)


class CommitSnapshot(StoredSnapshot):
    def __init__(self, root: Path, commit: str) -> None:
        self.root = root
        self.commit = commit
        listing = git(root, "ls-tree", "-z", "-r", "--full-tree", commit)
        self.blobs = _regular_files(listing, blob_field=2)


class MemorySnapshot(Snapshot):
    """Files laid over another snapshot, or over nothing. None deletes a file."""

    def __init__(self, files: Mapping[str, bytes | None], base: Snapshot | None = None) -> None:
        self._files = files
        self._base = base

    @cached_property
    def paths(self) -> Collection[str]:
        names = [*(self._base.paths if self._base else ()), *self._files]
        return dict.fromkeys(name for name in names if self._files.get(name, b"") is not None)

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes]:
        below = [path for path in paths if path not in self._files]
        inherited = self._base.read_many(below) if self._base else iter(())
        for path in paths:
            content = self._files.get(path)
            yield next(inherited) if content is None else content


def _regular_files(listing: bytes, blob_field: int) -> dict[str, str]:
    entries = (entry.partition("\t") for entry in os.fsdecode(listing).split("\0"))
    return {path: about.split()[blob_field] for about, _, path in entries if about[:3] == "100"}
