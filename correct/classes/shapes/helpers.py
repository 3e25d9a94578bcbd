"""Mistakes that the right call would have avoided: another, a wrapper, or one more."""

import sys
from collections.abc import Hashable, Iterable, Sequence

from correct.classes.head import Head
from correct.classes.shapes.shape import CallShape, Check, Shape, spoken, word_of
from correct.classes.slips import Slip
from correct.rulebook.ids import rule_id, slug


def _is_helper(name: str, head: Head) -> bool:
    """A function that exists to be used for one purpose, unlike `str` or any method."""
    top = name.partition(".")[0]
    is_specific = "." in name and top != "*" and top not in sys.stdlib_module_names
    return is_specific and word_of(name).lstrip("_")[:1].islower() and head.is_alive(name)


def _home_of(helper: str, head: Head) -> list[str]:
    path = head.modules.get(helper.rpartition(".")[0])
    return [path] if path else []


class Swap(CallShape):
    name = "swap"
    stands_unchecked = True

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        names = (slip.subject, slip.right)
        is_alive = all(name and head.is_alive(name) for name in names)
        return [names] if is_alive and slip.subject != slip.right else []

    @property
    def id(self) -> str:
        return rule_id("use", {"name": self.subject})

    def check(self, targets: Sequence[str]) -> Check:
        return self.use(targets)

    def census(self, target: str) -> Check:
        receiver = target.rpartition(".")[0]
        is_sibling = self.right.startswith("*.") and receiver.startswith("*.")
        return self.use([target, f"{receiver}{self.right[1:]}" if is_sibling else self.right])

    def owners(self) -> list[str]:
        return _home_of(self.right, self.head)

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        return (
            f"{self.called(targets)} is used where `{spoken(self.right)}` is needed.",
            f"Use `{self.right.removeprefix('*')}`.",
        )

    def is_opposed_by(self, slip: Slip) -> bool:
        return slip.edit.shape == "swap" and (slip.right, slip.subject) == self.key


class Offload(CallShape):
    """A coroutine calls something itself that it should hand to a helper, such as a thread pool."""

    name = "wrap"
    edits = ("offload",)
    stands_unchecked = True

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        is_alive = slip.right and head.is_alive(slip.right)
        return [(slip.right, slip.edit.in_async)] if is_alive else []

    @property
    def id(self) -> str:
        return slug("call-through", word_of(self.right))

    def check(self, targets: Sequence[str]) -> Check:
        return (
            self.use(targets, in_async=True) if self.key[1] else self.use(targets, calls_only=True)
        )

    def census(self, target: str) -> Check:
        return self.use([target])

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        where = " in a coroutine" if self.key[1] else ""
        return (
            f"{self.called(targets)} is called directly{where}, not through `{spoken(self.right)}`.",
            f"Hand the function to `{self.right.removeprefix('*')}`.",
        )


class Wrap(CallShape):
    name = "wrap"
    edits = ("wrap", "insert", "swap")
    stands_unchecked = True
    norm = 0.6

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        if _is_helper(slip.right, head):
            return [(slip.right,)]
        is_alive = slip.subject and slip.right and head.is_alive(slip.right)
        return [(slip.right, slip.subject)] if slip.edit.shape == "wrap" and is_alive else []

    @property
    def id(self) -> str:
        if len(self.key) == 1:
            return slug("needs", word_of(self.right))
        return rule_id("use", {"name": self.subject, "wrapped_in": self.right})

    def targets(self, slip: Slip) -> list[str]:
        return super().targets(slip) if slip.edit.shape == "wrap" else []

    def check(self, targets: Sequence[str]) -> Check:
        return self.use(targets, wrapped_in=self.head.spellings(self.right))

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        helper = spoken(self.right)
        if targets or len(self.key) > 1:
            mistake = f"The result of {self.called(targets)} is used without `{helper}`."
            return mistake, f"Wrap the call in `{self.right.removeprefix('*')}`."
        return (
            f"Code that needs `{helper}` leaves it out.",
            f"Pass the value through `{self.right}`.",
        )


class Decorator(Shape):
    name = "decorator"
    stands_unchecked = True
    prior = 0.8

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        return [slip.right] if "." in slip.right and head.is_alive(slip.right) else []

    @property
    def id(self) -> str:
        return slug("needs", spoken(self.right))

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        return (
            f"A definition that needs the decorator `{spoken(self.right)}` lacks it.",
            f"Decorate it with `{self.right.removeprefix('*.')}`.",
        )

    def is_opposed_by(self, slip: Slip) -> bool:
        return slip.edit.shape == "decorator-dropped" and slip.right == self.right


class Reverted(CallShape):
    """A call that was brought in, and taken out again by a revert, more than once."""

    name = "revert"
    norm = 1.0

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        is_named = "." in slip.subject and not slip.subject.startswith("*.")
        return [slip.subject] if is_named and head.is_alive(slip.subject) else []

    @property
    def id(self) -> str:
        return rule_id("use", {"name": self.subject})

    def check(self, targets: Sequence[str]) -> Check:
        return self.use(targets)

    def census(self, target: str) -> None:
        return None

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        latest = self.slips[-1].motive.commit.id[:10]
        return (
            f"Changes that bring in {self.called(targets)} have had to be reverted.",
            f"Do without it, or first read why commit {latest} took it out.",
        )
