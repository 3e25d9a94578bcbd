"""One file, parsed at most once, and only when somebody needs its tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from importlib.util import decode_source

from ast_grep_py import SgNode, SgRoot

from correct.syntax.layout import is_python


class UnreadableError(Exception):
    """A part of a file that matters to a rule cannot be decoded or parsed."""

    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.line = line


def decode(path: str, data: bytes) -> str:
    """A file's text with plain newlines. Python files may declare their encoding."""
    try:
        return decode_source(data) if is_python(path) else data.decode("utf-8-sig")
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError(f"it cannot be decoded ({error})") from error


class Source:
    def __init__(self, path: str, text: str, language: str = "python") -> None:
        self.path = path
        self.text = text
        self.language = language
        self._children: dict[SgNode, list[SgNode]] = {}
        self._words: dict[str, list[SgNode]] = {}

    @cached_property
    def root(self) -> SgNode:
        return SgRoot(self.text, self.language).root()

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def node_at(self, offset: int) -> SgNode:
        """The smallest node at a character. Descending is far cheaper than searching the tree."""
        node = self.root
        while True:
            if node not in self._children:
                self._children[node] = node.children()
            children = self._children[node]
            index = bisect_right(children, offset, key=start_of) - 1
            if index < 0 or children[index].range().end.index <= offset:
                return node
            node = children[index]

    def tokens(self, word: str) -> list[SgNode]:
        """Each place where a word stands as code, not in a string or a comment."""
        if word not in self._words:
            nodes = (self.node_at(offset) for offset in self._offsets(word))
            self._words[word] = [node for node in nodes if node.kind() in ("identifier", word)]
        return self._words[word]

    def _offsets(self, word: str) -> Iterator[int]:
        # A pattern that opens with a literal is searched much faster than one that opens with \b.
        for match in re.finditer(rf"{re.escape(word)}\b", self.text):
            start = match.start()
            if not f"_{self.text[start - 1 : start] or ' '}".isidentifier():
                yield start


def start_of(node: SgNode) -> int:
    return node.range().start.index


def line_of(node: SgNode) -> int:
    return node.range().start.line + 1


def require_parsed(node: SgNode) -> None:
    """Refuse to judge code whose statement the parser could not make sense of."""
    if any(each.kind() == "ERROR" for each in node.ancestors()):
        raise UnreadableError(
            f"`{node.text()}` stands in code that cannot be parsed", line_of(node)
        )
