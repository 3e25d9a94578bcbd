"""Whether anything in a repository runs the gate."""

import re

from correct.git.snapshots import Snapshot
from correct.globs import matcher

HOOK_ID = "correct-scan"
RUNNERS = (
    ".pre-commit-config.y*ml",
    "/.github/workflows/",
    "/.github/actions/",
    ".gitlab-ci.y*ml",
    "/.gitlab/",
    "/.circleci/",
    "/.ci/",
    "/ci/",
    "/.husky/",
    "/.githooks/",
    "/*pipelines.y*ml",
    "/*lefthook.y*ml",
    "/Jenkinsfile",
    "/Makefile",
    "/justfile",
    "/tox.ini",
    "/noxfile.py",
)
RUNS_SCAN = re.compile(rf"""^[^#\n]*\b(correct["', ]+scan|id:[ "']*{HOOK_ID})\b""", re.MULTILINE)


def is_enforced(snapshot: Snapshot) -> bool:
    """Whether a committed hook, CI step or task runs `correct scan`."""
    return any(runs_scan(snapshot.text(path)) for path in filter(matcher(RUNNERS), snapshot.paths))


def runs_scan(text: str) -> bool:
    return RUNS_SCAN.search(text) is not None
