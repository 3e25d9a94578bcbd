"""The instruction files that coding agents read, and the markers of our table in them."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from correct.errors import CorrectError
from correct.git.links import Unlisted
from correct.git.snapshots import Snapshot
from correct.syntax.markdown import Document

BEGIN = "<!-- correct:begin -->"
END = "<!-- correct:end -->"
NOTE_COMMAND = "correct note"
MARKER = re.compile(r" {0,3}<!--\s*correct:(begin|end)\s*-->\s*", re.IGNORECASE)
AGENTS = ("AGENTS.override.md", "AGENTS.md")  # Codex reads only the first that exists
IMPORTERS = ("CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")  # their agents follow `@path`
COPILOT = ".github/copilot-instructions.md"
INSTRUCTION_FILE = re.compile(
    r"(.*/)?(AGENTS(\.override)?\.md|CLAUDE\.md|GEMINI\.md|\.cursorrules|\.cursor/rules/.*\.mdc)"
    r"|\.github/(copilot-instructions|instructions/.*\.instructions)\.md"
    r"|(\.claude/rules|\.ruler|\.rulesync/rules)/.*\.md"
)
IMPORT_HOPS = 4
MAX_BYTES = 2_000_000


class AgentFiles:
    """Reads by real path, so that a file and its symlinks are one file."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._unlisted = Unlisted(snapshot)
        self._documents: dict[str, Document | None] = {}
        self.follow = self._unlisted.follow

    @cached_property
    def known(self) -> list[str]:
        """Every file that some agent, or a generator of instruction files, reads by its name."""
        named = (p for p in self._snapshot.paths if p.endswith((".md", ".mdc", ".cursorrules")))
        return sorted(filter(INSTRUCTION_FILE.fullmatch, named))

    def under(self, folder: str) -> list[str]:
        return [path for path in self.known if path.startswith(f"{folder}/")]

    def existing(self, *paths: str) -> list[str]:
        """The real paths of those that exist inside the repository."""
        real = dict.fromkeys(filter(None, map(self.follow, paths)))
        return [path for path in real if self.document(path)]

    def document(self, path: str) -> Document | None:
        if path not in self._documents:
            listed = path in self._snapshot
            data = self._snapshot.read(path) if listed else self._unlisted.read(path)
            self._documents[path] = None if data is None else _parse(path, data)
        return self._documents[path]

    def imported_by(self, path: str) -> list[str]:
        """The files that an agent loads along with this one."""
        reached = [path]
        for _ in range(IMPORT_HOPS):
            reached = self.existing(*reached, *(p for each in reached for p in self._imports(each)))
        return reached[1:]

    def _imports(self, path: str) -> Iterator[str]:
        if path.endswith((".md", ".mdc")) and (document := self.document(path)):
            yield from (posixpath.join(posixpath.dirname(path), p) for p in document.imports())


def find_table(path: str, document: Document) -> range | None:
    """The table's lines, its markers included. Markers in a code fence are only examples."""
    found = {n: m[1].lower() for n, m in enumerate(map(MARKER.fullmatch, document.lines)) if m}
    fenced = document.fenced if found else set()
    lines = [line for line in found if line >= document.body_start and line not in fenced]
    if not lines:
        return None
    if [found[line] for line in lines] != ["begin", "end"]:
        where = ", ".join(str(line + 1) for line in lines)
        raise CorrectError(
            f"{path}: the rule table's markers do not pair up (line {where}). "
            f"Leave one {BEGIN} and, below it, one {END}."
        )
    return range(lines[0], lines[1] + 1)


def _parse(path: str, data: bytes) -> Document:
    if len(data) > MAX_BYTES:
        raise CorrectError(f"{path} is over {MAX_BYTES:,} bytes, more than agents read. Split it.")
    if b"\0" in data and path.endswith((".md", ".mdc", "rules")):
        raise CorrectError(f"{path} is not UTF-8 text, which agents expect. Save it as UTF-8.")
    return Document(data.decode("utf-8", "surrogateescape"))
