"""Prose that names code becomes a rule. A wrong rule is worse than none."""

import re

from correct.git.snapshots import Snapshot
from correct.records.example import Example
from correct.records.rule import Rule
from correct.rulebook.ids import rule_id

SWAP = re.compile(r"use `?([\w.]+)[()`]*,? (?:not|instead of) `?(\w+(?:\.\w+)+)", re.IGNORECASE)


def rule_from(text: str, snapshot: Snapshot, example: Example | None = None) -> Rule | None:
    if not (swap := SWAP.search(text)):
        return None
    options = {"name": swap[2]}
    says, instead = f"`{swap[2]}` is not to be used here.", f"Use `{swap[1]}`."
    return Rule(rule_id("use", options), "use", says, instead, options)
