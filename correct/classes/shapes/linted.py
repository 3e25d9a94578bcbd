"""Mistakes that ruff already knows."""

from collections.abc import Sequence

from correct.classes.shapes.shape import Check, Shape
from correct.classes.slips import Slip
from correct.rulebook.ids import rule_id
from correct.rulebook.ruff_codes import BUG_FINDERS


class Linted(Shape):
    name = "ruff"
    prior = 1.1
    norm = 0.0  # a finding is wrong however many there are

    @property
    def id(self) -> str:
        return rule_id(*self.check([self.subject]))

    def targets(self, slip: Slip) -> list[str]:
        return [self.subject]

    def check(self, targets: Sequence[str]) -> Check:
        return "ruff", {"code": self.subject}

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        return BUG_FINDERS[self.subject]
