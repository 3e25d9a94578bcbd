from collections.abc import Iterable

Edit = tuple[int, int, str]  # the characters from start to end, and what replaces them


def splice(text: str, edits: Iterable[Edit]) -> str:
    """The text with the edits made. One that overlaps an earlier one is left out."""
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    return "".join([*pieces, text[done:]])
