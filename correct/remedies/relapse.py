"""Puts a past mistake back into today's code, where a type checker or a test can be run on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from ast_grep_py import SgNode

from correct.records.example import Example
from correct.records.mistake import MistakeClass
from correct.remedies.history import calls_after, calls_before, past_fixes, squeezed
from correct.remedies.project import Project
from correct.syntax.calls import Call
from correct.syntax.source import Source, start_of

NEARBY = 3  # lines from the site within which a change belongs to the same fix


@dataclass(frozen=True)
class Relapse:
    example: Example
    text: str  # today's file, with the mistake in it

    @property
    def files(self) -> dict[str, bytes]:
        return {self.example.path: self.text.encode()}

    def __str__(self) -> str:
        origin = f"of {self.example.commit[:10]} " if self.example.commit else ""
        return f"the mistake {origin}put back in {self.example.path}"


def relapses(mistake: MistakeClass, project: Project) -> Iterator[Relapse]:
    """One for each past fix that still stands where it was made, newest first."""
    for example in past_fixes(mistake):
        if example.path in project.sources:
            today = project.text(example.path)
            text = _undo_call(mistake, example, today) or _undo_lines(example, today)
            if text and text != today and _errors(text) <= _errors(today):
                yield Relapse(example, text)


def _undo_call(mistake: MistakeClass, example: Example, today: str) -> str | None:
    """Undo just the class's own edit, at the call most like the one that was fixed."""
    if mistake.shape not in ("keyword", "await", "wrap", "literal"):
        return None
    callee = mistake.right if mistake.shape == "wrap" else mistake.subject
    fixed = calls_after(example, callee)
    if not fixed:
        return None
    was = squeezed(fixed[0].node)
    calls = calls_before(Example(example.path, today), callee)
    calls.sort(key=lambda each: -SequenceMatcher(None, was, squeezed(each.node)).ratio())
    for call in calls:
        if undone := _undone(mistake, example, call):
            start, end, code = undone
            return today[:start] + code + today[end:]
    return None


def _undone(mistake: MistakeClass, example: Example, call: Call) -> tuple[int, int, str] | None:
    if mistake.shape == "keyword" and (value := call.keywords.get(mistake.right)):
        argument = value.parent() or value
        comma = argument.next()
        return start_of(argument), _end(comma if comma and comma.text() == "," else argument), ""
    if mistake.shape == "await" and (outer := call.consumer) and outer.kind() == "await":
        return start_of(outer), _end(outer), call.node.text()
    if mistake.shape == "wrap" and call.positional:
        return start_of(call.node), _end(call.node), f"({call.positional[0].text()})"
    if mistake.shape == "literal" and (slot := changed_argument(mistake, example)):
        position, keyword, wrong = slot
        if value := call.argument(position, keyword):
            return start_of(value), _end(value), wrong.text()
    return None


def changed_argument(
    mistake: MistakeClass, example: Example
) -> tuple[int | None, str | None, SgNode] | None:
    """The position or keyword of the argument that a fix corrected, and its mistaken value."""
    calls = calls_before(example, mistake.subject), calls_after(example, mistake.subject)
    for old, new in zip(*calls, strict=False):
        slots: list[tuple[int | None, str | None]] = [(None, each) for each in old.keywords]
        slots += [(each + 1, None) for each in range(len(old.positional))]
        for slot in slots:
            was, now = old.argument(*slot), new.argument(*slot)
            if was and now and squeezed(was) != squeezed(now):
                return *slot, was
    return None


def _undo_lines(example: Example, today: str) -> str | None:
    """Reverse the fix's lines, if they still stand exactly once, at whatever indentation."""
    before, after = example.before.split("\n"), (example.after or "").split("\n")
    first, last = example.fixed_lines or (1, len(after))
    changes = [
        each
        for each in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if each[0] != "equal" and each[3] < last + NEARBY and first - NEARBY <= each[4]
    ]
    if not changes:
        return None
    lines = today.split("\n")
    for context in (0, 1):
        old = before[max(changes[0][1] - context, 0) : changes[-1][2] + context]
        new = after[max(changes[0][3] - context, 0) : changes[-1][4] + context]
        wanted, have = list(map(_plain, new)), list(map(_plain, lines))
        starts = [i for i in range(len(lines)) if have[i : i + len(wanted)] == wanted]
        if any(wanted) and len(starts) == 1:
            start, end = starts[0], starts[0] + len(new)
            then, now = _indent(new), _indent(lines[start:end])
            return "\n".join(
                [*lines[:start], *(now + e.removeprefix(then) for e in old), *lines[end:]]
            )
    return None


def _plain(line: str) -> str:
    return line.strip().replace("'", '"')


def _indent(lines: list[str]) -> str:
    line = next(each for each in lines if each.strip())
    return re.split(r"\S", line)[0]


def _end(node: SgNode) -> int:
    return node.range().end.index


def _errors(text: str) -> int:
    return len(Source("", text).root.find_all(kind="ERROR"))
