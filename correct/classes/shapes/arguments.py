"""Mistakes in a call's arguments."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from correct.classes.head import Head
from correct.classes.shapes.shape import CallShape, Check, Shape, listed, pattern, spoken, word_of
from correct.classes.slips import Slip
from correct.rulebook.ids import rule_id, slug
from correct.syntax.formatting import STYLES

LOG_METHODS = ("debug", "info", "warning", "error", "exception", "critical")
IS_CONSTANT = re.compile(r'True|False|None|\d+|"[^"]*"')
SHORTEST_WORD = 6  # with its quotes
# Each call has its own words for these, or rightly none.
DESCRIPTIVE = {"default", "description", "dest", "doc", "help", "ids", "label", "metavar", "title"}
# Leaving these out is wrong however often the project does it.
ALWAYS_NEEDED = {
    "encoding": ("open", "io.open", "*.read_text", "*.write_text"),
    "stacklevel": ("warnings.warn",),
}
HARMS = {
    "encoding": "so the result depends on the default encoding",
    "stacklevel": "so the warning points at its own line and not at the caller",
    "timeout": "so it may wait for the wrong time, or for ever",
}
IS_TOKEN = re.compile(r'"[\w-]+"')


def _can_be_left_out(slip: Slip, head: Head) -> bool:
    if not slip.subject or not head.is_alive(slip.subject):
        return False
    signatures = head.signatures(slip.subject)
    return not signatures or any(
        slip.right in s.optional or s.takes_any_keyword for s in signatures
    )


class Keyword(CallShape):
    name = "keyword"
    incidents_unchecked = 3

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        is_data = len(slip.edit.detail) > 2 and slip.edit.detail[0] in "[{"
        if slip.right in DESCRIPTIVE or is_data:
            return []
        # Whatever the callee, `encoding="utf-8"` mends one and the same mistake.
        idiom = [("", slip.right)] if IS_TOKEN.fullmatch(slip.edit.detail) else []
        return [(slip.subject, slip.right), *idiom] if _can_be_left_out(slip, head) else idiom

    @property
    def is_fault(self) -> bool:
        return self.right in HARMS

    @property
    def id(self) -> str:
        if not self.key[0]:
            return slug("calls-need", self.right)
        return rule_id("use", {"name": self.subject, "requires": self.right})

    def is_plausible(self) -> bool:
        return bool(self.key[0]) or len({each.subject for each in self.slips}) > 1

    def norm_at(self, target: str) -> float:
        return 0.0 if target in ALWAYS_NEEDED.get(self.right, ()) else self.norm

    def targets(self, slip: Slip) -> list[str]:
        # One rule cannot ask some of its callees, and not the others, to be in text mode.
        is_apart = not self.key[0] and self.right == "encoding" and _runs_program(slip.subject)
        if is_apart or not _can_be_left_out(slip, self.head):
            return []
        return super().targets(slip)

    def check(self, targets: Sequence[str]) -> Check:
        options = _requirement(self.head, targets, [self.right])
        if self.right == "encoding":
            options |= _text_mode_only(targets)
        return self.use(targets, **options)

    def census(self, target: str) -> Check:
        options = _text_mode_only([target]) if self.right == "encoding" else {}
        options.pop("argument", None)  # `encoding` implies text mode
        return self.use([target], calls_only=True, **options)

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        ((value, times),) = Counter(each.edit.detail for each in self.slips).most_common(1)
        if 3 * times < 2 * len(self.slips) or not IS_CONSTANT.fullmatch(value):
            value = "..."
        harm = HARMS.get(self.right, "and silently takes the default")
        mistake = f"{self.called(targets)} is called without `{self.right}`, {harm}."
        return mistake, f"Pass `{self.right}={value}`."

    def is_opposed_by(self, slip: Slip) -> bool:
        return slip.edit.shape == "keyword-dropped" and (slip.subject, slip.right) == (
            self.subject,
            self.right,
        )


class Forwarding(CallShape):
    """Each of several places that build one of the project's objects has to pass every option."""

    name = "keyword"
    incidents_unchecked = 2
    prior = 0.8

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        is_forwarded = slip.right in slip.edit.detail
        is_built = head.owns(slip.subject) and word_of(slip.subject)[:1].isupper()
        return [slip.subject] if is_forwarded and is_built and _can_be_left_out(slip, head) else []

    @property
    def id(self) -> str:
        return slug(word_of(self.subject), "needs-its-options")

    def targets(self, slip: Slip) -> list[str]:
        return [slip.right]

    def check(self, targets: Sequence[str]) -> Check:
        return self.use([self.subject], **_requirement(self.head, [self.subject], targets))

    def census(self, target: str) -> Check:
        return self.use([self.subject], calls_only=True)

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        options = listed(targets or sorted({each.right for each in self.slips}))
        return (
            f"`{word_of(self.subject)}` is built without an option that is at hand: {options}.",
            f"Pass {options.replace(' or ', ' and ')}, or build it in one shared function.",
        )


