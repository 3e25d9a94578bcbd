"""Cuts a Python file down to what matters for some of its lines, which parses many times faster."""

import re
from collections.abc import Sequence

from correct.records.example import Lines

# A definition, with every following line that is blank, indented further or closes its signature.
FUNCTION = re.compile(
    r"^([ \t]*)(?:async )?def (\w+).*\n(?:\1[ \t)].*\n|[ \t]*\n|#.*\n)*+", re.MULTILINE
)


def excerpt(text: str, spans: Sequence[Lines]) -> str:
    """The text with each function that no span touches left as a stub. Line numbers stay."""
    pieces, position, line, quotes = [], 0, 1, 0
    for match in FUNCTION.finditer(text):
        between, body = text[position : match.start()], match[0]
        line += between.count("\n")
        quotes += _triple_quotes(between)
        height = body.count("\n")
        # An odd count of quotes means that the match begins or ends inside a string.
        is_whole = quotes % 2 == 0 == _triple_quotes(body) % 2
        is_touched = any(first < line + height and line <= last + 1 for first, last in spans)
        stub = f"{match[1]}def {match[2]}(): ..." + "\n" * height
        pieces += [between, stub if is_whole and not is_touched else body]
        position, line, quotes = match.end(), line + height, quotes + _triple_quotes(body)
    return "".join([*pieces, text[position:]])


def _triple_quotes(text: str) -> int:
    return text.count('"""') + text.count("'''")


def module_at(path: str) -> str:
    """A file's module by its whole path, which holds however packages were laid out that day."""
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
