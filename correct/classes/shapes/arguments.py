"""Mistakes in a call's arguments."""

import re
from collections.abc import Hashable, Iterable, Sequence

from correct.classes.head import Head
from correct.classes.shapes.shape import CallShape, Check, listed, spoken, word_of
from correct.classes.slips import Slip
from correct.rulebook.ids import rule_id, slug
from correct.syntax.formatting import STYLES

LOG_METHODS = ("debug", "info", "warning", "error", "exception", "critical")
IS_CONSTANT = re.compile(r'True|False|None|\d+|"[^"]*"')


class Keyword(CallShape):
    name = "keyword"

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        if not slip.subject or not head.is_alive(slip.subject):
            return []
        signatures = head.signatures(slip.subject)
        can_be_left_out = [s for s in signatures if slip.right in s.optional or s.takes_any_keyword]
        if signatures and not can_be_left_out:
            return []
        # Whatever the callee, `encoding="utf-8"` mends one and the same mistake.
        value = re.sub(r"\W", "", slip.edit.detail).lower()
        is_idiom = IS_CONSTANT.fullmatch(slip.edit.detail) and value not in (
            "true",
            "false",
            "none",
        )
        return [(slip.subject, slip.right), *([("", slip.right, value)] if is_idiom else [])]

    @property
    def id(self) -> str:
        return rule_id("use", {"name": self.slips[0].subject, "requires": self.right})

    def check(self, targets: Sequence[str]) -> Check:
        signatures = [s for each in targets for s in self.head.signatures(each)]
        places = [place for each in signatures if (place := each.position(self.right))]
        options: dict[str, object] = {"requires": [self.right]}
        if places:
            options["positions"] = {self.right: min(places)}
        if self.right == "encoding":
            options |= _text_mode_only(targets)
        return self.use(targets, **options)

    def census(self, target: str) -> Check:
        options = _text_mode_only([target]) if self.right == "encoding" else {}
        return self.use([target], calls_only=True, **options)

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        values = {each.edit.detail for each in self.slips}
        value = values.pop() if len(values) == 1 and IS_CONSTANT.fullmatch(min(values)) else "..."
        return (
            f"{self.called(targets)} is called without `{self.right}`, and silently takes the default.",
            f"Pass `{self.right}={value}`.",
        )

    def is_opposed_by(self, slip: Slip) -> bool:
        return slip.edit.shape == "keyword-dropped" and (slip.subject, slip.right) == (
            self.subject,
            self.right,
        )


def _text_mode_only(targets: Sequence[str]) -> dict[str, object]:
    """A file that is opened for bytes takes no encoding."""
    opens = any(word_of(each) in ("open", "fdopen") for each in targets)
    return {"unless": {"matches": r"""^["'][rwax+]*b[rwax+]*["']$"""}} if opens else {}


class Template(CallShape):
    """A message is handed over in a style that its callee does not expect."""

    name = "literal"
    edits = ("template",)

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        is_logging = word_of(slip.subject) in (*LOG_METHODS, "warn") and slip.edit.receiver
        return (
            [(slip.edit.detail, slip.right, "log" if is_logging else slip.subject)]
            if slip.subject
            else []
        )

    @property
    def id(self) -> str:
        return slug("no", self.key[0], "in", spoken(self.key[2]))

    def targets(self, slip: Slip) -> list[str]:
        return [f"*.{slip.edit.receiver}"] if self.key[2] == "log" else super().targets(slip)

    def check(self, targets: Sequence[str]) -> Check:
        return self._calls(targets, STYLES[self.key[0]][0])

    def census(self, target: str) -> Check:
        return self._calls([target], "|".join(f"(?:{STYLES[each][0]})" for each in self.key[:2]))

    def _calls(self, targets: Sequence[str], form: str) -> Check:
        if self.key[2] == "log":
            targets = [f"{each}.{method}" for each in targets for method in LOG_METHODS]
        return self.use(targets, argument={"position": 1, "matches": form})

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        callee = "A logging call" if self.key[2] == "log" else self.called(targets)
        was, now = (STYLES[style][1] for style in self.key[:2])
        return f"{callee} is given {was}.", f"Give it {now}, and the values as arguments."

    def is_opposed_by(self, slip: Slip) -> bool:
        return slip.edit.shape == "template" and (slip.right, slip.edit.detail) == self.key[:2]


class Literal(CallShape):
    """One argument is corrected in the same way each time."""

    name = "literal"
    prior = 0.7
    stands_unchecked = True

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        is_alive = slip.subject and head.is_alive(slip.subject)
        return [(slip.subject, slip.edit.detail, slip.right)] if is_alive else []

    @property
    def id(self) -> str:
        return slug(spoken(self.subject), "not", self.key[1].partition("=")[2])

    def check(self, targets: Sequence[str]) -> Check:
        return self._given(targets, _either_quote(self.key[1].partition("=")[2]))

    def census(self, target: str) -> Check:
        was = _either_quote(self.key[1].partition("=")[2])
        return self._given([target], rf"({was}|(\w+\.)*{_either_quote(self.right)})")

    def _given(self, targets: Sequence[str], value: str) -> Check:
        slot = self.key[1].partition("=")[0]
        where = {"position": int(slot)} if slot.isdigit() else {"keyword": slot}
        return self.use(targets, argument={**where, "matches": f"^{value}$"})

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        was = self.key[1].partition("=")[2]
        return (
            f"{self.called(targets)} is given `{was}` where it needs `{self.right}`.",
            f"Pass {listed([self.right]) if self.right.isidentifier() else f'`{self.right}`'}.",
        )

    def is_opposed_by(self, slip: Slip) -> bool:
        is_alike = (slip.edit.shape, slip.subject) == ("literal", self.subject)
        return is_alike and slip.right == self.key[1].partition("=")[2]


def _either_quote(value: str) -> str:
    return re.escape(value).replace('"', """["']""")
