"""Cuts a past mistake down to what a reader of its fixture needs."""

import re
from dataclasses import replace

from ast_grep_py import SgNode

from correct.records.example import Example, Lines
from correct.syntax.layout import is_python
from correct.syntax.source import Source, line_of

WORD = re.compile(r"\w+")


def trimmed(example: Example) -> Example:
    """Only the definitions at the site, and the imports that they use."""
    if not is_python(example.path) or example.lines is None:
        return example
    before, lines = _cut(example.before, example.lines)
    if example.after is None or example.fixed_lines is None:
        return replace(example, before=before, lines=lines)
    after, fixed_lines = _cut(example.after, example.fixed_lines)
    return replace(example, before=before, lines=lines, after=after, fixed_lines=fixed_lines)


def _cut(text: str, site: Lines) -> tuple[str, Lines]:
    source = Source("", text)
    kept = _around(source.root, site) | set(range(site[0], site[1] + 1))
    kept &= set(range(1, len(source.lines) + 1))
    words = set(WORD.findall(" ".join(source.lines[each - 1] for each in kept)))
    for statement in source.root.children():
        imported = statement.text().partition("import ")[2]
        if statement.kind().startswith("import") and words & set(WORD.findall(imported)):
            kept.update(_lines(statement))
    numbers = sorted(kept)
    first, last = (sum(each <= edge for each in numbers) for edge in site)
    return "".join(f"{source.lines[each - 1]}\n" for each in numbers), (first, last)


def _around(block: SgNode, site: Lines) -> set[int]:
    kept: set[int] = set()
    for statement in block.children():
        lines = _lines(statement)
        if lines[0] <= site[1] and site[0] <= lines[-1]:
            definition = statement.field("definition") or statement
            body = definition.field("body") if definition.kind() == "class_definition" else None
            inside = _around(body, site) if body else set()
            kept.update([*range(lines[0], line_of(body)), *inside] if body and inside else lines)
    return kept


def _lines(node: SgNode) -> range:
    return range(line_of(node), node.range().end.line + 2)
