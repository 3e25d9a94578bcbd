"""The few lines of an example that show the mistake and its fix, paired for display."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import dedent

from correct.records.example import Example, Lines

CONTEXT = 2
MAX_LINES = 14
MAX_WIDTH = 300


@dataclass(frozen=True)
class Line:
    number: int
    text: str


@dataclass(frozen=True)
class Block:
    """A run of lines that the fix kept, or that it changed."""

    changed: bool
    old: list[Line]
    new: list[Line]

    @property
    def pairs(self) -> list[tuple[Line | None, Line | None]]:
        return list(zip_longest(self.old, self.new))


def blocks(example: Example, context: int = CONTEXT) -> list[Block]:
    before = _split(example.before)
    if example.after is None:
        first, last = example.lines or (1, len(before))
        (shown,) = _dedented(_window(before, (first, last), context))
        return [Block(first <= each.number <= last, [each], []) for each in shown]
    after = _split(example.after)
    site, fixed = example.lines, example.fixed_lines
    if site is None or fixed is None:
        site, fixed = _first_change(before, after)
    old, new = _dedented(_window(before, site, context), _window(after, fixed, context))
    matcher = SequenceMatcher(None, [each.text for each in old], [each.text for each in new])
    return [Block(tag != "equal", old[a:b], new[c:d]) for tag, a, b, c, d in matcher.get_opcodes()]


def unified(example: Example, context: int = CONTEXT) -> Iterator[str]:
    """Lines that open with "-", "+" or a space."""
    for block in blocks(example, context):
        yield from (f"{'-' if block.changed else ' '} {each.text}".rstrip() for each in block.old)
        if block.changed:
            yield from (f"+ {each.text}".rstrip() for each in block.new)


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split("\n")


def _first_change(before: list[str], after: list[str]) -> tuple[Lines, Lines]:
    """For an example that names no site. An insertion's old side ends before it starts."""
    differing = (n for n, (old, new) in enumerate(zip_longest(before, after)) if old != new)
    start = next(differing, 0)
    near = slice(start, start + 4 * MAX_LINES)
    opcodes = SequenceMatcher(None, before[near], after[near]).get_opcodes()
    _, _, old_end, _, new_end = opcodes[0] if opcodes else ("", 0, 0, 0, 0)
    return (start + 1, start + old_end), (start + 1, start + new_end)


def _window(lines: list[str], site: Lines, context: int) -> list[Line]:
    first = max(site[0] - context, 1)
    last = min(site[1] + context, first + MAX_LINES - 1, len(lines))
    filled = [number for number in range(first, last + 1) if lines[number - 1].strip()]
    numbers = range(filled[0], filled[-1] + 1) if filled else ()
    return [Line(n, lines[n - 1].expandtabs(4).rstrip()[:MAX_WIDTH]) for n in numbers]


def _dedented(*windows: list[Line]) -> list[list[Line]]:
    """Without the indentation that all the windows share."""
    texts = iter(dedent("\n".join(each.text for lines in windows for each in lines)).split("\n"))
    return [[Line(each.number, next(texts)) for each in lines] for lines in windows]
