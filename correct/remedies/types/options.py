"""Turns on the type checker's own option for a class of mistakes."""

import re
from collections.abc import Mapping

from correct.records.mistake import MistakeClass
from correct.records.remedy import DeclinedError
from correct.remedies.checkers import find_checker
from correct.remedies.edits import Plan
from correct.remedies.project import Project
from correct.remedies.types.config import with_option

UNBOUND = re.compile(r"UnboundLocalError|before assignment|unbound (local|variable|name)", re.I)
UNBOUND_CODES = ("F821", "F823")
RUFF_FAULTS = {"RUF006": "dropped", "DTZ003": "deprecated", "DTZ004": "deprecated"}
OPTIONS: Mapping[str, Mapping[str, str]] = {
    "dropped": {
        "mypy": "unused-awaitable",
        "pyright": "reportUnusedCoroutine",
        "ty": "unused-awaitable",
    },
    "deprecated": {"mypy": "deprecated", "pyright": "reportDeprecated", "ty": "deprecated"},
    "unbound": {
        "mypy": "possibly-undefined",
        "pyright": "reportPossiblyUnboundVariable",
        "ty": "possibly-unresolved-reference",
    },
}


def turn_on_option(mistake: MistakeClass, project: Project) -> Plan | None:
    fault = _fault(mistake)
    if fault is None:
        return None
    checker = find_checker(project)
    option = OPTIONS[fault][checker.family]
    data = project.snapshot.read(checker.config)
    if re.search(rb"""(?m)^[^#\n]*(?<![\w-])%b["']?\s*([,=:\]]|$)""" % option.encode(), data):
        raise DeclinedError(f"{checker.config} has already settled `{option}`.")
    files = {checker.config: with_option(checker, data, option)}
    return Plan(f"Turn on {checker.name}'s {option}", files=files, ratchet=True)


def _fault(mistake: MistakeClass) -> str | None:
    code = mistake.subject if mistake.shape == "ruff" else ""
    is_task = mistake.shape == "keep" and mistake.subject.endswith(("_task", "_future"))
    if mistake.shape == "await" or is_task or code in RUFF_FAULTS:
        return RUFF_FAULTS.get(code, "dropped")
    said = [any(UNBOUND.search(e.text) for e in each.evidence) for each in mistake.incidents]
    # Most undefined names are plain typos, which every checker already rejects.
    return "unbound" if sum(said) >= (1 if code in UNBOUND_CODES else 2) else None
