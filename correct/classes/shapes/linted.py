"""Mistakes that ruff already knows."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from correct.classes.head import Head
from correct.classes.shapes.shape import Check, Shape
from correct.classes.slips import Slip
from correct.rulebook.ids import rule_id
from correct.rulebook.ruff_codes import BUG_FINDERS


class Linted(Shape):
    name = "ruff"
    edits = ("ruff", "with")
    prior = 1.1
    norm = 0.0  # a finding is wrong however many there are

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        if slip.edit.shape == "with":
            # Ruff spares some unclosed files, such as `return open(path).read()`.
            return ["SIM115"] if slip.subject in ("open", "io.open", "codecs.open") else []
        return [slip.subject]

    @cached_property
    def subject(self) -> str:
        return str(self.key)

    @cached_property
    def right(self) -> str:
        return ""

    @property
    def id(self) -> str:
        return rule_id(*self.check([self.subject]))

    def targets(self, slip: Slip) -> list[str]:
        return [self.subject]

    def check(self, targets: Sequence[str]) -> Check:
        return "ruff", {"code": self.subject}

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        return BUG_FINDERS[self.subject]