def _requirement(head: Head, callees: Sequence[str], keywords: Sequence[str]) -> dict[str, object]:
    positions: dict[str, object] = {}
    for keyword in keywords:
        places = {
            word_of(callee): min(found)
            for callee in callees
            if (found := [at for each in head.signatures(callee) if (at := each.position(keyword))])
        }
        if places:
            positions[keyword] = min(places.values()) if len(callees) == 1 else places
    return {"requires": list(keywords), **({"positions": positions} if positions else {})}


def _runs_program(callee: str) -> bool:
    return callee.startswith("subprocess.")


def _text_mode_only(targets: Sequence[str]) -> dict[str, object]:
    """A file that is opened for bytes takes no encoding, and nor does a program's raw output."""
    if all(map(_runs_program, targets)):
        return {"argument": {"keyword": "text", "matches": "True"}}
    opens = any(word_of(each) in ("open", "fdopen") for each in targets)
    return {"unless": {"matches": r"""^["'][rwax+]*b[rwax+]*["']$"""}} if opens else {}


class Template(CallShape):
    """A message is handed over in a style that its callee does not expect."""

    name = "literal"
    edits = ("template",)
    prior = 1.05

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
    incidents_unchecked = 3

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        slot, _, was = slip.edit.detail.partition("=")
        is_type = slip.subject in ("isinstance", "issubclass") and head.is_alive(was)
        is_word = all(IS_TOKEN.fullmatch(each) for each in (was, slip.right))
        is_setting = is_word or {was, slip.right} == {"True", "False"}
        # What a positional value means, such as "r" or True, depends on the call at hand.
        is_plain = not slot.isdigit() or (is_word and len(was) > SHORTEST_WORD)
        is_alive = slip.subject and head.is_alive(slip.subject)
        is_mistake = is_alive and (is_type or (is_setting and is_plain))
        return [(slip.subject, slip.edit.detail, slip.right)] if is_mistake else []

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
            f"Pass `{self.right}`.",
        )

    def is_opposed_by(self, slip: Slip) -> bool:
        is_alike = (slip.edit.shape, slip.subject) == ("literal", self.subject)
        return is_alike and slip.right == self.key[1].partition("=")[2]


def _either_quote(value: str) -> str:
    return re.escape(value).replace('"', """["']""")


class Flag(Shape):
    """An outside program is run without an option that it needs here."""

    name = "flag"

    @property
    def id(self) -> str:
        return slug(self.subject, "needs", self.right)

    def targets(self, slip: Slip) -> list[str]:
        return [self.subject]

    def check(self, targets: Sequence[str]) -> Check:
        return pattern(self._command | {"not": {"regex": f"""["']{self.right}["'=]"""}})

    def census(self, target: str) -> Check:
        return pattern(self._command)

    @property
    def _command(self) -> dict[str, Any]:
        words = (f"""["']{word.replace(".", "[.]")}["']""" for word in self.subject.split())
        kinds = [{"kind": kind} for kind in ("argument_list", "list", "tuple")]
        return {"any": kinds, "regex": r"^.\s*" + r",\s*".join(words)}

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        return f"`{self.subject}` is run without `{self.right}`.", f"Add `{self.right}`."
