"""The working trees of a repository, and what git ignores in them."""

import os
from pathlib import Path

from correct.git.plumbing import git


def checkouts(root: Path) -> list[Path]:
    """The main working tree and the linked ones. A bare repository has no main one."""
    listing = os.fsdecode(git(root, "worktree", "list", "--porcelain", "-z"))
    entries = (each.split("\0") for each in listing.split("\0\0") if each)
    return [Path(each[0].removeprefix("worktree ")) for each in entries if "bare" not in each]


def ignored(checkout: Path) -> frozenset[str]:
    """The ignored files, where a folder stands for all that is in it."""
    options = ("--others", "--ignored", "--exclude-standard", "--directory")
    listing = os.fsdecode(git(checkout, "ls-files", "-z", *options))
    return frozenset(each.removesuffix("/") for each in listing.split("\0") if each)
