"""Rule files: one rule a file, whose name is the rule's id."""

import posixpath
import re
from typing import Any

from correct.errors import CorrectError
from correct.fields import Fields, read_toml
from correct.git.snapshots import Snapshot
from correct.records.rule import LEVELS, Rule
from correct.settings import Settings

COMMON_KEYS = (
    "kind",
    "says",
    "instead",
    "paths",
    "exclude",
    "level",
    "seen",
    "last_seen",
    "last_fix",
)
UNUSED_WAIVER = "unused-waiver"
BASELINE_GREW = "baseline-grew"
RULE_ID = re.compile(r"\w[\w.-]*")


def rule_path(settings: Settings, rule_id: str) -> str:
    return settings.path("rules", f"{rule_id}.toml")


def load_rules(snapshot: Snapshot, settings: Settings) -> list[Rule]:
    folder = f"{settings.path('rules')}/"
    paths = sorted(
        p for p in snapshot.paths if p.startswith(folder) and p.lower().endswith(".toml")
    )
    return list(map(parse_rule, paths, snapshot.read_many(paths)))


def parse_rule(path: str, data: bytes) -> Rule:
    """The keys that all rules share. The rest are left for the rule's kind to validate."""
    rule_id = posixpath.basename(path)[: -len(".toml")]
    if not RULE_ID.fullmatch(rule_id):
        raise CorrectError(f"{path}: name the file with letters, digits, dots and dashes only.")
    table = read_toml(data, path)
    fields = Fields(table, path, table)
    kind = fields.need("kind", str)
    return Rule(
        id=rule_id,
        kind=kind,
        says=fields.need("says", str),
        instead=fields.need("instead", str),
        options={key: value for key, value in table.items() if key not in COMMON_KEYS},
        paths=fields.texts("paths"),
        exclude=fields.texts("exclude"),
        level=fields.choice("level", LEVELS) or _usual_level(kind),
        seen=fields.get("seen", int) or 0,
        last_seen=str(table.get("last_seen", "")),
        last_fix=fields.get("last_fix", str) or "",
    )


def dump_rule(rule: Rule) -> bytes:
    import tomlkit

    common: dict[str, Any] = {key: getattr(rule, key) for key in COMMON_KEYS}
    if rule.level == _usual_level(rule.kind):
        del common["level"]
    given = {key: value for key, value in common.items() if value}
    return tomlkit.dumps({"kind": rule.kind, **rule.options, **given}).encode()


def _usual_level(kind: str) -> str:
    return "prose" if kind == "prose" else "lint"
