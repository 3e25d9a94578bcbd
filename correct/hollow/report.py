import json
from collections.abc import Sequence
from dataclasses import asdict

from correct.hollow.record import HollowTest


def as_json(tests: Sequence[HollowTest]) -> str:
    entries = [
        {"path": each.path, "line": each.line, "name": each.name}
        | {"qualified_name": each.qualified_name}
        | asdict(each.weakness)
        for each in tests
    ]
    return json.dumps({"tests": entries}, indent=2) + "\n"


def as_text(tests: Sequence[HollowTest]) -> str:
    return "".join(
        f"{printable(each.path)}:{each.line}:{each.column}: {each.qualified_name}: "
        f"{printable(each.weakness.why)}\n   help: {each.weakness.should}\n"
        for each in tests
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
