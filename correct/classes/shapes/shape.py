"""What each edit shape tells the miner: how to group, what to check and what to say."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from correct.classes.head import Head
from correct.classes.slips import Slip
from correct.rulebook.ids import short_name

Check = tuple[str, dict[str, Any]]  # a rule's kind and options


class Shape(ABC):
    """A candidate class: slips that share a signature."""

    name: ClassVar[str]
    edits: ClassVar[tuple[str, ...]] = ()  # the edit shapes that it groups, if not just its own
    prior: ClassVar[float] = 1.0  # how often such an edit mends a mistake, as against taste
    stands_unchecked: ClassVar[bool] = False  # whether it is worth telling even with no rule
    norm: ClassVar[float] = 0.7  # the share of today's uses that must be right
    own_files_only: ClassVar[bool] = False  # whether its rule holds only where it was fixed

    def __init__(self, key: Any, slips: Sequence[Slip], head: Head) -> None:
        self.key = key
        self.slips = slips
        self.head = head

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        """The signatures that a slip counts towards. None when what it names is dead."""
        return [(slip.subject, slip.right)]

    @cached_property
    def subject(self) -> str:
        return _commonest(each.subject for each in self.slips)

    @cached_property
    def right(self) -> str:
        return _commonest(each.right for each in self.slips)

    @property
    @abstractmethod
    def id(self) -> str: ...

    @abstractmethod
    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        """The mistake in one sentence, and what to write in its place."""

    def targets(self, slip: Slip) -> list[str]:
        """What a rule could aim at to catch this slip, widest first."""
        return []

    def check(self, targets: Sequence[str]) -> Check:
        raise NotImplementedError

    def census(self, target: str) -> Check | None:
        """A rule that finds the right and the wrong uses alike. None where none can be counted."""
        return None

    def is_opposed_by(self, slip: Slip) -> bool:
        """Whether a slip outside this class is the opposite edit."""
        return False

    def is_plausible(self) -> bool:
        """Whether the slips, taken together, can be one mistake at all."""
        return True

    def context(self, slip: Slip) -> list[str]:
        """The other files that the rule has to read to catch this slip."""
        return []

    def most_open(self) -> float:
        """More violations at the head than this show the rule to flag correct code."""
        return math.inf

    def owners(self) -> list[str]:
        """Files that may do what the rule forbids."""
        return []


class CallShape(Shape):
    """A shape whose subject is a callee, and whose rule is of kind `use`."""

    def targets(self, slip: Slip) -> list[str]:
        if not slip.subject or not self.head.is_alive(slip.subject):
            return []
        receiver = slip.edit.receiver
        if slip.subject.startswith("*.") and receiver:
            narrow = [f"*.{receiver}{slip.subject[1:]}"] if len(receiver) > 2 else []
            return [slip.subject, *narrow] if self._is_distinctive(slip.subject[2:]) else narrow
        return (
            [slip.subject]
            if self._is_distinctive(word_of(slip.subject)) or slip.subject[0] != "*"
            else []
        )

    def _is_distinctive(self, method: str) -> bool:
        """Whether a method's name alone says what it is, as `set_result` does and `get` does not."""
        return (
            len(self.head.signatures(f"*.{method}")) == 1
            or not method.isalpha()
            or not method.islower()
        )

    def census(self, target: str) -> Check | None:
        return self.use([target])

    def use(self, targets: Sequence[str], **options: Any) -> Check:
        names = [name for target in targets for name in self.head.spellings(target)]
        return "use", {"name": names[0] if len(names) == 1 else names, **options}

    def called(self, targets: Sequence[str]) -> str:
        return listed(targets or sorted({each.subject for each in self.slips if each.subject}))


def listed(names: Sequence[str], most: int = 3) -> str:
    """Names as a phrase: "`a`, `b` or `c`"."""
    shown = list(dict.fromkeys(f"`{spoken(name)}`" for name in names))
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most} more"]
    return " or ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def spoken(name: str) -> str:
    return name[1:] if name.count(".") == 1 and name.startswith("*.") else short_name(name)


def word_of(name: str) -> str:
    return name.rpartition(".")[2]


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return max(sorted(counts), key=counts.__getitem__, default="")
