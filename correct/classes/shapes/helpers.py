"""Mistakes that the right call would have avoided: another, a wrapper, or one more."""

import re
import sys
from collections.abc import Hashable, Iterable, Sequence

from correct.classes.head import Head
from correct.classes.shapes.shape import CallShape, Check, Shape, spoken, word_of
from correct.classes.slips import Slip
from correct.rulebook.ids import rule_id, slug
from correct.syntax.calls import THREAD_POOLS

# Marking a test, or picking a log level, is a matter of circumstance.
CIRCUMSTANTIAL = re.compile(
    r"skip|xfail|parametri[sz]e|fixture|deprecat|patch|filterwarn|cache|overload", re.IGNORECASE
)
LOG_LEVELS = {"debug", "info", "warning", "error", "exception", "critical", "log", "print"}


def _is_helper(name: str, head: Head) -> bool:
    """A function that exists to be used for one purpose, unlike `str` or any method."""
    word = word_of(name)
    is_function = "." in name and name[0] != "*" and word.lstrip("_")[:1].islower()
    return is_function and word not in (*LOG_LEVELS, "warn") and head.is_alive(name)


def _is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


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
        is_taste = {word_of(each) for each in names} <= LOG_LEVELS and slip.subject[:1] == "*"
        return [names] if is_alive and slip.subject != slip.right and not is_taste else []

    def targets(self, slip: Slip) -> list[str]:
        """One variable's method is a mistake only if it was so twice, or a helper replaces it."""
        same = {s.correction.commit for s in self.slips if s.edit.receiver == slip.edit.receiver}
        is_general = len(same) > 1 or _is_helper(self.right, self.head)
        return [each for each in super().targets(slip) if each == slip.subject or is_general]

    def most_open(self) -> float:
        return 2 + len(self.slips)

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
        is_blocking = word_of(slip.right) in THREAD_POOLS
        return ["blocking" if is_blocking else slip.right] if is_alive else []

    @property
    def id(self) -> str:
        is_blocking = self.key == "blocking"
        return "no-blocking-in-async" if is_blocking else slug("call-through", word_of(self.right))

    def most_open(self) -> float:
        return 2 + len(self.slips)

    def check(self, targets: Sequence[str]) -> Check:
        return (
            self.use(targets, in_async=True)
            if self.key == "blocking"
            else self.use(targets, calls_only=True)
        )

    def census(self, target: str) -> Check:
        return self.use([target])

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        where = " in a coroutine" if self.key == "blocking" else ""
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
        family = [(slip.right,)] if _is_helper(slip.right, head) else []
        if family and not _is_standard(slip.right):
            return family
        is_alive = slip.subject and "." in slip.right and head.is_alive(slip.right)
        is_around_a_call = slip.edit.shape == "wrap" and is_alive
        return [(slip.right, slip.subject), *family] if is_around_a_call else family

    @property
    def id(self) -> str:
        if len(self.key) == 1:
            return slug("needs", word_of(self.right))
        return rule_id("use", {"name": self.subject, "wrapped_in": self.right})

    def targets(self, slip: Slip) -> list[str]:
        # The standard library's functions serve too many purposes for one rule over any callee.
        is_vague = len(self.key) == 1 and _is_standard(self.right)
        return super().targets(slip) if slip.edit.shape == "wrap" and not is_vague else []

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
        is_alive = "." in slip.right and head.is_alive(slip.right)
        return [slip.right] if is_alive and not CIRCUMSTANTIAL.search(slip.right) else []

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
        is_the_point = slip.correction.focus >= 0.4
        return [slip.subject] if is_named and is_the_point and head.is_alive(slip.subject) else []

    @property
    def id(self) -> str:
        return rule_id("use", {"name": self.subject})

    def check(self, targets: Sequence[str]) -> Check:
        return self.use(targets)

    def census(self, target: str) -> None:
        return None

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        return reverted_words(self.called(targets), self.slips)


def reverted_words(callee: str, slips: Sequence[Slip]) -> tuple[str, str]:
    return (
        f"Changes that bring in {callee} have had to be reverted.",
        f"Do without it, or first read why commit {slips[-1].motive.commit.id[:10]} took it out.",
    )
