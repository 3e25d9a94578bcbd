"""What a rule kind gives the engine."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable

from ast_grep_py import SgNode

from correct.fields import Fields
from correct.records.rule import Rule
from correct.rulebook.rules import COMMON_KEYS
from correct.syntax.names import Module


def options_of(rule: Rule, *keys: str) -> Fields:
    return Fields(rule.options, f"rule {rule.id}", (*keys, *COMMON_KEYS))


class PythonCheck(ABC):
    """Judges one Python file by itself."""

    # A file can break the rule only if it holds one of these as a whole word.
    words: Collection[str]

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    @abstractmethod
    def violations(self, module: Module) -> Iterable[SgNode]: ...
